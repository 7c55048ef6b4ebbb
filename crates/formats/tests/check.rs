//! Findings in files and folders, and the gaps in a brief.
#![cfg(test)]

use countersign_core::{Catalogue, Time};
use countersign_formats::{SourceFile, check, read_brief};

const NATIVE: &str = include_str!("samples/native.md");
const EXEC_PLAN: &str = include_str!("samples/exec-plan.md");

#[track_caller]
fn assert_findings(files: &[(&str, &str)], is_folder: bool, tools: Option<&Catalogue>, expected: &[(&str, &str)]) {
    let paths: Vec<_> = files.iter().map(|(path, _)| (*path).to_owned()).collect();
    let files: Vec<_> =
        files.iter().map(|(path, text)| SourceFile { path: (*path).into(), bytes: (*text).into() }).collect();
    let found = check(&files, is_folder.then_some(&paths), tools, Time::parse("2027-01-15T10:00:00Z").unwrap());
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (finding, (place, words)) in found.iter().zip(expected) {
        assert_eq!(format!("{}:{} {:?}", finding.path, finding.line, finding.severity), *place, "{found:#?}");
        assert!(finding.message.contains(words), "{finding:?}");
    }
}

#[test]
fn problems_and_lints_have_their_lines() {
    let past = NATIVE.replace("2027-03", "2020-03");
    assert_findings(&[("a.md", &past)], false, None, &[("a.md:19 Warning", "it works"), ("a.md:32 Error", "schedule")]);
    let json =
        "{\"title\": \"T\", \"steps\": [\n{\"id\": \"1\", \"action\": \"A\",\n\"tools\": [\"read\",\n\"fly\"]}]}";
    let tools = Catalogue::from_json(r#"[{"name": "read", "effect": "read"}]"#).unwrap();
    assert_findings(&[("a.json", json)], false, None, &[]);
    assert_findings(&[("a.json", json)], false, Some(&tools), &[("a.json:4 Error", "no tool \"fly\"")]);
    let twice =
        "{\"title\": \"T\", \"steps\": [\n{\"id\": \"1\", \"action\": \"\"},\n{\"id\": \"1\", \"action\": \"B\"}]}";
    assert_findings(&[("a.json", twice)], false, None, &[("a.json:2 Error", "action"), ("a.json:3 Error", "its own")]);
    assert_findings(&[("README.md", "Hello.")], false, None, &[("README.md:1 Error", "not a plan")]);
}

#[test]
fn a_folder_has_its_links_and_statuses_checked() {
    let brief = "---\nexec_plan: docs/exec-plans/gone.md\n---\n[a](../exec-plans/move.md#goal) [b](/docs/my%20notes.md)\n\
        [c](https://a.example/plan.md) `[d](plan.md)` [e](../../../outside/plan.md)\n```\n[f](plan.md)\n```";
    let files = [
        ("README.md", "# Hello\n## Steps\n1. [Gone](gone.md)"),
        ("package.json", "{\"name\": \"a\"}"),
        ("build.json", "{\"steps\": [{\"run\": \"make\"}]}"),
        ("tsconfig.json", "{\"a\": 1 \"b\": 2}"),
        ("docs/my notes.md", "Some prose."),
        ("docs/briefs/move.md", brief),
        ("docs/exec-plans/move.md", EXEC_PLAN),
        ("docs/exec-plans/cut.json", "{\"title\": \"T\", \"steps\": ["),
    ];
    let expected = [
        ("docs/briefs/move.md:2 Error", "docs/exec-plans/gone.md"),
        ("docs/exec-plans/move.md:2 Warning", "\"completed\", but 2 of 3 steps"),
        ("docs/exec-plans/move.md:3 Error", "docs/briefs/greenhouse.md"),
        ("docs/exec-plans/move.md:39 Warning", "Who lends the trailer?"),
        ("docs/exec-plans/move.md:44 Warning", "../survey.md"),
        ("docs/exec-plans/cut.json:1 Error", "cut off"),
    ];
    assert_findings(&files, true, None, &expected);
}

#[test]
fn a_briefs_gaps_become_questions() {
    let gaps =
        |text: &str| read_brief(text.as_bytes()).unwrap().gaps.into_iter().map(|gap| gap.text).collect::<Vec<_>>();
    let whole = "## Problem\nNo `TBD` tags.\n## SCOPE\n### In scope\n- Beds\n## Success criteria\n- Green\n## Open questions\nNone.";
    assert_eq!(gaps(whole), [""; 0]);
    assert_eq!(gaps("**Goal:** grow\nScope: beds\nDone when: green"), [""; 0]);
    assert_eq!(
        gaps(
            "## Goal\nGrow, budget TBD\n## Scope\n### In scope\n<!-- fill in -->\n## Open questions\n- Which seeds, TBD?\n- [x] When?"
        ),
        [
            "The brief states no scope. What is included, and what is left out?",
            "The brief states no success criteria. How will you know that it is done?",
            "Which seeds, TBD?",
            "Line 2 of the brief, under \"Goal\", is undecided: \"Grow, budget TBD\". What should it say?",
        ]
    );
    assert!(read_brief(b" \n").is_err() && read_brief(b"\0\0\x01\x02").is_err());
}
