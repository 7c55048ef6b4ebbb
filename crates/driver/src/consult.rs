//! One question to a model, from the request to the reply.

use std::ops::Range;

use countersign_core::{ModelRole, Observation, Phase, Session, Time};
use countersign_models::{Exchange, ExchangeProgress, ModelError, ModelErrorKind, Patience, Prompt, Reply, Response};

use crate::{Action, Driver};

const PROMPTED_TOOLS: &str = "This model has no tools of its own, so they are described in its prompt. It may make more \
mistakes than a model with tools. Every call is still checked against the plan.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Plan,
    Scope,
    Critique,
    Execute,
}

pub(crate) struct Consultation {
    pub(crate) purpose: Purpose,
    server: String,
    exchange: Exchange,
    /// The wait before a retry. A clock set back to before its start ends it too.
    wait: Range<Time>,
}

impl Purpose {
    /// The phase in which the reply is still wanted.
    pub(crate) fn phase(self) -> Phase {
        match self {
            Self::Plan => Phase::Planning,
            Self::Scope | Self::Critique => Phase::Proposed,
            Self::Execute => Phase::Running,
        }
    }

    fn role(self) -> ModelRole {
        match self {
            Self::Plan | Self::Scope => ModelRole::Planner,
            Self::Critique => ModelRole::Reviewer,
            Self::Execute => ModelRole::Executor,
        }
    }
}

impl Consultation {
    pub(crate) fn action(&mut self, now: Time) -> Action {
        if self.wait.contains(&now) {
            Action::WakeAt(self.wait.end)
        } else {
            Action::CallModel(self.exchange.request())
        }
    }
}

impl Driver {
    /// What the person should know about the model, though it stops nothing.
    pub fn notice(&self) -> Option<&str> {
        let delay = self.consultation.as_ref().and_then(|consultation| consultation.exchange.delay());
        delay.or(self.prompts_tools.then_some(PROMPTED_TOOLS))
    }

    pub(crate) fn consult(&mut self, purpose: Purpose, prompt: Prompt, session: &mut Session, now: Time) {
        let settings = &self.settings;
        let own = match purpose.role() {
            ModelRole::Planner => &settings.planner,
            ModelRole::Reviewer => &settings.reviewer,
            ModelRole::Executor => &settings.model,
        };
        let Some(model) = own.as_ref().or(settings.model.as_ref()) else {
            let why =
                "This needs a model, and none is set. Name one in the settings, or open a plan made of exact calls.";
            return self.give_up(purpose, why.to_owned(), session, now);
        };
        let server = format!("{} {}", model.url, model.name);
        let prompt = Prompt { window: settings.window, compact: settings.compact, ..prompt };
        let quirks = self.memory.quirks.get(&server).or(self.known_models.get(&server, now));
        match Exchange::new(model, prompt, quirks.cloned().unwrap_or_default()) {
            Ok(mut exchange) => {
                let is_scheduled = purpose == Purpose::Execute && session.runs_started() > 0;
                let attended = Patience { awaits_connection: self.answered.contains(&server), ..Patience::ATTENDED };
                exchange.set_patience(if is_scheduled { Patience::SCHEDULED } else { attended });
                // The last reply may have been broken off.
                self.narration.end_reply("");
                self.consultation = Some(Consultation { purpose, server, exchange, wait: now..now });
            }
            Err(error) => self.conclude(purpose, Err(error), session, now),
        }
    }

    pub(crate) fn receive(&mut self, session: &mut Session, part: Response, now: Time) {
        // The reply may be to a plan or a run that the person has since changed.
        self.drop_what_is_outdated(session, session.phase(now));
        let Some(consultation) = &mut self.consultation else { return };
        let result = match consultation.exchange.receive(part, now) {
            ExchangeProgress::More if consultation.purpose == Purpose::Execute => {
                return self.narration.hear(consultation.exchange.text_so_far());
            }
            ExchangeProgress::More => return,
            ExchangeProgress::RetryAt(time) => {
                self.narration.end_reply("");
                return consultation.wait = now..time;
            }
            ExchangeProgress::Done(reply) => Ok(reply),
            ExchangeProgress::Failed(error) => Err(error),
        };
        let purpose = consultation.purpose;
        self.memory.quirks.insert(consultation.server.clone(), consultation.exchange.quirks().clone());
        if result.is_ok() {
            self.answered.insert(consultation.server.clone());
            if let Some(fallbacks) = consultation.exchange.new_fallbacks() {
                self.known_models.learn(&consultation.server, fallbacks, now);
            }
            self.prompts_tools |= purpose == Purpose::Execute && consultation.exchange.quirks().prompts_tools();
        }
        self.consultation = None;
        self.conclude(purpose, result, session, now);
    }

    fn conclude(&mut self, purpose: Purpose, result: Result<Reply, ModelError>, session: &mut Session, now: Time) {
        let reply = match result {
            Ok(reply) => reply,
            Err(error) if error.kind == ModelErrorKind::ContextFull && self.make_room(purpose) => return,
            Err(error) => return self.give_up(purpose, error.message, session, now),
        };
        // Counting tokens is never refused.
        let _ = session.observe(Observation::Tokens { role: purpose.role(), usage: reply.usage }, now);
        match purpose {
            Purpose::Plan | Purpose::Scope => self.take_draft(purpose, &reply, session, now),
            Purpose::Critique => self.take_critique(&reply, session, now),
            Purpose::Execute => self.take_turn(reply, session),
        }
    }

    fn make_room(&mut self, purpose: Purpose) -> bool {
        match purpose {
            Purpose::Plan => self.planning.shrink(),
            Purpose::Execute => self.memory.conversation.shrink(),
            Purpose::Scope | Purpose::Critique => false,
        }
    }

    /// A run pauses, and planning waits. Either way the person is told why, and nothing is lost.
    pub(crate) fn give_up(&mut self, purpose: Purpose, why: String, session: &mut Session, now: Time) {
        self.side_task = None;
        if purpose == Purpose::Execute {
            // A run that has no lease is stopped already.
            let _ = session.observe(Observation::Interrupted { why }, now);
        } else {
            self.memory.last_error = Some(countersign_core::text::visible(&why));
        }
    }
}
