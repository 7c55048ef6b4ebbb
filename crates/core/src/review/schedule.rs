//! A schedule in words, and how its runs have gone.

use serde::{Deserialize, Serialize};

use super::Phrasebook;
use super::phrases::Phrase;
use super::words::Words;
use crate::plan::{Days, Missed, Schedule, ScheduleKind, WhenMet};
use crate::session::Standing;
use crate::text::{shorten, visible, visible_line};
use crate::{Catalogue, PastRun, Phase, Problem, Session, Time};

/// How many runs a card lists.
const LISTED_RUNS: usize = 3;
const SUMMARY_CHARACTERS: usize = 2_000;
const WEEKDAYS: [Phrase; 7] =
    [Phrase::Mon, Phrase::Tue, Phrase::Wed, Phrase::Thu, Phrase::Fri, Phrase::Sat, Phrase::Sun];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScheduleView {
    /// The schedule in one line.
    pub words: String,
    /// `None` while it is paused, and when no run is left.
    pub next: Option<Time>,
    /// When the standing approval ends.
    pub expires: Time,
    pub repeats: bool,
    /// A run has begun and not ended.
    pub running: bool,
    /// That run waits until `next`.
    pub suspended: bool,
    /// The latest 20, newest first.
    pub results: Vec<PastRun>,
}

impl Schedule {
    /// What a card would say of it, if it can be approved now.
    pub fn preview(&self, book: &Phrasebook, now: Time) -> Result<Vec<String>, Problem> {
        self.problem_from(now).map_or_else(|| Ok(Words::new(book, &Catalogue::default()).schedule_from(self, now)), Err)
    }
}

impl Session {
    /// `None` unless a plan with a schedule was approved, and is not under review again.
    pub fn schedule_view(&self, book: &Phrasebook) -> Option<ScheduleView> {
        let standing = self.standing_in_force()?;
        let phase = self.state.phase();
        let shown = |run: &PastRun| PastRun { summary: visible(&shorten(&run.summary, SUMMARY_CHARACTERS)), ..*run };
        let timing = Words::new(book, &self.environment.tools).timing(&standing.schedule);
        Some(ScheduleView {
            words: match &standing.schedule.zone {
                Some(zone) => format!("{timing} ({})", visible_line(zone)),
                None => timing,
            },
            next: standing.next().filter(|_| phase == Phase::Scheduled || phase.has_lease()),
            expires: standing.expires,
            repeats: standing.schedule.repeats(),
            running: standing.current.is_some(),
            suspended: standing.wake.is_some(),
            results: standing.results.iter().rev().map(shown).collect(),
        })
    }

    pub(super) fn standing_in_force(&self) -> Option<&Standing> {
        let under_review =
            matches!(self.state.phase(), Phase::Planning | Phase::Questions | Phase::Proposed | Phase::Stale);
        self.state.standing.as_ref().filter(|_| !under_review)
    }
}

