//! Progress under an approval: open steps, spent counts and evidence.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use url::Url;

use super::event::{Approver, Binding, Called, Impact, Outcome};
use super::ledger::key;
use super::{Fact, RowStatus, Rows, mask};
use crate::Gather as _;
use crate::gate::{Attempt, Contract, Permit, Source, Spend, Spent};
use crate::plan::{Check, Plan, Site, web_address};
use crate::{Call, Reason, Time};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Run {
    pub(crate) contract: Contract,
    /// The approved revision's place in the session's list.
    pub(crate) revision: usize,
    pub(crate) approver: Approver,
    pub(crate) approved_at: Time,
    pub(crate) binding: Binding,
    pub(crate) steps: Vec<Progress>,
    pub(crate) open: Vec<usize>,
    spent: Vec<Spent>,
    pub(crate) scratchpad: Vec<Fact>,
    pub(crate) rows: Rows,
    pub(crate) pass: Option<Pass>,
    /// There is no plan to speak of, so what no grant covers is put to the person.
    pub(crate) confirms_each: bool,
    /// Sites that the person let such a run go to.
    confirmed_sites: Vec<Site>,
    /// Allowed calls with no outcome yet, by entry.
    pub(crate) in_flight: BTreeMap<u64, Flight>,
    /// Calls that failed, and exact calls that were lost, which a retry gives back.
    pub(crate) failed: Vec<Flight>,
    /// Calls that may have had their effect, masked, by entry.
    doubtful: BTreeMap<u64, Call>,
    /// The last entry at which files may have changed.
    workspace_changed: u64,
    /// The last entry at which anything may have changed.
    anything_changed: u64,
}

