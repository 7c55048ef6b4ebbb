//! The wire format of OpenAI's Chat Completions, as it and compatible servers speak it.

use serde_json::{Value, json};

use crate::conversation::CAPTION;
use crate::draft::{Ending, PartialReply, token_count};
use crate::quirks::Format;
use crate::raw::{self, Fields as _};
use crate::service::Service;
use crate::{Message, Prompt, Quirks, ToolCall, ToolSpec, reasoning};

pub(crate) const PATH: &str = "chat/completions";

pub(crate) fn body(model: &str, prompt: &Prompt, quirks: &Quirks, service: Service, stream: bool) -> String {
    let system = (!prompt.system.is_empty()).then(|| json!({"role": "system", "content": prompt.system}));
    let picture = prompt.picture.iter().map(|url| {
        json!({"role": "user", "content": [{"type": "text", "text": CAPTION}, {"type": "image_url", "image_url": {"url": url}}]})
    });
    let has_reasoning = prompt.past_calls().any(|call| call.echo.get(reasoning::TEXT).is_some());
    let turns = prompt.messages.iter().map(|turn| message(turn, has_reasoning));
    let messages: Value = system.into_iter().chain(turns).chain(picture).collect();
    let mut body = json!({"model": model, "stream": stream});
    body.set("messages", messages);
    // A provider's own limit leaves room for thinking, while a local server may have none.
    if service == Service::OtherChat {
        let name = if quirks.max_completion_tokens { "max_completion_tokens" } else { "max_tokens" };
        body.set(name, prompt.max_tokens.into());
    }
    if stream && !quirks.no_stream_options {
        body.set("stream_options", json!({"include_usage": true}));
    }
    if prompt.compact && service == Service::OtherChat && !quirks.no_temperature {
        body.set("temperature", 0.into());
    }
    if !prompt.tools.is_empty() {
        body.set("tools", prompt.tools.iter().map(tool).collect());
    }
    let schema = prompt.schema.as_deref().unwrap_or_default();
    let format = match quirks.format_for(prompt) {
        Format::JsonSchema => {
            format!(r#"{{"type":"json_schema","json_schema":{{"name":"reply","strict":false,"schema":{schema}}}}}"#)
        }
        Format::ObjectWithSchema => format!(r#"{{"type":"json_object","schema":{schema}}}"#),
        Format::Object => r#"{"type":"json_object"}"#.to_owned(),
        Format::Unconstrained => return body.to_string(),
    };
    raw::with_member(&body, "response_format", &format)
}

pub(crate) fn tool(ToolSpec { name, description, parameters }: &ToolSpec) -> Value {
    json!({"type": "function", "function": {"name": name, "description": description, "parameters": parameters}})
}

/// Once one turn has reasoning as text, DeepSeek wants that field on all of them.
fn message(message: &Message, has_reasoning: bool) -> Value {
    match message {
        Message::User(text) => json!({"role": "user", "content": text}),
        Message::ToolResult { id, text } => json!({"role": "tool", "tool_call_id": id, "content": text}),
        Message::Assistant { text, calls } => {
            let mut message = json!({"role": "assistant", "content": text});
            if let Some(first) = calls.first() {
                message.set("tool_calls", calls.iter().map(past_call).collect());
                if let Some(signed) = first.echo.get(reasoning::DETAILS) {
                    message.set("reasoning_details", signed.clone());
                }
            }
            if has_reasoning {
                let thought = calls.first().and_then(|call| call.echo.get(reasoning::TEXT));
                message.set("reasoning_content", thought.cloned().unwrap_or("".into()));
            }
            message
        }
    }
}

fn past_call(call: &ToolCall) -> Value {
    let arguments = call.valid_arguments();
    let mut sent = json!({"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}});
    if let Some(extra) = call.echo.get("extra_content") {
        sent.set("extra_content", extra.clone());
    }
    sent
}

/// Reads one event of a stream, or a whole response. `source` is the text that `event` was parsed from.
pub(crate) fn read(event: &Value, source: &str, draft: &mut PartialReply) {
    draft.input_tokens = token_count(event.at("/usage/prompt_tokens")).or(draft.input_tokens);
    // DeepSeek and llama.cpp have names of their own for it.
    let cached = ["/usage/prompt_tokens_details/cached_tokens", "/usage/prompt_cache_hit_tokens", "/timings/cache_n"];
    draft.cached_tokens = cached.into_iter().find_map(|field| token_count(event.at(field))).or(draft.cached_tokens);
    draft.output_tokens = token_count(event.at("/usage/completion_tokens")).or(draft.output_tokens);

    let choice = event.at("/choices/0");
    let whole = !choice.at("/delta").is_object() && choice.at("/message").is_object();
    let field = if whole { "message" } else { "delta" };
    let part = choice.get(field).unwrap_or(&Value::Null);
    draft.text.push_str(part.text("/content"));
    draft.text.extend(part.items("/content").iter().map(|block| block.text("/text")));
    draft.text.push_str(part.text("/refusal"));
    draft.reasoning.push_str(part.at("/reasoning_content").as_str().unwrap_or(part.text("/reasoning")));
    draft.wants_reasoning_back |= part.at("/reasoning_content").is_string();
    part.items("/reasoning_details").iter().for_each(|detail| read_detail(detail, draft));

    let mut sources = call_sources(source, field, part);
    for piece in part.items("/tool_calls") {
        read_call(piece, sources.next().unwrap_or_default(), whole, draft);
    }
    draft.ending = match choice.text("/finish_reason") {
        "" if !whole => return,
        "length" | "model_length" | "max_tokens" => Some(Ending::CutOff),
        reason @ ("content_filter" | "error" | "abort" | "insufficient_system_resource") => {
            Some(Ending::Stopped(reason.to_owned()))
        }
        _ => Some(Ending::Complete),
    };
}

/// Text comes in pieces, with its signature in the last, and must go back whole.
fn read_detail(piece: &Value, draft: &mut PartialReply) {
    let field = match piece.text("/type") {
        "reasoning.text" => "text",
        "reasoning.summary" => "summary",
        _ => return draft.signed.push(piece.clone()),
    };
    let is_continued = |open: &&mut Value| open.at("/type") == piece.at("/type") && open.text("/signature").is_empty();
    let Some(open) = draft.signed.last_mut().filter(is_continued) else { return draft.signed.push(piece.clone()) };
    for (name, value) in piece.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        match (open.get_mut(name), value) {
            (Some(Value::String(text)), Value::String(more)) if name == field => text.push_str(more),
            _ => open.set(name, value.clone()),
        }
    }
}

/// The text of each entry of `tool_calls`.
fn call_sources<'a>(source: &'a str, field: &str, part: &Value) -> impl Iterator<Item = &'a str> + use<'a> {
    let calls = part.get("tool_calls").and_then(|_| {
        let choice = raw::parts(raw::member(source, &["choices"])?).next()?;
        raw::member(raw::member(choice, &[field])?, &["tool_calls"])
    });
    raw::parts(calls.unwrap_or_default())
}

fn read_call(piece: &Value, source: &str, whole: bool, draft: &mut PartialReply) {
    let (index, id, name) = (piece.at("/index").as_u64(), piece.text("/id"), piece.text("/function/name"));
    let arguments = match piece.at("/function/arguments") {
        Value::String(text) => text,
        Value::Null => "",
        _ => raw::member(source, &["function"])
            .and_then(|function| raw::member(function, &["arguments"]))
            .unwrap_or(source),
    };
    // Gemini leaves out the index, and other servers give every call index 0 or repeat the name in each piece.
    let starts_another = |open: &ToolCall| match (id, name) {
        _ if open.name.is_empty() => false,
        ("", "") => open.id.is_empty() && starts_second_object(&open.arguments, arguments),
        ("", _) => index.is_none() || name != open.name || starts_second_object(&open.arguments, arguments),
        _ => !name.is_empty() && id != open.id,
    };
    match draft.call(index).filter(|_| !whole) {
        Some(open) if !starts_another(open) => {}
        open => {
            // A second call to the same tool shows only at its arguments, which may come after its name.
            let name = open.filter(|_| name.is_empty()).map(|open| open.name.clone()).unwrap_or_default();
            draft.calls.push((index, ToolCall { name, ..ToolCall::default() }));
        }
    }
    let Some(call) = draft.call(index) else { return };
    for (known, given) in [(&mut call.id, id), (&mut call.name, name)] {
        if known.is_empty() {
            known.push_str(given);
        }
    }
    call.arguments.push_str(arguments);
    if let Some(extra) = piece.get("extra_content").filter(|extra| extra.is_object()) {
        call.echo.set("extra_content", extra.clone());
    }
}

fn starts_second_object(so_far: &str, more: &str) -> bool {
    more.trim_start().starts_with('{') && so_far.trim_end().ends_with('}') && raw::split_value(so_far).is_some()
}
