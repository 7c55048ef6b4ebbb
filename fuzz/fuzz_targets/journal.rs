//! A journal opens or is refused. Each line of the input is also chained as an event, since no fuzzer finds a hash.
#![no_main]

use countersign_core::review::describe_journal;
use countersign_core::{AgentCommand, Environment, Restart, Session, Time};
use sha2::{Digest as _, Sha256};

const NOW: Time = Time(1_800_000_000_000);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut prev = String::new();
    let chain = |(seq, event): (u64, &str)| {
        let entry = format!(r#"{{"at":{},"event":{event},"prev":"{prev}","seq":{seq},"v":1}}"#, NOW.0);
        prev = Sha256::digest(&entry).iter().map(|byte| format!("{byte:02x}")).collect();
        format!(r#"{{"hash":"{prev}","entry":{entry}}}"#)
    };
    let chained: Vec<_> = (1..).zip(text.lines()).map(chain).collect();
    for mut lines in [text.lines().map(str::to_owned).collect(), chained] {
        let open = |lines: &[String], restart| Session::open(lines, None, Environment::default(), restart, NOW);
        let Ok(mut session) = open(&lines, Restart::Worker) else { continue };
        describe_journal(&lines).expect("what opens can be described");
        session.view(&Default::default(), NOW);
        session.start_due_run(NOW);
        session.agent(AgentCommand::Finish { summary: String::new() }, NOW);
        let _ = (session.routine_as("routine".to_owned(), true, NOW), session.ledger_csv());
        lines.extend(session.take_entries());
        assert!(open(&lines, Restart::Inspect).expect("what was added opens too").same_state_as(&session));
    }
});
