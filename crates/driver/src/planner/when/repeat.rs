//! The form for work that repeats.

use countersign_core::plan::Schedule;
use countersign_core::plan::schedule::{
    Calendar, Clock, Days, End, LocalTime, Monitor, Nth, Pattern, RunRules, Start, Times, Weekday, WhenMet, Window,
};
use countersign_core::{Problem, Time};
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time as ClockTime};
use serde::Deserialize;

use super::moment::{END_OF_DAY, Length, Moment, Now, time_of_day, too_far};
use super::{rules, within};

const WHOLE_DAY: [&str; 2] = ["00:00", "23:59"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Repeat {
    every: Length,
    #[serde(default)]
    weekdays: Vec<Weekday>,
    #[serde(default)]
    nth: Vec<Nth>,
    #[serde(default)]
    month_days: Vec<u8>,
    month: Option<i8>,
    #[serde(default)]
    times: Vec<String>,
    between: Option<Vec<String>>,
    from: Option<Moment>,
    until: Option<Moment>,
    max_runs: Option<u32>,
    stop_when: Option<String>,
    notify_when: Option<String>,
}

impl Repeat {
    pub(super) fn schedule(&self, now: &Now) -> Result<Schedule, Problem> {
        let start = self.start(now).map_err(|problem| within("from", problem))?;
        let until = self.end(start, now).map_err(|problem| within("until", problem))?;
        Ok(Schedule::Repeating {
            pattern: self.pattern(start, now)?,
            monitor: self.monitor()?,
            clock: Clock { zone: now.zone.clone(), until },
            rules: rules(self.max_runs)?,
        })
    }

    fn start(&self, now: &Now) -> Result<Option<DateTime>, Problem> {
        let Some(from) = &self.from else { return Ok(None) };
        let (day, time) = from.resolve(now.local, now)?;
        // Work that is done by the day starts on a day, and not at the hour at which it was asked for.
        let is_whole_day = self.every.has_dates() && from.length_alone().is_some_and(|length| !length.has_clock());
        Ok(Some(day.to_datetime(time.filter(|_| !is_whole_day).unwrap_or(ClockTime::MIN))))
    }

    fn end(&self, start: Option<DateTime>, now: &Now) -> Result<Option<End>, Problem> {
        let Some(until) = &self.until else { return Ok(None) };
        let text = match until.resolve(start.unwrap_or(now.local), now)? {
            (day, None) => day.to_string(),
            (day, Some(time)) => {
                // "For a week from Monday" has a run at its start, so it has none at its end.
                let minutes = i64::from(start.is_some() && until.length_alone().is_some());
                LocalTime::from(day.to_datetime(time).saturating_sub(SignedDuration::from_mins(minutes))).to_string()
            }
        };
        text.parse().map(Some).map_err(too_far)
    }

    fn monitor(&self) -> Result<Option<Monitor>, Problem> {
        let (watch_for, when_met) = match (&self.stop_when, &self.notify_when) {
            (None, None) => return Ok(None),
            (Some(condition), None) => (condition, WhenMet::Stop),
            (None, Some(condition)) => (condition, WhenMet::Notify),
            _ => return Err(Problem::new("", "give stop_when or notify_when, not both; either tells the user")),
        };
        Ok(Some(Monitor { watch_for: watch_for.clone(), when_met: Some(when_met) }))
    }

    fn pattern(&self, start: Option<DateTime>, now: &Now) -> Result<Pattern, Problem> {
        let every = self.every.duration("every")?;
        if self.month.is_some() && every.parts().0 == 0 {
            return Err(Problem::new("month", "it goes with every so many months or years"));
        }
        let (days, stride) = match every.parts() {
            (0, 0, _) => return self.within_days(start, now),
            (0, _, 0) => self.days_or_weeks(start)?,
            (months, 0, 0) => (self.days_of_month()?, months as u32),
            _ => return Err(Problem::new("every", "give one unit; only hours and minutes go together")),
        };
        if self.between.is_some() {
            return Err(Problem::new("between", "it goes with every so many hours or minutes; otherwise give times"));
        }
        if self.times.is_empty() {
            return Err(Problem::new("times", r#"give the times of day, such as ["09:00"]"#));
        }
        let times = self.times.iter().map(|time| time_of_day("times", time)).collect::<Result<_, _>>()?;
        self.calendar(days, Times::At(times), stride, start, now)
    }

    /// Every so many hours or minutes.
    fn within_days(&self, start: Option<DateTime>, now: &Now) -> Result<Pattern, Problem> {
        if !self.times.is_empty() {
            let advice = "with hours or minutes, give between for the hours of each day, or from for the first run";
            return Err(Problem::new("times", advice));
        }
        let every = self.every.duration("every")?;
        let days = match (self.nth.is_empty() && self.month_days.is_empty(), self.weekdays.is_empty()) {
            (false, _) => self.days_of_month()?,
            (true, false) => Days::OfWeek(self.weekdays.clone()),
            (true, true) if self.between.is_some() => Days::All,
            (true, true) => return Ok(Pattern::Interval { start: start.unwrap_or(now.local).into(), every }),
        };
        let [from, to] = match self.between.as_deref() {
            None => WHOLE_DAY,
            Some([from, to]) if from == "00:00" && to == END_OF_DAY => WHOLE_DAY,
            Some([from, to]) => [from.as_str(), if to == END_OF_DAY { "00:00" } else { to }],
            Some(_) => return Err(Problem::new("between", r#"expected two times, such as ["09:00","18:00"]"#)),
        };
        let window = Window { from: time_of_day("between", from)?, to: time_of_day("between", to)?, every };
        self.calendar(days, Times::Window(window), 1, start, now)
    }

    fn days_or_weeks(&self, start: Option<DateTime>) -> Result<(Days, u32), Problem> {
        if !self.month_days.is_empty() || !self.nth.is_empty() {
            return Err(Problem::new("every", "month_days and nth go with every so many months"));
        }
        let named_start = start.filter(|_| self.from.as_ref().is_some_and(|from| from.day.is_some()));
        match (self.every.weeks, self.every.days, self.weekdays.is_empty()) {
            (0, days, true) => Ok((Days::All, days)),
            (0, 1, false) => Ok((Days::OfWeek(self.weekdays.clone()), 1)),
            (weeks, 0, false) => Ok((Days::OfWeek(self.weekdays.clone()), weeks)),
            (weeks, 0, true) => match named_start {
                Some(start) => Ok((Days::OfWeek(vec![Weekday::of(start.date())]), weeks)),
                None => Err(Problem::new("weekdays", r#"give the days of the week, such as ["mon"]"#)),
            },
            _ => Err(Problem::new("every", "give either weeks, or days with no weekdays")),
        }
    }

    fn days_of_month(&self) -> Result<Days, Problem> {
        let on_workdays = Weekday::ALL.iter().all(|day| self.weekdays.contains(day) == Weekday::WORKDAYS.contains(day));
        match (self.month_days.as_slice(), self.nth.as_slice(), self.weekdays.as_slice()) {
            ([_, ..], [], []) => Ok(Days::OfMonth(self.month_days.clone())),
            ([], [_, ..], [weekday]) => Ok(Days::InMonth { nth: self.nth.clone(), weekday: *weekday }),
            ([], [Nth::First], _) if on_workdays => Ok(Days::FirstWorkday),
            ([], [Nth::Last], _) if on_workdays => Ok(Days::LastWorkday),
            _ => Err(Problem::new(
                "",
                "give either month_days, or nth with one day in weekdays. Only first or last, alone, goes with mon to fri",
            )),
        }
    }

    fn calendar(
        &self,
        days: Days,
        times: Times,
        stride: u32,
        start: Option<DateTime>,
        now: &Now,
    ) -> Result<Pattern, Problem> {
        let first_time = match &times {
            Times::At(times) => times.iter().map(|time| *time.value()).min(),
            Times::Window(window) => Some(*window.from.value()),
        };
        if start.is_some_and(|start| Some(start.time()) > first_time) {
            return Err(Problem::new("from", "give only its day, since this schedule has its own times of day"));
        }
        let starting = |from: Option<Date>, stride| {
            let start = from.map(|from| Start { from: from.into(), stride });
            let calendar = Calendar::new(days.clone(), times.clone(), start);
            calendar.map(Pattern::Calendar).map_err(|message| Problem::new("", message))
        };
        let from = match (self.month, start) {
            (Some(month), _) => {
                if 12 % stride != 0 && !stride.is_multiple_of(12) {
                    return Err(Problem::new("month", "at this interval the months differ each year; give from"));
                }
                let last_year = Date::new(start.unwrap_or(now.local).year() - 1, month, 1);
                let last_year = last_year.map_err(|_| Problem::new("month", "expected a number from 1 to 12"))?;
                Some(first_day(starting(Some(last_year), stride.min(12))?, start, now)?)
            }
            (None, Some(start)) => Some(start.date()),
            (None, None) if self.every.years > 0 => return Err(Problem::new("month", "give the month, from 1 to 12")),
            // "Every other Monday" is counted from the coming one.
            (None, None) if stride > 1 => Some(first_day(starting(None, 1)?, None, now)?),
            (None, None) => None,
        };
        starting(from, stride)
    }
}

/// The day of the pattern's first run from `start` on, or else after now.
fn first_day(pattern: Pattern, start: Option<DateTime>, now: &Now) -> Result<Date, Problem> {
    let start = start.map(|start| now.zone.value().to_timestamp(start)).transpose().map_err(too_far)?;
    let after = start.map_or(now.time, |start| Time(start.as_millisecond() - 1));
    let clock = Clock { zone: now.zone.clone(), until: None };
    let schedule = Schedule::Repeating { pattern, monitor: None, clock, rules: RunRules::default() };
    let runs = schedule.next_runs(after, 1).map_err(too_far)?;
    runs.first().map(|run| schedule.local(*run).date()).ok_or_else(|| too_far(()))
}
