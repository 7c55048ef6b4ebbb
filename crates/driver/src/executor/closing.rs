//! Ends the steps and the run where the table of changes says all that there is to say.

use countersign_core::plan::{Grant, Plan, Step};
use countersign_core::{AgentCommand, RowStatus, Session};

use crate::records::Change;

/// What the model would report next, if nothing but the accepted rows could go into it.
pub(super) fn command(plan: &Plan, session: &Session) -> Option<AgentCommand> {
    let is_made = |grant: &Grant| {
        Change::of(grant)
            .and_then(|change| session.row(change.row))
            .is_some_and(|row| row.status == RowStatus::Processed)
    };
    let is_complete = |step: &Step| !step.allow.is_empty() && step.check.is_none() && step.allow.iter().all(is_made);
    if !plan.allow.is_empty() || asks_for_more_than_changes(plan) {
        return None;
    }
    let open = session.open_steps();
    if let Some(step) = open.iter().find(|step| is_complete(step)) {
        return Some(AgentCommand::Done { step: step.id.clone(), note: String::new() });
    }
    let is_over = open.is_empty()
        && plan.steps.iter().all(is_complete)
        && session.rows().all(|row| row.status == RowStatus::Processed)
        && !session.is_partial();
    is_over.then(|| AgentCommand::Finish { summary: String::new() })
}

/// Notes, a ledger's fields and a schedule's condition are for the model to give.
fn asks_for_more_than_changes(plan: &Plan) -> bool {
    let memory = &plan.memory;
    !memory.scratchpad.is_empty()
        || !memory.carry.is_empty()
        || memory.ledger.as_ref().is_some_and(|ledger| !ledger.fields.is_empty())
        || plan.schedule.as_ref().is_some_and(|schedule| schedule.watch_for().is_some())
}
