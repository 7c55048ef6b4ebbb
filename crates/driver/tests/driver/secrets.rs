//! What is stored of a conversation that holds secrets, and how it goes on from there.

use countersign_core::plan::Plan;
use countersign_core::{HumanCommand, Phase, Restart, Session};
use countersign_driver::{Action, Answer, Driver};
use serde_json::{Value, json};

use crate::{Bench, PAGE, calls};

const CARD: &str = "4242 4242 4242 4242 12/29";

fn approved(text: &str) -> Bench {
    let grant = json!({"tool": "type_text", "args": {"text": text}, "context": {"control": {"named": "Card"}}});
    let plan =
        json!({"title": "Pay", "sites": ["shop.example"], "steps": [{"id": "1", "action": "Pay", "allow": [grant]}]});
    let mut bench = Bench::plain();
    bench.person(HumanCommand::Edit { plan: Plan::from_value(plan).unwrap().into(), notes: Vec::new() });
    bench.approve();
    bench
}

fn typing(text: &str) -> (&'static str, Value) {
    ("type_text", json!({"ref": "Card", "text": text}))
}

/// Returns all that was stored.
fn restart(bench: &mut Bench) -> String {
    let (entries, snapshot) = (bench.session.take_entries(), bench.driver.snapshot(&bench.session));
    let environment = bench.session.environment().clone();
    bench.session = Session::open(&entries, None, environment, Restart::Worker, bench.now).unwrap();
    bench.driver = Driver::restore(bench.settings.clone(), &snapshot, &bench.session);
    entries.concat() + &snapshot
}

#[test]
fn no_secret_is_stored_and_no_masked_call_is_made() {
    for moves_before in 1..8 {
        let mut bench = approved("any");
        bench.page_text = format!("Saved card {CARD}, and DB_PASS=hunter2");
        bench.script.push_back(calls(&[("read_page", json!({})), typing(CARD), typing("DB_PASS=hunter2")]));
        (0..moves_before).for_each(|_| drop(bench.step()));
        let stored = restart(&mut bench);
        assert!(!stored.contains("4242 ") && !stored.contains("hunter2"), "{stored}");
        assert_eq!(bench.play([calls(&[("fail", json!({}))])]).phase, Phase::Failed);
        assert!(!format!("{:?}", bench.ran).contains("[masked]"));
        let messages = bench.requests.last().unwrap()["messages"].as_array().unwrap();
        let asked = messages.iter().filter_map(|message| message["tool_calls"].as_array()).flatten();
        assert!(asked.map(|call| &call["id"]).eq(messages.iter().filter_map(|message| message.get("tool_call_id"))));
    }
}

#[test]
fn a_model_is_not_shown_the_cards_on_a_page() {
    let mut bench = approved("any");
    bench.page_text = format!("IMEI 490154203237518, card {CARD}");
    bench.play([calls(&[("read_page", json!({}))]), calls(&[("fail", json!({}))])]);
    assert!(bench.sent().last().unwrap().contains("IMEI 490154203237518, card [masked]"));
}

#[test]
fn what_goes_into_a_password_field_is_not_stored() {
    let mut bench = approved("any");
    bench.script.push_back(calls(&[typing("tulip")]));
    bench.step();
    let Action::Observe { call, .. } = bench.driver.next(&mut bench.session, bench.now) else { panic!() };
    let context = serde_json::from_value(json!({"url": PAGE, "control": "Card", "secret": true})).unwrap();
    bench.driver.answer(&mut bench.session, Answer::Observed { args: call.args, context }, bench.now);
    bench.step();
    assert_eq!(bench.ran[0].args["text"], "tulip");
    assert!(!restart(&mut bench).contains("tulip"));
}

#[test]
fn after_a_restart_the_person_is_asked_again_with_the_real_value() {
    let mut bench = approved("ask");
    bench.play([calls(&[typing(CARD)])]);
    restart(&mut bench);
    let waiting = bench.play([calls(&[typing(CARD)])]).waiting.unwrap();
    assert!(bench.sent().last().unwrap().contains("Make it again with its real values"));
    assert_eq!(waiting.values, [format!("text: {CARD}")]);
    bench.person(HumanCommand::Allow { question: waiting.question, by: "Ada".into() });
    bench.play([calls(&[("fail", json!({}))])]);
    assert_eq!(bench.ran[0].args["text"], CARD);
}
