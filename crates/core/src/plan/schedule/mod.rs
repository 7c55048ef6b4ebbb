//! When a plan runs. `fields` has the JSON form, and `runs` the arithmetic.

mod calendar;
mod cron;
mod fields;
mod runs;
mod values;

use std::num::NonZeroU32;

use jiff::civil::{DateTime, Time as ClockTime};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

pub use self::calendar::{Calendar, Days, Nth, Start, Times, Weekday, Window};
pub use self::cron::Cron;
pub use self::values::{Day, Duration, End, LocalTime, TimeOfDay, Written, Zone};
use crate::{Problem, Time};

const DAY_SECONDS: u64 = 24 * 60 * 60;
/// How long an approval lasts when its schedule names no end.
const APPROVAL_DAYS: u64 = 90;
/// How long after its time the last run may still be made up for.
const GRACE_DAYS: u64 = 7;
/// A schedule with more runs than this counts as naming no end.
const COUNTED_RUNS: usize = 1_000;
const DEFAULT_WAITS: u32 = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "fields::Fields", into = "fields::Fields")]
pub enum Schedule {
    Once {
        at: LocalTime,
        clock: Clock,
        rules: RunRules,
    },
    /// Runs once, this long after approval.
    Delayed {
        delay: Duration,
        clock: Option<Clock>,
        rules: RunRules,
    },
    Repeating {
        pattern: Pattern,
        monitor: Option<Monitor>,
        clock: Clock,
        rules: RunRules,
    },
    /// Starts on approval, and may wait for `delay` at a time.
    Resume {
        waiting_for: String,
        delay: Duration,
        clock: Option<Clock>,
        rules: RunRules,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    /// Days, weeks and months keep the wall-clock time. Hours and minutes are elapsed time.
    Interval {
        start: LocalTime,
        every: Duration,
    },
    Calendar(Calendar),
    Cron(Cron),
}

/// The zone in which a schedule's times are read, and its end, which means nothing without a zone.
#[derive(Clone, Debug, PartialEq)]
pub struct Clock {
    pub zone: Zone,
    pub until: Option<End>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RunRules {
    /// Missed runs count too. For [`Schedule::Resume`], how often the run may wait.
    pub max_runs: Option<NonZeroU32>,
    /// `None` acts as [`Missed::Run`], but gives the plan another hash.
    pub missed: Option<Missed>,
}

/// A condition that each run looks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Monitor {
    pub watch_for: String,
    /// `None` acts as [`WhenMet::Notify`], but gives the plan another hash.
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

impl Schedule {
    /// A run that starts later than this after its time is late.
    pub(crate) const ON_TIME_SECONDS: u64 = 15 * 60;

    /// Up to `count` runs later than `now`, as if approved then. Having none ahead is an error.
    pub fn next_runs(&self, now: Time, count: usize) -> Result<Vec<Time>, Problem> {
        let mut runs = self.runs(now, now, 0).peekable();
        if runs.peek().is_none() {
            let (local, zone) = (self.local(now), self.zone().map_or("UTC", Zone::as_str));
            let message = match self.until() {
                Some(end) => format!("it has no run between now, {local:.0} in {zone}, and {end}; choose a later end"),
                None => format!("it has no run after now, {local:.0} in {zone}; choose a later time"),
            };
            return Err(Problem::new("schedule", message));
        }
        Ok(runs.take(count).collect())
    }

    pub fn repeats(&self) -> bool {
        matches!(self, Self::Repeating { .. })
    }

    pub fn is_resume(&self) -> bool {
        matches!(self, Self::Resume { .. })
    }

    pub fn zone(&self) -> Option<&Zone> {
        self.clock().map(|clock| &clock.zone)
    }

    pub fn until(&self) -> Option<&End> {
        self.clock()?.until.as_ref()
    }

    pub fn max_runs(&self) -> Option<u32> {
        self.rules().max_runs.map(NonZeroU32::get)
    }

    pub fn skips_missed(&self) -> bool {
        self.rules().missed == Some(Missed::Skip)
    }

    pub fn watch_for(&self) -> Option<&str> {
        self.monitor().map(|monitor| monitor.watch_for.as_str())
    }

    pub fn stops_when_met(&self) -> bool {
        self.monitor().is_some_and(|monitor| monitor.when_met == Some(WhenMet::Stop))
    }

    pub fn waiting_for(&self) -> Option<&str> {
        match self {
            Self::Resume { waiting_for, .. } => Some(waiting_for),
            _ => None,
        }
    }

    /// A time on this schedule's clock.
    pub fn local(&self, time: Time) -> DateTime {
        self.time_zone().to_datetime(time.timestamp())
    }

    /// When an approval given at this time ends.
    pub(crate) fn expiry(&self, approved: Time) -> Result<Time, Problem> {
        if let Some(until) = self.last_moment() {
            // The last run needs a moment to start, but the day that the card names must hold.
            let end = Time::of(until).plus_seconds(Self::ON_TIME_SECONDS);
            return Ok(end.min(self.end_of_day(Time::of(until))));
        }
        let days_after = |time: Time, days| time.plus_seconds(days * DAY_SECONDS);
        let has_an_end =
            !self.is_resume() && (!self.repeats() || self.max_runs().is_some_and(|most| most as usize <= COUNTED_RUNS));
        let runs = self.next_runs(approved, if has_an_end { COUNTED_RUNS } else { 1 })?;
        let after_last = days_after(runs.last().copied().unwrap_or(approved), GRACE_DAYS);
        Ok(self.end_of_day(if has_an_end { after_last } else { after_last.max(days_after(approved, APPROVAL_DAYS)) }))
    }

    pub(crate) fn most_waits(&self) -> u32 {
        self.max_runs().unwrap_or(DEFAULT_WAITS)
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

    fn clock(&self) -> Option<&Clock> {
        match self {
            Self::Once { clock, .. } | Self::Repeating { clock, .. } => Some(clock),
            Self::Delayed { clock, .. } | Self::Resume { clock, .. } => clock.as_ref(),
        }
    }

    fn rules(&self) -> RunRules {
        match self {
            Self::Once { rules, .. }
            | Self::Delayed { rules, .. }
            | Self::Repeating { rules, .. }
            | Self::Resume { rules, .. } => *rules,
        }
    }

    fn monitor(&self) -> Option<&Monitor> {
        match self {
            Self::Repeating { monitor, .. } => monitor.as_ref(),
            _ => None,
        }
    }

    fn time_zone(&self) -> TimeZone {
        self.zone().map_or(TimeZone::UTC, |zone| zone.value().clone())
    }

    fn end_of_day(&self, time: Time) -> Time {
        self.time_zone().to_timestamp(self.local(time).date().to_datetime(ClockTime::MAX)).map_or(time, Time::of)
    }
}
