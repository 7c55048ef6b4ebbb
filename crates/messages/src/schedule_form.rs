//! A schedule as the panel's form, and the form back as a schedule. The form can hold every schedule.

use std::num::NonZeroU32;
use std::str::FromStr;

use countersign_core::plan::Schedule;
use countersign_core::plan::schedule::{
    Calendar, Clock, Days, Duration, Missed, Monitor, Nth, Pattern, RunRules, Start, Times, Weekday, WhenMet, Window,
};
use serde::{Deserialize, Serialize};

type Result<T> = std::result::Result<T, String>;

const UNITS: [(Unit, &str, char); 6] = [
    (Unit::Seconds, "PT", 'S'),
    (Unit::Minutes, "PT", 'M'),
    (Unit::Hours, "PT", 'H'),
    (Unit::Days, "P", 'D'),
    (Unit::Weeks, "P", 'W'),
    (Unit::Months, "P", 'M'),
];

/// Each [`Repeat`] says which fields it reads. All but `Now` read `zone`, `until` and `until_time`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScheduleForm {
    pub repeat: Repeat,
    /// Local, as a `datetime-local` input holds it.
    pub at: String,
    /// As a `time` input holds it.
    pub time: String,
    /// Further times of day, with commas between them.
    pub more_times: String,
    /// In place of those, it runs again each `amount` and `unit` up to `window_end`.
    pub in_window: bool,
    pub window_end: String,
    /// Monday first.
    pub weekdays: [bool; 7],
    /// One or more of 1 to 31, with commas between them.
    pub day_of_month: String,
    /// First to fourth, and last.
    pub nth: [bool; 5],
    /// `None` is any of Monday to Friday.
    pub nth_weekday: Option<Weekday>,
    /// 2 is every other day, week or month. Blank is 1.
    pub stride: String,
    /// The first day, as a `date` input holds it. May be blank if there is no stride.
    pub from: String,
    pub amount: String,
    pub unit: Unit,
    pub cron: String,
    pub waiting_for: String,
    /// An IANA name.
    pub zone: String,
    /// The last day, as a `date` input holds it. May be blank.
    pub until: String,
    /// Blank is the end of that day.
    pub until_time: String,
    /// For what repeats, and for `Wait`. May be blank.
    pub max_runs: String,
    /// Runs that were missed are skipped, rather than made up for by one late run.
    pub skip_missed: bool,
    /// For what repeats: the condition that a monitor watches for. May be blank.
    pub watch_for: String,
    /// The schedule ends when that is met, rather than notifying and going on.
    pub stop_when_met: bool,
}

/// The four calendars also read the times of day, `stride` and `from`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Repeat {
    /// No schedule.
    #[default]
    Now,
    /// `at`.
    Once,
    /// `amount` and `unit`, from approval.
    After,
    /// A calendar.
    Daily,
    /// A calendar of `weekdays`.
    Weekly,
    /// A calendar of `day_of_month`.
    Monthly,
    /// A calendar of `nth` and `nth_weekday`.
    MonthlyWeekday,
    /// `amount` and `unit`, starting `at`.
    Every,
    /// `cron`.
    Cron,
    /// `waiting_for`, `amount` and `unit`.
    Wait,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    Seconds,
    Minutes,
    #[default]
    Hours,
    Days,
    Weeks,
    Months,
    /// The amount is an ISO 8601 duration, for a length that no one unit can give.
    Mixed,
}

impl Repeat {
    pub fn repeats(self) -> bool {
        !matches!(self, Self::Now | Self::Once | Self::After | Self::Wait)
    }
}

impl ScheduleForm {
    pub fn of(schedule: Option<&Schedule>, user_zone: &str) -> Self {
        let mut form = Self {
            time: "09:00".to_owned(),
            window_end: "18:00".to_owned(),
            day_of_month: "1".to_owned(),
            nth_weekday: Some(Weekday::Mon),
            amount: "1".to_owned(),
            zone: schedule.and_then(Schedule::zone).map_or(user_zone, |zone| zone.as_str()).to_owned(),
            ..Self::default()
        };
        let Some(schedule) = schedule else { return form };
        match schedule {
            Schedule::Once { at, .. } => (form.repeat, form.at) = (Repeat::Once, for_an_input(at.value())),
            Schedule::Delayed { delay, .. } => form.show_length(Repeat::After, delay),
            Schedule::Resume { waiting_for, delay, .. } => {
                form.waiting_for.clone_from(waiting_for);
                form.show_length(Repeat::Wait, delay);
            }
            Schedule::Repeating { pattern, .. } => form.show_pattern(pattern),
        }
        if let Some(end) = schedule.until() {
            form.until = end.value().0.date().to_string();
            form.until_time = if end.is_whole_day() { String::new() } else { for_an_input(&end.value().0.time()) };
        }
        Self {
            max_runs: schedule.max_runs().map(|most| most.to_string()).unwrap_or_default(),
            skip_missed: schedule.skips_missed(),
            watch_for: schedule.watch_for().unwrap_or_default().to_owned(),
            stop_when_met: schedule.stops_when_met(),
            ..form
        }
    }

