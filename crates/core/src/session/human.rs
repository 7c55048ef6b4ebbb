//! What a person may do. A host builds these only from that person's own input.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::steps::position;
use super::{Control, Session, check_size, invalid, values};
use crate::plan::{Plan, RowEdit};
use crate::state::{Approver, Author, Event, PendingQuestion, Phase};
use crate::{Reason, Refusal, Time};

/// `by` is the person's name for the journal, as the host knows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum HumanCommand {
    /// Approve the proposal or amendment that was shown. `files` has the present digest of each file in
    /// [`Session::relied_on`].
    Approve {
        revision: String,
        by: String,
        files: BTreeMap<String, String>,
    },
    /// Approve the proposal that was shown, less the rows that the person unticked and with the values that they typed.
    ApproveEdited {
        revision: String,
        by: String,
        files: BTreeMap<String, String>,
        edits: Vec<RowEdit>,
    },
    /// As `ApproveEdited`, except that a change that one run of a schedule asked for holds for all later runs too. See
    /// [`Session::approves_one_run`].
    ApproveForLaterRuns {
        revision: String,
        by: String,
        files: BTreeMap<String, String>,
        edits: Vec<RowEdit>,
    },
    /// Apply the user's Plan before Act setting, which may approve.
    ApproveByRule,
    /// Propose the person's own plan, edited or opened from a file, with what was guessed in reading it.
    Edit {
        plan: Box<Plan>,
        notes: Vec<String>,
    },
    /// Propose the plan that was found in the session's readable copy. An agent can write that file too, so the
    /// revision counts as a model's, and nothing in it as the person's own words.
    TakeCopy {
        plan: Box<Plan>,
    },
    /// Send the plan back to the planner.
    AskForChanges {
        feedback: String,
    },
    /// One answer for each open question, in order. This never approves.
    Answer {
        answers: Vec<String>,
    },
    /// Ends the session, unless what is rejected is a change to a scheduled plan. The approved revision then stands.
    Reject {
        feedback: String,
    },
    Cancel,
    Pause,
    Resume {
        by: String,
    },
    /// Put the last plan under review again: take back a request for changes, or give up an approval that no longer stands.
    ReviewAgain,
    /// Start a run of a schedule, or end the wait of a suspended one.
    RunNow {
        by: String,
    },
    /// End the present run of a repeating schedule, and keep the schedule.
    StopRun,
    /// Go on from the step at which the run failed.
    Retry {
        by: String,
    },
    /// Say yes to what is waiting: allow that one call, or confirm that step.
    Allow {
        question: u64,
        by: String,
    },
    /// Confirm the values that are waiting, less the rows that the person unticked and with their changes.
    ConfirmValues {
        question: u64,
        by: String,
        edits: Vec<RowEdit>,
    },
    /// Say no to what is waiting.
    Decline {
        question: u64,
    },
    /// Vouch for a step's check in place of the host.
    ConfirmStep {
        step: String,
        by: String,
    },
}

