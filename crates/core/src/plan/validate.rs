//! Exact, located problems in a plan.

use std::collections::HashSet;

use super::{Check, Ledger, Order, Plan};
use crate::text::{key, shorten};
use crate::{Catalogue, Problem, Time};

/// The most grants and exact calls in one plan.
const MAX_GRANTS: usize = 5000;

impl Plan {
    /// What is wrong with the plan in any host, at any time.
    pub fn problems(&self) -> Vec<Problem> {
        if self.steps.is_empty() || self.steps.len() > Self::MAX_STEPS {
            return vec![Problem::new("steps", format!("a plan has 1 to 500 steps, found {}", self.steps.len()))];
        }
        let mut problems = Vec::new();
        let mut require = |place: String, text: &str| {
            if text.trim().is_empty() {
                problems.push(Problem::new(place, "expected some text, found none"));
            }
        };
        require("title".to_owned(), &self.title);
        for (at, step) in self.steps.iter().enumerate() {
            require(format!("steps[{at}].id"), &step.id);
            require(format!("steps[{at}].action"), &step.action);
            if let Some(Check::Command(text) | Check::Text(text) | Check::Confirm(text)) = &step.check {
                require(format!("steps[{at}].check"), text);
            }
        }
        for (at, question) in self.questions.iter().enumerate() {
            require(format!("questions[{at}].text"), &question.text);
        }
        let grants =
            self.allow.len() + self.steps.iter().map(|step| step.allow.len() + step.calls.len()).sum::<usize>();
        if grants > MAX_GRANTS {
            problems
                .push(Problem::new("", format!("a plan has at most {MAX_GRANTS} grants and calls, found {grants}")));
        }
        problems.extend(self.order_problems());
        problems.extend(self.row_problems());
        problems.extend(self.command_problems());
        problems.extend(self.memory.carry_problem());
        problems.extend(self.memory.ledger.as_ref().and_then(|ledger| self.ledger_problem(ledger)));
        problems
    }

    /// What keeps a well-formed plan from running with these tools, from this time on.
    pub fn problems_in(&self, tools: &Catalogue, now: Time) -> Vec<Problem> {
        let for_a_tool = self.placed_grants().filter(|(_, grant)| !grant.is_for_files());
        let mut named: Vec<_> = for_a_tool.map(|(place, grant)| (place + ".tool", &grant.tool)).collect();
        let mut problems = self.command_problems_in(tools);
        for (at, step) in self.steps.iter().enumerate() {
            named.extend(
                step.tools.iter().enumerate().map(|(index, tool)| (format!("steps[{at}].tools[{index}]"), tool)),
            );
            let calls = step.calls.iter().enumerate();
            named.extend(calls.map(|(index, call)| (format!("steps[{at}].calls[{index}].tool"), &call.tool)));
            let lacking = match step.check {
                Some(Check::Command(_)) if tools.shell().is_none() => "this host has no shell to run a command in",
                Some(Check::Url(_) | Check::Text(_)) if !tools.iter().any(|tool| tool.operates_controls()) => {
                    "this host has no page to look at"
                }
                _ => continue,
            };
            problems.push(Problem::new(
                format!("steps[{at}].check"),
                format!("{lacking}; use a \"confirm\" check, or none"),
            ));
        }
        for (place, tool) in named.into_iter().filter(|(_, tool)| tools.get(tool).is_none()) {
            problems.push(Problem::new(place, format!("this host has no tool {tool:?}; it has {}", tools.names())));
        }
        problems.extend(self.schedule.as_ref().and_then(|schedule| schedule.problem_from(now)));
        let judges =
            self.schedule.as_ref().is_some_and(|schedule| schedule.is_resume() || schedule.watch_for().is_some());
        if judges && !self.needs_model() {
            let message =
                "only a model can tell when to wait or whether a condition is met; add a step with no exact calls";
            problems.push(Problem::new("schedule", message));
        }
        problems
    }

    fn row_problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        let mut seen = HashSet::new();
        for (place, grant) in self.placed_grants() {
            let is_entered = |label: &&String| grant.entered().any(|(entered, _)| entered == *label);
            if let Some(label) = grant.from.keys().find(|label| !is_entered(label)) {
                problems.push(Problem::new(format!("{place}.from"), format!("\"enters\" has no field {label:?}")));
            }
            let Some(row) = &grant.row else { continue };
            let message = if self.memory.ledger.is_none() {
                "a row needs a ledger; add memory.ledger".to_owned()
            } else if grant.max_calls != Some(1) || grant.record_names().len() > 1 {
                "a row is one change to one record; set max_calls to 1, and name one record".to_owned()
            } else if row.trim().is_empty() || row.chars().count() > Ledger::MAX_ITEM_CHARACTERS {
                format!("a row has 1 to {} characters, found {:?}", Ledger::MAX_ITEM_CHARACTERS, shorten(row, 40))
            } else if !seen.insert(key(row)) {
                format!("an earlier grant has the row {row:?} too; give each its own")
            } else {
                continue;
            };
            problems.push(Problem::new(format!("{place}.row"), message));
        }
        problems
    }

    fn ledger_problem(&self, ledger: &Ledger) -> Option<Problem> {
        let unfit = |name: &&String| name.trim().is_empty() || name.chars().count() > Ledger::MAX_ITEM_CHARACTERS;
        let message = if let Some(id) = ledger.steps.iter().find(|id| !self.steps.iter().any(|step| step.id == **id)) {
            format!("no step has the id {id:?}")
        } else if let Some(name) = ledger.items.iter().chain(&ledger.fields).find(unfit) {
            format!(
                "an item or a field has 1 to {} characters, found {:?}",
                Ledger::MAX_ITEM_CHARACTERS,
                shorten(name, 40)
            )
        } else if ledger.items.len() > Ledger::MAX_ROWS || ledger.fields.len() > Ledger::MAX_FIELDS {
            format!("a ledger has at most {} items and {} fields", Ledger::MAX_ROWS, Ledger::MAX_FIELDS)
        } else {
            return None;
        };
        Some(Problem::new("memory.ledger", message))
    }

    fn order_problems(&self) -> Vec<Problem> {
        let order = Order::of(&self.steps);
        let mut problems = Vec::new();
        let mut seen = HashSet::new();
        for (at, step) in self.steps.iter().enumerate() {
            if !seen.insert(&step.id) {
                let message = format!("an earlier step has the id {:?} too; give each its own", step.id);
                problems.push(Problem::new(format!("steps[{at}].id"), message));
            }
            for id in step.after.iter().flatten().filter(|id| order.position(id).is_none()) {
                problems.push(Problem::new(format!("steps[{at}].after"), format!("no step has the id {id:?}")));
            }
        }
        if let Some(cycle) = order.cycle()
            && let Some(first) = cycle.first()
        {
            let ids: Vec<_> =
                cycle.iter().chain([first]).filter_map(|&at| Some(self.steps.get(at)?.id.as_str())).collect();
            let message = format!("these steps wait for each other, so none can start: {}", ids.join(" → "));
            problems.push(Problem::new(format!("steps[{first}].after"), message));
        }
        problems
    }
}
