//! The parts of a plan that another format may have no field for.

use std::collections::HashSet;

use countersign_core::plan::{Plan, Step};

use super::text::line;
use crate::native::inline_json;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Goal,
    OutOfScope,
    Sites,
    Grants,
    Calls,
    Checks,
    Details,
    Order,
    Tools,
    DoneWhen,
    Memory,
    Schedule,
    Risks,
    Questions,
    Context,
}

impl Part {
    fn name(self) -> &'static str {
        match self {
            Self::Goal => "goal",
            Self::OutOfScope => "out of scope",
            Self::Sites => "sites",
            Self::Grants => "grants",
            Self::Calls => "exact calls",
            Self::Checks => "checks",
            Self::Details => "details",
            Self::Order => "step order",
            Self::Tools => "tools",
            Self::DoneWhen => "done when",
            Self::Memory => "memory",
            Self::Schedule => "schedule",
            Self::Risks => "risks",
            Self::Questions => "open questions",
            Self::Context => "context",
        }
    }

    fn is_enforced(self) -> bool {
        matches!(
            self,
            Self::Sites | Self::Grants | Self::Calls | Self::Checks | Self::Order | Self::Schedule | Self::Questions
        )
    }

    fn in_plan(self, plan: &Plan) -> Vec<String> {
        match self {
            Self::Goal => vec![plan.goal.clone()],
            Self::OutOfScope => plan.out_of_scope.clone(),
            Self::Sites => plan.sites.iter().cloned().map(String::from).collect(),
            Self::Grants => plan.allow.iter().map(inline_json).collect(),
            Self::Memory if !plan.memory.is_empty() => vec![inline_json(&plan.memory)],
            Self::Schedule => plan.schedule.iter().map(inline_json).collect(),
            Self::Risks => plan.risks.clone(),
            Self::Questions => plan.questions.iter().map(inline_json).collect(),
            Self::Context => vec![plan.context.clone()],
            _ => Vec::new(),
        }
    }

    fn in_step(self, step: &Step, plan: &Plan) -> Vec<String> {
        match (self, &step.after) {
            (Self::Grants, _) => step.allow.iter().map(inline_json).collect(),
            (Self::Calls, _) => step.calls.iter().map(inline_json).collect(),
            (Self::Checks, _) => step.check.iter().map(inline_json).collect(),
            (Self::Details, _) => vec![step.details.clone()],
            (Self::Order, Some(ids)) if ids.is_empty() => vec!["waits for no step".to_owned()],
            (Self::Order, Some(ids)) => vec![format!("after {}", numbered(plan, ids, "step"))],
            (Self::Tools, _) => vec![step.tools.join(", ")],
            (Self::DoneWhen, _) => vec![step.done_when.clone()],
            _ => Vec::new(),
        }
    }

    /// One line for each value that the plan has.
    fn lines(self, plan: &Plan) -> Vec<String> {
        let name = self.name();
        let general = self.in_plan(plan).into_iter().map(|value| (format!("Plan, {name}"), value));
        let steps = (1..).zip(&plan.steps).flat_map(|(number, step)| {
            self.in_step(step, plan).into_iter().map(move |value| (format!("In step {number}, {name}"), value))
        });
        let written = general.chain(steps).filter(|(_, value)| !value.trim().is_empty());
        written.map(|(place, value)| format!("> {place}: {}\n", line(&value))).collect()
    }
}

/// These steps by position, as "Block 1, Block 3".
pub(super) fn numbered(plan: &Plan, ids: &[String], word: &str) -> String {
    let wanted = ids.iter().collect::<HashSet<_>>();
    let named = (1..).zip(&plan.steps).filter(|(_, step)| wanted.contains(&step.id));
    named.map(|(number, _)| format!("{word} {number}")).collect::<Vec<_>>().join(", ")
}

/// The parts as text for a section of free notes, with a warning for each that the plan has.
pub(super) fn as_text(plan: &Plan, parts: &[Part], format: &str, warnings: &mut Vec<String>) -> String {
    warn(plan, parts, format, "kept as text only", warnings);
    parts.iter().flat_map(|part| part.lines(plan)).collect::<Vec<_>>().join(">\n")
}

pub(super) fn left_out(plan: &Plan, parts: &[Part], format: &str, warnings: &mut Vec<String>) {
    warn(plan, parts, format, "left out", warnings);
}

fn warn(plan: &Plan, parts: &[Part], format: &str, fate: &str, warnings: &mut Vec<String>) {
    for part in parts.iter().filter(|part| !part.lines(plan).is_empty()) {
        let consequence = if part.is_enforced() { ", so not enforced" } else { "" };
        warnings.push(format!("{format} has no field for \"{}\": {fate}{consequence}.", part.name()));
    }
}

/// For a format whose steps are known by position, and take one line each.
pub(super) fn warn_of_plain_steps(plan: &Plan, prefix: &str, warnings: &mut Vec<String>) {
    if (1..)
        .zip(&plan.steps)
        .any(|(number, step)| step.id != number.to_string() && step.id != format!("{prefix}{number}"))
    {
        warnings.push("The steps are numbered by position: their ids are left out.".to_owned());
    }
    if plan.title.contains('\n') || plan.steps.iter().any(|step| step.action.contains('\n')) {
        warnings.push("Line breaks in the title and in actions became spaces.".to_owned());
    }
}

/// Every tool that the step names, once each, in order.
pub(super) fn tools(step: &Step) -> Vec<&String> {
    let granted = step.allow.iter().map(|grant| &grant.tool).chain(step.calls.iter().map(|call| &call.tool));
    let mut seen = HashSet::new();
    step.tools.iter().chain(granted).filter(|tool| !tool.is_empty() && seen.insert(*tool)).collect()
}
