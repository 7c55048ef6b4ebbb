//! What each event does to the state. Stored journals are read through this, so it changes only with their format.

use std::sync::Arc;

use super::{
    Approver, Author, Binding, CallRecord, Called, Cause, Event, Evidence, Fact, Pass, PendingQuestion, Phase, Remark,
    Revision, RowStatus, RowValues, Run, RunResult, Standing, State, Usage,
};
use crate::contract::Contract;
use crate::plan::{Plan, Schedule};
use crate::{Reason, Time, Verdict};

impl State {
    pub(crate) fn apply(&mut self, entry: u64, at: Time, event: Event) {
        self.last_at = at;
        self.turn_to_subject_of(&event);
        self.fold(entry, at, event);
        self.count_ended_run();
        self.return_to_draft();
    }

    fn fold(&mut self, entry: u64, at: Time, event: Event) {
        match event {
            Event::Started(opening) => {
                self.opening = opening;
                self.enter(Phase::Planning, "");
            }
            Event::FileRead { path, digest } => {
                self.relied_on.insert(path, digest);
            }
            Event::Asked { questions } => {
                self.questions = questions;
                self.enter(Phase::Questions, "");
            }
            Event::Answered { answers } => {
                let answered = std::mem::take(&mut self.questions).into_iter().zip(answers);
                self.remarks
                    .extend(answered.map(|(question, answer)| Remark::Answer { question: question.text, answer }));
                self.enter(Phase::Planning, "");
            }
            Event::Replied { text } => self.enter(Phase::Answered, &text),
            Event::Proposed { revision, author, plan, notes } => {
                if self.stage == Phase::Planning {
                    self.changed_files.clear();
                }
                self.questions = plan.questions.clone();
                self.current = Some(self.add_revision(revision, author, plan, notes));
                self.enter(if self.questions.is_empty() { Phase::Proposed } else { Phase::Questions }, "");
            }
            Event::Critiqued { revision, text } => {
                if let Some(revision) = self.revisions.iter_mut().rfind(|found| found.hash == revision) {
                    revision.critique = Some(text);
                }
            }
            Event::ChangesAsked { feedback } => {
                self.relied_on.retain(|path, _| !self.changed_files.contains(path));
                self.remarks.push(Remark::Feedback(feedback));
                self.enter(Phase::Planning, "");
            }
            Event::FeedbackWithdrawn if self.draft_is_only_feedback() => self.drop_draft(),
            Event::FeedbackWithdrawn => {
                self.remarks.pop();
                self.questions = self.revision().map(|revision| revision.plan.questions.clone()).unwrap_or_default();
                self.enter(if self.questions.is_empty() { Phase::Proposed } else { Phase::Questions }, "");
            }
            Event::WentStale { files } => {
                self.changed_files = files;
                self.enter(Phase::Stale, "");
            }
            Event::Approved { by, binding, expires, .. } => self.approve(by, binding, expires),
            Event::ApprovedForRun { by, binding, .. } => {
                let lasting = self.standing_approval();
                self.approve(by, binding, None);
                self.lasting = lasting;
            }
            Event::DraftBegun => self.begin_draft(),
            Event::DraftDropped { .. } => self.drop_draft(),
            Event::Imported => self.with_run(Run::forget_confirmations),
            Event::Voided { why } => {
                self.return_to_standing_revision();
                self.enter(Phase::Proposed, &why);
            }
            Event::Rejected { feedback } => self.end(RunResult::Stopped, Phase::Rejected, &feedback),
            Event::Called(called) => self.note_call(entry, *called),
            Event::Ended { call, outcome, summary, delivery } => {
                let response = delivery.as_ref().and_then(|delivery| delivery.response);
                self.with_run(|run| run.end_call(call, outcome, response, entry));
                if let Some(record) = self.calls.get_mut(&call) {
                    (record.outcome, record.delivery) = (Some((outcome, summary)), delivery);
                }
            }
            Event::PageChecked { step, passed, .. } => {
                self.with_run(|run| run.witness(&step, Evidence { passed, since: entry, person: None }));
            }
            Event::ConfirmationAsked { step } => self.pending_question = Some((entry, PendingQuestion::Step(step))),
            Event::LossRaised { call } => self.pending_question = Some((entry, PendingQuestion::Lost(call))),
            Event::StepConfirmed { step, by } => {
                self.with_run(|run| run.witness(&step, Evidence { passed: true, since: entry, person: Some(by) }));
                self.pending_question.take_if(|(_, pending_question)| *pending_question == PendingQuestion::Step(step));
            }
            Event::StepDone { step, note } => self.with_run(|run| run.finish_step(&step, &note)),
            Event::Reopened { step } => self.with_run(|run| run.reopen(&step)),
            Event::AmendmentAsked { call, reason, revision, plan } => {
                let revision = self.add_revision(revision, Author::Amendment, plan, Vec::new());
                self.amendments += 1;
                self.pending_question = Some((entry, PendingQuestion::Amendment { call, reason, revision }));
            }
            Event::ReplanAsked { reason } => {
                self.amendments += 1;
                self.remarks.push(Remark::Stuck(reason));
                self.enter(Phase::Planning, "");
            }
            Event::Allowed { by, .. } => {
                if let Some((_, PendingQuestion::Lost(call))) = self.pending_question {
                    self.with_run(|run| run.vouch_for(call));
                    if let Some(record) = self.calls.get_mut(&call) {
                        record.vouched_by = Some(by);
                    }
                }
                let pass = self.settle(true);
                self.with_run(|run| run.pass = pass);
            }
            Event::Declined { .. } => {
                if let Some((_, PendingQuestion::Lost(call))) = self.pending_question {
                    self.with_run(|run| run.mark_not_applied(call));
                }
                self.settle_values(Vec::new());
                self.settle(false);
            }
            Event::Withdrawn { .. } => match self.pending_question.take() {
                Some((_, PendingQuestion::Amendment { .. })) => self.amendments = self.amendments.saturating_sub(1),
                Some((_, PendingQuestion::Call(call))) => drop(self.calls.remove(&call)),
                _ => {}
            },
            Event::Paused { why } => self.enter(Phase::Paused, &why),
            Event::Stalled => self.enter(Phase::Stalled, ""),
            Event::Resumed { .. } => {
                self.with_standing(|standing| standing.failures *= u32::from(standing.current.is_some()));
                // Pausing took away any earlier leave, so this was given during the pause.
                let pass = self.run.as_mut().and_then(|run| run.pass.take());
                self.go_on();
                self.with_run(|run| run.pass = pass);
            }
            Event::Retried { .. } => {
                self.with_run(|run| run.retry(false));
                self.with_standing(|standing| standing.retry(at));
                self.enter(Phase::Running, "");
            }
            Event::TokensUsed { role, input, output, cached, more_requests } => {
                let usage = Usage { requests: more_requests.saturating_add(1), input, cached, output };
                self.tokens.entry(role).or_default().add(usage);
            }
            Event::Completed { summary } => {
                let partial = self.run.as_ref().is_some_and(Run::is_partial);
                self.end(if partial { RunResult::Partial } else { RunResult::Succeeded }, Phase::Completed, &summary);
            }
            Event::Failed { reason } => self.end(RunResult::Failed, Phase::Failed, &reason),
            Event::Cancelled => self.end(RunResult::Stopped, Phase::Cancelled, ""),
            Event::Noted { name, value } => self.with_run(|run| {
                Fact::set(&mut run.scratchpad, name, value);
                let is_asked_for = |name: &String| run.contract.plan.memory.note_names().any(|asked| asked == name);
                run.scratchpad.retain(|fact| !fact.value.is_empty() || is_asked_for(&fact.name));
            }),
            Event::RowsUpdated { rows } => self.with_run(|run| rows.into_iter().for_each(|row| run.rows.update(row))),
            Event::ValuesProposed { rows } => self.pending_question = Some((entry, PendingQuestion::Values(rows))),
            Event::ValuesConfirmed { rows, .. } => self.settle_values(rows),
            Event::RowLeft { row, grants, reason } => self.with_run(|run| run.leave_row(&row, &grants, reason)),
            Event::HandedOver { step, charges } => self.with_run(|run| run.hand_over(&step, &charges)),
            Event::RunStarted { due, late, by, forgets } => {
                if self.unfinished_run().is_none() {
                    self.begin_next_run(forgets);
                }
                self.with_standing(|standing| standing.start(at, due, late, by.is_some()));
                self.runs_started = self.runs_started.saturating_add(1);
                self.enter(Phase::Running, "");
            }
            Event::Missed { count, last } => self.with_standing(|standing| standing.miss(last, count)),
            Event::RunEnded { result, summary, pauses } => {
                self.end(result, Phase::Scheduled, &summary);
                self.return_to_standing_revision();
                if pauses {
                    self.enter(
                        Phase::Paused,
                        &format!("Three runs in a row failed, so the schedule is paused. {summary}"),
                    );
                }
            }
            Event::ConditionMet => {
                self.with_standing(|standing| standing.current.iter_mut().for_each(|run| run.condition_met = true));
            }
            Event::Suspended { until } => {
                self.with_standing(|standing| (standing.wake, standing.used) = (Some(until), standing.used + 1));
                self.go_on();
            }
            Event::Woke => {
                self.with_standing(|standing| standing.wake = None);
                self.go_on();
            }
        }
    }

