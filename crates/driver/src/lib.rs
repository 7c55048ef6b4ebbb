//! The one agent loop, as a state machine. It does no I/O and reads no clock, and it holds no rule: every call goes
//! through the session's gate.
//!
//! The host repeats three things: ask [`Driver::next`], store the session's new entries, and do what was asked.
//! A person's commands go straight to the session, at any time.

mod briefing;
mod conversation;
mod data;
mod executor;
mod known_models;
mod model_calls;
mod narration;
mod planner;
mod protocol;
mod records;
mod snapshot;
mod stored;
pub mod toolkit;
mod work;

use countersign_core::{HumanCommand, Observation, Phase, Review, Session, Time};
use countersign_models::{ModelError, ModelErrorKind, Prompt, Reply, Response};

use crate::executor::Executor;
use crate::model_calls::{ModelCalls, Purpose};
use crate::planner::Planner;
pub use crate::protocol::{Action, Answer, Settings, SideTask, Start};
use crate::stored::Masker;

const NO_MODEL: &str =
    "This needs a model, and none is set. Name one in the settings, or open a plan made of exact calls.";

/// It only passes work between its parts, and none of them can see another's state.
pub struct Driver {
    settings: Settings,
    planner: Planner,
    executor: Executor,
    model_calls: ModelCalls,
    masker: Masker,
}

/// What the planner or the executor wants next.
enum Next {
    Act(Action),
    Consult(Purpose, Box<Prompt>),
    /// Something has changed, so the driver looks at the session again.
    Again,
}

