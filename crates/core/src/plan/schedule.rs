//! When a plan runs.

use croner::Cron;
use croner::parser::{CronParser, Seconds, Year};
use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{Problem, Time};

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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_runs: Option<u32>,
}

/// A schedule with its fields read.
struct Timetable {
    pattern: Pattern,
    zone: TimeZone,
    until: Option<Timestamp>,
}

enum Pattern {
    At(DateTime),
    In(Span),
    Every(DateTime, Span),
    Calendar(Box<Cron>),
}

impl Schedule {
    /// Up to `count` runs later than `now`, as if approved then. Having none ahead is an error.
    pub fn next_runs(&self, now: Time, count: usize) -> Result<Vec<Time>, Problem> {
        let timetable = self.timetable()?;
        let now = now.timestamp();
        let mut runs = std::iter::successors(timetable.first_run(now), |last| timetable.run_after(*last))
            .take_while(|run| timetable.until.is_none_or(|until| *run <= until))
            .take(self.max_runs.map_or(usize::MAX, |most| most as usize))
            .peekable();
        if runs.peek().is_none() {
            let local = timetable.zone.to_datetime(now);
            let zone = timetable.zone.iana_name().unwrap_or("UTC");
            return Err(Problem::new(
                "schedule",
                format!("it has no run after now, {local:.0} in {zone}; choose a later time"),
            ));
        }
        Ok(runs.take(count).map(Time::of).collect())
    }

    pub(super) fn problem(&self) -> Option<Problem> {
        self.timetable().err()
    }

    /// A time on this schedule's clock, such as `Mon 2027-03-15 09:00`.
    pub(crate) fn local(&self, time: Time) -> String {
        let local = self.timetable().map_or(TimeZone::UTC, |table| table.zone).to_datetime(time.timestamp());
        let day =
            ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"].get(local.weekday().to_monday_zero_offset() as usize);
        format!("{} {} {:02}:{:02}", day.unwrap_or(&""), local.date(), local.hour(), local.minute())
    }

    pub(crate) fn cron_in_words(&self) -> Option<String> {
        Some(read_cron(self.cron.as_deref()?).ok()?.describe())
    }

    fn timetable(&self) -> Result<Timetable, Problem> {
        let fields = [
            ("at", &self.at),
            ("in", &self.delay),
            ("start", &self.start),
            ("every", &self.every),
            ("cron", &self.cron),
            ("waiting_for", &self.waiting_for),
        ];
        let given: Vec<_> = fields.iter().filter_map(|(name, value)| Some((*name, value.as_deref()?))).collect();
        let pattern = match (self.kind, given.as_slice()) {
            (ScheduleKind::Once, [("at", at)]) => Pattern::At(read_local("at", at)?),
            (ScheduleKind::Once, [("in", delay)]) | (ScheduleKind::Resume, [("in", delay), ("waiting_for", _)]) => {
                Pattern::In(read_duration("in", delay)?)
            }
            (ScheduleKind::Interval, [("start", start), ("every", every)]) => {
                Pattern::Every(read_local("start", start)?, read_duration("every", every)?)
            }
            (ScheduleKind::Calendar, [("cron", cron)]) => Pattern::Calendar(Box::new(read_cron(cron)?)),
            (kind, _) => {
                let expected = match kind {
                    ScheduleKind::Once => "either at or in",
                    ScheduleKind::Interval => "start and every",
                    ScheduleKind::Calendar => "cron",
                    ScheduleKind::Resume => "waiting_for and in",
                };
                let found: Vec<_> = given.iter().map(|(name, _)| name).collect();
                return Err(Problem::new("schedule", format!("this kind takes {expected}, found {found:?}")));
            }
        };
        let zone = match &self.zone {
            Some(name) => TimeZone::get(name).ok().filter(|zone| !zone.is_unknown()),
            None => (matches!(pattern, Pattern::In(_)) && self.until.is_none()).then_some(TimeZone::UTC),
        };
        let zone = zone
            .ok_or_else(|| fault("zone", "an IANA name such as Europe/Lisbon", self.zone.as_deref().unwrap_or("")))?;
        if self.max_runs == Some(0) {
            return Err(fault("max_runs", "at least 1", "0"));
        }
        let until = self.until.as_deref().map(|text| {
            // A date alone includes the whole day.
            let whole_day = text.len() == "2027-03-14".len();
            let local = read_local("until", &if whole_day { format!("{text}T23:59:59") } else { text.to_owned() })?;
            Ok(zone.to_timestamp(local).unwrap_or(Timestamp::MAX))
        });
        Ok(Timetable { until: until.transpose()?, pattern, zone })
    }
}