    fn note_call(&mut self, entry: u64, called: Called) {
        match (called.verdict, &mut self.run) {
            (Verdict::Allow, Some(run)) => run.begin_call(entry, &called),
            (Verdict::Ask, _) => self.pending_question = Some((entry, PendingQuestion::Call(entry))),
            (Verdict::Deny, Some(run)) if called.reason == Reason::ValueChanged => {
                if let Some(item) = &called.call.row {
                    run.rows.close(item, RowStatus::Skipped, Cause::Call(entry));
                }
            }
            _ => {}
        }
        let record = CallRecord {
            at: self.last_at,
            revision: self.run.as_ref().map(|run| run.revision),
            step: self.run.as_ref().and_then(|run| run.step_of(&called)).map(str::to_owned),
            in_run: self.stage == Phase::Running,
            called,
            outcome: None,
            delivery: None,
            allowed: None,
            vouched_by: None,
        };
        self.drop_earlier_tries(&record);
        self.calls.insert(entry, record);
    }

    /// Closes the question of values. The rows that are not in `kept` are left out of the run.
    fn settle_values(&mut self, kept: Vec<RowValues>) {
        let asked = self
            .pending_question
            .take_if(|(_, pending_question)| matches!(pending_question, PendingQuestion::Values(_)));
        if let Some((_, PendingQuestion::Values(proposed))) = asked {
            self.with_run(|run| run.confirm_values(&proposed, kept));
        }
    }

