//! Runs on chosen days, at chosen times of day.

use jiff::civil::{Date, DateTime};
use jiff::{SignedDuration, Span};
use serde::{Deserialize, Serialize};

use super::{Day, Duration, TimeOfDay};

const DAY_SECONDS: i64 = 24 * 60 * 60;
const MAX_STRIDE: u32 = 999;

#[derive(Clone, Debug, PartialEq)]
pub struct Calendar {
    days: Days,
    times: Times,
    start: Option<Start>,
}

/// The days on which a calendar runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Days {
    All,
    OfWeek(Vec<Weekday>),
    /// From 1 to 31. A month that is too short uses its last day, so 31 is always the last.
    OfMonth(Vec<u8>),
    /// Such as the last Friday of the month.
    InMonth {
        nth: Vec<Nth>,
        weekday: Weekday,
    },
    /// The first day of the month that is a Monday to Friday.
    FirstWorkday,
    /// The last day of the month that is a Monday to Friday.
    LastWorkday,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Weekday {
    Mon,
    Tue,
    Wed,
    Thu,
    Fri,
    Sat,
    Sun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Nth {
    First,
    Second,
    Third,
    Fourth,
    Last,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Times {
    At(Vec<TimeOfDay>),
    Window(Window),
}

/// Runs at `from`, and then at each step up to and including `to`. If `to` is the earlier, it is on the next day.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Window {
    pub from: TimeOfDay,
    pub to: TimeOfDay,
    /// Hours and minutes, on the wall clock.
    pub every: Duration,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Start {
    /// No run is earlier than this day.
    pub from: Day,
    /// 2 is every other day, week or month, counted from the first of the days that is not before `from`.
    pub stride: u32,
}

impl Calendar {
    /// Puts each list in order, without repeats.
    pub fn new(days: Days, times: Times, start: Option<Start>) -> Result<Self, String> {
        if let Some(start) = start.as_ref().filter(|start| !(1..=MAX_STRIDE).contains(&start.stride)) {
            return Err(format!("it can repeat every 1 to {MAX_STRIDE} days, weeks or months, found {}", start.stride));
        }
        Ok(Self { days: days.checked()?, times: times.checked()?, start })
    }

    pub fn days(&self) -> &Days {
        &self.days
    }

    pub fn times(&self) -> &Times {
        &self.times
    }

    pub fn start(&self) -> Option<&Start> {
        self.start.as_ref()
    }

    pub fn stride(&self) -> u32 {
        self.start.as_ref().map_or(1, |start| start.stride)
    }

    /// In order.
    pub(super) fn local_times_after(&self, moment: DateTime) -> impl Iterator<Item = DateTime> {
        let first = self.start.as_ref().and_then(|start| self.days.on_or_after(*start.from.value()).next());
        let is_its_turn = move |day: &Date| {
            first.is_none_or(|first| self.days.periods_between(first, *day) % i64::from(self.stride()) == 0)
        };
        // Yesterday's window may still be open.
        let yesterday = moment.date().yesterday().unwrap_or(moment.date());
        let days = self.days.on_or_after(first.map_or(yesterday, |first| first.max(yesterday))).filter(is_its_turn);
        days.flat_map(|day| self.times.on(day)).filter(move |local| *local > moment)
    }
}

impl Days {
    /// In order.
    pub fn on_or_after(&self, first: Date) -> impl Iterator<Item = Date> {
        std::iter::successors(Some(first), |day| day.tomorrow().ok()).filter(|day| self.include(*day))
    }

    fn include(&self, date: Date) -> bool {
        let (day, last, today) = (date.day(), date.days_in_month(), Weekday::of(date));
        let is_workday = Weekday::WORKDAYS.contains(&today);
        match self {
            Self::All => true,
            Self::OfWeek(weekdays) => weekdays.contains(&today),
            Self::OfMonth(days) => days.iter().any(|wanted| (*wanted).min(last as u8) == day as u8),
            Self::InMonth { nth, weekday } => {
                let fits = |nth: &Nth| if *nth == Nth::Last { day + 7 > last } else { (day - 1) / 7 == *nth as i8 };
                today == *weekday && nth.iter().any(fits)
            }
            Self::FirstWorkday => is_workday && day == 1 || today == Weekday::Mon && day <= 3,
            Self::LastWorkday => is_workday && day == last || today == Weekday::Fri && day + 2 >= last,
        }
    }

    /// In days, weeks that start on Monday, or months, as suits these days.
    fn periods_between(&self, first: Date, later: Date) -> i64 {
        let days = later.duration_since(first).as_secs() / DAY_SECONDS;
        match self {
            Self::All => days,
            Self::OfWeek(_) => (days + Weekday::of(first) as i64) / 7,
            _ => i64::from(later.year() - first.year()) * 12 + i64::from(later.month() - first.month()),
        }
    }

    fn checked(mut self) -> Result<Self, String> {
        let count = match &mut self {
            Self::OfWeek(weekdays) => keep_in_order(weekdays, Weekday::ALL),
            Self::OfMonth(days) => match days.iter().find(|day| !(1..=31).contains(*day)) {
                Some(day) => return Err(format!("a day of the month is from 1 to 31, found {day}")),
                None => keep_in_order(days, 1..=31),
            },
            Self::InMonth { nth, .. } => keep_in_order(nth, Nth::ALL),
            Self::All | Self::FirstWorkday | Self::LastWorkday => 1,
        };
        if count == 0 { Err("it needs at least one day".to_owned()) } else { Ok(self) }
    }
}

/// Gives how many are left.
fn keep_in_order<T: PartialEq>(chosen: &mut Vec<T>, all: impl IntoIterator<Item = T>) -> usize {
    *chosen = all.into_iter().filter(|one| chosen.contains(one)).collect();
    chosen.len()
}

impl Times {
    fn on(&self, day: Date) -> Vec<DateTime> {
        match self {
            Self::At(times) => times.iter().map(|time| day.to_datetime(*time.value())).collect(),
            Self::Window(Window { from, to, every }) => {
                let (first, last) = (day.to_datetime(*from.value()), day.to_datetime(*to.value()));
                let last = if last < first { last.saturating_add(Span::new().days(1)) } else { last };
                let step = SignedDuration::from_secs(every.parts().2);
                let steps = std::iter::successors(Some(first), |local| local.checked_add(step).ok());
                steps.take_while(|local| *local <= last).collect()
            }
        }
    }

    fn checked(mut self) -> Result<Self, String> {
        match &mut self {
            Self::At(times) if times.is_empty() => return Err("it needs at least one time of day".to_owned()),
            Self::At(times) => {
                for time in std::mem::take(times) {
                    if let Err(at) = times.binary_search_by_key(time.value(), |other| *other.value()) {
                        times.insert(at, time);
                    }
                }
            }
            Self::Window(Window { from, to, every }) => {
                let open_seconds = to.value().duration_since(*from.value()).as_secs().rem_euclid(DAY_SECONDS);
                if !matches!(every.parts(), (0, 0, seconds) if seconds % 60 == 0 && seconds <= open_seconds) {
                    return Err(format!("the step must be hours or minutes that fit between {from} and {to}"));
                }
            }
        }
        Ok(self)
    }
}

impl Weekday {
    pub const ALL: [Self; 7] = [Self::Mon, Self::Tue, Self::Wed, Self::Thu, Self::Fri, Self::Sat, Self::Sun];
    pub const WORKDAYS: [Self; 5] = [Self::Mon, Self::Tue, Self::Wed, Self::Thu, Self::Fri];

    pub fn of(date: Date) -> Self {
        Self::ALL.get(date.weekday().to_monday_zero_offset() as usize).copied().unwrap_or(Self::Mon)
    }
}

impl Nth {
    pub const ALL: [Self; 5] = [Self::First, Self::Second, Self::Third, Self::Fourth, Self::Last];
}
