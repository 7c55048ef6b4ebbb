//! Grants for records that a plan cannot name, such as those of a later run.

use countersign_core::plan::RowEdit;
use countersign_core::{AgentCommand, HumanCommand, Reason};
use serde_json::{Value, json};

use crate::desk::Desk;
use crate::shop::{answered, button, with};

const SENT: &str = "granted sends succeeded";

fn grant(control: &str, limits: Value) -> Value {
    let context = with(json!({"control": {"named": control}}), limits);
    json!({"tool": "click", "max_calls": 10, "enters": {}, "context": context})
}

fn ship(records: &[(&str, &str)]) -> Value {
    let records: Vec<_> = records.iter().map(|(name, text)| json!({"names": [name], "shows": [name, text]})).collect();
    with(button("Ship", &[]), json!({"record": records}))
}

#[test]
fn every_record_of_a_call_must_show_the_text() {
    let mut desk = Desk::shop(&[grant("Ship", json!({"record_shows": {"named": "Paid"}}))]);
    assert_eq!(desk.table()[0].record, "Any record, only if the record shows “Paid”");
    assert_eq!(desk.click(&ship(&[("Order 1", "Not paid")]), answered(200)), "other-record");
    assert_eq!(desk.click(&ship(&[("Order 2", "Paid"), ("Order 3", "New")]), answered(200)), "other-record");
    assert_eq!(desk.click(&ship(&[]), answered(200)), "other-record");
    assert_eq!(desk.click(&button("Ship", &["Paid"]), answered(200)), "other-record");
    assert_eq!(desk.click(&ship(&[("Order 2", "Paid"), ("Order 4", "paid")]), answered(200)), SENT);
}

#[test]
fn what_a_record_shows_is_not_stored() {
    let mut desk = Desk::shop(&[grant("Ship", json!({"record_shows": {"contains": "paid"}}))]);
    assert_eq!(desk.click(&ship(&[("Order 1", "Paid by Ada Lovelace")]), answered(200)), SENT);
    assert_eq!(desk.click(&ship(&[("Order 2", "Owed by Ada Lovelace")]), answered(200)), "other-record");
    assert!(!desk.journal().concat().contains("Lovelace"));
}

#[test]
fn a_confirmation_outlasts_a_change_in_what_the_record_shows() {
    let mut desk = Desk::shop(&[grant("Ship", json!({"record": "ask"}))]);
    assert_eq!(desk.click(&ship(&[("Order 1", "1 minute ago")]), answered(200)), "confirm-value");
    let later = ship(&[("Order 1", "2 minutes ago")]);
    assert_eq!(desk.play("allow").click(&later, answered(200)), "confirmed sends succeeded");
}

#[test]
fn records_that_take_judgement_are_confirmed_once_as_a_table() {
    let open = json!({"record": "ask"});
    let mut desk = Desk::shop(&[grant("Ship", open.clone()), grant("Delete", open)]);
    assert_eq!(desk.table()[0].record, "Records that you confirm during the run");
    let rows = ["Order 1", "Order 2", "Order 3"].map(|name| json!({"row": name, "values": {}}));
    let proposal = AgentCommand::ProposeValues(serde_json::from_value(json!(rows)).unwrap());
    assert_eq!(desk.session.agent(proposal, desk.now).reason, Reason::ConfirmValues);

    let waiting = desk.view().waiting.unwrap();
    let rows = waiting.table.unwrap().rows;
    assert_eq!((&*rows[1].record, &*rows[1].action), ("Order 2", "“Ship”"));
    let edits = vec![RowEdit { id: rows[2].id.clone(), keep: false, values: Default::default() }];
    let confirm = HumanCommand::ConfirmValues { question: waiting.question, by: "Ada".into(), edits };
    desk.session.human(confirm, desk.now).unwrap();
    desk.play("restart worker => running");

    assert_eq!(desk.click(&button("Ship", &["Order 1"]), answered(200)), SENT);
    assert_eq!(desk.click(&button("Delete", &["Order 2"]), answered(200)), "confirm-value");
    assert_eq!(desk.play("decline").click(&button("Ship", &["Order 2", "Order 3"]), answered(200)), "confirm-value");
    assert_eq!(desk.play("decline").click(&button("Ship", &["Order 2"]), answered(200)), SENT);
}
