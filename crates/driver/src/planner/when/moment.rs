//! A day and a time as people name them, such as "Friday next week at 9", and the date that they come to.

use std::fmt::{self, Write as _};

use countersign_core::plan::schedule::{Day, Days, Duration, TimeOfDay, Weekday, Zone};
use countersign_core::{Problem, Time, json};
use jiff::civil::{Date, DateTime, Time as ClockTime};
use jiff::{Span, Timestamp};
use serde::Deserialize;

/// The midnight that ends a day.
pub(super) const END_OF_DAY: &str = "24:00";
/// The longest wait for a 29 February.
const LEAP_YEARS_APART: i16 = 8;

pub(super) struct Now {
    pub(super) time: Time,
    /// The schedule's zone, and what its clocks show.
    pub(super) zone: Zone,
    pub(super) local: DateTime,
    /// The user's own date, which is what they mean by "today" whichever zone they name.
    today: Date,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Length {
    pub(super) years: u32,
    pub(super) months: u32,
    pub(super) weeks: u32,
    pub(super) days: u32,
    pub(super) hours: u32,
    pub(super) minutes: u32,
    pub(super) seconds: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Moment {
    pub(super) day: Option<String>,
    #[serde(rename = "in")]
    pub(super) offset: Option<Length>,
    pub(super) time: Option<String>,
}

enum NamedDay {
    Date(Date),
    Weekday(Weekday),
    OfMonth(u8),
}

impl Now {
    pub(super) fn new(time: Time, zone: Zone, user_zone: &Zone) -> Self {
        let timestamp = Timestamp::from_millisecond(time.0).unwrap_or_default();
        let (local, today) = (zone.value().to_datetime(timestamp), user_zone.value().to_datetime(timestamp).date());
        Self { time, zone, local, today }
    }
}

impl fmt::Display for Now {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} in {}", said(self.local), self.zone)
    }
}

pub(super) fn said(local: DateTime) -> String {
    format!("{:?} {} {}", local.weekday(), local.date(), TimeOfDay::from(local.time()))
}

impl Length {
    pub(super) fn has_dates(self) -> bool {
        [self.years, self.months, self.weeks, self.days] != [0; 4]
    }

    pub(super) fn has_clock(self) -> bool {
        [self.hours, self.minutes, self.seconds] != [0; 3]
    }

    pub(super) fn duration(self, field: &str) -> Result<Duration, Problem> {
        let dates = [(self.years, 'Y'), (self.months, 'M'), (self.weeks, 'W'), (self.days, 'D')];
        let clock = [(self.hours, 'H'), (self.minutes, 'M'), (self.seconds, 'S')];
        let mut text = String::new();
        for (mark, parts) in [('P', dates.as_slice()), ('T', clock.as_slice())] {
            text.push(mark);
            for (number, unit) in parts.iter().filter(|(number, _)| *number > 0) {
                let _ = write!(text, "{number}{unit}");
            }
        }
        let unusable =
            |_| Problem::new(field, r#"expected a length above zero and within reason, such as {"hours":2}"#);
        text.trim_end_matches('T').parse().map_err(unusable)
    }
}

impl Moment {
    pub(super) fn length_alone(&self) -> Option<Length> {
        self.offset.filter(|_| self.day.is_none() && self.time.is_none())
    }