impl Driver {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            planner: Planner::default(),
            executor: Executor::default(),
            model_calls: ModelCalls::default(),
            masker: Masker::default(),
        }
    }

    /// Goes on from a snapshot. If it is unreadable, or the journal has calls that it does not know of, the
    /// conversation starts afresh from the plan and its progress, so that nothing is done twice.
    pub fn restore(settings: Settings, snapshot: &str, session: &Session) -> Self {
        let (planner, executor, quirks) = snapshot::read(snapshot, session).unwrap_or_default();
        Self {
            planner: Planner::restore(planner),
            executor: Executor::restore(executor),
            model_calls: ModelCalls::restore(quirks),
            ..Self::new(settings)
        }
    }

    /// To be stored together with the session's entries. It holds the conversation with its secrets masked, and no key.
    pub fn snapshot(&self, session: &Session) -> String {
        let planner = self.planner.for_storage(&self.masker);
        let executor = self.executor.for_storage(&self.masker);
        snapshot::write(session, &planner, &executor, self.model_calls.quirks())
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

    /// Starts from what [`Self::take_known_models`] gave in an earlier session. What cannot be read is learnt again.
    pub fn set_known_models(&mut self, stored: &str) {
        self.model_calls.set_known_models(stored);
    }

    /// What to store for later sessions, if it has changed since this was last called.
    pub fn take_known_models(&mut self) -> Option<String> {
        self.model_calls.take_known_models()
    }

    /// What the executing model has said since this was last called. Each reply ends with a line break.
    pub fn take_words(&mut self) -> String {
        self.model_calls.take_words()
    }

    /// The person's choice, made as they approve.
    pub fn set_start(&mut self, start: Start) {
        self.executor.set_start(start);
    }

    /// Why planning or a side task stopped, and what to do about it.
    pub fn last_error(&self) -> Option<&str> {
        self.planner.last_error()
    }

    /// What the person should know about the model, though it stops nothing.
    pub fn notice(&self) -> Option<&str> {
        self.model_calls.notice()
    }

    /// Whether a model call or a side task is under way.
    pub fn is_busy(&self) -> bool {
        self.model_calls.is_under_way() || self.planner.has_side_task()
    }

    /// Whether the person asked for a plan, and not for it to be carried out.
    pub fn is_plan_only(&self) -> bool {
        self.planner.is_plan_only()
    }

    /// Begins a side task. [`Driver::next`] carries it out.
    pub fn start(&mut self, side_task: SideTask, session: &Session) -> Result<(), String> {
        self.planner.start(side_task, session)?;
        self.model_calls.cancel_if(|purpose| purpose != Purpose::Execute);
        Ok(())
    }

    /// Asking again without answering repeats the action, except that a tool is never run twice: its outcome is
    /// recorded as unknown.
    pub fn next(&mut self, session: &mut Session, now: Time) -> Action {
        loop {
            match self.advance(session, now) {
                Next::Act(action) => return action,
                Next::Consult(purpose, prompt) => self.consult(purpose, *prompt, session, now),
                Next::Again => {}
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
            Answer::Picture(picture) => self.executor.show_picture(picture),
            other if self.planner.is_looking() => self.planner.take_answer(other, session, now),
            other => self.executor.take_answer(other, session, now),
        }
    }

    fn advance(&mut self, session: &mut Session, now: Time) -> Next {
        self.planner.abandon_call(session, now);
        self.executor.abandon_call(session, now);
        let phase = session.phase(now);
        self.drop_what_is_outdated(session, phase);
        if let Some(action) = self.model_calls.action(now) {
            return Next::Act(action);
        }
        match phase {
            _ if phase.is_over() => Next::Act(Action::Finished),
            Phase::Running => self.executor.next(&self.settings, session, now),
            Phase::Planning if self.planner.last_error().is_none() => self.plan(session, now),
            Phase::Proposed => self.planner.next_of_side_task(&self.settings, session),
            _ => Next::Act(Action::AskPerson),
        }
    }

    fn plan(&mut self, session: &mut Session, now: Time) -> Next {
        let needs_no_plan = session.environment().policy.review == Review::Off
            && self.settings.model.is_some()
            && self.settings.brief.is_none();
        if needs_no_plan && session.human(HumanCommand::ApproveByRule, now).is_ok() {
            return Next::Again;
        }
        let next = self.planner.next(&self.settings, session, now);
        self.hand_over_findings();
        next
    }

    fn hand_over_findings(&mut self) {
        if let Some(findings) = self.planner.take_findings() {
            self.executor.start_from(findings);
        }
    }

    /// The person may have paused, edited or cancelled since the last move.
    fn drop_what_is_outdated(&mut self, session: &Session, phase: Phase) {
        let is_new_round = self.planner.follow(session, phase);
        let is_same_run = self.executor.follow(session, phase);
        self.model_calls.cancel_if(|purpose| {
            let is_outdated = if purpose == Purpose::Execute { !is_same_run } else { is_new_round };
            is_outdated || purpose.phase() != phase
        });
    }

    fn consult(&mut self, purpose: Purpose, prompt: Prompt, session: &mut Session, now: Time) {
        let Some(model) = purpose.model_in(&self.settings) else {
            return self.give_up(purpose, NO_MODEL.to_owned(), session, now);
        };
        let prompt = Prompt { window: self.settings.window, compact: self.settings.compact, ..prompt };
        let is_scheduled = purpose == Purpose::Execute && session.runs_started() > 0;
        if let Err(error) = self.model_calls.begin(purpose, model, prompt, is_scheduled, now) {
            self.take_error(purpose, error, session, now);
        }
    }

    fn receive(&mut self, session: &mut Session, part: Response, now: Time) {
        // The reply may be to a plan or a run that the person has since changed.
        self.drop_what_is_outdated(session, session.phase(now));
        match self.model_calls.receive(part, now) {
            Some((purpose, Ok(reply))) => self.take_reply(purpose, reply, session, now),
            Some((purpose, Err(error))) => self.take_error(purpose, error, session, now),
            None => {}
        }
    }

    fn take_reply(&mut self, purpose: Purpose, reply: Reply, session: &mut Session, now: Time) {
        // Counting tokens is never refused.
        let _ = session.observe(Observation::Tokens { role: purpose.role(), usage: reply.usage }, now);
        match purpose {
            Purpose::Plan | Purpose::Scope => {
                self.planner.take_draft(purpose, &reply, &self.settings, session, now);
                self.hand_over_findings();
            }
            Purpose::Critique => self.planner.take_critique(&reply, session, now),
            Purpose::Execute => self.executor.take_turn(reply, session),
        }
    }

    fn take_error(&mut self, purpose: Purpose, error: ModelError, session: &mut Session, now: Time) {
        if error.kind != ModelErrorKind::ContextFull || !self.make_room(purpose) {
            self.give_up(purpose, error.message, session, now);
        }
    }

    /// Says whether the next request will be smaller.
    fn make_room(&mut self, purpose: Purpose) -> bool {
        match purpose {
            Purpose::Plan => self.planner.shrink(),
            Purpose::Execute => self.executor.shrink(),
            Purpose::Scope | Purpose::Critique => false,
        }
    }

    /// A run pauses, and planning waits. Either way the person is told why, and nothing is lost.
    fn give_up(&mut self, purpose: Purpose, why: String, session: &mut Session, now: Time) {
        if purpose == Purpose::Execute {
            // A run that has no lease is stopped already.
            let _ = session.observe(Observation::Interrupted { why }, now);
        } else {
            self.planner.give_up(&why);
        }
    }
}
