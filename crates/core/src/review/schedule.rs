//! A schedule in words, and how its runs have gone.

use serde::{Deserialize, Serialize};

use crate::plan::Schedule;
use crate::plan::schedule::Weekday;
use crate::state::Standing;
use crate::text::{shorten, visible, visible_line};
use crate::wording::{Phrase, Phrasebook, Words};
use crate::{Catalogue, PastRun, Phase, Problem, Session, Time};

/// How many runs a card lists.
const LISTED_RUNS: usize = 3;
const SUMMARY_CHARACTERS: usize = 2_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScheduleView {
    /// The schedule in one line.
    pub words: String,
    /// The session's phase, or between runs the one that it would have with no draft.
    pub phase: Phase,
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
    /// `None` unless a plan with a schedule was approved, and that approval has not lapsed.
    pub fn schedule_view(&self, book: &Phrasebook) -> Option<ScheduleView> {
        let standing = self.standing_in_force().or(self.state().standing.as_ref().filter(|_| self.has_draft()))?;
        let phase = self.state().schedule_phase();
        let shown = |run: &PastRun| PastRun { summary: visible(&shorten(&run.summary, SUMMARY_CHARACTERS)), ..*run };
        let timing = Words::new(book, &self.environment.tools).timing(&standing.schedule);
        Some(ScheduleView {
            words: match standing.schedule.zone() {
                Some(zone) => format!("{timing} ({zone})"),
                None => timing,
            },
            phase,
            next: standing.next().filter(|_| phase == Phase::Scheduled || phase.has_lease()),
            expires: standing.expires,
            repeats: standing.schedule.repeats(),
            running: standing.current.is_some(),
            suspended: standing.wake.is_some(),
            results: standing.results.iter().rev().map(shown).collect(),
        })
    }

    /// What a draft means for the schedule, or a run for the draft.
    pub(super) fn draft_note(&self, words: &Words) -> Option<String> {
        let state = self.state();
        let Some(approved) = state.under_draft.as_ref().filter(|_| !state.is_replanning()) else {
            return state.waiting_draft.as_ref().map(|_| words.say(Phrase::DraftKept, &[]));
        };
        let number = state.standing_revision()? + 1;
        Some(match approved.stage {
            Phase::Scheduled => words.say(Phrase::DraftStands, &[&number]),
            stage if stage.is_over() => words.say(Phrase::DraftOver, &[&number]),
            _ => format!("{} {}", words.say(Phrase::DraftPaused, &[&number]), approved.phase_message)
                .trim_end()
                .to_owned(),
        })
    }

    pub(super) fn standing_in_force(&self) -> Option<&Standing> {
        let under_review =
            matches!(self.state().phase(), Phase::Planning | Phase::Questions | Phase::Proposed | Phase::Stale);
        self.state().standing.as_ref().filter(|_| !under_review)
    }
}

impl Words<'_> {
    /// What the schedule itself says, which no passing of time changes.
    pub(super) fn schedule(&self, schedule: &Schedule) -> Vec<String> {
        let mut lines = vec![self.timing(schedule)];
        lines.extend(self.short_months(schedule));
        lines.extend(schedule.zone().map(|zone| self.say(Phrase::ScheduleZone, &[zone])));
        lines.extend(self.start_and_end(schedule));
        if schedule.is_resume() {
            lines.push(self.say(Phrase::ScheduleMaxWaits, &[&schedule.most_waits()]));
            return lines;
        }
        lines.extend(schedule.max_runs().map(|most| self.say(Phrase::ScheduleMaxRuns, &[&most])));
        let watch = if schedule.stops_when_met() { Phrase::ScheduleStopsWhen } else { Phrase::ScheduleTellsWhen };
        lines.extend(schedule.watch_for().map(|condition| self.say(watch, &[&visible_line(condition)])));
        let missed = if schedule.skips_missed() { Phrase::ScheduleSkips } else { Phrase::ScheduleMakesUp };
        lines.push(self.say(missed, &[]));
        lines
    }

    /// With the next runs and the expiry that an approval now would give.
    pub(super) fn schedule_from(&self, schedule: &Schedule, now: Time) -> Vec<String> {
        // A time that is counted from approval would change as the person read it.
        let is_fixed = matches!(schedule, Schedule::Once { .. } | Schedule::Repeating { .. });
        let runs = schedule.next_runs(now, LISTED_RUNS).ok().filter(|_| is_fixed);
        self.with_times(schedule, &runs.unwrap_or_default(), schedule.expiry(now).ok())
    }

    pub(super) fn standing(&self, standing: &Standing) -> Vec<String> {
        let runs: Vec<_> = standing.wake.into_iter().chain(standing.runs_ahead()).take(LISTED_RUNS).collect();
        self.with_times(&standing.schedule, &runs, Some(standing.expires))
    }

    fn with_times(&self, schedule: &Schedule, runs: &[Time], expires: Option<Time>) -> Vec<String> {
        let moment = |run: &Time| {
            let local = schedule.local(*run);
            let day = self.weekday(Weekday::of(local.date()));
            let zone = if schedule.zone().is_none() { " UTC" } else { "" };
            format!("{day} {} {:02}:{:02}{zone}", local.date(), local.hour(), local.minute())
        };
        let mut lines = self.schedule(schedule);
        if !runs.is_empty() {
            lines.insert(1, self.say(Phrase::ScheduleNext, &[&runs.iter().map(moment).collect::<Vec<_>>().join(", ")]));
        }
        lines.extend(expires.map(|end| self.say(Phrase::ScheduleExpires, &[&schedule.local(end).date()])));
        lines
    }
}