    /// Its day, and its time if it has one. What recurs, such as a weekday, is the first such after `start`, and a
    /// length alone is counted from there.
    pub(super) fn resolve(&self, start: DateTime, now: &Now) -> Result<(Date, Option<ClockTime>), Problem> {
        if let Some(length) = self.length_alone() {
            let span = *length.duration("in")?.value();
            let zone = now.zone.value();
            let start = zone.to_timestamp(start).map_err(too_far)?.to_zoned_datetime(zone.clone());
            let end = start.checked_add(span).map_err(too_far)?;
            return Ok((end.date(), Some(end.time())));
        }
        let ends_day = self.time.as_deref() == Some(END_OF_DAY);
        let time = match self.time.as_deref() {
            Some(END_OF_DAY) => Some(ClockTime::MIN),
            Some(text) => Some(*time_of_day("time", text)?.value()),
            None => None,
        };
        let is_ahead = |day: &Date| ends_day || time.is_none_or(|time| day.to_datetime(time) > start);
        let first_of = |days: Days| days.on_or_after(start.date()).find(is_ahead).ok_or_else(|| too_far(()));
        let named = self.day.as_deref().map(|day| NamedDay::read(day, start.date(), now.today)).transpose()?;
        let day = match (named, self.offset) {
            (None, None) if time.is_none() => return Err(Problem::new("", "give day, time or in")),
            (None, None) => first_of(Days::All)?,
            (Some(NamedDay::Date(date)), None) => date,
            (Some(NamedDay::Weekday(weekday)), None) => first_of(Days::OfWeek(vec![weekday]))?,
            (Some(NamedDay::OfMonth(day)), None) => first_of(Days::OfMonth(vec![day]))?,
            (named, Some(offset)) => offset_day(named, offset, now.today)?,
        };
        Ok((if ends_day { day.tomorrow().map_err(too_far)? } else { day }, time))
    }
}

/// The day that lies `offset` from today, or the named day of its week or month.
fn offset_day(named: Option<NamedDay>, offset: Length, today: Date) -> Result<Date, Problem> {
    if offset.has_clock() {
        return Err(Problem::new("in", "hours and minutes go alone, with no day and no time"));
    }
    let duration = offset.duration("in")?;
    let later = today.checked_add(*duration.value()).map_err(too_far)?;
    match (named, duration.parts()) {
        (None, _) => Ok(later),
        (Some(NamedDay::Weekday(weekday)), (0, ..)) if offset.days == 0 => {
            later.checked_add(Span::new().days(weekday as i64 - Weekday::of(later) as i64)).map_err(too_far)
        }
        (Some(NamedDay::OfMonth(day)), (_, 0, _)) => {
            Days::OfMonth(vec![day]).on_or_after(later.first_of_month()).next().ok_or_else(|| too_far(()))
        }
        _ => Err(Problem::new("in", "with day, it is weeks for a day of the week, or months for a day of the month")),
    }
}

impl NamedDay {
    fn read(text: &str, start: Date, today: Date) -> Result<Self, Problem> {
        let date = |text: &str| text.parse::<Day>().ok().map(|day| *day.value());
        let next_with_that_date = || {
            let years = (0..=LEAP_YEARS_APART).map(|years| start.year() + years);
            years.filter_map(|year| date(&format!("{year}-{text}"))).find(|day| *day >= start)
        };
        let tomorrow = today.tomorrow().map_err(too_far)?;
        let named = match text {
            "today" => Some(Self::Date(today)),
            "tomorrow" => Some(Self::Date(tomorrow)),
            "next_workday" => Days::OfWeek(Weekday::WORKDAYS.into()).on_or_after(tomorrow).next().map(Self::Date),
            _ if text.contains('-') => date(text).or_else(next_with_that_date).map(Self::Date),
            _ => match text.parse() {
                Ok(day @ 1..=31) => Some(Self::OfMonth(day)),
                _ => json::decode(text.into()).ok().map(Self::Weekday),
            },
        };
        let expected = "today, tomorrow, next_workday, mon to sun, or a date that exists as DD, MM-DD or YYYY-MM-DD";
        named.ok_or_else(|| Problem::new("day", format!("expected {expected}; found {text:?}")))
    }
}

pub(super) fn time_of_day(field: &str, text: &str) -> Result<TimeOfDay, Problem> {
    text.parse().map_err(|message: String| Problem::new(field, message))
}

pub(super) fn too_far<E>(_: E) -> Problem {
    Problem::new("", "that is too far ahead")
}
