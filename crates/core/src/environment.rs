//! What the host is, and the rules that its user set. No agent command can change either.

use serde::{Deserialize, Serialize};

use crate::Catalogue;
use crate::observed::Request;

#[derive(Clone, Debug, Default)]
pub struct Environment {
    pub tools: Catalogue,
    /// The absolute folder that paths are judged against, with links resolved.
    pub workspace: Option<String>,
    /// The model that will carry the plan out.
    pub model: Option<String>,
    /// Absolute paths of Countersign's own store and settings, which no call may name.
    pub protected: Vec<String>,
    /// The host runs commands in a sandbox, and applies only those of their changes that the gate allows.
    pub confines_commands: bool,
    pub policy: Policy,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    pub enforcement: Enforcement,
    pub review: Review,
    /// Commands that the user counts as reads, such as `cargo tree`.
    pub read_commands: Vec<String>,
    /// Requests that the user marked as only reading, such as a search by POST: see [`Request::as_mark`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub read_requests: Vec<Request>,
    /// A proposal this old can no longer be approved.
    pub stale_after_seconds: u64,
    /// A run this long without an event loses its lease.
    pub stalled_after_seconds: u64,
    /// How often in a run the agent may ask to amend or replan.
    pub max_amendments: u32,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            enforcement: Enforcement::default(),
            review: Review::default(),
            read_commands: Vec::new(),
            read_requests: Vec::new(),
            stale_after_seconds: 30 * 24 * 60 * 60,
            stalled_after_seconds: 30 * 60,
            max_amendments: 3,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Enforcement {
    #[default]
    Enforce,
    /// Record what would be refused, and let it pass.
    Log,
    /// Guard these tools, and let the others pass.
    Only(Vec<String>),
}

/// The Plan before Act setting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Review {
    #[default]
    Always,
    /// A rule approves a plan that only reads, and visits only sites that the user named.
    WhenChanging,
    /// No card: the person confirms each change singly.
    Off,
}
