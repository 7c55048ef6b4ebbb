//! Saving a run as exact calls, and handing one of their steps back to a model.

use countersign_core::{HumanCommand, RowStatus};
use serde_json::json;

use crate::desk::{Desk, START};
use crate::shop::{answered, edited, form, with};

const PLAN: &str = r#""sites": ["shop.example"], "memory": {"ledger": {"action": "like"}}, "steps": [
    {"id": "look", "action": "Look"},
    {"id": "like", "action": "Like", "allow": [{"tool": "click", "context": {"control": {"starts_with": "Like"}}, "max_calls": 3}]}]"#;

fn like(name: &str) -> String {
    format!(
        r#"click {{"ref": "e1"}} @ {{"url": "https://shop.example/a", "role": "button", "control": "Like {name}"}} # {name}"#
    )
}

fn routine(fallback: bool) -> Desk {
    let mut desk = Desk::running(PLAN);
    desk.play(&format!(
        r#"done look => allow recorded
        {} => allow granted
        failing {} => allow granted
        {} => allow granted
        rows [{{"item": "a", "status": "processed"}}, {{"item": "b", "status": "processed"}}] => allow recorded
        done like => allow recorded"#,
        like("a"),
        like("b"),
        like("b")
    ));
    assert!(desk.session.routine_as("s2".into(), fallback, desk.now).is_err());
    desk.play("finish => allow recorded");
    Desk::of(desk.session.routine_as("s2".into(), fallback, desk.now).unwrap())
}

const GO: &str = r#"exact like navigate {"url": "https://shop.example/cart"} => allow granted"#;

#[test]
fn a_routine_is_the_calls_that_worked_and_needs_its_own_approval() {
    let mut desk = routine(false);
    let click = |name: &str| json!({"tool": "click", "element": {"role": "button", "name": format!("Like {name}")}, "row": name});
    assert_eq!(
        serde_json::to_value(&desk.session.plan().unwrap().steps).unwrap(),
        json!([{"id": "like", "action": "Like", "calls": [
            {"tool": "navigate", "args": {"url": "https://shop.example/cart"}}, click("a"), click("b")]}])
    );
    desk.play(&format!(
        "phase => proposed \n approve \n {GO} \n end 1 succeeded \n exact like {} => allow granted \n end 2 succeeded",
        like("a")
    ));
    assert_eq!(desk.session.rows().map(|row| row.status).collect::<Vec<_>>(), [RowStatus::Processed]);
    assert_eq!(desk.session.approved_model(), None);
    desk.play("hand-over like => no-grant");
}

#[test]
fn a_step_is_handed_over_within_what_is_left_of_its_grants() {
    let mut desk = routine(true);
    assert!(desk.card().steps[0].grants[3].text.starts_with("if the page has changed, the model may click"));
    desk.play(&format!(
        "approve \n {GO} \n end 1 succeeded
         {c} => deny outside-limit
         exact like {a} => allow granted \n end 2 succeeded
         hand-over like \n hand-over like => no-grant
         restart worker => running
         {a} => deny row-acted
         {c} => allow granted \n {d} => allow granted \n {b} => deny calls-used",
        a = like("a"),
        b = like("b"),
        c = like("c"),
        d = like("d")
    ));
}

#[test]
fn a_call_that_may_have_acted_is_never_handed_over() {
    routine(true).play(&format!("approve \n {GO} \n end 1 unknown \n hand-over like => no-grant"));
}

#[test]
fn a_run_that_used_a_secret_cannot_be_a_routine() {
    let mut desk = Desk::granted(r#"{"tool": "click"}"#);
    desk.play(
        r#"click {"ref": "e1"} @ {"url": "https://shop.example/", "secret": true} => allow granted
        done 1 => allow recorded
        finish => allow recorded"#,
    );
    assert!(desk.session.routine_as("s2".into(), false, desk.now).unwrap_err().message.contains("password"));
}

#[test]
fn rewording_a_step_that_was_handed_over_does_not_bring_its_calls_back() {
    let mut desk = routine(true);
    desk.play(&format!("approve \n {GO} \n end 1 succeeded \n hand-over like \n {} => allow granted", like("a")));
    let mut plan = desk.session.plan().unwrap().clone();
    plan.steps[0].action = "Like each".to_owned();
    let edit = HumanCommand::Edit { plan: plan.into(), notes: Vec::new() };
    desk.play("pause").session.human(edit, START).unwrap();
    assert_eq!(desk.play("approve").session.scripted_step(), None);
}

#[test]
fn each_call_made_before_a_hand_over_uses_up_room_of_its_own() {
    let (exact, grant) =
        (r#"{"tool": "send_email", "args": {"to": "a"}}"#, r#"{"tool": "send_email", "args": {"to": "any"}}"#);
    Desk::running(&format!(
        r#""steps": [{{"id": "1", "action": "Mail", "calls": [{exact}, {exact}], "allow": [{grant}, {grant}]}}]"#
    ))
    .play(
        r#"exact 1 send_email {"to": "a"} => allow granted
        end 1 succeeded
        exact 1 send_email {"to": "a"} => allow granted
        end 2 succeeded
        hand-over 1
        send_email {"to": "b"} => deny calls-used"#,
    );
}

#[test]
fn a_routine_enters_what_the_person_corrected_by_hand() {
    for (typed, sent, expected) in [
        (&["bo@old.example"][..], "bo@new.example", &["bo@new.example"][..]),
        (&["bo@a.co"], "bo@a.com", &["bo@a.com"]),
        (&["ada@a.example", "bo@old.example"], "ada@a.example, bo@new.example", &["ada@a.example", "bo@new.example"]),
        (&["bo@a.example"], "Bo <bo@a.example>", &["bo@a.example"]),
    ] {
        let mut desk = Desk::shop(&[json!({"tool": "click", "context": {"control": {"named": "Save"}}})]);
        let draft = |to: &str| with(form("Draft", json!([edited("To", "", to)])), json!({"fields": {"To": to}}));
        for text in typed {
            let field = json!({"control": "To", "role": "textbox", "fields": null, "signs": {"element": "text-field"}});
            desk.operate(&format!(r#"type_text {{"text": "{text}"}}"#), &with(draft(text), field), json!({}));
        }
        for to in [&typed.join(", "), sent] {
            assert_eq!(desk.click(&draft(to), json!({})), "confirm-fields");
            desk.play(if to == sent { "allow" } else { "decline" });
        }
        assert_eq!(desk.click(&draft(sent), answered(200)), "confirmed sends succeeded");
        desk.play(
            r#"done 1 => allow recorded
            finish => allow recorded"#,
        );
        let routine = desk.session.routine_as("s2".into(), false, desk.now).unwrap();
        let calls = &routine.plan().unwrap().steps[0].calls;
        let entered: Vec<_> = calls.iter().filter_map(|call| call.args.get("text")?.as_str()).collect();
        assert_eq!(entered, expected);
        assert_eq!(calls.last().unwrap().fields.as_ref().unwrap()["To"], sent);
    }
}
