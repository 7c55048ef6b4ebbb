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

/// Returns the lines that a host with no table shows.
fn confirm(desk: &mut Desk, names: &[&str], unticked: &[&str]) -> Vec<String> {
    let rows: Vec<_> = names.iter().map(|name| json!({"row": name, "values": {}})).collect();
    let proposal = AgentCommand::ProposeValues(serde_json::from_value(json!(rows)).unwrap());
    assert_eq!(desk.session.agent(proposal, desk.now).reason, Reason::ConfirmValues);
    let waiting = desk.view().waiting.unwrap();
    let untick = |name: &&str| RowEdit { id: (*name).to_owned(), keep: false, values: Default::default() };
    let edits = unticked.iter().map(untick).collect();
    let confirm = HumanCommand::ConfirmValues { question: waiting.question, by: "Ada".into(), edits };
    desk.session.human(confirm, desk.now).unwrap();
    waiting.values
}

fn ship_or_delete() -> Desk {
    let open = json!({"record": "ask"});
    Desk::shop(&[grant("Ship", open.clone()), grant("Delete", open)])
}

#[test]
fn a_record_that_was_unticked_does_not_pass_under_another_of_its_names() {
    let mut desk = ship_or_delete();
    confirm(&mut desk, &["Order 3", "In stock"], &["Order 3"]);
    assert_eq!(desk.click(&button("Ship", &["Order 3"]), answered(200)), "confirm-value");
}

#[test]
fn a_record_is_confirmed_for_each_grant_in_turn() {
    let mut desk = ship_or_delete();
    assert_eq!(confirm(&mut desk, &["Order 1"], &[]), ["Order 1: “Ship”"]);
    assert_eq!(desk.click(&button("Ship", &["Order 1"]), answered(200)), SENT);
    assert_eq!(confirm(&mut desk, &["Order 1"], &[]), ["Order 1: “Delete”"]);
    assert_eq!(desk.click(&button("Delete", &["Order 1"]), answered(200)), SENT);
}

#[test]
fn confirmed_records_outlast_an_amendment() {
    let mut desk = ship_or_delete();
    confirm(&mut desk, &["Order 1"], &[]);
    assert_eq!(desk.click(&button("Pay", &["Order 9"]), answered(200)), "outside-limit");
    desk.session.agent(AgentCommand::Amend { call: None, reason: "It is due".into() }, desk.now);
    assert_eq!(desk.play("approve").click(&button("Ship", &["Order 1"]), answered(200)), SENT);
}

#[test]
fn a_part_of_an_address_does_not_lift_the_plans_sites() {
    let mut desk = Desk::shop(&[grant("Ship", json!({"url": {"contains": "shop.example"}}))]);
    let elsewhere = with(button("Ship", &["Order 1"]), json!({"url": "https://other.example/?shop.example"}));
    assert_eq!(desk.click(&elsewhere, answered(200)), "outside-limit");
    assert!(desk.card().lints.iter().any(|lint| lint.text.contains("too loose for an address")));
}

#[test]
fn a_part_of_a_name_names_no_control() {
    let mut desk = Desk::shop(&[grant("", json!({"control": {"contains": "e"}}))]);
    assert_eq!(desk.click(&button("Delete account", &["Ada"]), answered(200)), "unnamed-control");
}

#[test]
fn records_that_take_judgement_are_confirmed_once_as_a_table() {
    let mut desk = ship_or_delete();
    assert_eq!(desk.table()[0].record, "Records that you confirm during the run");
    let lines = confirm(&mut desk, &["Order 1", "Order 2", "Order 3"], &["Order 3"]);
    assert_eq!(lines, ["Order 1: “Ship”", "Order 2: “Ship”", "Order 3: “Ship”"]);
    desk.play("restart worker => running");

    assert_eq!(desk.click(&button("Ship", &["Order 1"]), answered(200)), SENT);
    assert_eq!(desk.click(&button("Delete", &["Order 2"]), answered(200)), "confirm-value");
    assert_eq!(desk.play("decline").click(&button("Ship", &["Order 2", "Order 3"]), answered(200)), "confirm-value");
    assert_eq!(desk.play("decline").click(&button("Ship", &["Order 2"]), answered(200)), SENT);
}
