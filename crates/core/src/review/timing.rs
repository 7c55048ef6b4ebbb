//! The days and times of a schedule, in words.

use crate::plan::Schedule;
use crate::plan::schedule::{Calendar, Days, Duration, Nth, Pattern, Times, Weekday, Window, Written};
use crate::text::visible_line;
use crate::wording::{Phrase, Words};

const SHORTEST_MONTH: u8 = 28;
const LONGEST_MONTH: u8 = 31;

impl Words<'_> {
    pub(super) fn timing(&self, schedule: &Schedule) -> String {
        match schedule {
            Schedule::Once { at, .. } => self.say(Phrase::ScheduleAt, &[&local(at)]),
            Schedule::Delayed { delay, .. } => self.say(Phrase::ScheduleIn, &[&self.duration(delay)]),
            Schedule::Resume { waiting_for, delay, .. } => {
                self.say(Phrase::ScheduleResume, &[&visible_line(waiting_for), &self.duration(delay)])
            }
            Schedule::Repeating { pattern: Pattern::Interval { start, every }, .. } => {
                self.say(Phrase::ScheduleEvery, &[&self.duration(every), &local(start)])
            }
            Schedule::Repeating { pattern: Pattern::Calendar(calendar), .. } => self.calendar(calendar, false),
            Schedule::Repeating { pattern: Pattern::Cron(cron), .. } => match cron.calendar() {
                Some(calendar) => self.calendar(&calendar, cron.skips_short_months()),
                None => {
                    let english = cron.in_english();
                    self.say(Phrase::ScheduleCron, &[&english.trim_end_matches('.'), &visible_line(cron.as_str())])
                }
            },
        }
    }

    /// What becomes of a day that some months lack.
    pub(super) fn short_months(&self, schedule: &Schedule) -> Option<String> {
        let Schedule::Repeating { pattern, .. } = schedule else { return None };
        // The 31st is called the last day, which needs no note.
        let needs_note = |day: &u8| *day > SHORTEST_MONTH && *day < LONGEST_MONTH;
        let phrase = match pattern {
            Pattern::Cron(cron) if cron.skips_short_months() => Phrase::ScheduleSkipsMonths,
            Pattern::Interval { start, every } if every.parts().0 > 0 && start.value().day() as u8 > SHORTEST_MONTH => {
                Phrase::ScheduleShortMonths
            }
            Pattern::Calendar(calendar) if matches!(calendar.days(), Days::OfMonth(days) if days.iter().any(needs_note)) => {
                Phrase::ScheduleShortMonths
            }
            _ => return None,
        };
        Some(self.say(phrase, &[]))
    }

    pub(super) fn start_and_end(&self, schedule: &Schedule) -> impl Iterator<Item = String> {
        let start = match schedule {
            Schedule::Repeating { pattern: Pattern::Calendar(calendar), .. } => calendar.start(),
            _ => None,
        };
        let from = start.map(|start| self.say(Phrase::ScheduleFrom, &[&start.from]));
        from.into_iter().chain(schedule.until().map(|end| self.say(Phrase::ScheduleUntil, &[&local(end)])))
    }

    pub(super) fn weekday(&self, day: Weekday) -> String {
        let phrase = match day {
            Weekday::Mon => Phrase::Mon,
            Weekday::Tue => Phrase::Tue,
            Weekday::Wed => Phrase::Wed,
            Weekday::Thu => Phrase::Thu,
            Weekday::Fri => Phrase::Fri,
            Weekday::Sat => Phrase::Sat,
            Weekday::Sun => Phrase::Sun,
        };
        self.say(phrase, &[])
    }

    fn calendar(&self, calendar: &Calendar, skips_short_months: bool) -> String {
        let (names, stride) = (self.day_names(calendar.days(), skips_short_months).join(", "), calendar.stride());
        let days = match (calendar.days(), stride) {
            (Days::All, 1) => self.say(Phrase::ScheduleDaily, &[]),
            (Days::All, _) => self.say(Phrase::ScheduleDayStride, &[&stride]),
            (Days::OfWeek(_), 1) => self.say(Phrase::ScheduleWeekly, &[&names]),
            (Days::OfWeek(_), _) => self.say(Phrase::ScheduleWeekStride, &[&stride, &names]),
            (_, 1) => self.say(Phrase::ScheduleMonthly, &[&names]),
            (_, _) => self.say(Phrase::ScheduleMonthStride, &[&stride, &names]),
        };
        match calendar.times() {
            Times::At(times) => {
                let times: Vec<_> = times.iter().map(Written::as_str).collect();
                self.say(Phrase::ScheduleAtTimes, &[&days, &times.join(", ")])
            }
            Times::Window(Window { from, to, every }) => {
                self.say(Phrase::ScheduleWindow, &[&days, &self.duration(every), from, to])
            }
        }
    }

    fn day_names(&self, days: &Days, skips_short_months: bool) -> Vec<String> {
        let day_of_month = |day: &u8| match *day {
            LONGEST_MONTH if !skips_short_months => self.say(Phrase::ScheduleLastDay, &[]),
            day => self.say(Phrase::ScheduleDayOfMonth, &[&day]),
        };
        let ordinal = |nth: &Nth| match nth {
            Nth::First => Phrase::ScheduleFirst,
            Nth::Second => Phrase::ScheduleSecond,
            Nth::Third => Phrase::ScheduleThird,
            Nth::Fourth => Phrase::ScheduleFourth,
            Nth::Last => Phrase::ScheduleLast,
        };
        match days {
            Days::All => Vec::new(),
            Days::OfWeek(days) => days.iter().map(|day| self.weekday(*day)).collect(),
            Days::OfMonth(days) => days.iter().map(day_of_month).collect(),
            Days::InMonth { nth, weekday } => {
                nth.iter().map(|nth| self.say(ordinal(nth), &[&self.weekday(*weekday)])).collect()
            }
            Days::FirstWorkday => vec![self.say(Phrase::ScheduleFirstWorkday, &[])],
            Days::LastWorkday => vec![self.say(Phrase::ScheduleLastWorkday, &[])],
        }
    }

    /// `P1DT2H` as `1 day 2 hours`.
    fn duration(&self, duration: &Duration) -> String {
        let span = duration.value();
        let parts = [
            (i64::from(span.get_years()), Phrase::Years),
            (span.get_months().into(), Phrase::Months),
            (span.get_weeks().into(), Phrase::Weeks),
            (span.get_days().into(), Phrase::Days),
            (span.get_hours().into(), Phrase::Hours),
            (span.get_minutes(), Phrase::Minutes),
            (span.get_seconds(), Phrase::Seconds),
        ];
        let said = parts.into_iter().filter(|(number, _)| *number > 0).map(|(number, unit)| self.say(unit, &[&number]));
        said.collect::<Vec<_>>().join(" ")
    }
}

fn local<T>(time: &Written<T>) -> String {
    visible_line(time.as_str()).replacen('T', " ", 1)
}
