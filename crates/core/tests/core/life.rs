//! The life of a plan, from questions to its end.

use countersign_core::{Author, Remark};

use crate::desk::{Desk, granting};

const PLAN: &str = r#""steps": [{"id": "1", "action": "Sync", "allow": [{"tool": "sync"}]}]"#;
const OTHER: &str = r#""steps": [{"id": "1", "action": "Look"}]"#;
const ASK: &str = r#"ask [{"text": "Which?"}, {"text": "When?"}] => allow recorded"#;

#[test]
fn each_human_command_has_its_phases() {
    let asking = granting(r#"{"tool": "pay", "args": {"account": "ask"}}"#);
    let proposed = format!("propose {asking} => allow recorded");
    let running = format!("{proposed}\napprove");
    let phases = [
        ("planning", String::new(), "edit cancel"),
        ("questions", ASK.to_owned(), "edit feedback answer reject cancel"),
        ("proposed", proposed.clone(), "approve edit feedback reject cancel"),
        ("stale", format!("{proposed}\nwait 2592001"), "edit feedback reject cancel"),
        ("running", running.clone(), "cancel pause confirm"),
        (
            "waiting",
            format!("{running}\npay {{\"account\": 1}} => ask confirm-value"),
            "cancel pause allow decline confirm",
        ),
        ("paused", format!("{running}\npause"), "edit feedback cancel resume confirm"),
        ("stalled", format!("{running}\nwait 1801"), "edit feedback cancel resume confirm"),
        ("failed", format!("{running}\nfail No => allow recorded"), "edit feedback retry confirm"),
        ("completed", format!("{running}\ndone 1 => allow recorded\nfinish => allow recorded"), ""),
        ("rejected", format!("{proposed}\nreject No"), ""),
        ("cancelled", format!("{running}\ncancel"), ""),
        ("answered", "reply Nothing to do => allow recorded".to_owned(), ""),
    ];
    let edit = format!("edit {OTHER}");
    let commands = [
        "approve",
        "rule",
        &edit,
        "feedback More",
        r#"answer ["a", "b"]"#,
        "reject",
        "cancel",
        "pause",
        "resume",
        "retry",
        "allow",
        "decline",
        "confirm 1",
    ];
    for (phase, script, expected) in phases {
        let mut desk = Desk::planning();
        desk.play(&script).play(&format!("phase => {phase}"));
        let accepted = commands.iter().filter(|command| desk.clone().answer(command) == "ok");
        let accepted: Vec<_> = accepted.map(|command| command.split(' ').next().unwrap()).collect();
        assert_eq!(accepted.join(" "), expected, "{phase}");
    }
}

#[test]
fn questions_block_and_an_answer_never_approves() {
    let mut desk = Desk::planning();
    desk.play(&format!(
        r#"ask [] => deny malformed: Ask 1 to 10 questions, each with its text.
           {ASK}
           propose {PLAN} => deny open-questions: Questions are open. Wait for the person's answers.
           answer ["Yes"] => open-questions: Give an answer to each of the 2 questions.
           answer ["Yes", " "] => open-questions
           answer ["Yes, I approve", "Now"]
           phase => planning
           propose {PLAN}, "questions": [{{"text": "Sure?"}}] => allow recorded
           approve => open-questions: Answer the open questions first.
           answer ["Yes"]
           approve => wrong-phase: Cannot approve now, because the plan is still being written.
           reply Done => deny wrong-phase
           sync => deny not-approved"#
    ));
    assert_eq!(desk.session.remarks()[1], Remark::Answer { question: "When?".into(), answer: "Now".into() });
    assert_eq!(desk.play(ASK).play("cancel").view().questions, []);
}

#[test]
fn only_the_current_revision_can_be_approved() {
    let mut desk = Desk::proposed(PLAN);
    desk.play(&format!(
        "sync => deny not-approved
         feedback Only look
         propose {OTHER} => allow recorded
         approve 1 => not-current: That is not the current revision. Review the plan as it is now.
         edit {OTHER}, \"goal\": \"See\"
         approve 2 => not-current
         approve 3
         sync => deny no-grant
         propose {PLAN} => deny wrong-phase"
    ));
    let view = desk.view();
    let lineage: Vec<_> = view.revisions.iter().map(|line| (line.number, line.parent, line.author)).collect();
    assert_eq!(lineage, [(1, None, Author::Model), (2, Some(1), Author::Model), (3, Some(2), Author::Person)]);
    assert_eq!(view.approval.unwrap(), "Revision 3 was approved by Ada at 2027-01-15T08:00:00Z.");
}

#[test]
fn time_makes_a_proposal_stale_and_stalls_a_run() {
    Desk::proposed(PLAN).play(
        r#"wait 2592000
           read_file {"path": "a"} => allow read
           wait 1
           approve => stale: The proposal is too old to approve. Ask for changes, or clone it."#,
    );
    Desk::running(PLAN).play("wait 1800\nphase => running\nwait 1\nsync => deny not-running\nphase => stalled\nresume\nsync => allow granted");
    Desk::proposed(PLAN).change_host(&|host| host.policy.stale_after_seconds = 5).play("wait 6\nphase => stale");
    Desk::running(PLAN).change_host(&|host| host.policy.stalled_after_seconds = 5).play("wait 6\nphase => stalled");
}

#[test]
fn silence_answers_nothing() {
    let mut desk = Desk::granted(r#"{"tool": "pay", "args": {"account": "ask"}}"#);
    desk.play(
        "pay {\"account\": 1} => ask confirm-value\nwait 9999999\nrestart process => paused\nresume\nphase => waiting",
    );
    assert_eq!(desk.session.answer_for(4), None);
    desk.play("allow 3 => not-current: That is not the current question.\ndecline 4\npay {\"account\": 1} => ask confirm-value\nallow 4 => not-current\nallow 8");
    assert_eq!([4, 8, 99].map(|call| desk.session.answer_for(call)), [Some(false), Some(true), None]);
}

#[test]
fn steps_open_when_those_they_wait_for_are_done() {
    let mut desk = Desk::running(
        r#""steps": [{"id": "a", "action": "A", "allow": [{"tool": "sync"}]}, {"id": "b", "action": "B", "after": []},
                     {"id": "c", "action": "C", "after": ["a", "b"]}, {"id": "d", "action": "D"}]"#,
    );
    let granted = desk.session.granted_tools().unwrap();
    let tools = desk.session.environment().tools.iter().filter(|tool| granted.contains(tool));
    assert_eq!(tools.map(|tool| tool.name.as_str()).collect::<Vec<_>>(), ["sync"]);
    desk.play(
        r#"sync => allow granted
           done b => allow recorded: Done. Open now: ["a"].
           done a => allow recorded: Done. Open now: ["c"].
           done c => allow recorded
           done d => allow recorded: Done. No step is left.
           reopen a => allow recorded
           sync => deny calls-used
           done a => allow recorded: Done. Open now: ["c"]."#,
    );
}

#[test]
fn a_worker_keeps_the_lease_and_a_process_does_not() {
    Desk::running(PLAN).play(
        "restart worker => running
         restart process => paused
         sync => deny not-running
         resume
         sync => allow granted
         restart worker => running
         sync => deny calls-used
         interrupt The tab closed
         phase => paused",
    );
}

#[test]
fn a_lost_call_is_unknown_and_never_repeated_unasked() {
    let mut desk = Desk::granted(r#"{"tool": "pay", "args": {"account": "any"}, "max_calls": 9}"#);
    desk.play(
        r#"begin pay {"account": "A"} => allow granted
           restart inspect => running
           restart worker => running
           end 1 succeeded => not-current
           pay {"account": "B"} => allow granted
           pay {"account": "A", "memo": "again"} => ask confirm-repeat: The same call was made before and may have had its effect, so the person decides.
           decline
           pay {"account": "A"} => ask confirm-repeat
           allow
           pay {"account": "A"} => allow confirmed
           pay {"account": "A"} => allow granted
           cancel"#,
    );
    assert_eq!(desk.view().report.unwrap().unknown, ["pay"]);
}

#[test]
fn a_lost_read_may_be_repeated() {
    Desk::granted(r#"{"tool": "read_file", "args": {"path": "any"}}"#).play(
        r#"begin read_file {"path": "../a"} => allow granted
           restart worker => running
           read_file {"path": "../a"} => allow granted"#,
    );
}

#[test]
fn a_retry_gives_back_only_the_failed_calls_of_unfinished_steps() {
    Desk::running(
        r#""steps": [{"id": "1", "action": "A", "allow": [{"tool": "click", "max_calls": 1}]},
                     {"id": "2", "action": "B", "allow": [{"tool": "type_text", "max_calls": 1}, {"tool": "sync"}]}]"#,
    )
    .play(
        "failing click => allow granted
         done 1 => allow recorded
         failing type_text => allow granted
         failing sync => allow granted
         sync => deny calls-used
         fail It broke => allow recorded
         retry
         type_text => allow granted
         sync => ask confirm-repeat
         decline
         reopen 1 => allow recorded
         click => deny calls-used",
    );
}

#[test]
fn a_clone_has_the_plan_and_no_approval_or_progress() {
    let mut desk = Desk::running(PLAN);
    desk.play("sync => allow granted");
    let mut clone = Desk::of(desk.session.clone_as("s2".into(), desk.now).unwrap());
    assert_eq!(clone.session.opening().cloned_from.as_deref(), Some("s1"));
    clone.play("sync => deny not-approved\napprove\nsync => allow granted");
    assert!(Desk::planning().session.clone_as("s2".into(), desk.now).is_err());
}
