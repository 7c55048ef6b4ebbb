//! What the model is sent as a run goes on: each request adds to the last, and none grows with the plan's length.

use countersign_core::Phase;
use countersign_driver::{Action, Driver};
use serde_json::{Value, json};

use crate::remembering::approved;
use crate::{Bench, calls};

fn removing() -> Value {
    json!({"tool": "click", "context": {"control": {"starts_with": "Remove"}}, "max_calls": 2})
}

fn with_steps(count: usize) -> Bench {
    let step = |at| json!({"id": format!("s{at}"), "action": format!("Remove item {at}"), "allow": [removing()]});
    let steps: Vec<_> = (0..count).map(step).collect();
    approved(Bench::plain(), json!({"title": "Tidy", "sites": ["shop.example"], "steps": steps}))
}

fn click(at: usize) -> (&'static str, Value) {
    ("click", json!({"ref": format!("Remove {at}")}))
}

fn done(at: usize) -> (&'static str, Value) {
    ("step_done", json!({"step": format!("s{at}"), "note": format!("It cost {at} pence")}))
}

fn finish() -> Value {
    calls(&[("finish", json!({"summary": "Tidy"}))])
}

fn characters_sent(bench: &Bench) -> usize {
    bench.requests.iter().map(|request| request.to_string().len()).sum()
}

#[test]
fn each_request_only_adds_to_the_one_before() {
    let mut bench = with_steps(15);
    let turns = (0..15).flat_map(|at| [calls(&[click(at)]), calls(&[done(at)])]);
    assert_eq!(bench.play(turns.chain([finish()])).phase, Phase::Completed);
    for pair in bench.requests.windows(2) {
        let [earlier, later] = [&pair[0], &pair[1]].map(|request| request["messages"].as_array().unwrap());
        assert!(later.starts_with(earlier) && pair[0]["tools"] == pair[1]["tools"]);
    }
    let after_a_step = bench.requests[2]["messages"][5]["content"].as_str().unwrap();
    assert!(after_a_step.contains("Step \"s1\" (OPEN): Remove item 1\n  You may: "), "{after_a_step}");
    assert!(!after_a_step.contains("s2"), "{after_a_step}");
}

#[test]
fn a_new_conversation_is_told_all_the_progress() {
    let mut bench = with_steps(2);
    bench.script.extend([calls(&[click(0), done(0), click(1)]), calls(&[("read_page", json!({}))])]);
    while !bench.script.is_empty() {
        bench.step();
    }
    bench.driver = Driver::new(bench.settings.clone());
    bench.play([calls(&[("fail", json!({"reason": "Enough"}))])]);
    let opening = bench.sent()[1];
    for told in ["Step \"s0\" (done)", "Step \"s1\" (OPEN)", "1 of 2 used", "Remove 0"] {
        assert!(opening.contains(told), "{told} is not in {opening}");
    }
}

#[test]
fn ten_times_the_steps_send_at_most_twelve_times_as_much() {
    let sent = |count| {
        let mut bench = with_steps(count);
        let turns = (0..count).map(|at| calls(&[click(at), done(at)]));
        let view = bench.play(turns.chain([calls(&[("read_plan", json!({}))]), finish()]));
        assert_eq!(view.phase, Phase::Completed);
        let (first_turns, page) = (bench.sent()[..6].join("\n"), *bench.sent().last().unwrap());
        assert!(first_turns.contains("Done. Open now: [\"s1\"]"), "the first item's turns stay");
        assert!(page.contains("Step \"s9\" (done): Remove item 9 Your note: \"It cost 9 pence\""), "{page}");
        characters_sent(&bench)
    };
    let (short, long) = (sent(50), sent(500));
    assert!(long <= 12 * short, "{long} characters against {short}");
}

#[test]
fn ten_times_the_rows_send_at_most_twelve_times_as_much() {
    let sent = |count: usize| {
        let items: Vec<_> = (0..count).map(|at| format!("lamp {at}")).collect();
        let plan = json!({"title": "Price", "sites": ["shop.example"], "steps": [{"id": "s0", "action": "Price each"}],
                          "memory": {"ledger": {"action": "price", "items": items}}});
        let mut bench = approved(Bench::plain(), plan);
        bench.page_text = "A lamp. ".repeat(50);
        let turn = |item| {
            calls(&[("read_page", json!({})), ("update_ledger", json!({"items": [item], "status": "processed"}))])
        };
        assert_eq!(bench.play(items.iter().map(turn).chain([calls(&[done(0)]), finish()])).phase, Phase::Completed);
        for (request, item) in bench.requests.iter().zip(&items) {
            assert!(request["messages"].to_string().contains(&format!("{item}\\\" pending")), "{item} is never named");
        }
        characters_sent(&bench)
    };
    let (short, long) = (sent(100), sent(1_000));
    assert!(long <= 12 * short, "{long} characters against {short}");
}

/// The share of all that was sent which a prefix cache could reuse. It reads the tools first, as providers do.
pub(crate) fn reusable_share(requests: &[Value]) -> f64 {
    let texts: Vec<_> = requests.iter().map(|request| format!("{}{}", request["tools"], request["messages"])).collect();
    let common = |pair: &[String]| pair[0].bytes().zip(pair[1].bytes()).take_while(|(a, b)| a == b).count();
    texts.windows(2).map(common).sum::<usize>() as f64 / texts.iter().map(String::len).sum::<usize>() as f64
}

#[test]
fn nine_tenths_of_thirty_turns_can_be_cached() {
    let mut bench = with_steps(10);
    let read = || calls(&[("read_page", json!({}))]);
    let turns = (0..10).flat_map(|at| [read(), calls(&[click(at)]), calls(&[done(at)])]);
    // Only a read gives a whole page.
    for (at, turn) in turns.enumerate() {
        bench.page_text = "A lamp. ".repeat(if at % 3 == 0 { 1_000 } else { 1 });
        bench.script.push_back(turn);
        while !bench.script.is_empty() || bench.driver.is_busy() {
            bench.step();
        }
        if at % 3 != 2 {
            while !matches!(bench.step(), Action::RunTool { .. }) {}
        }
    }
    let share = reusable_share(&bench.requests);
    assert!(bench.requests.len() == 30 && share >= 0.9, "{share}");
}
