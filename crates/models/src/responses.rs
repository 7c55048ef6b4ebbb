//! The wire format of OpenAI's Responses API. Nothing is stored there, so each request carries the whole conversation.

use serde_json::{Value, json};

use crate::conversation::CAPTION;
use crate::draft::{Ending, PartialReply, token_count};
use crate::quirks::Format;
use crate::raw::Fields as _;
use crate::{Message, Prompt, Quirks, ToolCall, ToolSpec, reasoning};

pub(crate) const PATH: &str = "responses";

/// It sets no limit on the output, since thinking counts towards that and each model allows a different one.
pub(crate) fn body(model: &str, prompt: &Prompt, quirks: &Quirks) -> String {
    let mut input = Vec::new();
    // JSON mode looks for the word "JSON" in the input, and not in `instructions`.
    if !prompt.system.is_empty() {
        input.push(json!({"role": "developer", "content": prompt.system}));
    }
    input.extend(prompt.messages.iter().flat_map(items));
    if let Some(url) = &prompt.picture {
        let picture = json!({"type": "input_image", "image_url": url, "detail": "auto"});
        input.push(json!({"role": "user", "content": [{"type": "input_text", "text": CAPTION}, picture]}));
    }
    let mut body = json!({"model": model, "stream": true, "store": false, "input": input});
    if !prompt.tools.is_empty() {
        body.set("tools", prompt.tools.iter().map(tool).collect());
    }
    if quirks.format_for(prompt) != Format::Unconstrained {
        body.set("text", json!({"format": {"type": "json_object"}}));
    }
    body.to_string()
}

/// Strict mode, which is the default here, would make every optional argument required.
fn tool(ToolSpec { name, description, parameters }: &ToolSpec) -> Value {
    json!({"type": "function", "name": name, "description": description, "parameters": parameters, "strict": false})
}

fn items(message: &Message) -> Vec<Value> {
    match message {
        Message::User(text) => vec![json!({"role": "user", "content": text})],
        Message::ToolResult { id, text } => {
            vec![json!({"type": "function_call_output", "call_id": id, "output": text})]
        }
        Message::Assistant { text, calls } => {
            let echo = calls.first().map_or(&Value::Null, |call| &call.echo);
            let mut items = echo.get(reasoning::ITEMS).and_then(Value::as_array).cloned().unwrap_or_default();
            if !text.is_empty() {
                let mut said = json!({"role": "assistant", "content": text});
                if let Some(phase) = echo.get(reasoning::PHASE) {
                    said.set("phase", phase.clone());
                }
                items.push(said);
            }
            for call in calls {
                let arguments = call.valid_arguments();
                items.push(
                    json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments}),
                );
            }
            items
        }
    }
}

/// Reads one event of a stream, or a whole response.
pub(crate) fn read(event: &Value, draft: &mut PartialReply) {
    match event.text("/type") {
        "response.output_text.delta" | "response.refusal.delta" => draft.text.push_str(event.text("/delta")),
        "response.output_item.done" => read_item(event.at("/item"), draft),
        "response.completed" | "response.incomplete" => read_ending(event.at("/response"), draft),
        "" if event.text("/object") == "response" => {
            for item in event.items("/output") {
                read_item(item, draft);
                if item.text("/type") == "message" {
                    draft.text.extend(
                        item.items("/content").iter().flat_map(|part| [part.text("/text"), part.text("/refusal")]),
                    );
                }
            }
            read_ending(event, draft);
        }
        _ => {}
    }
}

fn read_item(item: &Value, draft: &mut PartialReply) {
    match item.text("/type") {
        "function_call" => {
            let [id, name, arguments] = ["/call_id", "/name", "/arguments"].map(|field| item.text(field).to_owned());
            draft.calls.push((None, ToolCall { id, name, arguments, echo: Value::Null }));
        }
        // Without its content, an item refers to a stored one, and there is none.
        "reasoning" if !item.text("/encrypted_content").is_empty() => {
            let (id, summary, content) = (item.text("/id"), item.items("/summary"), item.text("/encrypted_content"));
            draft.signed.push(json!({"type": "reasoning", "id": id, "summary": summary, "encrypted_content": content}));
        }
        "message" => draft.phase = item.at("/phase").as_str().map(str::to_owned),
        _ => {}
    }
}

fn read_ending(response: &Value, draft: &mut PartialReply) {
    draft.input_tokens = token_count(response.at("/usage/input_tokens"));
    draft.cached_tokens = token_count(response.at("/usage/input_tokens_details/cached_tokens"));
    draft.output_tokens = token_count(response.at("/usage/output_tokens"));
    draft.ending = Some(match (response.text("/status"), response.text("/incomplete_details/reason")) {
        ("completed", _) => Ending::Complete,
        (_, "max_output_tokens") => Ending::CutOff,
        (status, "") => Ending::Stopped(status.to_owned()),
        (_, reason) => Ending::Stopped(reason.to_owned()),
    });
}
