//! When a plan runs.

use jiff::civil::{DateTime, Time as Clock};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::timetable::read_cron;
use crate::{Problem, Time};

const DAY_SECONDS: u64 = 24 * 60 * 60;
/// How long an approval lasts when its schedule names no end.
const APPROVAL_DAYS: u64 = 90;
/// How long after its time the last run may still be made up for.
const GRACE_DAYS: u64 = 7;
/// A schedule with more runs than this counts as naming no end.
const COUNTED_RUNS: usize = 1_000;
const DEFAULT_WAITS: u32 = 6;
const WEEKDAYS: [&str; 7] = ["MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ScheduleKind {
    /// `at` with `zone`, or `in`.
    #[default]
    Once,
    /// `start`, `zone` and `every`.
    Interval,
    /// `cron` and `zone`.
    Calendar,
    /// `waiting_for` and `in`.
    Resume,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Schedule {
    pub kind: ScheduleKind,
    /// A local date and time, such as `2027-03-14T07:00`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// An ISO 8601 duration, counted from approval.
    #[serde(default, rename = "in", skip_serializing_if = "Option::is_none")]
    pub delay: Option<String>,
    /// The local date and time of the first run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// An ISO 8601 duration. Days, weeks and months keep the wall-clock time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub every: Option<String>,
    /// Five fields, with names, `L` and `#`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cron: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting_for: Option<String>,
    /// An IANA name, such as `Europe/Lisbon`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
    /// The last local time at which it may run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<String>,
    /// Missed runs count too. For `resume`, how often the run may wait: 6 if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_runs: Option<u32>,
    /// Left out, it is `run`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missed: Option<Missed>,
    /// Makes the plan a monitor: the condition that each run looks for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watch_for: Option<String>,
    /// Left out, it is `notify`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when_met: Option<WhenMet>,
}

/// What becomes of runs that could not start on time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Missed {
    /// One late run makes up for them all.
    Run,
    Skip,
}

/// What a monitor does when its condition is met. Either way the person is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum WhenMet {
    Notify,
    Stop,
}

/// The days of a calendar that needs no cron to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Days {
    Every,
    /// Monday first.
    OfWeek([bool; 7]),
    OfMonth(u8),
}

impl Schedule {
    /// A run that starts later than this after its time is late.
    pub(crate) const ON_TIME_SECONDS: u64 = 15 * 60;

    /// Up to `count` runs later than `now`, as if approved then. Having none ahead is an error.
    pub fn next_runs(&self, now: Time, count: usize) -> Result<Vec<Time>, Problem> {
        let mut runs = self.runs(now, now, 0)?.peekable();
        if runs.peek().is_none() {
            let (local, zone) = (self.local(now), self.zone.as_deref().unwrap_or("UTC"));
            let message = format!("it has no run after now, {local:.0} in {zone}; choose a later time");
            return Err(Problem::new("schedule", message));
        }
        Ok(runs.take(count).collect())
    }

    pub fn repeats(&self) -> bool {
        matches!(self.kind, ScheduleKind::Interval | ScheduleKind::Calendar)
    }

    /// The days and the `HH:MM` of a calendar that runs once a day at most, if they are written plainly.
    pub fn plain_calendar(&self) -> Option<(Days, String)> {
        let fields: Vec<_> = self.cron.as_deref()?.split_whitespace().collect();
        let [minute, hour, day, "*", weekdays] = fields.as_slice() else { return None };
        let days = match (*day, *weekdays) {
            ("*", "*") => Days::Every,
            (day, "*") => Days::OfMonth(day.parse().ok()?),
            ("*", weekdays) => Days::OfWeek(read_weekdays(weekdays)?),
            _ => return None,
        };
        Some((days, format!("{:02}:{:02}", hour.parse::<u8>().ok()?, minute.parse::<u8>().ok()?)))
    }

    /// The runs after `cursor` of a plan approved at `approved`, which has had `used` runs.
    pub(crate) fn runs(
        &self,
        approved: Time,
        cursor: Time,
        used: u32,
    ) -> Result<impl Iterator<Item = Time> + use<>, Problem> {
        let left = self.max_runs.map_or(usize::MAX, |most| most.saturating_sub(used) as usize);
        Ok(self.timetable()?.runs_after(approved.timestamp(), cursor.timestamp()).take(left).map(Time::of))
    }

