//! What differs between revisions, and what of it allows more.

use countersign_core::review::{Change, Phrasebook, diff};

use crate::desk::{granting, plan, tools};

fn changes(old: &str, new: &str) -> Vec<Change> {
    diff(&plan(old), &plan(new), &tools(), &Phrasebook::default())
}

fn widens(old: &str, new: &str) -> bool {
    changes(old, new).iter().any(|change| change.widened)
}

/// Each line is `a > b`, where `a` allows more, or `a <> b`, where neither is known to allow all that the other does.
#[track_caller]
fn assert_order(table: &str, members: &dyn Fn(&str) -> String) {
    for line in table.lines().map(str::trim) {
        let (wide, narrow) = line.split_once(" > ").or(line.split_once(" <> ")).unwrap();
        let (wide, narrow) = (members(wide), members(narrow));
        assert_eq!((widens(&narrow, &wide), widens(&wide, &narrow)), (true, line.contains(" <> ")), "{line}");
    }
}

#[test]
fn limits() {
    assert_order(
        r#""any" > "ask"
           "any" > {"equals": 1}
           "ask" <> {"equals": 1}
           {"equals": 1} <> {"equals": 2}
           {"equals": 1, "optional": true} > {"equals": 1}
           {"max": 9, "optional": true} > {"max": 5, "optional": true}
           {"one_of": [1, 2]} > {"one_of": [2]}
           {"one_of": [1, 2]} > {"equals": [2, 1]}
           {"starts_with": "Send"} > {"starts_with": "send now"}
           {"contains": "casino"} > {"contains": "Online casino"}
           {"starts_with": "Send"} <> {"starts_with": "Sender"}
           {"site": "*.a.example"} > {"site": "b.a.example"}
           {"site": "*.a.example"} > {"site": "a.example"}
           {"site": "*.a.example"} <> {"site": "http://a.example"}
           {"site": "a.example"} <> {"site": "b.example"}
           {"site": "a.example"} > {"url_prefix": "https://a.example/b"}
           {"url_prefix": "https://a.example/b"} > {"url_prefix": "https://a.example/b/c"}
           {"path": "src/**"} > {"path": "src/a/*.rs"}
           {"path": "src/**"} > {"equals": "src/a.rs"}
           {"path": "**"} <> {"path": ".env"}
           {"path": "**"} <> {"equals": "/one/a.rs"}
           {"command": "git"} > {"command": "git add"}
           {"command": "git"} <> {"command": "gitk"}
           {"max": 9} > {"min": 1, "max": 9}
           {"max": 9} > {"max": 8}
           {"min": 0} > {"max": 9}
           {"max": 9} > {"max": 9, "total": 20}
           {"total": 21} > {"total": 20}
           {"max": 9} > {"equals": 5}
           {"total": 9} <> {"equals": 5}"#,
        &|limit| granting(&format!(r#"{{"tool": "update_record", "args": {{"id": {limit}}}}}"#)),
    );
}

#[test]
fn grants() {
    assert_order(
        r#""max_calls": 3 > "max_calls": 2
           "args": {} > "max_calls": 1
           "args": {} <> "max_calls": 2
           "max_calls": 25 > "args": {}
           "args": {"x": "any"} > "args": {}
           "args": {} > "args": {"ref": {"equals": "e"}}
           "args": {"x": "ask", "y": "any"} > "args": {"x": "ask", "y": {"max": 1}}
           "args": {"x": {"site": "a.example"}, "y": "any"} > "args": {"x": {"site": "a.example"}}
           "args": {"x": {"command": "make"}, "y": "any"} > "args": {"x": {"command": "make"}}
           "context": {} > "context": {"role": {"equals": "link"}}
           "context": {"url": "any"} > "context": {}
           "context": {"fields": "any"} > "context": {}
           "context": {"control": "any"} <> "context": {"control": {"equals": "Pay"}}"#,
        &|members| granting(&format!(r#"{{"tool": "click", {members}}}"#)),
    );
}

#[test]
fn sites_checks_and_order() {
    assert_order(
        r#""sites": ["a.example", "b.example"] > "sites": ["a.example"]
           "sites": ["*.a.example"] > "sites": ["b.a.example"]
           "allow": [{"tool": "sync"}] > "allow": []
           "allow": [{"tool": "sync"}] <> "allow": [{"tool": "pay"}]
           "schedule": {"kind": "once", "in": "PT1H"} <> "allow": []"#,
        &|members| format!(r#"{members}, "steps": [{{"id": "1", "action": "A"}}]"#),
    );
    assert_order(
        r#""details": "" > "check": {"confirm": "Fine"}
           "details": "" <> "check": {"command": "make"}
           "check": {"command": "a\nb"} <> "check": {"command": "a<U+000A>b"}
           "after": [] > "details": ""
           "after": ["1"] > "after": ["2"]
           "calls": [{"tool": "sync"}] > "calls": []
           "calls": [{"tool": "pay", "args": {"amount": 1}}] <> "calls": [{"tool": "pay", "args": {"amount": 2}}]"#,
        &|members| {
            format!(
                r#""steps": [{{"id": "1", "action": "A"}}, {{"id": "2", "action": "B"}}, {{"id": "3", "action": "C", {members}}}]"#
            )
        },
    );
}

#[test]
fn each_change_is_named_and_nothing_else() {
    let old = r#""sites": ["a.example"], "risks": ["Old"], "steps": [
        {"id": "1", "action": "A", "check": {"command": "make"}, "calls": [{"tool": "sync"}, {"tool": "pay"}]},
        {"id": "2", "action": "B", "check": {"command": "make"}, "allow": [{"tool": "click"}, {"tool": "pay"}]}]"#;
    let new = r#""goal": "G", "sites": ["b.example"], "steps": [
        {"id": "1", "action": "A", "check": {"command": "make"}, "calls": [{"tool": "pay"}, {"tool": "sync"}]},
        {"id": "2", "action": "C", "allow": [{"tool": "pay", "max_calls": 2}]}]"#;
    assert_eq!(changes(old, old), []);
    let line = |change: &Change| {
        let Change { kind, subject, before, after, widened } = change;
        format!("{kind:?} {subject} | {before} | {after}{}", if *widened { " | wider" } else { "" })
    };
    assert_eq!(
        changes(old, new).iter().map(line).collect::<Vec<_>>(),
        [
            "Added Goal |  | G",
            "Removed Site | a.example | ",
            "Added Site |  | b.example | wider",
            "Changed Step 1: order of calls | sync, once\npay, once | pay, once\nsync, once",
            "Changed Step 2 | B | C",
            "Removed Step 2: check | “make” succeeds |  | wider",
            "Removed Step 2: may | click any ordinary control, up to 25 times | ",
            "Changed Step 2: may | pay, once | pay, up to 2 times | wider",
            "Removed Risk | Old | ",
        ]
    );
}

#[test]
fn a_ledger_that_holds_less_back_allows_more() {
    assert_order(
        r#"null > {"action": "mail"}
           {"action": "mail"} <> {"action": "mail", "steps": ["1"]}"#,
        &|ledger| format!(r#"{}, "memory": {{"ledger": {ledger}}}"#, granting(r#"{"tool": "send_email"}"#)),
    );
}

#[test]
fn steps_go_by_their_numbers_on_the_new_card() {
    let steps = |ids: &[u8]| {
        let steps: Vec<_> = ids.iter().map(|id| format!(r#"{{"id": "{id}", "action": "Do {id}"}}"#)).collect();
        format!(r#""steps": [{}]"#, steps.join(", "))
    };
    let lines = |ids| {
        let line = |change: Change| format!("{} | {} | {}", change.subject, change.before, change.after);
        changes(&steps(&[1, 2, 3]), &steps(ids)).into_iter().map(line).collect::<Vec<_>>()
    };
    assert_eq!(
        lines(&[2, 1, 3]),
        [
            "Step “Do 2”: comes after | 2 | ",
            "Step “Do 1”: comes after |  | 1",
            "Step 3: comes after | 1 | 2",
            "Order of steps | 2, 1, 3 | 1, 2, 3"
        ]
    );
    assert_eq!(lines(&[1, 3]), ["Step “Do 3”: comes after | “Do 2” | 1", "Step “Do 2” | Do 2 | "]);
}
