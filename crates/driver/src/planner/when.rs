//! Turns a phrase such as "every weekday 08:30" into a schedule, so that no model does date arithmetic.

use countersign_core::Time;
use countersign_core::plan::{Schedule, ScheduleKind, WhenMet};
use jiff::civil::{Date, DateTime, Time as Clock};
use jiff::{Span, Timestamp};

pub(super) const FORMS: &str = "\"now\", \"tomorrow 14:00\", \"friday 09:30\", \"2027-06-01 08:00\", \"in 20 minutes\", \
\"every 2 hours\", \"every day 07:00\", \"every weekday 17:00\", \"every monday 10:00\", \"every month 1st 09:00\", or \
\"after EVENT\". A monitor adds \"until CONDITION\" or \"notify if CONDITION\"";

const DAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
const FILLERS: [&str; 14] =
    ["at", "on", "the", "and", "of", "this", "next", "a", "an", "o'clock", "once", "from", "now", "right"];
/// How long a run that waits for an event sleeps before it looks.
const RESUME_AFTER: &str = "PT10M";

/// What the words of a phrase say.
#[derive(Default)]
struct Parts {
    repeats: bool,
    count: Option<i64>,
    /// An ISO 8601 duration with `#` for the number.
    unit: Option<&'static str>,
    clock: Option<Clock>,
    /// The hour that "morning" or "evening" stands for, if no time is given.
    part_of_day: Option<i8>,
    /// Monday is 0.
    weekdays: Vec<i8>,
    day_of_month: Option<String>,
    date: Option<Date>,
}

/// `None` for now.
pub(super) fn schedule(phrase: &str, zone: &str, now: Time) -> Result<Option<Schedule>, String> {
    let lower = phrase.trim().trim_end_matches('.').to_lowercase();
    if matches!(lower.as_str(), "" | "now" | "right now" | "today" | "immediately") {
        return Ok(None);
    }
    if let Some((timing, condition, when_met)) = monitor(phrase)
        && let Some(repeating) = schedule(timing, zone, now)?.filter(Schedule::repeats)
    {
        return Ok(Some(match condition.parse::<Date>() {
            Ok(last_day) => Schedule { until: Some(last_day.to_string()), ..repeating },
            Err(_) => Schedule { watch_for: Some(condition.to_owned()), when_met: Some(when_met), ..repeating },
        }));
    }
    let unknown_zone =
        || format!("the time zone {zone:?} is unknown; the user must set an IANA name such as Europe/Lisbon");
    let local = countersign_zones::named(zone)
        .ok_or_else(unknown_zone)?
        .to_datetime(Timestamp::from_millisecond(now.0).unwrap_or_default());
    let timed = Parts::read(&lower, local.date()).and_then(|parts| parts.schedule(local));
    if let Some(schedule) = timed {
        return Ok(Some(Schedule { zone: schedule.delay.is_none().then(|| zone.to_owned()), ..schedule }));
    }
    match phrase
        .trim()
        .split_once(' ')
        .filter(|(first, _)| matches!(first.to_lowercase().as_str(), "after" | "when" | "once"))
    {
        Some((_, event)) => {
            let (waiting_for, delay) = (Some(event.to_owned()), Some(RESUME_AFTER.to_owned()));
            Ok(Some(Schedule { kind: ScheduleKind::Resume, waiting_for, delay, ..Schedule::default() }))
        }
        None => Err(format!("expected one of {FORMS}; found {phrase:?}")),
    }
}

/// The timing and the condition of a phrase such as "every hour until it is in stock".
fn monitor(phrase: &str) -> Option<(&str, &str, WhenMet)> {
    let joints = [(" until ", WhenMet::Stop), (" notify if ", WhenMet::Notify), (" notify when ", WhenMet::Notify)];
    joints.into_iter().find_map(|(joint, when_met)| {
        let (timing, condition) = phrase.split_once(joint)?;
        Some((timing.trim_end_matches([',', ';']), condition.trim(), when_met))
    })
}

/// Whether the word is a unit of time, a day or a part of one.
pub(super) fn names_a_time(word: &str) -> bool {
    let is_time = |parts: Parts| parts.unit.is_some() || parts.part_of_day.is_some() || !parts.weekdays.is_empty();
    Parts::read(word, Date::default()).is_some_and(is_time)
}

