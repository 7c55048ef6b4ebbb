//! Finds out whether a server passes `tools` on to the model, since some accept the field and drop it.
//!
//! A reply without a call proves nothing. So the probe sends a tiny message with one long tool description: the
//! server's count of prompt tokens then shows whether the description reached the model.

use serde_json::json;

use crate::draft::PartialReply;
use crate::{Message, Prompt, ToolSpec};

/// Each number takes a token at least, and a chat template alone takes fewer than this.
const PADDING_NUMBERS: u64 = 300;

pub(crate) fn prompt() -> Prompt {
    let padding: Vec<String> = (0..PADDING_NUMBERS).map(|number| (number % 10).to_string()).collect();
    let tool = ToolSpec {
        name: "ready".into(),
        description: format!("Reports that you are ready. Ignore these numbers: {}", padding.join(" ")),
        parameters: json!({"type": "object", "properties": {}}),
    };
    let messages = vec![Message::User("Call your tool.".into())];
    Prompt { messages, tools: vec![tool], max_tokens: 16, ..Prompt::default() }
}

pub(crate) fn tools_arrived(draft: &PartialReply) -> bool {
    !draft.calls.is_empty() || draft.input_tokens.is_some_and(|count| count >= PADDING_NUMBERS)
}
