//! What the person reads before approving.

use countersign_core::Enforcement;
use countersign_core::review::{Card, Note, NoteKind, Phrasebook, StepState, Template, Templates};

use crate::desk::{Desk, START, granting, host, plan, tools};

fn texts(notes: Vec<Note>) -> Vec<String> {
    notes.into_iter().map(|note| note.text).collect()
}

fn card_for(request: &str, members: &str) -> Card {
    let mut desk = Desk::start(host(), request, Some("https://shop.example/"));
    desk.play(&format!("propose {members} => allow recorded")).card()
}

#[test]
fn grants_are_in_plain_words() {
    let table = r#"
        "click", "max_calls": 10, "context": {"url": {"site": "code.example"}, "control": {"starts_with": "Follow"}} => click “Follow…” on code.example, up to 10 times
        "click" => click any ordinary control on shop.example, up to 25 times
        "click", "context": {"url": "any", "role": {"equals": "button"}, "control": {"equals": "Pay"}} => click the button “Pay” on any site (unlimited), up to 25 times (once if it cannot be undone)
        "navigate", "args": {"url": {"site": "bücher.example"}} => navigate within xn--bcher-kva.example, up to 25 times
        "navigate", "args": {"url": {"url_prefix": "https://a.example/b"}} => navigate under https://a.example/b, up to 25 times
        "write_file", "args": {"path": {"path": "src/**"}}, "max_calls": 1 => write file matching “src/**”, once
        "bash", "args": {"command": {"command": "cargo test"}} => run “cargo test …”, up to 25 times
        "send_email", "args": {"to": {"one_of": ["a", "b", "c"]}, "cc": {"equals": "d", "optional": true}} => send email with cc: “d” (optional); to: “a”, “b” or “c”, once
        "pay", "args": {"account": "ask", "amount": {"min": 1, "total": 2.5}} => pay with account: a value that you confirm; amount: a number from 1 up, 2.5 in total, once
        "pay", "args": {"account": {"equals": "A”, once\n\u202e{0}"}} => pay with account: “A\”, once<U+000A><U+202E>{0}”, once"#;
    for (grant, expected) in table.lines().skip(1).map(|line| line.split_once(" => ").unwrap()) {
        let card = Desk::proposed(&granting(&format!(r#"{{"tool": {grant}}}"#))).card();
        assert_eq!(card.steps[0].grants[0].text, expected);
    }
}

#[test]
fn it_shows_progress_content_and_what_cannot_be_undone() {
    let mut desk = Desk::running(
        r#""steps": [{"id": "1", "action": "A"}, {"id": "2", "action": "B", "allow": [{"tool": "click", "max_calls": 3}]},
            {"id": "3", "action": "C", "calls": [{"tool": "send_email", "args": {"to": "a", "body": "Hi"}}]}]"#,
    );
    let card = desk.play("done 1 => allow recorded\nclick => allow granted").card();
    assert_eq!(
        card.steps.iter().map(|step| step.state).collect::<Vec<_>>(),
        [StepState::Done, StepState::Open, StepState::Ahead]
    );
    assert_eq!(card.steps[1].grants[0].used.as_deref(), Some("1 of 3 used"));
    assert_eq!(card.steps[2].grants[0].content, ["body: Hi"]);
    assert_eq!(card.irreversible, ["send email with to: “a”, once"]);
    assert_eq!(card.size, "Steps: 3. Actions: at most 4.");
}

#[test]
fn no_hidden_character_reaches_the_view() {
    let members = r#""goal": "~", "out_of_scope": ["~"], "risks": ["~"], "context": "~",
        "memory": {"scratchpad": ["~"], "ledger": {"action": "~"}}, "schedule": {"kind": "resume", "waiting_for": "~", "in": "P1D"},
        "questions": [{"text": "~", "options": ["~"], "recommended": "~"}],
        "steps": [{"id": "~", "action": "~", "details": "~", "done_when": "~", "tools": ["~"], "check": {"text": "~"},
            "allow": [{"tool": "~", "args": {"~": {"one_of": [{"~": "~"}]}}, "context": {"role": {"equals": "~"}}},
                      {"tool": "pay", "args": {"~": "any", "account": {"equals": "~"}, "a": {"command": "~"}}}],
            "calls": [{"tool": "type_text", "args": {"text": "~"}, "fields": {"~": "~"}}]}]"#;
    let mut desk = Desk::proposed(&granting(""));
    desk.play(&format!(
        "edit {}\n\u{202e} => deny unknown-tool",
        members.replace('\n', " ").replace('~', r"a\u202e\u001b")
    ));
    let shown = serde_json::to_string(&desk.view()).unwrap();
    assert!(shown.contains("a<U+202E><U+001B>") && !shown.contains('\u{202e}'), "{shown}");
    assert!(!shown.replace(r"\\u001b", "").contains(r"\u001b"), "{shown}");
}

#[test]
fn warnings_come_from_the_grants() {
    let warnings =
        |grants: &str| texts(card_for("Pay ACC-1 up to 150, says ada@example.org", &granting(grants)).warnings);
    let foreign =
        |value: &str| format!("{value} is not from you. It came from a page, a file or the model, so check it.");
    let pays = "It uses pay, which cannot be undone.";
    assert_eq!(
        warnings(r#"{"tool": "pay", "args": {"account": {"equals": "acc-1"}, "amount": {"max": 150}}}"#),
        [pays]
    );
    assert_eq!(
        warnings(r#"{"tool": "pay", "args": {"account": {"equals": "ACC"}, "amount": {"max": 50}}}"#),
        [pays.to_owned(), foreign("“50”"), foreign("“ACC”")]
    );
    assert_eq!(
        warnings(r#"{"tool": "pay", "args": {"amount": {"min": 1}}}"#),
        [pays, "pay is granted with no limit on amount."]
    );
    assert_eq!(warnings(r#"{"tool": "navigate", "args": {"url": {"site": "example.org"}}}"#), [foreign("example.org")]);
    let write = r#"{"tool": "write_file", "args": {"path": {"path": "src/**"}}}"#;
    assert!(warnings(write).is_empty());
    assert_eq!(
        warnings(&format!(r#"{write}, {{"tool": "bash", "args": {{"command": {{"command": "make"}}}}}}"#)),
        [
            "Commands are not confined here. One that the plan grants can change any file that you can, and use the network.",
            "It may both write code and run it, so it can do whatever that code does."
        ]
    );
    let mut desk = Desk::proposed(&granting(""));
    assert_eq!(
        desk.change_host(&|host| host.policy.enforcement = Enforcement::Log).card().warnings[0].kind,
        NoteKind::NotEnforced
    );
}

#[test]
fn an_edit_or_a_clone_does_not_make_the_models_values_the_users() {
    let steps = r#""steps": [{"id": "1", "action": "A"}]"#;
    let mut desk = Desk::proposed(&format!(r#""sites": ["ads.example"], {steps}"#));
    desk.play(&format!(r#"edit "sites": ["ads.example", "mine.example"], {steps}"#));
    assert!(matches!(&texts(desk.card().warnings)[..], [only] if only.starts_with("ads.example is not from you")));
    let clone = Desk::of(desk.session.clone_as("s2".into(), START).unwrap());
    assert!(clone.card().warnings[0].text.starts_with("ads.example is not from you"));
}

#[test]
fn lints_advise_and_do_not_block() {
    let kinds =
        |request, members: &str| card_for(request, members).lints.iter().map(|note| note.kind).collect::<Vec<_>>();
    let step = |members: &str| {
        format!(r#""sites": ["shop.example"], "steps": [{{"id": "1", "action": "Like each post", {members}}}]"#)
    };
    assert_eq!(kinds("", &step(r#""done_when": "It works.""#)), [NoteKind::VagueDoneWhen]);
    assert_eq!(kinds("Sum the week", &step(r#""done_when": "Ten rows are listed""#)), []);
    assert_eq!(kinds("", &step(r#""allow": [{"tool": "click"}]"#)), [NoteKind::NoLedger]);
    assert_eq!(kinds("Do it in 20 minutes", &granting("")), [NoteKind::NoSchedule]);
    let many: Vec<_> = (0..13).map(|id| format!(r#"{{"id": "{id}", "action": "A"}}"#)).collect();
    assert_eq!(kinds("", &format!(r#""steps": [{}]"#, many.join(","))), [NoteKind::TooLong]);
    assert_eq!(Desk::planning().play(&format!("edit {}", granting(""))).card().lints[0].kind, NoteKind::Unscoped);
    for (grant, expected) in [
        (
            r#""pay", "args": {"amount": {"max": -1}}"#,
            "the limit on amount can never hold: max is below min, which is 0 when left out",
        ),
        (
            r#""pay", "args": {"amount": {"min": 2, "total": 1}}"#,
            "the limit on amount can never hold: total is below min, which is 0 when left out",
        ),
        (r#""pay", "args": {"account": {"one_of": []}}"#, "the limit on account can never hold: one_of lists nothing"),
        (r#""sync", "max_calls": 0"#, "max_calls is 0, so it allows no call"),
        (r#""navigate", "args": {"to": "ask"}"#, r#"navigate has no argument "to"; it has url"#),
        (r#""delete_files""#, r#"delete_files needs the argument "paths", so the grant must limit it"#),
    ] {
        let card = Desk::granted(&format!(r#"{{"tool": {grant}}}"#)).card();
        assert_eq!(texts(card.lints), [format!("steps[0].allow[0]: {expected}")]);
    }
}

#[test]
fn a_schedule_shows_its_next_runs_and_phrases_can_be_translated() {
    let schedule = r#""schedule": {"kind": "interval", "start": "2027-01-18T09:00", "every": "P1W", "zone": "Europe/Lisbon", "max_runs": 2}"#;
    let plan = plan(&format!("{schedule}, {}", granting(r#"{"tool": "pay"}"#)));
    let template = |key: &str, text: &str| Template { key: key.into(), text: text.into(), plural: None };
    let book = Phrasebook::new(Templates(vec![template("card_Once", "{0}, uma vez"), template("tool_pay", "pagar")]));
    let card = Card::of(&plan, &tools(), &book, START);
    assert_eq!(card.steps[0].grants[0].text, "pagar, uma vez");
    assert_eq!(
        card.schedule,
        [
            "Every 1 week, from 2027-01-18 09:00",
            "Next: Mon 2027-01-18 09:00, Mon 2027-01-25 09:00",
            "Time zone: Europe/Lisbon",
            "At most 2 runs",
            "If its time is missed, it runs once, late",
            "Runs without asking again until 2027-02-01, unless you revoke it"
        ]
    );
}

#[test]
fn a_path_outside_the_workspace_or_a_secret_gets_a_warning() {
    let grants = r#"{"tool": "write_file", "args": {"path": {"one_of": ["a.txt", "/elsewhere/a.txt"]}}},
        {"tool": "read_file", "args": {"path": {"path": ".env"}}},
        {"tool": "write_file", "args": {"path": {"path": "src/**"}}}"#;
    let warnings: Vec<_> = Desk::granted(grants).card().warnings.into_iter().map(|note| note.text).collect();
    let warning = |path| format!("It may use “{path}”, which is outside the workspace or may hold secrets.");
    assert_eq!(warnings, [warning(".env"), warning("/elsewhere/a.txt")]);
}
