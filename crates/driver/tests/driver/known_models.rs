//! What one session learns about a server spares the next the same requests.

use countersign_core::Phase;
use serde_json::{Value, json};

use crate::remembering::approved;
use crate::{Bench, calls, says};

const DAY: u64 = 24 * 60 * 60;

fn about_to_run() -> Bench {
    approved(Bench::plain(), json!({"title": "Look", "steps": [{"id": "1", "action": "Look"}]}))
}

fn written_failure() -> Value {
    says(json!({"name": "fail", "arguments": {"reason": "Enough"}}))
}

fn learn_that_it_has_no_tools() -> String {
    let mut first = about_to_run();
    let refusal = json!({"error": {"message": "doer does not support tools"}});
    assert_eq!(first.play([refusal, written_failure()]).phase, Phase::Failed);
    let known = first.driver.take_known_models().unwrap();
    assert_eq!(first.driver.take_known_models(), None);
    known
}

#[test]
fn a_model_with_no_tools_is_remembered_and_the_person_is_still_told() {
    let known = learn_that_it_has_no_tools();
    assert!(!known.contains("127.0.0.1") && !known.contains("hush"), "{known}");
    let mut second = about_to_run();
    second.driver.set_known_models(&known);
    assert_eq!(second.play([written_failure()]).phase, Phase::Failed);
    assert!(second.requests[0]["tools"].is_null());
    assert!(second.driver.notice().unwrap().contains("no tools of its own"));
    assert_eq!(second.driver.take_known_models(), None, "using it does not make it last longer");
}

#[test]
fn tools_are_tried_again_a_day_later_with_another_model_or_after_damage() {
    let known = learn_that_it_has_no_tools();
    let offers_tools = |known: &str, change: fn(&mut Bench)| {
        let mut bench = about_to_run();
        bench.driver.set_known_models(known);
        change(&mut bench);
        bench.script.push_back(calls(&[("fail", json!({"reason": "Enough"}))]));
        bench.step();
        bench.requests[0]["tools"].is_array()
    };
    let learnt_at = about_to_run().now.0;
    let yesterday = known.replace(&learnt_at.to_string(), &(learnt_at - DAY as i64 * 1_000).to_string());
    assert!(!offers_tools(&known, |_| {}));
    assert!(offers_tools(&yesterday, |_| {}));
    assert!(offers_tools(known.trim_start_matches('{'), |_| {}));
    assert!(offers_tools(&known, |bench| {
        bench.settings.model.as_mut().unwrap().name = "other".into();
        bench.driver.set_settings(bench.settings.clone());
    }));
}

#[test]
fn that_tools_work_is_not_remembered() {
    let mut bench = about_to_run();
    bench.play([calls(&[("fail", json!({"reason": "Enough"}))])]);
    assert_eq!(bench.driver.take_known_models(), None);
}
