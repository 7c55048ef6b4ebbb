//! Standing approvals, and the runs made under them. The desk's clock starts on Friday 2027-01-15 at 08:00 UTC.

use countersign_core::RunResult::{self, Failed, Missed, Stopped, Succeeded};
use countersign_core::{Mode, Opening, Review, Session, Time};

use crate::desk::{Desk, START, host};

const STEPS: &str =
    r#""steps": [{"id": "1", "action": "Report", "allow": [{"tool": "send_email", "args": {"to": "any"}}]}]"#;
const DAILY: &str = r#""kind": "calendar", "cron": "0 9 * * *", "zone": "UTC""#;
const SEND: &str = r#"send_email {"to": "me"}"#;
const FINISH: &str = "done 1 => allow recorded \n finish ok => allow recorded";

fn members(schedule: &str) -> String {
    format!(r#"{STEPS}, "schedule": {{{schedule}}}"#)
}

fn scheduled(schedule: &str) -> Desk {
    Desk::running(&members(schedule))
}

/// Oldest first.
fn results(desk: &Desk) -> Vec<(RunResult, u32, bool)> {
    desk.view().schedule.unwrap().results.iter().rev().map(|run| (run.result, run.count, run.late)).collect()
}

fn next(desk: &Desk) -> String {
    desk.view().schedule.unwrap().next.map(|next| next.to_string()).unwrap_or_default()
}

#[test]
fn each_run_has_fresh_counts() {
    let mut desk = scheduled(DAILY);
    desk.play(&format!(
        "{SEND} => deny not-running
         at 2027-01-15T08:59:59Z \n due => scheduled
         restart process => scheduled
         at 2027-01-15T09:00:00Z \n due => running
         {SEND} => allow granted \n {SEND} => deny calls-used
         {FINISH}
         due => scheduled \n {SEND} => deny not-running
         at 2027-01-16T09:15:00Z \n due => running
         {SEND} => allow granted"
    ));
    assert_eq!(results(&desk), [(Succeeded, 1, false)]);
    assert_eq!((desk.view().activity.len(), desk.session.runs_started()), (1, 2));
    desk.play(&format!("{FINISH} \n cancel \n at 2027-01-17T09:00:00Z \n due => cancelled"));
    assert_eq!((results(&desk)[1], desk.session.next_due()), ((Succeeded, 1, false), None));
}

#[test]
fn missed_runs_become_one_late_run_or_none() {
    let mut desk = scheduled(DAILY);
    desk.play(&format!("at 2027-01-18T20:00:00Z \n due => running \n {FINISH} \n due => scheduled"));
    assert_eq!(
        (results(&desk), &*next(&desk)),
        (vec![(Missed, 3, false), (Succeeded, 1, true)], "2027-01-19T09:00:00Z")
    );

    let mut desk = scheduled(&format!(r#"{DAILY}, "missed": "skip""#));
    desk.play("at 2027-01-18T09:15:01Z \n due => scheduled \n at 2027-01-20T09:10:00Z \n due => running");
    assert_eq!(results(&desk), [(Missed, 4, false), (Missed, 1, false)]);
}

#[test]
fn once_never_repeats() {
    let once = r#""kind": "once", "at": "2027-01-15T10:00", "zone": "UTC""#;
    for start in ["at 2027-01-15T10:00:00Z \n due => running", "run-now"] {
        scheduled(once).play(&format!(
            "{start} \n {FINISH} \n at 2027-01-15T10:00:01Z \n due => completed \n run-now => wrong-phase"
        ));
    }
    let mut desk = scheduled(once);
    desk.play("at 2027-01-23T00:00:00Z \n due => proposed \n approve => invalid-plan");
    assert_eq!(
        desk.view().message,
        "Its time has passed, and it did not run. Choose another time, and approve it again."
    );
    Desk::proposed(&members(r#""kind": "once", "in": "PT1H""#))
        .play("wait 600 \n approve \n wait 3599 \n due => scheduled \n wait 1 \n due => running \n restart process => paused \n resume \n phase => running");
}

#[test]
fn a_manual_run_moves_no_time_and_uses_up_no_run() {
    let mut desk = scheduled(&format!(r#"{DAILY}, "max_runs": 1"#));
    desk.play(&format!("wait 60 \n run-now \n run-now => wrong-phase \n {FINISH}"));
    assert_eq!(next(&desk), "2027-01-15T09:00:00Z");
    desk.play(&format!("at 2027-01-15T09:00:00Z \n due => running \n {FINISH} \n phase => completed"));
}

#[test]
fn a_run_that_needs_more_waits_and_nothing_overlaps_it() {
    let mut desk = scheduled(DAILY);
    desk.play(
        r#"at 2027-01-15T09:00:00Z
        due => running
        pay {"amount": 1} => deny no-grant
        amend It needs a stamp => ask confirm-amendment
        at 2027-01-17T12:00:00Z
        due => waiting
        restart process => paused
        resume"#,
    );
    let expires = desk.view().schedule.unwrap().expires;
    assert!(desk.session.needs_person(desk.now));
    desk.play(&format!("approve \n pay {{\"amount\": 1}} => allow granted \n {FINISH} \n due => scheduled"));
    assert_eq!(results(&desk), [(Missed, 2, false), (Succeeded, 1, false)]);
    assert_eq!(desk.view().schedule.unwrap().expires, expires);
}

#[test]
fn three_failures_in_a_row_pause_the_schedule() {
    let mut desk = scheduled(DAILY);
    desk.play(&format!(
        "run-now \n fail no => allow recorded \n run-now \n {FINISH}
         run-now \n interrupt The model is down \n phase => scheduled
         run-now \n stop-run \n stop-run => wrong-phase
         run-now \n restart process => scheduled
         run-now \n wait 1801 \n due => paused
         run-now => wrong-phase: The schedule is paused. Resume it first.
         at 2027-01-16T12:00:00Z \n due => paused"
    ));
    assert_eq!(desk.view().message, "Three runs in a row failed, so the schedule is paused. The run stalled.");
    desk.play("resume \n due => scheduled \n run-now \n fail no => allow recorded \n phase => scheduled");
    let kinds: Vec<_> = results(&desk).into_iter().map(|(result, ..)| result).collect();
    assert_eq!(kinds, [Failed, Succeeded, Failed, Stopped, Failed, Failed, Missed, Failed]);
}

#[test]
fn a_call_lost_in_one_run_is_not_repeated_unasked_in_the_next() {
    scheduled(DAILY).play(&format!("run-now \n begin {SEND} => allow granted \n restart process => scheduled \n run-now \n {SEND} => ask confirm-repeat"));
}

#[test]
fn the_approval_ends_on_the_day_that_the_card_names() {
    let expiry = |schedule: &str| Desk::proposed(&members(schedule)).card().schedule.pop().unwrap();
    let until = |day| format!("Runs without asking again until {day}, unless you revoke it");
    assert_eq!(expiry(DAILY), until("2027-04-15"));
    assert_eq!(expiry(&format!(r#"{DAILY}, "until": "2028-02-29""#)), until("2028-02-29"));
    assert_eq!(
        expiry(r#""kind": "calendar", "cron": "0 9 1 * *", "zone": "UTC", "max_runs": 12"#),
        until("2028-01-08")
    );
    assert_eq!(expiry(r#""kind": "calendar", "cron": "0 9 1 DEC *", "zone": "UTC""#), until("2027-12-08"));

    let mut desk = scheduled(DAILY);
    desk.play(&format!("at 2027-04-15T23:59:00Z \n due => running \n {FINISH}"));
    assert_eq!(desk.session.next_due(), Some(Time::parse("2027-04-16T00:00:00.999Z").unwrap()));
    desk.clone().play("at 2027-04-16T09:00:00Z \n run-now => wrong-phase \n phase => proposed");
    desk.play("at 2027-04-16T09:00:00Z \n due => proposed \n approve \n due => scheduled");
    assert_eq!(desk.card().schedule.pop().unwrap(), until("2027-07-15"));
}

#[test]
fn a_standing_approval_is_void_once_what_it_names_changes() {
    let mut desk = scheduled(DAILY);
    desk.change_host(&|host| host.model = Some("other".into())).play("at 2027-01-15T09:00:00Z \n due => proposed");
    let mut desk = scheduled(DAILY);
    desk.play(&format!("edit {}", members(&DAILY.replace('9', "10"))));
    desk.change_host(&|host| host.model = Some("other".into())).play("at 2027-01-15T09:00:00Z \n due => proposed");
    assert_eq!((desk.view().schedule, desk.session.next_due()), (None, None));
    desk.play(&format!("approve \n run-now \n {SEND} => allow granted \n {FINISH} \n edit {STEPS} \n approve \n {SEND} => allow granted"));
}

#[test]
fn a_clock_set_back_starts_no_run_again_and_no_new_schedule() {
    scheduled(DAILY).play(&format!(
        "at 2027-01-15T09:00:00Z \n due => running \n {FINISH}
         at 2027-01-14T09:00:00Z \n due => scheduled \n at 2027-01-15T09:00:00Z \n due => scheduled
         at 2027-01-15T08:44:59Z \n edit {}
         approve => invalid-plan: In the schedule, the clock is behind this session's record, which has reached 2027-01-15T09:00:00Z; set it right, or clone the plan.
         wait 1 \n approve",
        members(DAILY)
    ));
}

#[test]
fn no_rule_approves_a_schedule() {
    let mut environment = host();
    environment.policy.review = Review::WhenChanging;
    let reads = r#""steps": [{"id": "1", "action": "Read"}]"#;
    Desk::start(environment, "Read", None)
        .play(&format!(r#"propose {reads}, "schedule": {{{DAILY}}} => allow recorded"#))
        .play(&format!("rule => no-rule \n propose {reads} => allow recorded \n rule"));
}

#[test]
fn a_monitor_stops_or_goes_on_when_its_condition_is_met() {
    for (when_met, phase) in [("stop", "completed"), ("notify", "scheduled")] {
        let mut desk = scheduled(&format!(r#"{DAILY}, "watch_for": "in stock", "when_met": "{when_met}""#));
        desk.play(&format!("run-now \n {FINISH} \n run-now \n met => allow recorded \n {FINISH} \n phase => {phase}"));
        let met: Vec<_> = desk.view().schedule.unwrap().results.iter().map(|run| run.condition_met).collect();
        assert_eq!(met, [true, false]);
    }
    scheduled(DAILY).play("run-now \n met => deny malformed \n suspend => deny no-grant");
}

#[test]
fn a_suspended_run_goes_on_with_its_memory_and_its_counts() {
    let mut desk = scheduled(r#""kind": "resume", "waiting_for": "a reply", "in": "PT10M", "max_runs": 2"#);
    desk.play(&format!(
        "begin {SEND} => allow granted \n suspend => deny unfinished \n end 1 succeeded
         note ticket=7 => allow recorded
         suspend => allow recorded
         restart process => scheduled
         wait 599 \n due => scheduled \n wait 1 \n due => running
         {SEND} => deny calls-used
         suspend => allow recorded \n pause \n wait 900 \n due => paused \n resume \n run-now
         suspend => deny calls-used
         {FINISH} \n phase => completed"
    ));
    assert_eq!(desk.session.scratchpad()[0].value, "7");
}

#[test]
fn a_schedule_that_cannot_work_is_not_approved() {
    Desk::planning().play(&format!(
        r#"propose {} => deny invalid-plan: schedule.every: runs must be a minute apart or more
        propose "steps": [{{"id": "1", "action": "Pay", "calls": [{{"tool": "pay"}}]}}], "schedule": {{{DAILY}, "watch_for": "x"}} => deny invalid-plan"#,
        members(r#""kind": "interval", "start": "2027-01-15T09:00", "every": "PT59S", "zone": "UTC""#)
    ));
}

#[test]
fn a_run_that_is_put_off_or_edited_after_failing_goes_on_where_it_was() {
    let later = members(r#""kind": "once", "in": "PT1H""#);
    let waits = members(r#""kind": "resume", "waiting_for": "a reply", "in": "PT1H""#);
    for (first, stop, second) in [(STEPS, "pause", &later), (&later, "fail no", &later), (&waits, "fail no", &waits)] {
        let mut desk = Desk::running(first);
        desk.answer("run-now");
        desk.play(&format!("{SEND} => allow granted")).answer(stop);
        desk.play(&format!("edit {second}"));
        assert_eq!(desk.card().steps[0].grants[0].used.as_deref(), Some("1 of 1 used"), "{first}");
        desk.play("approve").answer("run-now");
        desk.play(&format!("{SEND} => deny calls-used"));
    }
}

#[test]
fn the_card_of_a_new_repeating_schedule_shows_fresh_counts() {
    let mut desk = Desk::running(STEPS);
    desk.play(&format!("{SEND} => allow granted \n pause \n edit {}", members(DAILY)));
    assert_eq!(desk.card().steps[0].grants[0].used, None);
    desk.play(&format!("approve \n run-now \n {SEND} => allow granted"));
}

#[test]
fn a_plan_that_loses_its_schedule_starts_without_the_calls_of_the_last_run() {
    let mut desk = scheduled(DAILY);
    let run = format!("{SEND} => allow granted \n {FINISH}");
    desk.play(&format!("run-now \n {run} \n edit {STEPS} \n approve \n {run}"));
    let routine = desk.session.routine_as("s2".into(), false, desk.now).unwrap();
    assert_eq!(routine.plan().unwrap().steps[0].calls.len(), 1);
}

#[test]
fn a_schedule_that_is_approved_again_has_the_runs_that_its_card_lists() {
    let twice = members(&format!(r#"{DAILY}, "max_runs": 2"#));
    let mut desk = Desk::running(&twice);
    desk.play(&format!("at 2027-01-15T09:00:00Z \n due => running \n {FINISH}"));
    for day in [16, 17] {
        let shown = desk.play(&format!("edit {twice}")).card().schedule;
        assert_eq!(desk.play("approve").card().schedule, shown);
        desk.play(&format!("at 2027-01-{day}T09:00:00Z \n due => running \n fail no => allow recorded"));
    }
}

#[test]
fn a_plan_that_was_only_asked_for_needs_the_person_once_its_approval_ends() {
    let opening = Opening { mode: Mode::Plan, ..Opening::default() };
    let mut desk = Desk::of(Session::start(opening, host(), START));
    desk.play(&format!("propose {} => allow recorded", members(DAILY)));
    assert!(!desk.session.needs_person(desk.now));
    desk.play("approve \n at 2027-05-01T00:00:00Z \n due => proposed");
    assert!(desk.session.needs_person(desk.now));
}

#[test]
fn a_retry_does_not_forget_that_a_monitor_is_to_stop() {
    scheduled(&format!(r#"{DAILY}, "watch_for": "in stock", "when_met": "stop""#)).play(&format!(
        "run-now \n met => allow recorded \n fail no => allow recorded \n retry \n {FINISH} \n phase => completed"
    ));
}

#[test]
fn rejecting_a_new_plan_ends_the_run_that_asked_for_it() {
    let mut desk = scheduled(DAILY);
    desk.play(&format!("run-now \n replan Stuck => allow recorded \n propose {STEPS} => allow recorded \n reject"));
    assert_eq!((desk.session.is_mid_run(), results(&desk)), (false, vec![(Stopped, 1, false)]));
}

#[test]
fn a_lost_item_is_known_in_the_next_run_however_it_is_spelt() {
    Desk::running(&format!(r#"{}, "memory": {{"ledger": {{"action": "mail"}}}}"#, members(DAILY))).play(&format!(
        "run-now \n begin {SEND} # Ada => allow granted \n restart process => scheduled
         run-now \n {SEND} # ada => ask confirm-repeat"
    ));
}
