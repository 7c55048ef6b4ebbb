//! What a model is told of the form, and the form's schema.

use countersign_core::Time;
use countersign_core::plan::Plan;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::moment::said;
use crate::planner::schema::{TEXT, list, object, one_of};

pub(in crate::planner) const INSTRUCTIONS: &str = r#"when: the time to do the work. Put what the user said into one of these forms. Code works out the dates, so never count days yourself.
- "now", unless they want it done later. A date that the work is only about, and waiting for a page to load, are "now".
- {"type":"once","day":"tomorrow","time":"14:00"} is one run, with the fields of a moment.
- {"type":"repeat","every":{"weeks":1},"weekdays":["mon","wed"],"times":["09:00"]} repeats.
- {"type":"wait","for":"the parcel has shipped","every":{"hours":6},"max_runs":20} starts now, and looks that often, up to that many times, until the event lets the work go on.
A length is an object of years, months, weeks, days, hours, minutes or seconds, such as {"hours":1,"minutes":30}.
A moment has some of day, time and in:
- day: "today", "tomorrow", "next_workday" (the next Monday to Friday after today), "mon" to "sun" (the coming one), or a date as "DD", "MM-DD" or "YYYY-MM-DD" (the coming one; "31" is a month's last day).
- time: "HH:MM" on the 24-hour clock. "24:00" is the midnight that ends the day. With no day it is the next such time, which suits the small hours of tonight.
- in: a length from now. Alone it is a delay. {"in":{"days":2},"time":"08:00"} is the day after tomorrow, {"day":"fri","in":{"weeks":1}} is Friday of next week, and {"day":"5","in":{"months":1}} is the 5th of next month.
A repeat has every, a length, and by its unit:
- minutes or hours: nothing more, or weekdays for only those days, and "between":["09:00","18:00"] for those hours of each day.
- days: times. weeks: weekdays and times. Every other week is {"weeks":2}.
- months or years: either "month_days":[1,15] (31 is the last day), or "nth":["last"] (first, second, third, fourth or last) and one day in weekdays; then times. First or last with mon to fri is that working day of the month. For years, and for quarters, begin with "month", from 1 to 12: a month in which it runs.
A repeat may add "from" and "until", which are moments: {"time":"18:00"} as until ends it for good at the next 18:00, and {"in":{"weeks":2}} after two weeks. It may add "max_runs", and one condition to watch for, in words: "stop_when" or "notify_when".
Add "zone" only if the user names a zone or a place for the time, as an IANA name such as "America/New_York", and leave their time as they said it. If they name no hour or day where the form needs one, choose one that suits; the person sees it before approving. If no form can say what they want, ask."#;

const COMPACT_INSTRUCTIONS: &str = r#"when: "now", unless the work is for later. once: day (today, tomorrow, next_workday, mon, MM-DD) and time, or "in":{"hours":2}. repeat can add month_days, "nth":["last"], "between":["09:00","18:00"], from or until {day,time}, stop_when, notify_when. zone: IANA, if named."#;

pub(super) const SHAPES: &str = r#"a form such as {"type":"once","day":"tomorrow","time":"14:00"}, {"type":"once","in":{"minutes":20}}, {"type":"repeat","every":{"weeks":1},"weekdays":["mon"],"times":["09:00"]} or {"type":"wait","for":"the build has ended","every":{"minutes":10}}"#;

/// A small model learns the forms from examples, so it is given some if its prompt has no others.
pub(in crate::planner) fn compact_instructions(has_examples: bool) -> String {
    if has_examples { COMPACT_INSTRUCTIONS.to_owned() } else { format!("{COMPACT_INSTRUCTIONS} Write {SHAPES}.") }
}

/// Such as `Wednesday 2027-03-10 12:20 in Europe/Lisbon`.
pub(in crate::planner) fn time_now(zone: &str, now: Time) -> String {
    let (local, name) = local(zone, now);
    format!("{} in {name}", said(local))
}

/// For a tool's description, which a server can cache for as long as it stays the same.
pub(crate) fn today(zone: &str, now: Time) -> String {
    let (local, name) = local(zone, now);
    format!("Today is {:?} {} in {name}.", local.weekday(), local.date())
}

/// Saying a schedule over again could move it, as "tomorrow" does.
pub(in crate::planner) fn how_to_keep(plan: &Plan) -> &'static str {
    if plan.schedule.is_some() { "\nTo keep its schedule, write \"when\":\"unchanged\"." } else { "" }
}

/// A grammar holds a model to this order of keys, so the instructions name them in the same order.
pub(in crate::planner) fn schema() -> String {
    let number = r#"{"type":"integer"}"#;
    let units = ["years", "months", "weeks", "days", "hours", "minutes", "seconds"];
    let length = object(&units.map(|unit| (unit, number)), 0);
    let moment_fields = [("day", TEXT), ("in", length.as_str()), ("time", TEXT)];
    let moment = object(&moment_fields, 0);
    let form = |name, fields: &[(&str, &str)], required: usize| {
        object(&[&[("type", one_of([name]).as_str())], fields].concat(), required + 1)
    };
    let repeat = [
        ("every", length.as_str()),
        ("month", number),
        ("month_days", &list(number, 1, 31)),
        ("nth", &list(&one_of(["first", "second", "third", "fourth", "last"]), 1, 5)),
        ("weekdays", &list(&one_of(["mon", "tue", "wed", "thu", "fri", "sat", "sun"]), 1, 7)),
        ("times", &list(TEXT, 1, 24)),
        ("between", &list(TEXT, 2, 2)),
        ("from", &moment),
        ("until", &moment),
        ("max_runs", number),
        ("stop_when", TEXT),
        ("notify_when", TEXT),
        ("zone", TEXT),
    ];
    let forms = [
        one_of(["now", "unchanged"]),
        form("once", &[moment_fields.as_slice(), &[("zone", TEXT)]].concat(), 0),
        form("repeat", &repeat, 1),
        form("wait", &[("for", TEXT), ("every", &length), ("max_runs", number)], 2),
    ];
    format!(r#"{{"anyOf":[{}]}}"#, forms.join(","))
}

fn local(zone: &str, now: Time) -> (DateTime, String) {
    let zone = TimeZone::get(zone).unwrap_or(TimeZone::UTC);
    let local = zone.to_datetime(Timestamp::from_millisecond(now.0).unwrap_or_default());
    (local, zone.iana_name().unwrap_or("UTC").to_owned())
}
