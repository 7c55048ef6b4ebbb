//! What a model is given beside the plan, and what it keeps through compaction, suspension and runs.

use countersign_core::plan::Plan;
use countersign_core::{HumanCommand, Mode, Opening, Phase, Session, Turn};
use countersign_driver::{Action, Answer, Start};
use serde_json::{Value, json};

use crate::{Bench, PAGE, calls, says};

fn draft(when: impl Into<Value>) -> Value {
    says(json!({"kind": "act", "when": when.into(), "title": "Watch", "steps": [{"action": "Look", "uses": []}]}))
}

fn ending() -> Value {
    calls(&[("step_done", json!({"step": "1"})), ("finish", json!({"summary": "Seen"}))])
}

fn reopened(mut bench: Bench, change: impl FnOnce(&mut Opening)) -> Bench {
    let mut opening = bench.session.opening().clone();
    change(&mut opening);
    bench.session = Session::start(opening, bench.session.environment().clone(), bench.now);
    bench
}

pub(crate) fn approved(mut bench: Bench, plan: Value) -> Bench {
    bench.person(HumanCommand::Edit { plan: Plan::from_value(plan).unwrap().into(), notes: Vec::new() });
    bench.approve();
    bench
}

#[test]
fn asking_offers_looks_and_refuses_a_plan() {
    let earlier = Turn { session: "r".into(), request: "What is in it?".into(), reply: "Two lamps".into() };
    let mut bench = reopened(Bench::plain(), |opening| (opening.mode, opening.earlier) = (Mode::Ask, vec![earlier]));
    let view = bench.play([draft("now"), says(json!({"kind": "answer", "text": "Switch to Act"}))]);
    assert_eq!((view.phase, view.card), (Phase::Answered, None));
    let prompt = bench.sent().join("\n");
    assert!(
        prompt.contains("\nread_page(")
            && !prompt.contains("\"changes\"")
            && prompt.contains("This request only reads")
    );
    assert!(prompt.contains("the user asked: What is in it?\nIt ended with: <data>\nTwo lamps"));
    assert_eq!(
        bench.session.conversation().iter().map(|turn| &*turn.reply).collect::<Vec<_>>(),
        ["Two lamps", "Switch to Act"]
    );
}

#[test]
fn notes_reach_the_planner_and_the_agent_only_on_their_sites() {
    let bench = Bench::new(|settings, _| {
        let notes = [
            ("shop.example", "Prices are in pence"),
            ("bank.example", "Use the joint account"),
            ("mail.example", "Be brief"),
        ];
        settings.notes = notes.map(|(site, text)| (site.to_owned().try_into().unwrap(), text.to_owned())).into();
    });
    let mut bench = reopened(bench, |opening| opening.request = "Compare with www.Bank.example.".into());
    let told =
        |bench: &Bench| ["in pence", "joint account", "Be brief"].map(|note| bench.sent().join("\n").contains(note));
    bench.play([draft("now")]);
    assert_eq!(told(&bench), [true, true, false]);
    bench.approve();
    bench.play([ending()]);
    assert_eq!(told(&bench), [true, true, false]);
}

#[test]
fn the_person_chooses_how_much_of_the_planning_the_run_is_given() {
    for (start, expected) in
        [(Start::Kept, [true, true]), (Start::Compacted, [true, false]), (Start::Fresh, [false, false])]
    {
        let mut bench = Bench::plain();
        bench.page_text = format!("Top {0} Middle {0}", "word ".repeat(1000));
        bench.play([says(json!({"kind": "look", "tool": "read_page", "args": {}})), draft("now")]);
        bench.driver.set_start(start);
        bench.approve();
        bench.play([ending()]);
        assert_eq!(["Top", "Middle"].map(|word| bench.sent().join("\n").contains(word)), expected, "{start:?}");
    }
}

#[test]
fn the_fixed_prompt_and_schemas_of_a_turn_stay_small() {
    let bench = Bench::plain();
    let grants: Vec<_> = bench.session.environment().tools.iter().map(|tool| json!({"tool": tool.name})).collect();
    let mut bench = approved(
        bench,
        json!({"title": "All", "steps": [{"id": "1", "action": "Act", "allow": grants}], "memory": {"ledger": {"action": "act"}},
               "schedule": {"kind": "resume", "waiting_for": "x", "in": "PT1M"}}),
    );
    bench.play([calls(&[("fail", json!({}))])]);
    let instructions = bench.sent()[0].split_once("\n\nRequest:").unwrap().0.len();
    let size = instructions + bench.requests[0]["tools"].to_string().len();
    assert!(size <= 8_000, "{size} characters, with every tool granted");
}