impl Parts {
    /// `None` if any word is not understood, since ignoring it could change the time.
    fn read(phrase: &str, today: Date) -> Option<Self> {
        let phrase = phrase
            .replace(',', " ")
            .replace("a.m", "am")
            .replace("p.m", "pm")
            .replace(" am", "am")
            .replace(" pm", "pm");
        let mut parts = Self::default();
        let mut previous = "";
        for word in phrase.split_whitespace().map(|word| word.trim_end_matches('.')) {
            let singular = word.strip_suffix('s').unwrap_or(word);
            let weekday = DAYS.iter().position(|day| *day == singular || day.get(..3) == Some(word));
            let number =
                word.parse().ok().or_else(|| NUMBERS.iter().position(|name| *name == word).map(|at| at as i64 + 1));
            let ordinal =
                ["st", "nd", "rd", "th"].iter().find_map(|suffix| word.strip_suffix(suffix)?.parse::<u8>().ok());
            match (word, singular) {
                ("every" | "each", _) => parts.repeats = true,
                ("other", _) => parts.count = Some(2),
                ("hourly" | "daily" | "weekly" | "monthly", _) => {
                    (parts.repeats, parts.unit) =
                        (true, unit(if word == "daily" { "day" } else { word.trim_end_matches("ly") }));
                }
                ("today", _) => parts.date = Some(today),
                ("tonight", _) => (parts.date, parts.part_of_day) = (Some(today), Some(20)),
                ("tomorrow", _) => parts.date = Some(today.tomorrow().ok()?),
                ("noon" | "midnight", _) => parts.clock = Clock::new(if word == "noon" { 12 } else { 0 }, 0, 0, 0).ok(),
                ("last", _) => parts.day_of_month = Some("L".to_owned()),
                (_, "morning") => parts.part_of_day = Some(9),
                (_, "afternoon") => parts.part_of_day = Some(15),
                (_, "evening" | "night") => parts.part_of_day = Some(19),
                (_, "weekday") => (parts.repeats, parts.weekdays) = (true, (0..5).collect()),
                (_, "weekend") => parts.weekdays.extend([5, 6]),
                // "The last day of every month" repeats by the month.
                (_, "day") if parts.day_of_month.is_some() => {}
                _ if unit(singular).is_some() => parts.unit = Some(unit(singular).filter(|_| parts.unit.is_none())?),
                _ if weekday.is_some() => {
                    parts.repeats |= word.ends_with("days");
                    parts.weekdays.extend(weekday.map(|day| day as i8));
                }
                _ if ordinal.is_some() => parts.day_of_month = ordinal.map(|day| day.to_string()),
                _ if number.is_some() && previous != "at" => {
                    parts.count = Some(number.filter(|_| parts.count.is_none())?)
                }
                _ if FILLERS.contains(&word) || word == "in" || word == "after" => {}
                _ if word.len() == "2027-06-01".len() && word.contains('-') => parts.date = Some(word.parse().ok()?),
                _ => parts.clock = Some(clock(word).filter(|_| parts.clock.is_none())?),
            }
            previous = word;
        }
        // A number with no unit is an hour, as in "tomorrow 10".
        if let Some(hour) =
            parts.count.take_if(|_| parts.unit.is_none() && parts.clock.is_none() && !phrase.contains("other"))
        {
            let has_day = parts.date.is_some() || !parts.weekdays.is_empty();
            parts.clock = Some(Clock::new(hour.try_into().ok().filter(|_| has_day)?, 0, 0, 0).ok()?);
        }
        Some(parts)
    }

    fn schedule(&self, now: DateTime) -> Option<Schedule> {
        let clock = match (self.clock, self.part_of_day) {
            // "Tonight at 8" is 20:00.
            (Some(clock), Some(hour)) if hour > 12 && clock.hour() < 12 => {
                Some(clock.wrapping_add(Span::new().hours(12)))
            }
            (None, Some(hour)) => Clock::new(hour, 0, 0, 0).ok(),
            (clock, _) => clock,
        };
        let at = clock.unwrap_or(Clock::new(now.hour(), now.minute(), 0, 0).ok()?);
        let count = self.count.unwrap_or(1);
        let duration = self.unit.map(|unit| unit.replace('#', &count.to_string()));
        let text = |local: DateTime| Some(format!("{}T{:02}:{:02}", local.date(), local.hour(), local.minute()));
        let by_day = !self.unit.is_some_and(|unit| unit.starts_with("PT"));
        if self.count.is_some() && self.unit.is_none() || (!by_day && !self.weekdays.is_empty()) {
            return None;
        }
        if !self.repeats {
            return match duration {
                Some(_) if self.date.is_some() || !self.weekdays.is_empty() || self.day_of_month.is_some() => None,
                Some(delay) if clock.is_none() => Some(Schedule { delay: Some(delay), ..Schedule::default() }),
                Some(delay) if by_day => {
                    let date = now.date().checked_add(delay.parse::<Span>().ok()?).ok()?;
                    Some(Schedule { at: text(date.to_datetime(at)), ..Schedule::default() })
                }
                None if self.day_of_month.is_none()
                    && (clock.is_some() || self.date.is_some() || self.weekdays.len() == 1) =>
                {
                    Some(Schedule { at: text(self.first_at(at, now)?), ..Schedule::default() })
                }
                _ => None,
            };
        }
        let calendar = |day_of_month: &str, weekdays: &str| {
            let cron = Some(format!("{} {} {day_of_month} * {weekdays}", at.minute(), at.hour()));
            Some(Schedule { kind: ScheduleKind::Calendar, cron, ..Schedule::default() })
        };
        let named: Vec<_> =
            self.weekdays.iter().filter_map(|day| Some(DAYS.get(*day as usize)?.get(..3)?.to_uppercase())).collect();
        match (duration, &self.day_of_month) {
            (_, Some(day)) => {
                calendar(day, "*").filter(|_| count == 1 && named.is_empty() && self.unit == unit("month"))
            }
            _ if count == 1 && !named.is_empty() => {
                calendar("*", &named.join(",")).filter(|_| self.unit != unit("month"))
            }
            (None, _) if clock.is_some() => calendar("*", "*"),
            (Some(every), _) if every == "P1D" && clock.is_some() && self.date.is_none() => calendar("*", "*"),
            (Some(every), _) if named.len() < 2 => {
                // With no time given, the first run is one interval from now.
                let start = if clock.is_none() && self.date.is_none() && named.is_empty() {
                    now.date().to_datetime(at)
                } else {
                    self.first_at(at, now)?
                };
                Some(Schedule {
                    kind: ScheduleKind::Interval,
                    start: text(start),
                    every: Some(every),
                    ..Schedule::default()
                })
            }
            _ => None,
        }
    }

