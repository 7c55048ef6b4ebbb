//! A schedule's JSON, its run times and its words.

use countersign_core::plan::Schedule;
use countersign_core::review::Phrasebook;
use countersign_core::{Problem, Time, json};

/// A Wednesday.
const NOW: &str = "2027-03-10T12:20:00Z";

fn read(members: &str) -> Result<Schedule, Problem> {
    json::decode(json::parse(&format!("{{{members}}}")).unwrap())
}

fn calendar(members: &str) -> Schedule {
    read(&format!(r#""kind": "calendar", "zone": "Europe/Berlin", {members}"#)).unwrap()
}

fn runs(schedule: &Schedule, after: &str, count: usize) -> Vec<Time> {
    schedule.next_runs(Time::parse(after).unwrap(), count).unwrap()
}

#[test]
fn a_schedule_is_written_back_as_it_was_spelt() {
    for members in [
        r#""kind": "once", "at": "2027-04-01 09:00:30", "zone": "europe/lisbon", "until": "2027-04-02", "max_runs": 3"#,
        r#""kind": "once", "in": "pt90m", "missed": "run""#,
        r#""kind": "interval", "start": "2027-01-31T12:00", "every": "P1DT2H", "zone": "UTC", "watch_for": "x""#,
        r#""kind": "calendar", "cron": "0  9 * * mon", "zone": "UTC", "watch_for": "x", "when_met": "notify""#,
        r#""kind": "resume", "waiting_for": "", "in": "P1D", "zone": "UTC", "until": "2027-04-02T10:00", "missed": "skip""#,
        r#""kind": "calendar", "days": {"of_week": ["mon"]}, "times": ["09:00"], "from": "2027-03-15", "stride": 2, "zone": "UTC""#,
        r#""kind": "calendar", "days": "all", "window": {"from": "22:00", "to": "06:00", "every": "PT1H"}, "zone": "UTC""#,
    ] {
        assert_eq!(json::encode(&read(members).unwrap()), json::parse(&format!("{{{members}}}")).unwrap());
    }
}

#[test]
fn an_impossible_schedule_cannot_be_read() {
    for (members, expected) in [
        (r#""kind": "once", "in": "PT1H", "cron": "0 9 * * *""#, r#"takes either at or in, found ["in", "cron"]"#),
        (r#""kind": "once", "at": "2027-04-01T09:00""#, "needs a zone"),
        (r#""kind": "once", "in": "PT1H", "until": "2027-04-01""#, "until needs a zone"),
        (r#""kind": "once", "in": "PT1H", "watch_for": "x""#, "only for an interval or a calendar"),
        (r#""kind": "calendar", "cron": "0 9 * * *", "when_met": "stop""#, "needs its condition"),
        (r#""kind": "calendar", "cron": "0 9 * * *", "from": "2027-04-01", "zone": "UTC""#, "either cron, or days"),
        (r#""kind": "calendar", "days": "all""#, "either cron, or days"),
        (r#""kind": "calendar", "days": "all", "times": []"#, "at least one time"),
        (r#""kind": "calendar", "days": "all", "times": ["9am"]"#, "times[0]: expected a time of day"),
        (r#""kind": "calendar", "days": {"of_week": []}, "times": ["09:00"]"#, "at least one day"),
        (r#""kind": "calendar", "days": {"of_month": [32]}, "times": ["09:00"]"#, "from 1 to 31, found 32"),
        (r#""kind": "calendar", "days": "all", "times": ["09:00"], "stride": 2"#, "stride needs from"),
        (r#""kind": "calendar", "days": "all", "times": ["09:00"], "from": "2027-04-01", "stride": 0"#, "found 0"),
        (r#""kind": "calendar", "days": "all", "window": {"from": "09:00", "to": "10:00", "every": "PT2H"}"#, "fit"),
        (r#""kind": "calendar", "days": "all", "window": {"from": "09:00", "to": "10:00", "every": "P1D"}"#, "fit"),
    ] {
        let problem = read(members).unwrap_err().to_string();
        assert!(problem.contains(expected), "{members}: {problem}");
    }
}

#[test]
fn a_calendar_has_the_runs_of_the_cron_that_says_the_same() {
    for (cron, members) in [
        ("30 2 * * *", r#""days": "all", "times": ["02:30"]"#),
        ("0 9,17 * * SAT,SUN", r#""days": {"of_week": ["sun", "sat"]}, "times": ["17:00", "9:00", "17:00"]"#),
        ("0 9 1,15,L * *", r#""days": {"of_month": [1, 15, 31]}, "times": ["09:00"]"#),
        ("0 9 * * FRI#L", r#""days": {"in_month": {"nth": ["last"], "weekday": "fri"}}, "times": ["09:00"]"#),
        (
            "0 9 * * 1#1,1#4",
            r#""days": {"in_month": {"nth": ["first", "fourth"], "weekday": "mon"}}, "times": ["09:00"]"#,
        ),
        ("0 9 1W * *", r#""days": "first_workday", "times": ["09:00"]"#),
        ("0 9 LW * *", r#""days": "last_workday", "times": ["09:00"]"#),
        (
            "*/30 1-3 * * SUN",
            r#""days": {"of_week": ["sun"]}, "window": {"from": "01:00", "to": "03:30", "every": "PT30M"}"#,
        ),
    ] {
        let expected = runs(&calendar(&format!(r#""cron": "{cron}""#)), NOW, 400);
        assert_eq!(runs(&calendar(members), NOW, 400), expected, "{cron}");
    }
}

#[test]
fn runs_are_the_same_from_wherever_they_are_counted() {
    for members in [
        r#""days": {"of_week": ["mon", "sun"]}, "times": ["02:30"], "from": "2027-03-11", "stride": 2"#,
        r#""days": {"of_month": [30]}, "times": ["09:00"], "from": "2027-03-31", "stride": 5"#,
        r#""days": "all", "window": {"from": "23:00", "to": "03:00", "every": "PT50M"}, "from": "2027-03-21", "stride": 3"#,
    ] {
        let schedule = calendar(members);
        for pair in runs(&schedule, NOW, 500).windows(2) {
            assert_eq!(schedule.next_runs(pair[0], 1).unwrap(), [pair[1]], "{members}");
        }
    }
}

#[test]
fn a_night_window_runs_once_at_each_time_when_the_clocks_change() {
    let schedule =
        calendar(r#""days": {"of_week": ["sat"]}, "window": {"from": "23:30", "to": "03:30", "every": "PT1H"}"#);
    let in_utc = |after| {
        runs(&schedule, after, 5).iter().map(|run| run.to_string().get(11..16).unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(in_utc("2027-03-27T12:00:00Z"), ["22:30", "23:30", "00:30", "01:00", "01:30"]);
    assert_eq!(in_utc("2027-10-30T12:00:00Z"), ["21:30", "22:30", "23:30", "00:30", "02:30"]);
}

#[test]
fn each_calendar_is_said_in_words() {
    for (members, expected) in [
        (r#""days": "all", "times": ["17:30", "09:00"]"#, "Every day at 09:00, 17:30"),
        (
            r#""days": "all", "times": ["09:00"], "from": "2027-06-07", "stride": 3"#,
            "Every 3 days at 09:00 | From 2027-06-07",
        ),
        (
            r#""days": {"of_week": ["mon"]}, "times": ["09:00"], "from": "2027-03-15", "stride": 2"#,
            "Every 2 weeks, on Mon at 09:00 | From 2027-03-15",
        ),
        (r#""days": {"of_month": [1, 31]}, "times": ["09:00"]"#, "On day 1, the last day of each month at 09:00"),
        (
            r#""days": {"of_month": [30]}, "times": ["09:00"]"#,
            "On day 30 of each month at 09:00 | In a month that is too short, it runs on the last day",
        ),
        (r#""days": "last_workday", "times": ["09:00"]"#, "On the last weekday (Mon to Fri) of each month at 09:00"),
        (
            r#""days": "all", "window": {"from": "09:00", "to": "18:00", "every": "PT1H30M"}, "until": "2027-04-01T18:00""#,
            "Every day, every 1 hour 30 minutes from 09:00 to 18:00 | Until 2027-04-01 18:00",
        ),
        (r#""cron": "0 9 * * sat,0""#, "Every Sat, Sun at 09:00"),
        (r#""cron": "0 9 * * 5L""#, "On the last Fri of each month at 09:00"),
        (r#""cron": "0 9 L * *""#, "On the last day of each month at 09:00"),
        (r#""cron": "0 9 31 * *""#, "On day 31 of each month at 09:00 | It does not run in a month that is too short"),
        (r#""cron": "*/15 9-17 * * 1-2""#, "Every Mon, Tue, every 15 minutes from 09:00 to 17:45"),
    ] {
        let lines = calendar(members).preview(&Phrasebook::default(), Time::parse(NOW).unwrap()).unwrap();
        let is_own =
            |line: &&str| !["Next", "Time zone", "If its", "Runs without"].iter().any(|start| line.starts_with(start));
        assert_eq!(lines.iter().map(String::as_str).filter(is_own).collect::<Vec<_>>().join(" | "), expected);
    }
}

#[test]
fn a_cron_that_no_calendar_matches_is_shown_as_written() {
    for cron in ["0 9 1 * MON", "0 9 * * 0-7", "0 9 * * SUN-TUE", "0 9 * * MON#5", "0 9 * JAN *", "*/7 * * * *"] {
        let schedule = calendar(&format!(r#""cron": "{cron}""#));
        let lines = schedule.preview(&Phrasebook::default(), Time::parse(NOW).unwrap()).unwrap();
        assert!(lines[0].ends_with(&format!("({cron})")), "{}", lines[0]);
    }
}
