//! A reply while it is arriving.

use serde_json::Value;

use crate::ToolCall;
use crate::ollama::Description;

#[derive(Default)]
pub(crate) struct PartialReply {
    pub(crate) text: String,
    pub(crate) reasoning: String,
    /// Each call, with the index by which the stream refers to it.
    pub(crate) calls: Vec<(Option<u64>, ToolCall)>,
    /// Signed reasoning, which the provider wants back with the calls.
    pub(crate) signed: Vec<Value>,
    /// The provider wants `reasoning` back too.
    pub(crate) wants_reasoning_back: bool,
    /// Whether the text is a remark or the answer, in the provider's word for it.
    pub(crate) phase: Option<String>,
    /// In place of a reply, when Ollama was asked about its model.
    pub(crate) description: Option<Description>,
    pub(crate) ending: Option<Ending>,
    pub(crate) input_tokens: Option<u64>,
    /// Those of the input tokens that the provider read from its cache.
    pub(crate) cached_tokens: Option<u64>,
    pub(crate) output_tokens: Option<u64>,
}

pub(crate) enum Ending {
    Complete,
    CutOff,
    /// The provider stopped the model, for this reason.
    Stopped(String),
}

impl PartialReply {
    /// The latest call with this index.
    pub(crate) fn call(&mut self, index: Option<u64>) -> Option<&mut ToolCall> {
        self.calls.iter_mut().rev().find(|(known, _)| index.is_none() || *known == index).map(|(_, call)| call)
    }

    pub(crate) fn bytes(&self) -> usize {
        let calls: usize = self.calls.iter().map(|(_, call)| call.name.len() + call.arguments.len()).sum();
        self.text.len() + self.reasoning.len() + calls
    }
}

/// Some servers report zero in place of a count.
pub(crate) fn token_count(reported: &Value) -> Option<u64> {
    reported.as_u64().filter(|count| *count > 0)
}
