//! The work that needs no model: a plan's exact calls, and the end of a plan that has only those.

use countersign_core::observed::Changed;
use countersign_core::{AgentCommand, Call, Session, Time};

use crate::work::Task;

pub(super) enum OwnTask {
    Do(Box<Task>),
    /// The run has just failed, or now waits for the person.
    RunStopped,
    LeftToModel,
}

pub(super) fn own_task(session: &mut Session, now: Time) -> OwnTask {
    if session.open_steps().is_empty() && session.plan().is_some_and(|plan| !plan.needs_model()) {
        return OwnTask::Do(Task::Finish { summary: String::new(), rechecked: Vec::new() }.into());
    }
    let Some(step) = session.scripted_step().map(str::to_owned) else { return OwnTask::LeftToModel };
    match session.next_exact_call(&step) {
        Ok(Some(exact)) => {
            let mut call =
                Call { tool: exact.tool.clone(), args: exact.args.clone(), row: exact.row.clone(), ..Call::default() };
            if !exact.rehearsed.is_empty() {
                call.context.changed = Some(Changed::of_patches(&exact.rehearsed));
            }
            OwnTask::Do(Task::Exact { call, element: exact.element.clone(), step }.into())
        }
        Ok(None) => OwnTask::Do(Task::Done { step, note: String::new() }.into()),
        Err(refusal) => {
            if !session.ask_about_lost_call(&step, now) {
                session.agent(AgentCommand::Fail { reason: refusal.message }, now);
            }
            OwnTask::RunStopped
        }
    }
}
