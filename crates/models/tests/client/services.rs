use countersign_core::Usage;
use countersign_models::*;
use serde_json::json;

use crate::support::*;

fn at(url: &str, prompt: Prompt) -> Exchange {
    Exchange::new(&Model { url: url.into(), ..model() }, prompt, Quirks::default()).unwrap()
}

#[test]
fn the_address_chooses_the_endpoint() {
    for (address, endpoint) in [
        ("https://api.openai.com/v1", "https://api.openai.com/v1/responses"),
        ("https://api.openai.com/v1/chat/completions", "https://api.openai.com/v1/chat/completions"),
        ("http://127.0.0.1:9/openai/v1/responses/", "http://127.0.0.1:9/openai/v1/responses"),
        ("http://box.example:11434/v1", "http://box.example:11434/api/show"),
        ("http://box.example:11434/v1/chat/completions", "http://box.example:11434/v1/chat/completions"),
        ("http://127.0.0.1:9/ollama/api/chat", "http://127.0.0.1:9/ollama/api/show"),
    ] {
        assert_eq!(at(address, chat()).request().url, endpoint);
    }
    let ollama = Model { url: "http://127.0.0.1:9/api/chat".into(), ..model() };
    assert_eq!(list_models_request(&ollama).unwrap().url, "http://127.0.0.1:9/v1/models");
}

#[test]
fn a_choice_of_forms_becomes_one_object() {
    let form = |kind: &str, name: &str| json!({"properties": {"kind": {"const": kind}, name: {"type": "string"}}, "required": ["kind", name]});
    let defs = json!({"byPath": form("path", "path")});
    let mut prompt = with_tools();
    prompt.tools[0].parameters = json!({"$defs": defs, "oneOf": [{"$ref": "#/$defs/byPath"}, form("id", "id")]});
    assert_eq!(
        sent(&mut start(prompt))["tools"][0]["function"]["parameters"],
        json!({"$defs": defs, "type": "object", "required": ["kind"], "properties": {
            "kind": {"anyOf": [{"const": "path"}, {"const": "id"}]}, "path": {"type": "string"}, "id": {"type": "string"}}})
    );
}

#[test]
fn a_response_that_did_not_complete_says_why() {
    let outcome = |event| answer(&mut at("http://127.0.0.1:9/v1/responses", with_tools()), 200, &events(&[event]));
    let incomplete = |reason| json!({"type": "response.incomplete", "response": {"status": "incomplete", "incomplete_details": {"reason": reason}}});
    assert!(done(outcome(incomplete("max_output_tokens"))).cut_off);
    assert!(failed(outcome(incomplete("content_filter"))).message.contains("content_filter"));
    let busy = json!({"type": "response.failed", "response": {"error": {"code": "server_error", "message": "Busy"}}});
    assert_eq!(outcome(busy), ExchangeProgress::RetryAt(NOW.plus_seconds(1)));
    let full = json!({"type": "error", "code": "context_length_exceeded", "message": "Too long"});
    assert_eq!(failed(outcome(full)).kind, ModelErrorKind::ContextFull);
}

#[test]
fn a_whole_response_is_read_and_its_phase_goes_back() {
    let said =
        json!({"type": "message", "phase": "commentary", "content": [{"type": "output_text", "text": "Looking."}]});
    let call = json!({"type": "function_call", "id": "fc_1", "call_id": "c1", "name": "read", "arguments": "{}"});
    let body = json!({"object": "response", "status": "completed", "error": null, "output": [said, call],
                      "usage": {"input_tokens": 7, "input_tokens_details": {"cached_tokens": 4}, "output_tokens": 3}});
    let reply = done(answer(&mut at("http://127.0.0.1:9/responses", with_tools()), 200, &body.to_string()));
    assert_eq!(reply.usage, Usage { requests: 1, input: 7, cached: 4, output: 3 });
    assert_eq!(
        sent(&mut at("http://127.0.0.1:9/responses", after(reply)))["input"].as_array().unwrap()[2..],
        [
            json!({"role": "assistant", "content": "Looking.", "phase": "commentary"}),
            json!({"type": "function_call", "call_id": "c1", "name": "read", "arguments": "{}"}),
            json!({"type": "function_call_output", "call_id": "c1", "output": "hi"})
        ]
    );
}

#[test]
fn a_wait_that_is_named_in_the_body_is_kept() {
    let body =
        json!([{"error": {"code": 429, "message": "Quota", "details": [{"@type": "Help"}, {"retryDelay": "37.2s"}]}}]);
    assert_eq!(answer(&mut start(chat()), 429, &body.to_string()), ExchangeProgress::RetryAt(NOW.plus_seconds(38)));
}

/// As Ollama 0.24 describes a model that has no tools.
const SMALL: &str =
    r#"{"model_info":{"general.architecture":"llama","llama.context_length":8192},"capabilities":["completion"]}"#;

#[test]
fn ollama_says_whether_tools_must_be_prompted() {
    let mut exchange = at("http://127.0.0.1:9/api/chat", with_tools());
    assert_eq!(answer(&mut exchange, 200, SMALL), AGAIN);
    let body = sent(&mut exchange);
    assert!(body.get("tools").is_none() && body["format"]["anyOf"].is_array() && body["truncate"] == false);
    assert_eq!(body["options"], json!({"num_ctx": 8192, "num_predict": 100}));
    let full = answer(&mut exchange, 400, r#"{"error":"the input length exceeds the context length"}"#);
    assert_eq!(failed(full).kind, ModelErrorKind::ContextFull);
}

#[test]
fn ollama_is_not_sent_what_its_model_cannot_hold() {
    let long = Prompt { messages: vec![Message::User("lamp ".repeat(6_000))], ..chat() };
    assert_eq!(
        failed(answer(&mut at("http://127.0.0.1:9/api/chat", long), 200, SMALL)).kind,
        ModelErrorKind::ContextFull
    );
    let missing = answer(&mut at("http://127.0.0.1:9/api/chat", chat()), 404, r#"{"error":"model 'small' not found"}"#);
    assert_eq!(failed(missing).kind, ModelErrorKind::UnknownModel);
}
