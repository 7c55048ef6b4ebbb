//! A model mends its call from these words, so they are exact.

use crate::desk::Desk;

const AMEND: &str = "If the task needs this call, ask for an amendment.";

#[test]
fn before_approval() {
    let instead = "Until a plan is approved you may only read the workspace and the user's page. Put this in the plan.";
    Desk::planning().play(&format!(
        r#"sync => deny not-approved: Not a read. {instead}
           bash {{"command": "sort -o a b"}} => deny not-approved: Not a read: `sort -o` writes a file. {instead}
           read_file {{"path": ".env"}} => deny outside-scope: Not readable: `.env` may hold secrets. {instead}
           read_file {{"path": 5}} => deny outside-scope: Not readable: a path or address must be text. {instead}
           done 1 => deny not-approved: No plan is approved yet. Propose one, and wait for the person."#
    ));
}

#[test]
fn what_cannot_be_decided() {
    Desk::planning().play(
        r#"rm => deny unknown-tool: There is no tool "rm". The tools are: bash, click, delete_files, fetch_url, navigate, pay, read_file, read_page, send_email, sync, terminal, type_text, update_record, write_file.
           read_page @ {"effect": "mild"} => deny malformed: context.effect must be "read", "write" or "destructive".
           read_page @ {"url": ["https://a.example"]} => deny malformed: context.url must be text.
           unreadable it ends early => deny malformed: The call cannot be read: it ends early. Write it again.
           read_file {"path": "/data/store"} => deny protected: This names Countersign's own store, settings or approval, which no plan can grant. Carry on without it."#,
    );
}

#[test]
fn outside_a_grant() {
    let may = format!(
        "For now you may read, and: pay with amount: a number from 0 to 9, 10 in total, up to 2 times. {AMEND}"
    );
    let limit = "a number from 0 to 9, 10 in total";
    Desk::granted(r#"{"tool": "pay", "args": {"amount": {"max": 9, "total": 10}}, "max_calls": 2}"#).play(&format!(
        r#"sync => deny no-grant: No open step grants this sync call. {may}
           bash {{"command": "sort -o a"}} => deny no-grant: No open step grants this bash call, and it is not a read: `sort -o` writes a file. {may}
           fetch_url {{"url": "https://a.example"}} => deny outside-scope: Not readable: https://a.example is outside the plan's sites. {may}
           pay => deny missing-value: Expected amount to be {limit}, found none. {may}
           pay {{"amount": "1"}} => deny outside-limit: Expected amount to be {limit}, found "1". {may}
           pay {{"amount": 1, "account": "A"}} => deny unnamed-argument: The grant does not name the argument "account"; leave it out. {may}
           pay {{"amount": 1}} @ {{"url": "https://a.example"}} => deny outside-sites: https://a.example is outside the plan's sites. {may}
           pay {{"amount": 1}} @ {{"effect": "destructive", "control": "Pay"}} => deny unnamed-control: The control "Pay" cannot be undone, so a grant must name it. {may}
           pay {{"amount": 8}} => allow granted: The plan grants it.
           pay {{"amount": 3}} => deny total-exceeded: amount must be {limit}; 8 is used, so 3 is too much. {may}
           pay {{"amount": 2}} => allow granted
           pay {{"amount": 0}} => deny calls-used: The grant for this pay call is used up. For now you may only read. {AMEND}"#
    ));
}

#[test]
fn the_closest_grant_is_the_one_explained() {
    let grant = |id| format!(r#"{{"tool": "pay", "args": {{"account": {{"equals": {id}}}}}}}"#);
    let listed = |ids: [u8; 4]| ids.map(|id| format!("pay with account: {id}, once")).join("; ");
    Desk::granted(&[1, 2, 3, 4, 5].map(grant).join(",")).play(&format!(
        r#"pay {{"account": 6}} => deny outside-limit: Expected account to be 1, found 6. For now you may read, and: {}; and more, as the plan says. {AMEND}
           pay {{"account": 3}} => allow granted
           pay {{"account": 3}} => deny calls-used: The grant for this pay call is used up. For now you may read, and: {}. {AMEND}"#,
        listed([1, 2, 3, 4]),
        listed([1, 2, 4, 5]),
    ));
}

#[test]
fn an_argument_and_a_context_value_of_one_name_are_told_apart() {
    let mut desk =
        Desk::granted(r#"{"tool": "navigate", "args": {"url": "any"}, "context": {"url": {"site": "a.example"}}}"#);
    let answer = desk.answer(r#"navigate {"url": "x"} @ {"url": "y"}"#);
    assert!(answer.contains(r#"Expected url to be an address on a.example, found "y"."#), "{answer}");
}

#[test]
fn a_command_says_what_is_wrong_with_it() {
    Desk::granted(r#"{"tool": "bash", "args": {"command": {"command": "make"}}}"#).play(&format!(
        r#"bash {{"command": "make > a"}} => deny outside-limit: Expected command to be a command starting with “make”, found "make > a": `> a` writes a file. For now you may read, and: run “make …”, up to 25 times. {AMEND}"#
    ));
}

#[test]
fn steps_near_the_open_one_are_pointed_to() {
    let step = |id| {
        format!(
            r#"{{"id": "{id}", "action": "A", "allow": [{{"tool": "pay", "args": {{"account": {{"equals": {id}}}}}}}]}}"#
        )
    };
    let mut desk = Desk::running(&format!(r#""steps": [{}]"#, (0..9).map(step).collect::<Vec<_>>().join(",")));
    desk.play(&[0, 1, 2, 3].map(|id| format!("done {id} => allow recorded")).join("\n"));
    let may = format!("For now you may read, and: pay with account: 4, once. {AMEND}");
    desk.play(&format!(
        r#"pay {{"account": 0}} => deny outside-limit
           pay {{"account": 1}} => deny step-not-open: That belongs to step "1", which is done; reopen it first. {may}
           pay {{"account": 7}} => deny step-not-open: That belongs to step "7", which is not open until the steps before it are done. {may}
           pay {{"account": 8}} => deny outside-limit
           done 3 => deny step-not-open: Step "3" is done already. Open steps: ["4"].
           done 5 => deny step-not-open: Step "5" waits for other steps. Open steps: ["4"].
           done x => deny unknown-step: There is no step "x". Open steps: ["4"].
           reopen 4 => deny step-not-open: Step "4" is not done, so it cannot be reopened.
           finish => deny unfinished: The run cannot finish: step "4" is not done."#
    ));
}

#[test]
fn without_a_lease() {
    let waiting = "deny waiting: The person has a question to answer first. Until then you may only read.";
    Desk::granted(r#"{"tool": "pay", "args": {"account": "ask"}}"#).play(&format!(
        r#"pay {{"account": "A"}} => ask confirm-value: The plan leaves a value open, so the person confirms it.
           read_file {{"path": "a"}} => allow read
           sync => {waiting}
           done 1 => {waiting}
           pause
           read_file {{"path": "a"}} => deny not-running: The run is paused. Stop here; only the person can resume it.
           cancel
           sync => deny not-running: This session is over. Stop here; more work needs a new plan."#
    ));
    Desk::proposed(r#""steps": [{"id": "1", "action": "A"}]"#).play(
        "wait 2592001\nsync => deny not-running: The proposal is stale. Stop here; the person can ask for a new one.",
    );
}