impl Session {
    pub fn human(&mut self, command: HumanCommand, now: Time) -> Result<(), Refusal> {
        self.notice_time(now);
        check_size(&command)?;
        if matches!(
            command,
            HumanCommand::Allow { .. }
                | HumanCommand::Approve { .. }
                | HumanCommand::ApproveEdited { .. }
                | HumanCommand::ApproveForLaterRuns { .. }
        ) {
            self.require_seen_question(now)?;
        }
        let event = match command {
            HumanCommand::Approve { revision, by, files } => {
                return self.approve(&revision, Approver::Person(by), &files, now);
            }
            HumanCommand::ApproveEdited { revision, by, files, edits } => {
                let revision = self.edit_table(revision, &edits, now)?;
                return self.approve(&revision, Approver::Person(by), &files, now);
            }
            HumanCommand::ApproveForLaterRuns { revision, by, files, edits } => {
                let revision = self.edit_table(revision, &edits, now)?;
                return self.approve_for(&revision, Approver::Person(by), &files, false, now);
            }
            HumanCommand::ApproveByRule => return self.approve_by_rule(now),
            HumanCommand::Resume { by } => {
                self.require(Control::Resume, "resume")?;
                self.pass_over_the_late(now);
                return self.renew_lease(Event::Resumed { by }, now);
            }
            HumanCommand::RunNow { by } => return self.run_now(by, now),
            HumanCommand::StopRun => return self.stop_run(now),
            HumanCommand::Retry { by } => {
                self.require(Control::Retry, "retry")?;
                return self.renew_lease(Event::Retried { by }, now);
            }
            HumanCommand::Edit { mut plan, notes } => {
                self.require(Control::Edit, "edit the plan")?;
                self.plan().inspect(|earlier| plan.follow_lowered_count(earlier));
                return self.revise(&plan, Author::Person, notes, now).map(drop);
            }
            HumanCommand::TakeCopy { plan } => {
                self.require(Control::Edit, "edit the plan")?;
                let note = "That you want this change to the readable copy. An agent or git can change that file too.";
                return self.revise(&plan, Author::Model, vec![note.to_owned()], now).map(drop);
            }
            HumanCommand::AskForChanges { feedback } => {
                self.require(Control::AskForChanges, "ask for changes")?;
                Event::ChangesAsked { feedback }
            }
            HumanCommand::Answer { answers } => {
                self.require(Control::Answer, "answer")?;
                let open = self.state().questions.len();
                if answers.len() != open || answers.iter().any(|answer| answer.trim().is_empty()) {
                    return Err(Refusal::new(
                        Reason::OpenQuestions,
                        format!("Give an answer to each of the {open} questions."),
                    ));
                }
                Event::Answered { answers }
            }
            HumanCommand::Reject { feedback } if self.has_draft() => {
                self.drop_draft(feedback, now);
                return Ok(());
            }
            HumanCommand::Reject { feedback } => {
                self.require(Control::Reject, "reject")?;
                Event::Rejected { feedback }
            }
            HumanCommand::Cancel => {
                self.require(Control::Cancel, "cancel")?;
                Event::Cancelled
            }
            HumanCommand::ReviewAgain => {
                self.require(Control::ReviewAgain, "go back to the plan")?;
                match self.approval_void_reason() {
                    Some(why) if self.pending_feedback().is_none() => Event::Voided { why },
                    _ => Event::FeedbackWithdrawn,
                }
            }
            HumanCommand::Pause => {
                self.require(Control::Pause, "pause")?;
                Event::Paused { why: String::new() }
            }
            HumanCommand::Allow { question, by } => match self.pending_question(question)? {
                PendingQuestion::Step(step) => Event::StepConfirmed { step: step.clone(), by },
                PendingQuestion::Values(rows) => Event::ValuesConfirmed { question, by, rows: rows.clone() },
                PendingQuestion::Call(_) | PendingQuestion::Lost(_) | PendingQuestion::Amendment { .. } => {
                    Event::Allowed { question, by }
                }
            },
            HumanCommand::ConfirmValues { question, by, edits } => match self.pending_question(question)? {
                PendingQuestion::Values(rows) => {
                    Event::ValuesConfirmed { question, by, rows: values::edited(rows, &edits)? }
                }
                _ => return Err(Refusal::new(Reason::NotCurrent, "That is not the current question.")),
            },
            HumanCommand::Decline { question } => {
                self.pending_question(question).map(|_| Event::Declined { question })?
            }
            HumanCommand::ConfirmStep { step, by } => {
                self.require(Control::Vouch, "confirm a step")?;
                self.state().run.as_ref().map(|run| position(run, &step)).transpose()?;
                Event::StepConfirmed { step, by }
            }
        };
        self.record(event, now);
        Ok(())
    }

    /// Whether the person allowed the call with this id, once they have answered for it.
    pub fn answer_for(&self, call: u64) -> Option<bool> {
        self.state().calls.get(&call)?.allowed
    }

    /// Proposes the shown revision with the person's changes to its table, and returns the revision to approve.
    fn edit_table(&mut self, shown: String, edits: &[RowEdit], now: Time) -> Result<String, Refusal> {
        if edits.is_empty() {
            return Ok(shown);
        }
        self.require_phase(&[Phase::Proposed], "change the table")?;
        let current = self.state().revision().filter(|current| current.hash == shown).ok_or_else(|| {
            Refusal::new(Reason::NotCurrent, "That is not the current revision. Review the plan as it is now.")
        })?;
        let plan = current.plan.with_edits(edits, &self.environment.tools).map_err(|problem| invalid(&[problem]))?;
        self.revise(&plan, Author::Person, Vec::new(), now)?;
        Ok(self.state().revision().map(|revision| revision.hash.clone()).unwrap_or_default())
    }

    /// An answer names its question, so that a late click cannot settle the next one.
    fn pending_question(&self, question: u64) -> Result<&PendingQuestion, Refusal> {
        self.require(Control::Decide, "answer")?;
        let current = self.state().pending_question.as_ref().filter(|(id, _)| *id == question);
        current
            .map(|(_, pending_question)| pending_question)
            .ok_or_else(|| Refusal::new(Reason::NotCurrent, "That is not the current question."))
    }
}
