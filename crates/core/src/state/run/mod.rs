//! Progress under an approval: open steps, spent counts and evidence.

mod carrying;
mod confirmed;
mod pending_calls;
mod picked_records;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use url::Url;

pub use self::confirmed::RowValues;
pub(crate) use self::pending_calls::PendingCall;
use self::picked_records::PickedRecords;
use crate::contract::{Charge, Contract, GrantUsage, IndexedGrant, Source};
use crate::plan::{Check, Site};
use crate::state::{Approver, Binding, Called, Cause, Fact, Row, RowStatus, Rows};
use crate::{Call, Time};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub(crate) contract: Contract,
    /// The approved revision's place in the session's list.
    pub(crate) revision: usize,
    pub(crate) approver: Approver,
    pub(crate) approved_at: Time,
    pub(crate) binding: Binding,
    pub(crate) steps: Vec<StepStatus>,
    pub(crate) open: Vec<usize>,
    usage: Vec<GrantUsage>,
    pub(crate) scratchpad: Vec<Fact>,
    pub(crate) rows: Rows,
    pub(crate) pass: Option<Pass>,
    /// There is no plan to speak of, so what no grant covers is put to the person.
    pub(crate) confirms_each: bool,
    /// Sites that the person let such a run go to.
    confirmed_sites: Vec<Site>,
    /// Allowed calls with no outcome yet, by entry.
    pub(crate) pending_calls: BTreeMap<u64, PendingCall>,
    /// Calls that failed, and exact calls that were lost, which a retry gives back.
    pub(crate) failed: Vec<PendingCall>,
    /// Calls that may have had their effect, masked, by entry.
    possibly_applied: BTreeMap<u64, Call>,
    /// The values that the person confirmed in this run, by the key of their row.
    pub(crate) values: BTreeMap<String, BTreeMap<String, String>>,
    picked_records: PickedRecords,
    /// Changes that the server refused, or whose answer was lost, by entry.
    undelivered: BTreeSet<u64>,
    /// Whether a change was accepted, or may have been.
    delivered: bool,
    /// The last entry at which files may have changed.
    workspace_changed: u64,
    /// The last entry at which anything may have changed.
    anything_changed: u64,
}

