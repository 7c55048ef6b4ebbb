//! A call from its leave to its outcome, and what is given back when it failed or was lost.

use serde::{Deserialize, Serialize};

use super::{Evidence, Run};
use crate::contract::{Charge, Share, Source};
use crate::effect::Response;
use crate::plan::{Site, web_address};
use crate::state::{Called, Cause, Impact, Outcome, RowStatus};
use crate::{Call, Reason};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PendingCall {
    pub(in crate::state) id: u64,
    pub(super) call: Call,
    pub(super) shares: Vec<Share>,
    impact: Impact,
    response: Option<Response>,
}

impl PendingCall {
    pub(super) fn changes(&self) -> bool {
        matches!(self.impact, Impact::Workspace | Impact::World)
    }

    /// Whether evidence gathered meanwhile could be out of date.
    pub(super) fn disturbs(&self, step: &str) -> bool {
        match &self.impact {
            Impact::Checks(steps) => steps.iter().any(|checked| checked == step),
            Impact::Workspace | Impact::World | Impact::Page => true,
            Impact::None => false,
        }
    }

    pub(super) fn charges(&self) -> impl Iterator<Item = &Charge> {
        self.shares.iter().filter_map(|share| share.charge.as_ref())
    }

    fn rows(&self) -> impl Iterator<Item = &String> {
        self.shares.iter().filter_map(|share| share.row.as_ref())
    }
}

impl Run {
    pub(in crate::state) fn begin_call(&mut self, id: u64, called: &Called) {
        let (shares, impact) = (called.shares(), called.impact.clone());
        let pending = PendingCall { id, call: called.call.clone(), shares, impact, response: None };
        for charge in pending.charges() {
            if let Some(usage) = self.usage.get_mut(charge.grant_index) {
                usage.add(charge);
                usage.entries.push(id);
            }
        }
        if let Some(action) = &called.action {
            pending.rows().for_each(|item| self.rows.act(item, action, id, &called.call.context.record));
        }
        if called.reason == Reason::Confirmed {
            self.pass = None;
            self.possibly_applied.retain(|earlier, _| Some(*earlier) != called.repeats);
            if self.confirms_each {
                let context = &called.call.context;
                let given = called.call.args.values().filter_map(|value| value.as_str());
                let addresses = given.chain(context.url.as_deref()).chain(context.link.as_deref());
                self.confirmed_sites.extend(addresses.filter_map(|address| Site::of_url(&web_address(address)?)));
            }
        }
        self.note_impact(id, &called.impact);
        self.pending_calls.insert(id, pending);
    }

    pub(in crate::state) fn end_call(&mut self, id: u64, outcome: Outcome, response: Option<Response>, entry: u64) {
        let Some(pending) = self.pending_calls.remove(&id) else { return };
        let pending = PendingCall { response, ..pending };
        self.note_impact(entry, &pending.impact);
        if let Impact::Checks(steps) = &pending.impact {
            for step in steps {
                self.witness(step, Evidence { passed: outcome == Outcome::Succeeded, since: id, person: None });
            }
        }
        for item in pending.rows() {
            self.end_call_on_row(item, &pending, outcome);
        }
        if matches!(outcome, Outcome::Succeeded | Outcome::Failed | Outcome::Unknown) && pending.changes() {
            self.use_up_values(&pending.call.context.record, pending.charges());
        }
        if response.is_some() {
            self.delivered |= outcome != Outcome::Failed;
            if outcome != Outcome::Succeeded {
                self.undelivered.insert(id);
            }
        }
        match outcome {
            Outcome::NotRun | Outcome::Held => self.refund(&pending),
            // An exact call is made once, whatever it sends.
            Outcome::NothingSent if self.exact_step(&pending).is_none() => self.refund(&pending),
            Outcome::Failed if pending.charges().next().is_some() => self.failed.push(pending),
            Outcome::Unknown if pending.changes() => {
                self.possibly_applied.insert(id, pending.call.clone());
                // With no model to look at what happened, the calls after it must wait for the person.
                if self.exact_step(&pending).is_some() && !self.is_for_planned_row(&pending) {
                    self.failed.push(pending);
                }
            }
            _ => {}
        }
    }

    fn end_call_on_row(&mut self, item: &str, pending: &PendingCall, outcome: Outcome) {
        let (is_planned, is_exact) = (self.rows.is_planned(item), self.exact_step(pending).is_some());
        let is_observed = is_planned || pending.response.is_some();
        let is_destructive = pending.charges().next().is_none_or(|charge| charge.destructive);
        let cause = Cause::Call(pending.id);
        match outcome {
            Outcome::Succeeded if is_planned && pending.response == Some(Response::NoRequest) => {
                self.rows.close(item, RowStatus::Unknown, cause);
            }
            Outcome::Succeeded if is_observed => self.rows.close(item, RowStatus::Processed, cause),
            Outcome::NothingSent if is_exact && is_planned => self.rows.close(item, RowStatus::Failed, cause),
            Outcome::Succeeded | Outcome::NothingSent if is_exact => self.rows.mark(item, RowStatus::Processed),
            Outcome::Succeeded => {}
            Outcome::Failed if is_observed => self.rows.close(item, RowStatus::Failed, cause),
            Outcome::Failed if is_destructive => {}
            Outcome::Failed | Outcome::NotRun | Outcome::Held | Outcome::NothingSent => {
                self.rows.undo(item, pending.id)
            }
            // Its grant is spent, so it cannot be sent again, and nobody need be interrupted.
            Outcome::Unknown if is_planned => self.rows.close(item, RowStatus::Unknown, cause),
            Outcome::Unknown => self.rows.lose(item, pending.clone()),
        }
    }

