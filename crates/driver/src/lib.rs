//! The one agent loop, as a state machine. It does no I/O and reads no clock, and it holds no rule: every call goes
//! through the session's gate.
//!
//! The host repeats three things: ask [`Driver::next`], store the session's new entries, and do what was asked.
//! A person's commands go straight to the session, at any time.

mod briefing;
mod consult;
mod conversation;
mod data;
mod executor;
mod known_models;
mod narration;
mod planner;
mod protocol;
mod records;
mod side_task;
mod stored;
pub mod toolkit;
mod work;

use countersign_core::{HumanCommand, Phase, Review, Session, Time, json};
use countersign_models::Quirks;
use serde::{Deserialize, Serialize};

use crate::consult::{Consultation, Purpose};
use crate::conversation::Conversation;
use crate::executor::repeating::Repeating;
use crate::known_models::KnownModels;
use crate::narration::Narration;
use crate::planner::Planning;
pub use crate::protocol::{Action, Answer, Settings, SideTask, Start};
use crate::records::Places;
use crate::stored::Masker;
use crate::work::Work;

/// The version of a snapshot's format.
const SNAPSHOT_FORMAT: u32 = 1;

const PLANNING_PUT_OFF: &str =
    "A scheduled run came before your changes were planned. What you asked for is kept, so try again.";

pub struct Driver {
    settings: Settings,
    memory: Memory,
    planning: Planning,
    repeating: Repeating,
    consultation: Option<Consultation>,
    side_task: Option<SideTask>,
    picture: Option<String>,
    narration: Narration,
    /// The servers and models that have given a reply.
    answered: std::collections::BTreeSet<String>,
    known_models: KnownModels,
    /// The executing model has no tools of its own.
    prompts_tools: bool,
    masker: Masker,
    /// At the last move, a run of a schedule was under way.
    was_mid_run: bool,
}

/// What outlives a stopped worker. The journal is the record; losing this costs only the conversation.
#[derive(Default, Serialize, Deserialize)]
struct Memory {
    conversation: Conversation,
    work: Option<Work>,
    #[serde(rename = "trouble")]
    last_error: Option<String>,
    plan_only: bool,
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
    /// By server and model.
    quirks: std::collections::BTreeMap<String, Quirks>,
}

impl Memory {
    fn for_storage(&self, masker: &Masker) -> Self {
        let is_call_begun = self.work.as_ref().is_some_and(|work| work.answers.is_some());
        Self {
            conversation: self.conversation.for_storage(masker, is_call_begun),
            work: self.work.as_ref().and_then(|work| work.for_storage(masker)),
            last_error: self.last_error.as_deref().map(|last_error| masker.text(last_error)),
            findings: self.findings.iter().map(|(call, output)| (masker.text(call), masker.result(output))).collect(),
            places: masker.copy(&self.places).map(|(places, _)| places).unwrap_or_default(),
            quirks: self.quirks.clone(),
            ..*self
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Snapshot<M> {
    format: u32,
    session: String,
    entries: u64,
    memory: M,
}

impl Driver {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            memory: Memory::default(),
            planning: Planning::default(),
            repeating: Repeating::default(),
            consultation: None,
            side_task: None,
            picture: None,
            narration: Narration::default(),
            answered: Default::default(),
            known_models: KnownModels::default(),
            prompts_tools: false,
            masker: Masker::default(),
            was_mid_run: false,
        }
    }

    /// Goes on from a snapshot. If it is unreadable, or the journal has calls that it does not know of, the
    /// conversation starts afresh from the plan and its progress, so that nothing is done twice.
    pub fn restore(settings: Settings, snapshot: &str, session: &Session) -> Self {
        let snapshot =
            serde_json::from_str(snapshot).ok().and_then(|value| json::decode::<Snapshot<Memory>>(value).ok());
        let last_call = session.last_call().unwrap_or(0);
        let fits = |found: &Snapshot<Memory>| {
            found.format == SNAPSHOT_FORMAT
                && found.session == session.opening().id
                && (last_call..=session.head().entries).contains(&found.entries)
        };
        let mut memory = snapshot.filter(fits).map(|found| found.memory).unwrap_or_default();
        memory.work = memory.work.filter(|work| !work.is_look()).map(Work::interrupted);
        Self { memory, ..Self::new(settings) }
    }

    /// To be stored together with the session's entries. It holds the conversation with its secrets masked, and no key.
    pub fn snapshot(&self, session: &Session) -> String {
        let (session, entries) = (session.opening().id.clone(), session.head().entries);
        serde_json::to_string(&Snapshot {
            format: SNAPSHOT_FORMAT,
            session,
            entries,
            memory: self.memory.for_storage(&self.masker),
        })
        .unwrap_or_default()
    }

    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = settings;
    }

