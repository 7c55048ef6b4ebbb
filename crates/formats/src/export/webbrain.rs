//! WebBrain's JSON.

use countersign_core::plan::Plan;
use serde_json::{Value, json};

use super::parts::{Part, left_out, tools};
use super::{Exported, text};
use crate::native::inline_json;

pub(super) fn write(plan: &Plan) -> Exported {
    use Part::*;
    let mut warnings = Vec::new();
    let lost = [Goal, OutOfScope, Sites, Grants, Calls, Checks, Details, Order, DoneWhen, Questions, Context];
    left_out(plan, &lost, "WebBrain", &mut warnings);
    let ledger = plan.memory.ledger.as_ref();
    if ledger.is_some_and(|ledger| ledger.expected.is_some()) {
        warnings.push("WebBrain has no field for the ledger's expected count: left out.".to_owned());
    }
    if !plan.memory.carry.is_empty() {
        warnings.push("WebBrain has no field for the values that carry over to the next run: left out.".to_owned());
    }
    let scheduling = plan.schedule.as_ref().map(|schedule| {
        warnings.push("WebBrain holds no times: the schedule became a hint, so not enforced.".to_owned());
        let tool = if schedule.is_resume() { "schedule_resume" } else { "schedule_task" };
        json!({"tool": tool, "hint": inline_json(schedule)})
    });
    let steps = plan.steps.iter().map(|step| json!({"id": step.id, "action": step.action, "tools": tools(step)}));
    let file = json!({
        "summary": plan.title,
        "steps": steps.collect::<Vec<Value>>(),
        "memory": {
            "use_scratchpad": !plan.memory.scratchpad.is_empty(),
            "scratchpad_notes": plan.memory.scratchpad,
            "use_progress_ledger": ledger.is_some(),
            "progress_action": ledger.map(|ledger| &ledger.action),
        },
        "scheduling": scheduling,
        "risks": plan.risks,
        "mode": "act",
    });
    Exported { text: text::json_file(format!("{file:#}")), warnings }
}
