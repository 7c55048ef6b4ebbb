//! A whole plan and run on a stand-in for each service, which fails the test on a request that the service would refuse.
//! No socket is opened: an address here only chooses the wire format.

use countersign_core::{Catalogue, Phase, json};
use countersign_driver::Driver;
use countersign_models::{Api, HttpRequest};
use serde_json::{Value, json};

use crate::remembering::approved;
use crate::{Bench, calls, says};

/// Checks a request, and writes the scripted message, which is in the form of Chat Completions, in the service's own.
pub(crate) type StandIn = fn(&HttpRequest, &Value, &mut dyn FnMut() -> Value) -> String;

const STEPS: usize = 28;

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn events(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\n\n")).collect()
}

fn lacks(body: &Value, names: &[&str]) {
    names.iter().for_each(|name| assert!(body.get(name).is_none(), "{name} is refused"));
}

/// The run is long enough to be compacted in both ways, and is restarted on the way.
fn plan_and_act(api: Api, url: &str, stand_in: StandIn) -> Bench {
    let mut bench = Bench::new(|settings, _| {
        let model = settings.model.as_mut().unwrap();
        (model.api, model.url) = (api, url.to_owned());
    });
    bench.stand_in = Some(stand_in);
    let step = json!({"action": "Remove one", "uses": [{"tool": "click", "target": "Remove", "times": 1}]});
    bench.play([says(json!({"title": "Tidy", "steps": vec![step; STEPS]}))]);
    bench.approve();
    let turn = |at: usize| {
        let (click, done) = (json!({"ref": format!("Remove {at}")}), json!({"step": at.to_string()}));
        calls(&[("read_page", json!({})), ("click", click), ("step_done", done)])
    };
    for at in 1..=STEPS {
        bench.page_text = "lamp ".repeat(if at < 12 { 3_000 } else { 3 });
        if at == 20 {
            bench.script.push_back(json!({"content": "Let me think."}));
        }
        bench.script.push_back(turn(at));
        while bench.clicked().len() < at {
            bench.step();
        }
        if at == 5 {
            bench.driver =
                Driver::restore(bench.settings.clone(), &bench.driver.snapshot(&bench.session), &bench.session);
        }
    }
    let finish = calls(&[("finish", json!({"summary": "Tidy"}))]);
    assert_eq!(bench.play([finish]).phase, Phase::Completed);
    bench
}