    pub fn set_instructions(&mut self, instructions: Vec<(String, String)>) {
        self.settings.instructions = instructions;
    }

    pub fn instructions(&self) -> &[(String, String)] {
        &self.settings.instructions
    }

    /// What the executing model has said since this was last called. Each reply ends with a line break.
    pub fn take_words(&mut self) -> String {
        self.narration.take()
    }

    /// The person's choice, made as they approve.
    pub fn set_start(&mut self, start: Start) {
        self.memory.start = start;
    }

    /// Why planning or a side task stopped, and what to do about it.
    pub fn last_error(&self) -> Option<&str> {
        self.memory.last_error.as_deref()
    }

    /// Whether a model call or a side task is under way.
    pub fn is_busy(&self) -> bool {
        self.consultation.is_some() || self.side_task.is_some()
    }

    /// Whether the person asked for a plan, and not for it to be carried out.
    pub fn is_plan_only(&self) -> bool {
        self.memory.plan_only
    }

    /// Asking again without answering repeats the action, except that a tool is never run twice: its outcome is
    /// recorded as unknown.
    pub fn next(&mut self, session: &mut Session, now: Time) -> Action {
        loop {
            if let Some(action) = self.advance(session, now) {
                return action;
            }
        }
    }

    /// An answer to something that is no longer awaited is ignored.
    pub fn answer(&mut self, session: &mut Session, answer: Answer, now: Time) {
        if let Answer::Observed { args, context } = &answer
            && context.secret
        {
            self.masker.note(args);
        }
        match answer {
            Answer::Model(part) => self.receive(session, part, now),
            Answer::Picture(picture) => self.picture = Some(picture),
            other => self.memory.work.iter_mut().for_each(|work| work.take(other.clone(), session, now)),
        }
    }

    /// One move. `None` means that there is another to make.
    fn advance(&mut self, session: &mut Session, now: Time) -> Option<Action> {
        if let Some(work) = &mut self.memory.work {
            work.abandon_call(session, now);
        }
        let phase = session.phase(now);
        self.drop_what_is_outdated(session, phase);
        if let Some(consultation) = &mut self.consultation {
            return Some(consultation.action(now));
        }
        match phase {
            _ if phase.is_over() => Some(Action::Finished),
            Phase::Running => self.execute(session, now),
            Phase::Planning if self.memory.last_error.is_none() => {
                let unplanned = session.environment().policy.review == Review::Off
                    && self.settings.model.is_some()
                    && self.settings.brief.is_none();
                if unplanned && session.human(HumanCommand::ApproveByRule, now).is_ok() {
                    None
                } else {
                    self.plan(session, now)
                }
            }
            Phase::Proposed if self.side_task.is_some() => self.run_side_task(session, now),
            _ => Some(Action::AskPerson),
        }
    }

    /// The person may have paused, edited or cancelled since the last move.
    fn drop_what_is_outdated(&mut self, session: &Session, phase: Phase) {
        let round = planner::round(session);
        if self.planning.round != round {
            // An error from before a restart belongs to this round.
            if self.planning.round.is_some() {
                (self.memory.last_error, self.side_task) = (None, None);
                self.consultation.take_if(|consultation| consultation.purpose != Purpose::Execute);
            }
            self.planning = Planning::of(round);
        }
        self.consultation.take_if(|consultation| consultation.purpose.phase() != phase);
        self.side_task.take_if(|_| phase != Phase::Proposed);
        self.memory.last_error.take_if(|_| !matches!(phase, Phase::Planning | Phase::Proposed));
        // Otherwise a planner that is down would be called again after every run, with nobody there.
        let run_ended = std::mem::replace(&mut self.was_mid_run, session.is_mid_run()) && !session.is_mid_run();
        if run_ended && phase == Phase::Planning {
            self.memory.last_error = Some(PLANNING_PUT_OFF.to_owned());
        }
        let same_run = std::mem::replace(&mut self.memory.run, session.runs_started()) == session.runs_started();
        let of_the_run = same_run
            && (matches!(phase, Phase::Running | Phase::Waiting | Phase::Paused | Phase::Stalled)
                || phase == Phase::Scheduled && session.is_suspended());
        // What was read while planning is out of date by the time that a schedule runs.
        if phase.is_over() || phase == Phase::Scheduled || !same_run {
            self.memory.findings.clear();
        }
        self.memory.work.take_if(|work| if work.is_look() { phase != Phase::Planning } else { !of_the_run });
        if !of_the_run {
            (self.memory.conversation, self.repeating) = Default::default();
            self.consultation.take_if(|consultation| consultation.purpose == Purpose::Execute);
        } else if phase != Phase::Running {
            self.memory.work.iter_mut().for_each(Work::look_again);
        }
    }
}