    /// When an approval given at this time ends.
    pub(crate) fn expiry(&self, approved: Time) -> Result<Time, Problem> {
        let timetable = self.timetable()?;
        if let Some(until) = timetable.until {
            // The last run needs a moment to start, but the day that the card names must hold.
            let end = Time::of(until).plus_seconds(Self::ON_TIME_SECONDS);
            return Ok(end.min(self.end_of_day(Time::of(until))));
        }
        let days_after = |time: Time, days| time.plus_seconds(days * DAY_SECONDS);
        let has_an_end =
            !self.is_resume() && (!self.repeats() || self.max_runs.is_some_and(|most| most as usize <= COUNTED_RUNS));
        let runs = self.next_runs(approved, if has_an_end { COUNTED_RUNS } else { 1 })?;
        let after_last = days_after(runs.last().copied().unwrap_or(approved), GRACE_DAYS);
        Ok(self.end_of_day(if has_an_end { after_last } else { after_last.max(days_after(approved, APPROVAL_DAYS)) }))
    }

    pub(crate) fn is_resume(&self) -> bool {
        self.kind == ScheduleKind::Resume
    }

    pub(crate) fn most_waits(&self) -> u32 {
        self.max_runs.unwrap_or(DEFAULT_WAITS)
    }

    pub(super) fn problem(&self) -> Option<Problem> {
        self.timetable().err()
    }

    /// What keeps it from being approved at this time.
    pub(crate) fn problem_from(&self, now: Time) -> Option<Problem> {
        match self.next_runs(now, 2).as_deref() {
            Ok([first, second]) if *second < first.plus_seconds(60) => {
                Some(Problem::new("schedule.every", "runs must be a minute apart or more"))
            }
            result => result.err().cloned(),
        }
    }

    /// A time on this schedule's clock.
    pub(crate) fn local(&self, time: Time) -> DateTime {
        self.time_zone().to_datetime(time.timestamp())
    }

    pub(crate) fn cron_in_words(&self) -> Option<String> {
        Some(read_cron(self.cron.as_deref()?).ok()?.describe())
    }

    fn time_zone(&self) -> TimeZone {
        self.timetable().map_or(TimeZone::UTC, |timetable| timetable.zone)
    }

    fn end_of_day(&self, time: Time) -> Time {
        self.time_zone().to_timestamp(self.local(time).date().to_datetime(Clock::MAX)).map_or(time, Time::of)
    }
}

impl Days {
    /// `time` is `HH:MM`. Whatever is wrong with either shows when the cron is read.
    pub fn cron(self, time: &str) -> String {
        let (hour, minute) = time.split_once(':').unwrap_or((time, "?"));
        let [hour, minute] =
            [hour, minute].map(|part| part.strip_prefix('0').filter(|rest| !rest.is_empty()).unwrap_or(part));
        match self {
            Self::Every => format!("{minute} {hour} * * *"),
            Self::OfMonth(day) => format!("{minute} {hour} {day} * *"),
            Self::OfWeek(days) => {
                let names: Vec<_> =
                    WEEKDAYS.into_iter().zip(days).filter_map(|(name, runs)| runs.then_some(name)).collect();
                format!("{minute} {hour} * * {}", names.join(","))
            }
        }
    }
}

/// Names or numbers, with lists and rising ranges.
fn read_weekdays(field: &str) -> Option<[bool; 7]> {
    let position = |day: &str| match day.parse::<usize>() {
        Ok(number) => (number <= 7).then_some((number + 6) % 7),
        Err(_) => WEEKDAYS.iter().position(|name| name.eq_ignore_ascii_case(day)),
    };
    let mut days = [false; 7];
    for part in field.split(',') {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let range = position(first)?..=position(last)?;
        if range.is_empty() || (first != last && range.start() == range.end()) {
            return None;
        }
        days.get_mut(range)?.fill(true);
    }
    Some(days)
}
