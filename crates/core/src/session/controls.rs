//! What the person may do as things stand. Commands are checked against this, and hosts draw their controls from it.

use serde::{Deserialize, Serialize};

use super::Session;
use crate::state::{Mode, PendingQuestion, Phase, Remark};
use crate::{Reason, Refusal, Time};

/// Something that a host can offer the person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Control {
    /// Approve the proposal, or the amendment that is waiting.
    Approve,
    Edit,
    AskForChanges,
    /// Have a model critique or scope the proposal.
    Advise,
    /// Answer the planner's questions.
    Answer,
    Reject,
    Cancel,
    Pause,
    Resume,
    Retry,
    /// Put the last plan under review again, because its changes never came or its approval no longer stands.
    ReviewAgain,
    RunNow,
    StopRun,
    /// Say yes or no to what the run is waiting on.
    Decide,
    /// Vouch for a step's check.
    Vouch,
    Clone,
    SaveRoutine,
}

impl Control {
    pub const ALL: [Self; 17] = [
        Self::Approve,
        Self::Edit,
        Self::AskForChanges,
        Self::Advise,
        Self::Answer,
        Self::Reject,
        Self::Cancel,
        Self::Pause,
        Self::Resume,
        Self::Retry,
        Self::ReviewAgain,
        Self::RunNow,
        Self::StopRun,
        Self::Decide,
        Self::Vouch,
        Self::Clone,
        Self::SaveRoutine,
    ];
}

/// What must happen next for a session to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaitsFor {
    /// The agent has work to do: it is planning, or carrying the plan out.
    Agent,
    /// A decision. Unlike [`Session::needs_person`], this includes a wait that the person chose, such as a pause.
    Person,
    /// The time of a scheduled run.
    Clock,
    /// The run has failed, and is over unless the person takes it up again.
    Retry,
    /// It has ended for good.
    Nothing,
}

impl Session {
    pub fn waits_for(&self, now: Time) -> WaitsFor {
        match self.phase(now) {
            Phase::Planning | Phase::Running => WaitsFor::Agent,
            Phase::Questions | Phase::Proposed | Phase::Stale | Phase::Waiting | Phase::Paused | Phase::Stalled => {
                WaitsFor::Person
            }
            Phase::Scheduled => WaitsFor::Clock,
            Phase::Failed => WaitsFor::Retry,
            Phase::Completed | Phase::Rejected | Phase::Cancelled | Phase::Answered => WaitsFor::Nothing,
        }
    }

    /// The controls whose commands would be accepted now.
    pub fn controls(&self, now: Time) -> Vec<Control> {
        if self.phase(now) != self.state().phase() {
            // A command would first record what time has done, which can end a run.
            let mut later = self.clone();
            later.notice_time(now);
            return later.controls(now);
        }
        Control::ALL.into_iter().filter(|control| self.is_timely(*control) && self.would_work(*control, now)).collect()
    }

    /// What the person asked to have changed, until a plan or a question answers it.
    pub fn pending_feedback(&self) -> Option<&str> {
        match self.state().remarks.last() {
            Some(Remark::Feedback(feedback)) if self.state().phase() == Phase::Planning => Some(feedback),
            _ => None,
        }
    }

    /// `doing` completes "Cannot …".
    pub(super) fn require(&self, control: Control, doing: &str) -> Result<(), Refusal> {
        if self.is_timely(control) { Ok(()) } else { Err(self.untimely(doing)) }
    }

    pub(super) fn untimely(&self, doing: &str) -> Refusal {
        let situation = match self.state().phase() {
            Phase::Planning => "the plan is still being written",
            Phase::Questions => "there are questions to answer first",
            Phase::Proposed => "the plan is waiting for approval",
            Phase::Stale => "the plan is out of date",
            Phase::Running => "the run is under way",
            Phase::Waiting => "the run is waiting for a decision",
            Phase::Paused => "it has been paused",
            Phase::Stalled => "the run stopped after a long silence",
            Phase::Scheduled => "the plan is waiting for its time",
            Phase::Completed => "the run has already finished",
            Phase::Failed => "the run has failed",
            Phase::Rejected => "the plan was rejected",
            Phase::Cancelled => "the request was cancelled",
            Phase::Answered => "the request has been answered",
        };
        Refusal::new(Reason::WrongPhase, format!("Cannot {doing} now, because {situation}."))
    }

    /// Whether the control belongs to this point in the plan's life.
    pub(super) fn is_timely(&self, control: Control) -> bool {
        use Phase::{Failed, Paused, Planning, Proposed, Questions, Running, Scheduled, Stale, Stalled, Waiting};
        let (state, phase) = (self.state(), self.state().phase());
        let is_under_review = matches!(phase, Questions | Proposed | Stale);
        let is_halted = matches!(phase, Paused | Stalled);
        let is_revisable = is_under_review || is_halted || matches!(phase, Failed | Scheduled);
        let is_in_run = is_halted || matches!(phase, Running | Waiting);
        let pending_question =
            state.pending_question.as_ref().map(|(_, pending_question)| pending_question).filter(|_| is_in_run);
        match control {
            Control::Approve => {
                phase == Proposed || matches!(pending_question, Some(PendingQuestion::Amendment { .. }))
            }
            Control::Edit => is_revisable || phase == Planning,
            Control::AskForChanges => is_revisable,
            Control::Advise => phase == Proposed,
            Control::Answer => phase == Questions,
            Control::Reject => is_under_review || self.has_draft(),
            Control::Cancel => !phase.is_over(),
            // A draft does not hold its schedule up.
            Control::Pause => matches!(state.schedule_phase(), Running | Waiting | Scheduled),
            Control::Resume => matches!(state.schedule_phase(), Paused | Stalled),
            Control::Retry => phase == Failed,
            // A plan whose files have changed has to be planned again.
            Control::ReviewAgain if phase == Planning => {
                self.pending_feedback().is_some() && state.current.is_some() && state.changed_files.is_empty()
            }
            Control::ReviewAgain => {
                (is_halted || matches!(phase, Failed | Scheduled)) && self.approval_void_reason().is_some()
            }
            Control::RunNow => state.schedule_phase() == Scheduled,
            Control::StopRun => is_in_run && self.in_repeating_run(),
            Control::Decide => pending_question.is_some(),
            Control::Vouch => is_in_run || phase == Failed,
            Control::Clone => state.current.is_some(),
            Control::SaveRoutine => self.is_repeatable(),
        }
    }

    /// Whether anything else stands in its way. The command itself refuses with the exact reason.
    fn would_work(&self, control: Control, now: Time) -> bool {
        let state = self.state();
        match control {
            Control::Approve | Control::Decide if self.has_unseen_question() => false,
            Control::Approve => {
                let revision = state.under_review().and_then(|at| state.revisions.get(at));
                revision.is_some_and(|revision| self.obstacles(&revision.plan, now).is_empty())
                    && (state.phase() == Phase::Proposed || self.approval_void_reason().is_none())
            }
            Control::Edit => state.current.is_some() && state.opening.mode != Mode::Ask,
            Control::Resume | Control::Retry => self.approval_void_reason().is_none(),
            Control::RunNow => {
                let lasts = state.standing.as_ref().is_some_and(|found| found.next().is_some() && now <= found.expires);
                lasts && self.approval_void_reason().is_none()
            }
            Control::Vouch => state.run.as_ref().is_some_and(|run| run.open.iter().any(|step| !run.check_holds(*step))),
            _ => true,
        }
    }
}
