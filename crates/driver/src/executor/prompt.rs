//! What the executing model is told, and the tools that it is offered.

use std::fmt::Write as _;

use countersign_core::review::{GrantLine, Phrasebook, StepState};
use countersign_core::{Effect, Outcome, Reason, Session, Time, Verdict};
use countersign_models::ToolSpec;
use serde_json::{Map, Value, json};

use crate::data;

/// How many of the latest changes the pinned block lists.
const LISTED_CHANGES: usize = 15;

const INSTRUCTIONS: &str = "You carry out a plan that a person approved. Work on the open steps, one tool call after \
another. Reading is free. Any other call must fit a grant below, or it is refused; do not repeat a refused call. Call \
step_done when a step's work is done, and finish when no step is left.";

/// Name, description, and required text arguments.
const OWN_TOOLS: [(&str, &str, &[&str]); 6] = [
    ("step_done", "Report an open step as done, with a note of what you found or did", &["step", "note"]),
    ("finish", "End the run when every step is done, with the result for the person", &["summary"]),
    ("fail", "End the run because it cannot be done", &["reason"]),
    ("request_amendment", "Ask the person to allow the last refused call, only if the task needs it", &["reason"]),
    ("reopen_step", "Go back to a done step, to mend what a check found", &["step"]),
    ("replan", "Ask for a new plan, when this one cannot work", &["reason"]),
];
/// Compact mode offers only this many of them.
const COMPACT_TOOLS: usize = 4;

/// The read tools, those that open steps grant, and Countersign's own.
pub(super) fn tools(session: &Session, compact: bool) -> Vec<ToolSpec> {
    let granted = session.granted_tools();
    let offered = session.environment().tools.iter().filter(|tool| {
        let can_read =
            tool.effect == Effect::Read || (!compact && tool.argument_with(countersign_core::Role::Shell).is_some());
        can_read || granted.contains(&tool.name.as_str())
    });
    let of_host = offered.map(|tool| ToolSpec {
        name: tool.name.clone(),
        description: tool.description.clone(),
        parameters: tool.parameters.clone(),
    });
    let own = OWN_TOOLS.iter().take(if compact { COMPACT_TOOLS } else { OWN_TOOLS.len() }).map(
        |(name, description, arguments)| {
            let properties: Map<String, Value> =
                arguments.iter().map(|name| ((*name).to_owned(), json!({"type": "string"}))).collect();
            let parameters = json!({"type": "object", "properties": properties, "required": arguments});
            ToolSpec { name: (*name).to_owned(), description: (*description).to_owned(), parameters }
        },
    );
    of_host.chain(own).collect()
}

/// The instructions, then the plan and its progress. It is rebuilt from the journal for every turn, so the model can
/// neither overwrite it nor push it out.
pub(super) fn system(session: &Session, now: Time) -> String {
    let view = session.view(&Phrasebook::default(), now);
    let card = view.card.unwrap_or_default();
    let mut text = format!("{INSTRUCTIONS}\n{}\n\nRequest: {}\nPlan: {}\n", data::RULE, view.request, card.title);
    let mut line = |label: &str, value: &str| {
        if !value.is_empty() {
            let _ = writeln!(text, "{label}: {value}");
        }
    };
    let grant = |grant: &GrantLine| {
        [vec![grant.text.clone()], grant.content.clone(), grant.used.iter().cloned().collect()].concat().join("; ")
    };
    if session.environment().workspace.is_some() {
        line("Paths", "relative to the workspace, such as src/main.rs, never starting with /");
    }
    line("Goal", &card.goal);
    line("Sites", &card.sites.join(", "));
    line("Out of scope", &card.out_of_scope.join("; "));
    line("Memory", &card.memory.join("; "));
    line("Context", &if card.context.is_empty() { String::new() } else { data::marked(&card.context, 4_000) });
    for remark in session.remarks() {
        line("Decided", &crate::planner::remark(remark));
    }
    card.grants.iter().for_each(|found| line("At any step you may", &grant(found)));
    for step in &card.steps {
        let state = match step.state {
            StepState::Ahead => "later",
            StepState::Open => "OPEN",
            StepState::Done => "done",
        };
        line(&format!("Step {:?} ({state})", step.id), &step.action);
        if step.state == StepState::Open {
            line("  Details", &step.details);
            step.grants.iter().for_each(|found| line("  You may", &grant(found)));
            line("  Done when", &step.done_when);
            line("  Check", step.check.as_deref().unwrap_or_default());
        }
    }
    let changes = view.activity.iter().filter(|call| call.verdict == Verdict::Allow && call.reason != Reason::Read);
    let changes: Vec<_> = changes
        .filter_map(|call| match call.outcome? {
            Outcome::Succeeded => Some(call.text.clone()),
            Outcome::Unknown => Some(format!("{} (outcome unknown)", call.text)),
            Outcome::Failed | Outcome::NotRun => None,
        })
        .collect();
    let latest = changes.get(changes.len().saturating_sub(LISTED_CHANGES)..).unwrap_or_default();
    line(
        "Latest calls made",
        &if latest.is_empty() { String::new() } else { data::marked(&latest.join("\n"), usize::MAX) },
    );
    text
}