/// Leave for the one call that the person has just allowed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pass {
    /// The entry of the call that they were shown.
    pub(crate) call: u64,
    /// They allowed it knowing that no grant does. Otherwise it still needs its grant, and room in it.
    pub(crate) beyond_plan: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StepStatus {
    pub(crate) done: bool,
    /// What the agent said when it reported the step done.
    pub(crate) note: String,
    pub(crate) evidence: Option<Evidence>,
    /// Its exact calls stopped matching, so its grants hold in their place.
    handed_over: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Evidence {
    pub(crate) passed: bool,
    /// The entry at which the looking began.
    pub(crate) since: u64,
    /// Who confirmed it, when the host did not observe it.
    pub(crate) person: Option<String>,
}

impl Run {
    pub(super) fn begin(contract: Contract, revision: usize, approver: Approver, binding: Binding, at: Time) -> Self {
        let mut run = Self {
            steps: vec![StepStatus::default(); contract.plan.steps.len()],
            usage: vec![GrantUsage::default(); contract.grants.len()],
            confirms_each: approver == Approver::ReviewOff,
            contract,
            revision,
            approver,
            approved_at: at,
            binding,
            open: Vec::new(),
            scratchpad: Vec::new(),
            rows: Rows::default(),
            pass: None,
            confirmed_sites: Vec::new(),
            pending_calls: BTreeMap::new(),
            failed: Vec::new(),
            possibly_applied: BTreeMap::new(),
            values: BTreeMap::new(),
            picked_records: PickedRecords::default(),
            undelivered: BTreeSet::new(),
            delivered: false,
            workspace_changed: 0,
            anything_changed: 0,
        };
        run.seed_memory();
        run.find_open();
        run
    }

    fn seed_memory(&mut self) {
        let memory = &self.contract.plan.memory;
        for name in memory.note_names() {
            if !self.scratchpad.iter().any(|fact| fact.name == *name) {
                self.scratchpad.push(Fact { name: name.clone(), value: String::new() });
            }
        }
        match &memory.ledger {
            Some(ledger) => {
                self.rows.plan(&self.contract.planned_rows());
                self.rows.seed(&ledger.items, &ledger.fields);
            }
            None => self.rows = Rows::default(),
        }
    }

    pub(crate) fn possibly_applied(&self) -> &BTreeMap<u64, Call> {
        &self.possibly_applied
    }

    pub(crate) fn usage(&self, grant_index: usize) -> &GrantUsage {
        static NOTHING: GrantUsage =
            GrantUsage { calls: 0, destructive: 0, totals: BTreeMap::new(), entries: Vec::new() };
        self.usage.get(grant_index).unwrap_or(&NOTHING)
    }

    /// The grants of the open steps, then the plan's own.
    pub(crate) fn live_grants(&self) -> impl Iterator<Item = (usize, &IndexedGrant)> {
        let holders = self.open.iter().copied().map(Some).chain([None]);
        holders.flat_map(|step| {
            let scripted = step.is_some_and(|step| self.is_scripted(step));
            self.contract.grants_of(step).filter(move |(_, indexed)| match indexed.source {
                Source::Exact(_) => scripted,
                Source::Written(_) => !scripted,
                Source::Check(_) => true,
            })
        })
    }

    /// Whether the step is carried out by its exact calls.
    pub(crate) fn is_scripted(&self, step: usize) -> bool {
        self.contract.plan.steps.get(step).is_some_and(|step| !step.calls.is_empty())
            && self.steps.get(step).is_some_and(|progress| !progress.handed_over)
    }

    pub(crate) fn is_untouched(&self, step: usize) -> bool {
        let grants =
            || self.contract.grants_of(Some(step)).filter(|(_, indexed)| !matches!(indexed.source, Source::Check(_)));
        grants().next().is_some() && grants().all(|(grant_index, _)| self.usage(grant_index).calls == 0)
    }

    /// Whether items were skipped, failed or never found, or a change is not known to have been accepted.
    pub(crate) fn is_partial(&self) -> bool {
        let plan = &self.contract.plan;
        let expected = plan.memory.ledger.as_ref().and_then(|ledger| ledger.expected).filter(|_| plan.needs_model());
        expected.is_some_and(|expected| self.rows.iter().len() < expected as usize)
            || !self.undelivered.is_empty()
            || self
                .rows
                .iter()
                .any(|row| matches!(row.status, RowStatus::Skipped | RowStatus::Failed | RowStatus::Unknown))
    }

    /// The outcome that the report and every list of sessions show.
    pub(crate) fn ended_partly(&self) -> bool {
        self.open.is_empty() && self.is_partial()
    }

    /// Whether changes failed, and none was made.
    pub(crate) fn has_only_failures(&self) -> bool {
        let row_failed = self.rows.iter().any(|row| row.status == RowStatus::Failed && self.rows.is_planned(&row.item));
        let row_done = self.rows.iter().any(|row| row.status == RowStatus::Processed);
        (row_failed || !self.undelivered.is_empty()) && !self.delivered && !row_done
    }

    /// The rows that a step's grants stand for.
    pub(crate) fn planned_rows(&self, step: usize) -> impl Iterator<Item = &Row> {
        self.contract.grants_of(Some(step)).filter_map(|(_, indexed)| self.rows.get(indexed.grant.row.as_ref()?))
    }

    pub(super) fn leave_row(&mut self, item: &str, grants: &[usize], reason: String) {
        for &grant_index in grants {
            self.charge(&Charge { grant_index, destructive: false, amounts: BTreeMap::new() });
        }
        self.rows.close(item, RowStatus::Skipped, Cause::Host(reason));
    }

    /// The step whose grant a call used, or else the first that is open.
    pub(super) fn step_of(&self, called: &Called) -> Option<&str> {
        let granted = called.charge.as_ref().and_then(|charge| self.contract.grants.get(charge.grant_index)?.step);
        Some(self.contract.step_id(granted.or(self.open.first().copied())?))
    }

    /// Whether the person's answers let it do more than its card shows.
    pub(crate) fn has_confirmations(&self) -> bool {
        !self.values.is_empty() || self.picked_records != PickedRecords::default() || !self.confirmed_sites.is_empty()
    }

    pub(super) fn forget_confirmations(&mut self) {
        self.values.clear();
        self.picked_records = PickedRecords::default();
        self.confirmed_sites.clear();
    }

    pub(crate) fn reaches(&self, url: &Url) -> bool {
        self.contract.reaches(url) || self.confirmed_sites.iter().any(|site| site.contains(url))
    }

    pub(crate) fn is_done(&self, step: usize) -> bool {
        self.steps.get(step).is_some_and(|progress| progress.done)
    }

    pub(crate) fn check(&self, step: usize) -> Option<&Check> {
        self.contract.plan.steps.get(step)?.check.as_ref()
    }

    /// Whether the step's check, if it has one, passed and nothing has voided the pass.
    pub(crate) fn check_holds(&self, step: usize) -> bool {
        let evidence = self.steps.get(step).and_then(|progress| progress.evidence.as_ref());
        let voided_at = match self.check(step) {
            None => return true,
            Some(Check::Command(_)) if self.is_done(step) => self.workspace_changed,
            // The run is meant to leave the page, or the moment, that such a check saw.
            Some(_) if self.is_done(step) => 0,
            Some(_) if self.pending_calls.values().any(|pending| pending.disturbs(self.contract.step_id(step))) => {
                return false;
            }
            Some(_) => self.anything_changed,
        };
        evidence.is_some_and(|evidence| evidence.passed && evidence.since > voided_at)
    }

    /// The first exact call of a step that is not yet made, as its grant and its place in the step.
    pub(crate) fn next_exact(&self, step: usize) -> Option<(usize, usize)> {
        self.contract.grants_of(Some(step)).find_map(|(at, indexed)| match indexed.source {
            Source::Exact(index) if self.usage(at).calls == 0 => Some((at, index)),
            _ => None,
        })
    }

    pub(super) fn hand_over(&mut self, step: &str, charges: &[Charge]) {
        charges.iter().for_each(|charge| self.charge(charge));
        self.progress_of(step).into_iter().for_each(|progress| progress.handed_over = true);
    }

    /// A failure always counts. A pass counts only if it is from a later look than any that has come back.
    pub(super) fn witness(&mut self, step: &str, evidence: Evidence) {
        let Some(progress) = self.progress_of(step) else { return };
        let latest = progress.evidence.as_ref().map_or(0, |held| held.since);
        if evidence.since > latest || !evidence.passed {
            progress.evidence = Some(Evidence { since: evidence.since.max(latest), ..evidence });
        }
    }

    pub(super) fn finish_step(&mut self, step: &str, note: &str) {
        if let Some(progress) = self.progress_of(step) {
            (progress.done, progress.note) = (true, note.to_owned());
        }
        self.find_open();
    }

    pub(super) fn reopen(&mut self, step: &str) {
        let Some(first) = self.contract.order.position(step) else { return };
        let affected = self.steps.iter_mut().zip(self.contract.order.downstream_of(first));
        for (progress, _) in affected.filter(|(_, downstream)| *downstream) {
            *progress = StepStatus { handed_over: progress.handed_over, ..StepStatus::default() };
        }
        self.find_open();
    }

    fn progress_of(&mut self, step: &str) -> Option<&mut StepStatus> {
        self.steps.get_mut(self.contract.order.position(step)?)
    }

    pub(crate) fn charge(&mut self, charge: &Charge) {
        self.usage.get_mut(charge.grant_index).into_iter().for_each(|usage| usage.add(charge));
    }

    fn find_open(&mut self) {
        let opens = |&step: &usize| {
            !self.is_done(step) && self.contract.order.after(step).iter().all(|&earlier| self.is_done(earlier))
        };
        self.open = (0..self.steps.len()).filter(opens).collect();
    }
}
