//! What a later run of a schedule is told.

use countersign_core::{HumanCommand, Opening, Phase, Session, Turn};
use serde_json::{Value, json};

use crate::{Bench, PAGE, calls, says};

fn monitor() -> Value {
    says(json!({"kind": "act", "title": "Watch", "steps": [{"action": "Look"}], "carry": {"price": "number"},
        "schedule": {"kind": "calendar", "cron": "0 9 * * *", "zone": "UTC"}, "items": "all"}))
}

fn ending() -> Value {
    calls(&[("step_done", json!({"step": "1", "note": "PLANTED"})), ("finish", json!({"summary": "PLANTED"}))])
}

fn start_due(bench: &mut Bench) {
    bench.now = bench.session.next_due().unwrap();
    assert!(bench.session.start_due_run(bench.now));
}

#[test]
fn nothing_that_a_page_said_reaches_a_later_run_but_the_declared_values() {
    let mut bench = Bench::plain();
    let earlier = vec![Turn { reply: "PLANTED".into(), ..Turn::default() }];
    let opening = Opening { request: "Watch it".into(), page: Some(PAGE.into()), earlier, ..Opening::default() };
    bench.session = Session::start(opening, bench.session.environment().clone(), bench.now);
    bench.page_text = "PLANTED".into();
    assert!(bench.play([monitor()]).card.unwrap().memory.contains(&"Hands to the next run: price, a number".into()));
    bench.approve();
    start_due(&mut bench);
    let work = calls(&[
        ("read_page", json!({})),
        ("remember", json!({"name": "price", "value": 19.5})),
        ("remember", json!({"name": "price", "value": "PLANTED"})),
        ("remember", json!({"name": "PLANTED", "value": "PLANTED"})),
        ("update_ledger", json!({"items": ["PLANTED"], "status": "skipped", "reason": "PLANTED"})),
        ("replan", json!({"reason": "PLANTED"})),
    ]);
    bench.play([work, monitor()]);
    bench.approve();
    assert_eq!(bench.play([ending()]).phase, Phase::Scheduled);
    start_due(&mut bench);
    bench.play([ending()]);
    let sent = bench.requests.last().unwrap().to_string();
    assert!(sent.contains("price: 19.5") && !sent.contains("PLANTED"), "{sent}");
}

#[test]
fn a_run_neither_obeys_nor_loses_the_changes_that_are_being_planned() {
    let mut bench = Bench::plain();
    bench.play([monitor()]);
    bench.approve();
    bench.person(HumanCommand::AskForChanges { feedback: "Watch the lamp too".into() });
    bench.driver.next(&mut bench.session, bench.now);
    start_due(&mut bench);
    assert_eq!(bench.play([ending()]).phase, Phase::Planning);
    assert!(!bench.sent().join("").contains("the lamp"));
    assert!(bench.driver.last_error().unwrap().starts_with("A scheduled run came before"));
    bench.driver.start(countersign_driver::SideTask::TryAgain, &bench.session).unwrap();
    assert_eq!(bench.play([monitor()]).phase, Phase::Proposed);
    assert!(bench.sent().join("").contains("Watch the lamp too"));
}