#[test]
fn compaction_fits_the_window_and_keeps_memory_and_pairs() {
    let mut bench = approved(
        Bench::new(|settings, _| settings.window = Some(4_000)),
        json!({"title": "Price them", "sites": ["shop.example"], "steps": [{"id": "1", "action": "Price each"}],
               "memory": {"ledger": {"action": "price", "fields": ["price"]}}}),
    );
    bench.page_text = (0..3_000).map(|at| format!("lamp {at} ")).collect();
    let read = ("read_page", json!({}));
    // Far more reads than an idle model is allowed, since each resolves a row.
    let turns = (0..120).map(|at| {
        let row = json!({"items": [format!("lamp {at}")], "status": "processed", "fields": {"price": at}});
        calls(&[read.clone(), read.clone(), ("update_ledger", row)])
    });
    let first = calls(&[("remember", json!({"name": "currency", "value": "pence"}))]);
    let view =
        bench.play([first].into_iter().chain(turns).chain([calls(&[("read_ledger", json!({"page": 2}))]), ending()]));
    assert_eq!((view.phase, view.ledger.unwrap().resolved), (Phase::Completed, 120));
    for request in &bench.requests {
        let size = request["messages"].to_string().len() + request["tools"].to_string().len();
        assert!(size / 4 + request["max_tokens"].as_u64().unwrap() as usize <= 4_000, "{size} characters");
        let messages = request["messages"].as_array().unwrap();
        let asked =
            messages.iter().filter_map(|message| message["tool_calls"].as_array()).flatten().map(|call| &call["id"]);
        assert!(asked.eq(messages.iter().filter_map(|message| message.get("tool_call_id"))));
    }
    let sent = bench.sent();
    let told = sent.join("\n");
    assert!(told.contains("currency: pence") && told.contains("lamp 119") && sent[1].contains("were dropped"));
    assert!(sent.last().unwrap().starts_with("Page 2 of 3.\n<data>\n\"lamp 40\" processed, price: \"40\"\n"));
}

#[test]
fn a_suspended_run_keeps_its_conversation_and_notes_and_a_new_run_neither() {
    for (when, pause, kept) in [
        (
            json!({"type": "wait", "for": "the parcel ships", "every": {"minutes": 10}}),
            calls(&[("suspend", json!({}))]),
            true,
        ),
        (json!({"type": "repeat", "every": {"hours": 1}, "stop_when": "it is in stock"}), ending(), false),
    ] {
        let mut bench = Bench::plain();
        bench.play([draft(when.clone())]);
        bench.approve();
        bench.page_text = "Still packing".into();
        let start_due = |bench: &mut Bench| {
            bench.now = bench.session.next_due().unwrap();
            assert!(bench.session.start_due_run(bench.now));
        };
        if !kept {
            start_due(&mut bench);
        }
        let look = calls(&[("read_page", json!({})), ("remember", json!({"name": "parcel", "value": "P7"}))]);
        assert_eq!(bench.play([look, pause]).phase, Phase::Scheduled);
        start_due(&mut bench);
        assert_eq!(bench.play([calls(&[("condition_met", json!({}))]), ending()]).phase, Phase::Completed);
        let sent = bench.sent().join("\n");
        assert_eq!(sent.contains("Still packing"), kept, "{when}");
        assert_eq!(bench.requests.last().unwrap().to_string().contains("P7"), kept, "{when}");
    }
}

