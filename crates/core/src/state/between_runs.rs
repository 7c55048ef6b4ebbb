//! What one run of a schedule leaves to the next: the standing approval, the declared values and its lost calls.

use serde::{Deserialize, Serialize};

use super::{Approver, Author, Binding, Phase, Remark, Run, RunResult, State};
use crate::Time;
use crate::contract::Contract;

/// The standing approval, while a run has one of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LastingApproval {
    pub(crate) revision: usize,
    approver: Approver,
    pub(crate) binding: Binding,
    at: Time,
    /// How many remarks there were before the run's own.
    remarks: usize,
}

impl State {
    /// The revision that the next run would have.
    pub(crate) fn standing_revision(&self) -> Option<usize> {
        self.lasting.as_ref().map(|lasting| lasting.revision).or(self.run.as_ref().map(|run| run.revision))
    }

    /// The approved revision under which the agent works now, or will next, and what its approval names.
    pub(crate) fn approval_in_force(&self) -> Option<(usize, &Binding)> {
        match &self.lasting {
            Some(lasting) if self.current == Some(lasting.revision) || self.is_between_runs() => {
                Some((lasting.revision, &lasting.binding))
            }
            _ => self.run.as_ref().map(|run| (run.revision, &run.binding)),
        }
    }

    pub(super) fn standing_approval(&self) -> Option<LastingApproval> {
        let of_run = |run: &Run| LastingApproval {
            revision: run.revision,
            approver: run.approver.clone(),
            binding: run.binding.clone(),
            at: run.approved_at,
            remarks: self.under_draft.as_ref().map_or(self.remarks.len(), |approved| approved.remarks.len()),
        };
        self.lasting.clone().or_else(|| self.run.as_ref().map(of_run))
    }

    /// The run keeps its own revision, for its report.
    pub(super) fn return_to_standing_revision(&mut self) {
        if let Some(lasting) = &self.lasting {
            self.current = Some(lasting.revision);
            self.remarks.truncate(lasting.remarks);
        }
    }

    pub(super) fn begin_next_run(&mut self, forgets: bool) {
        let Some(LastingApproval { revision, approver, binding, at, .. }) = self.standing_approval() else { return };
        let Some(earlier) = self.run.take() else { return };
        let contract = match self.revisions.get(revision).filter(|_| revision != earlier.revision) {
            Some(standing) => Contract::of(standing.plan.clone()),
            None => earlier.contract.clone(),
        };
        let mut run = Run::begin(contract, revision, approver, binding, at).remembering(earlier);
        if forgets {
            run.keep_only_carried_values();
            run.forget_old_doubts(self.calls.keys().next().copied());
            self.remarks.retain(|remark| !matches!(remark, Remark::Stuck(_)));
            self.drop_revisions_of_past_runs(revision);
        }
        self.run = Some(run);
        (self.lasting, self.calls, self.amendments) = Default::default();
    }

    /// Gives a run that has just ended its number.
    pub(super) fn count_ended_run(&mut self) {
        let last = self.standing.as_mut().and_then(|standing| standing.results.last_mut());
        if let Some(run) = last.filter(|run| run.number == 0 && run.result != RunResult::Missed) {
            self.runs_ended = self.runs_ended.saturating_add(1);
            run.number = self.runs_ended;
        }
    }

    /// Makes this the state of a session that had only the run that ended last, as `ended` recorded it.
    pub(crate) fn narrow_to_run(&mut self, ended: crate::PastRun) {
        self.drop_draft();
        (self.waiting_draft, self.pending_question) = (None, None);
        self.current = self.run.as_ref().map(|run| run.revision);
        self.stage = match ended.result {
            RunResult::Succeeded | RunResult::Partial => Phase::Completed,
            RunResult::Failed => Phase::Failed,
            RunResult::Stopped | RunResult::Missed => Phase::Cancelled,
        };
        self.phase_message.clone_from(&ended.summary);
        self.runs_ended = ended.number;
        self.tokens.clear();
        if let Some(standing) = &mut self.standing {
            (standing.current, standing.wake, standing.results) = (None, None, vec![ended]);
        }
    }

    /// The journal keeps them, and so does the report of their run.
    fn drop_revisions_of_past_runs(&mut self, standing: usize) {
        let drafted = self.waiting_draft.as_ref().and_then(|draft| draft.current);
        let edited = self.revisions.iter().rposition(|revision| revision.author == Author::Person);
        self.revisions.truncate(standing.max(drafted.max(edited).unwrap_or(0)) + 1);
    }

    fn is_between_runs(&self) -> bool {
        self.unfinished_run().is_none() && self.stage != Phase::Failed
    }
}
