//! What a run has done since the last look, as it happens.

use std::collections::BTreeSet;

use countersign_edits::FileDiff;
use countersign_host::review::{StepCard, StepState, View};
use countersign_host::tables::{TableRow, TableView};
use countersign_host::types::RowStatus;

use crate::draw;
use crate::terminal::show;

const DIFF_LINES: usize = 200;

pub(crate) struct Progress {
    call: u64,
    /// The call that was under way at the last look.
    under_way: Option<u64>,
    /// Shown in place of its line, once its result is stored.
    result: Option<String>,
    steps: BTreeSet<String>,
    resolved_rows: u32,
    /// The rows of the table that have come to an end, by id.
    ended_rows: BTreeSet<String>,
}

impl Progress {
    pub(crate) fn from_here(TableView { view, changes, .. }: &TableView) -> Self {
        Self {
            call: view.activity.last().map_or(0, |call| call.id),
            under_way: view.activity.last().map(|call| call.id),
            result: None,
            steps: done(view).map(|step| step.id.clone()).collect(),
            resolved_rows: view.ledger.as_ref().map_or(0, |ledger| ledger.resolved),
            ended_rows: changes.iter().filter(|row| has_ended(row)).map(|row| row.id.clone()).collect(),
        }
    }

    /// How the call under way ended.
    pub(crate) fn set_result(&mut self, result: String) {
        self.call = self.call.max(self.under_way.unwrap_or(0));
        self.result = Some(result);
    }

    /// What the call under way changed.
    pub(crate) fn set_diffs(&mut self, diffs: &[FileDiff]) {
        if !diffs.is_empty() {
            self.set_result(draw::file_diffs(diffs, DIFF_LINES));
        }
    }

    pub(crate) fn show(&mut self, shown: &TableView) {
        let (view, last) = (&shown.view, self.call);
        self.result.iter().for_each(|result| show(result));
        for call in view.activity.iter().filter(|call| call.id > last) {
            if let Some(line) = draw::activity(call) {
                show(&line);
                self.call = call.id;
            }
        }
        let mut has_row_ended = false;
        for (number, row) in (1..).zip(&shown.changes) {
            if has_ended(row) && !self.ended_rows.contains(&row.id) {
                show(&draw::row_ended(number, shown.changes.len(), row));
                has_row_ended = true;
            }
        }
        if let Some(ledger) =
            view.ledger.as_ref().filter(|ledger| !has_row_ended && ledger.resolved > self.resolved_rows)
        {
            show(&format!("  ledger   {} of {}", ledger.resolved, ledger.total.max(ledger.expected.unwrap_or(0))));
        }
        done(view).filter(|step| !self.steps.contains(&step.id)).for_each(|step| show(&draw::step_done(&step.action)));
        *self = Self { call: self.call, ..Self::from_here(shown) };
    }
}

fn has_ended(row: &TableRow) -> bool {
    !matches!(row.status, None | Some(RowStatus::Pending | RowStatus::Acted))
}

fn done(view: &View) -> impl Iterator<Item = &StepCard> {
    view.card.iter().flat_map(|card| &card.steps).filter(|step| step.state == StepState::Done)
}
