//! The gate's rules beyond single limits.

use countersign_core::{AgentCommand, Enforcement, Reason, Verdict};

use crate::desk::{Desk, START, call, host};

#[test]
fn while_planning_only_reads_in_scope_pass() {
    Desk::planning().play(
        r#"read_file {"path": "src/a.rs"} => allow read: It only reads.
           read_file {"path": null} => allow read
           read_file {"path": "../a"} => deny outside-scope
           read_file {"path": ["a"]} => deny outside-scope
           read_page @ {"url": "https://shop.example/orders"} => allow read
           read_page @ {"url": "https://shop.example/", "effect": "read", "control": null} => allow read
           read_page @ {"url": "https://shop.example/", "effect": "write"} => deny not-approved
           read_page @ {"url": "https://mail.example/"} => deny outside-scope
           read_page @ {"url": "file:///etc/passwd"} => deny outside-scope
           fetch_url {"url": "https://shop.example/cart"} => deny outside-scope
           bash {"command": "git status | head"} => allow read
           bash {"command": "ls"} @ {"effect": "destructive"} => deny not-approved
           bash {"command": "ls", "env": {"PATH": "."}} => deny not-approved
           bash {"command": ["ls"]} => deny not-approved
           bash => deny not-approved
           terminal {"line": "ls", "why": "to look"} => allow read
           sync => deny not-approved"#,
    );
    Desk::start(host(), "", None).play(r#"read_page @ {"url": "https://mail.example/"} => allow read"#);
}

#[test]
fn the_user_can_add_read_commands() {
    let mut desk = Desk::planning();
    desk.play(r#"bash {"command": "cargo tree"} => deny not-approved"#);
    desk.change_host(&|host| host.policy.read_commands = vec!["cargo tree".into()]);
    desk.play(r#"bash {"command": "cargo tree"} => allow read"#);
}

#[test]
fn a_run_reads_within_the_plans_sites() {
    Desk::granted(
        r#"{"tool": "navigate", "args": {"url": {"site": "news.example"}}},
           {"tool": "navigate", "args": {"url": {"url_prefix": "https://code.example/acme"}}},
           {"tool": "read_file", "args": {"path": {"equals": ".env"}}, "max_calls": 1}"#,
    )
    .play(
        r#"fetch_url {"url": "https://shop.example/a"} => allow read
           fetch_url {"url": "https://news.example/a"} => allow read
           fetch_url {"url": "https://code.example/acme/a"} => allow read
           fetch_url {"url": "https://code.example/other"} => deny outside-scope
           read_page @ {"url": "https://code.example/other"} => deny outside-scope
           read_file {"path": ".env"} => allow granted
           read_file {"path": ".env"} => deny calls-used
           replan Stuck => allow recorded
           read_page @ {"url": "https://news.example/a"} => allow read
           read_page @ {"url": "https://mail.example/"} => deny outside-scope"#,
    );
}

#[test]
fn a_page_and_a_link_stay_within_the_sites_unless_the_grant_limits_them() {
    Desk::granted(r#"{"tool": "click"}, {"tool": "type_text", "context": {"url": "any", "link": "any"}}"#).play(
        r#"click {"ref": "e"} @ {"url": "https://shop.example/", "link": "https://shop.example/b"} => allow granted
           click @ {"url": "https://mail.example/"} => deny outside-sites
           click @ {"url": "about:blank"} => deny outside-sites
           click @ {"url": "https://shop.example/", "link": "http://ads.example/"} => deny outside-sites
           click @ {"url": "https://shop.example/", "link": "https://shop.example@ads.example/"} => deny outside-sites
           click @ {"url": "https://shop.example/", "link": "javascript:void(0)"} => allow granted
           type_text @ {"url": "https://mail.example/", "link": "https://ads.example/"} => allow granted"#,
    );
}

#[test]
fn a_destructive_control_must_be_named() {
    let pay = r#"click @ {"control": "Pay", "effect": "destructive"}"#;
    Desk::granted(r#"{"tool": "click", "context": {"control": "any"}}"#)
        .play(&format!("{pay} => deny unnamed-control"));
    Desk::granted(r#"{"tool": "click", "context": {"control": "ask"}}"#).play(&format!("{pay} => ask confirm-value"));
    Desk::granted(r#"{"tool": "click", "context": {"control": {"equals": "Pay", "optional": true}}}"#)
        .play(r#"click @ {"effect": "destructive"} => deny unnamed-control"#)
        .play(&format!("{pay} => allow granted"));
}

#[test]
fn fields_that_no_limit_fixes_are_put_to_the_person() {
    let send = |fields: &str| format!(r#"click @ {{"control": "Send", "effect": "destructive", "fields": {fields}}}"#);
    let named = r#"{"tool": "click", "context": {"control": {"equals": "Send"}}, "max_calls": 9}"#;
    let mut desk = Desk::granted(named);
    desk.play(r#"click @ {"control": "Send", "fields": {"To": "a"}} => allow granted"#);
    desk.play(&format!("{} => allow granted\n{} => allow granted", send("{}"), send("null")));
    desk.play(&format!(
        "{} => ask confirm-fields\ndecline\n{} => ask confirm-fields",
        send("[1]"),
        send(r#"{"To": "a"}"#)
    ));

    let fixed = r#"{"tool": "click", "context": {"control": {"equals": "Send"}, "fields": {"equals": {"To": "a"}}}}"#;
    let mut desk = Desk::granted(&format!("{named}, {fixed}"));
    desk.play(&format!("{0} => allow granted\n{0} => ask confirm-fields", send(r#"{"To": "a"}"#)));
}

#[test]
fn a_grant_allows_25_calls_of_which_one_is_destructive() {
    let mut desk = Desk::granted(r#"{"tool": "click", "context": {"control": {"equals": "Go"}}}, {"tool": "sync"}"#);
    desk.play(
        r#"sync {"all": true} => deny unnamed-argument
           sync {"all": null} => allow granted
           sync => deny calls-used
           click @ {"control": "Go"} => allow granted
           click @ {"control": "Go", "effect": "destructive"} => allow granted
           click @ {"control": "Go", "effect": "destructive"} => deny calls-used"#,
    );
    desk.play(&"click @ {\"control\": \"Go\"} => allow granted\n".repeat(23));
    desk.play(r#"click @ {"control": "Go"} => deny calls-used"#);
}

#[test]
fn a_call_satisfies_one_grant_whole() {
    Desk::granted(
        r#"{"tool": "pay", "args": {"account": {"equals": "A"}, "amount": {"max": 5}}},
           {"tool": "pay", "args": {"account": {"equals": "B"}, "amount": {"max": 50}}}"#,
    )
    .play("pay {\"account\": \"A\", \"amount\": 50} => deny outside-limit\npay {\"account\": \"B\", \"amount\": 50} => allow granted");
}

#[test]
fn a_steps_grant_is_spent_before_the_plans_own() {
    let steps = r#""steps": [{"id": "1", "action": "A", "allow": [{"tool": "sync"}]}, {"id": "2", "action": "B"}]"#;
    Desk::running(&format!(r#""allow": [{{"tool": "sync"}}], {steps}"#))
        .play("sync => allow granted\ndone 1 => allow recorded\nsync => allow granted\nsync => deny calls-used");
}

#[test]
fn of_two_grants_that_ask_the_first_is_spent() {
    let ask = r#"{"tool": "pay", "args": {"account": "ask"}}"#;
    let mut desk = Desk::granted(&format!("{ask}, {ask}"));
    desk.play("pay {\"account\": 1} => ask confirm-value\nallow\npay {\"account\": 1} => allow confirmed");
    let used: Vec<_> = desk.card().steps[0].grants.iter().map(|grant| grant.used.is_some()).collect();
    assert_eq!(used, [true, false]);
}

#[test]
fn calls_in_parallel_cannot_overspend() {
    Desk::granted(r#"{"tool": "pay", "args": {"amount": {"total": 100}}, "max_calls": 2}, {"tool": "sync"}"#).play(
        r#"begin pay {"amount": 60} => allow granted
           begin pay {"amount": 60} => deny total-exceeded
           begin pay {"amount": 40} => allow granted
           begin pay {"amount": 0} => deny calls-used
           end 1 not-run
           end 1 not-run => not-current: Call 4 awaits no outcome.
           end 2 failed
           pay {"amount": 61} => deny total-exceeded
           pay {"amount": 60} => allow granted
           begin sync => allow granted
           end 3 not-run
           sync => allow granted"#,
    );
}

#[test]
fn deciding_uses_up_nothing() {
    let mut desk = Desk::granted(r#"{"tool": "sync"}"#);
    let before = desk.session.clone();
    assert!(desk.session.decide(&call("sync"), START).is_allowed() && desk.session.same_state_as(&before));
    desk.play("sync => allow granted");
}

#[test]
fn a_yes_is_for_that_call_once_and_within_its_grant() {
    let mut desk = Desk::granted(r#"{"tool": "pay", "args": {"account": "ask"}, "max_calls": 9}"#);
    desk.play(
        r#"pay {"account": "A"} => ask confirm-value
           allow
           pay {"account": "A"} => allow confirmed: The person allowed it.
           pay {"account": "A"} => ask confirm-value
           allow
           pause
           resume
           pay {"account": "A"} => ask confirm-value
           allow
           pay {"account": "A", "memo": "more"} => ask confirm-value"#,
    );
    Desk::granted(r#"{"tool": "sync"}"#).play(
        r#"sync @ {"fields": {"To": "a"}} => ask confirm-fields
           allow
           sync => allow granted
           sync @ {"fields": {"To": "a"}} => deny calls-used"#,
    );
}

#[test]
fn no_grant_or_mode_reaches_countersigns_own() {
    let grants = r#"{"tool": "bash", "args": {"command": "any"}}, {"tool": "write_file", "args": {"path": "any"}},
        {"tool": "navigate", "args": {"url": "any"}}, {"tool": "update_record", "args": {"fields": "any"}}, {"tool": "click"}"#;
    for mode in [Enforcement::Enforce, Enforcement::Log, Enforcement::Only(Vec::new())] {
        Desk::granted(grants).change_host(&|host| host.policy.enforcement = mode.clone()).play(
            r#"bash {"command": "sh -c 'countersign approve'"} => deny protected
               write_file {"path": "../data/store/a"} => deny protected
               write_file {"path": ".countersign.toml"} => deny protected
               read_file {"path": "/data/store"} @ {"url": 5} => deny protected
               update_record {"fields": {"copy": [1, "from /data/store/a"]}} => deny protected
               navigate {"url": "chrome-extension://abc/panel.html"} => deny protected
               navigate {"url": "http://127.0.0.1:4000/.countersign/review"} => deny protected
               navigate {"url": "view-source:MOZ-extension://abc/panel.html"} => deny protected
               navigate {"url": "file:///data/%73tore/a"} => deny protected
               navigate {"url": "/data/store/a"} => deny protected
               click @ {"url": "moz-extension://abc/"} => deny protected
               click @ {"link": "moz-extension://abc/"} => deny protected
               unlisted {"run": "countersign approve"} => deny protected
               write_file {"path": "notes.md", "content": "It is kept in /data/store"} => allow granted
               update_record {"fields": {"a": [1, "b"]}} => allow granted
               navigate {"url": "https://a.example/data/store/my-extension:1"} => allow granted
               navigate {"url": "http://a.example/my-extension:1"} => allow granted
               navigate {"url": "about:blank"} => allow granted"#,
        );
    }
}

#[test]
fn log_mode_records_and_lets_pass() {
    let mut desk = Desk::granted(r#"{"tool": "pay", "args": {"account": "ask"}}"#);
    desk.change_host(&|host| host.policy.enforcement = Enforcement::Log).play(
        r#"read_file {"path": "a"} => allow read: It only reads.
           pay {"account": "A"} => allow confirm-value
           pay {"account": "A"} => allow calls-used
           unlisted => allow unknown-tool
           unreadable cut short => allow malformed
           pause
           sync => allow not-running: Logged only. Enforcing, this would not pass: The run is paused. Stop here; only the person can resume it."#,
    );
    assert_eq!(desk.view().report.unwrap().changes, ["pay", "pay", "unlisted", "sync"]);
}

#[test]
fn a_host_can_guard_only_some_tools() {
    Desk::planning().change_host(&|host| host.policy.enforcement = Enforcement::Only(vec!["pay".into()])).play(
        "pay => deny not-approved
         sync => allow unguarded: This tool is not guarded.
         unlisted => allow unguarded
         unreadable cut short => deny malformed",
    );
}

#[test]
fn a_call_too_large_for_the_journal_is_refused() {
    let mut desk = Desk::granted(r#"{"tool": "click"}"#);
    let deep = (0..64).fold(serde_json::Value::Null, |inner, _| vec![inner].into());
    for value in [deep, "x".repeat(8 << 20).into()] {
        let mut call = call("click");
        call.args.insert("ref".into(), value);
        let decision = desk.session.agent(AgentCommand::Call(call), START);
        assert_eq!((decision.verdict, decision.reason), (Verdict::Deny, Reason::Malformed));
    }
    desk.play("restart worker => running");
}
