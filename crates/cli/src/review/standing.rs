//! What the prompt does differently for a plan that has a standing approval.

use anyhow::Result;
use countersign_host::review::View;

use super::Reviewer;
use crate::agent::Agent;
use crate::interrupt;
use crate::terminal::{self, choose, say};

impl Reviewer<'_> {
    pub(super) fn adapt_to_schedule(&mut self, choices: &mut Vec<&'static str>) -> Result<()> {
        if let Some(at) = choices.iter().position(|word| *word == "approve")
            && self.core.approves_one_run(self.session)?
        {
            choices.insert(at + 1, "always");
        }
        // At a draft, "cancel" reads as giving up the edit, but it would revoke the schedule.
        if self.core.phase_under_draft(self.session)?.is_some() {
            choices.retain(|word| *word != "cancel");
        }
        Ok(())
    }

    pub(super) fn explain_schedule_choices(&mut self, choices: &[&str], view: &View) -> Result<()> {
        if choices.contains(&"always") && terminal::has_person() {
            let once = if choices.contains(&"allow") { "\"allow\" lets this one call through. " } else { "" };
            say(&format!(
                "\n{once}\"approve\" makes the change for this run only. \"always\" makes it for all later runs too."
            ));
        } else if choices.contains(&"always") {
            say("That holds for this run only. Add --later-runs to make the change for all later runs too.");
        }
        if self.core.phase_under_draft(self.session)?.is_some() && terminal::has_person() {
            say(&format!(
                "\n\"reject\" drops this change and keeps the schedule. To end the schedule: countersign cancel {}",
                view.id
            ));
        }
        Ok(())
    }
}

impl Agent<'_> {
    /// A prompt that is left open must not hold a run up. Nothing is lost by leaving it, since all is stored.
    pub(super) fn choose_or_give_way<'a>(&mut self, choices: &[&'a str]) -> Result<Option<&'a str>> {
        if self.core.next_due(self.session)?.is_some() {
            interrupt::giving_way_to_runs(|| choose(choices))
        } else {
            choose(choices)
        }
    }
}
