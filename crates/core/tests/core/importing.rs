//! What a journal from a file claims that the person confirmed lets nothing pass.

use countersign_core::{AgentCommand, HumanCommand, Phase, Replay, Review, Session};
use serde_json::json;

use crate::desk::{Desk, host};
use crate::shop::{answered, edited, form, press_row, with};

fn imported(desk: &mut Desk) -> Desk {
    let mut replay = Replay::new(None);
    replay.add(&desk.journal()).unwrap();
    Desk::of(Session::import(replay, desk.session.environment().clone(), desk.now).unwrap())
}

#[test]
fn confirmed_values_are_asked_for_again() {
    let mut desk = Desk::shop(&[with(press_row("Save", "Acme"), json!({"enters": {"IBAN": "ask"}}))]);
    let rows = serde_json::from_value(json!([{"row": "Acme", "values": {"IBAN": "XX01"}}])).unwrap();
    let question = desk.session.agent(AgentCommand::ProposeValues(rows), desk.now).id.unwrap();
    desk.session
        .human(HumanCommand::ConfirmValues { question, by: "Ada".into(), edits: Vec::new() }, desk.now)
        .unwrap();

    let mut copy = imported(&mut desk);
    copy.session.human(HumanCommand::Resume { by: "Bo".into() }, copy.now).unwrap();
    let payment = form("Acme", json!([edited("IBAN", "", "XX01")]));
    assert_eq!(copy.click(&payment, answered(200)), "values-needed");
    assert_eq!(desk.click(&payment, answered(200)), "granted sends succeeded");
}

#[test]
fn a_run_that_had_no_review_cannot_be_resumed_unapproved() {
    let mut environment = host();
    environment.policy.review = Review::Off;
    let mut desk = Desk::start(environment, "Pay it", None);
    desk.session.human(HumanCommand::ApproveByRule, desk.now).unwrap();
    let mut copy = imported(&mut desk);
    assert_eq!(copy.view().phase, Phase::Proposed);
    assert!(copy.session.human(HumanCommand::Resume { by: "Bo".into() }, copy.now).is_err());
}
