use countersign_core::{HumanCommand, Phase, Restart, Review, Session};
use countersign_driver::{Action, Answer, Driver};
use serde_json::{Value, json};

use crate::{Bench, calls, says};

fn click(control: &str) -> (&'static str, Value) {
    ("click", json!({"ref": control}))
}

fn wrap_up() -> Value {
    calls(&[("step_done", json!({"step": 1})), ("finish", json!({"summary": "Emptied"}))])
}

fn approved(step: Value) -> Bench {
    let mut bench = Bench::plain();
    bench.play([says(json!({"title": "Empty it", "steps": [step]}))]);
    bench.approve();
    bench
}

fn removing(times: u32) -> Value {
    json!({"action": "Remove items", "uses": [{"tool": "click", "target": "Remove", "times": times}]})
}

#[test]
fn a_turn_offers_only_reads_looks_and_granted_tools() {
    let mut bench = approved(removing(2));
    let view = bench.play([calls(&[click("Remove a"), click("Pay"), click("Remove b"), click("Remove c")]), wrap_up()]);
    assert_eq!((view.phase, bench.clicked()), (Phase::Completed, vec!["Remove a", "Remove b"]));
    let tools = bench.requests[1]["tools"].to_string();
    assert!(tools.contains("\"click\"") && tools.contains("\"navigate\"") && !tools.contains("\"download\""));
}

#[test]
fn the_end_of_a_turn_is_not_completion() {
    let mut bench = approved(removing(1));
    let claims = vec![json!({"content": "All done!"}); 4];
    let view = bench.play([calls(&[("read_page", json!({}))])].into_iter().chain(claims));
    assert_eq!((view.phase, view.report.unwrap().not_done.len()), (Phase::Failed, 1));
}

#[test]
fn a_step_reported_done_straight_after_a_refusal_is_questioned_once() {
    let mut bench = approved(removing(1));
    let view = bench.play([calls(&[click("Pay"), ("step_done", json!({"step": "1"}))]), wrap_up()]);
    assert!(bench.sent().last().unwrap().starts_with("Not yet"));
    assert!(view.report.unwrap().done[0].evidence.ends_with("None of its granted calls was made"));
}

#[test]
fn a_pause_takes_effect_before_the_next_call() {
    let mut bench = approved(removing(2));
    bench.script.push_back(calls(&[click("Remove a")]));
    while !matches!(bench.step(), Action::Observe { .. }) {}
    bench.person(HumanCommand::Pause);
    assert_eq!((bench.step(), bench.clicked().len()), (Action::AskPerson, 0));
    bench.person(HumanCommand::Resume { by: "Ada".into() });
    assert!(matches!(bench.step(), Action::Observe { .. }), "the page may have changed meanwhile");
    assert_eq!((bench.play([wrap_up()]).phase, bench.clicked()), (Phase::Completed, vec!["Remove a"]));
}

#[test]
fn an_approved_amendment_makes_the_refused_call() {
    let mut bench = approved(removing(1));
    let view = bench.play([calls(&[
        click("Remove a"),
        click("Remove b"),
        ("request_amendment", json!({"reason": "There are two"})),
    ])]);
    assert_eq!(view.waiting.unwrap().reason, "There are two");
    bench.approve();
    assert_eq!((bench.play([wrap_up()]).phase, bench.clicked()), (Phase::Completed, vec!["Remove a", "Remove b"]));
}

#[test]
fn a_page_check_is_looked_for_a_while_and_then_refused() {
    let mut step = removing(1);
    step["check"] = json!({"text": "Basket is empty"});
    let mut bench = approved(step);
    bench.script.extend([wrap_up(), calls(&[("read_page", json!({}))])]);
    while !matches!(bench.step(), Action::RunTool { .. }) {}
    assert!(bench.sent().iter().any(|text| text.starts_with("Refused: Step \"1\" is not done until the page")));
    bench.page_text = "Your basket is empty".into();
    assert_eq!(bench.play([wrap_up()]).phase, Phase::Completed);
}

#[test]
fn with_review_off_each_change_is_confirmed() {
    let mut bench = Bench::new(|_, environment| environment.policy.review = Review::Off);
    let question = bench.play([calls(&[click("Remove a"), click("Remove b")])]).waiting.unwrap().question;
    bench.person(HumanCommand::Allow { question, by: "Ada".into() });
    let question = bench.play([]).waiting.unwrap().question;
    bench.person(HumanCommand::Decline { question });
    let view = bench.play([calls(&[("step_done", json!({"step": "task"}))]), json!({"content": "One is left."})]);
    assert_eq!(
        (view.phase, view.message.as_str(), bench.clicked()),
        (Phase::Completed, "One is left.", vec!["Remove a"])
    );
}

