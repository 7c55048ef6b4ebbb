//! Cron expressions, and the calendars that the plainer ones amount to.

use std::str::FromStr;

use croner::parser::{CronParser, Seconds, Year};
use jiff::civil::{DateTime, Time};

use super::{Calendar, Days, Nth, TimeOfDay, Times, Weekday, Window, Written};

const WEEKDAYS: [&str; 7] = ["MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"];
/// More times of day than this are said as a window, if they are evenly spaced.
const LISTED_TIMES: usize = 4;
const MOST_LISTED_TIMES: usize = 24;

/// Five fields, with names, `L` and `#`.
pub type Cron = Written<Box<croner::Cron>>;

impl FromStr for Cron {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).sloppy_ranges(true);
        let parsed = parser.build().parse(text);
        let reason = parsed.as_ref().err().map(ToString::to_string).unwrap_or_default();
        Self::read(text, parsed.ok().map(Box::new), "five fields such as \"0 9 * * MON\"")
            .map_err(|message| format!("{message} ({reason})"))
    }
}

impl Cron {
    /// The calendar with the same runs, except in the months that [`Self::skips_short_months`] is about.
    pub fn calendar(&self) -> Option<Calendar> {
        let upper = self.as_str().to_ascii_uppercase();
        let fields: Vec<_> = upper.split_whitespace().collect();
        let days = match fields.as_slice() {
            [_, _, "*", "*", "*"] => Days::All,
            [_, _, "L", "*", "*"] => Days::OfMonth(vec![31]),
            [_, _, days, "*", "*"] => {
                Days::OfMonth(days.split(',').map(|day| day.parse().ok()).collect::<Option<_>>()?)
            }
            [_, _, "*", "*", weekdays] => read_nth_weekday(weekdays).or_else(|| read_weekdays(weekdays))?,
            _ => return None,
        };
        Calendar::new(days, self.times()?, None).ok()
    }

    /// Whether it names a day that some months lack. Cron does not run on their last day instead.
    pub fn skips_short_months(&self) -> bool {
        let days = self.as_str().split_whitespace().nth(2).unwrap_or_default();
        days.split(',').any(|day| matches!(day.trim_end_matches(['W', 'w']), "29" | "30" | "31"))
    }

    pub(crate) fn in_english(&self) -> String {
        self.value().describe()
    }

    pub(super) fn local_times_after(&self, moment: DateTime) -> impl Iterator<Item = DateTime> {
        let next = |local: &DateTime| self.value().find_next_occurrence(local, false).ok();
        std::iter::successors(next(&moment), next)
    }

    fn times(&self) -> Option<Times> {
        let pattern = &self.value().pattern;
        let hours = (0..24).filter(|hour| pattern.hour_match(*hour).unwrap_or(false));
        let minutes = || (0..60).filter(|minute| pattern.minute_match(*minute).unwrap_or(false));
        let all: Vec<u32> = hours.flat_map(|hour| minutes().map(move |minute| hour * 60 + minute)).collect();
        let time = |at: &u32| Time::new((at / 60) as i8, (at % 60) as i8, 0, 0).ok().map(TimeOfDay::from);
        let mut steps = all.iter().zip(all.iter().skip(1)).map(|(earlier, later)| later - earlier);
        match steps.next() {
            Some(step) if all.len() > LISTED_TIMES && steps.all(|other| other == step) => {
                let every = if step % 60 == 0 { format!("PT{}H", step / 60) } else { format!("PT{step}M") };
                Some(Times::Window(Window {
                    from: time(all.first()?)?,
                    to: time(all.last()?)?,
                    every: every.parse().ok()?,
                }))
            }
            _ if all.len() > MOST_LISTED_TIMES => None,
            _ => all.iter().map(time).collect::<Option<_>>().map(Times::At),
        }
    }
}

/// Monday is 0.
fn position(day: &str) -> Option<usize> {
    match day.parse::<usize>() {
        Ok(number) => (number <= 7).then_some((number + 6) % 7),
        Err(_) => WEEKDAYS.iter().position(|name| *name == day),
    }
}

/// `FRI#2`, `5#L` or `5L`.
fn read_nth_weekday(field: &str) -> Option<Days> {
    let (day, nth) = field.split_once('#').or_else(|| Some((field.strip_suffix('L')?, "L")))?;
    let (_, nth) = ["1", "2", "3", "4", "L"].into_iter().zip(Nth::ALL).find(|(name, _)| *name == nth)?;
    Some(Days::InMonth { nth: vec![nth], weekday: *Weekday::ALL.get(position(day)?)? })
}

/// Names or numbers, with lists and rising ranges.
fn read_weekdays(field: &str) -> Option<Days> {
    let mut days = Vec::new();
    for part in field.split(',') {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let range = position(first)?..=position(last)?;
        if range.is_empty() || (first != last && range.start() == range.end()) {
            return None;
        }
        days.extend(Weekday::ALL.get(range)?);
    }
    Some(Days::OfWeek(days))
}
