//! What a run hands on to the next revision, or to the next run of its schedule.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use super::{PendingCall, Run};
use crate::contract::{Charge, Contract};
use crate::plan::{Carried, Plan};
use crate::state::Fact;
use crate::text::key;

/// How many lost calls are remembered from the runs before the last.
const KEPT_DOUBTS: usize = 100;

impl Run {
    /// From a run that has ended, the notes are taken over, and the doubts: a lost call is never repeated unasked.
    pub(in crate::state) fn remembering(mut self, earlier: Self) -> Self {
        (self.scratchpad, self.possibly_applied) = (earlier.scratchpad, earlier.possibly_applied);
        self.possibly_applied.extend(
            earlier.pending_calls.into_values().filter(PendingCall::changes).map(|pending| (pending.id, pending.call)),
        );
        self.seed_memory();
        self
    }

    /// Any other note is free text, which a page may have dictated.
    pub(in crate::state) fn keep_only_carried_values(&mut self) {
        let memory = &self.contract.plan.memory;
        let carried = |(name, kind): (&String, &Carried)| {
            let noted = self.scratchpad.iter().find(|fact| key(&fact.name) == key(name));
            Fact { name: name.clone(), value: noted.and_then(|fact| kind.read(&fact.value)).unwrap_or_default() }
        };
        self.scratchpad = memory.carry.iter().map(carried).collect();
        self.seed_memory();
    }

    /// `last_run` is the entry of the last run's first call.
    pub(in crate::state) fn forget_old_doubts(&mut self, last_run: Option<u64>) {
        let older = self.possibly_applied.range(..last_run.unwrap_or(u64::MAX)).count();
        for _ in KEPT_DOUBTS..older {
            self.possibly_applied.pop_first();
        }
    }

    /// Carries progress and spent counts over from the run under an earlier revision.
    pub(in crate::state) fn continuing(mut self, earlier: Self) -> Self {
        let predecessors = self.contract.predecessors(&earlier.contract);
        for (usage, old) in self.usage.iter_mut().zip(&predecessors) {
            *usage = old.map(|old| earlier.usage(old).clone()).unwrap_or_default();
        }
        for (progress, step) in self.steps.iter_mut().zip(&self.contract.plan.steps) {
            let old = earlier.contract.order.position(&step.id);
            let old = old.and_then(|at| earlier.contract.plan.steps.get(at).zip(earlier.steps.get(at)));
            // An id that now means other work does not inherit its tick.
            let same = old
                .filter(|(old, _)| (&old.action, &old.check, &old.calls) == (&step.action, &step.check, &step.calls));
            *progress = same.map(|(_, progress)| progress.clone()).unwrap_or_default();
            // The model may since have done what these calls would do.
            progress.handed_over = old.is_some_and(|(old, progress)| progress.handed_over && old.calls == step.calls);
        }
        let moved = |mut pending: PendingCall| {
            for share in &mut pending.shares {
                share.charge = share.charge.take().and_then(|charge| {
                    Some(Charge {
                        grant_index: predecessors.iter().position(|old| *old == Some(charge.grant_index))?,
                        ..charge
                    })
                });
            }
            pending
        };
        for (id, pending) in earlier.pending_calls {
            self.pending_calls.insert(id, moved(pending));
        }
        self.failed = earlier.failed.into_iter().map(moved).collect();
        (self.scratchpad, self.rows, self.possibly_applied) =
            (earlier.scratchpad, earlier.rows, earlier.possibly_applied);
        if let (Some(old), Some(new)) = (&earlier.contract.plan.memory.ledger, &self.contract.plan.memory.ledger) {
            self.rows.strike_out(&old.items, &new.items);
        }
        self.rows.strike_out(&earlier.contract.planned_rows(), &self.contract.planned_rows());
        (self.values, self.undelivered, self.delivered) = (earlier.values, earlier.undelivered, earlier.delivered);
        self.picked_records = earlier.picked_records.renumbered(|old| {
            let new = predecessors.iter().position(|found| *found == Some(old))?;
            let is_unchanged = self.contract.grants.get(new)?.grant == earlier.contract.grants.get(old)?.grant;
            is_unchanged.then_some(new)
        });
        self.rows.lost_mut().for_each(|pending| *pending = moved(pending.clone()));
        self.seed_memory();
        self.renew_changed_rows(&earlier.contract);
        self.workspace_changed = earlier.workspace_changed;
        self.anything_changed = earlier.anything_changed;
        self.find_open();
        self
    }

    /// A row whose name now stands for another change is still to do, and so is its step.
    fn renew_changed_rows(&mut self, earlier: &Contract) {
        let mut old_rows = HashMap::new();
        for indexed in &earlier.grants {
            if let Some(row) = &indexed.grant.row {
                old_rows.insert(key(row), &indexed.grant);
            }
        }
        for indexed in &self.contract.grants {
            let Some(item) = indexed.grant.row.as_ref().filter(|item| self.rows.is_planned(item)) else { continue };
            if old_rows.get(&key(item)).is_some_and(|old| old.makes_same_change(&indexed.grant)) {
                continue;
            }
            self.rows.renew(item);
            self.values.remove(&key(item));
            if let Some(progress) = indexed.step.and_then(|step| self.steps.get_mut(step)) {
                progress.done = false;
            }
        }
    }

    /// This run as it would be under the revision at `at`.
    pub(crate) fn preview(&self, at: usize, plan: &Arc<Plan>) -> Cow<'_, Self> {
        if at == self.revision {
            return Cow::Borrowed(self);
        }
        let next =
            Self::begin(Contract::of(plan.clone()), at, self.approver.clone(), self.binding.clone(), self.approved_at);
        Cow::Owned(next.continuing(self.clone()))
    }
}
