//! One piece of work, taken through the gate: observe, ask leave, run, record.

mod command;
mod ending;
mod stored;

use countersign_core::observed::Context;
use countersign_core::plan::{Check, Element};
use countersign_core::{
    AgentCommand, Call, Decision, Observation, Outcome, Reason, Refusal, RowValues, Session, Time, Verdict, mask,
};
use serde::{Deserialize, Serialize};

use self::command::EndedCommand;
pub(crate) use self::ending::{Ending, Move};
use crate::{Action, Answer};

/// A page may still be loading what a check looks for.
const PAGE_LOOKS: u8 = 8;
const PAGE_LOOK_MILLISECONDS: i64 = 500;
pub(crate) const DECLINED: &str = "The person said no to this call. Do not try it again.";
const LOST: &str =
    "Countersign was stopped during this call, so it may or may not have happened. Look before you repeat it.";

#[derive(Serialize, Deserialize)]
pub(crate) struct Work {
    pub(crate) task: Task,
    /// The model's tool call that this answers, if the model asked for it.
    pub(crate) answers: Option<String>,
    stage: Stage,
    /// What the host observed about the call.
    #[serde(skip)]
    pub(crate) observed: Option<Context>,
    #[serde(default)]
    is_page_look: bool,
    #[serde(default)]
    was_unobservable: bool,
    #[serde(default)]
    command: Option<EndedCommand>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Task {
    /// A read by the planner.
    Look(Call),
    Call(Call),
    Exact {
        step: String,
        call: Call,
        element: Option<Element>,
    },
    /// A call that code makes for a row, as the model would have.
    Repeat {
        call: Call,
        element: Option<Element>,
    },
    /// Ask for a refused call, and make it if the person agrees.
    Amend {
        refused: u64,
        call: Call,
        reason: String,
    },
    /// Ask for a command that needs the network, which only the model can know.
    Reach {
        call: Call,
        reason: String,
    },
    /// Put the values that the plan left open before the person.
    Values(Vec<RowValues>),
    Done {
        step: String,
        note: String,
    },
    /// Rerun the checks that changes have voided, then finish.
    Finish {
        summary: String,
        rechecked: Vec<String>,
    },
}

#[derive(Default, Serialize, Deserialize)]
enum Stage {
    #[default]
    Fresh,
    Observed(Call),
    Running(u64),
    /// The host's output, or its reason for not observing the call.
    Ran {
        succeeded: bool,
        output: String,
    },
    /// An action on a page has ended, and the session has judged what it sent.
    Judged {
        call: u64,
        output: String,
    },
    /// The person was asked about the call, or the step, with this id.
    Asked(u64),
    Looked {
        times: u8,
        again_at: Time,
    },
}

impl Work {
    pub(crate) fn new(task: Task, answers: Option<String>) -> Self {
        Self {
            task,
            answers,
            stage: Stage::Fresh,
            observed: None,
            is_page_look: false,
            was_unobservable: false,
            command: None,
        }
    }

    pub(crate) fn is_look(&self) -> bool {
        matches!(self.task, Task::Look(_))
    }

    /// This work after a restart, by which time the session has recorded a pending call as unknown.
    pub(crate) fn interrupted(mut self) -> Self {
        if self.command.take().is_some() || matches!(self.stage, Stage::Running(_)) {
            self.stage = self.lost();
        }
        self.look_again();
        self
    }

    /// What was observed before a pause may no longer be so.
    pub(crate) fn look_again(&mut self) {
        if matches!(self.stage, Stage::Observed(_)) && self.command.is_none() {
            self.stage = Stage::Fresh;
        }
    }

    /// The host moved on without saying how the call ended.
    pub(crate) fn abandon_call(&mut self, session: &mut Session, now: Time) {
        if let Stage::Running(_) = self.stage {
            self.take(Answer::Ran { outcome: Outcome::Unknown, output: LOST.to_owned(), file: None }, session, now);
        }
    }

