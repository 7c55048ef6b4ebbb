//! One prompt and its reply, over as many requests as that takes.

use countersign_core::{Time, Usage};

use crate::ModelErrorKind::{BadSettings, ContextFull, Other, TimedOut, Unreachable};
use crate::attempt::{Attempt, Fault, check_call_count};
use crate::draft::PartialReply;
use crate::http::Server;
use crate::quirks::{Format, Tools};
use crate::raw;
use crate::rejection::Rejection;
use crate::retry::{Patience, Retries};
use crate::service::Service;
use crate::{HttpRequest, Model, ModelError, Prompt, Quirks, Reply, Response};
use crate::{anthropic, ollama, openai, probe, prompted, reasoning, reply, responses, tool_schema};

/// A model on a CPU can take minutes to read a long prompt.
const SILENCE_SECONDS: u32 = 600;
const MAX_REQUEST_MIB: usize = 16;
const BYTES_PER_TOKEN: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum ExchangeProgress {
    More,
    /// Call [`Exchange::request`] again at this time, which may be now.
    RetryAt(Time),
    Done(Reply),
    Failed(ModelError),
}

pub struct Exchange {
    server: Server,
    prompt: Prompt,
    quirks: Quirks,
    /// The quirks being tried. They are kept only if they lead to a reply.
    trial: Quirks,
    attempt: Option<Attempt>,
    retries: Retries,
    /// Why the next request has to wait.
    delay: Option<String>,
    /// A stream came back empty, so the request is being repeated without streaming.
    unstreamed: bool,
    /// A reply without a call, held back while the probe runs.
    doubted: Option<Reply>,
    /// The fallbacks that were known at the start.
    known_fallbacks: Quirks,
    /// Of the requests answered so far.
    spent: Usage,
}

impl Exchange {
    pub fn new(model: &Model, mut prompt: Prompt, quirks: Quirks) -> Result<Self, ModelError> {
        let server = Server::new(model)?;
        if model.name.trim().is_empty() {
            return Err(BadSettings.because("No model is named. Choose one in the model settings."));
        }
        if prompt.schema.as_deref().is_some_and(|schema| raw::object(schema).is_none()) {
            return Err(Other.because("The schema for the reply is not a JSON object. Correct it, or leave it out."));
        }
        for tool in &mut prompt.tools {
            tool.parameters = tool_schema::as_plain_object(&tool.parameters);
        }
        reasoning::drop_outdated(&mut prompt);
        let quirks = quirks.with_known(server.service);
        let (trial, known_fallbacks) = (quirks.clone(), quirks.fallbacks());
        let exchange = Self {
            server,
            prompt,
            quirks,
            trial,
            attempt: None,
            retries: Retries::new(Patience::ATTENDED),
            delay: None,
            unstreamed: false,
            doubted: None,
            known_fallbacks,
            spent: Usage::default(),
        };
        if exchange.prompt.bytes() + exchange.prompt.picture.as_ref().map_or(0, String::len) > MAX_REQUEST_MIB << 20 {
            return Err(
                ContextFull.because(format!("The conversation is larger than {MAX_REQUEST_MIB} MiB. Shorten it."))
            );
        }
        exchange.require_room().map(|()| exchange)
    }

    /// With [`Patience::NONE`], every `RetryAt` is for now.
    pub fn set_patience(&mut self, patience: Patience) {
        self.retries.patience = patience;
    }

    /// Why the next request has to wait, for the person.
    pub fn delay(&self) -> Option<&str> {
        self.delay.as_deref()
    }

    /// Starts an attempt afresh.
    pub fn request(&mut self) -> HttpRequest {
        let (service, name, prompt) = (self.server.service, &self.server.model.name, self.outgoing());
        (self.attempt, self.delay) = (Some(Attempt::new(service)), None);
        let (path, body) = match (service, self.trial.description) {
            (Service::Anthropic, _) => (anthropic::PATH, anthropic::body(name, &prompt)),
            (Service::Responses, _) => (responses::PATH, responses::body(name, &prompt, &self.trial)),
            (Service::Ollama, None) => (ollama::DESCRIPTION_PATH, ollama::description_body(name)),
            (Service::Ollama, Some(description)) => {
                (ollama::PATH, ollama::body(name, &prompt, &self.trial, description))
            }
            (Service::HostedChat | Service::OtherChat, _) => {
                (openai::PATH, openai::body(name, &prompt, &self.trial, service, self.streams()))
            }
        };
        self.server.request(path, body, SILENCE_SECONDS)
    }

