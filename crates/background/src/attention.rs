//! The badge, notifications and the schedule alarm, all kept in step with what is stored.

use std::cell::RefCell;

use countersign_core::review::Phrasebook;
use countersign_core::{Derived, Phase, RunResult, Session, Time};
use serde::{Deserialize, Serialize};

use crate::bridge::{self, describe};
use crate::store::Store;
use crate::{Error, Result};

thread_local! {
    /// Sessions that were due and could not be opened. The alarm would otherwise go off for them without end.
    static GIVEN_UP: RefCell<Vec<String>> = RefCell::default();
}

/// What the world outside the panel must know of a session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outlook {
    pub(crate) phase: Phase,
    pub(crate) needs_person: bool,
    /// When its schedule must next be looked at.
    pub(crate) due: Option<Time>,
    /// It has a standing approval.
    pub(crate) standing: bool,
    /// It ended with work left undone.
    #[serde(default)]
    pub(crate) partial: bool,
    /// How and when it was made from another session.
    #[serde(default)]
    pub(crate) derived: Option<(Derived, Time)>,
    /// A monitor's condition was met, and the person has not looked at it since.
    #[serde(default)]
    pub(crate) unseen: bool,
    /// When the last scheduled run began, how it ended, and whether it met the condition that it watches for.
    last_run: Option<(Time, RunResult, bool)>,
}

impl Outlook {
    /// `has_failed` is whether the worker's own last attempt, such as a call to the model, ended in an error.
    pub(crate) fn of(session: &Session, has_failed: bool, now: Time) -> Self {
        let (phase, schedule) = (session.phase(now), session.schedule_view(&Phrasebook::default()));
        let last_run =
            schedule.iter().flat_map(|schedule| &schedule.results).find(|run| run.result != RunResult::Missed);
        Self {
            phase,
            needs_person: has_failed || session.needs_person(now),
            due: session.next_due(),
            standing: schedule.as_ref().is_some_and(|schedule| !schedule.phase.is_over()),
            unseen: false,
            partial: phase == Phase::Completed && session.is_partial(),
            derived: session.derived(),
            last_run: last_run.map(|run| (run.at, run.result, run.condition_met)),
        }
    }

    /// The journal does not say what the person has seen, so that is taken over from `before`.
    pub(crate) fn following(self, before: Self, is_watched: bool) -> Self {
        let newly_met = self.last_run != before.last_run && matches!(self.last_run, Some((_, _, true)));
        Self { unseen: !is_watched && (before.unseen || newly_met), ..self }
    }

    fn is_on_badge(self) -> bool {
        self.needs_person || self.unseen
    }

    pub(crate) fn is_at_work(self) -> bool {
        matches!(self.phase, Phase::Running | Phase::Waiting)
    }

    /// The key of what to say on coming to this from `before`.
    fn news(self, before: Self) -> Option<&'static str> {
        let run = self.last_run.filter(|_| self.last_run != before.last_run);
        match (self.phase, run) {
            (_, Some((_, _, true))) => Some("notify_condition_met"),
            (Phase::Paused, Some((_, RunResult::Failed, _))) => Some("notify_schedule_paused"),
            (_, Some((_, RunResult::Failed, _))) => Some("notify_failed"),
            // The draft that made way for the run is back, and is no news.
            (_, Some(_)) if self.standing => None,
            _ if self.needs_person && !before.needs_person => Some("notify_needs_you"),
            (phase, _) if phase == before.phase => None,
            (Phase::Completed, _) if self.partial => Some("notify_partial"),
            (Phase::Completed, _) => Some("notify_completed"),
            (Phase::Failed, _) => Some("notify_failed"),
            _ => None,
        }
    }
}

