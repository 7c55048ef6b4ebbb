//! One piece of work, taken through the gate: observe, ask leave, run, record.

mod answers;
mod checks;
mod command;
mod ending;
mod moves;
mod stored;

use countersign_core::observed::Context;
use countersign_core::plan::Element;
use countersign_core::{Call, Outcome, RowValues, Session, Time};
use serde::{Deserialize, Serialize};

use self::command::EndedCommand;
pub(crate) use self::ending::{Ending, Move};
use crate::Answer;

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
}