    /// Takes the next part of the response. `RetryAt` and `Done` come only with the last part, while `Failed` can come
    /// with any. Parts that arrive after one of those three are ignored.
    pub fn receive(&mut self, part: Response, now: Time) -> ExchangeProgress {
        let may_unstream = self.server.service.is_chat() && self.streams();
        let Some(attempt) = &mut self.attempt else { return ExchangeProgress::More };
        let started = attempt.status.is_some();
        let outcome = match part {
            Response::Head { status, retry_after } => {
                (attempt.status, attempt.retry_after) = (Some(status), retry_after);
                Ok(ExchangeProgress::More)
            }
            Response::Chunk(bytes) => attempt.feed(&bytes).map(|()| ExchangeProgress::More),
            // llama-cpp-python reports a full context as an empty stream, and gives the reason only without streaming.
            Response::End | Response::Unreachable(_) if may_unstream && attempt.is_empty() => {
                (self.attempt, self.unstreamed) = (None, true);
                Ok(ExchangeProgress::RetryAt(now))
            }
            Response::Unreachable(cause) if !attempt.is_decided() => {
                let (origin, cause) = (self.server.origin(), self.server.quote(&cause));
                let what = if started { "broke off before the reply was complete" } else { "cannot be reached" };
                let error = Unreachable.because(format!(
                    "The model server at {origin} {what} ({cause}). Check that it is running at that address."
                ));
                if started || self.retries.patience.awaits_connection {
                    self.try_later(what, None, error, now).map(ExchangeProgress::RetryAt)
                } else {
                    Err(error)
                }
            }
            Response::TimedOut if !attempt.is_decided() => Err(TimedOut.because(format!(
                "The model server at {} timed out: it went silent. Check that it is not stuck, or choose a faster model.",
                self.server.origin()
            ))),
            Response::End | Response::Unreachable(_) | Response::TimedOut => self.conclude(now),
        };
        outcome.unwrap_or_else(|error| {
            self.attempt = None;
            // A probe that fails shows nothing, and must not cost a good reply.
            self.doubted.take().map_or(ExchangeProgress::Failed(error), |reply| self.deliver(reply))
        })
    }

    /// The words of the reply that is coming in. It is empty where they may be calls written as text.
    pub fn text_so_far(&self) -> &str {
        let is_plain = self.doubted.is_none() && self.trial.tools != Tools::Prompted;
        self.attempt.as_ref().filter(|_| is_plain).map_or("", Attempt::text)
    }

    pub fn quirks(&self) -> &Quirks {
        &self.quirks
    }

    /// What later sessions should start from, if this exchange had to fall back further than was known.
    /// Only Chat Completions has fallbacks, since the other services are known or can be asked.
    pub fn new_fallbacks(&self) -> Option<Quirks> {
        let fallbacks = self.quirks.fallbacks();
        (self.server.service.is_chat() && fallbacks != self.known_fallbacks).then_some(fallbacks)
    }

    /// The prompt as this server can take it.
    fn outgoing(&self) -> Prompt {
        if self.doubted.is_some() {
            return probe::prompt();
        }
        let mut prompt =
            if self.trial.tools == Tools::Prompted { prompted::rewrite(&self.prompt) } else { self.prompt.clone() };
        if let (Some(schema), Format::Object | Format::Unconstrained) =
            (&self.prompt.schema, self.trial.format_for(&prompt))
        {
            prompt.instruct(&format!("Write your answer as one JSON object that fits this JSON Schema:\n{schema}"));
        }
        prompt
    }

    /// The probe needs a token count, which some servers leave out of a stream.
    fn streams(&self) -> bool {
        self.doubted.is_none() && !self.unstreamed
    }

    fn require_room(&self) -> Result<(), ModelError> {
        self.trial.description.map_or(Ok(()), |description| description.require_room(&self.outgoing()))
    }

