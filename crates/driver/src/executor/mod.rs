//! Carrying an approved plan out: exact calls as they are written, and the rest through the model.

mod closing;
mod endings;
mod exact;
pub(crate) mod headway;
pub(crate) mod own;
pub(crate) mod pages;
pub(crate) mod progress;
pub(crate) mod prompt;
pub(crate) mod repeating;
mod request;
mod rows;
mod turns;

use countersign_core::review::Phrasebook;
use countersign_core::{AgentCommand, Phase, Session, Time};
use serde::{Deserialize, Serialize};

use self::exact::OwnTask;
use self::repeating::Repeating;
use crate::conversation::Conversation;
use crate::model_calls::Purpose;
use crate::planner::Findings;
use crate::records::Places;
use crate::stored::Masker;
use crate::work::{Move, Work};
use crate::{Action, Answer, Next, Settings, Start};

/// A model that has this many refusals, failures or empty turns in a row is stuck.
const MAX_SETBACKS: u32 = 8;
/// So is one that makes this many calls and gets no further.
const MAX_IDLE_CALLS: u32 = 100;
/// Or one that goes back this often.
const MAX_REOPENINGS: u32 = 20;

const STUCK: &str =
    "The model kept trying without getting further. Retry, ask for changes to the plan, or choose a stronger model.";

#[derive(Default)]
pub(crate) struct Executor {
    memory: ExecutorMemory,
    repeating: Repeating,
    /// A screenshot for the next request.
    picture: Option<String>,
}

/// The executor's part of a snapshot.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ExecutorMemory {
    conversation: Conversation,
    work: Option<Work>,
    /// What the planner read for the current revision: each call, and its output.
    #[serde(default)]
    findings: Vec<(String, String)>,
    /// Where the plan's records were seen.
    #[serde(default, skip_serializing_if = "Places::is_empty")]
    places: Places,
    #[serde(default)]
    start: Start,
    /// The run of a schedule that the conversation belongs to.
    #[serde(default)]
    run: u32,
}

impl Executor {
    pub(crate) fn restore(mut memory: ExecutorMemory) -> Self {
        memory.work = memory.work.filter(|work| !work.is_look()).map(Work::interrupted);
        Self { memory, ..Self::default() }
    }

    pub(crate) fn for_storage(&self, masker: &Masker) -> ExecutorMemory {
        let ExecutorMemory { conversation, work, findings, places, start, run } = &self.memory;
        let is_call_begun = work.as_ref().is_some_and(|work| work.answers.is_some());
        ExecutorMemory {
            conversation: conversation.for_storage(masker, is_call_begun),
            work: work.as_ref().and_then(|work| work.for_storage(masker)),
            findings: findings.iter().map(|(call, output)| (masker.text(call), masker.result(output))).collect(),
            places: masker.copy(places).map(|(places, _)| places).unwrap_or_default(),
            start: *start,
            run: *run,
        }
    }

    pub(crate) fn set_start(&mut self, start: Start) {
        self.memory.start = start;
    }

    pub(crate) fn start_from(&mut self, findings: Findings) {
        self.memory.findings = findings.reads;
        self.memory.places = findings.places;
    }

    pub(crate) fn show_picture(&mut self, picture: String) {
        self.picture = Some(picture);
    }

    /// Drops turns, and says whether there is any point in trying again.
    pub(crate) fn shrink(&mut self) -> bool {
        self.memory.conversation.shrink()
    }

    pub(crate) fn take_answer(&mut self, answer: Answer, session: &mut Session, now: Time) {
        if let Some(work) = &mut self.memory.work {
            work.take(answer, session, now);
        }
    }

    pub(crate) fn abandon_call(&mut self, session: &mut Session, now: Time) {
        if let Some(work) = &mut self.memory.work {
            work.abandon_call(session, now);
        }
    }

    /// Drops what the session has moved on from. Says whether the run that it was working on still goes on.
    pub(crate) fn follow(&mut self, session: &Session, phase: Phase) -> bool {
        let is_same_run = self.memory.run == session.runs_started();
        self.memory.run = session.runs_started();
        // What was read while planning is out of date by the time that a schedule runs.
        if phase.is_over() || phase == Phase::Scheduled || !is_same_run {
            self.memory.findings.clear();
        }
        let is_in_run = matches!(phase, Phase::Running | Phase::Waiting | Phase::Paused | Phase::Stalled)
            || (phase == Phase::Scheduled && session.is_suspended());
        if !is_same_run || !is_in_run {
            self.memory.work = None;
            self.memory.conversation = Conversation::default();
            self.repeating = Repeating::default();
            return false;
        }
        if let Some(work) = self.memory.work.as_mut().filter(|_| phase != Phase::Running) {
            work.look_again();
        }
        true
    }

    pub(crate) fn next(&mut self, settings: &Settings, session: &mut Session, now: Time) -> Next {
        if let Some(work) = self.memory.work.take() {
            return self.advance_work(work, settings, session, now);
        }
        if self.is_stuck() {
            session.agent(AgentCommand::Fail { reason: STUCK.to_owned() }, now);
            return Next::Again;
        }
        if let Some(call) = self.memory.conversation.unanswered().cloned() {
            self.begin(&call, settings, session, now);
            return Next::Again;
        }
        match exact::own_task(session, now) {
            OwnTask::Do(task) => self.memory.work = Some(Work::new(*task, None)),
            OwnTask::RunStopped => {}
            OwnTask::LeftToModel => return self.repeat_row_or_consult(settings, session, now),
        }
        Next::Again
    }

    fn advance_work(&mut self, mut work: Work, settings: &Settings, session: &mut Session, now: Time) -> Next {
        let next = match work.advance(session, now) {
            Move::Over(ending) => {
                self.end(work, ending, settings, session, now);
                return Next::Again;
            }
            Move::Act(action) => Next::Act(action),
            Move::Again => Next::Again,
        };
        self.memory.work = Some(work);
        next
    }

    fn is_stuck(&self) -> bool {
        let conversation = &self.memory.conversation;
        conversation.setbacks >= MAX_SETBACKS
            || conversation.idle_calls >= MAX_IDLE_CALLS
            || conversation.reopenings >= MAX_REOPENINGS
    }

    fn repeat_row_or_consult(&mut self, settings: &Settings, session: &mut Session, now: Time) -> Next {
        let book = Phrasebook::default();
        let Some(agenda) = session.agenda(&book) else { return Next::Act(Action::AskPerson) };
        let read = settings.first_looks.first().filter(|_| self.memory.conversation.is_new());
        self.repeating.begin(read, &agenda, &mut self.memory.places, session);
        if let Some(task) = self.repeating.next(&agenda, &self.memory.places, session) {
            self.memory.work = Some(Work::new(task, None));
            return Next::Again;
        }
        // A model that has gone back to a step has more in mind than its rows.
        let closing = closing::command(agenda.plan(), session).filter(|_| self.memory.conversation.reopenings == 0);
        if closing.is_some_and(|command| session.agent(command, now).is_allowed()) {
            return Next::Again;
        }
        let Some(agenda) = session.agenda(&book) else { return Next::Again };
        Next::Consult(Purpose::Execute, self.executing_prompt(settings, session, &agenda).into())
    }
}
