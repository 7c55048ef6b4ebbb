//! The wire format of Anthropic's Messages API.

use serde_json::{Value, json};

use crate::conversation::{CAPTION, THINKING_TOKENS};
use crate::draft::{Ending, PartialReply, token_count};
use crate::raw::{self, Fields as _};
use crate::{Message, Prompt, ToolCall, ToolSpec, reasoning};

pub(crate) const PATH: &str = "messages";

/// A reply's schema is in the prompt, since `output_config` cannot describe an object whose keys are free.
pub(crate) fn body(model: &str, prompt: &Prompt) -> String {
    let mut body =
        json!({"model": model, "stream": true, "max_tokens": prompt.max_tokens.saturating_add(THINKING_TOKENS)});
    let mut turns = turns(prompt);
    // Nothing is cached unless it is marked. The first mark outlives a compaction.
    if let Some(last) = turns.last_mut().and_then(|(_, blocks)| blocks.last_mut()) {
        last.set("cache_control", json!({"type": "ephemeral"}));
    }
    body.set("messages", turns.into_iter().map(|(role, content)| json!({"role": role, "content": content})).collect());
    if !prompt.system.is_empty() {
        body.set("system", json!([{"type": "text", "text": prompt.system, "cache_control": {"type": "ephemeral"}}]));
    }
    if !prompt.tools.is_empty() {
        body.set("tools", prompt.tools.iter().map(tool).collect());
    }
    body.to_string()
}

fn tool(ToolSpec { name, description, parameters }: &ToolSpec) -> Value {
    json!({"name": name, "description": description, "input_schema": parameters})
}

/// Roles alternate, and the results of one turn's calls share the next turn.
fn turns(prompt: &Prompt) -> Vec<(&'static str, Vec<Value>)> {
    let mut turns: Vec<(&str, Vec<Value>)> = Vec::new();
    let role = |message: &Message| if matches!(message, Message::Assistant { .. }) { "assistant" } else { "user" };
    let picture = prompt.picture.as_deref().and_then(|url| url.strip_prefix("data:")?.split_once(";base64,"));
    let picture = picture.map(|(media_type, data)| {
        let image = json!({"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}});
        ("user", vec![image, json!({"type": "text", "text": CAPTION})])
    });
    for (role, blocks) in prompt.messages.iter().map(|message| (role(message), blocks(message))).chain(picture) {
        match turns.last_mut() {
            Some((last, content)) if *last == role => content.extend(blocks),
            _ if blocks.is_empty() => {}
            _ => turns.push((role, blocks)),
        }
    }
    turns
}

fn blocks(message: &Message) -> Vec<Value> {
    // The API refuses a blank text block.
    let text_block = |text: &str| (!text.trim().is_empty()).then(|| json!({"type": "text", "text": text}));
    match message {
        Message::User(text) => text_block(text).into_iter().collect(),
        Message::ToolResult { id, text } => vec![json!({"type": "tool_result", "tool_use_id": id, "content": text})],
        Message::Assistant { text, calls } => {
            let thinking =
                calls.iter().filter_map(|call| call.echo.get(reasoning::BLOCKS)?.as_array()).flatten().cloned();
            let uses = calls.iter().map(|call| {
                let input = raw::object(&call.arguments).unwrap_or_else(|| json!({}));
                json!({"type": "tool_use", "id": call.id, "name": call.name, "input": input})
            });
            thinking.chain(text_block(text)).chain(uses).collect()
        }
    }
}

/// Reads one event of a stream, or a whole response. `source` is the text that `event` was parsed from.
pub(crate) fn read(event: &Value, source: &str, draft: &mut PartialReply) {
    let index = event.at("/index").as_u64();
    match event.text("/type") {
        "message_start" => read_usage(event.at("/message/usage"), draft),
        "content_block_start" => {
            let source = raw::member(source, &["content_block"]).unwrap_or_default();
            start_block(event.at("/content_block"), source, index, draft);
        }
        "content_block_delta" => continue_block(event.at("/delta"), index, draft),
        "message_delta" => {
            read_usage(event.at("/usage"), draft);
            read_ending(event.text("/delta/stop_reason"), draft);
        }
        "message" => {
            let mut sources = raw::parts(raw::member(source, &["content"]).unwrap_or_default());
            for block in event.items("/content") {
                start_block(block, sources.next().unwrap_or_default(), None, draft);
            }
            read_usage(event.at("/usage"), draft);
            read_ending(event.text("/stop_reason"), draft);
        }
        // The API may add event types at any time.
        _ => {}
    }
}

fn start_block(block: &Value, source: &str, index: Option<u64>, draft: &mut PartialReply) {
    match block.text("/type") {
        "text" => draft.text.push_str(block.text("/text")),
        "thinking" | "redacted_thinking" => {
            draft.reasoning.push_str(block.text("/thinking"));
            draft.signed.push(block.clone());
        }
        "tool_use" => {
            // In a stream the input starts as an empty placeholder.
            let given = block.at("/input").as_object().is_some_and(|input| !input.is_empty());
            let arguments = if given { raw::member(source, &["input"]).unwrap_or(source) } else { "" };
            let (id, name) = (block.text("/id").into(), block.text("/name").into());
            draft.calls.push((index, ToolCall { id, name, arguments: arguments.into(), echo: Value::Null }));
        }
        _ => {}
    }
}

fn continue_block(delta: &Value, index: Option<u64>, draft: &mut PartialReply) {
    draft.text.push_str(delta.text("/text"));
    draft.reasoning.push_str(delta.text("/thinking"));
    if let Some(call) = draft.call(index) {
        call.arguments.push_str(delta.text("/partial_json"));
    }
    for field in ["thinking", "signature"] {
        if let (Some(Value::String(more)), Some(block)) = (delta.get(field), draft.signed.last_mut()) {
            match block.get_mut(field) {
                Some(Value::String(text)) => text.push_str(more),
                _ => block.set(field, more.as_str().into()),
            }
        }
    }
}

fn read_usage(usage: &Value, draft: &mut PartialReply) {
    let inputs = ["/input_tokens", "/cache_creation_input_tokens", "/cache_read_input_tokens"];
    let input = inputs.into_iter().filter_map(|field| token_count(usage.at(field))).reduce(u64::saturating_add);
    draft.input_tokens = input.max(draft.input_tokens);
    draft.cached_tokens = token_count(usage.at("/cache_read_input_tokens")).or(draft.cached_tokens);
    draft.output_tokens = token_count(usage.at("/output_tokens")).or(draft.output_tokens);
}

fn read_ending(reason: &str, draft: &mut PartialReply) {
    draft.ending = Some(match reason {
        "" => return,
        "max_tokens" | "model_context_window_exceeded" | "pause_turn" => Ending::CutOff,
        "refusal" | "schema_enforcement_failed" => Ending::Stopped(reason.to_owned()),
        _ => Ending::Complete,
    });
}
