//! The panel's form for a schedule.
#![allow(clippy::unwrap_used)]

use countersign_core::plan::Schedule;
use countersign_core::{Time, json};
use countersign_messages::{Repeat, ScheduleForm};

const ZONE: &str = "Europe/Berlin";

fn schedule(members: &str) -> Schedule {
    json::decode(json::parse(&format!(r#"{{{members}, "zone": "{ZONE}"}}"#)).unwrap()).unwrap()
}

#[test]
fn a_change_to_one_field_loses_nothing_of_any_kind() {
    let now = Time::parse("2027-03-10T12:20:00Z").unwrap();
    for members in [
        r#""kind": "once", "at": "2027-04-01 09:00:30", "until": "2027-04-02""#,
        r#""kind": "once", "in": "PT1H30M""#,
        r#""kind": "interval", "start": "2027-01-31T12:00", "every": "P1Y1M", "max_runs": 3"#,
        r#""kind": "interval", "start": "2027-03-01T12:00", "every": "P1DT2H", "until": "2027-03-20T18:00""#,
        r#""kind": "calendar", "cron": "0 9,17 * * MON-FRI", "watch_for": "in stock", "when_met": "stop""#,
        r#""kind": "calendar", "cron": "*/20 9-11 L * *""#,
        r#""kind": "calendar", "cron": "0 9 31 * *""#,
        r#""kind": "calendar", "cron": "0 9 1 JAN,JUL *""#,
        r#""kind": "calendar", "days": {"of_week": ["mon"]}, "times": ["09:00"], "from": "2027-03-22", "stride": 2"#,
        r#""kind": "calendar", "days": {"of_month": [1, 30]}, "times": ["00:00", "09:00", "17:30"]"#,
        r#""kind": "calendar", "days": {"in_month": {"nth": ["second", "last"], "weekday": "fri"}}, "times": ["09:00"]"#,
        r#""kind": "calendar", "days": "first_workday", "times": ["09:00"]"#,
        r#""kind": "calendar", "days": "last_workday", "times": ["09:00"]"#,
        r#""kind": "calendar", "days": "all", "window": {"from": "22:00", "to": "06:00", "every": "PT1H30M"}"#,
        r#""kind": "resume", "waiting_for": "a reply", "in": "P2W", "max_runs": 4, "until": "2027-06-01T10:00""#,
    ] {
        let before = schedule(members);
        let form = ScheduleForm::of(Some(&before), "UTC");
        assert_eq!(form.apply(Some(&before), "UTC"), Ok(Some(before.clone())));
        let after = ScheduleForm { skip_missed: true, ..form }.apply(Some(&before), "UTC").unwrap().unwrap();
        let gist = |of: &Schedule| {
            let texts = [of.watch_for(), of.waiting_for(), of.until().map(|end| end.as_str())];
            (of.next_runs(now, 100).unwrap(), format!("{texts:?}"), of.max_runs(), of.stops_when_met())
        };
        assert_eq!(gist(&after), gist(&before), "{members}");
        assert!(after.skips_missed() || after.is_resume());
    }
}

#[test]
fn a_form_that_is_incomplete_says_what_to_fill_in() {
    let daily = || ScheduleForm { repeat: Repeat::Daily, ..ScheduleForm::of(None, ZONE) };
    for (form, expected) in [
        (ScheduleForm { repeat: Repeat::Weekly, ..daily() }, "Choose at least one day."),
        (ScheduleForm { stride: "2".into(), ..daily() }, "Choose the first day"),
        (ScheduleForm { more_times: "5pm".into(), ..daily() }, "13:00, 17:30"),
        (ScheduleForm { until_time: "18:00".into(), ..daily() }, "Choose the last day"),
        (ScheduleForm { in_window: true, amount: "10".into(), ..daily() }, "fit between 09:00 and 18:00"),
        (ScheduleForm { repeat: Repeat::Monthly, day_of_month: "1, 32".into(), ..daily() }, "from 1 to 31"),
        (ScheduleForm { zone: "PST".into(), ..daily() }, "Choose a time zone"),
    ] {
        assert!(form.read().unwrap_err().contains(expected), "{expected}");
    }
}
