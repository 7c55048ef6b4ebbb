//! Making the exact calls of a step, in order and once each.

use super::Session;
use super::steps::open_position;
use crate::contract::Source;
use crate::plan::{ExactCall, Subject};
use crate::state::{Event, Outcome};
use crate::text::shorten;
use crate::{Call, Decision, Reason, Refusal, Time, mask};

impl Session {
    /// The first open step that is carried out by its exact calls.
    pub fn scripted_step(&self) -> Option<&str> {
        let run = self.state().run.as_ref()?;
        run.open.iter().find(|step| run.is_scripted(**step)).map(|step| run.contract.step_id(*step))
    }

    /// The next exact call of an open step, or `None` when all are made. An error says that one failed or was lost.
    pub fn next_exact_call(&self, step: &str) -> Result<Option<&ExactCall>, Refusal> {
        let run = self.lease()?;
        let at = open_position(run, step)?;
        if run.blocking_call(at).is_some() {
            return Err(Refusal::new(
                Reason::Unfinished,
                format!("A call of step {step:?} failed, or is not known to have succeeded."),
            ));
        }
        Ok(run.next_exact(at).and_then(|(_, index)| run.contract.plan.steps.get(at)?.calls.get(index)))
    }

    /// Asks the person, once, whether the lost exact call that holds a step up took effect. Says whether it did ask.
    pub fn ask_about_lost_call(&mut self, step: &str, now: Time) -> bool {
        let blocking = self.lease().ok().and_then(|run| run.blocking_call(run.contract.order.position(step)?));
        let unasked = |call: &u64| {
            let record = self.state().calls.get(call);
            record
                .is_some_and(|record| record.allowed.is_none() && matches!(record.outcome, Some((Outcome::Unknown, _))))
        };
        blocking.filter(unasked).map(|call| self.record(Event::LossRaised { call }, now)).is_some()
    }

    /// Asks permission for that call, as the host has resolved it on the page.
    pub fn begin_exact_call(&mut self, step: &str, call: &Call, now: Time) -> Result<Decision, Refusal> {
        self.prepare_to_act(now);
        let run = self.lease()?;
        let used_up = || Refusal::new(Reason::CallsUsed, format!("Every exact call of step {step:?} is made."));
        let (grant_index, _) = run.next_exact(open_position(run, step)?).ok_or_else(used_up)?;
        Ok(self.call(call, Some(grant_index), now))
    }

    /// Strikes off the step's next exact calls, as far as they are for one planned row, so that the other rows go on.
    /// Says whether there was such a row.
    pub fn leave_exact_row(&mut self, step: &str, reason: &str, now: Time) -> bool {
        let Ok(run) = self.lease() else { return false };
        let Ok(at) = open_position(run, step) else { return false };
        let ahead = run.contract.grants_of(Some(at)).filter(|(grant_index, found)| {
            matches!(found.source, Source::Exact(_)) && run.usage(*grant_index).calls == 0
        });
        let mut grants = Vec::new();
        let mut row = None;
        for (grant_index, found) in ahead {
            grants.push(grant_index);
            row.clone_from(&found.grant.row);
            // A call that sends something of its own is no mere way to a row.
            if row.is_some() || found.grant.enters.is_some() || found.grant.limits_context(&Subject::Fields) {
                break;
            }
        }
        let Some(row) = row else { return false };
        self.record(Event::RowLeft { row, grants, reason: shorten(&mask::text(reason), 400) }, now);
        true
    }
}