    fn approve(&mut self, by: Approver, binding: Binding, expires: Option<Time>) {
        self.current = self.under_review();
        let Some((number, plan)) = self.current.zip(self.revision().map(|revision| revision.plan.clone())) else {
            return;
        };
        let run = Run::begin(Contract::of(plan.clone()), number, by, binding, self.last_at);
        let goes_on = self.unfinished_run().is_some();
        self.run = Some(match self.run.take() {
            Some(earlier) if goes_on => run.continuing(earlier),
            Some(earlier) => {
                let mut run = run.remembering(earlier);
                // A schedule that repeats shows its last run's calls and notes until the next one starts.
                if !plan.schedule.as_ref().is_some_and(Schedule::repeats) {
                    (self.calls, self.amendments) = Default::default();
                    run.keep_only_carried_values();
                    self.remarks.retain(|remark| !matches!(remark, Remark::Stuck(_)));
                }
                run
            }
            None => run,
        });
        self.standing = match (plan.schedule.clone(), expires, self.standing.take()) {
            (None, ..) => None,
            (Some(_), None, kept) => kept,
            (Some(schedule), Some(expires), mut earlier) => {
                earlier.iter_mut().for_each(|earlier| earlier.end(RunResult::Stopped, ""));
                Some(Standing::begin(schedule, self.last_at, expires, earlier))
            }
        };
        (self.lasting, self.under_draft) = (None, None);
        self.settle(true);
        // Otherwise an edited plan would stop at the old failure, having tried nothing.
        self.with_run(|run| run.retry(true));
        // From here on the run itself may change these files.
        self.relied_on.clear();
        self.go_on();
    }

    fn go_on(&mut self) {
        let at_work = self.standing.as_ref().is_none_or(Standing::is_at_work);
        self.enter(if at_work { Phase::Running } else { Phase::Scheduled }, "");
    }

    fn end(&mut self, result: RunResult, stage: Phase, phase_message: &str) {
        self.with_standing(|standing| standing.end(result, phase_message));
        self.enter(stage, phase_message);
    }

    fn with_standing(&mut self, change: impl FnOnce(&mut Standing)) {
        if let Some(standing) = &mut self.standing {
            change(standing);
        }
    }

    fn enter(&mut self, stage: Phase, phase_message: &str) {
        (self.stage, self.since, self.phase_message) = (stage, self.last_at, phase_message.to_owned());
        // A question outlives a pause, but leave for one call does not.
        if !matches!(stage, Phase::Running | Phase::Paused | Phase::Stalled) {
            self.pending_question = None;
        }
        if stage != Phase::Questions {
            self.questions.clear();
        }
        self.with_run(|run| run.pass = None);
    }

    /// Closes the pending question, and returns the permission for the call that it was about.
    fn settle(&mut self, allowed: bool) -> Option<Pass> {
        let (_, pending_question) = self.pending_question.take()?;
        let (PendingQuestion::Call(call) | PendingQuestion::Lost(call) | PendingQuestion::Amendment { call, .. }) =
            pending_question
        else {
            return None;
        };
        let record = self.calls.get_mut(&call)?;
        record.allowed = Some(allowed);
        (pending_question != PendingQuestion::Lost(call)).then(|| Pass { call, beyond_plan: record.was_stopped() })
    }

    fn add_revision(&mut self, hash: String, author: Author, plan: Arc<Plan>, notes: Vec<String>) -> usize {
        self.revisions.push(Revision {
            hash,
            parent: self.current,
            author,
            at: self.last_at,
            plan,
            notes,
            critique: None,
        });
        self.revisions.len() - 1
    }

    fn with_run(&mut self, change: impl FnOnce(&mut Run)) {
        if let Some(run) = &mut self.run {
            change(run);
        }
    }
}
