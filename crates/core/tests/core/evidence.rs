//! Checks, exact calls and the report.

use countersign_core::review::ReportLine;

use crate::desk::Desk;

const MAKE: &str = r#"bash {"command": "make"}"#;
const WRITE: &str = r#"write_file {"path": "a"}"#;

fn checked_by(check: &str) -> Desk {
    Desk::running(&format!(
        r#""sites": ["shop.example"], "allow": [{{"tool": "write_file", "args": {{"path": {{"path": "*"}}}}}}, {{"tool": "click"}}],
           "steps": [{{"id": "1", "action": "Build", "check": {check}}}]"#
    ))
}

fn made() -> Desk {
    checked_by(r#"{"command": "make"}"#)
}

#[test]
fn a_check_grants_exactly_its_command() {
    made().play(
        r#"bash {"command": "make install"} => deny no-grant
           bash {"command": "make", "cwd": "/"} => deny no-grant
           done 1 => deny check-not-passed: Step "1" is not done until `make` has succeeded, after the last change. Mend what it found, or reopen an earlier step.
           terminal {"line": " make\n", "why": "to check"} => allow granted
           terminal {"line": "make"} => allow granted
           done 1 => allow recorded"#,
    );
}

#[test]
fn a_later_failure_or_change_voids_an_open_steps_pass() {
    for later in
        [format!("failing {MAKE}"), format!("begin {MAKE}"), WRITE.into(), format!("begin {WRITE}"), "click".into()]
    {
        made().play(&format!("check 1 => allow granted\n{later} => allow granted\ndone 1 => deny check-not-passed"));
    }
    made().play(
        "check 1 => allow granted\nbegin read_file => allow read\nsync => deny no-grant\ndone 1 => allow recorded",
    );
}

#[test]
fn a_granted_read_is_no_change() {
    Desk::running(r#""allow": [{"tool": "read_file", "args": {"path": "any"}}], "steps": [{"id": "1", "action": "A", "check": {"command": "make"}}]"#)
        .play("check 1 => allow granted\nread_file {\"path\": \"../a\"} => allow granted\ndone 1 => allow recorded");
}

#[test]
fn a_check_that_overlaps_a_change_or_a_failure_does_not_count() {
    let begin = format!("begin {MAKE} => allow granted\n");
    for script in [
        format!("begin {WRITE} => allow granted\n{begin}end 1 succeeded\nend 2 succeeded"),
        format!("{begin}{begin}end 2 failed\nend 1 succeeded"),
        format!("{begin}{begin}{begin}end 3 failed\nend 1 failed\nend 2 succeeded"),
        format!("{begin}restart worker => running"),
    ] {
        made()
            .play(&script)
            .play("done 1 => deny check-not-passed\ncheck 1 => allow granted\ndone 1 => allow recorded");
    }
}

#[test]
fn a_workspace_change_voids_a_done_steps_command_until_the_host_runs_it_again() {
    let mut desk = made();
    desk.play("check 1 => allow granted\ndone 1 => allow recorded\nclick => allow granted");
    assert!(desk.session.voided_steps().is_empty());
    assert_eq!(desk.play(&format!("{WRITE} => allow granted")).session.voided_steps(), ["1"]);
    desk.play(&format!(
        r#"finish => deny unfinished: The run cannot finish: the check of step "1" no longer holds; reopen that step and mend it.
           {MAKE} => deny step-not-open
           check 1 => allow granted
           begin click => allow granted
           finish => deny unfinished: The run cannot finish: a call has no outcome yet.
           end 1 succeeded
           finish => allow recorded"#
    ));
}

#[test]
fn the_host_checks_only_a_step_that_has_begun() {
    Desk::running(r#""steps": [{"id": "1", "action": "A"}, {"id": "2", "action": "B", "check": {"command": "ls"}}]"#)
        .play(
            r#"check 1 => step-not-open
           check 2 => step-not-open: Step "2" has no check command that can run now.
           bash {"command": "ls"} => allow read
           done 1 => allow recorded
           done 2 => deny check-not-passed
           check 2 => allow read
           done 2 => allow recorded"#,
        );
}

#[test]
fn a_page_is_checked_by_its_address_or_its_text() {
    checked_by(r#"{"url": "https://shop.example/done"}"#).play(
        "page 1 https://shop.example/done-not
         done 1 => deny check-not-passed
         page 1 https://shop.example/done?order=5
         done 1 => allow recorded
         click => allow granted
         finish => allow recorded",
    );
    checked_by(r#"{"text": "Order placed"}"#).play(
        "page 1 https://ads.example/ Order placed
         done 1 => deny check-not-passed
         page 1 https://shop.example/ Your ORDER   placed.
         done 1 => allow recorded",
    );
    made().play("page 1 https://shop.example/ => malformed");
}

#[test]
fn a_person_confirms_a_step() {
    let mut desk = checked_by(r#"{"confirm": "It arrived"}"#);
    assert_eq!(desk.play("done 1 => ask confirm-step").view().waiting.unwrap().subject, "You confirm: It arrived");
    desk.play("decline\ndone 1 => ask confirm-step\nallow\ndone 1 => allow recorded");
    made().play("confirm 2 => unknown-step\nconfirm 1\ndone 1 => allow recorded");
}

#[test]
fn exact_calls_are_made_in_order_and_once() {
    let mut desk = Desk::running(
        r#""allow": [{"tool": "click"}], "steps": [{"id": "1", "action": "A", "check": {"command": "ls"}, "calls": [
            {"tool": "click", "element": {"role": "button", "name": "Send"}, "fields": {"To": "a"}},
            {"tool": "bash", "args": {"command": "ls"}}]}]"#,
    );
    let send =
        r#"click {"ref": "e"} @ {"role": "button", "control": "Send", "effect": "destructive", "fields": {"To": "a"}}"#;
    desk.play(&format!("exact 1 click => deny missing-value\nexact 1 {send} => allow granted\nend 1 failed"));
    assert_eq!(
        desk.session.next_exact_call("1").unwrap_err().message,
        r#"A call of step "1" failed, or is not known to have succeeded."#
    );
    desk.play(&format!("fail No => allow recorded\nretry\nexact 1 {send} => ask confirm-repeat\nallow\nexact 1 {send} => allow confirmed"));
    assert_eq!(desk.session.next_exact_call("1").unwrap().unwrap().tool, "bash");
    desk.play("exact 1 bash {\"command\": \"ls\"} => allow read\nexact 1 bash => calls-used");
    assert_eq!(desk.session.next_exact_call("1"), Ok(None));
}

#[test]
fn a_report_keeps_what_was_seen_apart_from_what_was_said() {
    let mut desk = Desk::running(
        r#""allow": [{"tool": "write_file", "args": {"path": "any"}}], "steps": [
            {"id": "1", "action": "Look"}, {"id": "2", "action": "Sync", "calls": [{"tool": "sync"}]},
            {"id": "3", "action": "Build", "check": {"command": "make"}},
            {"id": "4", "action": "Ask", "check": {"confirm": "Fine"}},
            {"id": "5", "action": "Test", "check": {"command": "make test"}}, {"id": "6", "action": "Ship"}]"#,
    );
    desk.play(
        r#"done 1 => allow recorded
           sync => allow granted
           done 2 => allow recorded
           check 3 => allow granted
           done 3 => allow recorded
           confirm 4
           done 4 => allow recorded
           failing bash {"command": "make test"} => allow granted
           pay => deny no-grant"#,
    );
    assert_eq!(desk.view().report, None);
    assert_eq!(desk.clone().play("pause").view().report.unwrap().done[2].evidence, "Observed: “make” succeeds");
    desk.play("failing write_file {\"path\": \"a\"} => allow granted\nbegin write_file {\"path\": \"b\"} => allow granted\nfail Broken => allow recorded");
    let report = desk.view().report.unwrap();
    let lines =
        |lines: &[ReportLine]| lines.iter().map(|line| format!("{}. {}", line.step, line.evidence)).collect::<Vec<_>>();
    assert_eq!(
        lines(&report.done),
        [
            "Look. Reported by the agent, not observed",
            "Sync. Observed: its exact calls succeeded",
            "Ask. Confirmed by Ada"
        ]
    );
    assert_eq!(
        lines(&report.not_done),
        ["Build. No longer holds: “make” succeeds", "Test. Did not pass: “make test” succeeds", "Ship. "]
    );
    assert_eq!((&*report.done[0].claim, report.refused), ("I did it", 1));
    assert_eq!(
        [report.changes, report.failures, report.unknown],
        [["sync"], ["write file “a”: failed"], ["write file “b”"]]
    );
}
