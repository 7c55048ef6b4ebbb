use countersign_core::Time;
use countersign_models::*;
use serde_json::{Value, json};

/// Fri, 15 Jan 2027 08:00:00 GMT
pub(crate) const NOW: Time = Time(1_800_000_000_000);
pub(crate) const AGAIN: ExchangeProgress = ExchangeProgress::RetryAt(NOW);
pub(crate) const KEY: &str = "sk-test-12345";
pub(crate) const SCHEMA: &str = r#"{"type":"object","properties":{"zebra":{"type":"string"},"ant":{"type":"string"}}}"#;

pub(crate) fn model() -> Model {
    Model { api: Api::OpenAi, url: "http://127.0.0.1:9/v1".into(), name: "small".into(), key: KEY.into() }
}

pub(crate) fn chat() -> Prompt {
    let messages = vec![Message::User("Read a.txt".into())];
    Prompt { system: "Be brief.".into(), messages, max_tokens: 100, ..Prompt::default() }
}

pub(crate) fn with_schema() -> Prompt {
    Prompt { schema: Some(SCHEMA.into()), ..chat() }
}

pub(crate) fn with_tools() -> Prompt {
    let parameters = json!({"type": "object", "properties": {"path": {"type": "string"}}});
    Prompt { tools: vec![ToolSpec { name: "read".into(), description: "Reads a file.".into(), parameters }], ..chat() }
}

pub(crate) fn start(prompt: Prompt) -> Exchange {
    Exchange::new(&model(), prompt, Quirks::default()).unwrap()
}

pub(crate) fn sent(exchange: &mut Exchange) -> Value {
    serde_json::from_str(&exchange.request().body).unwrap()
}

pub(crate) fn head(status: u16) -> Response {
    Response::Head { status, retry_after: None }
}

/// Makes a request, and gives the first outcome of these parts.
pub(crate) fn feed(exchange: &mut Exchange, parts: impl IntoIterator<Item = Response>) -> ExchangeProgress {
    exchange.request();
    let mut outcomes = parts.into_iter().map(|part| exchange.receive(part, NOW));
    outcomes.find(|progress| *progress != ExchangeProgress::More).unwrap_or(ExchangeProgress::More)
}

pub(crate) fn answer(exchange: &mut Exchange, status: u16, body: &str) -> ExchangeProgress {
    feed(exchange, [head(status), Response::Chunk(body.into()), Response::End])
}

pub(crate) fn refuse(exchange: &mut Exchange, status: u16, message: &str) -> ExchangeProgress {
    answer(exchange, status, &json!({"error": {"message": message}}).to_string())
}

pub(crate) fn events(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\n\n")).collect()
}

pub(crate) fn delta(delta: Value) -> Value {
    json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]})
}

pub(crate) fn stream(deltas: &[Value], finish_reason: &str) -> String {
    let mut all: Vec<Value> = deltas.iter().cloned().map(delta).collect();
    all.push(json!({"choices": [{"index": 0, "delta": {}, "finish_reason": finish_reason}]}));
    events(&all) + "data: [DONE]\n\n"
}

pub(crate) fn say(exchange: &mut Exchange, text: &str) -> ExchangeProgress {
    answer(exchange, 200, &stream(&[json!({"content": text})], "stop"))
}

#[track_caller]
pub(crate) fn done(progress: ExchangeProgress) -> Reply {
    let ExchangeProgress::Done(reply) = progress else { panic!("expected a reply, found {progress:?}") };
    reply
}

#[track_caller]
pub(crate) fn failed(progress: ExchangeProgress) -> ModelError {
    let ExchangeProgress::Failed(error) = progress else { panic!("expected an error, found {progress:?}") };
    error
}

pub(crate) fn calls(reply: &Reply) -> Vec<(&str, &str)> {
    reply.calls.iter().map(|call| (call.name.as_str(), call.arguments.as_str())).collect()
}

/// The prompt that follows a reply, with a result for each call.
pub(crate) fn after(reply: Reply) -> Prompt {
    let mut prompt = with_tools();
    prompt.messages.push(Message::Assistant { text: reply.text, calls: reply.calls.clone() });
    prompt.messages.extend(reply.calls.into_iter().map(|call| Message::ToolResult { id: call.id, text: "hi".into() }));
    prompt
}
