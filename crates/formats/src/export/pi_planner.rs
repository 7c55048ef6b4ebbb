//! pi-planner's Markdown. Its reader drops any step that does not end in `(tool: operation)`, each one word.

use std::collections::BTreeSet;

use countersign_core::Time;
use countersign_core::plan::{Plan, Step};

use super::parts::{Part, as_text, tools, warn_of_plain_steps};
use super::{Exported, text};

pub(super) fn write(plan: &Plan, now: Time) -> Exported {
    use Part::*;
    let mut warnings = Vec::new();
    warn_of_plain_steps(plan, "", &mut warnings);
    let mut rest = plan.clone();
    let mut steps = String::new();
    for ((number, step), unwritten) in (1..).zip(&plan.steps).zip(&mut rest.steps) {
        let tool = tools(step).first().map(|tool| word(tool)).filter(|tool| !tool.is_empty());
        let operation = operation(step).inspect(|_| unwritten.details.clear());
        unwritten.tools.retain(|named| Some(named) != tool.as_ref());
        let action = text::item(&step.action).replace('→', "->");
        let (tool, operation) = (tool.as_deref().unwrap_or("none"), operation.as_deref().unwrap_or("run"));
        steps += &format!("{number}. {action} ({tool}: {operation})\n");
    }
    if plan.steps.iter().any(|step| tools(step).is_empty() || operation(step).is_none()) {
        warnings
            .push("pi-planner needs a tool and an operation for each step: \"none\" and \"run\" stand in.".to_owned());
    }
    let granted = plan.allow.iter().map(|grant| &grant.tool);
    let required = plan.steps.iter().flat_map(tools).chain(granted).map(|tool| word(tool)).collect::<BTreeSet<_>>();
    let required: String =
        required.iter().filter(|tool| !tool.is_empty()).map(|tool| format!("  - {tool}\n")).collect();
    let required = if required.is_empty() { required } else { format!("tools_required:\n{required}") };
    let parts = [
        Goal, OutOfScope, Sites, Grants, Calls, Checks, Details, Order, Tools, DoneWhen, Memory, Schedule, Risks,
        Questions,
    ];
    let context = text::joined(&[&text::block(&plan.context), &as_text(&rest, &parts, "pi-planner", &mut warnings)]);
    let context = if context.is_empty() { context } else { format!("\n## Context\n{context}") };
    let id: String = plan.revision().chars().take(8).collect();
    let title = text::line(&plan.title).replace('"', "\\\"");
    let text = format!(
        "---\nid: PLAN-{id}\ntitle: \"{title}\"\nstatus: proposed\nversion: 1\ncreated_at: {now}\nupdated_at: {now}\n\
         {required}---\n\n## Steps\n{steps}{context}"
    );
    Exported { text, warnings }
}

fn word(name: &str) -> String {
    text::line(name).replace([' ', ':', '(', ')'], "_")
}

/// The operation and target of a step that was imported from pi-planner.
fn operation(step: &Step) -> Option<String> {
    let written = step.details.strip_prefix("Operation: ").filter(|text| !text.contains(['\n', '(', ')']))?;
    let written = text::line(written);
    let (operation, target) = written.split_at_checked(written.find(" → ").unwrap_or(written.len()))?;
    (!operation.is_empty()).then(|| operation.replace(' ', "_") + target)
}
