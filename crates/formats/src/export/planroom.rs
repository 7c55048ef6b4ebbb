//! Planroom's Markdown, within Planroom's limits.

use countersign_core::plan::{Check, Plan};
use countersign_core::text::visible_line;

use super::parts::{Part, as_text, left_out, warn_of_plain_steps};
use super::{Exported, text};
use crate::ExportError;

const MAX_BULLETS: usize = 40;
const MAX_BYTES: usize = 64 * 1024;

pub(super) fn write(plan: &Plan) -> Result<Exported, ExportError> {
    use Part::*;
    let refusal =
        |why: String| ExportError(format!("Planroom holds at most {why}; split the plan, or export it as markdown"));
    if plan.steps.len() > MAX_BULLETS {
        return Err(refusal(format!("{MAX_BULLETS} steps, and this plan has {}", plan.steps.len())));
    }
    let mut warnings = Vec::new();
    warn_of_plain_steps(plan, "step-", &mut warnings);
    let verification = verification(plan, &mut warnings);
    let goal = if plan.goal.trim().is_empty() { &plan.title } else { &plan.goal };
    let file = |approach: &str| {
        let sections = [
            text::section("## Goal", &text::block(goal)),
            text::section(
                "## Approach",
                if approach.is_empty() { "Carry out the steps below, in order." } else { approach },
            ),
            text::section("## Implementation", &text::bullets(plan.steps.iter().map(|step| &step.action))),
            text::section("## Verification", &verification),
            text::section("## Assumptions and risks", &text::bullets(&plan.risks)),
        ];
        format!("# {}\n{}", text::line(&plan.title), sections.concat())
    };
    let mut rest = plan.clone();
    rest.steps.iter_mut().filter(|step| step.check.is_none()).for_each(|step| step.done_when.clear());
    let parts = [OutOfScope, Sites, Grants, Calls, Details, Order, Tools, DoneWhen, Memory, Schedule, Questions];
    let mut with_notes = warnings.clone();
    let whole =
        file(&text::joined(&[&text::block(&plan.context), &as_text(&rest, &parts, "Planroom", &mut with_notes)]));
    if whole.len() <= MAX_BYTES {
        return Ok(Exported { text: whole, warnings: with_notes });
    }
    let bare = file("");
    if bare.len() > MAX_BYTES {
        return Err(refusal(format!("64 KiB, and this plan needs {} KiB", bare.len().div_ceil(1024))));
    }
    warnings.push("Planroom holds at most 64 KiB, which leaves no room for notes.".to_owned());
    left_out(&rest, &[&parts[..], &[Context]].concat(), "Planroom", &mut warnings);
    Ok(Exported { text: bare, warnings })
}

/// One bullet a step at most, so they are within the limit whenever the steps are.
fn verification(plan: &Plan, warnings: &mut Vec<String>) -> String {
    let mut bullets = String::new();
    let mut is_weakened = false;
    for step in &plan.steps {
        let statement = match &step.check {
            Some(Check::Command(command)) if visible_line(command) == *command && !command.contains("``") => {
                bullets += &if command.contains('`') {
                    format!("- `` {command} `` succeeds.\n")
                } else {
                    format!("- `{command}` succeeds.\n")
                };
                continue;
            }
            Some(Check::Command(command)) => format!("This command succeeds: {}", visible_line(command)),
            Some(Check::Url(prefix)) => format!("The page's address starts with {}", String::from(prefix.clone())),
            Some(Check::Text(shown)) => format!("The page shows: {shown}"),
            Some(Check::Confirm(statement)) => statement.clone(),
            None if step.done_when.trim().is_empty() => continue,
            None => step.done_when.clone(),
        };
        is_weakened |= !matches!(step.check, Some(Check::Confirm(_)));
        // Planroom would run a statement that opens with a code span.
        let statement = text::item(&statement);
        bullets += &format!("- {}{statement}\n", if statement.starts_with('`') { "Confirm that " } else { "" });
    }
    if is_weakened {
        warnings.push(
            "Planroom observes only one-line commands: a person confirms every other check and \"done when\"."
                .to_owned(),
        );
    }
    if bullets.is_empty() {
        warnings.push(
            "Planroom needs a check and the plan has none: a person confirms that the steps are done.".to_owned(),
        );
        return "- Every step under Implementation is done.\n".to_owned();
    }
    warnings
        .push("Planroom's checks belong to the whole plan, so they no longer hold back their own steps.".to_owned());
    bullets
}