    /// A schedule that the person left alone keeps its spelling, and so its standing approval.
    pub fn apply(&self, base: Option<&Schedule>, user_zone: &str) -> Result<Option<Schedule>> {
        if *self == Self::of(base, user_zone) { Ok(base.cloned()) } else { self.read() }
    }

    pub fn read(&self) -> Result<Option<Schedule>> {
        let at = || parsed(&self.at, "Choose a date and a time.");
        let missed = self.skip_missed.then_some(Missed::Skip);
        let most = || count("The most runs", &self.max_runs);
        let repeating = |pattern| -> Result<Schedule> {
            let when_met = self.stop_when_met.then_some(WhenMet::Stop);
            let monitor = filled(&self.watch_for).map(|text| Monitor { watch_for: text.to_owned(), when_met });
            Ok(Schedule::Repeating {
                pattern,
                monitor,
                clock: self.clock()?,
                rules: RunRules { max_runs: most()?, missed },
            })
        };
        let one_run = RunRules { max_runs: None, missed };
        let schedule = match self.repeat {
            Repeat::Now => return Ok(None),
            Repeat::Once => Schedule::Once { at: at()?, clock: self.clock()?, rules: one_run },
            Repeat::After => Schedule::Delayed { delay: self.length()?, clock: Some(self.clock()?), rules: one_run },
            Repeat::Daily => repeating(self.calendar(Days::All)?)?,
            Repeat::Weekly => repeating(self.calendar(Days::OfWeek(ticked(Weekday::ALL, self.weekdays)?))?)?,
            Repeat::Monthly => repeating(self.calendar(self.days_of_month()?)?)?,
            Repeat::MonthlyWeekday => repeating(self.calendar(self.nth_weekdays()?)?)?,
            Repeat::Every => repeating(Pattern::Interval { start: at()?, every: self.length()? })?,
            Repeat::Cron => repeating(Pattern::Cron(self.cron.trim().parse().map_err(cannot_be_scheduled)?))?,
            Repeat::Wait => Schedule::Resume {
                waiting_for: filled(&self.waiting_for).ok_or("Say what to wait for.")?.to_owned(),
                delay: self.length()?,
                clock: Some(self.clock()?),
                rules: RunRules { max_runs: most()?, missed: None },
            },
        };
        Ok(Some(schedule))
    }

    fn show_pattern(&mut self, pattern: &Pattern) {
        match pattern {
            Pattern::Interval { start, every } => {
                self.at = for_an_input(start.value());
                self.show_length(Repeat::Every, every);
            }
            Pattern::Calendar(calendar) => self.show_calendar(calendar),
            Pattern::Cron(cron) => {
                (self.repeat, self.cron) = (Repeat::Cron, cron.to_string());
                if let Some(calendar) = cron.calendar().filter(|_| !cron.skips_short_months()) {
                    self.show_calendar(&calendar);
                }
            }
        }
    }

    fn show_calendar(&mut self, calendar: &Calendar) {
        let mut show_nth = |nth: &[Nth], weekday| {
            (self.nth, self.nth_weekday) = (Nth::ALL.map(|one| nth.contains(&one)), weekday);
            Repeat::MonthlyWeekday
        };
        self.repeat = match calendar.days() {
            Days::InMonth { nth, weekday } => show_nth(nth, Some(*weekday)),
            Days::FirstWorkday => show_nth(&[Nth::First], None),
            Days::LastWorkday => show_nth(&[Nth::Last], None),
            Days::All => Repeat::Daily,
            Days::OfWeek(days) => {
                self.weekdays = Weekday::ALL.map(|day| days.contains(&day));
                Repeat::Weekly
            }
            Days::OfMonth(days) => {
                self.day_of_month = with_commas(days.iter());
                Repeat::Monthly
            }
        };
        match calendar.times() {
            Times::At(times) => {
                (self.time, self.more_times) = (with_commas(times.iter().take(1)), with_commas(times.iter().skip(1)));
            }
            Times::Window(Window { from, to, every }) => {
                (self.in_window, self.time, self.window_end) = (true, from.to_string(), to.to_string());
                self.show_length(self.repeat, every);
            }
        }
        if let Some(Start { from, stride }) = calendar.start() {
            (self.from, self.stride) = (from.to_string(), stride.to_string());
        }
    }

