use countersign_core::Usage;
use countersign_models::*;
use serde_json::{Value, json};

use crate::support::*;

fn start(prompt: Prompt) -> Exchange {
    Exchange::new(&Model { api: Api::Anthropic, ..model() }, prompt, Quirks::default()).unwrap()
}

fn turn(stop_reason: &str) -> Vec<Value> {
    let begin =
        |index: u8, block: Value| json!({"type": "content_block_start", "index": index, "content_block": block});
    let more = |index: u8, delta: Value| json!({"type": "content_block_delta", "index": index, "delta": delta});
    vec![
        json!({"type": "message_start", "message": {"usage": {"input_tokens": 10, "cache_read_input_tokens": 90}}}),
        begin(0, json!({"type": "thinking", "thinking": ""})),
        more(0, json!({"type": "thinking_delta", "thinking": "Hm"})),
        more(0, json!({"type": "signature_delta", "signature": "c2ln"})),
        json!({"type": "ping"}),
        begin(1, json!({"type": "text", "text": ""})),
        more(1, json!({"type": "text_delta", "text": "Looking."})),
        begin(2, json!({"type": "tool_use", "id": "t1", "name": "read", "input": {}})),
        more(2, json!({"type": "input_json_delta", "partial_json": "{\"path\": "})),
        more(2, json!({"type": "input_json_delta", "partial_json": "\"a\"}"})),
        begin(3, json!({"type": "tool_use", "id": "t2", "name": "list", "input": {}})),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 30}}),
        json!({"type": "message_stop"}),
    ]
}

#[test]
fn a_picture_follows_the_results_of_the_last_turn() {
    let picture = Some("data:image/jpeg;base64,QUJD".to_owned());
    let messages = vec![Message::ToolResult { id: "a".into(), text: "Taken".into() }];
    let request = start(Prompt { messages, picture, ..Prompt::default() }).request();
    let body: Value = serde_json::from_str(&request.body).unwrap();
    let blocks = &body["messages"][0]["content"];
    assert_eq!(blocks[0]["type"], "tool_result");
    assert_eq!(
        blocks[1],
        json!({"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": "QUJD"}})
    );
}

#[test]
fn a_turn_with_calls_is_read_and_sent_back() {
    let reply = done(answer(&mut start(with_tools()), 200, &events(&turn("tool_use"))));
    assert_eq!(calls(&reply), [("read", r#"{"path": "a"}"#), ("list", "{}")]);
    assert_eq!((&*reply.reasoning, reply.usage), ("Hm", Usage { requests: 1, input: 100, cached: 90, output: 30 }));

    let result = |id: &str| json!({"type": "tool_result", "tool_use_id": id, "content": "hi"});
    let mut last = result("t2");
    last["cache_control"] = json!({"type": "ephemeral"});
    assert_eq!(
        sent(&mut start(after(reply))),
        json!({"model": "small", "stream": true, "max_tokens": 24_100,
            "system": [{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}],
            "tools": [{"name": "read", "description": "Reads a file.", "input_schema": with_tools().tools[0].parameters}],
            "messages": [
                {"role": "user", "content": [{"type": "text", "text": "Read a.txt"}]},
                {"role": "assistant", "content": [
                    {"type": "thinking", "thinking": "Hm", "signature": "c2ln"},
                    {"type": "text", "text": "Looking."},
                    {"type": "tool_use", "id": "t1", "name": "read", "input": {"path": "a"}},
                    {"type": "tool_use", "id": "t2", "name": "list", "input": {}}]},
                {"role": "user", "content": [result("t1"), last]}]})
    );
}

#[test]
fn the_request_has_anthropics_headers() {
    let request = start(chat()).request();
    assert_eq!(request.url, "http://127.0.0.1:9/v1/messages");
    let wanted = [
        ("x-api-key", KEY),
        ("anthropic-version", "2023-06-01"),
        ("anthropic-dangerous-direct-browser-access", "true"),
    ];
    for (name, value) in wanted {
        assert!(request.headers.contains(&(name.into(), value.into())), "{name}");
    }
}

#[test]
fn unfinished_turns_are_told_apart() {
    let outcome = |sent: &[Value]| answer(&mut start(with_tools()), 200, &events(sent));
    assert!(done(outcome(&turn("max_tokens"))).cut_off);
    assert!(failed(outcome(&turn("refusal"))).message.contains("refusal"));
    let mut partial = turn("tool_use")[..10].to_vec();
    assert_eq!(outcome(&partial), ExchangeProgress::RetryAt(NOW.plus_seconds(1)));
    partial.push(json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}));
    assert_eq!(outcome(&partial), ExchangeProgress::RetryAt(NOW.plus_seconds(1)));
}

#[test]
fn a_plain_message_keeps_its_input_as_written() {
    let body = r#"{"type":"message","stop_reason":"tool_use","content":[{"type":"text","text":"Ok"},
        {"type":"tool_use","id":"t","name":"read","input":{"z":1, "z":2}}]}"#;
    assert_eq!(calls(&done(answer(&mut start(with_tools()), 200, body))), [("read", r#"{"z":1, "z":2}"#)]);
}

#[test]
fn a_schema_goes_in_the_prompt() {
    let body = sent(&mut start(with_schema()));
    assert!(body.get("output_config").is_none() && body["system"][0]["text"].as_str().unwrap().ends_with(SCHEMA));
}

#[test]
fn thinking_is_left_out_once_anything_before_it_has_changed() {
    let has_thinking = |first: Prompt, change: fn(&mut Prompt)| {
        let mut next = after(done(answer(&mut start(first), 200, &events(&turn("tool_use")))));
        change(&mut next);
        start(next).request().body.contains("c2ln")
    };
    assert!(has_thinking(with_tools(), |_| {}));
    assert!(!has_thinking(with_tools(), |prompt| prompt.system.push('!')));
    assert!(!has_thinking(with_tools(), |prompt| prompt.tools[0].description.push('!')));
    assert!(!has_thinking(with_tools(), |prompt| prompt.messages[0] = Message::User("Read b.txt".into())));
    assert!(!has_thinking(Prompt { picture: Some("data:image/png;base64,QUJD".into()), ..with_tools() }, |_| {}));
}