/// Leave for the one call that the person has just allowed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pass {
    /// The call's digest.
    pub(crate) call: String,
    /// They allowed it knowing that no grant does. Otherwise it still needs its grant, and room in it.
    pub(crate) beyond_plan: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Progress {
    pub(crate) done: bool,
    /// What the agent said when it reported the step done.
    pub(crate) note: String,
    pub(crate) evidence: Option<Evidence>,
    /// Its exact calls stopped matching, so its grants hold in their place.
    handed_over: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Evidence {
    pub(crate) passed: bool,
    /// The entry at which the looking began.
    pub(crate) since: u64,
    /// Who confirmed it, when the host did not observe it.
    pub(crate) person: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Flight {
    pub(super) id: u64,
    call: Call,
    /// The item whose row it acts on.
    row: Option<String>,
    pub(crate) spend: Option<Spend>,
    impact: Impact,
}

impl Flight {
    fn changes(&self) -> bool {
        matches!(self.impact, Impact::Workspace | Impact::World)
    }

    fn checks(&self, step: &str) -> bool {
        matches!(&self.impact, Impact::Checks(steps) if steps.iter().any(|checked| checked == step))
    }
}

impl Run {
    pub(super) fn begin(contract: Contract, revision: usize, approver: Approver, binding: Binding, at: Time) -> Self {
        let mut run = Self {
            steps: vec![Progress::default(); contract.plan.steps.len()],
            spent: vec![Spent::default(); contract.permits.len()],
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
            in_flight: BTreeMap::new(),
            failed: Vec::new(),
            doubtful: BTreeMap::new(),
            workspace_changed: 0,
            anything_changed: 0,
        };
        run.seed_memory();
        run.find_open();
        run
    }

    /// The next run of a schedule.
    pub(super) fn afresh(self) -> Self {
        Self::begin(self.contract.clone(), self.revision, self.approver.clone(), self.binding.clone(), self.approved_at)
            .remembering(self)
    }

    /// From a run that has ended, only its notes carry over, and its doubts: a lost call is never repeated unasked.
    pub(super) fn remembering(mut self, earlier: Self) -> Self {
        (self.scratchpad, self.doubtful) = (earlier.scratchpad, earlier.doubtful);
        self.doubtful
            .extend(earlier.in_flight.into_values().filter(Flight::changes).map(|flight| (flight.id, flight.call)));
        self.seed_memory();
        self
    }

    fn seed_memory(&mut self) {
        let memory = &self.contract.plan.memory;
        for name in &memory.scratchpad {
            if !self.scratchpad.iter().any(|fact| fact.name == *name) {
                self.scratchpad.push(Fact { name: name.clone(), value: String::new() });
            }
        }
        match &memory.ledger {
            Some(ledger) => self.rows.seed(&ledger.items, &ledger.fields),
            None => self.rows = Rows::default(),
        }
    }

    /// Carries progress and spent counts over from the run under an earlier revision.
    pub(super) fn continuing(mut self, earlier: Self) -> Self {
        let predecessors = self.contract.predecessors(&earlier.contract);
        for (spent, old) in self.spent.iter_mut().zip(&predecessors) {
            *spent = old.map(|old| earlier.spent(old).clone()).unwrap_or_default();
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
        let moved = |mut flight: Flight| {
            flight.spend = flight.spend.and_then(|spend| {
                Some(Spend { permit: predecessors.iter().position(|old| *old == Some(spend.permit))?, ..spend })
            });
            flight
        };
        self.in_flight = earlier.in_flight.into_iter().map(|(id, flight)| (id, moved(flight))).gather();
        self.failed = earlier.failed.into_iter().map(moved).collect();
        (self.scratchpad, self.rows, self.doubtful) = (earlier.scratchpad, earlier.rows, earlier.doubtful);
        if let (Some(old), Some(new)) = (&earlier.contract.plan.memory.ledger, &self.contract.plan.memory.ledger) {
            self.rows.strike_out(&old.items, &new.items);
        }
        self.rows.lost_mut().for_each(|flight| *flight = moved(flight.clone()));
        self.seed_memory();
        self.workspace_changed = earlier.workspace_changed;
        self.anything_changed = earlier.anything_changed;
        self.find_open();
        self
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

    pub(crate) fn spent(&self, permit: usize) -> &Spent {
        static NOTHING: Spent = Spent { calls: 0, destructive: 0, totals: BTreeMap::new() };
        self.spent.get(permit).unwrap_or(&NOTHING)
    }

    /// The permits of the open steps, then the plan's own.
    pub(crate) fn live_permits(&self) -> impl Iterator<Item = (usize, &Permit)> {
        let holders = self.open.iter().copied().map(Some).chain([None]);
        holders.flat_map(|step| {
            let scripted = step.is_some_and(|step| self.is_scripted(step));
            self.contract.permits_of(step).filter(move |(_, permit)| match permit.source {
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
            || self.contract.permits_of(Some(step)).filter(|(_, permit)| !matches!(permit.source, Source::Check(_)));
        grants().next().is_some() && grants().all(|(permit, _)| self.spent(permit).calls == 0)
    }

    /// Whether items were skipped, failed or never found.
    pub(crate) fn is_partial(&self) -> bool {
        let plan = &self.contract.plan;
        let expected = plan.memory.ledger.as_ref().and_then(|ledger| ledger.expected).filter(|_| plan.needs_model());
        expected.is_some_and(|expected| self.rows.iter().len() < expected as usize)
            || self.rows.iter().any(|row| matches!(row.status, RowStatus::Skipped | RowStatus::Failed))
    }

    /// The step whose grant a call used, or else the first that is open.
    pub(super) fn step_of(&self, called: &Called) -> Option<&str> {
        let granted = called.spend.as_ref().and_then(|spend| self.contract.permits.get(spend.permit)?.step);
        Some(self.contract.step_id(granted.or(self.open.first().copied())?))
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
            Some(_)
                if self
                    .in_flight
                    .values()
                    .any(|flight| flight.changes() || flight.checks(self.contract.step_id(step))) =>
            {
                return false;
            }
            Some(_) => self.anything_changed,
        };
        evidence.is_some_and(|evidence| evidence.passed && evidence.since > voided_at)
    }

    /// The first exact call of a step that is not yet made, as its permit and its place in the step.
    pub(crate) fn next_exact(&self, step: usize) -> Option<(usize, usize)> {
        self.contract.permits_of(Some(step)).find_map(|(at, permit)| match permit.source {
            Source::Exact(index) if self.spent(at).calls == 0 => Some((at, index)),
            _ => None,
        })
    }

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

    pub(super) fn take_off(&mut self, id: u64, called: &Called) {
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

    pub(super) fn land(&mut self, id: u64, outcome: Outcome, entry: u64) {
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
    pub(super) fn vouch_for(&mut self, call: u64) {
        self.failed.retain(|flight| flight.id != call);
        if let Some(item) = self.rows.take_lost(call).and_then(|flight| flight.row) {
            self.rows.mark(&item, RowStatus::Processed);
        }
    }

    /// The person says that a row's lost call did not take effect, so it may be made again.
    pub(super) fn disown(&mut self, call: u64) {
        let Some(flight) = self.rows.take_lost(call) else { return };
        flight.row.iter().for_each(|item| self.rows.undo(item, call));
        // An exact call is given back by a retry.
        if self.exact_step(&flight).is_none() {
            self.doubtful.remove(&call);
            self.refund(&flight);
        }
    }

    pub(super) fn hand_over(&mut self, step: &str, spends: &[Spend]) {
        spends.iter().for_each(|spend| self.spend(spend));
        self.progress_of(step).into_iter().for_each(|progress| progress.handed_over = true);
    }

    fn exact_step(&self, flight: &Flight) -> Option<usize> {
        let permit = self.contract.permits.get(flight.spend.as_ref()?.permit)?;
        permit.step.filter(|_| matches!(permit.source, Source::Exact(_)))
    }

    /// Gives back the failed calls of unfinished steps, or only the exact ones. A destructive one may still have
    /// acted, so it is asked about.
    pub(super) fn retry(&mut self, only_exact: bool) {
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
            *progress = Progress { handed_over: progress.handed_over, ..Progress::default() };
        }
        self.find_open();
    }

    fn progress_of(&mut self, step: &str) -> Option<&mut Progress> {
        self.steps.get_mut(self.contract.order.position(step)?)
    }

    pub(super) fn spend(&mut self, spend: &Spend) {
        self.spent.get_mut(spend.permit).into_iter().for_each(|spent| spent.add(spend));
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

    fn find_open(&mut self) {
        let opens = |&step: &usize| {
            !self.is_done(step) && self.contract.order.after(step).iter().all(|&earlier| self.is_done(earlier))
        };
        self.open = (0..self.steps.len()).filter(opens).collect();
    }
}

/// The address may differ after a reload, so only the site counts.
fn same_control(one: &Call, other: &Call) -> bool {
    let site = |call: &Call| call.context_text("url").and_then(Site::of);
    one.tool == other.tool && one.context.get("control") == other.context.get("control") && site(one) == site(other)
}
