//! The next move of a piece of work, from its task and the stage that it has reached.

use countersign_core::{AgentCommand, Call, Decision, Outcome, Reason, RowValues, Session, Time, Verdict, mask};

use super::command::EndedCommand;
use super::{DECLINED, Ending, Move, Stage, Task, Work};
use crate::Action;

impl Work {
    pub(super) fn next_move(&mut self, session: &mut Session, now: Time) -> Move {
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

    pub(super) fn follow(&mut self, decision: &Decision, call: Option<Call>) -> Move {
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