#[test]
fn a_full_context_drops_old_results_and_keeps_the_plan() {
    let mut bench = approved(removing(1));
    bench.page_text = "word ".repeat(2_000);
    let reads = vec![calls(&[("read_page", json!({}))]); 3];
    let full = json!({"error": {"code": "context_length_exceeded", "message": "maximum context length exceeded"}});
    assert_eq!(bench.play(reads.into_iter().chain([full, wrap_up()])).phase, Phase::Completed);
    let sent = bench.sent();
    assert_eq!(sent.iter().filter(|text| text.contains("word word")).count(), 1);
    assert!(sent.last().unwrap().contains("Remove items"));
}

#[test]
fn a_worker_stopped_at_any_moment_repeats_no_call() {
    let exact = |name| json!({"tool": "click", "element": {"role": "button", "name": name}});
    let by_model = (removing(9), vec![calls(&[click("Remove a"), click("Remove b")]), wrap_up()]);
    let as_written = (json!({"action": "Remove items", "calls": [exact("Remove a"), exact("Remove b")]}), Vec::new());
    for (step, script) in [by_model, as_written] {
        for moves_before in 0..5 {
            let mut bench = approved(step.clone());
            bench.script.extend(script.clone());
            (0..moves_before).for_each(|_| drop(bench.step()));
            // The worker stores, acts, and is stopped before it hears back.
            let last = bench.driver.next(&mut bench.session, bench.now);
            let (entries, snapshot) = (bench.session.take_entries(), bench.driver.snapshot(&bench.session));
            assert!(!snapshot.contains("hush"));
            let lost = if let Action::RunTool { call, .. } = last { Some(call) } else { None };
            bench.ran.extend(lost.clone());

            bench.session =
                Session::open(&entries, None, bench.session.environment().clone(), Restart::Worker, bench.now).unwrap();
            bench.driver = Driver::restore(bench.settings.clone(), &snapshot, &bench.session);
            let mut view = bench.play([]);
            assert_eq!(view.waiting.is_some(), lost.is_some() && script.is_empty());
            if let Some(waiting) = view.waiting {
                bench.person(HumanCommand::Allow { question: waiting.question, by: "Ada".into() });
                view = bench.play([]);
            }
            assert_eq!((view.phase, bench.clicked()), (Phase::Completed, vec!["Remove a", "Remove b"]));
            let report = view.report.unwrap();
            assert_eq!(report.unknown.len(), usize::from(lost.is_some() && !script.is_empty()));
            assert_eq!(report.unknown.len() + report.changes.len(), 2);
        }
    }
}

#[test]
fn an_exact_call_that_cannot_be_made_fails_the_run_until_it_is_retried() {
    let exact = json!({"tool": "click", "element": {"role": "button", "name": "Remove a"}});
    let mut bench = approved(json!({"action": "Remove it", "calls": [exact]}));
    bench.driver.next(&mut bench.session, bench.now);
    bench.driver.answer(&mut bench.session, Answer::Unobservable("No such button.".into()), bench.now);
    let view = bench.play([]);
    assert!(view.phase == Phase::Failed && view.message.contains("No such button."));
    bench.person(HumanCommand::Retry { by: "Ada".into() });
    assert_eq!((bench.play([]).phase, bench.clicked()), (Phase::Completed, vec!["Remove a"]));
}

#[test]
fn going_back_and_forth_comes_to_an_end() {
    let mut bench = approved(removing(1));
    let round = calls(&[("step_done", json!({"step": "1"})), ("reopen_step", json!({"step": "1"}))]);
    bench.script.extend(vec![round; 100]);
    while bench.step() != Action::Finished {}
    assert_eq!(bench.session.phase(bench.now), Phase::Failed);
}

#[test]
fn a_lost_exact_call_that_did_not_take_effect_holds_up_the_rest_and_is_repeated_only_on_request() {
    let exact = |name| json!({"tool": "click", "element": {"role": "button", "name": name}});
    let mut bench = approved(json!({"action": "Remove items", "calls": [exact("Back up"), exact("Remove a")]}));
    bench.step();
    assert!(matches!(bench.driver.next(&mut bench.session, bench.now), Action::RunTool { .. }));
    let question = bench.play([]).waiting.unwrap().question;
    bench.person(HumanCommand::Decline { question });
    assert_eq!(bench.play([]).phase, Phase::Failed);

    // Approving an edited plan gives the call back, as a retry does.
    let plan = Box::new(bench.session.plan().unwrap().clone());
    bench.person(HumanCommand::Edit { plan, notes: Vec::new() });
    bench.approve();
    let question = bench.play([]).waiting.unwrap().question;
    assert_eq!(bench.clicked(), [] as [&str; 0]);
    bench.person(HumanCommand::Allow { question, by: "Ada".into() });
    assert_eq!((bench.play([]).phase, bench.clicked()), (Phase::Completed, vec!["Back up", "Remove a"]));
}
