//! Reads the response to one request, be it a stream, plain JSON or an error.

use std::mem::take;

use serde_json::Value;

use crate::ModelErrorKind::{BadSettings, Other, Unreachable};
use crate::draft::{Ending, PartialReply};
use crate::events::Events;
use crate::raw::Fields as _;
use crate::rejection::Rejection;
use crate::service::Service;
use crate::{ModelError, anthropic, ollama, openai, responses};

const MIB: usize = 1 << 20;
/// A stream wraps each token in a few hundred bytes.
const MAX_RESPONSE_BYTES: usize = 64 * MIB;
const MAX_REPLY_BYTES: usize = 4 * MIB;
const MAX_CALLS: usize = 128;

pub(crate) enum Fault {
    /// The server said no. Another attempt may succeed.
    Rejected(Rejection),
    Fatal(ModelError),
}

#[derive(Default)]
pub(crate) struct Attempt {
    service: Service,
    pub(crate) status: Option<u16>,
    pub(crate) retry_after: Option<String>,
    received: usize,
    saw_json: bool,
    /// The body, for as long as it is not known to be a stream.
    plain: Vec<u8>,
    events: Option<Events>,
    draft: PartialReply,
    rejection: Option<Rejection>,
}

impl Attempt {
    pub(crate) fn new(service: Service) -> Self {
        Self { service, ..Self::default() }
    }

    pub(crate) fn feed(&mut self, chunk: &[u8]) -> Result<(), ModelError> {
        self.received = self.received.saturating_add(chunk.len());
        within("response", self.received, MAX_RESPONSE_BYTES)?;
        // Small pieces keep the limits tight however much the host hands over at once.
        chunk.chunks(1 << 16).try_for_each(|piece| self.feed_piece(piece))
    }

    fn feed_piece(&mut self, piece: &[u8]) -> Result<(), ModelError> {
        let complete = if let Some(events) = &mut self.events {
            events.feed(piece)
        } else {
            self.plain.extend_from_slice(piece);
            let is_lines = self.service == Service::Ollama && content(&self.plain).starts_with(b"{");
            if !self.accepted() || !(is_lines || starts_stream(&self.plain)) {
                return within("reply", self.plain.len(), MAX_REPLY_BYTES);
            }
            let events = if is_lines { Events::of_plain_lines() } else { Events::default() };
            self.events.insert(events).feed(content(&take(&mut self.plain)))
        };
        within("reply", self.events.as_ref().map_or(0, Events::buffered), MAX_REPLY_BYTES)?;
        for data in complete {
            if data.trim_ascii() != b"[DONE]" && !self.read(&data)? {
                return Err(Other.because(
                    "The model server sent an event that is not JSON. Try again, and check the server's log.",
                ));
            }
        }
        Ok(())
    }

    /// The reply's words so far.
    pub(crate) fn text(&self) -> &str {
        &self.draft.text
    }

    fn accepted(&self) -> bool {
        matches!(self.status, Some(200..300))
    }

    /// False if the data is not JSON.
    fn read(&mut self, data: &[u8]) -> Result<bool, ModelError> {
        let Ok(source) = str::from_utf8(data) else { return Ok(false) };
        let Ok(event) = serde_json::from_str::<Value>(source) else { return Ok(false) };
        self.saw_json = true;
        let mut errors = ["/error", "/choices/0/error", "/response/error"].into_iter().map(|place| event.at(place));
        if let Some(error) =
            errors.find(|error| !error.is_null()).or((event.text("/type") == "error").then_some(&event))
        {
            self.rejection.get_or_insert_with(|| Rejection::in_reply(error));
        }
        match self.service {
            Service::Anthropic => anthropic::read(&event, source, &mut self.draft),
            Service::Responses => responses::read(&event, &mut self.draft),
            Service::Ollama => ollama::read(&event, source, &mut self.draft),
            Service::HostedChat | Service::OtherChat => openai::read(&event, source, &mut self.draft),
        }
        check_call_count(self.draft.calls.len().max(self.draft.signed.len()))?;
        within("reply", self.draft.bytes(), MAX_REPLY_BYTES).map(|()| true)
    }

    /// The server accepted the request and has said nothing since.
    pub(crate) fn is_empty(&self) -> bool {
        let buffered = self.events.as_ref().map_or(content(&self.plain).len(), Events::buffered);
        self.accepted() && !self.saw_json && buffered == 0
    }

    /// The outcome is known already, so a broken connection changes nothing.
    pub(crate) fn is_decided(&self) -> bool {
        self.rejection.is_some() || self.draft.ending.is_some() || (self.status.is_some() && !self.accepted())
    }

    pub(crate) fn finish(mut self) -> Result<PartialReply, Fault> {
        if let Some(status) = self.status.filter(|_| !self.accepted()) {
            return Err(Fault::Rejected(Rejection::new(status, &self.plain)));
        }
        let last = self.events.as_mut().and_then(Events::finish).unwrap_or_else(|| content(&self.plain).to_vec());
        let is_json = self.read(&last).map_err(Fault::Fatal)?;
        if let Some(rejection) = self.rejection {
            return Err(Fault::Rejected(rejection));
        }
        // Asking again can mend a body that was cut short, but not one that is wrong.
        let is_malformed = serde_json::from_slice::<Value>(&last).is_err_and(|error| !error.is_eof());
        let is_foreign = self.events.is_none() && (is_json || last.starts_with(b"<"));
        Err(Fault::Fatal(match &self.draft.ending {
            Some(Ending::Complete | Ending::CutOff) => return Ok(self.draft),
            Some(Ending::Stopped(reason)) => Other.because(format!(
                "The provider stopped the reply ({reason}). Try again, reword the request or choose another model."
            )),
            None if is_foreign => BadSettings.because(
                "The server's answer is not a model's reply. Check the kind of API and the address, which usually ends in /v1.",
            ),
            None if self.events.is_none() && is_malformed => Other.because(
                "The model server sent a reply that is not JSON, or is nested too deeply. Check the server's log.",
            ),
            // llama-cpp-python ends an interrupted reply with `[DONE]`, so only a finish reason counts.
            None => Unreachable.because(
                "The model server stopped before the reply was complete. Check that it is still running, and try again.",
            ),
        }))
    }
}

/// The body without a byte-order mark or leading white space.
fn content(body: &[u8]) -> &[u8] {
    body.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(body).trim_ascii_start()
}

fn starts_stream(body: &[u8]) -> bool {
    let content = content(body);
    ["data:", "event:", "error:", "id:", "retry:", ":"].iter().any(|field| content.starts_with(field.as_bytes()))
}

fn within(what: &str, bytes: usize, limit: usize) -> Result<(), ModelError> {
    if bytes <= limit {
        return Ok(());
    }
    Err(Other.because(format!("The model's {what} is larger than {} MiB. Ask for less at a time.", limit / MIB)))
}

pub(crate) fn check_call_count(count: usize) -> Result<(), ModelError> {
    if count <= MAX_CALLS {
        return Ok(());
    }
    Err(Other
        .because(format!("The model's reply holds more than {MAX_CALLS} calls. Try again, or choose another model.")))
}