    /// The exact call, failed or lost, that holds a step up. One for a planned row holds up only that row.
    pub(crate) fn blocking_call(&self, step: usize) -> Option<u64> {
        let blocks =
            |pending: &&PendingCall| self.exact_step(pending) == Some(step) && !self.is_for_planned_row(pending);
        self.failed.iter().find(blocks).map(|pending| pending.id)
    }

    /// The person says that a lost call did take effect.
    pub(in crate::state) fn vouch_for(&mut self, call: u64) {
        self.failed.retain(|pending| pending.id != call);
        self.undelivered.remove(&call);
        if let Some(pending) = self.rows.take_lost(call) {
            pending.rows().for_each(|item| self.rows.mark(item, RowStatus::Processed));
        }
    }

    /// The person says that a row's lost call did not take effect, so it may be made again.
    pub(in crate::state) fn mark_not_applied(&mut self, call: u64) {
        let Some(pending) = self.rows.take_lost(call) else { return };
        pending.rows().for_each(|item| self.rows.undo(item, call));
        // An exact call is given back by a retry.
        if self.exact_step(&pending).is_none() {
            self.possibly_applied.remove(&call);
            self.undelivered.remove(&call);
            self.refund(&pending);
        }
    }

    /// Gives back the failed calls of unfinished steps, or only the exact ones. A destructive one may still have
    /// acted, so it is asked about, unless the server turned it down.
    pub(in crate::state) fn retry(&mut self, only_exact: bool) {
        if !only_exact {
            self.reopen_failed_rows();
        }
        let is_given_back = |pending: &PendingCall| {
            let is_exact = self.exact_step(pending).is_some();
            // The calls that filled in its form are made, so it cannot be made again alone.
            if is_exact { !self.is_for_planned_row(pending) } else { !only_exact }
        };
        let (given_back, kept): (Vec<_>, _) = self.failed.iter().cloned().partition(is_given_back);
        self.failed = kept;
        for pending in given_back {
            let Some(charge) = pending.charges().next() else { continue };
            let step = self.contract.grants.get(charge.grant_index).and_then(|indexed| indexed.step);
            if step.is_some_and(|step| self.is_done(step)) {
                continue;
            }
            self.refund(&pending);
            self.rows.take_lost(pending.id);
            self.undelivered.remove(&pending.id);
            pending.rows().for_each(|item| self.rows.undo(item, pending.id));
            let was_turned_down =
                matches!(pending.response, Some(Response::Rejected | Response::LoginNeeded | Response::Gone));
            if charge.destructive && !was_turned_down {
                self.possibly_applied.insert(pending.id, pending.call);
            }
        }
    }

    fn reopen_failed_rows(&mut self) {
        let written = self.contract.grants.iter().filter(|indexed| matches!(indexed.source, Source::Written(_)));
        let failed: Vec<_> = written
            .filter_map(|indexed| Some((indexed.grant.row.clone()?, indexed.step)))
            .filter(|(item, _)| self.rows.get(item).is_some_and(|row| row.status == RowStatus::Failed))
            .collect();
        for (item, step) in failed {
            self.rows.reopen(&item);
            if let Some(step) = step.filter(|step| self.is_done(*step)) {
                let id = self.contract.step_id(step).to_owned();
                self.reopen(&id);
            }
        }
    }

    fn is_for_planned_row(&self, pending: &PendingCall) -> bool {
        pending.rows().any(|item| self.rows.is_planned(item))
    }

    fn exact_step(&self, pending: &PendingCall) -> Option<usize> {
        let indexed = self.contract.grants.get(pending.charges().next()?.grant_index)?;
        indexed.step.filter(|_| matches!(indexed.source, Source::Exact(_)))
    }

    fn refund(&mut self, pending: &PendingCall) {
        for charge in pending.charges() {
            if let Some(usage) = self.usage.get_mut(charge.grant_index) {
                usage.refund(charge);
                usage.entries.retain(|entry| *entry != pending.id);
            }
        }
    }

    fn note_impact(&mut self, entry: u64, impact: &Impact) {
        match impact {
            Impact::Workspace => (self.workspace_changed, self.anything_changed) = (entry, entry),
            Impact::World | Impact::Page => self.anything_changed = entry,
            Impact::None | Impact::Checks(_) => {}
        }
    }
}
