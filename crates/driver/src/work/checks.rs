//! Ending a step or a run, which first runs the checks that are due.

use countersign_core::plan::Check;
use countersign_core::{AgentCommand, Refusal, Session, Time, Verdict};

use super::{Move, Stage, Task, Work};
use crate::Action;

/// A page may still be loading what a check looks for.
const PAGE_LOOKS: u8 = 8;
pub(super) const PAGE_LOOK_MILLISECONDS: i64 = 500;

impl Work {
    pub(super) fn report_done(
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

    pub(super) fn finish(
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