#[test]
fn a_routine_calls_a_model_only_when_its_page_no_longer_matches() {
    let plan = json!({"title": "Tidy", "sites": ["shop.example"], "steps": [{"id": "1", "action": "Remove it",
        "calls": [{"tool": "click", "element": {"role": "button", "name": "Remove lamp"}}],
        "allow": [{"tool": "click", "context": {"control": {"starts_with": "Remove"}}}]}]});
    assert_eq!(
        approved(Bench::new(|_, host| host.model = Some("doer".into())), plan.clone()).play([]).phase,
        Phase::Completed
    );

    for (model, script, phase) in [
        (
            Some("doer".to_owned()),
            vec![calls(&[("click", json!({"ref": "Remove the lamp"}))]), ending()],
            Phase::Completed,
        ),
        (None, Vec::new(), Phase::Failed),
    ] {
        let mut bench = approved(Bench::new(|_, host| host.model = model), plan.clone());
        assert!(matches!(bench.driver.next(&mut bench.session, bench.now), Action::Observe { .. }));
        bench.driver.answer(&mut bench.session, Answer::Unobservable("No such button".into()), bench.now);
        let clicks = script.len() / 2;
        assert_eq!((bench.play(script).phase, bench.clicked().len()), (phase, clicks));
    }
}

#[test]
fn a_picture_is_shown_for_one_turn_and_never_stored() {
    let mut bench = approved(
        Bench::plain(),
        json!({"title": "See", "sites": [PAGE.replace("/basket", "")], "steps": [{"id": "1", "action": "See"}]}),
    );
    bench.script.push_back(calls(&[("screenshot", json!({}))]));
    while !matches!(bench.step(), Action::RunTool { .. }) {}
    bench.driver.answer(&mut bench.session, Answer::Picture("data:image/png;base64,QUJD".into()), bench.now);
    assert!(!bench.driver.snapshot(&bench.session).contains("QUJD"));
    bench.play([calls(&[("read_page", json!({}))]), ending()]);
    let shown: Vec<_> = bench
        .requests
        .iter()
        .map(|request| request.to_string().contains(r#"{"url":"data:image/png;base64,QUJD"}"#))
        .collect();
    assert_eq!(shown, [false, true, false]);
}

fn reading(more: (&str, Value)) -> Value {
    json!({"title": "Watch", "sites": ["shop.example"], "steps": [{"id": "1", "action": "Look"}], more.0: more.1})
}

#[test]
fn waiting_as_often_as_the_plan_allows_is_not_being_stuck() {
    let schedule = json!({"kind": "resume", "waiting_for": "the parcel", "in": "PT10M", "max_runs": 60});
    let mut bench = approved(Bench::plain(), reading(("schedule", schedule)));
    for _ in 0..60 {
        assert_eq!(bench.play([calls(&[("read_page", json!({})), ("suspend", json!({}))])]).phase, Phase::Scheduled);
        bench.now = bench.session.next_due().unwrap();
        assert!(bench.session.start_due_run(bench.now));
    }
}

#[test]
fn a_page_of_the_ledger_is_no_longer_than_any_other_result() {
    let bench = Bench::new(|settings, _| settings.window = Some(8_000));
    let mut bench = approved(bench, reading(("memory", json!({"ledger": {"action": "note"}}))));
    let items: Vec<_> = (0..40).map(|at| format!("item {at}")).collect();
    let fill = json!({"items": items, "status": "processed", "fields": {"note": "word ".repeat(200)}});
    let read = calls(&[("read_ledger", json!({}))]);
    bench.play([calls(&[("update_ledger", fill)]), read, calls(&[("fail", json!({"reason": "Enough"}))])]);
    let page = *bench.sent().last().unwrap();
    assert!(page.len() <= 8_000 && page.starts_with("Page 1 of 6.") && page.contains("item 6"), "{page}");
}

#[test]
fn a_model_that_invents_rows_is_stopped() {
    for (ledger, page_changes) in
        [(json!({"action": "check", "expected": 3}), true), (json!({"action": "check"}), false)]
    {
        let mut bench = approved(
            Bench::plain(),
            json!({"title": "Check", "sites": ["shop.example"], "steps": [{"id": "1", "action": "Check each"}],
                   "memory": {"ledger": ledger}}),
        );
        bench.script.extend((0..200).map(|at| {
            let update = json!({"items": [format!("item {at}")], "status": "processed"});
            calls(&[("read_page", json!({})), ("update_ledger", update)])
        }));
        while !matches!(bench.step(), Action::Finished) {
            if page_changes {
                bench.page_text = format!("Visits: {}", bench.requests.len());
            }
        }
        assert_eq!(bench.session.phase(bench.now), Phase::Failed);
        assert!(bench.requests.len() < 60, "{} requests", bench.requests.len());
    }
}