    fn show_length(&mut self, repeat: Repeat, length: &Duration) {
        let (amount, unit) = match length.parts() {
            (months, 0, 0) => (months.to_string(), Unit::Months),
            (0, days, 0) if days % 7 == 0 => ((days / 7).to_string(), Unit::Weeks),
            (0, days, 0) => (days.to_string(), Unit::Days),
            (0, 0, seconds) if seconds % 3600 == 0 => ((seconds / 3600).to_string(), Unit::Hours),
            (0, 0, seconds) if seconds % 60 == 0 => ((seconds / 60).to_string(), Unit::Minutes),
            (0, 0, seconds) => (seconds.to_string(), Unit::Seconds),
            _ => (length.to_string(), Unit::Mixed),
        };
        (self.repeat, self.amount, self.unit) = (repeat, amount, unit);
    }

    fn length(&self) -> Result<Duration> {
        let Some((_, front, letter)) = UNITS.into_iter().find(|(unit, ..)| *unit == self.unit) else {
            return parsed(&self.amount, "Write a mixed length as in P1DT12H, which is 1 day and 12 hours.");
        };
        let amount = count("The length of time", &self.amount)?.ok_or("Say how long, as a whole number from 1.")?;
        parsed(&format!("{front}{amount}{letter}"), "That length of time is too long.")
    }

    fn clock(&self) -> Result<Clock> {
        let until = match (filled(&self.until), filled(&self.until_time)) {
            (None, None) => None,
            (None, Some(_)) => return Err("Choose the last day, or clear the time at which it ends.".to_owned()),
            (Some(day), None) => Some(day.to_owned()),
            (Some(day), Some(time)) => Some(format!("{day}T{time}")),
        };
        Ok(Clock {
            zone: parsed(&self.zone, "Choose a time zone from the list, such as Europe/Lisbon.")?,
            until: until.map(|until| parsed(&until, "The last day is not a date.")).transpose()?,
        })
    }

    fn days_of_month(&self) -> Result<Days> {
        let advice = "Give the days of the month as numbers from 1 to 31, such as 1, 15.";
        items(&self.day_of_month).map(|day| parsed(day, advice)).collect::<Result<_>>().map(Days::OfMonth)
    }

    fn nth_weekdays(&self) -> Result<Days> {
        let nth = ticked(Nth::ALL, self.nth)?;
        match (self.nth_weekday, nth.as_slice()) {
            (Some(weekday), _) => Ok(Days::InMonth { nth, weekday }),
            (None, [Nth::First]) => Ok(Days::FirstWorkday),
            (None, [Nth::Last]) => Ok(Days::LastWorkday),
            (None, _) => Err("For Monday to Friday, choose either the first or the last.".to_owned()),
        }
    }

    fn calendar(&self, days: Days) -> Result<Pattern> {
        let first = parsed(&self.time, "Choose a time.")?;
        let times = if self.in_window {
            let to = parsed(&self.window_end, "Choose the time at which it stops each day.")?;
            Times::Window(Window { from: first, to, every: self.length()? })
        } else {
            let more = items(&self.more_times).map(|time| parsed(time, "Write the other times as in 13:00, 17:30."));
            Times::At([Ok(first)].into_iter().chain(more).collect::<Result<_>>()?)
        };
        let stride = count("The number of days, weeks or months", &self.stride)?.map_or(1, NonZeroU32::get);
        let start = match (filled(&self.from), stride) {
            (None, 1) => None,
            _ => Some(Start { from: parsed(&self.from, "Choose the first day, from which it is counted.")?, stride }),
        };
        Calendar::new(days, times, start).map(Pattern::Calendar).map_err(cannot_be_scheduled)
    }
}

pub fn cannot_be_scheduled(reason: String) -> String {
    format!("This cannot be scheduled: {reason}.")
}

/// An input shows seconds only if its value has them.
fn for_an_input(time: &dyn ToString) -> String {
    let text = time.to_string();
    text.strip_suffix(":00").unwrap_or(&text).to_owned()
}

fn with_commas(values: impl Iterator<Item = impl ToString>) -> String {
    values.map(|value| value.to_string()).collect::<Vec<_>>().join(", ")
}

/// Split at spaces, and at the commas of the panel's languages.
fn items(typed: &str) -> impl Iterator<Item = &str> {
    typed.split([' ', ',', '،', '、']).filter_map(filled)
}

fn ticked<T, const N: usize>(all: [T; N], ticks: [bool; N]) -> Result<Vec<T>> {
    let chosen: Vec<_> = all.into_iter().zip(ticks).filter_map(|(one, is_ticked)| is_ticked.then_some(one)).collect();
    if chosen.is_empty() { Err("Choose at least one day.".to_owned()) } else { Ok(chosen) }
}

fn filled(typed: &str) -> Option<&str> {
    Some(typed.trim()).filter(|text| !text.is_empty())
}

fn count(what: &str, typed: &str) -> Result<Option<NonZeroU32>> {
    filled(typed)
        .map(|typed| parsed(typed, &format!("{what} must be a whole number from 1, found {typed:?}.")))
        .transpose()
}

fn parsed<T: FromStr>(typed: &str, advice: &str) -> Result<T> {
    typed.trim().parse().map_err(|_| advice.to_owned())
}
