//! The form in which a model says when. Each request is made on Wednesday 2027-03-10 at 12:20 in Lisbon.

use countersign_core::plan::Schedule;
use countersign_core::{Environment, HumanCommand, Opening, Phase, Session, Time};
use countersign_driver::toolkit::{Progress, Toolkit};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::{Bench, says};

const ZONE: &str = "Europe/Lisbon";

fn now() -> Time {
    Time::parse("2027-03-10T12:20:00Z").unwrap()
}

fn draft(when: &Value) -> Value {
    json!({"when": when, "title": "Look", "steps": [{"action": "Look", "uses": []}]})
}

fn planner(compact: bool) -> Bench {
    let mut bench = Bench::new(|settings, _| (settings.compact, settings.zone) = (compact, ZONE.into()));
    bench.now = now();
    bench.session = Session::start(bench.session.opening().clone(), bench.session.environment().clone(), now());
    bench
}

fn from_planner(when: &Value, compact: bool) -> Option<Schedule> {
    let mut bench = planner(compact);
    assert_eq!(bench.play([says(draft(when))]).phase, Phase::Proposed);
    bench.session.plan().unwrap().schedule.clone()
}

/// The error is what the model is told.
fn from_toolkit(when: &Value, zone: &str, now: Time) -> Result<Option<Schedule>, String> {
    let mut session = Session::start(Opening::default(), Environment::default(), now);
    match Toolkit::new(Some(zone.into())).carry_out(&mut session, "propose_plan", &draft(when).to_string(), now) {
        Progress::Reply(reply) => Err(reply.text),
        _ => Ok(session.plan().unwrap().schedule.clone()),
    }
}

fn in_lisbon(run: &Time) -> String {
    let local = jiff::tz::TimeZone::get(ZONE).unwrap().to_datetime(Timestamp::from_millisecond(run.0).unwrap());
    format!("{} {:02}:{:02}", local.date(), local.hour(), local.minute())
}

/// The forms and their runs are model-labelled. `total` is how many runs there are, where they come to an end.
#[test]
fn each_request_gets_its_runs_from_every_planner() {
    for line in include_str!("schedules.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (request, when) = (&case["request"], &case["when"]);
        let schedule = from_toolkit(when, ZONE, now()).unwrap_or_else(|why| panic!("{request}: {why}"));
        let runs: Vec<_> = schedule.iter().flat_map(|schedule| schedule.next_runs(now(), 30).unwrap()).collect();
        assert_eq!(json!(runs.iter().take(3).map(in_lisbon).collect::<Vec<_>>()), case["first_runs"], "{request}");
        if when["type"] == "repeat" {
            assert_eq!(runs.len() as u64, case["total"].as_u64().unwrap_or(30), "{request}");
        }
        assert_eq!([from_planner(when, false), from_planner(when, true)], [schedule.clone(), schedule], "{request}");
    }
}

