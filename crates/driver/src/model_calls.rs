//! The call to a model that is under way, and what earlier calls have shown about each server.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use countersign_core::{ModelRole, Phase, Time};
use countersign_models::{Exchange, ExchangeProgress, Model, ModelError, Patience, Prompt, Quirks, Reply, Response};

use crate::known_models::KnownModels;
use crate::narration::Narration;
use crate::{Action, Settings};

const PROMPTED_TOOLS: &str = "This model has no tools of its own, so they are described in its prompt. It may make more \
mistakes than a model with tools. Every call is still checked against the plan.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Plan,
    Scope,
    Critique,
    Execute,
}

/// By the server's address and the model's name.
pub(crate) type QuirksByServer = BTreeMap<String, Quirks>;

#[derive(Default)]
pub(crate) struct ModelCalls {
    current: Option<ModelCall>,
    quirks: QuirksByServer,
    known_models: KnownModels,
    /// The servers and models that have given a reply.
    answered: BTreeSet<String>,
    /// The executing model has no tools of its own.
    prompts_tools: bool,
    narration: Narration,
}

struct ModelCall {
    purpose: Purpose,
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

    pub(crate) fn model_in(self, settings: &Settings) -> Option<&Model> {
        let own = match self.role() {
            ModelRole::Planner => &settings.planner,
            ModelRole::Reviewer => &settings.reviewer,
            ModelRole::Executor => &settings.model,
        };
        own.as_ref().or(settings.model.as_ref())
    }

    pub(crate) fn role(self) -> ModelRole {
        match self {
            Self::Plan | Self::Scope => ModelRole::Planner,
            Self::Critique => ModelRole::Reviewer,
            Self::Execute => ModelRole::Executor,
        }
    }
}

impl ModelCalls {
    pub(crate) fn restore(quirks: QuirksByServer) -> Self {
        Self { quirks, ..Self::default() }
    }

    pub(crate) fn quirks(&self) -> &QuirksByServer {
        &self.quirks
    }

    pub(crate) fn set_known_models(&mut self, stored: &str) {
        self.known_models = KnownModels::read(stored);
    }

    pub(crate) fn take_known_models(&mut self) -> Option<String> {
        self.known_models.take_if_changed()
    }

    pub(crate) fn take_words(&mut self) -> String {
        self.narration.take()
    }

    pub(crate) fn notice(&self) -> Option<&str> {
        let delay = self.current.as_ref().and_then(|call| call.exchange.delay());
        delay.or(self.prompts_tools.then_some(PROMPTED_TOOLS))
    }

    pub(crate) fn is_under_way(&self) -> bool {
        self.current.is_some()
    }

    pub(crate) fn cancel_if(&mut self, is_unwanted: impl FnOnce(Purpose) -> bool) {
        self.current.take_if(|call| is_unwanted(call.purpose));
    }

    /// What the host must do for the call that is under way.
    pub(crate) fn action(&mut self, now: Time) -> Option<Action> {
        let call = self.current.as_mut()?;
        if call.wait.contains(&now) {
            Some(Action::WakeAt(call.wait.end))
        } else {
            Some(Action::CallModel(call.exchange.request()))
        }
    }

    pub(crate) fn begin(
        &mut self,
        purpose: Purpose,
        model: &Model,
        prompt: Prompt,
        is_scheduled: bool,
        now: Time,
    ) -> Result<(), ModelError> {
        let server = format!("{} {}", model.url, model.name);
        let quirks = self.quirks.get(&server).or(self.known_models.get(&server, now));
        let mut exchange = Exchange::new(model, prompt, quirks.cloned().unwrap_or_default())?;
        let attended = Patience { awaits_connection: self.answered.contains(&server), ..Patience::ATTENDED };
        exchange.set_patience(if is_scheduled { Patience::SCHEDULED } else { attended });
        // The last reply may have been broken off.
        self.narration.end_reply("");
        self.current = Some(ModelCall { purpose, server, exchange, wait: now..now });
        Ok(())
    }

    /// Takes a part of the response. It gives the call's result once there is one.
    pub(crate) fn receive(&mut self, part: Response, now: Time) -> Option<(Purpose, Result<Reply, ModelError>)> {
        let call = self.current.as_mut()?;
        let result = match call.exchange.receive(part, now) {
            ExchangeProgress::More => {
                if call.purpose == Purpose::Execute {
                    self.narration.hear(call.exchange.text_so_far());
                }
                return None;
            }
            ExchangeProgress::RetryAt(time) => {
                self.narration.end_reply("");
                call.wait = now..time;
                return None;
            }
            ExchangeProgress::Done(reply) => Ok(reply),
            ExchangeProgress::Failed(error) => Err(error),
        };
        let ModelCall { purpose, server, exchange, .. } = self.current.take()?;
        self.quirks.insert(server.clone(), exchange.quirks().clone());
        if let Ok(reply) = &result {
            if let Some(fallbacks) = exchange.new_fallbacks() {
                self.known_models.learn(&server, fallbacks, now);
            }
            if purpose == Purpose::Execute {
                self.prompts_tools |= exchange.quirks().prompts_tools();
                self.narration.end_reply(&countersign_formats::without_reasoning(&reply.text).unwrap_or_default());
            }
            self.answered.insert(server);
        }
        Some((purpose, result))
    }
}
