//! The wire format of Ollama's own API. Left to itself, Ollama uses a small context and drops what does not fit.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::ModelErrorKind::ContextFull;
use crate::conversation::{CAPTION, THINKING_TOKENS};
use crate::draft::{Ending, PartialReply, token_count};
use crate::quirks::Format;
use crate::raw::{self, Fields as _};
use crate::{Message, ModelError, Prompt, Quirks, ToolCall, openai, reasoning};

pub(crate) const PATH: &str = "api/chat";
pub(crate) const DESCRIPTION_PATH: &str = "api/show";

/// Memory is set aside for all of the context, so a model's whole one may not fit the machine.
const USUAL_CONTEXT: u32 = 32_768;
const COMPACT_CONTEXT: u32 = 8_192;
/// Fewer than most text has, to be on the safe side.
const BYTES_PER_TOKEN: usize = 3;

/// What Ollama says of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Description {
    /// The most tokens that it was made for.
    context: Option<u32>,
    pub(crate) has_tools: bool,
    thinks: bool,
}

impl Description {
    /// It is the same for every request, since a change makes Ollama load the model again.
    fn context_for(self, prompt: &Prompt) -> u32 {
        let wanted = prompt.window.unwrap_or(if prompt.compact { COMPACT_CONTEXT } else { USUAL_CONTEXT });
        wanted.min(self.context.unwrap_or(u32::MAX))
    }

    /// Older versions of Ollama cannot be told to refuse such a prompt themselves.
    pub(crate) fn require_room(self, prompt: &Prompt) -> Result<(), ModelError> {
        let context = self.context_for(prompt);
        let needed = prompt.bytes().div_ceil(BYTES_PER_TOKEN) + prompt.max_tokens.min(context / 8) as usize;
        if needed <= context as usize {
            return Ok(());
        }
        Err(ContextFull.because(format!(
            "The conversation needs about {needed} tokens, and the model's context holds {context}. \
             Shorten the request, set a larger window or choose a model with a larger context."
        )))
    }
}

pub(crate) fn description_body(model: &str) -> String {
    json!({"model": model}).to_string()
}

pub(crate) fn body(model: &str, prompt: &Prompt, quirks: &Quirks, description: Description) -> String {
    let thinking = if description.thinks { THINKING_TOKENS } else { 0 };
    let mut options =
        json!({"num_ctx": description.context_for(prompt), "num_predict": prompt.max_tokens.saturating_add(thinking)});
    if prompt.compact {
        options.set("temperature", 0.into());
    }
    let mut body = json!({"model": model, "stream": true, "truncate": false, "shift": false, "options": options});
    body.set("messages", messages(prompt).into());
    if !prompt.tools.is_empty() {
        body.set("tools", prompt.tools.iter().map(openai::tool).collect());
    }
    match (&prompt.schema, quirks.format_for(prompt)) {
        (Some(schema), Format::JsonSchema) => raw::with_member(&body, "format", schema),
        _ => body.to_string(),
    }
}

fn messages(prompt: &Prompt) -> Vec<Value> {
    let mut messages = Vec::new();
    if !prompt.system.is_empty() {
        messages.push(json!({"role": "system", "content": prompt.system}));
    }
    let mut open_calls: &[ToolCall] = &[];
    for message in &prompt.messages {
        messages.push(match message {
            Message::User(text) => json!({"role": "user", "content": text}),
            Message::ToolResult { id, text } => {
                let name = open_calls.iter().find(|call| call.id == *id).map_or("", |call| &call.name);
                json!({"role": "tool", "tool_call_id": id, "tool_name": name, "content": text})
            }
            Message::Assistant { text, calls } => {
                open_calls = calls;
                let mut said = json!({"role": "assistant", "content": text});
                if let Some(first) = calls.first() {
                    said.set("tool_calls", calls.iter().map(past_call).collect());
                    said.set("thinking", first.echo.get(reasoning::TEXT).cloned().unwrap_or("".into()));
                }
                said
            }
        });
    }
    if let Some((_, data)) = prompt.picture.as_deref().and_then(|url| url.split_once(";base64,")) {
        messages.push(json!({"role": "user", "content": CAPTION, "images": [data]}));
    }
    messages
}

fn past_call(call: &ToolCall) -> Value {
    let arguments = raw::object(&call.arguments).unwrap_or_else(|| json!({}));
    json!({"id": call.id, "function": {"name": call.name, "arguments": arguments}})
}

/// Reads one line of a stream, or a model's description. `source` is the text that `line` was parsed from.
pub(crate) fn read(line: &Value, source: &str, draft: &mut PartialReply) {
    if line.get("model_info").or(line.get("capabilities")).is_some() {
        (draft.description, draft.ending) = (Some(read_description(line)), Some(Ending::Complete));
        return;
    }
    draft.text.push_str(line.text("/message/content"));
    draft.reasoning.push_str(line.text("/message/thinking"));
    draft.wants_reasoning_back = true;
    let calls = raw::member(source, &["message"]).and_then(|message| raw::member(message, &["tool_calls"]));
    for (call, source) in line.items("/message/tool_calls").iter().zip(raw::parts(calls.unwrap_or_default())) {
        let arguments = raw::member(source, &["function"]).and_then(|function| raw::member(function, &["arguments"]));
        let (id, name) = (call.text("/id").to_owned(), call.text("/function/name").to_owned());
        draft
            .calls
            .push((None, ToolCall { id, name, arguments: arguments.unwrap_or(source).to_owned(), echo: Value::Null }));
    }
    if line.at("/done") == true {
        draft.input_tokens = token_count(line.at("/prompt_eval_count"));
        draft.output_tokens = token_count(line.at("/eval_count"));
        draft.ending = Some(if line.text("/done_reason") == "length" { Ending::CutOff } else { Ending::Complete });
    }
}

fn read_description(answer: &Value) -> Description {
    let facts = answer.at("/model_info");
    let context = facts.get(format!("{}.context_length", facts.text("/general.architecture"))).and_then(Value::as_u64);
    let can = |ability: &str| answer.items("/capabilities").iter().any(|listed| listed == ability);
    Description {
        context: context.and_then(|tokens| u32::try_from(tokens).ok()),
        has_tools: can("tools"),
        thinks: can("thinking"),
    }
}
