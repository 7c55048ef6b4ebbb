//! Which model to call, and where.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    #[default]
    OpenAi,
    Anthropic,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    #[serde(default)]
    pub api: Api,
    /// The base address, such as `http://127.0.0.1:11434/v1`.
    pub url: String,
    pub name: String,
    /// Empty when the server needs none.
    #[serde(default)]
    pub key: String,
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { api, url, name, key: _ } = self;
        f.debug_struct("Model").field("api", api).field("url", url).field("name", name).finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preset {
    pub id: &'static str,
    pub label: &'static str,
    pub api: Api,
    pub url: &'static str,
    /// The environment variable that usually holds the key. Empty when no key is needed.
    pub key_variable: &'static str,
    /// The server runs on the user's own machine.
    pub local: bool,
}

const fn hosted(id: &'static str, label: &'static str, url: &'static str, key_variable: &'static str) -> Preset {
    Preset { id, label, api: Api::OpenAi, url, key_variable, local: false }
}

const fn local(id: &'static str, label: &'static str, url: &'static str) -> Preset {
    Preset { id, label, api: Api::OpenAi, url, key_variable: "", local: true }
}

pub fn presets() -> &'static [Preset] {
    const PRESETS: &[Preset] = &[
        hosted("openai", "OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY"),
        Preset {
            api: Api::Anthropic,
            ..hosted("anthropic", "Anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY")
        },
        hosted("gemini", "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
        hosted("openrouter", "OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
        local("ollama", "Ollama", "http://127.0.0.1:11434/v1"),
        local("lmstudio", "LM Studio", "http://127.0.0.1:1234/v1"),
        local("llamacpp", "llama.cpp", "http://127.0.0.1:8080/v1"),
    ];
    PRESETS
}
