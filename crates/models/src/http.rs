//! What the host sends and receives, and the checked settings that requests are made from.

use std::fmt;

use countersign_core::text;
use url::Url;

use crate::ModelErrorKind::BadSettings;
use crate::service::Service;
use crate::{Api, Model, ModelError};

const MAX_SETTING_BYTES: usize = 8192;
const MAX_QUOTED_CHARACTERS: usize = 400;

#[derive(Clone, PartialEq, Eq)]
pub struct HttpRequest {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: String,
    /// How long the server may stay silent. It is not a limit on the whole response.
    pub timeout_seconds: u32,
}

/// Leaves out the headers, which hold the key.
impl fmt::Debug for HttpRequest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { method, url, body, .. } = self;
        f.debug_struct("HttpRequest")
            .field("method", method)
            .field("url", url)
            .field("body", body)
            .finish_non_exhaustive()
    }
}

/// A response is a `Head`, any number of `Chunk`s, and `End`. `Unreachable` or `TimedOut` can end it at any point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Response {
    Head { status: u16, retry_after: Option<String> },
    Chunk(Vec<u8>),
    End,
    Unreachable(String),
    TimedOut,
}

/// Settings that are safe to put in a request.
pub(crate) struct Server {
    pub(crate) model: Model,
    pub(crate) service: Service,
    base: Url,
}

impl Server {
    pub(crate) fn new(model: &Model) -> Result<Self, ModelError> {
        for (setting, value) in [("address", &model.url), ("name", &model.name), ("key", &model.key)] {
            if value.len() > MAX_SETTING_BYTES {
                return Err(BadSettings.because(format!(
                    "The model's {setting} is longer than {MAX_SETTING_BYTES} bytes. Enter it again."
                )));
            }
            if value.contains(char::is_control) {
                return Err(BadSettings.because(format!(
                    "The model's {setting} holds a line break or another control character. Enter it again."
                )));
            }
        }
        let key = model.key.trim_matches(' ');
        if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(
                BadSettings.because("The model's key holds a space or a character outside ASCII. Copy it again.")
            );
        }
        let base =
            Url::parse(&model.url).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
                BadSettings
                    .because("The model's address is not an http or https URL. Use one like http://127.0.0.1:11434/v1.")
            })?;
        if !base.username().is_empty() || base.password().is_some() {
            return Err(BadSettings.because("The model's address holds a user name or password. Set a key instead."));
        }
        Ok(Self { model: Model { key: key.to_owned(), ..model.clone() }, service: Service::of(model.api, &base), base })
    }

    pub(crate) fn origin(&self) -> String {
        self.base.origin().ascii_serialization()
    }

    /// A POST if there is a body, and otherwise a GET.
    pub(crate) fn request(&self, path: &str, body: String, timeout_seconds: u32) -> HttpRequest {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/{path}", self.service.root(self.base.path())));
        url.set_fragment(None);

        let mut headers = Vec::new();
        let mut header = |name: &str, value: &str| headers.push((name.to_owned(), value.to_owned()));
        if !body.is_empty() {
            header("content-type", "application/json");
        }
        match (self.model.api, self.model.key.as_str()) {
            (_, "") => {}
            (Api::OpenAi, key) => header("authorization", &format!("Bearer {key}")),
            (Api::Anthropic, key) => header("x-api-key", key),
        }
        if self.model.api == Api::Anthropic {
            header("anthropic-version", "2023-06-01");
            header("anthropic-dangerous-direct-browser-access", "true");
        }
        let method = if body.is_empty() { "GET" } else { "POST" };
        HttpRequest { method: method.into(), url: url.into(), headers, body, timeout_seconds }
    }

    /// Makes the words of a server or a network library fit for an error message.
    pub(crate) fn quote(&self, said: &str) -> String {
        let said = if self.model.key.is_empty() { said.to_owned() } else { said.replace(&self.model.key, "[key]") };
        text::visible_line(&text::shorten(&text::squeeze(&said), MAX_QUOTED_CHARACTERS))
    }
}