#[test]
fn a_form_that_is_incomplete_or_contradictory_goes_back_with_the_reason() {
    let once = |fields: &str| format!(r#"{{"type": "once", {fields}}}"#);
    let every = |unit: &str, fields: &str| format!(r#"{{"type": "repeat", "every": {{"{unit}": 1}}, {fields}}}"#);
    let at_nine = |unit: &str, fields: &str| every(unit, &format!(r#""times": ["09:00"], {fields}"#));
    for (when, expected) in [
        (r#""every monday 09:00""#.to_owned(), r#"when: expected "now", or a form such as {"type""#),
        (r#""unchanged""#.to_owned(), "when: there is no earlier plan"),
        (r#"{"time": "09:00"}"#.to_owned(), "when.type: expected"),
        (once(r#""day": null"#), "when: give day, time or in"),
        (once(r#""day": "tomorrow""#), "when.time: give the time of day"),
        (once(r#""time": "2am""#), "when.time: expected a time of day"),
        (once(r#""day": "today", "time": "00:00""#), "The midnight that ends a day is 24:00"),
        (once(r#""day": "03-10", "time": "09:00""#), "it is Wednesday 2027-03-10 12:20 in Europe/Lisbon already"),
        (once(r#""day": "02-30", "time": "09:00""#), "when.day: expected"),
        (once(r#""time": "09:00", "zone": "EST""#), "when.zone: expected UTC or an IANA name"),
        (once(r#""time": "09:00", "in": {"hours": 2}"#), "when.in: hours and minutes go alone"),
        (once(r#""day": "fri", "time": "09:00", "in": {"days": 2}"#), "when.in: with day"),
        (once(r#""in": {}"#), "when.in: expected a length above zero"),
        (once(r#""in": {"years": 4000000000}"#), "when.in: expected a length"),
        (once(r#""time": "09:00", "weekdays": ["mon"]"#), "when.weekdays: unknown field"),
        (every("days", r#""times": []"#), "when.times: give the times of day"),
        (every("hours", r#""between": ["09:00"]"#), "when.between: expected two times"),
        (every("hours", r#""between": ["09:00", "09:30"]"#), "fit between 09:00 and 09:30"),
        (every("hours", r#""until": {"day": "today", "time": "13:00"}"#), "choose a later end"),
        (every("hours", r#""stop_when": "a", "notify_when": "b""#), "not both"),
        (every("hours", r#""max_runs": 0"#), "when.max_runs: expected at least 1"),
        (every("seconds", r#""max_runs": 9"#), "a minute apart"),
        (at_nine("hours", r#""zone": """#), "when.times: with hours or minutes"),
        (at_nine("days", r#""between": ["09:00", "18:00"]"#), "when.between: it goes with"),
        (at_nine("days", r#""from": {"day": "fri", "time": "15:00"}"#), "when.from: give only its day"),
        (at_nine("days", r#""from": {"day": "06-01"}, "until": {"day": "2027-05-01"}"#), "choose a later end"),
        (at_nine("days", r#""month": 6"#), "when.month: it goes with"),
        (at_nine("weeks", r#""weekdays": []"#), "when.weekdays: give the days of the week"),
        (at_nine("weeks", r#""weekdays": ["fri"], "nth": ["last"]"#), "go with every so many months"),
        (at_nine("months", r#""weekdays": ["fri"]"#), "give either month_days, or nth"),
        (at_nine("months", r#""month_days": [13], "weekdays": ["fri"]"#), "give either month_days, or nth"),
        (at_nine("months", r#""month_days": [32]"#), "from 1 to 31, found 32"),
        (at_nine("years", r#""month_days": [1]"#), "when.month: give the month"),
        (at_nine("years", r#""month_days": [1], "month": 13"#), "when.month: expected a number"),
        (r#"{"type": "wait", "for": "a reply"}"#.to_owned(), "missing field `every`"),
    ] {
        let reason = from_toolkit(&serde_json::from_str(&when).unwrap(), ZONE, now()).unwrap_err();
        assert!(reason.contains(expected), "{when}: {reason}");
    }
}

#[test]
fn tomorrow_is_the_users_own_and_a_friday_is_followed_by_monday() {
    // It is Friday in Tokyo, and still Thursday in New York.
    let now = Time::parse("2027-03-11T23:00:00Z").unwrap();
    for (day, expected) in [("tomorrow", "2027-03-13T14:00:00Z"), ("next_workday", "2027-03-15T13:00:00Z")] {
        let when = json!({"type": "once", "day": day, "time": "09:00", "zone": "America/New_York"});
        let schedule = from_toolkit(&when, "Asia/Tokyo", now).unwrap().unwrap();
        assert_eq!(schedule.next_runs(now, 1).unwrap()[0].to_string(), expected);
    }
}

#[test]
fn a_monitor_keeps_its_condition() {
    for (field, stops) in [("stop_when", true), ("notify_when", false)] {
        let schedule =
            from_planner(&json!({"type": "repeat", "every": {"hours": 1}, field: "in stock"}), false).unwrap();
        assert_eq!((schedule.watch_for(), schedule.stops_when_met()), (Some("in stock"), stops));
    }
}

#[test]
fn a_revision_can_keep_the_schedule_as_it_is() {
    let mut bench = planner(false);
    bench.play([says(draft(&json!({"type": "once", "day": "tomorrow", "time": "18:00"})))]);
    let before = bench.session.plan().unwrap().schedule.clone();
    bench.now = now().plus_seconds(13 * 60 * 60);
    bench.person(HumanCommand::AskForChanges { feedback: "Be brief".into() });
    assert_eq!(bench.play([says(draft(&json!("unchanged")))]).phase, Phase::Proposed);
    assert!(bench.sent().join("\n").contains(r#"write "when":"unchanged""#));
    assert_eq!(bench.session.plan().unwrap().schedule, before);
}

#[test]
fn another_loop_is_told_the_date() {
    let session = Session::start(Opening::default(), Environment::default(), now());
    let offered = Toolkit::new(Some(ZONE.into())).offered(&session, now());
    assert!(offered[0].description.ends_with("Today is Wednesday 2027-03-10 in Europe/Lisbon."));
}
