//! What the report and the list of calls say happened.

use countersign_core::{Outcome, Verdict};

use crate::desk::Desk;

#[test]
fn a_call_that_is_refused_and_then_allowed_is_listed_once_as_allowed() {
    for answer in ["allow", "approve"] {
        let mut desk = Desk::granted(r#"{"tool": "send_email", "args": {"to": {"equals": "a"}}}"#);
        desk.play(&format!(
            r#"send_email {{"to": "c"}} => deny outside-limit
            send_email {{"to": "b"}} => deny outside-limit
            send_email {{"to": "b"}} => deny outside-limit
            amend B needs it too => ask confirm-amendment
            {answer}"#
        ));
        assert!(desk.answer(r#"send_email {"to": "b"}"#).starts_with("allow"));
        let view =
            desk.play("done 1 => allow recorded \n finish => allow recorded \n restart process => completed").view();
        assert_eq!(view.activity.iter().map(|call| call.verdict).collect::<Vec<_>>(), [Verdict::Deny, Verdict::Allow]);
        let report = view.report.unwrap();
        assert_eq!((report.refused, report.changes.len()), (1, 1));
    }
}

#[test]
fn a_lost_call_that_the_person_confirms_is_reported_as_confirmed() {
    let mut desk = Desk::running(
        r#""steps": [{"id": "1", "action": "Mail", "calls": [{"tool": "send_email", "args": {"to": "a"}}]}]"#,
    );
    desk.play("exact 1 send_email {\"to\": \"a\"} => allow granted \n restart worker => running");
    assert!(desk.session.ask_about_lost_call("1", desk.now));
    let view = desk.play("allow \n done 1 => allow recorded \n finish => allow recorded").view();
    let report = view.report.unwrap();
    assert_eq!((report.unknown.len(), report.partial), (0, false));
    assert!(report.changes[0].ends_with(": Confirmed by Ada"), "{report:?}");
    assert_eq!(report.done[0].evidence, "Confirmed by Ada");
    assert_eq!((view.activity[0].outcome, &*view.activity[0].message), (Some(Outcome::Succeeded), "Confirmed by Ada"));
}

#[test]
fn a_run_is_complete_when_it_does_the_count_that_the_person_left() {
    let mailing = |count: u32| {
        let grant = format!(r#"{{"tool": "send_email", "args": {{"to": "any"}}, "max_calls": {count}}}"#);
        format!(
            r#""memory": {{"ledger": {{"action": "mail", "expected": 5}}}}, "steps": [{{"id": "1", "action": "Mail", "allow": [{grant}]}}]"#
        )
    };
    for (items, partial) in [(&["a", "b"][..], false), (&["a"], true)] {
        let mut desk = Desk::proposed(&mailing(5));
        desk.play(&format!("edit {} \n approve", mailing(2)));
        for item in items {
            desk.play(&format!(
                r#"send_email {{"to": "{item}"}} # {item} => allow granted
                rows [{{"item": "{item}", "status": "processed"}}] => allow recorded"#
            ));
        }
        let view = desk.play("done 1 => allow recorded \n finish => allow recorded").view();
        assert_eq!(view.ledger.unwrap().expected, Some(2));
        assert_eq!([view.report.unwrap().partial, desk.session.is_partial()], [partial; 2]);
    }
}
