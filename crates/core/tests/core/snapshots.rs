//! Files that the code must still produce. `UPDATE_SNAPSHOTS=1` writes them afresh.

use std::fs;
use std::path::{Path, PathBuf};

use countersign_core::plan::Plan;
use countersign_core::{Phase, Restart, Session, rehearse};

use crate::desk::{START, host};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn assert_file_holds(path: &Path, text: &str) {
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(path, text).unwrap();
    }
    let held = fs::read_to_string(path).unwrap();
    let first = held.lines().zip(text.lines()).find(|(held, made)| held != made);
    assert!(held == text, "{} is out of date; run again with UPDATE_SNAPSHOTS=1\n{first:#?}", path.display());
}

#[test]
fn recorded_sessions_give_the_same_bytes() {
    let files = fs::read_dir(in_repository("tests/recorded")).unwrap().map(|entry| entry.unwrap().path());
    let scripts: Vec<_> = files.filter(|path| path.extension().is_some_and(|kind| kind == "json")).collect();
    assert!(scripts.len() >= 3);
    for script in scripts {
        assert_file_holds(&script.with_extension("expected"), &rehearse(&fs::read_to_string(&script).unwrap()));
    }
}

#[test]
fn a_broken_script_is_reported() {
    let script = r#"{"tools": [], "opening": {"id": "1", "request": ""}, "commands": [{"at": 0}]}"#;
    assert_eq!(rehearse(script), "error: commands[0]: expected one of agent, human and observe\n");
}

/// This file is never written afresh: every later version must open it.
#[test]
fn a_journal_of_format_1_opens() {
    let text = fs::read_to_string(in_repository("tests/recorded/format-1.journal")).unwrap();
    let lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let session = Session::open(&lines, None, host(), Restart::Process, START).unwrap();
    assert_eq!((session.phase(START), session.head().entries), (Phase::Completed, 45));
    let view = session.view(&Default::default(), START);
    assert_eq!(session.plan().unwrap().revision(), view.revisions[0].revision);
    assert_eq!(view.card.unwrap().steps[0].grants[0].used.as_deref(), Some("2 of 5 used"));
    let report = view.report.unwrap();
    assert_eq!([report.done.len(), report.changes.len(), report.failures.len(), report.unknown.len()], [3, 5, 1, 1]);
}

#[test]
fn the_plan_schema_is_current() {
    let mut schema = schemars::schema_for!(Plan).to_value();
    // Another crate in the build can switch objects to insertion order.
    schema.sort_all_objects();
    assert_file_holds(&in_repository("docs/plan.schema.json"), &format!("{schema:#}\n"));
}
