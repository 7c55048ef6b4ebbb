//! Asking to leave the plan.

use countersign_core::review::WaitingKind;

use crate::desk::{Desk, granting};

const PAY: &str = r#"{"tool": "pay", "args": {"amount": {"max": 60, "total": 100}}, "max_calls": 2}"#;

/// What the amendment for a refused call would add or change.
#[track_caller]
fn amendment(desk: &mut Desk, call: &str) -> Vec<String> {
    assert!(desk.answer(call).starts_with("deny"));
    desk.play("amend It is needed => ask confirm-amendment: The amendment is before the person.");
    let changes = desk.view().changes;
    assert!(changes.iter().all(|change| change.widened));
    changes.into_iter().map(|change| change.after).collect()
}

#[test]
fn a_count_or_total_is_raised_just_enough() {
    let mut desk = Desk::granted(PAY);
    desk.play(r#"pay {"amount": 60} => allow granted"#);
    let raised =
        |total, times| [format!("pay with amount: a number from 0 to 60, {total} in total, up to {times} times")];
    assert_eq!(amendment(&mut desk, r#"pay {"amount": 50.5}"#), raised(110.5, 2));
    desk.play("approve 1 => not-current\napprove\npay {\"amount\": 51} => deny total-exceeded\npay {\"amount\": 50} => allow granted");
    assert_eq!(amendment(&mut desk, r#"pay {"amount": 0.5}"#), raised(110.5, 3));
    desk.play("approve\npay {\"amount\": 0.5} => allow granted\npay {\"amount\": 0} => deny calls-used");
}

#[test]
fn any_other_call_gets_a_grant_of_its_own_for_one_use() {
    for (call, added) in [
        (r#"pay {"amount": 70, "memo": "free"}"#, &["pay with amount: 70, once"][..]),
        (r#"bash {"command": "make"}"#, &["run “make”, once"]),
        (r#"read_file {"path": "../a"}"#, &["read file “../a”, once"]),
        (
            r#"navigate {"url": "https://a.example/b"}"#,
            &["https://a.example/b", "navigate under https://a.example/b, once"],
        ),
        (
            r#"click @ {"url": "https://shop.example/", "control": "Buy", "effect": "destructive", "fields": {"Items": "2"}}"#,
            &["click “Buy”, once\nItems: 2"],
        ),
        (
            r#"click @ {"link": "https://ada@a.example/"}"#,
            &["click any ordinary control with link: “https://ada@a.example/”, once"],
        ),
    ] {
        let mut desk = Desk::granted(PAY);
        assert_eq!(amendment(&mut desk, call), added);
        desk.play(&format!("approve\n{call} => allow granted\n{call} => deny calls-used"));
    }
}

#[test]
fn the_person_sees_the_call_and_the_agents_reason() {
    let mut desk = Desk::granted("");
    amendment(&mut desk, r#"send_email {"to": ["a@example.org"], "body": "Hi\nto: b@example.org"}"#);
    let waiting = desk.view().waiting.unwrap();
    assert_eq!(
        (waiting.kind, &*waiting.subject, &*waiting.reason),
        (WaitingKind::Amendment, "send email", "It is needed")
    );
    assert_eq!(waiting.values, ["body: Hi\n    to: b@example.org", r#"to: ["a@example.org"]"#]);
}

#[test]
fn allowing_once_or_declining_leaves_the_plan_as_it_is() {
    let mut desk = Desk::granted("");
    desk.play(
        "sync => deny no-grant
         phase => running
         amend Needed => ask confirm-amendment
         allow
         pay => deny no-grant
         sync => allow confirmed
         sync => deny no-grant
         amend Again => ask confirm-amendment
         decline
         amend Please => deny not-amendable: The person has already answered for that call.
         sync => deny no-grant
         approve 2 => wrong-phase",
    );
    assert_eq!(desk.session.plan(), desk.session.plan_at(1));
}

#[test]
fn asking_is_limited() {
    let ask = "sync => deny no-grant\namend Needed => ask confirm-amendment\ndecline\n";
    Desk::granted("").play(&format!(
        r#"amend Needed => deny not-amendable: An amendment is for a call that was refused. Make the call first.
           read_file {{"path": "/data/store"}} => deny protected
           amend Needed => deny not-amendable: No amendment can allow that call. Carry on without it, or ask to replan.
           click @ {{"effect": "destructive"}} => deny no-grant
           amend Needed => deny not-amendable
           amend => deny malformed: Give a reason of 1 to 1000 characters, found "".
           {ask}{ask}{ask}
           amend Needed => deny amendments-used: A run may ask 3 times. Finish within the plan, or end the run as failed.
           replan Stuck => deny amendments-used"#
    ));
}

#[test]
fn an_earlier_refusal_can_be_named() {
    Desk::granted("").play("sync => deny no-grant\npay => deny no-grant\namend 4 => ask confirm-amendment\napprove\npay => deny no-grant\nsync => allow granted");
}

#[test]
fn a_replan_closes_the_lease_and_keeps_progress_and_counts() {
    let steps = |first: &str, grants: &str| {
        format!(r#""steps": [{{"id": "1", "action": "{first}"}}, {{"id": "2", "action": "Pay", "allow": [{grants}]}}]"#)
    };
    let (one, two) = (
        r#"{"tool": "pay", "args": {"account": {"equals": 1}}}"#,
        r#"{"tool": "pay", "args": {"account": {"equals": 2}}}"#,
    );
    let wider = r#"{"tool": "pay", "args": {"account": "any"}}"#;
    let mut desk = Desk::running(&steps("Look", &format!("{one}, {two}")));
    desk.play("done 1 => allow recorded\nbegin pay {\"account\": 2} => allow granted\nreplan Stuck => allow recorded\npay {\"account\": 1} => deny not-approved");
    let revised = |plan: String| {
        let mut desk = desk.clone();
        desk.play(&format!("propose {plan} => allow recorded\napprove"));
        desk
    };
    revised(steps("Look", &format!("{two}, {one}"))).play(
        r#"pay {"account": 2} => deny calls-used
           pay {"account": 1} => allow granted
           end 1 not-run
           pay {"account": 1} => deny calls-used
           pay {"account": 2} => allow granted"#,
    );
    revised(steps("Look", &format!(r#"{{"tool": "sync"}}, {wider}, {one}"#)))
        .play("pay {\"account\": 3} => deny calls-used\nsync => allow granted");
    let twice = two.replace("}}}", r#"}}, "max_calls": 2}"#);
    let spend_two = "pay {\"account\": 2} => allow granted\npay {\"account\": 2} => deny calls-used";
    revised(steps("Look", &twice)).play(spend_two);
    revised(steps("Look", &format!("{twice}, {two}"))).play("pay {\"account\": 2} => allow granted").play(spend_two);
    revised(steps("Look elsewhere", one)).play("pay {\"account\": 1} => deny step-not-open");
    revised(granting(two)).play("pay {\"account\": 2} => allow granted");
}

#[test]
fn a_checks_runs_stay_counted_until_its_command_changes() {
    let checked =
        |command: &str| format!(r#""steps": [{{"id": "1", "action": "A", "check": {{"command": "{command}"}}}}]"#);
    let mut desk = Desk::running(&checked("make"));
    desk.play(&"check 1 => allow granted\n".repeat(25));
    desk.play(&format!("pause\nedit \"goal\": \"G\", {}\napprove\ncheck 1 => deny calls-used", checked("make")));
    desk.play(&format!("pause\nedit {}\napprove\ncheck 1 => allow granted", checked("make test")));
}
