//! Each limit, at its edges.

use countersign_core::plan::{Range, Rule};
use countersign_core::{Call, HumanCommand, Verdict};

use crate::desk::{Desk, START, call, granting};

/// `allowed` and `refused` are the elements of JSON arrays.
#[track_caller]
fn assert_limit(limit: &str, allowed: &str, refused: &str) {
    let desk = Desk::granted(&format!(r#"{{"tool": "update_record", "args": {{"id": {limit}}}}}"#));
    for (values, verdict) in [(allowed, Verdict::Allow), (refused, Verdict::Deny)] {
        // Not the strict parser, so that `5.0` reaches the gate as a host's own JSON would bring it.
        for value in serde_json::from_str::<Vec<serde_json::Value>>(&format!("[{values}]")).unwrap() {
            let call = Call { args: [("id".to_owned(), value)].into_iter().collect(), ..call("update_record") };
            assert_eq!(desk.session.decide(&call, START).verdict, verdict, "{limit} with {}", call.args["id"]);
        }
    }
}

#[test]
fn equals() {
    assert_limit(r#"{"equals": 5}"#, "5, 5.0, 0.5e1", r#""5", 5.01, [5], true, null"#);
    assert_limit(r#"{"equals": "a"}"#, r#""a""#, r#""A", "a ", ["a"], []"#);
    assert_limit(r#"{"equals": 9007199254740993}"#, "9007199254740993", "9007199254740992, 9007199254740993.0");
    assert_limit(r#"{"equals": null}"#, "null", r#"0, """#);
    assert_limit(
        r#"{"equals": {"a": [1, 2], "b": null}}"#,
        r#"{"b": null, "a": [1.0, 2]}"#,
        r#"{"a": [2, 1], "b": null}, {"a": [1, 2]}, {"a": [1], "b": null}, {"a": [1, 2], "b": null, "c": 1}"#,
    );
}

#[test]
fn one_of() {
    assert_limit(
        r#"{"one_of": ["a", 2, ["x"]]}"#,
        r#""a", 2.0, ["a", 2], ["x"], []"#,
        r#""x", "2", ["a", "b"], [["a"]], null"#,
    );
    assert_limit(r#"{"one_of": ["a", null]}"#, "null", r#""b""#);
}

#[test]
fn contains() {
    assert_limit(r#"{"contains": "free casino"}"#, r#""FREE  Casinos!", "A free casino""#, r#""casino", "", 5"#);
}

#[test]
fn starts_with() {
    assert_limit(
        r#"{"starts_with": "Follow"}"#,
        r#""Follow", "fOLLOW ada", " Follow\u00a0ada", "Follow…", "Follow: ada""#,
        r#""Following", "Follow-up", "Unfollow", "Do follow", "", ["Follow"], 5"#,
    );
    assert_limit(r#"{"starts_with": "Öffne die"}"#, r#""öffne  DIE Tür""#, r#""Öffne", "Öffne diese""#);
    assert_limit(r#"{"starts_with": "Save..."}"#, r#""save... now""#, r#""Save""#);
}

#[test]
fn site() {
    assert_limit(
        r#"{"site": "shop.example"}"#,
        r#""https://shop.example", "HTTPS://www.SHOP.example:443/a?b=\\#c""#,
        r#""http://shop.example", "https://shop.example:8443", "https://myshop.example", "https://api.shop.example",
           "https://shop.example.other.example", "https://ada@shop.example", "https://:pw@shop.example", "shop.example",
           "https://shop.example\\@other.example", "https://shop.\nexample", "ftp://shop.example", 5"#,
    );
    assert_limit(
        r#"{"site": "*.shop.example"}"#,
        r#""https://shop.example", "https://a.b.shop.example""#,
        r#""https://myshop.example", "http://a.shop.example""#,
    );
    assert_limit(
        r#"{"site": "http://localhost:8080"}"#,
        r#""http://localhost:8080/a""#,
        r#""http://localhost", "https://localhost:8080", "http://localhost:8081""#,
    );
    assert_limit(r#"{"site": "bücher.example"}"#, r#""https://xn--bcher-kva.example""#, r#""https://bucher.example""#);
}

#[test]
fn url_prefix() {
    assert_limit(
        r#"{"url_prefix": "https://a.example/x/"}"#,
        r#""https://a.example/x", "https://a.example/x/y?z#w", "https://a.example/q/../x/a%2Fb", "https://a.example/x/a..b""#,
        r#""https://a.example/xy", "https://a.example/X", "https://www.a.example/x", "http://a.example/x",
           "https://a.example:444/x", "https://a.example/x/../y", "https://a.example/x/%2e%2e/y",
           "https://a.example/x/..%2Fy", "https://a.example/x/%2E.%5cy", "https://a.example/x/..;/y""#,
    );
    assert_limit(
        r#"{"url_prefix": "https://a.example/s?id=7"}"#,
        r#""https://a.example/s?id=7", "https://a.example/s?page=2&id=7""#,
        r#""https://a.example/s", "https://a.example/s?id=70", "https://a.example/s?id=7&id=8", "https://a.example/s?x=7""#,
    );
    assert_limit(
        r#"{"url_prefix": "https://a.example/?t=1&t=2"}"#,
        r#""https://a.example/?t=1&t=2""#,
        r#""https://a.example/?t=1""#,
    );
    assert_limit(
        r#"{"url_prefix": "https://a.example/#in"}"#,
        r#""https://a.example/#in""#,
        r#""https://a.example/#out", "https://a.example/""#,
    );
}

#[test]
fn path() {
    assert_limit(
        r#"{"path": "src/*.rs"}"#,
        r#""src/a.rs", "/project/b/../src/a.rs""#,
        r#""src/a/b.rs", "/src/a.rs", ["src/a.rs"]"#,
    );
    assert_limit(r#"{"path": "**"}"#, r#""a/b/.gitignore""#, r#"".git/config", "a/.env", "key.pem", "../a""#);
    assert_limit(r#"{"path": ".env"}"#, r#"".env""#, r#""a/.env""#);
}

#[test]
fn command() {
    assert_limit(
        r#"{"command": "cargo test"}"#,
        r#""cargo test -p a 2>&1 | tail", "ls && cargo test""#,
        r#""cargo testx", "A=1 cargo test", "cargo test > a", "cargo test $(id)", "cargo test; rm a", ["cargo test"]"#,
    );
}

#[test]
fn range() {
    assert_limit(r#"{"min": 1, "max": 100}"#, "1, 100, 99.99", r#"0.999, 100.000001, "five", [5], true"#);
    assert_limit(r#"{"max": 0.3}"#, "0, 0.3", "-0.01, 0.30000000000000004, 1e-30");
    assert_limit(r#"{"min": -5}"#, "-5, 1e19", "-5.1, 1e20");
    assert_limit(r#"{"total": 10}"#, "10", "10.5, -1");
}

#[test]
fn a_limited_value_must_be_there_unless_it_is_optional() {
    assert_limit(r#""any""#, r#"null, 1, {"a": []}"#, "");
    assert_limit(r#"{"equals": 1, "optional": true}"#, "1, null", "2");
    assert_limit(r#"{"equals": 1, "optional": false}"#, "1", "null");
    Desk::granted(r#"{"tool": "pay", "args": {"account": "ask", "amount": {"max": 5, "optional": true}}}"#).play(
        r#"pay {"amount": 1} => deny missing-value
           pay {"account": "A", "amount": 6} => deny outside-limit
           pay {"account": "A"} => ask confirm-value"#,
    );
}

#[test]
fn a_declared_list_of_paths_is_limited_element_by_element() {
    Desk::granted(
        r#"{"tool": "delete_files", "args": {"paths": {"path": "tmp/*"}, "backup": {"path": "*", "optional": true}}}"#,
    )
    .play(
        r#"delete_files {"paths": ["tmp/a", "src/b"]} => deny outside-limit
           delete_files {"paths": []} => deny outside-limit
           delete_files {"paths": ["tmp/a"], "backup": ["b"]} => deny outside-limit
           delete_files {"paths": ["tmp/a", "tmp/b"]} => allow granted"#,
    );
}

#[test]
fn totals_are_exact_and_kept_for_each_value() {
    Desk::granted(
        r#"{"tool": "pay", "args": {"amount": {"total": 0.3}}, "context": {"amount": {"total": 5}}, "max_calls": 9}"#,
    )
    .play(
        r#"pay {"amount": 0.1} @ {"amount": 3} => allow granted
           pay {"amount": 0.21} @ {"amount": 0} => deny total-exceeded
           pay {"amount": 0} @ {"amount": 3} => deny total-exceeded
           pay {"amount": 0.2} @ {"amount": 2} => allow granted
           pay {"amount": 1e-18} @ {"amount": 0} => deny total-exceeded"#,
    );
}

#[test]
fn a_number_may_come_as_text_only_where_the_tool_takes_text() {
    Desk::granted(r#"{"tool": "type_text", "args": {"text": {"min": 0, "max": 3, "total": 5}}}"#).play(
        r#"type_text {"text": "4"} => deny outside-limit
           type_text {"text": "3 boxes"} => deny outside-limit
           type_text {"text": "1e0"} => deny outside-limit
           type_text {"text": "02"} => deny outside-limit
           type_text {"text": ""} => deny outside-limit
           type_text {"text": "3"} => allow granted
           type_text {"text": "2.5"} => deny total-exceeded
           type_text {"text": "2"} => allow granted"#,
    );
    Desk::granted(r#"{"tool": "pay", "args": {"amount": {"max": 3}}}"#)
        .play(r#"pay {"amount": "3"} => deny outside-limit"#);
}

#[test]
fn a_range_whose_last_bound_was_removed_allows_any_amount() {
    let mut desk = Desk::proposed(&granting(r#"{"tool": "pay", "args": {"amount": {"max": 3}}}"#));
    let mut plan = desk.session.plan().unwrap().clone();
    plan.steps[0].allow[0].limits_mut().for_each(|(_, limit)| *limit = Rule::Range(Range::default()).into());
    desk.session.human(HumanCommand::Edit { plan: plan.into(), notes: Vec::new() }, START).unwrap();
    desk.play("approve\npay {\"amount\": -1} => deny outside-limit\npay {\"amount\": 5000} => allow granted");
}