    /// The session refuses an observation only when the run has moved on, which the next move finds out.
    pub(crate) fn take(&mut self, answer: Answer, session: &mut Session, now: Time) {
        match (answer, &self.stage, &self.task) {
            (Answer::Command { outcome, output, changed }, &Stage::Running(call), _) => {
                let changed = changed.filter(|changed| !changed.files.is_empty());
                let masked = session.output_for_model(call, output.clone());
                if !changed.is_some_and(|changed| self.hold_changes(call, outcome, &masked, changed, session)) {
                    self.take(Answer::Ran { outcome, output, file: None }, session, now);
                }
            }
            (Answer::Ran { outcome, output, file }, &Stage::Running(call), _) => {
                let output = session.output_for_model(call, output);
                let _ = session.observe(Observation::Outcome { call, outcome, output: output.clone() }, now);
                if let Some((path, digest)) = file {
                    let _ = session.observe(Observation::FileRead { path, digest }, now);
                }
                self.stage = if outcome == Outcome::Unknown {
                    self.lost()
                } else {
                    Stage::Ran { succeeded: outcome == Outcome::Succeeded, output }
                };
            }
            (Answer::Acted { outcome, output, traffic }, &Stage::Running(call), _) => {
                let output = session.output_for_model(call, output);
                let _ = session.observe(Observation::Acted { call, outcome, output: output.clone(), traffic }, now);
                self.stage = Stage::Judged { call, output };
            }
            (
                Answer::Observed { args, context },
                Stage::Fresh,
                Task::Look(call) | Task::Call(call) | Task::Exact { call, .. } | Task::Repeat { call, .. },
            ) => {
                self.observed = Some(Context::clone(&context));
                let call = Call { args, context, ..call.clone() };
                self.stage = Stage::Observed(call);
            }
            (Answer::Page { url, text }, Stage::Fresh | Stage::Looked { .. }, Task::Done { step, .. }) => {
                let _ = session.observe(Observation::Page { step: step.clone(), url, text }, now);
                let times = if let Stage::Looked { times, .. } = self.stage { times + 1 } else { 1 };
                self.stage = Stage::Looked { times, again_at: Time(now.0.saturating_add(PAGE_LOOK_MILLISECONDS)) };
            }
            (Answer::Unobservable(output), Stage::Fresh | Stage::Looked { .. }, _) => {
                (self.stage, self.was_unobservable) =
                    (Stage::Ran { succeeded: false, output: mask::page(&output) }, true);
            }
            _ => {}
        }
    }

    /// A model is told, and decides. A lost exact call is no failure yet: the session puts it to the person.
    fn lost(&self) -> Stage {
        Stage::Ran { succeeded: matches!(self.task, Task::Exact { .. }), output: LOST.to_owned() }
    }

    pub(crate) fn advance(&mut self, session: &mut Session, now: Time) -> Move {
        match self.next_move(session, now) {
            Move::Over(ending) => Move::Over(match self.command.take() {
                Some(command) => command.finish(ending, session, now),
                None => self.with_dropped_changes(ending),
            }),
            other => other,
        }
    }

