//! What was asked of a model.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// Those that the model answered.
    pub requests: u32,
    pub input: u64,
    /// Those of the input tokens that the provider read from its cache.
    pub cached: u64,
    pub output: u64,
}

impl Usage {
    pub fn add(&mut self, more: Self) {
        self.requests = self.requests.saturating_add(more.requests);
        self.input = self.input.saturating_add(more.input);
        self.cached = self.cached.saturating_add(more.cached);
        self.output = self.output.saturating_add(more.output);
    }
}
