//! A standing approval, and the runs made under it. This is state only: `timekeeping.rs` has the rules.

use serde::{Deserialize, Serialize};

use crate::Time;
use crate::plan::Schedule;

/// How many past runs are kept in view. The journal has them all.
const KEPT_RESULTS: usize = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RunResult {
    #[default]
    Succeeded,
    /// It finished, with rows skipped, failed or missing.
    Partial,
    Failed,
    /// The person stopped it.
    Stopped,
    Missed,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PastRun {
    /// What [`crate::Replay::of_run`] knows it by. It is 0 for missed runs, which have no report.
    pub number: u32,
    /// When it began, or for missed runs when the last was due.
    pub at: Time,
    pub result: RunResult,
    /// 1, or how many runs in a row were missed.
    pub count: u32,
    pub late: bool,
    /// The person started it.
    pub manual: bool,
    /// A monitor saw its condition met.
    pub condition_met: bool,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub(crate) schedule: Schedule,
    pub(crate) approved_at: Time,
    pub(crate) expires: Time,
    /// Every run due by this time was started or recorded as missed.
    pub(crate) cursor: Time,
    /// How many of those there are, or for `resume` how often the run has waited.
    pub(crate) used: u32,
    /// The run that has begun and not ended.
    pub(crate) current: Option<PastRun>,
    /// When that run goes on, if it is suspended.
    pub(crate) wake: Option<Time>,
    /// In a row.
    pub(crate) failures: u32,
    /// Oldest first.
    pub(crate) results: Vec<PastRun>,
}

impl Standing {
    /// The results outlive an approval, and so does the count of a schedule that is approved again with runs left.
    pub(crate) fn begin(schedule: Schedule, at: Time, expires: Time, earlier: Option<Self>) -> Self {
        let same = |earlier: &&Self| {
            earlier.schedule == schedule
                && schedule.repeats()
                && schedule.max_runs().is_none_or(|most| earlier.used < most)
        };
        Self {
            used: earlier.as_ref().filter(same).map_or(0, |earlier| earlier.used),
            current: schedule.is_resume().then(|| PastRun { at, count: 1, ..PastRun::default() }),
            results: earlier.map(|earlier| earlier.results).unwrap_or_default(),
            schedule,
            approved_at: at,
            expires,
            cursor: at,
            wake: None,
            failures: 0,
        }
    }

    /// The runs that are neither started nor missed, whether or not the approval lasts that long.
    pub(crate) fn runs_ahead(&self) -> impl Iterator<Item = Time> {
        let timed = (!self.schedule.is_resume()).then(|| self.schedule.runs(self.approved_at, self.cursor, self.used));
        timed.into_iter().flatten()
    }

    pub(crate) fn next(&self) -> Option<Time> {
        self.wake.or_else(|| self.runs_ahead().next())
    }

    /// Whether the agent should be at work, rather than waiting for a time.
    pub(crate) fn is_at_work(&self) -> bool {
        self.current.is_some() && self.wake.is_none()
    }

    /// Whether the next run will start afresh, and none is under way.
    pub(super) fn is_between_runs(&self) -> bool {
        self.schedule.repeats() && self.current.is_none()
    }

    /// The run that failed goes on, and what it saw still counts.
    pub(super) fn retry(&mut self, at: Time) {
        let condition_met = self.results.last().is_some_and(|failed| failed.condition_met);
        self.current = Some(PastRun { at, count: 1, manual: true, condition_met, ..PastRun::default() });
    }

    pub(super) fn start(&mut self, at: Time, due: Option<Time>, late: bool, manual: bool) {
        if let Some(due) = due {
            (self.cursor, self.used) = (due, self.used.saturating_add(1));
        }
        self.current = Some(PastRun { at, count: 1, late, manual, ..PastRun::default() });
    }

    pub(super) fn miss(&mut self, last: Time, count: u32) {
        (self.cursor, self.used) = (last, self.used.saturating_add(count));
        self.keep(PastRun { at: last, result: RunResult::Missed, count, ..PastRun::default() });
    }

    pub(super) fn end(&mut self, result: RunResult, summary: &str) {
        let Some(run) = self.current.take() else { return };
        self.wake = None;
        self.failures = match result {
            RunResult::Failed => self.failures + 1,
            RunResult::Stopped => self.failures,
            _ => 0,
        };
        self.keep(PastRun { result, summary: summary.to_owned(), ..run });
    }

    fn keep(&mut self, run: PastRun) {
        self.results.push(run);
        self.results.drain(..self.results.len().saturating_sub(KEPT_RESULTS));
    }
}
