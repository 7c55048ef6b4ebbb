use countersign_models::*;

use crate::support::*;

fn at(url: &str) -> Model {
    Model { url: url.into(), ..model() }
}

#[test]
fn unsafe_settings_never_reach_a_request() {
    let keyed = |key: String| Model { key, ..model() };
    for bad in [
        keyed(format!("{KEY}\r\nx-extra: 1")),
        keyed(format!("{KEY}é")),
        keyed(KEY.repeat(1000)),
        at("http://127.0.0.1:9/\nv1"),
        at("localhost:9/v1"),
        at("file:///v1"),
        at(&format!("http://me:{KEY}@127.0.0.1:9")),
    ] {
        let error = Exchange::new(&bad, chat(), Quirks::default()).err().unwrap();
        assert!(error.kind == ModelErrorKind::BadSettings && !error.message.contains(KEY));
        assert_eq!(list_models_request(&bad), Err(error));
    }
}

#[test]
fn unusable_prompts_are_refused() {
    let refusal =
        |model: Model, prompt: Prompt| Exchange::new(&model, prompt, Quirks::default()).err().unwrap().message;
    assert!(refusal(Model { name: String::new(), ..model() }, chat()).contains("No model is named"));
    assert!(refusal(model(), Prompt { schema: Some(r#"{}},"model":"other""#.into()), ..chat() }).contains("schema"));
    assert!(refusal(model(), Prompt { system: "x".repeat(16 << 20), ..chat() }).contains("16 MiB"));
}

#[test]
fn the_key_is_in_its_header_and_in_no_debug_output() {
    let request = start(chat()).request();
    assert!(request.headers.contains(&("authorization".into(), format!("Bearer {KEY}"))));
    assert!(!format!("{request:?} {:?}", model()).contains(KEY));
    assert_eq!(list_models_request(&Model { key: String::new(), ..model() }).unwrap().headers, []);
}

#[test]
fn paths_are_joined_to_the_base() {
    for (api, base, expected) in [
        (Api::OpenAi, "/v1/", "/v1/models"),
        (Api::OpenAi, "/v1/chat/completions", "/v1/models"),
        (Api::OpenAi, "/ai?version=2", "/ai/models?version=2"),
        (Api::Anthropic, "", "/v1/models?limit=1000"),
    ] {
        let request = list_models_request(&Model { api, ..at(&format!("http://127.0.0.1:9{base}")) }).unwrap();
        assert_eq!((&*request.method, request.url), ("GET", format!("http://127.0.0.1:9{expected}")));
    }
}

#[test]
fn only_hosted_presets_need_a_key_and_they_use_https() {
    for preset in presets() {
        assert_eq!((preset.key_variable.is_empty(), !preset.url.starts_with("https://")), (preset.local, preset.local));
    }
    assert_eq!(serde_json::to_string(&[Api::OpenAi, Api::Anthropic]).unwrap(), r#"["openai","anthropic"]"#);
}

#[test]
fn model_lists_are_read() {
    let read = |status: u16, body: &str| read_model_list(&model(), status, body.as_bytes()).map_err(|error| error.kind);
    assert_eq!(read(200, r#"{"data":[{"id":"b"},{"id":"\u001b[2J"},{"id":"a"}]}"#).unwrap(), ["b", "a"]);
    assert_eq!(read(200, r#"{"object":"list","data":null}"#), Ok(Vec::new()));
    assert_eq!(read(200, "<html>"), Err(ModelErrorKind::BadSettings));
    assert_eq!(read(404, "/models was not found"), Err(ModelErrorKind::BadSettings));
    assert_eq!(read(401, ""), Err(ModelErrorKind::BadKey));
}
