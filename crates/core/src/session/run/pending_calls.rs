//! A call from its leave to its outcome, and what is given back when it failed or was lost.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Evidence, Run};
use crate::effect::Response;
use crate::gate::{Attempt, Share, Source, Spend};
use crate::plan::{Key, Site, web_address};
use crate::session::event::{Called, Impact, Outcome};
use crate::session::{Cause, RowStatus, mask};
use crate::text::key;
use crate::{Call, Reason};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PendingCall {
    pub(in crate::session) id: u64,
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

    fn spends(&self) -> impl Iterator<Item = &Spend> {
        self.shares.iter().filter_map(|share| share.spend.as_ref())
    }

    fn rows(&self) -> impl Iterator<Item = &String> {
        self.shares.iter().filter_map(|share| share.row.as_ref())
    }
}

impl Run {
    /// An earlier call that tried the same thing, with an outcome that nobody knows.
    pub(crate) fn repeated_by(&self, attempt: &Attempt, shares: &[Share]) -> Option<u64> {
        if self.possibly_applied.is_empty() {
            return None;
        }
        let mut call = mask::call(attempt.call);
        let row = shares.first().and_then(|share| share.row.clone());
        if row.is_some() || !attempt.records.is_empty() {
            call.row = row;
        }
        let same = |earlier: &Call| {
            // An earlier version may have stored what is now masked.
            let earlier = &Call { row: earlier.row.clone(), ..mask::call(earlier) };
            let mut names = call.args.keys().chain(earlier.args.keys()).filter(|name| !attempt.tool.is_free(name));
            let given = |call: &Call, name: &str| call.args.get(name).filter(|value| !value.is_null()).cloned();
            !for_other_items(earlier, &call)
                && same_control(earlier, &call)
                && names.all(|name| match (given(earlier, name), given(&call, name)) {
                    (Some(Value::String(one)), Some(Value::String(other))) if attempt.is_line(Key::Argument(name)) => {
                        share_a_command(&one, &other)
                    }
                    // An earlier version may also have masked what is now stored.
                    (one, other) => one == other || (other.is_some() && one == Some(mask::MASK.into())),
                })
        };
        self.possibly_applied.iter().find(|(_, earlier)| same(earlier)).map(|(id, _)| *id)
    }

    pub(in crate::session) fn begin_call(&mut self, id: u64, called: &Called) {
        let (shares, impact) = (called.shares(), called.impact.clone());
        let pending = PendingCall { id, call: called.call.clone(), shares, impact, response: None };
        for spend in pending.spends() {
            if let Some(spent) = self.spent.get_mut(spend.permit) {
                spent.add(spend);
                spent.entries.push(id);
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

    pub(in crate::session) fn end_call(&mut self, id: u64, outcome: Outcome, response: Option<Response>, entry: u64) {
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
            self.use_up_values(&pending.call.context.record, pending.spends());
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
            Outcome::Failed if pending.spends().next().is_some() => self.failed.push(pending),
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
        let is_destructive = pending.spends().next().is_none_or(|spend| spend.destructive);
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
    pub(in crate::session) fn vouch_for(&mut self, call: u64) {
        self.failed.retain(|pending| pending.id != call);
        self.undelivered.remove(&call);
        if let Some(pending) = self.rows.take_lost(call) {
            pending.rows().for_each(|item| self.rows.mark(item, RowStatus::Processed));
        }
    }

    /// The person says that a row's lost call did not take effect, so it may be made again.
    pub(in crate::session) fn mark_not_applied(&mut self, call: u64) {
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
    pub(in crate::session) fn retry(&mut self, only_exact: bool) {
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
            let Some(spend) = pending.spends().next() else { continue };
            let step = self.contract.permits.get(spend.permit).and_then(|permit| permit.step);
            if step.is_some_and(|step| self.is_done(step)) {
                continue;
            }
            self.refund(&pending);
            self.rows.take_lost(pending.id);
            self.undelivered.remove(&pending.id);
            pending.rows().for_each(|item| self.rows.undo(item, pending.id));
            let was_turned_down =
                matches!(pending.response, Some(Response::Rejected | Response::LoginNeeded | Response::Gone));
            if spend.destructive && !was_turned_down {
                self.possibly_applied.insert(pending.id, pending.call);
            }
        }
    }

    fn reopen_failed_rows(&mut self) {
        let written = self.contract.permits.iter().filter(|permit| matches!(permit.source, Source::Written(_)));
        let failed: Vec<_> = written
            .filter_map(|permit| Some((permit.grant.row.clone()?, permit.step)))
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
        let permit = self.contract.permits.get(pending.spends().next()?.permit)?;
        permit.step.filter(|_| matches!(permit.source, Source::Exact(_)))
    }

    fn refund(&mut self, pending: &PendingCall) {
        for spend in pending.spends() {
            if let Some(spent) = self.spent.get_mut(spend.permit) {
                spent.refund(spend);
                spent.entries.retain(|entry| *entry != pending.id);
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

/// The address may differ after a reload, so only the site counts.
fn same_control(one: &Call, other: &Call) -> bool {
    let site = |call: &Call| call.context.url.as_deref().and_then(Site::of);
    one.tool == other.tool && one.context.control == other.context.control && site(one) == site(other)
}

fn share_a_command(one: &str, other: &str) -> bool {
    let others = mask::command_names(other);
    one == other || mask::command_names(one).iter().any(|command| others.contains(command))
}

fn for_other_items(one: &Call, other: &Call) -> bool {
    let (records, others) = (&one.context.record, &other.context.record);
    let is_bulk = records.len() > 1 || others.len() > 1;
    let share_a_record = records.iter().any(|record| others.iter().any(|other| other.is_named(record.name())));
    let rows_differ = one.row.as_ref().zip(other.row.as_ref()).is_some_and(|(one, other)| key(one) != key(other));
    (rows_differ && !is_bulk) || (!records.is_empty() && !others.is_empty() && !share_a_record)
}
