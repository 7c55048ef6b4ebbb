//! The `person` interface.

use countersign_core::HumanCommand;

use crate::bindings::countersign::planner::tables::RowEdit;
use crate::bindings::countersign::planner::types::Refusal;
use crate::bindings::exports::countersign::planner::person;
use crate::bindings::exports::countersign::planner::plans::PlanBorrow;
use crate::bindings::exports::countersign::planner::sessions::{Session, SessionBorrow};
use crate::convert::Convert;
use crate::plans::HeldPlan;
use crate::sessions::{HeldSession, held};
use crate::{Component, new_id, now};

fn by_person(session: &SessionBorrow<'_>, command: HumanCommand) -> Result<(), Refusal> {
    session.get::<HeldSession>().0.borrow_mut().human(command, now()).map_err(Convert::convert)
}

impl person::Guest for Component {
    fn approve(
        session: SessionBorrow<'_>,
        revision: String,
        by: String,
        files: Vec<(String, String)>,
    ) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Approve { revision, by, files: files.into_iter().collect() })
    }

    fn approve_edited(
        session: SessionBorrow<'_>,
        revision: String,
        by: String,
        files: Vec<(String, String)>,
        edits: Vec<RowEdit>,
    ) -> Result<(), Refusal> {
        let (files, edits) = (files.into_iter().collect(), edits.convert());
        by_person(&session, HumanCommand::ApproveEdited { revision, by, files, edits })
    }

    fn approve_for_later_runs(
        session: SessionBorrow<'_>,
        revision: String,
        by: String,
        files: Vec<(String, String)>,
        edits: Vec<RowEdit>,
    ) -> Result<(), Refusal> {
        let (files, edits) = (files.into_iter().collect(), edits.convert());
        by_person(&session, HumanCommand::ApproveForLaterRuns { revision, by, files, edits })
    }

    fn approve_by_rule(session: SessionBorrow<'_>) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::ApproveByRule)
    }

    fn edit(session: SessionBorrow<'_>, plan: PlanBorrow<'_>) -> Result<(), Refusal> {
        let HeldPlan { plan, notes } = plan.get();
        by_person(&session, HumanCommand::Edit { plan: plan.clone().into(), notes: notes.clone() })
    }

    fn take_copy(session: SessionBorrow<'_>, plan: PlanBorrow<'_>) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::TakeCopy { plan: plan.get::<HeldPlan>().plan.clone().into() })
    }

    fn ask_for_changes(session: SessionBorrow<'_>, feedback: String) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::AskForChanges { feedback })
    }

    fn answer(session: SessionBorrow<'_>, answers: Vec<String>) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Answer { answers })
    }

    fn reject(session: SessionBorrow<'_>, feedback: String) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Reject { feedback })
    }

    fn cancel(session: SessionBorrow<'_>) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Cancel)
    }

    fn pause(session: SessionBorrow<'_>) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Pause)
    }

    fn resume(session: SessionBorrow<'_>, by: String) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Resume { by })
    }

    fn review_again(session: SessionBorrow<'_>) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::ReviewAgain)
    }

    fn run_now(session: SessionBorrow<'_>, by: String) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::RunNow { by })
    }

    fn stop_run(session: SessionBorrow<'_>) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::StopRun)
    }

    fn retry(session: SessionBorrow<'_>, by: String) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Retry { by })
    }

    fn allow(session: SessionBorrow<'_>, question: u64, by: String) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Allow { question, by })
    }

    fn confirm_values(
        session: SessionBorrow<'_>,
        question: u64,
        by: String,
        edits: Vec<RowEdit>,
    ) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::ConfirmValues { question, by, edits: edits.convert() })
    }

    fn decline(session: SessionBorrow<'_>, question: u64) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Decline { question })
    }

    fn confirm_step(session: SessionBorrow<'_>, step: String, by: String) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::ConfirmStep { step, by })
    }

    fn clone_session(session: SessionBorrow<'_>) -> Result<Session, Refusal> {
        session.get::<HeldSession>().0.borrow().clone_as(new_id(), now()).map(held).map_err(Convert::convert)
    }

    fn save_routine(session: SessionBorrow<'_>, fallback: bool) -> Result<Session, Refusal> {
        let routine = session.get::<HeldSession>().0.borrow().routine_as(new_id(), fallback, now());
        routine.map(held).map_err(Convert::convert)
    }
}
