//! Every control that is offered works, and what the person said is not lost.

use std::collections::BTreeSet;

use countersign_core::{Control, Derived, json};

use crate::desk::{Desk, granting, name};

const PLAN: &str = r#""steps": [{"id": "1", "action": "Pay", "check": {"confirm": "It arrived"},
    "allow": [{"tool": "pay", "args": {"account": "ask"}}]}]"#;
const MONTHLY: &str = r#""schedule": {"kind": "calendar", "cron": "0 9 1 * *", "zone": "UTC"}"#;
const ASKED: &str = r#"pay {"account": "A"} => ask confirm-value"#;
const WITH_A_CARD: &str = r#"pay {"account": "4242 4242 4242 4242"} => ask confirm-value"#;
const AMENDING: &str = "sync => deny no-grant\namend Needed => ask confirm-amendment";

/// Does what a host would do for the control, and gives the answer.
fn press(desk: &mut Desk, control: Control) -> String {
    let made =
        |result: Result<_, countersign_core::Refusal>| result.map_or_else(|why| why.message, |_| "ok".to_owned());
    let command = match control {
        Control::Approve => "approve".to_owned(),
        Control::Edit => r#"edit "steps": [{"id": "1", "action": "Look"}]"#.to_owned(),
        Control::AskForChanges => "feedback Less".to_owned(),
        Control::Advise => return if desk.answer("phase") == "proposed" { "ok" } else { "no proposal" }.to_owned(),
        Control::Answer => format!("answer {}", json::encode(&vec!["Yes"; desk.view().questions.len()])),
        Control::Reject => "reject".to_owned(),
        Control::Cancel => "cancel".to_owned(),
        Control::Pause => "pause".to_owned(),
        Control::Resume => "resume".to_owned(),
        Control::Retry => "retry".to_owned(),
        Control::ReviewAgain => "review".to_owned(),
        Control::RunNow => "run-now".to_owned(),
        Control::StopRun => "stop-run".to_owned(),
        Control::Decide if desk.clone().answer("decline") != "ok" => "decline".to_owned(),
        Control::Decide => "allow".to_owned(),
        Control::Vouch => "confirm 1".to_owned(),
        Control::Clone => return made(desk.session.clone_as("s2".into(), desk.now)),
        Control::SaveRoutine => return made(desk.session.routine_as("s2".into(), false, desk.now)),
    };
    desk.answer(&command)
}

fn offered(desk: &Desk) -> String {
    desk.session.controls(desk.now).into_iter().map(name).collect::<Vec<_>>().join(" ")
}

