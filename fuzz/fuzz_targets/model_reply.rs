//! Whatever a model says, the driver ends with an answer, questions, a proposal or an error, and never an approval.
#![no_main]

use countersign_core::{Catalogue, Environment, Opening, Phase, Session, Time};
use countersign_driver::{Action, Answer, Driver, Settings};
use countersign_models::{Model, Response};
use serde_json::json;

const NOW: Time = Time(1_800_000_000_000);

thread_local! {
    static TOOLS: Catalogue = Catalogue::from_json(include_str!("../../crates/core/tests/cases/tools.json")).unwrap();
}

libfuzzer_sys::fuzz_target!(|reply: &str| {
    let environment = Environment { tools: TOOLS.with(Clone::clone), ..Environment::default() };
    let opening = Opening { page: Some("https://shop.example/".to_owned()), ..Opening::default() };
    let mut session = Session::start(opening, environment, NOW);
    let model = Model { url: "http://127.0.0.1:1/v1".into(), name: "fuzz".into(), ..Model::default() };
    let mut driver = Driver::new(Settings { model: Some(model), zone: "Europe/Lisbon".into(), ..Settings::default() });
    assert!(matches!(driver.next(&mut session, NOW), Action::CallModel(_)));
    let body = json!({"choices": [{"message": {"content": reply}, "finish_reason": "stop"}]}).to_string();
    for part in [Response::Head { status: 200, retry_after: None }, Response::Chunk(body.into_bytes()), Response::End] {
        driver.answer(&mut session, Answer::Model(part), NOW);
    }
    let view = session.view(&Default::default(), NOW);
    assert!(matches!(view.phase, Phase::Planning | Phase::Questions | Phase::Proposed | Phase::Answered));
});