    fn next_move(&mut self, session: &mut Session, now: Time) -> Move {
        let stage = std::mem::take(&mut self.stage);
        let next = match (self.task.clone(), stage) {
            (Task::Done { step, note }, stage) => self.report_done(step, note, stage, session, now),
            (Task::Finish { summary, rechecked }, stage) => self.finish(summary, rechecked, stage, session, now),
            (Task::Values(rows), Stage::Fresh) => {
                Ok(self.follow(&session.agent(AgentCommand::ProposeValues(rows), now), None))
            }
            (Task::Values(rows), _) => Ok(confirmed(&rows, session)),
            (_, Stage::Ran { succeeded, output }) => Ok(Move::Over(Ending {
                succeeded,
                changed_nothing: self.is_page_look,
                out_of_date: self.was_unobservable,
                message: if succeeded { String::new() } else { "It failed.".to_owned() },
                output: Some(output),
                ..Ending::default()
            })),
            (_, Stage::Judged { call, output }) => Ok(self.judged(call, output, session, now)),
            (Task::Reach { call, .. }, Stage::Fresh) if session.decide(&call, now).verdict != Verdict::Deny => {
                self.task = Task::Call(call);
                Ok(Move::Again)
            }
            (Task::Reach { call, reason }, _) => {
                let refused = session.agent(AgentCommand::Call(call.clone()), now).id.unwrap_or_default();
                self.task = Task::Amend { refused, call, reason };
                Ok(Move::Again)
            }
            (Task::Amend { refused, reason, .. }, Stage::Fresh) => {
                let decision = session.agent(AgentCommand::Amend { call: Some(refused), reason }, now);
                Ok(self.follow(&Decision { id: Some(refused), ..decision }, None))
            }
            (task, Stage::Asked(call)) if session.answer_for(call) == Some(true) => {
                if let Some(command) = &self.command {
                    self.stage = Stage::Observed(command.changes.clone());
                } else if let Task::Amend { mut call, .. } = task {
                    // Changes that are still held need no second run, unless the command itself has now been granted.
                    if call.context.changed.is_some() && session.decide(&call, now).is_allowed() {
                        self.stage = Stage::Observed(call.clone());
                        self.command = Some(EndedCommand::reported_earlier(call.clone()));
                    }
                    call.context.changed = None;
                    self.task = Task::Call(call);
                }
                Ok(Move::Again)
            }
            // The question was withdrawn, so it is asked afresh.
            (task, Stage::Asked(call)) if session.answer_for(call).is_none() => {
                if let Task::Amend { mut call, .. } = task {
                    call.context.changed = None;
                    self.task = Task::Call(call);
                }
                Ok(Move::Again)
            }
            (_, Stage::Asked(_)) => Ok(Move::declined(DECLINED)),
            (Task::Exact { step, .. }, Stage::Observed(call)) if self.command.is_none() => {
                session.begin_exact_call(&step, &call, now).map(|decision| self.follow(&decision, Some(call)))
            }
            (_, Stage::Observed(call)) => {
                Ok(self.follow(&session.agent(AgentCommand::Call(call.clone()), now), Some(call)))
            }
            // Patches from the plan have nothing to be observed.
            (Task::Exact { call, .. }, _) if call.context.changed.is_some() => {
                self.stage = Stage::Observed(call);
                Ok(Move::Again)
            }
            (Task::Exact { call, element, .. } | Task::Repeat { call, element }, _) => {
                Ok(Move::Act(Action::Observe { call, element }))
            }
            (Task::Look(call) | Task::Call(call) | Task::Amend { call, .. }, _) => {
                // The host is not asked about a tool that it does not have; the gate refuses it.
                if session.environment().tools.get(&call.tool).is_some() {
                    return Move::Act(Action::Observe { call, element: None });
                }
                self.stage = Stage::Observed(call);
                Ok(Move::Again)
            }
        };
        next.unwrap_or_else(|refusal| Move::decided(&refusal.into(), None))
    }

    fn judged(&self, call: u64, output: String, session: &Session, now: Time) -> Move {
        let outcome = session.outcome_of(call).unwrap_or(Outcome::Unknown);
        let (succeeded, otherwise) = match outcome {
            Outcome::Succeeded | Outcome::NothingSent => (true, ""),
            Outcome::Unknown => (matches!(self.task, Task::Exact { .. }), "It may or may not have happened."),
            Outcome::Failed | Outcome::NotRun | Outcome::Held => (false, "It failed."),
        };
        Move::Over(Ending {
            succeeded,
            changed_nothing: self.is_page_look || outcome == Outcome::NothingSent,
            out_of_date: outcome == Outcome::NotRun,
            undelivered: matches!(outcome, Outcome::Failed | Outcome::Unknown),
            message: session.account_of(call, now).unwrap_or_else(|| otherwise.to_owned()),
            output: Some(output),
            refused: (outcome == Outcome::Held && self.is_page_look).then_some(call),
            ..Ending::default()
        })
    }

