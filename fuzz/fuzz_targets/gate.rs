//! The first line is a plan, and the others are calls or the ids of steps that are done. No change passes before the
//! approval, deciding agrees with recording, and the journal rebuilds the session.
#![no_main]

use countersign_core::plan::Plan;
use countersign_core::{
    AgentCommand, Call, Catalogue, Environment, HumanCommand, Observation, Opening, Outcome, Reason, Restart, Session,
    Time,
};

const NOW: Time = Time(1_800_000_000_000);

thread_local! {
    static TOOLS: Catalogue = Catalogue::from_json(include_str!("../../crates/core/tests/cases/tools.json")).unwrap();
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((Ok(plan), lines)) = text.split_once('\n').map(|(plan, rest)| (Plan::from_json(plan), rest)) else {
        return;
    };
    let workspace = Some("/project".to_owned());
    let environment = Environment { tools: TOOLS.with(Clone::clone), workspace, ..Environment::default() };
    let mut session = Session::start(Opening::default(), environment.clone(), NOW);
    let approve = HumanCommand::Approve { revision: plan.revision(), by: "fuzz".into(), files: Default::default() };
    session.agent(AgentCommand::Propose(plan.into()), NOW);
    for call in lines.lines().filter_map(|line| Call::from_json(line).ok()) {
        let decision = session.decide(&call, NOW);
        assert!(!decision.is_allowed() || decision.reason == Reason::Read);
    }
    let _ = session.human(approve, NOW);
    for (line, outcome) in
        lines.lines().zip([Outcome::Succeeded, Outcome::Failed, Outcome::Succeeded, Outcome::Unknown].iter().cycle())
    {
        let Ok(call) = Call::from_json(line) else {
            session.agent(AgentCommand::Done { step: line.to_owned(), note: String::new() }, NOW);
            continue;
        };
        let (foreseen, decision) = (session.decide(&call, NOW), session.agent(AgentCommand::Call(call), NOW));
        assert_eq!((foreseen.verdict, foreseen.reason), (decision.verdict, decision.reason));
        if let Some(call) = decision.id.filter(|_| decision.is_allowed()) {
            let outcome = Observation::Outcome { call, outcome: *outcome, output: String::new() };
            session.observe(outcome, NOW).expect("an allowed call awaits its outcome");
        }
    }
    session.agent(AgentCommand::Amend { call: None, reason: "It is needed".to_owned() }, NOW);
    session.view(&Default::default(), NOW);
    let reopened = Session::open(&session.take_entries(), None, environment, Restart::Inspect, NOW);
    assert!(reopened.expect("its own journal opens").same_state_as(&session));
});
