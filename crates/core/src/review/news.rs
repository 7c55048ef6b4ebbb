//! What a run has done since a host last looked. A host that prints progress need not ask for the whole view each time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::view::{LISTED_CALLS, activity};
use super::{Activity, TableRow, table};
use crate::plan::Plan;
use crate::state::{Run, State};
use crate::text::visible;
use crate::wording::{Phrasebook, Words};
use crate::{RowStatus, Session};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct News {
    /// The calls after the one that the host named, oldest first.
    pub activity: Vec<Activity>,
    /// The action of each step that has been done.
    pub steps_done: Vec<String>,
    pub rows_ended: Vec<EndedRow>,
    /// Present when more of the ledger's rows are resolved.
    pub ledger: Option<LedgerCount>,
}

/// A row of the table of changes that is neither pending nor awaiting its answer.
#[derive(Clone, Debug, PartialEq)]
pub struct EndedRow {
    /// Counted from 1.
    pub number: u32,
    /// How many rows the table has.
    pub total: u32,
    pub row: TableRow,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LedgerCount {
    pub resolved: u32,
    /// How many rows there are, or are expected if that is more.
    pub total: u32,
}

/// Remembers what one host has been told of one session.
#[derive(Default)]
pub struct Watcher {
    /// The approved revision, and the number of the run.
    watched: Option<(usize, u32)>,
    plan: Arc<Plan>,
    done: Vec<bool>,
    resolved_rows: usize,
    /// The ids of the table's rows that have ended.
    ended_rows: BTreeSet<String>,
    /// The calls before this entry have had their effect on the table.
    settled_before: u64,
    row_changes_seen: usize,
    /// For each grant, how many rows of the table come before its own.
    rows_before: Vec<usize>,
    table_rows: usize,
    /// The grants that stand for each row of the ledger, by its position.
    grants_by_row: BTreeMap<usize, Vec<usize>>,
}

impl Watcher {
    /// The first look tells of all that has been done so far.
    pub fn news(&mut self, session: &Session, after_call: u64, book: &Phrasebook) -> News {
        let state = session.state();
        let words = Words::new(book, &session.environment.tools);
        let latest = state.calls.range(after_call.saturating_add(1)..).rev().take(LISTED_CALLS);
        let mut news = News::default();
        news.activity.extend(latest.map(|(id, record)| activity(*id, record, &words)));
        news.activity.reverse();
        let Some(run) = &state.run else { return news };

        let watched = Some((run.revision, state.runs_started));
        let grants = if self.watched == watched {
            self.touched_grants(state, run)
        } else {
            self.start_over(state, run, &words);
            (0..run.contract.grants.len()).collect()
        };
        self.watched = watched;
        self.settled_before = run.pending_calls.keys().next().copied().unwrap_or(session.head().entries);
        self.row_changes_seen = run.rows.changes().len();
        for grant_index in grants {
            news.rows_ended.extend(self.newly_ended(grant_index, state, run, &words));
        }
        news.steps_done = self.newly_done(run);
        news.ledger = self.newly_resolved(run);
        news
    }

    /// What was told under an earlier revision of the same run is not told again.
    fn start_over(&mut self, state: &State, run: &Run, words: &Words) {
        if self.watched.is_some_and(|(_, number)| number != state.runs_started) {
            *self = Self::default();
        }
        let mut done = vec![false; run.steps.len()];
        for (step, _) in self.plan.steps.iter().zip(&self.done).filter(|(_, was_done)| **was_done) {
            if let Some(slot) = run.contract.order.position(&step.id).and_then(|at| done.get_mut(at)) {
                *slot = true;
            }
        }
        (self.done, self.plan) = (done, run.contract.plan.clone());
        (self.rows_before, self.table_rows, self.grants_by_row) = Default::default();
        for (at, indexed) in run.contract.grants.iter().enumerate() {
            self.rows_before.push(self.table_rows);
            self.table_rows += table::rows_of(at, &run.contract, None, words).len();
            if let Some(row) = indexed.grant.row.as_ref().and_then(|item| run.rows.position(item)) {
                self.grants_by_row.entry(row).or_default().push(at);
            }
        }
    }

    fn touched_grants(&self, state: &State, run: &Run) -> Vec<usize> {
        let mut grants = BTreeSet::new();
        for (_, record) in state.calls.range(self.settled_before..) {
            grants.extend(record.called.shares().into_iter().filter_map(|share| Some(share.charge?.grant_index)));
        }
        for row in run.rows.changes().get(self.row_changes_seen..).unwrap_or_default() {
            grants.extend(self.grants_by_row.get(row).into_iter().flatten());
        }
        grants.into_iter().collect()
    }

    fn newly_ended(&mut self, grant_index: usize, state: &State, run: &Run, words: &Words) -> Vec<EndedRow> {
        let first = self.rows_before.get(grant_index).copied().unwrap_or_default() + 1;
        let mut ended = Vec::new();
        for (number, row) in (first..).zip(table::rows_of(grant_index, &run.contract, Some((state, run)), words)) {
            if matches!(row.status, None | Some(RowStatus::Pending | RowStatus::Acted)) {
                self.ended_rows.remove(&row.id);
            } else if self.ended_rows.insert(row.id.clone()) {
                ended.push(EndedRow { number: count(number), total: count(self.table_rows), row });
            }
        }
        ended
    }

    fn newly_done(&mut self, run: &Run) -> Vec<String> {
        let mut actions = Vec::new();
        for ((was_done, progress), step) in self.done.iter_mut().zip(&run.steps).zip(&self.plan.steps) {
            if progress.done && !*was_done {
                actions.push(visible(&step.action));
            }
            *was_done = progress.done;
        }
        actions
    }

    fn newly_resolved(&mut self, run: &Run) -> Option<LedgerCount> {
        let expected = run.contract.plan.memory.ledger.as_ref()?.expected.unwrap_or(0);
        let resolved = run.rows.resolved();
        let before = std::mem::replace(&mut self.resolved_rows, resolved);
        (resolved > before)
            .then(|| LedgerCount { resolved: count(resolved), total: count(run.rows.iter().len()).max(expected) })
    }
}

fn count(number: usize) -> u32 {
    u32::try_from(number).unwrap_or(u32::MAX)
}
