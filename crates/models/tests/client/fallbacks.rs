use countersign_models::*;
use serde_json::json;

use crate::support::*;

/// llama-cpp-python answers this with status 500.
const NO_JSON_SCHEMA: &str = "1 validation error:\n  {'type': 'literal_error', 'loc': ('body', 'response_format', 'type'), \
    'msg': \"Input should be 'text' or 'json_object'\", 'input': 'json_schema'}";

#[test]
fn the_format_steps_down_and_keeps_the_schemas_key_order() {
    let mut exchange = start(with_schema());
    assert!(exchange.request().body.contains(&format!(r#""strict":false,"schema":{SCHEMA}"#)));
    assert_eq!(refuse(&mut exchange, 500, NO_JSON_SCHEMA), AGAIN);
    assert!(exchange.request().body.contains(&format!(r#"{{"type":"json_object","schema":{SCHEMA}}}"#)));
    assert_eq!(refuse(&mut exchange, 400, "Unknown parameter: 'response_format.schema'."), AGAIN);
    let body = sent(&mut exchange);
    assert_eq!(body["response_format"], json!({"type": "json_object"}));
    assert!(body["messages"][0]["content"].as_str().unwrap().ends_with(SCHEMA));
    assert_eq!(refuse(&mut exchange, 400, "response_format is not supported"), AGAIN);
    assert_eq!(sent(&mut exchange).get("response_format"), None);

    failed(refuse(&mut exchange, 400, "response_format is not supported"));
    assert_eq!(exchange.quirks(), &Quirks::default(), "what led to no reply is not kept");
}

#[test]
fn refused_parameters_are_dropped_and_remembered() {
    let chat = || Prompt { compact: true, ..chat() };
    let mut exchange = start(chat());
    let messages = json!([{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Read a.txt"}]);
    assert_eq!(
        sent(&mut exchange),
        json!({"model": "small", "messages": messages, "stream": true, "max_tokens": 100, "temperature": 0,
            "stream_options": {"include_usage": true}})
    );
    for complaint in [
        "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
        "Unsupported value: 'temperature' does not support 0 with this model.",
        "Unrecognized request argument supplied: stream_options",
    ] {
        assert_eq!(refuse(&mut exchange, 400, complaint), AGAIN);
    }
    done(say(&mut exchange, "Hi"));

    let stored = serde_json::to_string(exchange.quirks()).unwrap();
    let mut next = Exchange::new(&model(), chat(), serde_json::from_str(&stored).unwrap()).unwrap();
    assert_eq!(
        sent(&mut next),
        json!({"model": "small", "messages": messages, "stream": true, "max_completion_tokens": 100})
    );
}

#[test]
fn a_clash_of_schema_and_tools_costs_neither_on_its_own() {
    let mut exchange = start(Prompt { schema: Some(SCHEMA.into()), ..with_tools() });
    let clash = "Function calling with a response mime type: 'application/json' is unsupported";
    assert_eq!(refuse(&mut exchange, 400, clash), AGAIN);
    let body = sent(&mut exchange);
    assert!(body.get("tools").is_some() && body.get("response_format").is_none());
    done(say(&mut exchange, "{}"));
    let mut next = Exchange::new(&model(), with_schema(), exchange.quirks().clone()).unwrap();
    assert_eq!(sent(&mut next)["response_format"]["type"], "json_schema");
}

fn probed(probe_status: u16, prompt_tokens: u64) -> (Exchange, ExchangeProgress) {
    let mut exchange = start(with_tools());
    assert_eq!(say(&mut exchange, "I cannot read files."), AGAIN);
    let probe = sent(&mut exchange);
    assert_eq!((&probe["stream"], &probe["max_tokens"]), (&json!(false), &json!(16)));
    let body = json!({"choices": [{"message": {"content": "Sure"}, "finish_reason": "length"}],
        "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 16}});
    let progress = answer(&mut exchange, probe_status, &body.to_string());
    (exchange, progress)
}

#[test]
fn a_server_that_drops_tools_is_found_out() {
    let (mut exchange, progress) = probed(200, 34);
    assert_eq!(progress, AGAIN);
    let body = sent(&mut exchange);
    assert!(body.get("tools").is_none());
    assert!(body["messages"][0]["content"].as_str().unwrap().contains("- read: Reads a file."));
    let reply = done(say(&mut exchange, r#"{"name": "read", "arguments": {"path": "a.txt"}}"#));
    assert_eq!(calls(&reply), [("read", r#"{"path": "a.txt"}"#)]);
    assert_eq!((reply.usage.output, reply.usage.requests), (5 + 16 + 12, 3), "every request counts");
}

#[test]
fn a_server_that_passes_tools_on_keeps_its_reply_and_is_probed_once() {
    let (exchange, progress) = probed(200, 680);
    assert_eq!(done(progress).text, "I cannot read files.");
    let mut next = Exchange::new(&model(), with_tools(), exchange.quirks().clone()).unwrap();
    assert_eq!(done(say(&mut next, "No need.")).text, "No need.");
}

#[test]
fn a_failed_probe_changes_nothing() {
    let (exchange, progress) = probed(503, 0);
    assert_eq!(done(progress).text, "I cannot read files.");
    assert_eq!(exchange.quirks(), &Quirks::default());
}
