//! A whole response from a model's API, saved as it came.

use countersign_core::json;
use serde_json::Value;

use crate::ImportError;

/// The reply in a chat-completion, Ollama or Anthropic response, or in one message of theirs.
pub(crate) fn reply_in(text: &str) -> Result<Option<String>, ImportError> {
    let Some(response) = text.trim_start().starts_with('{').then(|| json::parse(text).ok()).flatten() else {
        return Ok(None);
    };
    if super::is_plan(&response) {
        return Ok(None);
    }
    let choices: Vec<_> =
        response.get("choices").and_then(Value::as_array).map_or(vec![&response], |all| all.iter().collect());
    let mut replies = Vec::new();
    for choice in choices {
        let stopped_by =
            ["finish_reason", "stop_reason", "done_reason"].iter().find_map(|key| choice.get(key)?.as_str());
        if matches!(stopped_by, Some("length" | "max_tokens" | "content_filter")) {
            return Err(ImportError::new(
                "the response says that the reply was cut off; ask again, or allow more output tokens",
            ));
        }
        let message = choice.get("message").filter(|message| message.is_object()).unwrap_or(choice);
        let calls = message.get("tool_calls").and_then(Value::as_array).into_iter().flatten();
        let arguments = calls.filter_map(|call| call.pointer("/function/arguments")).map(Value::to_string);
        let mut said: Vec<_> = message.get("content").map(text_of).into_iter().chain(arguments).collect();
        said.retain(|text| !text.trim().is_empty());
        let reasoning = || ["reasoning_content", "reasoning"].iter().find_map(|key| message.get(key)?.as_str());
        let is_message = message.get("content").is_some() || message.get("reasoning_content").is_some();
        replies.extend(if said.is_empty() && is_message {
            reasoning().map(str::to_owned).into_iter().collect()
        } else {
            said
        });
    }
    Ok((!replies.is_empty()).then(|| replies.join("\n")))
}

fn text_of(content: &Value) -> String {
    let part = |part: &Value| {
        part.get("text").and_then(Value::as_str).map(str::to_owned).or_else(|| part.get("input").map(Value::to_string))
    };
    match content {
        Value::Array(parts) => parts.iter().filter_map(part).collect::<Vec<_>>().join("\n"),
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}