    fn follow(&mut self, decision: &Decision, call: Option<Call>) -> Move {
        match (decision.verdict, decision.id, call) {
            (Verdict::Allow, Some(id), Some(call)) => {
                (self.stage, self.is_page_look) = (Stage::Running(id), decision.reason == Reason::Look);
                Move::Act(Action::RunTool { call, may_send: decision.may_send })
            }
            // Once the row is settled, the work starts over.
            (Verdict::Ask, ..) if decision.reason == Reason::ConfirmRow => Move::Again,
            (Verdict::Ask, Some(id), _) => {
                self.stage = Stage::Asked(id);
                Move::Again
            }
            (_, id, call) => {
                let refused = id.filter(|_| call.is_some() && decision.reason != Reason::Waiting);
                Move::Over(Ending { message: format!("Refused: {}", decision.message), refused, ..Ending::default() })
            }
        }
    }

    fn report_done(
        &mut self,
        step: String,
        note: String,
        stage: Stage,
        session: &mut Session,
        now: Time,
    ) -> Result<Move, Refusal> {
        let output = match (session.pending_check(&step), stage) {
            (Some(Check::Command(_)), Stage::Fresh) if session.open_steps().iter().any(|open| open.id == step) => {
                let (call, decision) = session.begin_check(&step, now)?;
                return Ok(self.follow(&decision, Some(call)));
            }
            (Some(Check::Url(_) | Check::Text(_)), Stage::Fresh) => return Ok(Move::Act(Action::LookAtPage)),
            (Some(Check::Url(_) | Check::Text(_)), Stage::Looked { times, again_at }) if times < PAGE_LOOKS => {
                self.stage = Stage::Looked { times, again_at };
                // A longer wait means that the clock was set back.
                let waits = (1..=PAGE_LOOK_MILLISECONDS).contains(&again_at.0.saturating_sub(now.0));
                return Ok(Move::Act(if waits { Action::WakeAt(again_at) } else { Action::LookAtPage }));
            }
            (Some(Check::Confirm(_)), Stage::Asked(_)) => {
                return Ok(Move::declined("The person says that this step is not done."));
            }
            (Some(_), Stage::Ran { output, .. }) => Some(output),
            _ => None,
        };
        let decision = session.agent(AgentCommand::Done { step, note }, now);
        Ok(if decision.verdict == Verdict::Ask {
            self.follow(&decision, None)
        } else {
            Move::decided(&decision, output)
        })
    }

    fn finish(
        &mut self,
        summary: String,
        mut rechecked: Vec<String>,
        stage: Stage,
        session: &mut Session,
        now: Time,
    ) -> Result<Move, Refusal> {
        let failure = if let Stage::Ran { succeeded: false, output } = stage { Some(output) } else { None };
        let voided = session
            .voided_steps()
            .into_iter()
            .find(|step| !rechecked.iter().any(|seen| seen == step))
            .map(str::to_owned);
        if let Some(step) = voided.filter(|_| failure.is_none() && session.open_steps().is_empty()) {
            let (call, decision) = session.begin_check(&step, now)?;
            rechecked.push(step);
            self.task = Task::Finish { summary, rechecked };
            return Ok(self.follow(&decision, Some(call)));
        }
        let decision = session.agent(AgentCommand::Finish { summary }, now);
        Ok(if decision.verdict == Verdict::Ask { Move::Again } else { Move::decided(&decision, failure) })
    }
}

/// The person may have edited the values, so the model is given them back.
fn confirmed(proposed: &[RowValues], session: &Session) -> Move {
    let line = |proposed: &RowValues| match session.confirmed_values(&proposed.row) {
        Some(values) => Some(format!("{:?}: {values:?}", proposed.row)),
        // A restart has masked it.
        None if proposed.holds_secret() || proposed.values.values().any(|value| value.contains(mask::MASK)) => Some(
            format!("{:?}: it holds a secret, so enter your values, and the person confirms its call", proposed.row),
        ),
        None => None,
    };
    let kept: Vec<_> = proposed.iter().filter_map(line).collect();
    if kept.is_empty() {
        return Move::declined("The person confirmed none of these rows. Leave them alone.");
    }
    Move::over(
        true,
        "The person confirmed these. Enter just these values, and leave the other rows alone.",
        Some(kept.join("\n")),
    )
}
