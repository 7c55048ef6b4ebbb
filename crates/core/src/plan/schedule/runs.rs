//! The arithmetic of a schedule's runs.

use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp};

use super::{Duration, Pattern, Schedule};
use crate::Time;

type Moments<'a> = Box<dyn Iterator<Item = Timestamp> + 'a>;

impl Schedule {
    /// The runs after `cursor` of a plan approved at `approved`, which has had `used` runs.
    pub(crate) fn runs(&self, approved: Time, cursor: Time, used: u32) -> impl Iterator<Item = Time> {
        let (zone, until) = (self.time_zone(), self.last_moment());
        let mut last = cursor.timestamp();
        let moments: Moments = match self {
            Self::Once { at, .. } => Box::new(zone.to_timestamp(*at.value()).into_iter()),
            Self::Delayed { delay, .. } | Self::Resume { delay, .. } => {
                let run = approved.timestamp().to_zoned_datetime(zone).checked_add(*delay.value());
                Box::new(run.map(|run| run.timestamp()).into_iter())
            }
            Self::Repeating { pattern, .. } => pattern.moments_after(last, zone),
        };
        // A clock change can give several local times the same moment.
        let ahead = moments.filter(move |run| {
            let is_ahead = *run > last;
            last = last.max(*run);
            is_ahead
        });
        let left = self.max_runs().map_or(usize::MAX, |most| most.saturating_sub(used) as usize);
        ahead.take_while(move |run| until.is_none_or(|until| *run <= until)).take(left).map(Time::of)
    }

    pub(super) fn last_moment(&self) -> Option<Timestamp> {
        Some(self.time_zone().to_timestamp(self.until()?.value().0).unwrap_or(Timestamp::MAX))
    }
}

impl Pattern {
    fn moments_after(&self, moment: Timestamp, zone: TimeZone) -> Moments<'_> {
        let local = zone.to_datetime(Timestamp::from_second(moment.as_second()).unwrap_or(moment));
        match self {
            Self::Interval { start, every } => {
                let run = move |number| nth_run(*start.value(), every, number, &zone);
                Box::new((first_number_after(moment, &run)..).map_while(run))
            }
            Self::Calendar(calendar) => {
                Box::new(calendar.local_times_after(local).map_while(move |local| calendar_run(local, &zone)))
            }
            Self::Cron(cron) => {
                Box::new(cron.local_times_after(local).map_while(move |local| calendar_run(local, &zone)))
            }
        }
    }
}

/// Runs only grow with their number, so bisect for the first one that is ahead.
fn first_number_after(moment: Timestamp, run: &dyn Fn(i64) -> Option<Timestamp>) -> i64 {
    let (mut low, mut high) = (0, 1_i64 << 40);
    while low < high {
        let middle = (low + high) / 2;
        if run(middle).is_none_or(|run| run > moment) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}

/// Always counted from the start, so that a short month or a clock change leaves no drift.
fn nth_run(start: DateTime, every: &Duration, number: i64, zone: &TimeZone) -> Option<Timestamp> {
    let (months, days, seconds) = every.parts();
    let dates = Span::new().try_months(months.checked_mul(number)?).ok()?.try_days(days.checked_mul(number)?).ok()?;
    let day = zone.to_timestamp(start.checked_add(dates).ok()?).ok()?;
    day.checked_add(SignedDuration::from_secs(seconds.checked_mul(number)?)).ok()
}

/// A time that occurs twice runs at the first, and a skipped one at the jump.
fn calendar_run(local: DateTime, zone: &TimeZone) -> Option<Timestamp> {
    let candidates = zone.to_ambiguous_timestamp(local);
    let skipped = matches!(candidates.offset(), AmbiguousOffset::Gap { .. });
    let earlier = candidates.earlier().ok()?;
    if skipped { zone.following(earlier).next().map(|jump| jump.timestamp()) } else { Some(earlier) }
}
