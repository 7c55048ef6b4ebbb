//! Writes sample requests into a TypeScript file, which `npm run types` holds to each vendor's own published types.
//! `UPDATE_SNAPSHOTS=1` writes it afresh.

use std::path::Path;

use countersign_models::*;
use serde_json::{Value, json};

use crate::support::*;

const HEADING: &str = r#"// Generated from the requests of crates/models. Run its tests with UPDATE_SNAPSHOTS=1 to write it afresh.
import type { MessageCreateParamsStreaming } from "@anthropic-ai/sdk/resources/messages";
import type { ChatRequest, Message, ToolCall } from "ollama";
import type { ChatCompletionCreateParamsStreaming } from "openai/resources/chat/completions";
import type { ResponseCreateParamsStreaming } from "openai/resources/responses/responses";

// Ollama's server takes four fields that its TypeScript client does not list. They are in its api/types.go.
type OllamaMessage = Omit<Message, "tool_calls"> & { tool_call_id?: string; tool_calls?: (ToolCall & { id?: string })[] };
type OllamaRequest = Omit<ChatRequest, "messages"> & { shift?: boolean; truncate?: boolean; messages: OllamaMessage[] };
"#;

const OLLAMA_MODEL: &str = r#"{"model_info":{},"capabilities":["completion","tools","thinking"]}"#;

/// A request for a reply under a schema, and one with tools that follows the given reply and has a picture.
fn samples(api: Api, url: &str, reply: &str) -> [Value; 2] {
    let start = |prompt| {
        let mut exchange =
            Exchange::new(&Model { api, url: url.into(), ..model() }, prompt, Quirks::default()).unwrap();
        if url.ends_with("/api/chat") {
            assert_eq!(answer(&mut exchange, 200, OLLAMA_MODEL), AGAIN);
        }
        exchange
    };
    let reply = done(answer(&mut start(with_tools()), 200, reply));
    assert_eq!(calls(&reply), [("read", "{}")]);
    let later = Prompt { picture: Some("data:image/jpeg;base64,QUJD".into()), ..after(reply) };
    [sent(&mut start(with_schema())), sent(&mut start(later))]
}

fn declaration(name: &str, kind: &str, requests: [Value; 2]) -> String {
    let [first, second] = requests;
    format!("\nexport const {name}: {kind}[] = [\n  {first},\n  {second},\n];\n")
}

#[test]
fn the_requests_that_are_held_to_the_vendors_types_are_current() {
    let messages = json!({"type": "message", "stop_reason": "tool_use", "content": [
        {"type": "thinking", "thinking": "Hm", "signature": "c2ln"},
        {"type": "redacted_thinking", "data": "c2ln"},
        {"type": "text", "text": "Looking."},
        {"type": "tool_use", "id": "t1", "name": "read", "input": {}}]});
    let responses = json!({"object": "response", "status": "completed", "error": null, "output": [
        {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2ln"},
        {"type": "message", "phase": "commentary", "content": [{"type": "output_text", "text": "Looking."}]},
        {"type": "function_call", "id": "fc_1", "call_id": "c1", "name": "read", "arguments": "{}"}]});
    let call = json!({"index": 0, "id": "c1", "function": {"name": "read", "arguments": "{}"}});
    let chat = stream(&[json!({"content": "Looking.", "tool_calls": [call]})], "tool_calls");
    let ollama = json!({"done": true, "done_reason": "stop", "message": {
        "thinking": "Hm", "content": "Looking.", "tool_calls": [{"function": {"name": "read", "arguments": {}}}]}});

    let made = [
        HEADING.to_owned(),
        declaration(
            "messages",
            "MessageCreateParamsStreaming",
            samples(Api::Anthropic, "http://127.0.0.1:9/v1", &messages.to_string()),
        ),
        declaration(
            "responses",
            "ResponseCreateParamsStreaming",
            samples(Api::OpenAi, "http://127.0.0.1:9/v1/responses", &responses.to_string()),
        ),
        declaration(
            "chat",
            "ChatCompletionCreateParamsStreaming",
            samples(Api::OpenAi, "http://127.0.0.1:9/v1", &chat),
        ),
        declaration(
            "ollama",
            "OllamaRequest",
            samples(Api::OpenAi, "http://127.0.0.1:9/api/chat", &format!("{ollama}\n")),
        ),
    ]
    .concat();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/services/requests.ts");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&path, &made).unwrap();
    }
    assert_eq!(std::fs::read_to_string(&path).unwrap(), made, "run again with UPDATE_SNAPSHOTS=1");
}
