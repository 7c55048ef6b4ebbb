//! Masking keeps secrets out of the journal, and changes neither what the gate decides nor what a person is shown.

use countersign_core::review::Phrasebook;
use countersign_core::{AgentCommand, RowValues};
use proptest::prelude::*;
use serde_json::json;

use crate::desk::Desk;
use crate::shop::{answered, button, edited, form, press_row, with};

const PAY: &str = r#"pay {"account": "4242424242424242"}"#;

fn asked_to_pay() -> Desk {
    let mut desk = Desk::granted(r#"{"tool": "pay", "args": {"account": "ask"}}"#);
    desk.play(&format!("{PAY} => ask confirm-value"));
    desk
}

#[test]
fn the_person_allows_the_real_value_and_no_other() {
    let mut desk = asked_to_pay();
    for _ in 0..40 {
        desk.play(r#"pay {"account": "4111111111111111"} => deny waiting"#);
    }
    assert_eq!(desk.view().waiting.unwrap().values, ["account: 4242424242424242"]);
    assert!(desk.session.has_unstored_question());
    desk.play("allow").clone().play(r#"pay {"account": "5555555555554444"} => ask confirm-value"#);
    desk.play(&format!("{PAY} => allow confirmed"));
}

#[test]
fn a_question_that_can_no_longer_be_shown_whole_is_asked_afresh() {
    for restart in [
        "restart worker => running",
        "restart process => paused \n resume",
        "restart inspect => waiting \n allow => not-current",
    ] {
        let mut desk = asked_to_pay();
        assert_eq!(desk.play(restart).view().waiting, None);
        desk.play(&format!("{PAY} => ask confirm-value"));
        assert_eq!(desk.view().waiting.unwrap().values, ["account: 4242424242424242"]);
    }
    let looked_at = asked_to_pay().play("restart inspect => waiting").view();
    assert!(looked_at.waiting.unwrap().reason.contains("cannot be allowed as it is shown"));
    let mut desk = Desk::granted(r#"{"tool": "sync"}"#);
    desk.play(
        r#"bash {"command": "DB_PASS=hunter2 ./migrate"} => deny no-grant
        amend It must run => ask confirm-amendment
        restart worker => running
        amend It must run => deny not-amendable
        bash {"command": "rm -rf tmp token= src"} => deny no-grant
        amend It must go => ask confirm-amendment
        restart worker => waiting"#,
    );
    assert!(desk.view().waiting.unwrap().subject.contains("rm -rf tmp token= src"));
}

#[test]
fn the_person_sees_what_goes_into_a_password_field() {
    let mut desk = Desk::granted(r#"{"tool": "type_text", "args": {"text": "ask"}}"#);
    desk.play(r#"type_text {"text": "hunter2"} @ {"secret": true} => ask confirm-value"#);
    assert_eq!(desk.view().waiting.unwrap().values, ["text: hunter2"]);
}

#[test]
fn typing_a_card_into_any_field_needs_a_grant() {
    let field = with(button("Note", &[]), json!({"role": "textbox", "signs": {"element": "text-field"}}));
    let mut desk = Desk::shop(&[json!({"tool": "click", "context": {"control": {"named": "Save"}}})]);
    assert!(desk.operate(r#"type_text {"text": "490154203237518"}"#, &field, json!({})).starts_with("look"));
    assert_eq!(desk.operate(r#"type_text {"text": "4242 4242 4242 4242"}"#, &field, json!({})), "no-grant");
}

#[test]
fn items_that_look_like_secrets_have_rows_of_their_own() {
    let mut desk = Desk::running(
        r#""memory": {"ledger": {"action": "mail", "items": ["490154203237518", "hf_dataset_loader_utils.py", "4111111111111111"]}},
        "steps": [{"id": "1", "action": "Mail", "allow": [{"tool": "send_email", "args": {"to": "any"}, "max_calls": 9}]}]"#,
    );
    for item in
        ["490154203237518", "hf_dataset_loader_utils.py", "4111111111111111", "4242424242424242", "5555555555554444"]
    {
        desk.play(&format!(
            r#"send_email {{"to": "a"}} # {item} => allow granted
            restart worker => running
            send_email {{"to": "a"}} # {item} => deny row-acted
            rows [{{"item": "{item}", "status": "processed"}}] => allow recorded"#
        ));
    }
    desk.play("done 1 => allow recorded \n finish => allow recorded");
    assert!(!desk.session.is_partial() && desk.session.rows().count() == 5);
    assert!(!(desk.journal().concat() + &desk.session.ledger_csv().unwrap()).contains("4242424242424242"));
}

#[test]
fn an_open_value_that_is_a_secret_is_confirmed_with_its_call() {
    let row = |name| with(press_row("Save", name), json!({"enters": {"Note": "ask"}}));
    let mut desk = Desk::shop(&[row("A"), row("B")]);
    let values = |row: &str, note: &str| RowValues { row: row.into(), values: [("Note".into(), note.into())].into() };
    desk.session
        .agent(AgentCommand::ProposeValues(vec![values("A", "Paid"), values("B", "DB_PASS=hunter2")]), desk.now);
    assert_eq!(desk.view().waiting.unwrap().values, ["A, Note: Paid"]);
    let noted = form("B", json!([edited("Note", "", "DB_PASS=hunter2")]));
    assert_eq!(desk.play("allow").click(&noted, answered(200)), "confirm-value");
    assert_eq!(desk.play("allow").click(&noted, answered(200)), "confirmed sends succeeded");
    assert!(!desk.journal().concat().contains("hunter2"));
}

#[test]
fn an_exact_call_with_a_secret_counts_against_the_grant_that_takes_over() {
    let args = r#"{"to": "token=hunter2"}"#;
    Desk::running(&format!(
        r#""steps": [{{"id": "1", "action": "Mail", "calls": [{{"tool": "send_email", "args": {args}}}],
            "allow": [{{"tool": "send_email", "args": {{"to": {{"equals": "token=hunter2"}}}}}}]}}]"#
    ))
    .play(&format!(
        "exact 1 send_email {args} => allow granted \n end 1 succeeded \n hand-over 1 \n send_email {args} => deny calls-used"
    ));
}

/// What stands in a session's calls for a variable, a card, and two items.
struct Values {
    variable: &'static str,
    card: &'static str,
    items: [&'static str; 2],
}

const ITEMS: [&str; 2] = ["4111111111111111", "ghp_0123456789abcdefghij0123456789"];
const SECRET: Values = Values { variable: "DB_PASS=hunter2", card: "4242 4242 4242 4242 12/29", items: ITEMS };
const OTHER_SECRET: Values = Values { variable: "DB_PASS=tulip", card: "5555 5555 5555 4444 01/31", items: ITEMS };
const ORDINARY: Values = Values { variable: "DB_HOST=db", card: "ACC-1", items: ["first", "second"] };

#[derive(Clone, Debug)]
struct Turn {
    call: usize,
    item: usize,
    allows: bool,
    outcome: &'static str,
    /// Whether to restart before the call, and while its question is open.
    restarts: [bool; 2],
}

fn turn() -> impl Strategy<Value = Turn> {
    let outcome = prop::sample::select(&["succeeded", "failed", "unknown", "not-run"][..]);
    (0..6_usize, 0..2_usize, any::<bool>(), outcome, any::<[bool; 2]>())
        .prop_map(|(call, item, allows, outcome, restarts)| Turn { call, item, allows, outcome, restarts })
}

/// Plays an agent that asks for what is refused, and makes a call again once it is allowed. Gives each verdict.
fn play(turns: &[Turn], Values { variable, card, items }: &Values, with_restarts: bool) -> (Vec<String>, Desk) {
    let mut desk = Desk::running(
        r#""memory": {"ledger": {"action": "mail", "steps": ["mail"]}}, "steps": [
            {"id": "mail", "action": "Mail", "allow": [{"tool": "send_email", "args": {"to": "any"}, "max_calls": 4}]},
            {"id": "pay", "action": "Pay", "after": [], "allow": [{"tool": "pay", "args": {"account": "ask"}, "max_calls": 3},
                {"tool": "bash", "args": {"command": {"command": "./migrate"}}, "max_calls": 4}]}]"#,
    );
    let (mut verdicts, mut begun) = (Vec::new(), 0);
    for Turn { call, item, allows, outcome, restarts } in turns {
        let call = [
            format!(r#"begin bash {{"command": "./migrate {variable}"}}"#),
            format!(r#"begin bash {{"command": "./migrate '{variable}' 2>&1"}}"#),
            format!(r#"begin bash {{"command": "./migrate {variable} --down"}}"#),
            format!(r#"begin bash {{"command": "{variable} ./drop"}}"#),
            format!(r#"begin pay {{"account": "{card}"}}"#),
            format!(r#"begin send_email {{"to": "{card}"}} # {}"#, items[*item]),
        ][*call]
            .clone();
        let verdict = |desk: &mut Desk, command: &str| desk.answer(command).split(": ").next().unwrap().to_owned();
        let ask = |desk: &mut Desk| {
            let first = verdict(desk, &call);
            let second = first.starts_with("deny").then(|| verdict(desk, "amend It is needed"));
            format!("{first} {second:?}")
        };
        if with_restarts && restarts[0] {
            desk.play("restart worker => running");
        }
        let mut found = ask(&mut desk);
        if with_restarts && restarts[1] && found.contains("ask") && desk.answer("restart worker") == "running" {
            assert_eq!(ask(&mut desk), found);
        }
        if let Some(waiting) = desk.session.view(&Phrasebook::default(), desk.now).waiting {
            assert!(!format!("{waiting:?}").contains("[masked]"), "{waiting:?}");
            desk.play(if *allows { "allow" } else { "decline" });
            if *allows {
                found = format!("{} after {found}", verdict(&mut desk, &call));
            }
        }
        if found.starts_with("allow") {
            begun += 1;
            desk.play(&format!("end {begun} {outcome}"));
        }
        verdicts.push(found);
    }
    (verdicts, desk)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn masking_changes_no_verdict_with_or_without_restarts(turns in prop::collection::vec(turn(), 1..12)) {
        let expected = play(&turns, &ORDINARY, false).0;
        prop_assert_eq!(&play(&turns, &SECRET, false).0, &expected);
        prop_assert_eq!(&play(&turns, &SECRET, true).0, &expected);
    }

    /// So no digest in it can confirm a guess.
    #[test]
    fn the_journal_is_the_same_whatever_the_secrets_are(turns in prop::collection::vec(turn(), 1..8)) {
        let journal = play(&turns, &SECRET, true).1.journal();
        prop_assert_eq!(&journal, &play(&turns, &OTHER_SECRET, true).1.journal());
        prop_assert!(ITEMS.iter().all(|item| !journal.concat().contains(item)));
    }
}

#[test]
fn the_mask_is_never_typed_into_a_page() {
    let mut desk = Desk::shop(&[crate::shop::price_row("Mug")]);
    let (field, sent) = (
        json!({"url": crate::shop::PAGE, "role": "textbox", "control": "Note", "signs": {"element": "text-field"}}),
        json!({}),
    );
    assert_eq!(desk.operate(r#"type_text {"ref": "e1", "text": "Order [masked]"}"#, &field, sent.clone()), "malformed");
    assert!(desk.operate(r#"type_text {"ref": "e1", "text": "Order 7"}"#, &field, sent).starts_with("look"));
}

#[test]
fn the_settings_of_a_repository_are_not_read_as_a_file() {
    Desk::planning().play(
        r#"read_file {"path": "vendor/r/.git/config"} => deny outside-scope
           read_file {"path": ".git/HEAD"} => allow read"#,
    );
}
