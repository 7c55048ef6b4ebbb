//! Which item a change is for, under a grant for many calls, when its record is the whole page.

use serde_json::{Value, json};

use crate::desk::Desk;
use crate::shop::{answered, button, cut, edited, form, held, with};

const SENT: &str = "granted sends succeeded";

/// A run with one grant for many calls, which has the members of `grant`, and a ledger with those of `ledger`.
fn many(control: &str, grant: Value, ledger: Value) -> Desk {
    let usual = json!({"tool": "click", "max_calls": 9, "context": {"control": {"starts_with": control}}});
    let steps = json!([{"id": "1", "action": "Act", "allow": [with(usual, grant)]}]);
    let memory = json!({"ledger": with(json!({"action": "Change"}), ledger)});
    let mut desk = Desk::in_shop();
    desk.play(&format!(
        r#"propose "sites": ["shop.example"], "memory": {memory}, "steps": {steps} => allow recorded
        approve"#
    ));
    desk
}

fn on_page(page: &str, control: &str) -> Value {
    with(button(control, &[]), json!({"record": [{"names": [page], "whole_page": true}]}))
}

fn typed(page: &str, text: &str) -> Value {
    form(page, json!([edited("Text", "", text)]))
}

fn any_text() -> Value {
    json!({"enters": {"Text": "any"}})
}

fn items(desk: &Desk) -> Vec<&str> {
    desk.session.rows().map(|row| row.item.as_str()).collect()
}

/// The gate's answer to the last of these changes. It must let the others through.
fn last_of(mut desk: Desk, changes: &[Value]) -> String {
    let (last, earlier) = changes.split_last().unwrap();
    for change in earlier {
        assert_eq!(desk.click(change, answered(200)), SENT, "{change}");
    }
    desk.click(last, answered(200))
}

#[test]
fn a_second_comment_on_one_issue_is_refused_or_put_to_the_person() {
    let comments = [typed("Issue 1", "First"), typed("Issue 2", "First"), typed("Issue 1", "Second")];
    let record = json!({"context": {"control": {"named": "Save"}, "record": {"named": ["Issue 1", "Issue 2"]}}});
    for (grant, ledger, expected) in [
        (any_text(), json!({}), "confirm-fields"),
        (any_text(), json!({"items": ["Issue 1", "Issue 2", "Second"]}), "row-acted"),
        (with(any_text(), record), json!({}), "row-acted"),
    ] {
        assert_eq!(last_of(many("Save", grant, ledger), &comments), expected);
    }
    let fixed = many("Save", json!({"enters": {"Text": {"equals": "First"}}}), json!({}));
    assert_eq!(last_of(fixed, &[&comments[..2], &comments[..1]].concat()), "row-acted");
}

#[test]
fn a_row_that_the_model_adds_lets_nothing_through() {
    let mut desk = many("Save", any_text(), json!({}));
    desk.play(&format!(
        r#"rows [{{"item": "First"}}] => allow recorded
        click {{}} @ {} => ask confirm-fields
        allow"#,
        typed("Issue 1", "First")
    ));
    assert_eq!(desk.click(&typed("Issue 1", "First"), answered(200)), "confirmed sends succeeded");
    assert_eq!(desk.click(&typed("Issue 1", "Second"), answered(200)), "confirm-fields");

    let mut desk = many("Send", json!({}), json!({}));
    desk.play(r#"rows [{"item": "In stock"}] => allow recorded"#);
    assert_eq!(desk.click(&button("Send", &["Mug"]), answered(200)), SENT);
    desk.play(r#"rows [{"item": "Mug"}] => allow recorded"#);
    assert_eq!(desk.click(&button("Send", &["Mug"]), answered(200)), "row-acted");
}

#[test]
fn a_controls_words_name_an_item_only_if_they_are_listed_or_an_identifier() {
    let listed = || json!({"items": ["Ada", "Bo"]});
    for (ledger, page, controls, expected) in [
        (json!({}), "Queue", ["Send T001", "Send T002"], SENT),
        (json!({}), "Queue", ["Send to ada@shop.example", "Send to bo@shop.example"], SENT),
        (listed(), "Queue", ["Send Ada", "Send to Bo"], SENT),
        (listed(), "Queue", ["Send Ada", "Send to Ada"], "row-acted"),
        (listed(), "Queue", ["Send T001", "Send T002"], "confirm-value"),
        (json!({}), "Queue", ["Send T001", "Send reminder T001"], "row-acted"),
        (json!({}), "Queue", ["Send T001", "Send T001 now"], "confirm-value"),
        (json!({}), "Queue", ["Send T001", "Send"], "confirm-repeat"),
        (json!({}), "Queue", ["Send", "Send T001"], "confirm-value"),
        (json!({}), "Invoice", ["Send", "Send now"], "confirm-value"),
        (json!({}), "Invoice", ["Send now", "Send"], "row-acted"),
        (json!({}), "Invoice", ["Send $10", "Send $20"], "confirm-value"),
        (json!({}), "Invoice INV-9", ["Send", "Send INV-9"], "row-acted"),
        (json!({"items": ["Invoice"]}), "Invoice", ["Send", "Send now"], "row-acted"),
    ] {
        let changes = controls.map(|control| on_page(page, control));
        assert_eq!(last_of(many("Send", json!({}), ledger), &changes), expected, "{controls:?}");
    }
}

#[test]
fn a_blank_form_serves_each_item_of_the_plan_once() {
    let listed = || many("Save", json!({"enters": {"Text": "any", "Note": "any"}}), json!({"items": ["Ada", "Bo"]}));
    let [ada, bo, cy] = ["Ada", "Bo", "Cy"].map(|name| typed("New message", name));
    let both = form("New message", json!([edited("Note", "", "Bo"), edited("Text", "", "Ada")]));
    assert_eq!(last_of(listed(), &[ada.clone(), bo.clone(), ada.clone()]), "row-acted");
    assert_eq!(last_of(listed(), &[ada.clone(), bo, cy]), "confirm-fields");
    assert_eq!(last_of(listed(), &[ada, both]), "confirm-fields");
}

#[test]
fn values_that_the_person_confirms_fill_the_expected_rows() {
    let mut desk = many("Save", json!({}), json!({"expected": 2}));
    for name in ["Ada", "Bo"] {
        desk.play(&format!("click {{}} @ {} => ask confirm-fields\nallow", typed("New message", name)));
        assert_eq!(desk.click(&typed("New message", name), answered(200)), "confirmed sends succeeded");
    }
    assert_eq!(desk.click(&typed("New message", "Ada"), answered(200)), "row-acted");
    assert_eq!(items(&desk), ["New message: Ada", "New message: Bo"]);
    desk.play("done 1 => allow recorded\nfinish => allow recorded");
    assert!(!desk.session.is_partial());
}

#[test]
fn a_held_change_leaves_its_page_free_and_a_lost_one_closes_it() {
    let mut desk = many("Save", any_text(), json!({}));
    assert_eq!(desk.click(&typed("Issue 1", "First"), held()), "granted sends held");
    assert_eq!(desk.click(&typed("Issue 1", "Second"), cut()), "granted sends unknown");
    assert_eq!(desk.click(&typed("Issue 1", "Third"), answered(200)), "row-acted");
}