impl Timetable {
    fn first_run(&self, now: Timestamp) -> Option<Timestamp> {
        match &self.pattern {
            Pattern::In(delay) => Some(now.to_zoned_datetime(self.zone.clone()).checked_add(*delay).ok()?.timestamp()),
            _ => self.run_after(now),
        }
    }

    fn run_after(&self, moment: Timestamp) -> Option<Timestamp> {
        match &self.pattern {
            Pattern::In(_) => None,
            Pattern::At(local) => self.zone.to_timestamp(*local).ok().filter(|run| *run > moment),
            Pattern::Every(start, every) => {
                // Runs only grow with their number, so bisect for the first one that is ahead.
                let (mut low, mut high) = (0, 1_i64 << 40);
                while low < high {
                    let middle = (low + high) / 2;
                    if self.nth_run(*start, every, middle).is_none_or(|run| run > moment) {
                        high = middle;
                    } else {
                        low = middle + 1;
                    }
                }
                self.nth_run(*start, every, low)
            }
            Pattern::Calendar(cron) => {
                let next = |local: &DateTime| cron.find_next_occurrence(local, false).ok();
                let whole_second = Timestamp::from_second(moment.as_second()).ok()?;
                std::iter::successors(next(&self.zone.to_datetime(whole_second)), next)
                    .map_while(|local| self.calendar_run(local))
                    .find(|run| *run > moment)
            }
        }
    }

    /// Always counted from the start, so that a short month or a clock change leaves no drift.
    fn nth_run(&self, start: DateTime, every: &Span, number: i64) -> Option<Timestamp> {
        let months = i64::from(every.get_years()) * 12 + i64::from(every.get_months());
        let days = i64::from(every.get_weeks()) * 7 + i64::from(every.get_days());
        let seconds = i64::from(every.get_hours()) * 3600 + every.get_minutes() * 60 + every.get_seconds();
        let dates =
            Span::new().try_months(months.checked_mul(number)?).ok()?.try_days(days.checked_mul(number)?).ok()?;
        let day = self.zone.to_timestamp(start.checked_add(dates).ok()?).ok()?;
        day.checked_add(SignedDuration::from_secs(seconds.checked_mul(number)?)).ok()
    }

    /// A time that occurs twice runs at the first, and a skipped one at the jump.
    fn calendar_run(&self, local: DateTime) -> Option<Timestamp> {
        let candidates = self.zone.to_ambiguous_timestamp(local);
        let skipped = matches!(candidates.offset(), AmbiguousOffset::Gap { .. });
        let earlier = candidates.earlier().ok()?;
        if skipped { self.zone.following(earlier).next().map(|jump| jump.timestamp()) } else { Some(earlier) }
    }
}

fn fault(field: &str, expected: &str, found: &str) -> Problem {
    Problem::new(format!("schedule.{field}"), format!("expected {expected}, found {found:?}"))
}

fn read_local(field: &str, text: &str) -> Result<DateTime, Problem> {
    // The parser would drop an offset, and take a date alone for midnight.
    let clock_only = |clock: &str| !clock.is_empty() && clock.chars().all(|c| c.is_ascii_digit() || c == ':');
    let local = text.parse().ok().filter(|_| text.split_once(['T', ' ']).is_some_and(|(_, clock)| clock_only(clock)));
    local.ok_or_else(|| fault(field, "a local date and time with no offset, such as 2027-03-14T07:00", text))
}

fn read_duration(field: &str, text: &str) -> Result<Span, Problem> {
    let whole_seconds =
        |span: &Span| (span.get_milliseconds(), span.get_microseconds(), span.get_nanoseconds()) == (0, 0, 0);
    let span = jiff::fmt::temporal::SpanParser::new().parse_span(text).ok();
    span.filter(|span| span.is_positive() && whole_seconds(span))
        .ok_or_else(|| fault(field, "an ISO 8601 duration longer than zero, such as PT30M or P1D", text))
}

fn read_cron(text: &str) -> Result<Cron, Problem> {
    let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).sloppy_ranges(true).build();
    parser.parse(text).map_err(|error| {
        let mut problem = fault("cron", "five fields such as \"0 9 * * MON\"", text);
        problem.message = format!("{} ({error})", problem.message);
        problem
    })
}
