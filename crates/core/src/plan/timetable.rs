//! A schedule's fields read, and the arithmetic of its runs.

use croner::Cron;
use croner::parser::{CronParser, Seconds, Year};
use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp};

use super::{Schedule, ScheduleKind};
use crate::Problem;

/// A schedule with its fields read.
pub(super) struct Timetable {
    pattern: Pattern,
    pub(super) zone: TimeZone,
    pub(super) until: Option<Timestamp>,
}

enum Pattern {
    At(DateTime),
    In(Span),
    Every(DateTime, Span),
    Calendar(Box<Cron>),
}

impl Schedule {
    pub(super) fn timetable(&self) -> Result<Timetable, Problem> {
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
            Some(name) => countersign_zones::named(name),
            None => (matches!(pattern, Pattern::In(_)) && self.until.is_none()).then_some(TimeZone::UTC),
        };
        let zone = zone
            .ok_or_else(|| fault("zone", "an IANA name such as Europe/Lisbon", self.zone.as_deref().unwrap_or("")))?;
        if self.max_runs == Some(0) {
            return Err(fault("max_runs", "at least 1", "0"));
        }
        if self.watch_for.as_ref().is_some_and(|condition| condition.trim().is_empty() || !self.repeats()) {
            return Err(Problem::new("schedule.watch_for", "expected a condition, on an interval or a calendar"));
        }
        if self.when_met.is_some() && self.watch_for.is_none() {
            return Err(Problem::new("schedule.when_met", "it needs watch_for, the condition"));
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
    /// The runs later than `moment`, of a plan approved at `approved`.
    pub(super) fn runs_after(self, approved: Timestamp, moment: Timestamp) -> impl Iterator<Item = Timestamp> {
        let (until, mut number) = (self.until, self.first_number_after(moment));
        let mut last = moment;
        let next = move || {
            let run = match &self.pattern {
                Pattern::In(delay) => {
                    approved.to_zoned_datetime(self.zone.clone()).checked_add(*delay).ok()?.timestamp()
                }
                Pattern::At(local) => self.zone.to_timestamp(*local).ok()?,
                Pattern::Every(start, every) => loop {
                    // A day that a zone skipped whole gives the same moment twice.
                    let run = self.nth_run(*start, every, number)?;
                    number += 1;
                    if run > last {
                        break run;
                    }
                },
                Pattern::Calendar(cron) => {
                    let next = |local: &DateTime| cron.find_next_occurrence(local, false).ok();
                    let whole_second = Timestamp::from_second(last.as_second()).ok()?;
                    std::iter::successors(next(&self.zone.to_datetime(whole_second)), next)
                        .map_while(|local| self.calendar_run(local))
                        .find(|run| *run > last)?
                }
            };
            (run > std::mem::replace(&mut last, run)).then_some(run)
        };
        std::iter::from_fn(next).take_while(move |run| until.is_none_or(|until| *run <= until))
    }

    /// Runs only grow with their number, so bisect for the first one that is ahead.
    fn first_number_after(&self, moment: Timestamp) -> i64 {
        let Pattern::Every(start, every) = &self.pattern else { return 0 };
        let (mut low, mut high) = (0, 1_i64 << 40);
        while low < high {
            let middle = (low + high) / 2;
            if self.nth_run(*start, every, middle).is_none_or(|run| run > moment) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        low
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

pub(super) fn read_cron(text: &str) -> Result<Cron, Problem> {
    let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).sloppy_ranges(true).build();
    parser.parse(text).map_err(|error| {
        let mut problem = fault("cron", "five fields such as \"0 9 * * MON\"", text);
        problem.message = format!("{} ({error})", problem.message);
        problem
    })
}
