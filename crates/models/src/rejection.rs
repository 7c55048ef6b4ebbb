//! A server's error: what it means, and what the user can do about it.

use serde_json::Value;

use crate::ModelError;
use crate::ModelErrorKind::{self, BadKey, BadSettings, ContextFull, Other, RateLimited, TimedOut, UnknownModel};
use crate::http::Server;
use crate::raw::Fields as _;

const OLLAMA_ORIGINS: &str = "If this is Ollama, it refuses browser extensions until told otherwise: quit it, then \
    start it with OLLAMA_ORIGINS=\"chrome-extension://*,moz-extension://*\" ollama serve. For another server, check the key.";

pub(crate) struct Rejection {
    pub(crate) status: u16,
    /// The server's own words.
    said: String,
    /// Those words and the error's codes, in lower case.
    pub(crate) complaint: String,
    /// The seconds to wait, where the body names them in place of a header, as Gemini's does.
    pub(crate) retry_after: Option<String>,
}

impl Rejection {
    pub(crate) fn new(status: u16, body: &[u8]) -> Self {
        let body = String::from_utf8_lossy(body);
        Self::of(status, &serde_json::from_str(&body).unwrap_or_else(|_| body.trim().into()))
    }

    /// An error inside a response whose status was 200.
    pub(crate) fn in_reply(error: &Value) -> Self {
        let status_of = |name: &str| match name {
            "overloaded_error" => Some(529),
            "api_error" | "server_error" => Some(500),
            "timeout_error" => Some(504),
            "rate_limit_error" | "rate_limit_exceeded" => Some(429),
            "authentication_error" => Some(401),
            _ => None,
        };
        let code = error.at("/code").as_u64().and_then(|code| u16::try_from(code).ok());
        let named = status_of(error.text("/type")).or(status_of(error.text("/code")));
        Self::of(code.filter(|code| (400..600).contains(code)).or(named).unwrap_or(400), error)
    }

    fn of(status: u16, body: &Value) -> Self {
        // Gemini wraps its error in an array.
        let body = body.get(0).unwrap_or(body);
        let error = body.get("error").unwrap_or(body);
        let words = ["/message", "/detail", ""].into_iter().find_map(|place| error.at(place).as_str());
        let words = words.map_or_else(|| error.to_string(), str::to_owned);
        // OpenRouter keeps the words of the provider behind it apart.
        let said = format!("{words} {}", error.text("/metadata/raw")).trim().to_owned();
        let complaint = [&said, error.text("/code"), error.text("/type"), error.text("/param")].join(" ");
        let delay = error.items("/details").iter().find_map(|detail| detail.text("/retryDelay").strip_suffix('s'));
        Self { status, said, complaint: complaint.to_ascii_lowercase(), retry_after: delay.map(str::to_owned) }
    }

    fn names(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.complaint.contains(phrase))
    }

    fn is_out_of_credit(&self) -> bool {
        self.status == 402 || self.names(&["insufficient_quota", "credit balance"])
    }

    fn kind(&self) -> ModelErrorKind {
        let context = [
            "context_length",
            "context length",
            "context window",
            "context size",
            "context limit",
            "prompt is too long",
            "input token count",
            "maximum number of tokens",
        ];
        let missing = [
            "not found",
            "not_found",
            "does not exist",
            "not a valid model",
            "invalid model",
            "unknown model",
            "no models loaded",
        ];
        match self.status {
            _ if self.is_out_of_credit() => RateLimited,
            429 => RateLimited,
            403 if self.said.is_empty() => BadSettings,
            401 => BadKey,
            400 if self.names(&["api key", "api_key"]) => BadKey,
            413 => ContextFull,
            _ if self.names(&context) => ContextFull,
            400 | 403 | 404 if self.names(&["model"]) && self.names(&missing) => UnknownModel,
            403 => BadKey,
            300..400 | 404 | 405 => BadSettings,
            408 | 504 => TimedOut,
            _ => Other,
        }
    }

    /// The server may be objecting to an optional feature. llama-cpp-python does so with 500, and OpenRouter with 404.
    pub(crate) fn may_be_about_a_feature(&self) -> bool {
        matches!(self.status, 400 | 404 | 422 | 500 | 501) && matches!(self.kind(), Other | BadSettings)
    }

    pub(crate) fn may_pass(&self) -> bool {
        matches!(self.status, 408 | 429 | 500 | 502..) && self.kind() != ContextFull && !self.is_out_of_credit()
    }

    pub(crate) fn explain(&self, server: &Server) -> ModelError {
        let kind = self.kind();
        let no_model = format!("does not have the model \"{}\"", server.quote(&server.model.name));
        let (cause, fix) = match (kind, self.status) {
            (BadKey, _) if server.model.key.is_empty() => ("needs a key", "Set one in the model settings."),
            (BadKey, _) => {
                ("refused the key", "Check that it is current, is for this provider and may use this model.")
            }
            (UnknownModel, _) => (no_model.as_str(), "Choose one from its list, or download or load this one first."),
            (ContextFull, _) => (
                "cannot fit the conversation in the model's context",
                "Shorten the request, give the model a larger context or choose another model.",
            ),
            (RateLimited, _) if self.is_out_of_credit() => ("reports no credit left", "Check the account's billing."),
            (RateLimited, _) => ("is limiting requests", "Try again later, or raise the account's limit."),
            (BadSettings, 403) => ("refused the request without a reason", OLLAMA_ORIGINS),
            (BadSettings, 300..400) => ("redirects elsewhere", "Set the address that it redirects to."),
            (BadSettings, _) => {
                ("has no such endpoint", "Check the kind of API and the address, which usually ends in /v1.")
            }
            (TimedOut, _) => ("timed out", "Try again later."),
            (_, 500..) => ("failed", "Try again later, or check the server's log."),
            _ => ("refused the request", "Check the model settings, or choose another model."),
        };
        let said = if self.said.is_empty() { String::new() } else { format!(" It said: {}", server.quote(&self.said)) };
        kind.because(format!("The server at {} {cause} (HTTP {}). {fix}{said}", server.origin(), self.status))
    }
}
