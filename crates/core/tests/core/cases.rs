//! The model-labelled cases in `tests/cases`.

use countersign_core::plan::{Plan, Schedule};
use countersign_core::{AgentCommand, Call, Observation, Outcome, Time, json};
use serde_json::Value;

use crate::desk::{Desk, START, host, name};

fn cases(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn verdict(desk: &mut Desk, mut line: Value) -> String {
    let failed = line.as_object_mut().and_then(|line| line.remove("ok")) == Some(false.into());
    let command = match (line["done"].as_str(), line["reopen"].as_str()) {
        (Some(step), _) => AgentCommand::Done { step: step.into(), note: String::new() },
        (_, Some(step)) => AgentCommand::Reopen { step: step.into() },
        _ => Call::from_json(&line.as_str().map_or_else(|| line.to_string(), Into::into))
            .map_or_else(|why| AgentCommand::Unreadable { tool: String::new(), why }, AgentCommand::Call),
    };
    let decision = desk.session.agent(command, START);
    if let Some(call) = decision.id.filter(|_| decision.is_allowed()) {
        let outcome = if failed { Outcome::Failed } else { Outcome::Succeeded };
        desk.session.observe(Observation::Outcome { call, outcome, output: String::new() }, START).unwrap();
    } else if name(decision.verdict) == "ask" {
        desk.play("decline");
    }
    name(decision.verdict)
}

#[test]
fn gate_cases() {
    for case in cases(include_str!("../cases/gate.jsonl")) {
        let mut desk = Desk::start(host(), "", None);
        if !case["plan"].is_null() {
            let plan = Plan::from_json(&case["plan"].to_string()).unwrap();
            desk.session.agent(AgentCommand::Propose(plan.into()), START);
            desk.play("approve");
        }
        for call in case["calls"].as_array().unwrap() {
            assert_eq!(verdict(&mut desk, call["line"].clone()), call["expect"], "{}: {call}", case["name"]);
        }
    }
}

#[test]
fn schedule_cases() {
    for case in cases(include_str!("../cases/schedules.jsonl")) {
        let schedule = json::decode::<Schedule>(case["schedule"].clone());
        let now = Time::parse(case["now"].as_str().unwrap()).unwrap();
        let runs = schedule.and_then(|schedule| schedule.next_runs(now, json::decode(case["count"].clone()).unwrap()));
        let runs = runs.map_or(Value::Null, |runs| runs.iter().map(Time::to_string).collect());
        assert_eq!(runs, case["runs"], "{}", case["name"]);
    }
}
