//! Reading a plan, and naming it.

use countersign_core::plan::{Plan, Site};
use countersign_core::{Call, Catalogue, Problem, Time};

use crate::desk::{granting, plan};

const STEP: &str = r#""steps": [{"id": "1", "action": "A"}]"#;

fn problems(members: &str) -> String {
    Problem::list(&Plan::from_json(&format!(r#"{{"title": "T", {members}}}"#)).unwrap_err())
}

#[test]
fn a_revision_is_the_hash_of_the_canonical_form() {
    // printf '{"steps":[{"action":"A","id":"1"}],"title":"Errand"}' | sha256sum
    assert_eq!(plan(STEP).revision(), "362daf2e5914c0e6975183058e7e253b47be8c7d25ba68c3aede80229e34e084");
    assert_eq!(plan(&format!(r#""risks": [], "goal": "", {STEP}"#)).revision(), plan(STEP).revision());
    let revision = |limit: &str| plan(&granting(&format!(r#"{{"tool": "a", "args": {{"b": {limit}}}}}"#))).revision();
    assert_eq!(revision(r#"{"max": 5.0, "optional": false}"#), revision(r#"{"max": 5}"#));
    assert_eq!(revision(r#"{"site": "https://A.example:443/"}"#), revision(r#"{"site": "a.example"}"#));
    assert_ne!(revision(r#"{"max": 5, "optional": true}"#), revision(r#"{"max": 5}"#));
}

#[test]
fn faults_in_the_steps_are_located() {
    for (steps, expected) in [
        ("", "steps: a plan has 1 to 500 steps, found 0"),
        (r#"{"id": "1"}"#, "steps[0]: missing field `action`"),
        (r#"{"id": "1", "action": " "}"#, "steps[0].action: expected some text, found none"),
        (r#"{"id": "1", "action": "A", "after": ["2"]}"#, r#"steps[0].after: no step has the id "2""#),
        (
            r#"{"id": "1", "action": "A"}, {"id": "1", "action": "B"}"#,
            r#"steps[1].id: an earlier step has the id "1" too; give each its own"#,
        ),
        (
            r#"{"id": "a", "action": "A", "after": ["b"]}, {"id": "b", "action": "B"}"#,
            "steps[0].after: these steps wait for each other, so none can start: a → b → a",
        ),
    ] {
        assert_eq!(problems(&format!(r#""steps": [{steps}]"#)), expected);
    }
    assert!(problems(&format!(r#"{STEP}, "alow": []"#)).starts_with("alow: unknown field"));
    assert!(problems(&format!("{STEP}, {STEP}")).contains("appears twice"));
    assert!(problems(&" ".repeat(Plan::MAX_BYTES)).starts_with("a plan may hold 1 MiB"));
}

#[test]
fn a_limit_that_cannot_be_read_says_what_to_write() {
    for (limit, expected) in [
        (r#""all""#, r#"expected a limit, found "all"; for this value write {"equals": "all"}"#),
        ("{}", r#"expected "any", "ask", or an object with one of equals"#),
        (r#"{"equals": 1, "max": 2}"#, r#"found the keys ["equals", "max"]"#),
        (r#"{"max": "5"}"#, r#"expected max to be a number below 1e20 with up to 18 decimals, found "5""#),
        (r#"{"one_of": "a"}"#, r#"expected one_of to be a list, found "a""#),
        (r#"{"starts_with": " "}"#, r#"expected starts_with to be some text, found " ""#),
        (r#"{"path": "a", "optional": 1}"#, "expected optional to be true or false, found 1"),
        (r#"{"url_prefix": "a.example/b"}"#, "expected a full address such as"),
    ] {
        let found = problems(&granting(&format!(r#"{{"tool": "a", "args": {{"b": {limit}}}}}"#)));
        assert!(found.starts_with("steps[0].allow[0].args.b: ") && found.contains(expected), "{found}");
    }
}

#[test]
fn a_site_has_one_spelling() {
    let read = |text: &str| Site::try_from(text.to_owned()).map(String::from).ok();
    for same in ["a.example", "*.a.example", "http://a.example", "https://a.example:8443", "http://*.a.example:8080"] {
        assert_eq!(read(same).as_deref(), Some(same));
    }
    for wrong in [
        "",
        "*",
        "a.*.example",
        "%2A.example",
        "a.example/b",
        "a.example?b",
        "a.example#b",
        "ftp://a.example",
        "u@a.example",
    ] {
        assert_eq!(read(wrong), None, "{wrong}");
    }
    assert_eq!(Site::of("https://Bücher.example/a").unwrap().host(), "xn--bcher-kva.example");
}

#[test]
fn calls_and_tools_are_read_strictly() {
    assert_eq!(Call::from_json(r#"{"args": {}}"#).unwrap_err(), r#"a call needs "tool", a name"#);
    assert_eq!(Call::from_json(r#"{"tool": "a", "args": []}"#).unwrap_err(), "args must be a JSON object");
    assert!(Call::from_json(r#"{"tool": "a", "arguments": {}}"#).unwrap_err().ends_with(r#"found "arguments""#));
    assert_eq!(Catalogue::from_json(r#"[{"name": "a"}, {"name": "a"}]"#).unwrap_err().place, "[1].name");
    assert_eq!(Catalogue::from_json(r#"[{"name": "a", "effect": "safe"}]"#).unwrap_err().place, "[0].effect");
}

#[test]
fn schedules_at_their_edges() {
    let now = Time::parse("2027-03-27T12:00:00Z").unwrap();
    for (members, expected) in [
        (r#""kind": "calendar", "cron": "*/30 2 * * *""#, "2027-03-28T01:00:00Z 2027-03-29T00:00:00Z"),
        (r#""kind": "calendar", "cron": "0 9 * * FRI#2", "max_runs": 1"#, "2027-04-09T07:00:00Z"),
        (r#""kind": "calendar", "cron": "0 9 29 feb *""#, "2028-02-29T08:00:00Z 2032-02-29T08:00:00Z"),
        (r#""kind": "calendar", "cron": "0 23 * * 7", "until": "2027-03-28""#, "2027-03-28T21:00:00Z"),
        (
            r#""kind": "interval", "start": "2027-03-27T13:00", "every": "P1D""#,
            "2027-03-28T11:00:00Z 2027-03-29T11:00:00Z",
        ),
        (
            r#""kind": "interval", "start": "2027-03-27T13:00", "every": "PT24H""#,
            "2027-03-28T12:00:00Z 2027-03-29T12:00:00Z",
        ),
        (r#""kind": "resume", "waiting_for": "a reply", "in": "P1D""#, "2027-03-28T11:00:00Z"),
        (r#""kind": "calendar", "cron": "0 9 30 2 *""#, "schedule"),
        (r#""kind": "calendar", "cron": "0 0 9 * * *""#, "schedule.cron"),
        (r#""kind": "once", "at": "2027-04-01T09:00Z""#, "schedule.at"),
        (r#""kind": "once", "in": "-PT1H""#, "schedule.in"),
        (r#""kind": "once", "in": "PT1H", "at": "2027-04-01T09:00""#, "schedule"),
        (r#""kind": "once", "in": "PT1H", "max_runs": 0"#, "schedule"),
    ] {
        let plan = format!(r#"{{"title": "T", {STEP}, "schedule": {{{members}, "zone": "Europe/Berlin"}}}}"#);
        let runs = Plan::from_json(&plan)
            .map_err(|mut problems| problems.remove(0))
            .and_then(|plan| plan.schedule.unwrap().next_runs(now, 2))
            .map(|runs| runs.iter().map(Time::to_string).collect::<Vec<_>>().join(" "));
        assert_eq!(runs.unwrap_or_else(|problem| problem.place), expected, "{members}");
    }
}
