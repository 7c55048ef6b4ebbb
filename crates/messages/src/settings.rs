//! The user's settings, as the form holds them and as they are stored.

use std::num::NonZeroU32;

use countersign_core::Review;
use countersign_core::observed::Request;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub model: Option<ModelSettings>,
    pub planner: Option<ModelSettings>,
    pub reviewer: Option<ModelSettings>,
    pub compact: bool,
    pub review: Review,
    /// After how many days a proposal is too old to approve. `None` is the default.
    pub stale_days: Option<NonZeroU32>,
    /// After how many idle minutes a run loses its lease. `None` is the default.
    pub stalled_minutes: Option<NonZeroU32>,
    /// The agent may take screenshots. The browser must allow `<all_urls>` for that.
    #[serde(default)]
    pub screenshots: bool,
    #[serde(default)]
    pub notes: Vec<SiteNote>,
    /// The requests that the person marked as only reading.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reads: Vec<Request>,
}

/// What the planner and the agent are told when they work on a site.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SiteNote {
    /// Such as `shop.example`.
    pub site: String,
    pub text: String,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelSettings {
    pub api: Api,
    pub url: String,
    pub name: String,
    /// Empty for none.
    pub key: String,
    /// How many tokens its context holds. `None` to find out from its errors.
    #[serde(default)]
    pub window: Option<NonZeroU32>,
}

/// Leaves the key out.
impl std::fmt::Debug for ModelSettings {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} at {}", self.name, self.url)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    #[default]
    OpenAi,
    Anthropic,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preset {
    pub label: String,
    pub api: Api,
    pub url: String,
    /// It runs on this computer, so the first run looks for it.
    pub local: bool,
}

/// A model server that answered on this computer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocalServer {
    pub preset: Preset,
    pub models: Vec<String>,
}
