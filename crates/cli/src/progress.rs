//! What a run has done since the last look, as it happens.

use std::collections::BTreeSet;

use countersign_host::review::{StepCard, StepState, View};
use countersign_host::tables::{TableRow, TableView};
use countersign_host::types::RowStatus;

use crate::draw;
use crate::terminal::say;

pub(crate) struct Progress {
    call: u64,
    steps: BTreeSet<String>,
    resolved_rows: u32,
    /// The rows of the table that have come to an end, by id.
    ended_rows: BTreeSet<String>,
}

impl Progress {
    pub(crate) fn from_here(TableView { view, changes, .. }: &TableView) -> Self {
        Self {
            call: view.activity.last().map_or(0, |call| call.id),
            steps: done(view).map(|step| step.id.clone()).collect(),
            resolved_rows: view.ledger.as_ref().map_or(0, |ledger| ledger.resolved),
            ended_rows: changes.iter().filter(|row| has_ended(row)).map(|row| row.id.clone()).collect(),
        }
    }

    pub(crate) fn show(&mut self, shown: &TableView) {
        let (view, last) = (&shown.view, self.call);
        for call in view.activity.iter().filter(|call| call.id > last) {
            if let Some(line) = draw::activity(call) {
                say(&line);
                self.call = call.id;
            }
        }
        let mut has_row_ended = false;
        for (number, row) in (1..).zip(&shown.changes) {
            if has_ended(row) && !self.ended_rows.contains(&row.id) {
                say(&draw::row_ended(number, shown.changes.len(), row));
                has_row_ended = true;
            }
        }
        if let Some(ledger) =
            view.ledger.as_ref().filter(|ledger| !has_row_ended && ledger.resolved > self.resolved_rows)
        {
            say(&format!("  ledger   {} of {}", ledger.resolved, ledger.total.max(ledger.expected.unwrap_or(0))));
        }
        done(view).filter(|step| !self.steps.contains(&step.id)).for_each(|step| say(&draw::step_done(&step.action)));
        *self = Self { call: self.call, ..Self::from_here(shown) };
    }
}

fn has_ended(row: &TableRow) -> bool {
    !matches!(row.status, None | Some(RowStatus::Pending | RowStatus::Acted))
}

fn done(view: &View) -> impl Iterator<Item = &StepCard> {
    view.card.iter().flat_map(|card| &card.steps).filter(|step| step.state == StepState::Done)
}
