//! A call from its leave to its outcome, and what is given back when it failed or was lost.

use super::{Evidence, Run};
use crate::gate::{Attempt, Source, Spend};
use crate::plan::{Site, web_address};
use crate::session::event::{Called, Impact, Outcome};
use crate::session::ledger::key;
use crate::session::{RowStatus, mask};
use crate::{Call, Reason};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Flight {
    pub(in crate::session) id: u64,
    pub(super) call: Call,
    /// The item whose row it acts on.
    row: Option<String>,
    pub(crate) spend: Option<Spend>,
    impact: Impact,
}

impl Flight {
    pub(super) fn changes(&self) -> bool {
        matches!(self.impact, Impact::Workspace | Impact::World)
    }

    pub(super) fn checks(&self, step: &str) -> bool {
        matches!(&self.impact, Impact::Checks(steps) if steps.iter().any(|checked| checked == step))
    }
}

impl Run {
    /// An earlier call that tried the same thing, with an outcome that nobody knows.
    pub(crate) fn repeated_by(&self, attempt: &Attempt) -> Option<u64> {
        if self.doubtful.is_empty() {
            return None;
        }
        let call = mask::call(attempt.call);
        let same = |earlier: &Call| {
            let mut names = call.args.keys().chain(earlier.args.keys()).filter(|name| !attempt.tool.is_free(name));
            let given = |call: &Call, name: &str| call.args.get(name).filter(|value| !value.is_null()).cloned();
            let other_item =
                earlier.row.as_ref().zip(call.row.as_ref()).is_some_and(|(one, other)| key(one) != key(other));
            !other_item && same_control(earlier, &call) && names.all(|name| given(earlier, name) == given(&call, name))
        };
        self.doubtful.iter().find(|(_, earlier)| same(earlier)).map(|(id, _)| *id)
    }

    pub(in crate::session) fn take_off(&mut self, id: u64, called: &Called) {
        called.spend.iter().for_each(|spend| self.spend(spend));
        let acted_on = called.call.row.as_ref().zip(called.action.as_ref());
        acted_on.inspect(|(item, action)| self.rows.act(item, action, id));
        if called.reason == Reason::Confirmed {
            self.pass = None;
            self.doubtful.retain(|earlier, _| Some(*earlier) != called.repeats);
            if self.confirms_each {
                let addresses =
                    called.call.args.values().chain(called.call.context.values()).filter_map(|value| value.as_str());
                self.confirmed_sites.extend(addresses.filter_map(|address| Site::of_url(&web_address(address)?)));
            }
        }
        self.note_impact(id, &called.impact);
        let flight = Flight {
            id,
            call: called.call.clone(),
            row: acted_on.map(|(item, _)| item.clone()),
            spend: called.spend.clone(),
            impact: called.impact.clone(),
        };
        self.in_flight.insert(id, flight);
    }

    pub(in crate::session) fn land(&mut self, id: u64, outcome: Outcome, entry: u64) {
        let Some(flight) = self.in_flight.remove(&id) else { return };
        self.note_impact(entry, &flight.impact);
        if let Impact::Checks(steps) = &flight.impact {
            for step in steps {
                self.witness(step, Evidence { passed: outcome == Outcome::Succeeded, since: id, person: None });
            }
        }
        if let Some(item) = &flight.row {
            let destructive = flight.spend.as_ref().is_none_or(|spend| spend.destructive);
            match outcome {
                Outcome::Succeeded if self.exact_step(&flight).is_some() => self.rows.mark(item, RowStatus::Processed),
                Outcome::Succeeded => {}
                Outcome::Failed if destructive => {}
                Outcome::Failed | Outcome::NotRun => self.rows.undo(item, id),
                Outcome::Unknown => self.rows.lose(item, flight.clone()),
            }
        }
        match outcome {
            Outcome::NotRun => self.refund(&flight),
            Outcome::Failed if flight.spend.is_some() => self.failed.push(flight),
            Outcome::Unknown if flight.changes() => {
                self.doubtful.insert(id, flight.call.clone());
                // With no model to look at what happened, the calls after it must wait for the person.
                if self.exact_step(&flight).is_some() {
                    self.failed.push(flight);
                }
            }
            _ => {}
        }
    }

    /// The exact call, failed or lost, that holds a step up.
    pub(crate) fn blocking_call(&self, step: usize) -> Option<u64> {
        self.failed.iter().find(|flight| self.exact_step(flight) == Some(step)).map(|flight| flight.id)
    }

    /// The person says that a lost call did take effect.
    pub(in crate::session) fn vouch_for(&mut self, call: u64) {
        self.failed.retain(|flight| flight.id != call);
        if let Some(item) = self.rows.take_lost(call).and_then(|flight| flight.row) {
            self.rows.mark(&item, RowStatus::Processed);
        }
    }

    /// The person says that a row's lost call did not take effect, so it may be made again.
    pub(in crate::session) fn disown(&mut self, call: u64) {
        let Some(flight) = self.rows.take_lost(call) else { return };
        flight.row.iter().for_each(|item| self.rows.undo(item, call));
        // An exact call is given back by a retry.
        if self.exact_step(&flight).is_none() {
            self.doubtful.remove(&call);
            self.refund(&flight);
        }
    }

    /// Gives back the failed calls of unfinished steps, or only the exact ones. A destructive one may still have
    /// acted, so it is asked about.
    pub(in crate::session) fn retry(&mut self, only_exact: bool) {
        let failed = std::mem::take(&mut self.failed).into_iter();
        let (given_back, kept): (Vec<_>, _) =
            failed.partition(|flight| !only_exact || self.exact_step(flight).is_some());
        self.failed = kept;
        for flight in given_back {
            let Some(spend) = &flight.spend else { continue };
            let step = self.contract.permits.get(spend.permit).and_then(|permit| permit.step);
            if !step.is_some_and(|step| self.is_done(step)) {
                self.refund(&flight);
                self.rows.take_lost(flight.id);
                flight.row.iter().for_each(|item| self.rows.undo(item, flight.id));
                self.doubtful.extend(spend.destructive.then_some((flight.id, flight.call)));
            }
        }
    }

    fn exact_step(&self, flight: &Flight) -> Option<usize> {
        let permit = self.contract.permits.get(flight.spend.as_ref()?.permit)?;
        permit.step.filter(|_| matches!(permit.source, Source::Exact(_)))
    }

    fn refund(&mut self, flight: &Flight) {
        if let Some((spend, spent)) =
            flight.spend.as_ref().and_then(|spend| Some((spend, self.spent.get_mut(spend.permit)?)))
        {
            spent.refund(spend);
        }
    }

    fn note_impact(&mut self, entry: u64, impact: &Impact) {
        match impact {
            Impact::Workspace => (self.workspace_changed, self.anything_changed) = (entry, entry),
            Impact::World => self.anything_changed = entry,
            Impact::None | Impact::Checks(_) => {}
        }
    }
}

/// The address may differ after a reload, so only the site counts.
fn same_control(one: &Call, other: &Call) -> bool {
    let site = |call: &Call| call.context_text("url").and_then(Site::of);
    one.tool == other.tool && one.context.get("control") == other.context.get("control") && site(one) == site(other)
}