fn signature(body: &Value, messages_before: usize) -> String {
    let before = json!([body["system"], body["tools"], list(&body["messages"])[..messages_before]]).to_string();
    json::digest(&before.replace(r#""cache_control":{"type":"ephemeral"},"#, ""))
}

fn anthropic(request: &HttpRequest, body: &Value, next: &mut dyn FnMut() -> Value) -> String {
    assert!(request.url.ends_with("/v1/messages") && body["max_tokens"].as_u64().unwrap() > 16_000);
    lacks(body, &["temperature", "output_config"]);
    let messages = list(&body["messages"]);
    for (at, message) in messages.iter().enumerate() {
        assert_eq!(message["role"], if at % 2 == 0 { "user" } else { "assistant" });
        for block in list(&message["content"]).iter().filter(|block| block["type"] == "thinking") {
            assert_eq!(block["signature"], signature(body, at), "it is bound to a different conversation");
        }
    }
    assert!((1..=4).contains(&request.body.matches("\"cache_control\"").count()));
    let reply = next();
    let mut content = vec![json!({"type": "thinking", "thinking": "Hm", "signature": signature(body, messages.len())})];
    content.extend(reply.get("content").map(|text| json!({"type": "text", "text": text})));
    for call in list(&reply["tool_calls"]) {
        let input: Value = serde_json::from_str(call["function"]["arguments"].as_str().unwrap()).unwrap();
        content.push(json!({"type": "tool_use", "name": call["function"]["name"], "input": input}));
    }
    json!({"type": "message", "content": content, "stop_reason": "end_turn"}).to_string()
}

#[test]
fn claude_gets_back_just_the_thinking_that_it_will_take() {
    let bench = plan_and_act(Api::Anthropic, "http://127.0.0.1:1", anthropic);
    let has_last_thinking = |request: &&Value| {
        list(&request["messages"]).iter().nth_back(1).is_some_and(|turn| turn["content"][0]["type"] == "thinking")
    };
    let count = bench.requests.iter().filter(has_last_thinking).count();
    assert!((STEPS - 5..STEPS).contains(&count), "{count} requests had the last turn's thinking");
}

fn responses(request: &HttpRequest, body: &Value, next: &mut dyn FnMut() -> Value) -> String {
    assert!(request.url.ends_with("/v1/responses") && body["store"] == false);
    lacks(body, &["temperature", "messages", "max_tokens", "response_format", "stream_options"]);
    assert!(
        list(&body["tools"]).iter().all(|tool| tool["strict"] == false && tool["parameters"]["properties"].is_object())
    );
    assert!(
        body["text"].is_null()
            || (body["text"]["format"]["type"] == "json_object" && body["input"].to_string().contains("JSON"))
    );
    for pair in list(&body["input"]).windows(2).filter(|pair| pair[1]["type"] == "function_call") {
        assert!(
            pair[0]["type"] == "function_call" || pair[0]["encrypted_content"] == "c2VjcmV0",
            "reasoning is missing"
        );
    }
    let reply = next();
    let done = |item: Value| json!({"type": "response.output_item.done", "item": item});
    let mut all =
        vec![done(json!({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2VjcmV0"}))];
    all.extend(reply.get("content").map(|text| json!({"type": "response.output_text.delta", "delta": text})));
    for call in list(&reply["tool_calls"]) {
        let function = &call["function"];
        all.push(done(json!({"type": "function_call", "name": function["name"], "arguments": function["arguments"]})));
    }
    all.push(json!({"type": "response.completed", "response": {"status": "completed", "error": null}}));
    events(&all)
}

#[test]
fn openai_is_spoken_to_through_responses() {
    plan_and_act(Api::OpenAi, "https://api.openai.com/v1", responses);
}

/// Returns the assistant's turns.
fn hosted_chat<'a>(request: &HttpRequest, body: &'a Value) -> impl Iterator<Item = &'a Value> {
    assert!(request.url.ends_with("/chat/completions") && body["response_format"]["type"] != "json_schema");
    lacks(body, &["temperature", "max_tokens"]);
    list(&body["messages"]).iter().filter(|message| message["role"] == "assistant")
}

fn chat_stream(mut deltas: Vec<Value>, mut reply: Value) -> String {
    for (index, call) in reply.get_mut("tool_calls").and_then(Value::as_array_mut).into_iter().flatten().enumerate() {
        call["index"] = index.into();
    }
    deltas.push(reply);
    let mut all: Vec<_> = deltas.iter().map(|delta| json!({"choices": [{"delta": delta}]})).collect();
    all.push(json!({"choices": [{"delta": {}, "finish_reason": "stop"}]}));
    events(&all)
}

#[test]
fn deepseek_gets_its_reasoning_back() {
    plan_and_act(Api::OpenAi, "https://api.deepseek.com", |request, body, next| {
        for turn in hosted_chat(request, body) {
            assert_eq!(turn["reasoning_content"], if turn["tool_calls"].is_null() { "" } else { "Let me see" });
        }
        chat_stream(vec![json!({"reasoning_content": "Let me"}), json!({"reasoning_content": " see"})], next())
    });
}

#[test]
fn gemini_gets_its_signatures_back() {
    plan_and_act(Api::OpenAi, "https://generativelanguage.googleapis.com/v1beta/openai", |request, body, next| {
        let signed = json!({"google": {"thought_signature": "c2ln"}});
        for turn in hosted_chat(request, body).filter(|turn| !turn["tool_calls"].is_null()) {
            assert_eq!(turn["tool_calls"][0]["extra_content"], signed);
        }
        let mut reply = next();
        if let Some(first) = reply.pointer_mut("/tool_calls/0") {
            first["extra_content"] = signed;
        }
        chat_stream(Vec::new(), reply)
    });
}

#[test]
fn openrouter_gets_signed_text_back_whole() {
    let bench = plan_and_act(Api::OpenAi, "https://openrouter.ai/api/v1", |request, body, next| {
        hosted_chat(request, body).count();
        let messages = list(&body["messages"]);
        for (at, turn) in messages.iter().enumerate().filter(|(_, turn)| !turn["reasoning_details"].is_null()) {
            let whole = json!({"type": "reasoning.text", "text": "Let me see", "signature": signature(body, at)});
            assert_eq!(turn["reasoning_details"], json!([whole]));
        }
        let pieces =
            [json!({"text": "Let me"}), json!({"text": " see"}), json!({"signature": signature(body, messages.len())})];
        let delta = |mut piece: Value| {
            piece["type"] = "reasoning.text".into();
            json!({"reasoning_details": [piece]})
        };
        chat_stream(pieces.map(delta).into(), next())
    });
    assert!(bench.requests[3].to_string().contains("Let me see"));
}

#[test]
fn ollama_is_given_a_context_and_never_more_than_it_holds() {
    let bench = plan_and_act(Api::OpenAi, "http://127.0.0.1:1/api/chat", |request, body, next| {
        if request.url.ends_with("/api/show") {
            let facts = json!({"general.architecture": "qwen3", "qwen3.context_length": 16_384});
            return json!({"model_info": facts, "capabilities": ["completion", "tools"]}).to_string();
        }
        assert!(request.url.ends_with("1/api/chat") && body["options"]["num_ctx"] == 16_384);
        assert!(request.body.len() / 4 < 16_384, "the start of the conversation would be dropped");
        let mut reply = next();
        for call in reply.get_mut("tool_calls").and_then(Value::as_array_mut).into_iter().flatten() {
            call["function"]["arguments"] =
                serde_json::from_str(call["function"]["arguments"].as_str().unwrap()).unwrap();
        }
        format!("{}\n{}\n", json!({"message": reply, "done": false}), json!({"done": true, "done_reason": "stop"}))
    });
    assert_eq!(bench.requests.iter().filter(|request| request["messages"].is_null()).count(), 1, "it is asked once");
    assert!(bench.requests[1]["format"].is_object() && bench.requests[2]["tools"].is_array());
}

#[test]
fn no_more_tools_are_offered_than_openai_takes_and_granted_ones_stay() {
    let tool = |at| json!({"name": format!("tool{at}"), "effect": if at < 199 { "read" } else { "write" }});
    let tools = Catalogue::from_json(&Value::from_iter((0..200).map(tool)).to_string()).unwrap();
    let plan = json!({"title": "Write", "steps": [{"id": "1", "action": "Write", "allow": [{"tool": "tool199"}]}]});
    let mut bench = approved(Bench::new(|_, host| host.tools = tools), plan);
    bench.play([calls(&[("fail", json!({"reason": "Enough"}))])]);
    let names: Vec<_> = list(&bench.requests[0]["tools"]).iter().map(|tool| &tool["function"]["name"]).collect();
    assert_eq!(names.len(), 128);
    assert!(["tool0", "tool199", "finish"].iter().all(|name| names.contains(&&json!(name))));
}