    /// The named date, or else the next time that the clock shows `at` on one of the named weekdays.
    fn first_at(&self, at: Clock, now: DateTime) -> Option<DateTime> {
        let fits = |day: &Date| {
            day.to_datetime(at) > now
                && (self.weekdays.is_empty() || self.weekdays.contains(&day.weekday().to_monday_zero_offset()))
        };
        let mut days = std::iter::successors(Some(now.date()), |day| day.tomorrow().ok()).take(8);
        Some(self.date.or_else(|| days.find(fits))?.to_datetime(at))
    }
}

fn unit(word: &str) -> Option<&'static str> {
    let units =
        [("minute", "PT#M"), ("min", "PT#M"), ("hour", "PT#H"), ("day", "P#D"), ("week", "P#W"), ("month", "P#M")];
    units.into_iter().find(|(name, _)| *name == word).map(|(_, duration)| duration)
}

/// `18:00`, `9am`, `8:30pm`, `7`.
fn clock(word: &str) -> Option<Clock> {
    let digits = word.trim_end_matches("am").trim_end_matches("pm");
    let mut numbers = digits.split(':').map(|number| number.parse::<i8>().ok());
    let (hour, minute) = (numbers.next()??, numbers.next().unwrap_or(Some(0))?);
    let hour = match hour {
        1..=11 if word.ends_with("pm") => hour + 12,
        12 if word.ends_with("am") => 0,
        _ => hour,
    };
    Clock::new(hour, minute, 0, 0).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first two runs, seen from Wednesday 10 March 2027, 12:20 in Lisbon.
    fn runs(phrase: &str) -> Result<String, String> {
        let now = Time::parse("2027-03-10T12:20:00Z").unwrap();
        let runs =
            schedule(phrase, "Europe/Lisbon", now)?.map(|found| found.next_runs(now, 2).unwrap()).unwrap_or_default();
        Ok(runs
            .iter()
            .map(|run| run.to_string().replace("2027-", "").replace(":00Z", ""))
            .collect::<Vec<_>>()
            .join(" "))
    }

    #[test]
    fn phrases_give_their_runs() {
        for (phrase, expected) in [
            ("now", ""),
            ("Tomorrow at 7 pm", "03-11T19:00"),
            ("tomorrow 10", "03-11T10:00"),
            ("45 minutes from now", "03-10T13:05"),
            ("tonight at 8", "03-10T20:00"),
            ("at 6:15", "03-11T06:15"),
            ("wednesday 09:00", "03-17T09:00"),
            ("2027-06-01 08:00", "06-01T07:00"),
            ("in 20 minutes", "03-10T12:40"),
            ("in 3 days at noon", "03-13T12:00"),
            ("hourly", "03-10T13:20 03-10T14:20"),
            ("every two hours", "03-10T14:20 03-10T16:20"),
            ("every day 13:00", "03-10T13:00 03-11T13:00"),
            ("every morning", "03-11T09:00 03-12T09:00"),
            ("every Friday and Monday at 5pm", "03-12T17:00 03-15T17:00"),
            ("every other week on Saturday 10:00", "03-13T10:00 03-27T10:00"),
            ("the last day of every month at 17:00", "03-31T16:00 04-30T16:00"),
            ("every month 1st 09:00", "04-01T08:00 05-01T08:00"),
            ("after the parcel ships", "03-10T12:30"),
            ("after 2 hours", "03-10T14:20"),
        ] {
            assert_eq!(runs(phrase).as_deref(), Ok(expected), "{phrase}");
        }
    }

    #[test]
    fn a_phrase_that_is_not_wholly_understood_is_refused() {
        for phrase in
            ["every day except sunday", "tomorrow 25:00", "every hour on weekdays", "at 9 and at 17", "soon", "every"]
        {
            assert!(runs(phrase).unwrap_err().contains("expected one of"), "{phrase}");
        }
    }
}
