//! What an agent is told of a run. Each part costs about the same however long the plan and its ledger are.

use std::collections::BTreeSet;

use super::card::{grant_line, step_state};
use super::view::activity;
use super::{Activity, GrantLine, StepState};
use crate::contract::{GrantedTools, Source};
use crate::plan::{Check, Grant, Plan, Step};
use crate::state::{CallRecord, Rows, Run};
use crate::wording::{Phrasebook, Words};
use crate::{Outcome, Reason, RowStatus, Session, Verdict};

/// How many of the latest calls are searched for changes.
const SEARCHED_CALLS: usize = 100;

pub struct Agenda<'a> {
    session: &'a Session,
    run: &'a Run,
    words: Words<'a>,
}

pub struct StepProgress<'a> {
    /// Its place in the plan, from 0.
    pub at: usize,
    pub step: &'a Step,
    pub state: StepState,
    /// What the agent said when it reported the step done.
    pub note: &'a str,
}

impl Session {
    /// `None` until a plan is approved.
    pub fn agenda<'a>(&'a self, book: &'a Phrasebook) -> Option<Agenda<'a>> {
        let run = self.state().run.as_ref()?;
        let words = Words::new(book, &self.environment.tools).at(run.contract.places()).confining(self.shows_sandbox());
        Some(Agenda { session: self, run, words })
    }

    /// The tools that the approved plan grants at any of its steps.
    pub fn granted_tools(&self) -> Option<&GrantedTools> {
        self.state().run.as_ref().map(|run| &run.contract.tools)
    }

    pub fn ledger(&self) -> Option<&Rows> {
        self.state().run.as_ref().map(|run| &run.rows)
    }

    /// The planned rows whose change the latest call sent, and the server accepted.
    pub fn rows_made_by_last_call(&self) -> Vec<&Grant> {
        let (Some(run), Some(record)) = (&self.state().run, self.state().calls.values().next_back()) else {
            return Vec::new();
        };
        let is_made = |item: &String| run.rows.get(item).is_some_and(|row| row.status == RowStatus::Processed);
        let charges = self.state().present_shares(record).into_iter().filter_map(|share| share.charge);
        let grants = charges.filter_map(|charge| Some(&run.contract.grants.get(charge.grant_index)?.grant));
        grants.filter(|grant| grant.row.as_ref().is_some_and(is_made)).collect()
    }

    /// How many steps are done and how many rows are resolved, together.
    pub fn finished_items(&self) -> usize {
        let Some(run) = &self.state().run else { return 0 };
        run.steps.iter().filter(|progress| progress.done).count() + run.rows.resolved()
    }
}

impl<'a> Agenda<'a> {
    pub fn plan(&self) -> &'a Plan {
        &self.run.contract.plan
    }

    pub fn sites(&self) -> Vec<String> {
        self.run.contract.places()
    }

    pub fn out_of_scope(&self) -> Vec<String> {
        super::card::out_of_scope(&self.run.contract, &self.words)
    }

    /// There is no plan to speak of, so any tool may be put to the person.
    pub fn confirms_each(&self) -> bool {
        self.run.confirms_each
    }

    /// The tools that the plan's own grants and the open steps allow.
    pub fn open_tools(&self) -> GrantedTools {
        GrantedTools::of(self.plan(), self.run.live_grants().map(|(_, indexed)| indexed))
    }

    pub fn steps(&self) -> impl DoubleEndedIterator<Item = StepProgress<'a>> + use<'a> {
        let run = self.run;
        let steps = self.plan().steps.iter().zip(&run.steps).enumerate();
        steps.map(move |(at, (step, progress))| StepProgress {
            at,
            step,
            state: step_state(run, at),
            note: &progress.note,
        })
    }

    pub fn check(&self, check: &Check) -> String {
        self.words.check(check)
    }

    /// The exact calls and grants of a step, or with `None` of the whole run. Grants for planned rows are left out.
    pub fn grants(&self, step: Option<usize>) -> Vec<GrantLine> {
        let grants = self.run.contract.grants_of(step).filter(|(_, indexed)| match indexed.source {
            Source::Written(_) => indexed.grant.row.is_none(),
            Source::Exact(_) => true,
            Source::Check(_) => false,
        });
        grants.map(|(at, indexed)| grant_line(at, indexed, &self.run.contract, Some(self.run), &self.words)).collect()
    }

    /// The planned rows that can be done now and are still pending.
    pub fn rows_to_do(&self) -> impl Iterator<Item = (&'a Grant, GrantLine)> {
        let run = self.run;
        let is_pending = |item: &String| run.rows.get(item).is_some_and(|row| row.status == RowStatus::Pending);
        let unused = run.live_grants().filter(|(at, _)| run.usage(*at).calls == 0);
        unused
            .filter(move |(_, indexed)| indexed.grant.row.as_ref().is_some_and(is_pending))
            .map(move |(at, indexed)| (&indexed.grant, grant_line(at, indexed, &run.contract, Some(run), &self.words)))
    }

    /// The planned rows whose change the server has not accepted, in the plan's order. Each comes with whether it is
    /// among [`Self::rows_to_do`].
    pub fn rows_not_made(&self) -> impl Iterator<Item = (&'a Grant, bool)> + use<'a> {
        let run = self.run;
        let live: BTreeSet<_> = run.live_grants().map(|(at, _)| at).collect();
        run.contract.grants.iter().enumerate().filter_map(move |(at, indexed)| {
            let status = run.rows.get(indexed.grant.row.as_ref()?)?.status;
            let is_to_do = status == RowStatus::Pending && run.usage(at).calls == 0 && live.contains(&at);
            (status != RowStatus::Processed).then_some((&indexed.grant, is_to_do))
        })
    }

    pub fn rows(&self) -> &'a Rows {
        &self.run.rows
    }

    /// The latest calls that changed something, or may have. The newest comes first.
    pub fn latest_changes(&self) -> impl Iterator<Item = Activity> {
        let is_a_change = |record: &CallRecord| {
            record.called.verdict == Verdict::Allow
                && !matches!(record.called.reason, Reason::Read | Reason::Look)
                && matches!(record.outcome, Some((Outcome::Succeeded | Outcome::Unknown, _)))
        };
        let latest = self.session.state().calls.iter().rev().take(SEARCHED_CALLS);
        latest.filter(move |(_, record)| is_a_change(record)).map(|(id, record)| activity(*id, record, &self.words))
    }
}
