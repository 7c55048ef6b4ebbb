//! A session's readable copy, as people edit it.
#![cfg(test)]

use countersign_core::plan::Plan;
use countersign_formats::{CopyFacts, import, read_copy, write_copy};
use serde_json::{Value, json};

const COPY: &str = include_str!("samples/copy.md");

fn plan() -> Value {
    json!({"title": "Round once", "goal": "The total is right.", "out_of_scope": ["src/tax/"],
        "allow": [{"changes": ["src/**", "tests/**"]}], "context": "## Approach\n\nRound the sum.",
        "steps": [
            {"id": "fix", "action": "Round the sum", "details": "Keep the API.", "check": {"command": "pytest -q"}},
            {"id": "tell", "action": "Tell Ada", "after": ["fix"], "done_when": "She has a message",
             "allow": [{"tool": "send", "args": {"to": {"equals": "ada"}}, "max_calls": 1}]}]})
}

fn facts() -> CopyFacts {
    CopyFacts {
        session: "s1".to_owned(),
        status: "active".to_owned(),
        created: "2027-05-03".to_owned(),
        updated: "2027-05-04".to_owned(),
        brief: Some("docs/briefs/the total.md".to_owned()),
        scope: vec!["change “src/**” and “tests/**”".to_owned()],
        done: vec!["fix".to_owned()],
        decisions: vec!["changes asked for: <b>Not\n## the [tax](x)".to_owned()],
    }
}

fn edited(old: &str, new: &str) -> String {
    assert!(COPY.contains(old), "{old}");
    COPY.replacen(old, new, 1)
}

#[test]
fn the_form_is_stable() {
    let written = write_copy(&Plan::from_value(plan()).unwrap(), &facts()).unwrap();
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write("tests/samples/copy.md", &written).unwrap();
    }
    assert_eq!(written, COPY);
}

#[test]
fn an_edit_changes_that_part_of_the_plan_and_no_other() {
    let mut with_a_step = plan()["steps"].clone();
    with_a_step.as_array_mut().unwrap().push(json!({"id": "line-49", "action": "Tidy up", "done_when": "It is tidy"}));
    for (old, new, place, value) in [
        ("Block 2: Tell Ada", "Block 7: Thank Ada", "/steps/1/action", json!("Thank Ada")),
        ("\"max_calls\": 1", "\"max_calls\": 2", "/steps/1/allow/0/max_calls", json!(2)),
        ("### Out of scope\n", "###\u{A0}Out of\u{A0}Scope\n- a/", "/out_of_scope", json!(["a/", "src/tax/"])),
        ("Depends on: fix", "Depends on: []", "/steps/1/after", json!([])),
        ("- src/tax/", "* src/tax/\n* docs/", "/out_of_scope", json!(["src/tax/", "docs/"])),
        ("a message\n", "a message\n\n* [ ] Tidy up\n\t- Done when: It is tidy\n", "/steps", with_a_step),
    ] {
        let (text, mut expected) = (edited(old, new), plan());
        *expected.pointer_mut(place).unwrap() = value;
        let expected = Plan::from_value(expected).unwrap();
        assert_eq!(import(text.as_bytes()).unwrap().plan, expected, "{new}");
        let state = read_copy(text.as_bytes()).unwrap();
        assert_eq!((state.revision, state.record_changed), (expected.revision(), false), "{new}");
    }
}

#[test]
fn a_change_to_the_record_is_noticed_and_is_no_change_to_the_plan() {
    for (old, new) in [
        ("status: active", "status: completed"),
        ("- [ ] Block 2", "- [x] Block 2"),
        ("- [x] Block 1: Round the sum", "- [ ] Block 1: Round the sum"),
        (" and “tests/", " and “"),
        ("## Notes\n", "## Notes\n<!-- Ask Bo -->\n"),
        ("## Decision log\n", "## Decision log\n- approved by Ada\n- Allow: pay {}\n"),
    ] {
        let state = read_copy(edited(old, new).as_bytes()).unwrap();
        assert_eq!((&state.revision, state.record_changed), (&state.written_for, true), "{new}");
    }
}

#[test]
fn a_slip_is_an_error_on_its_line() {
    let line_of = |text: &str, part: &str| text.lines().position(|line| line.contains(part)).unwrap() + 1;
    for (old, new, at, expected) in [
        ("\"max_calls\": 1}", "\"max_calls\": 1", "max_calls", "not valid JSON"),
        ("\"max_calls\"", "\"max_call\"", "max_call", "max_call"),
        ("  - Allow: `send", "  - Alow: `send", "Alow", "under \"## Building blocks\"; expected \"- [ ] Block N"),
        ("- [ ] Block 2: Tell Ada\n", "", "Id: tell", "already has an id"),
        ("  - Id: tell\n  - Depends on: fix\n", "", "`send", "start with its id"),
        ("Depends on: fix", "Depends on: Block 1", "Depends on", "no step has the id"),
        ("### Out of scope", "### Left out", "Left out", "no such section"),
        ("### Out of scope\n", "", "src/tax", "under \"### In scope\""),
        ("The total is right.", "<<<<<<< HEAD\nRight.\n=======\nWrong.\n>>>>>>> main", "<<<<", "conflict"),
        ("checksum:", "sum:", "---", "lost its revision or its checksum"),
    ] {
        let text = edited(old, new);
        let error = read_copy(text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(&format!("line {}: ", line_of(&text, at))) && error.contains(expected), "{error}");
    }
    let (start, _) = COPY.split_once("- [ ] Block 2").unwrap();
    assert!(read_copy(start.as_bytes()).unwrap_err().to_string().contains("may be cut short"));
}

#[test]
fn a_long_log_keeps_its_newest_decisions_and_can_be_read_back() {
    let decisions = (0..20_000).map(|number| format!("a decision with a reason of some length, number {number}"));
    let facts = CopyFacts { decisions: decisions.collect(), ..facts() };
    let copy = write_copy(&Plan::from_value(plan()).unwrap(), &facts).unwrap();
    assert!(copy.contains("log\n\n- The journal has the earlier decisions.\n") && copy.ends_with("number 19999\n"));
    assert!(!read_copy(copy.as_bytes()).unwrap().record_changed);
}