/// A person who is looking at the session needs no notification.
pub(crate) async fn changed(store: &Store, id: &str, title: &str, before: Outlook, after: Outlook) -> Result<()> {
    GIVEN_UP.with_borrow_mut(|ids| ids.retain(|given_up| given_up != id));
    match after.news(before) {
        Some(key) if !bridge::is_watched(id) => bridge::notify(id, title, &bridge::translations().text(key, &[])),
        _ if before.is_on_badge() && !after.is_on_badge() => bridge::dismiss(id),
        _ => {}
    }
    // While a run is under way, the time at which it would stall moves with every entry.
    let moved = after.due != before.due && (after.phase, before.phase) != (Phase::Running, Phase::Running);
    if moved || after.is_on_badge() != before.is_on_badge() { refresh(store).await } else { Ok(()) }
}

pub(crate) fn give_up_on(id: &str, title: &str, why: &Error) {
    bridge::notify(id, title, &why.for_person());
    GIVEN_UP.with_borrow_mut(|ids| ids.push(id.to_owned()));
}

pub(crate) async fn refresh(store: &Store) -> Result<()> {
    let records = store.records().await?;
    bridge::set_waiting(records.iter().filter(|record| record.outlook.is_on_badge()).count());
    let can_run = |id| GIVEN_UP.with_borrow(|ids| !ids.contains(id));
    let due = records.iter().filter(|record| can_run(&record.id)).filter_map(|record| record.outlook.due).min();
    bridge::set_alarm(due.map(|due| due.0 as f64)).await.map(drop).map_err(describe)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{NOW, proposed};

    fn at(phase: Phase) -> Outlook {
        Outlook { phase, ..Outlook::default() }
    }

    fn after_run(phase: Phase, began: i64, result: RunResult, condition_met: bool) -> Outlook {
        Outlook { standing: true, last_run: Some((Time(began), result, condition_met)), ..at(phase) }
    }

    #[test]
    fn the_person_is_needed_when_the_core_says_so_or_the_worker_has_failed() {
        let awaiting_approval = proposed(json!({}));
        assert!(Outlook::of(&awaiting_approval, false, NOW).needs_person);
        let planning = Session::start(Default::default(), Default::default(), NOW);
        assert!(!Outlook::of(&planning, false, NOW).needs_person);
        assert!(Outlook::of(&planning, true, NOW).needs_person);
    }

    #[test]
    fn an_end_or_a_question_is_announced_once() {
        for (after, expected) in [
            (at(Phase::Completed), Some("notify_completed")),
            (Outlook { partial: true, ..at(Phase::Completed) }, Some("notify_partial")),
            (at(Phase::Failed), Some("notify_failed")),
            (Outlook { needs_person: true, ..at(Phase::Waiting) }, Some("notify_needs_you")),
            (at(Phase::Paused), None),
            (at(Phase::Cancelled), None),
        ] {
            assert_eq!(after.news(at(Phase::Running)), expected, "{after:?}");
            assert_eq!(after.news(after), None, "{after:?}");
        }
    }

    #[test]
    fn a_scheduled_run_is_announced_only_if_it_failed_or_met_its_condition() {
        let before = after_run(Phase::Running, 1, RunResult::Succeeded, true);
        for (after, expected) in [
            (after_run(Phase::Scheduled, 2, RunResult::Succeeded, false), None),
            (after_run(Phase::Scheduled, 2, RunResult::Succeeded, true), Some("notify_condition_met")),
            (after_run(Phase::Scheduled, 2, RunResult::Failed, false), Some("notify_failed")),
            (after_run(Phase::Paused, 2, RunResult::Failed, false), Some("notify_schedule_paused")),
            (Outlook { needs_person: true, ..after_run(Phase::Proposed, 2, RunResult::Succeeded, false) }, None),
        ] {
            assert_eq!(after.news(before), expected, "{after:?}");
        }
    }

    #[test]
    fn a_met_condition_stays_on_the_badge_until_the_person_looks() {
        let met = after_run(Phase::Scheduled, 1, RunResult::Succeeded, true).following(at(Phase::Running), false);
        let later = after_run(Phase::Scheduled, 2, RunResult::Succeeded, false);
        assert!(met.is_on_badge() && later.following(met, false).is_on_badge());
        let seen = met.following(met, true);
        assert!(!seen.is_on_badge() && !met.following(seen, false).is_on_badge());
    }
}
