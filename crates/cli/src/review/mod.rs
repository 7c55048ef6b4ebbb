//! The person's side of a run. This module is the only code in the program that says yes.

mod commands;
mod copy;
mod document;
pub(crate) mod hosted;
mod options;
mod preview;
mod questions;
mod reviewer;
mod standing;
mod start;
mod table;
mod web;

use anyhow::{Result, bail};
use countersign_host::controls::Control;
use countersign_host::driving::Errand;
use countersign_host::review::{Phase, View, WaitingKind};
use countersign_host::tables::TableView;
use countersign_host::{Countersign, Session};

pub(crate) use self::document::{OpenCopy, markdown};
pub(crate) use self::questions::offer_brief;
use self::reviewer::Reviewer;
pub(crate) use self::start::{Review, run};
pub(crate) use self::web::Page;
use crate::agent::{Agent, Attendance};
use crate::draw;
use crate::terminal::{self, say};

impl Agent<'_> {
    pub(crate) fn reviewer(&mut self) -> Reviewer<'_> {
        Reviewer {
            core: self.core,
            session: self.session,
            shared: None,
            workspace: &self.setup.place.workspace,
            open_copy: &mut self.open_copy,
            passed_revision: &mut self.approved_revision,
        }
    }

    /// Shows where the session stands and takes one decision. Returns false when the person leaves, or there is none.
    pub(crate) fn ask_person(&mut self) -> Result<bool> {
        if self.page.is_some() {
            return self.ask_in_page();
        }
        let shown = self.core.table_view(self.session)?;
        let view = &shown.view;
        match view.phase {
            Phase::Proposed if self.attendance == Attendance::PlanOnly => return Ok(false),
            Phase::Failed if self.attendance == Attendance::Conversation && self.has_run => return Ok(false),
            Phase::Scheduled if !std::mem::take(&mut self.offers_schedule) => return Ok(false),
            Phase::Questions if view.card.is_none() => return self.reviewer().answer_questions(&view.questions),
            _ => {}
        }
        if let Some(is_taken) = self.reviewer().offer_changed_copy()? {
            self.is_tentative &= !is_taken;
            return Ok(is_taken);
        }
        let choices = self.reviewer().choices(&shown)?;
        let (last_error, terms) = (self.core.trouble(self.driver)?, self.terms());
        present(self.core, self.session, &shown, last_error, terms, |core| {
            let diffs_of = |call: &_| self.setup.tools.preview(call, &self.edits).unwrap_or_default();
            preview::question(core, self.session, &shown, &self.edits, diffs_of)
        })?;
        if let Some(revision) =
            self.approved_revision.take_if(|_| view.phase == Phase::Proposed || choices.contains(&"approve"))
        {
            self.is_tentative &= view.card.as_ref().is_none_or(|card| card.revision != revision);
            let later_runs = std::mem::take(&mut self.approves_later_runs);
            return match self.reviewer().approve_passed(&revision, later_runs)? {
                Ok(()) => Ok(true),
                Err(refusal) => {
                    self.save()?;
                    bail!("it was not approved: {}", refusal.message)
                }
            };
        }
        self.reviewer().explain(&choices, view)?;
        loop {
            match self.choose_or_give_way(&choices)? {
                None | Some("leave") => return Ok(false),
                Some("view") => self.reviewer().page()?,
                Some(choice) => {
                    self.is_tentative = false;
                    return self.carry_out(choice, &shown);
                }
            }
        }
    }

    fn carry_out(&mut self, choice: &str, shown: &TableView) -> Result<bool> {
        let side_task = match choice {
            "scope" => Errand::Scope,
            "critique" => Errand::Critique,
            "again" => Errand::TryAgain,
            "options" => return self.choose_options(),
            _ => return self.reviewer().carry_out(choice, shown),
        };
        self.core.start_errand(self.driver, self.session, side_task)?.unwrap_or_else(|message| say(&message));
        Ok(true)
    }
}

