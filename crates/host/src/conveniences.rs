//! The usual values of the larger records.

use crate::{sessions, types};

impl types::Context {
    /// For a call that is not on a page.
    pub fn none() -> Self {
        Self { url: None, control: None, role: None, link: None, destructive: false, fields: Vec::new(), secret: false }
    }
}

impl sessions::Opening {
    /// A request to act on, made on no page.
    pub fn of(request: impl Into<String>) -> Self {
        Self { id: None, request: request.into(), page: None, mode: types::Mode::Act }
    }
}

impl sessions::Environment {
    /// A host with these tools and nothing else, enforcing the plan.
    pub fn with_tools(tools: Vec<types::Tool>) -> Self {
        Self {
            tools,
            workspace: None,
            model: None,
            protected: Vec::new(),
            enforcement: sessions::Enforcement::Enforce,
            review: sessions::ReviewRule::Always,
            read_commands: Vec::new(),
            stale_after_seconds: None,
            stalled_after_seconds: None,
        }
    }
}