impl Words<'_> {
    /// What the schedule itself says, which no passing of time changes.
    pub(super) fn schedule(&self, schedule: &Schedule) -> Vec<String> {
        let mut lines = vec![self.timing(schedule)];
        lines.extend(schedule.zone.is_some().then(|| self.say(Phrase::ScheduleZone, &[&field(&schedule.zone)])));
        lines.extend(schedule.until.is_some().then(|| self.say(Phrase::ScheduleUntil, &[&local(&schedule.until)])));
        if schedule.is_resume() {
            lines.push(self.say(Phrase::ScheduleMaxWaits, &[&schedule.most_waits()]));
            return lines;
        }
        lines.extend(schedule.max_runs.map(|most| self.say(Phrase::ScheduleMaxRuns, &[&most])));
        let watch = if schedule.when_met == Some(WhenMet::Stop) {
            Phrase::ScheduleStopsWhen
        } else {
            Phrase::ScheduleTellsWhen
        };
        lines.extend(schedule.watch_for.is_some().then(|| self.say(watch, &[&field(&schedule.watch_for)])));
        let missed =
            if schedule.missed == Some(Missed::Skip) { Phrase::ScheduleSkips } else { Phrase::ScheduleMakesUp };
        lines.push(self.say(missed, &[]));
        lines
    }

    /// With the next runs and the expiry that an approval now would give.
    pub(super) fn schedule_from(&self, schedule: &Schedule, now: Time) -> Vec<String> {
        // A time that is counted from approval would change as the person read it.
        let runs = schedule.next_runs(now, LISTED_RUNS).ok().filter(|_| schedule.delay.is_none());
        self.with_times(schedule, &runs.unwrap_or_default(), schedule.expiry(now).ok())
    }

    pub(super) fn standing(&self, standing: &Standing) -> Vec<String> {
        let runs: Vec<_> = standing.wake.into_iter().chain(standing.runs_ahead()).take(LISTED_RUNS).collect();
        self.with_times(&standing.schedule, &runs, Some(standing.expires))
    }

    fn with_times(&self, schedule: &Schedule, runs: &[Time], expires: Option<Time>) -> Vec<String> {
        let moment = |run: &Time| {
            let local = schedule.local(*run);
            let day = self.weekday(local.weekday().to_monday_zero_offset() as usize);
            let zone = if schedule.zone.is_none() { " UTC" } else { "" };
            format!("{day} {} {:02}:{:02}{zone}", local.date(), local.hour(), local.minute())
        };
        let mut lines = self.schedule(schedule);
        if !runs.is_empty() {
            lines.insert(1, self.say(Phrase::ScheduleNext, &[&runs.iter().map(moment).collect::<Vec<_>>().join(", ")]));
        }
        lines.extend(expires.map(|end| self.say(Phrase::ScheduleExpires, &[&schedule.local(end).date()])));
        lines
    }

    fn timing(&self, schedule: &Schedule) -> String {
        let delay = || self.duration(&field(&schedule.delay));
        match (schedule.kind, schedule.plain_calendar()) {
            (ScheduleKind::Once, _) if schedule.at.is_some() => self.say(Phrase::ScheduleAt, &[&local(&schedule.at)]),
            (ScheduleKind::Once, _) => self.say(Phrase::ScheduleIn, &[&delay()]),
            (ScheduleKind::Interval, _) => {
                self.say(Phrase::ScheduleEvery, &[&self.duration(&field(&schedule.every)), &local(&schedule.start)])
            }
            (ScheduleKind::Resume, _) => self.say(Phrase::ScheduleResume, &[&field(&schedule.waiting_for), &delay()]),
            (ScheduleKind::Calendar, Some((Days::Every, time))) => self.say(Phrase::ScheduleDaily, &[&time]),
            (ScheduleKind::Calendar, Some((Days::OfMonth(day), time))) => {
                self.say(Phrase::ScheduleMonthly, &[&day, &time])
            }
            (ScheduleKind::Calendar, Some((Days::OfWeek(days), time))) => {
                let days: Vec<_> =
                    (0..).zip(days).filter(|(_, runs)| *runs).map(|(day, _)| self.weekday(day)).collect();
                self.say(Phrase::ScheduleWeekly, &[&days.join(", "), &time])
            }
            (ScheduleKind::Calendar, None) => {
                let words = schedule.cron_in_words().unwrap_or_default();
                self.say(Phrase::ScheduleCron, &[&words.trim_end_matches('.'), &field(&schedule.cron)])
            }
        }
    }

    fn weekday(&self, from_monday: usize) -> String {
        WEEKDAYS.get(from_monday).map(|day| self.say(*day, &[])).unwrap_or_default()
    }

    /// `P1DT2H` as `1 day 2 hours`.
    fn duration(&self, duration: &str) -> String {
        let upper = duration.to_ascii_uppercase();
        let upper = upper.trim_start_matches('P');
        let (dates, clock) = upper.split_once('T').unwrap_or((upper, ""));
        let parts = [(dates, [Phrase::Month, Phrase::Months]), (clock, [Phrase::Minute, Phrase::Minutes])];
        let parts = parts.into_iter().flat_map(|(part, m_means)| {
            part.split_inclusive(char::is_alphabetic).map(move |piece| {
                let number = piece.trim_end_matches(char::is_alphabetic);
                let [one, many] = match piece.chars().last() {
                    Some('Y') => [Phrase::Year, Phrase::Years],
                    Some('W') => [Phrase::Week, Phrase::Weeks],
                    Some('D') => [Phrase::Day, Phrase::Days],
                    Some('H') => [Phrase::Hour, Phrase::Hours],
                    Some('M') => m_means,
                    _ => [Phrase::Second, Phrase::Seconds],
                };
                self.say(if number == "1" { one } else { many }, &[&number])
            })
        });
        parts.collect::<Vec<_>>().join(" ")
    }
}

fn field(value: &Option<String>) -> String {
    visible_line(value.as_deref().unwrap_or_default())
}

fn local(value: &Option<String>) -> String {
    field(value).replacen('T', " ", 1)
}
