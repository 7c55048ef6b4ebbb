//! What the first release stored must open whole. It wrote these samples itself, with what it made of each on opening:
//! every kind of entry and of schedule, routines, and each plan as both native files. Mend the code, never the samples.
#![cfg(test)]

use countersign_core::plan::Plan;
use countersign_core::review::Phrasebook;
use countersign_core::{Catalogue, Environment, JournalHead, Replay, Restart, Session, Time};
use serde::Deserialize;
use serde_json::{Value, json};

const SESSIONS: &str = include_str!("../../../tests/fixtures/sessions-format-1/sessions.jsonl");
const TOOLS: &str = include_str!("../../../tests/fixtures/sessions-format-1/tools.json");

#[derive(Deserialize)]
struct Sample {
    name: String,
    now: Time,
    opened: Value,
    head: JournalHead,
    journal: Vec<String>,
    plan_files: Vec<String>,
}

fn samples() -> Vec<Sample> {
    let samples: Vec<_> = SESSIONS.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(samples.len() > 30);
    samples
}

fn host() -> Environment {
    let (workspace, model) = (Some("/project".to_owned()), Some("small".to_owned()));
    Environment { tools: Catalogue::from_json(TOOLS).unwrap(), workspace, model, ..Environment::default() }
}

#[test]
fn each_session_opens_as_it_did_and_its_approval_holds() {
    for Sample { name, now, opened, head, journal, .. } in samples() {
        let session = Session::open(&journal, Some(&head), host(), Restart::Worker, now).unwrap();
        let view = session.view(&Phrasebook::default(), now);
        let runs = view.schedule.map(|found| found.results);
        let found = json!({
            "phase": session.phase(now),
            "revision": session.plan().map(Plan::revision),
            "next_due": session.next_due(),
            "runs": runs.map(|runs| runs.iter().map(|run| (run.at, run.result, run.count)).collect::<Vec<_>>()),
            "rows": session.rows().map(|row| (&row.item, row.status)).collect::<Vec<_>>(),
            "steps": view.card.map(|card| card.steps.iter().map(|step| step.state).collect::<Vec<_>>()),
        });
        assert_eq!(found, opened, "{name}");
    }
}

#[test]
fn each_plan_file_has_the_same_revision() {
    for Sample { name, opened, plan_files, .. } in samples() {
        for file in plan_files {
            let imported = countersign_formats::import(file.as_bytes()).unwrap();
            assert_eq!(imported.plan.revision(), opened["revision"], "{name}");
        }
    }
}

#[test]
fn every_state_of_each_session_can_be_a_checkpoint() {
    for Sample { journal, .. } in samples() {
        let mut replay = Replay::new(None);
        for entry in journal.chunks(1) {
            replay.add(entry).unwrap();
            assert!(replay.checkpoint().is_some(), "{entry:?}");
        }
    }
}

#[test]
fn none_of_them_starts_by_itself_once_imported() {
    for Sample { name, now, head, journal, .. } in samples() {
        let mut replay = Replay::new(Some(head));
        replay.add(&journal).unwrap();
        let mut session = Session::import(replay, host(), now).unwrap();
        assert_eq!(session.next_due(), None, "{name}");
        assert!(!session.start_due_run(now.plus_seconds(24 * 60 * 60)), "{name}");
        let at_work = [json!("planning"), json!("running"), json!("waiting"), json!("scheduled")];
        assert!(!at_work.contains(&json!(session.phase(now))), "{name}");
    }
}