impl Reviewer<'_> {
    fn choices(&mut self, shown: &TableView) -> Result<Vec<&'static str>> {
        let mut choices = words(shown, &self.core.controls(self.session)?);
        self.adapt_to_schedule(&mut choices)?;
        Ok(choices)
    }

    fn explain(&mut self, choices: &[&str], view: &View) -> Result<()> {
        if choices.contains(&"approve") && !terminal::has_person() {
            say(&format!("\nApproval needs a person at a terminal, or: countersign approve {} REVISION", view.id));
        } else if choices.contains(&"approve") && choices.contains(&"allow") && !choices.contains(&"always") {
            say("\n\"allow\" lets this one call through. \"approve\" makes the change part of the plan.");
        }
        self.explain_schedule_choices(choices, view)
    }
}

/// `terms` are what an approval names beside the plan.
fn present(
    core: &mut Countersign,
    session: Session,
    shown: &TableView,
    last_error: Option<String>,
    terms: String,
    question: impl FnOnce(&mut Countersign) -> Result<String>,
) -> Result<()> {
    let view = &shown.view;
    let mut notices = Vec::from_iter(&last_error);
    if view.phase == Phase::Proposed {
        notices.push(&view.message);
    }
    let notices = draw::notices(notices);
    let parts = match view.phase {
        // A model can have written a notice, so none comes between the card and its prompt.
        Phase::Proposed => vec![notices, draw::proposal(core, session, shown)?, terms],
        Phase::Planning => vec![format!("\nYour request: {}", view.request), notices],
        Phase::Questions => vec![draw::proposal(core, session, shown)?, notices],
        Phase::Waiting => vec![question(core)?, notices],
        _ => vec![draw::title(view), draw::outcome(core, session)?, notices],
    };
    parts.iter().filter(|part| !part.is_empty()).for_each(|part| terminal::show(part));
    Ok(())
}

/// The words for what the core lets the person do.
fn words(shown: &TableView, controls: &[Control]) -> Vec<&'static str> {
    let (view, rows) = (&shown.view, table::editable_rows(shown));
    let has = |control| controls.contains(&control);
    // A run that is paused shows its question once it is resumed.
    let question = view.waiting.as_ref().filter(|_| view.phase == Phase::Waiting && has(Control::Decide));
    let confirms = question.is_some_and(|question| question.kind == WaitingKind::Step || !rows.is_empty());
    let approves_plan = view.phase == Phase::Proposed && has(Control::Approve);
    let edits_table = approves_plan || question.is_some();
    let words = [
        ("again", view.phase == Phase::Planning),
        ("answer", has(Control::Answer)),
        ("allow", question.is_some() && !confirms),
        ("confirm", confirms),
        ("approve", has(Control::Approve) && edits_table),
        ("resume", has(Control::Resume)),
        ("retry", has(Control::Retry)),
        ("review", has(Control::ReviewAgain)),
        ("run", has(Control::RunNow)),
        ("pause", has(Control::Pause) && question.is_none()),
        ("untick", edits_table && !rows.is_empty()),
        ("set", edits_table && table::has_editable_value(rows)),
        ("refuse", question.is_some()),
        ("view", has(Control::Edit)),
        ("edit", has(Control::Edit)),
        ("changes", has(Control::AskForChanges)),
        ("scope", has(Control::Advise)),
        ("critique", has(Control::Advise) && approves_plan),
        ("options", approves_plan),
        ("vouch", has(Control::Vouch) && question.is_none()),
        ("reject", has(Control::Reject)),
        ("skip", has(Control::StopRun)),
        ("cancel", has(Control::Cancel)),
        ("leave", true),
    ];
    words.into_iter().filter_map(|(word, applies)| applies.then_some(word)).collect()
}

/// Who said yes, for the journal.
fn person(passed_revision: bool) -> String {
    let name = std::env::var("USER").or_else(|_| std::env::var("LOGNAME")).unwrap_or_else(|_| "the user".to_owned());
    if passed_revision { format!("{name} (by the revision's hash)") } else { name }
}
