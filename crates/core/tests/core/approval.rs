//! What an approval needs, what it names, and which rules can give one.

use countersign_core::{Catalogue, Effect, Environment, Mode, Opening, Restart, Review, Session};

use crate::desk::{Desk, START, granting, host};

const PLAN: &str = r#""steps": [{"id": "1", "action": "Sync", "allow": [{"tool": "sync"}]}]"#;

fn redefine(host: &mut Environment, name: &str) {
    let mut tools: Vec<_> = host.tools.iter().cloned().collect();
    tools.iter_mut().filter(|tool| tool.name == name).for_each(|tool| tool.effect = Effect::Read);
    host.tools = Catalogue::new(tools).unwrap();
}

#[test]
fn the_plan_must_fit_this_host() {
    let mut desk = Desk::proposed(PLAN);
    desk.change_host(&|host| host.tools = Catalogue::from_json(r#"[{"name": "pay"}]"#).unwrap());
    let obstacle = r#"In step 1, this host has no tool "sync"; it has pay."#;
    assert_eq!(desk.play(&format!("approve => invalid-plan: {obstacle}")).card().obstacles, [obstacle]);
    desk.play(
        r#"propose "steps": [{"id": "1", "action": "A", "check": {"command": "make"}}] => deny invalid-plan: steps[0].check: this host has no shell to run a command in; use a "confirm" check, or none
           propose "steps": [{"id": "1", "action": "A", "check": {"text": "Sent"}}] => deny invalid-plan
           propose "steps": [{"id": "1", "action": "A", "calls": [{"tool": "sync"}]}] => deny invalid-plan"#,
    );
}

#[test]
fn asking_allows_no_plan_and_no_rule_approves_one_that_was_only_asked_for() {
    let start = |mode, review| {
        let mut environment = host();
        environment.policy.review = review;
        Desk::of(Session::start(Opening { mode, ..Opening::default() }, environment, START))
    };
    let reads = r#""steps": [{"id": "1", "action": "Read"}]"#;
    start(Mode::Ask, Review::Off).play(&format!("rule => no-rule \n propose {reads} => deny wrong-phase \n edit {reads} => wrong-phase \n reply No => allow recorded"));
    start(Mode::Plan, Review::Off).play("rule => no-rule");
    start(Mode::Plan, Review::WhenChanging)
        .play(&format!("propose {reads} => allow recorded \n rule => no-rule \n approve"));
}

#[test]
fn files_that_the_planner_read_must_be_unchanged() {
    let mut desk = Desk::planning();
    desk.play(&format!("relied a.rs 1\nrelied b.rs 2\nrelied c.rs 3\npropose {PLAN} => allow recorded"));
    desk.files = [("a.rs".into(), "1".into()), ("b.rs".into(), "changed".into())].into();
    let stale =
        "approve => stale: Files that the plan relied on have changed: b.rs, c.rs. Ask for changes to plan again.";
    desk.play(stale).play("phase => stale").play(stale);
    assert_eq!(desk.session.clone_as("s2".into(), START).unwrap().relied_on(), ["a.rs", "b.rs", "c.rs"]);
    desk.play(&format!("feedback Look again\nrelied b.rs changed\npropose {PLAN} => allow recorded\napprove"));
    assert!(desk.play("relied d.rs 4").session.relied_on().is_empty());
}

#[test]
fn an_approval_is_void_when_what_it_named_changes() {
    type Change = fn(&mut Environment);
    let changes: [(&str, Change); 3] = [
        ("A tool that the plan grants", |host| redefine(host, "sync")),
        ("The workspace", |host| host.workspace = Some("/other".into())),
        ("The model", |host| host.model = Some("large".into())),
    ];
    for (what, change) in changes {
        let why = format!("{what} has changed since the approval, so the plan must be approved again.");
        let mut desk = Desk::running(PLAN);
        desk.play("done 1 => allow recorded").change_host(&change).play("phase => proposed");
        assert_eq!(desk.view().message, why);
        desk.play("finish => deny not-approved\napprove\nfinish => allow recorded");

        for (stop, go_on) in [("pause", "resume"), ("fail No => allow recorded", "retry")] {
            let mut desk = Desk::running(PLAN);
            desk.play(stop).change_host(&change).play(&format!("{go_on} => not-current: {why}\nphase => proposed"));
        }
        for restart in [Restart::Worker, Restart::Inspect] {
            let mut changed = host();
            change(&mut changed);
            let session = Session::open(&Desk::running(PLAN).journal(), None, changed, restart, START).unwrap();
            Desk::of(session).play("done 1 => deny not-approved");
        }
    }
}

#[test]
fn an_approval_names_only_what_the_plan_uses() {
    let exact = r#""steps": [{"id": "1", "action": "A", "calls": [{"tool": "sync"}]}]"#;
    let checked = r#""steps": [{"id": "1", "action": "A", "check": {"command": "make"}}]"#;
    for (plan, tool, phase) in [
        (PLAN, "bash", "running"),
        (exact, "sync", "proposed"),
        (checked, "terminal", "proposed"),
        (checked, "sync", "running"),
    ] {
        Desk::running(plan).change_host(&|host| redefine(host, tool)).play(&format!("phase => {phase}"));
    }
    Desk::running(exact).change_host(&|host| host.model = None).play("phase => running");
}

fn with_setting(review: Review) -> Desk {
    let mut desk = Desk::start(host(), "Compare with news.example.", Some("https://www.shop.example/cart"));
    desk.change_host(&|host| host.policy.review = review);
    desk
}

#[test]
fn a_rule_approves_only_reading_on_sites_that_the_user_named() {
    for (grants, answer) in [
        ("", "ok"),
        (r#"{"tool": "navigate", "args": {"url": {"site": "news.example"}}}"#, "ok"),
        (r#"{"tool": "navigate", "args": {"url": {"url_prefix": "https://news.example/a"}}}"#, "ok"),
        (r#"{"tool": "navigate", "args": {"url": {"equals": "https://news.example/a"}}}"#, "ok"),
        (r#"{"tool": "read_page", "context": {"url": {"site": "news.example"}}}"#, "ok"),
        (r#"{"tool": "navigate", "args": {"url": {"site": "*.news.example"}}}"#, "no-rule"),
        (r#"{"tool": "navigate", "args": {"url": {"site": "ws.example"}}}"#, "no-rule"),
        (r#"{"tool": "navigate", "args": {"url": {"url_prefix": "https://ads.example/a"}}}"#, "no-rule"),
        (r#"{"tool": "navigate", "args": {"url": {"equals": "https://ads.example/a"}}}"#, "no-rule"),
        (r#"{"tool": "navigate", "args": {"url": "any"}}"#, "no-rule"),
        (r#"{"tool": "read_file", "args": {"path": {"equals": ".env"}}}"#, "no-rule"),
        (r#"{"tool": "read_file", "args": {"path": {"site": "news.example"}}}"#, "no-rule"),
        (r#"{"tool": "read_page", "context": {"control": {"site": "news.example"}}}"#, "no-rule"),
        (r#"{"tool": "click"}"#, "no-rule"),
        (r#"{"tool": "write_file"}"#, "no-rule"),
        (r#"{"tool": "terminal"}"#, "no-rule"),
    ] {
        with_setting(Review::WhenChanging)
            .play(&format!("propose {} => allow recorded\nrule => {answer}", granting(grants)));
    }
}

#[test]
fn a_rule_approves_no_change_check_or_later_revision() {
    let mut desk = with_setting(Review::WhenChanging);
    let bare = r#"[{"name": "wipe", "effect": "write"}, {"name": "sh", "roles": {"line": "shell"}}]"#;
    desk.change_host(&|host| host.tools = Catalogue::from_json(bare).unwrap());
    let (reads, wipes) = (granting(""), granting(r#"{"tool": "wipe"}"#));
    desk.play(&format!(
        r#"rule => no-rule: No rule approves this, so a person must.
           relied a.rs 1
           propose {wipes} => allow recorded
           rule => no-rule
           propose "steps": [{{"id": "1", "action": "A", "check": {{"command": "make"}}}}] => allow recorded
           rule => no-rule
           propose {reads} => allow recorded
           rule
           replan More => allow recorded
           propose {reads} => allow recorded
           rule => no-rule"#
    ));
    assert!(desk.view().approval.unwrap().ends_with("by your rule for plans that only read."));
    with_setting(Review::Always).play(&format!("propose {reads} => allow recorded\nrule => no-rule"));
}

#[test]
fn with_review_off_each_change_is_confirmed() {
    let mut desk = with_setting(Review::Off);
    desk.play(
        r#"sync => deny not-approved
           rule
           read_page @ {"url": "https://www.shop.example/"} => allow read
           navigate {"url": "https://mail.example/"} => ask confirm-change: There is no plan, so the person confirms each change.
           allow
           navigate {"url": "https://mail.example/"} => allow confirmed
           read_page @ {"url": "https://mail.example/inbox"} => allow read
           navigate {"url": "https://mail.example/"} => ask confirm-change
           decline
           read_file {"path": "/data/store"} => deny protected
           done task => allow recorded"#,
    );
    assert_eq!(desk.card().title, "Compare with news.example.");
    with_setting(Review::Off).play(&format!("propose {PLAN} => allow recorded\nrule => no-rule"));
    with_setting(Review::Off).play("cancel\nrule => wrong-phase");
}
