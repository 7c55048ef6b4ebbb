//! Planroom's fixed layout, whose verification bullets are checks.

use countersign_core::plan::Check;

use super::outline::{Kind, Outline};
use super::step::unwrapped;
use super::vocabulary::words;
use crate::draft::PlanDraft;

pub(super) struct Planroom {
    pub(super) steps: Vec<usize>,
    checks: Vec<String>,
}

impl Planroom {
    pub(super) fn of(outline: &Outline) -> Option<Self> {
        let section = |name: &str| {
            let mut named = outline.all().filter(|(_, line)| line.kind == Kind::Heading(2) && words(line.text) == name);
            named.next().filter(|_| named.next().is_none()).map(|(at, _)| at)
        };
        let bullets = |name: &str| {
            let body = || Some(outline.within(outline.body(section(name)?)));
            let top = body()?.filter(|(_, line)| line.is_item() && line.item.is_none() && !line.text.is_empty());
            let top: Vec<_> = top.map(|(at, _)| at).collect();
            (!top.is_empty()
                && !body()?
                    .any(|(_, line)| line.is_marked_heading() || (line.kind == Kind::Numbered && line.item.is_none())))
            .then_some(top)
        };
        outline.title.and(section("goal")).and(section("approach"))?;
        let checks = bullets("verification")?.into_iter().map(|at| unwrapped(outline, at).0).collect();
        Some(Self { steps: bullets("implementation")?, checks })
    }

    /// Planroom's checks belong to the plan, and ours to a step, one each. So they go on the last steps: each command on
    /// its own step while steps remain, and all the rest as one statement to confirm at the end.
    pub(super) fn add_checks(self, draft: &mut PlanDraft) {
        for (number, step) in (1..).zip(&mut draft.steps) {
            step.step.id = format!("step-{number}");
        }
        let all_fit =
            self.checks.len() <= draft.steps.len() && self.checks.iter().all(|check| command(check).is_some());
        let room = draft.steps.len().saturating_sub(usize::from(!all_fit));
        let (mut checks, mut statements) = (Vec::new(), Vec::new());
        for check in &self.checks {
            match command(check) {
                Some(command) if checks.len() < room => checks.push(Check::Command(command.to_owned())),
                Some(command) => {
                    draft
                        .notes
                        .push(format!("No step is left to hold the check `{command}`, so a person confirms it."));
                    statements.push(check.as_str());
                }
                None => statements.push(check),
            }
        }
        if !statements.is_empty() {
            checks.push(Check::Confirm(statements.join("\n")));
        }
        for (step, check) in draft.steps.iter_mut().rev().zip(checks.into_iter().rev()) {
            step.step.check = Some(check);
        }
        let note = "Planroom's checks were put on the last steps, in order. A command check lets that command run.";
        draft.notes.push(note.to_owned());
    }
}

/// The code span that a check opens with.
fn command(check: &str) -> Option<&str> {
    let inside = check.trim_start_matches('`');
    let marks = check.strip_suffix(inside).filter(|marks| (1..=8).contains(&marks.len()))?;
    inside.split_once(marks).map(|(command, _)| command.trim()).filter(|command| !command.is_empty())
}
