//! Which wire format a model is spoken to in. Its address decides, so that stored settings need no change.

use url::Url;

use crate::Api;

const OLLAMA_PORT: u16 = 11434;
const OPENAI_HOST: &str = "api.openai.com";
const HOSTED_CHAT: [&str; 3] = ["generativelanguage.googleapis.com", "openrouter.ai", "api.deepseek.com"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Service {
    Anthropic,
    /// OpenAI's Responses API.
    Responses,
    /// Ollama's own API, which alone can set the size of its context.
    Ollama,
    /// Chat Completions, at a provider whose rules are known.
    HostedChat,
    /// Chat Completions, at a server whose abilities must be found out.
    #[default]
    OtherChat,
}

impl Service {
    /// An address that ends in an endpoint's own path chooses that endpoint.
    pub(crate) fn of(api: Api, address: &Url) -> Self {
        let (path, host) = (address.path().trim_end_matches('/'), address.host_str().unwrap_or_default());
        let chat = if HOSTED_CHAT.contains(&host) { Self::HostedChat } else { Self::OtherChat };
        match api {
            Api::Anthropic => Self::Anthropic,
            Api::OpenAi if path.ends_with("/chat/completions") => chat,
            Api::OpenAi if path.ends_with("/responses") || host == OPENAI_HOST => Self::Responses,
            Api::OpenAi if path.ends_with("/api/chat") || address.port() == Some(OLLAMA_PORT) => Self::Ollama,
            Api::OpenAi => chat,
        }
    }

    pub(crate) fn is_chat(self) -> bool {
        matches!(self, Self::HostedChat | Self::OtherChat)
    }

    /// The part of an address's path that every endpoint starts with.
    pub(crate) fn root(self, path: &str) -> &str {
        let path = path.trim_end_matches('/');
        match self {
            Self::Anthropic if path.is_empty() => "/v1",
            Self::Anthropic => path.trim_end_matches("/messages"),
            Self::Responses => path.trim_end_matches("/responses"),
            Self::Ollama => path.trim_end_matches("/api/chat").trim_end_matches("/v1"),
            Self::HostedChat | Self::OtherChat => path.trim_end_matches("/chat/completions"),
        }
    }
}