/// A session in each phase, with and without a question and a schedule.
fn situations() -> Vec<Desk> {
    let mut desks = Vec::new();
    for plan in [PLAN.replace('\n', " "), format!("{}, {MONTHLY}", PLAN.replace('\n', " "))] {
        let proposed = format!("propose {plan} => allow recorded");
        let start = if plan.contains("schedule") { "\nrun-now" } else { "" };
        let running = format!("{proposed}\napprove{start}");
        let scripts = [
            String::new(),
            r#"ask [{"text": "Which?"}] => allow recorded"#.to_owned(),
            "reply Nothing to do => allow recorded".to_owned(),
            format!(r#"propose {plan}, "questions": [{{"text": "Sure?"}}] => allow recorded"#),
            r#"edit "steps": [{"id": "1", "action": "A", "allow": [{"tool": "absent"}]}]"#.to_owned(),
            format!("{proposed}\napprove"),
            format!("{running}\n{ASKED}"),
            format!("{running}\n{AMENDING}"),
            format!("{running}\n{WITH_A_CARD}\nrestart inspect => waiting"),
            format!("{running}\ndone 1 => ask confirm-step"),
            format!("{running}\nfail No => allow recorded"),
            format!("{running}\nreplan Stuck => allow recorded"),
            format!("{running}\nconfirm 1\ndone 1 => allow recorded\nfinish => allow recorded"),
            proposed,
            running,
        ];
        desks.extend(scripts.map(|script| Desk::planning().play(&script).clone()));
    }
    desks
}

/// What tells one situation from another.
fn outward(desk: &Desk) -> String {
    let view = desk.view();
    let (question, is_mid_run) = (view.waiting.map(|found| found.kind), view.schedule.map(|found| found.running));
    format!("{:?} {question:?} {is_mid_run:?} {}", view.phase, offered(desk))
}

/// The same session after time has passed, or its host has changed.
fn with_upsets(desk: &Desk) -> [Desk; 4] {
    [
        desk.clone(),
        desk.clone().play("wait 1801").clone(),
        desk.clone().play("wait 9999999").clone(),
        desk.clone().change_host(&|host| host.model = Some("other".to_owned())).clone(),
    ]
}

#[test]
fn every_control_that_is_offered_is_accepted() {
    let (mut desks, mut seen, mut phases, mut pressed) = (situations(), BTreeSet::new(), BTreeSet::new(), Vec::new());
    while let Some(reached) = desks.pop() {
        if !seen.insert(outward(&reached)) {
            continue;
        }
        for desk in with_upsets(&reached) {
            let (phase, controls) = (desk.session.phase(desk.now), desk.session.controls(desk.now));
            phases.insert(name(phase));
            for control in Control::ALL {
                let mut after = desk.clone();
                let answer = press(&mut after, control);
                assert!(!answer.contains("phase \""), "{answer}");
                if controls.contains(&control) {
                    assert_eq!(answer, "ok", "{control:?} in {phase:?}, among: {}", offered(&desk));
                    pressed.push(control);
                    desks.push(after);
                }
            }
        }
    }
    assert_eq!(phases.len(), 14, "{phases:?}");
    let never: Vec<_> = Control::ALL.into_iter().filter(|control| !pressed.contains(control)).collect();
    assert_eq!(never, [Control::SaveRoutine]);
}

#[test]
fn a_routine_is_offered_once_a_run_has_changed_something() {
    let mut desk = Desk::granted(r#"{"tool": "sync"}"#);
    desk.play("sync => allow granted\ndone 1 => allow recorded\nfinish => allow recorded");
    assert_eq!(offered(&desk), "clone save-routine");
    let routine = desk.session.routine_as("s2".into(), false, desk.now).unwrap();
    let clone = desk.session.clone_as("s3".into(), desk.now).unwrap();
    let kinds = [&desk.session, &routine, &clone].map(|session| session.derived().map(|(kind, _)| kind));
    assert_eq!(kinds, [None, Some(Derived::Routine), Some(Derived::Clone)]);
}

#[test]
fn an_answer_given_while_paused_is_taken_and_the_run_stays_paused() {
    let mut desk = Desk::running(PLAN);
    desk.play(ASKED).play("pause");
    assert_eq!(offered(&desk), "edit ask-for-changes cancel resume decide vouch clone");
    desk.clone().play("decline\nphase => paused\nresume\nphase => running").play(ASKED);
    desk.play(
        r#"allow
           pay {"account": "A"} => deny not-running
           restart process => paused
           resume
           pay {"account": "A"} => allow confirmed"#,
    );
    Desk::running(PLAN).play(ASKED).play("allow\npause\nresume").play(ASKED);
    Desk::running(PLAN).play(AMENDING).play("pause\napprove\nphase => paused\nresume\nsync => allow granted");
}

#[test]
fn an_approval_that_is_void_is_reviewed_and_not_resumed() {
    let mut desk = Desk::running(PLAN);
    desk.play(AMENDING).play("pause").change_host(&|host| host.model = Some("other".to_owned()));
    assert_eq!(offered(&desk), "edit ask-for-changes cancel review-again decide vouch clone");
    desk.play("approve => not-current\nreview\nphase => proposed");
    assert!(desk.view().message.starts_with("The model has changed"));
    desk.play("approve\nphase => running");
}

#[test]
fn feedback_that_no_model_answers_is_kept_with_the_last_plan() {
    let mut desk = Desk::proposed(PLAN);
    let revision = desk.card().revision;
    desk.play("feedback Pay less");
    assert_eq!(desk.session.pending_feedback(), Some("Pay less"));
    assert_eq!(offered(&desk), "edit cancel review-again clone");
    desk.play("review\nrestart process => proposed");
    assert_eq!((desk.card().revision, desk.session.remarks()), (revision, &[][..]));
    desk.play("approve");
}

#[test]
fn going_back_to_a_plan_skips_neither_its_questions_nor_its_changed_files() {
    Desk::proposed(&format!(r#"{PLAN}, "questions": [{{"text": "Sure?"}}]"#))
        .play("feedback Less\nreview\napprove => open-questions");
    let propose = format!("propose {} => allow recorded", granting(""));
    Desk::planning()
        .play(&format!("relied a.txt 1\n{propose}\napprove => stale\nfeedback Again\nreview => wrong-phase"))
        .play(&format!("{propose}\nfeedback Less\nreview\napprove"));
}
