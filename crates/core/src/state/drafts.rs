//! A draft is a change to a scheduled plan that is not yet approved. The session shows either the draft or the approved
//! revision, and keeps a bookmark for the other, so that the schedule goes on and the draft is not lost.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Event, Phase, Remark, Standing, State};
use crate::Time;
use crate::plan::Question;

/// The parts of [`State`] in which a draft and the approved revision differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bookmark {
    pub(crate) stage: Phase,
    since: Time,
    pub(crate) phase_message: String,
    pub(super) current: Option<usize>,
    questions: Vec<Question>,
    pub(super) remarks: Vec<Remark>,
    relied_on: BTreeMap<String, String>,
    changed_files: Vec<String>,
}

impl State {
    /// The phase that the schedule is in, which between runs a draft does not change.
    pub(crate) fn schedule_phase(&self) -> Phase {
        self.under_draft.as_ref().filter(|_| !self.is_at_work()).map_or(self.phase(), |approved| approved.stage)
    }

    /// Whether the draft is one that the agent asked for, in the middle of a run.
    pub(crate) fn is_replanning(&self) -> bool {
        self.under_draft.as_ref().is_some_and(|approved| approved.stage == Phase::Running)
    }

    pub(crate) fn would_begin_draft(&self, event: &Event) -> bool {
        matches!(event, Event::Proposed { .. } | Event::ChangesAsked { .. } | Event::ReplanAsked { .. })
            && matches!(self.stage, Phase::Scheduled | Phase::Running | Phase::Paused | Phase::Stalled)
            && self.standing.is_some()
    }

    pub(super) fn begin_draft(&mut self) {
        self.under_draft = Some(self.bookmark());
    }

    /// Whether the schedule has stopped, not by the person's choice, behind a draft that does not show it.
    pub(crate) fn has_stopped_behind_draft(&self) -> bool {
        match &self.under_draft {
            Some(approved) => approved.stage == Phase::Paused && !approved.phase_message.is_empty(),
            None => self.stage == Phase::Stale && !self.phase_message.is_empty(),
        }
    }

    /// Before an event: a draft makes way for what happens to the schedule.
    pub(super) fn turn_to_subject_of(&mut self, event: &Event) {
        match event {
            Event::RunStarted { .. }
            | Event::Woke
            | Event::Paused { .. }
            | Event::Resumed { .. }
            | Event::Voided { .. }
            | Event::Completed { .. } => {
                if self.under_draft.is_some() {
                    self.waiting_draft = Some(self.bookmark());
                    self.drop_draft();
                }
            }
            Event::Approved { .. } => {
                // The person's later edit takes the place of their earlier one.
                if self.stage == Phase::Proposed && !self.is_replanning() {
                    self.waiting_draft = None;
                }
            }
            Event::Rejected { .. } | Event::Cancelled => (self.under_draft, self.waiting_draft) = (None, None),
            _ => {}
        }
    }

    /// After an event: a draft that made way comes back, unless a run still needs the session.
    pub(super) fn return_to_draft(&mut self) {
        // A plan that has lost its schedule has no run to come back from.
        self.waiting_draft.take_if(|_| self.standing.is_none());
        let is_void = self.stage == Phase::Proposed;
        let is_free = self.under_draft.is_none() && (is_void || !self.is_at_work());
        let Some(draft) = self.waiting_draft.take_if(|_| is_free) else { return };
        let approved = self.bookmark();
        self.go_to(draft);
        if is_void {
            self.phase_message = approved.phase_message;
        } else {
            self.under_draft = Some(approved);
        }
    }

    pub(super) fn drop_draft(&mut self) {
        if let Some(approved) = self.under_draft.take() {
            self.go_to(approved);
        }
    }

    /// Whether the person has asked for changes to the approved revision, and none has been proposed.
    pub(super) fn draft_is_only_feedback(&self) -> bool {
        !self.is_replanning() && self.under_draft.as_ref().is_some_and(|approved| approved.current == self.current)
    }

    fn is_at_work(&self) -> bool {
        self.standing.as_ref().is_some_and(Standing::is_at_work)
    }

    fn bookmark(&self) -> Bookmark {
        Bookmark {
            stage: self.stage,
            since: self.since,
            phase_message: self.phase_message.clone(),
            current: self.current,
            questions: self.questions.clone(),
            remarks: self.remarks.clone(),
            relied_on: self.relied_on.clone(),
            changed_files: self.changed_files.clone(),
        }
    }

    fn go_to(
        &mut self,
        Bookmark { stage, since, phase_message, current, questions, remarks, relied_on, changed_files }: Bookmark,
    ) {
        (self.stage, self.since, self.phase_message, self.current) = (stage, since, phase_message, current);
        (self.questions, self.remarks) = (questions, remarks);
        (self.relied_on, self.changed_files) = (relied_on, changed_files);
    }
}