    fn conclude(&mut self, now: Time) -> Result<ExchangeProgress, ModelError> {
        let Some(mut attempt) = self.attempt.take() else { return Ok(ExchangeProgress::More) };
        let retry_after = attempt.retry_after.take();
        match attempt.finish() {
            Ok(draft) => self.accept(draft, now),
            Err(Fault::Rejected(rejection)) if self.doubted.is_none() => {
                self.retry_time(&rejection, retry_after.as_deref(), now).map(ExchangeProgress::RetryAt)
            }
            Err(Fault::Rejected(rejection)) => Err(rejection.explain(&self.server)),
            Err(Fault::Fatal(error)) if error.kind == Unreachable => {
                self.try_later("stopped before the reply was complete", None, error, now).map(ExchangeProgress::RetryAt)
            }
            Err(Fault::Fatal(error)) => Err(error),
        }
    }

    fn retry_time(&mut self, rejection: &Rejection, retry_after: Option<&str>, now: Time) -> Result<Time, ModelError> {
        let sent = self.outgoing();
        let may_adapt = self.server.service.is_chat() && rejection.may_be_about_a_feature();
        if may_adapt && self.trial.adapt(&rejection.complaint, &sent) {
            return Ok(now);
        }
        let error = rejection.explain(&self.server);
        if !rejection.may_pass() {
            return Err(error);
        }
        let what = format!("is busy or failing (HTTP {})", rejection.status);
        self.try_later(&what, retry_after.or(rejection.retry_after.as_deref()), error, now)
    }

    /// `what` completes a sentence about the server.
    fn try_later(
        &mut self,
        what: &str,
        retry_after: Option<&str>,
        error: ModelError,
        now: Time,
    ) -> Result<Time, ModelError> {
        // The reply that a probe holds back is good without it.
        if self.doubted.is_some() {
            return Err(error);
        }
        let wait = self.retries.next_wait(retry_after, now);
        let wait = wait.map_err(|why| error.kind.because(format!("{why} {error}").trim_start()))?;
        let unit = if wait == 1 { "second" } else { "seconds" };
        self.delay =
            Some(format!("The model server at {} {what}. Trying again in {wait} {unit}.", self.server.origin()));
        self.attempt = None;
        Ok(now.plus_seconds(wait))
    }

    fn accept(&mut self, draft: PartialReply, now: Time) -> Result<ExchangeProgress, ModelError> {
        if self.server.service == Service::Ollama && self.trial.description.is_none() {
            let unexpected = || {
                BadSettings.because("The server does not describe its model as Ollama does. If it is another server, end its address with /v1/chat/completions.")
            };
            self.quirks.description = Some(draft.description.ok_or_else(unexpected)?);
            self.quirks = self.quirks.clone().with_known(Service::Ollama);
            self.trial = self.quirks.clone();
            return self.require_room().map(|()| ExchangeProgress::RetryAt(now));
        }
        let estimate = |bytes: usize| bytes.div_ceil(BYTES_PER_TOKEN) as u64;
        let input = draft.input_tokens.unwrap_or_else(|| estimate(self.outgoing().bytes()));
        let output = draft.output_tokens.unwrap_or_else(|| estimate(draft.bytes()));
        self.spent.add(Usage { requests: 1, input, cached: draft.cached_tokens.unwrap_or(0).min(input), output });

        if let Some(reply) = self.doubted.take() {
            let arrived = probe::tools_arrived(&draft);
            self.trial.tools = if arrived { Tools::Native } else { Tools::Prompted };
            return Ok(if arrived { self.deliver(reply) } else { ExchangeProgress::RetryAt(now) });
        }
        if !draft.calls.is_empty() && self.trial.tools == Tools::Untested {
            self.trial.tools = Tools::Native;
        }
        let reply = reply::from_draft(draft, &self.prompt, self.server.service, self.trial.tools);
        check_call_count(reply.calls.len())?;
        if self.may_have_missed_tools(&reply) {
            self.doubted = Some(reply);
            return Ok(ExchangeProgress::RetryAt(now));
        }
        Ok(self.deliver(reply))
    }

    /// A reply under a schema is the answer that was asked for, with or without tools.
    fn may_have_missed_tools(&self, reply: &Reply) -> bool {
        let untested = self.server.service == Service::OtherChat && self.trial.tools == Tools::Untested;
        let offered = !self.prompt.tools.is_empty() && self.prompt.schema.is_none();
        untested && offered && reply.calls.is_empty() && self.prompt.past_calls().next().is_none()
    }

    fn deliver(&mut self, reply: Reply) -> ExchangeProgress {
        self.quirks = self.trial.clone();
        ExchangeProgress::Done(Reply { usage: self.spent, ..reply })
    }
}
