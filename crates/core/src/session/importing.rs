//! A session from a file. A hash chain shows damage but not who wrote it, so what the file claims starts nothing.

use super::{Replay, Restart, Session};
use crate::state::{Event, Phase, Run};
use crate::{Environment, Problem, Time};

impl Session {
    /// Why an imported run or schedule is paused. A host offers to resume it only where it shows the card.
    pub const IMPORTED: &str = "This came from a backup. Read the plan, and resume it only if you want it to run here.";

    /// Opens a journal that was written elsewhere, so that nothing happens in it until the person acts.
    pub fn import(replay: Replay, environment: Environment, now: Time) -> Result<Self, Problem> {
        let mut session = Self::open_replayed(replay, environment, Restart::Inspect, now)?;
        let may_go_on = !session.state().phase().is_over() || session.state().phase() == Phase::Failed;
        if may_go_on && session.state().run.as_ref().is_some_and(Run::has_confirmations) {
            session.record(Event::Imported, now);
        }
        // The card is not of the revision that the schedule would go on with.
        let state = session.state();
        let hides_a_revision = state.under_draft.is_some() || state.waiting_draft.is_some() || state.lasting.is_some();
        if hides_a_revision && may_go_on {
            session.record(voided(), now);
        }
        if let Some(event) = session.hold() {
            session.record(event, now);
        }
        Ok(session)
    }

    fn hold(&self) -> Option<Event> {
        let state = self.state();
        // Resuming or retrying goes by the card, so that must be of the plan that would run.
        let shows_what_would_run =
            state.run.as_ref().is_some_and(|run| Some(run.revision) == state.current && !run.confirms_each);
        match state.phase() {
            Phase::Running | Phase::Waiting | Phase::Scheduled | Phase::Paused | Phase::Stalled => {
                Some(if shows_what_would_run { Event::Paused { why: Self::IMPORTED.to_owned() } } else { voided() })
            }
            Phase::Failed if state.run.is_some() && !shows_what_would_run => Some(voided()),
            // The planner would start by itself, on a request that the person may never have made.
            Phase::Planning => Some(if state.current.is_some() { voided() } else { Event::Cancelled }),
            _ => None,
        }
    }
}

fn voided() -> Event {
    Event::Voided { why: "This came from a backup, so it needs your approval here.".to_owned() }
}
