//! Reasoning that a provider wants back. It is kept in the echo of a reply's first call.
//!
//! Claude signs its thinking together with all that came before it, and refuses it after any of that has changed. So
//! signed thinking is marked with a digest of its conversation, and left out of any other.

use countersign_core::json;
use serde_json::{Value, json};

use crate::draft::PartialReply;
use crate::raw::Fields as _;
use crate::service::Service;
use crate::{Message, Prompt, ToolCall};

/// Anthropic's thinking blocks.
pub(crate) const BLOCKS: &str = "thinking";
/// OpenRouter's list, which may hold any provider's.
pub(crate) const DETAILS: &str = "reasoning_details";
/// The Responses API's encrypted items, and its label for the words beside the calls.
pub(crate) const ITEMS: &str = "reasoning_items";
pub(crate) const PHASE: &str = "phase";
/// Plain text, as from DeepSeek and Ollama.
pub(crate) const TEXT: &str = "reasoning_content";
const CONVERSATION: &str = "conversation";

/// `prompt` is the one that the draft answers.
pub(crate) fn keep(draft: &PartialReply, prompt: &Prompt, service: Service, echo: &mut Value) {
    if !draft.signed.is_empty() {
        let name = match service {
            Service::Anthropic => BLOCKS,
            Service::Responses => ITEMS,
            Service::Ollama | Service::HostedChat | Service::OtherChat => DETAILS,
        };
        echo.set(name, draft.signed.clone().into());
    }
    if draft.wants_reasoning_back && !draft.reasoning.is_empty() {
        echo.set(TEXT, draft.reasoning.as_str().into());
    }
    if let Some(phase) = &draft.phase {
        echo.set(PHASE, phase.as_str().into());
    }
    if is_bound(echo) {
        let digest =
            prompt.messages.iter().fold(opening_digest(prompt), |digest, message| followed_by(&digest, message));
        // A picture is shown for one turn, so no later conversation starts like this one.
        echo.set(CONVERSATION, if prompt.picture.is_some() { Value::Null } else { digest.into() });
    }
}

/// Removes the signed thinking that was made in another conversation, as before a compaction or an amendment.
pub(crate) fn drop_outdated(prompt: &mut Prompt) {
    if !prompt.past_calls().any(|call| is_bound(&call.echo)) {
        return;
    }
    let mut digest = opening_digest(prompt);
    for message in &mut prompt.messages {
        if let Message::Assistant { calls, .. } = message
            && let Some(first) = calls.first_mut()
            && is_bound(&first.echo)
            && first.echo.get(CONVERSATION).and_then(Value::as_str) != Some(&digest)
        {
            first.echo = Value::Null;
        }
        digest = followed_by(&digest, message);
    }
}

fn is_bound(echo: &Value) -> bool {
    let details = echo.get(DETAILS).and_then(Value::as_array);
    echo.get(BLOCKS).is_some() || details.into_iter().flatten().any(|detail| !detail.text("/signature").is_empty())
}

fn opening_digest(prompt: &Prompt) -> String {
    let tools: Vec<_> = prompt.tools.iter().map(|tool| json!([tool.name, tool.description, tool.parameters])).collect();
    json::digest(&json!([prompt.system, prompt.schema, tools]).to_string())
}

fn followed_by(digest: &str, message: &Message) -> String {
    json::digest(&json!([digest, message]).to_string())
}

impl ToolCall {
    /// The words in its echo, as opposed to signatures and encrypted data. They may repeat a secret.
    pub fn readable_reasoning(&self) -> String {
        let listed = |name: &str| self.echo.get(name).and_then(Value::as_array).into_iter().flatten();
        let mut texts = vec![self.echo.get(TEXT).and_then(Value::as_str).unwrap_or_default()];
        for part in listed(BLOCKS).chain(listed(DETAILS)).chain(listed(ITEMS).flat_map(|item| item.items("/summary"))) {
            texts.extend(["/thinking", "/text", "/summary"].map(|field| part.text(field)));
        }
        texts.join("\n")
    }
}
