//! The rows that the person unticked and the values that they typed, until they are sent.

use std::collections::BTreeMap;

use countersign_core::RowStatus;
use countersign_core::plan::RowEdit;
use countersign_core::review::{Cell, TableRow};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

/// The drafts of each table, by the revision or the question that it belongs to, and then by the row's id.
pub(crate) type EditStore = RwSignal<BTreeMap<String, BTreeMap<String, RowDraft>>>;

/// A row that differs from what was proposed.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RowDraft {
    /// The record and the action say which row it was, once its revision is replaced.
    pub(super) record: String,
    pub(super) action: String,
    pub(super) unticked: bool,
    /// By the cell's id.
    pub(super) values: BTreeMap<String, String>,
}

/// The edits to one table.
#[derive(Clone, Copy)]
pub(crate) struct Edits {
    store: EditStore,
    owner: StoredValue<String>,
}

/// Whether a row's turn has yet to come. A new revision can inherit rows that are settled.
pub(super) fn is_open(row: &TableRow) -> bool {
    matches!(row.status, None | Some(RowStatus::Pending))
}

/// What a cell's box holds before the person types. A limit in words is not a value to start from.
pub(super) fn proposed(cell: &Cell) -> &str {
    if cell.exact { &cell.to } else { "" }
}

impl Edits {
    /// `owner` is the revision or the question.
    pub(crate) fn new(store: EditStore, owner: String) -> Self {
        Self { store, owner: StoredValue::new(owner) }
    }

    fn with_draft<T>(self, row: &str, look: impl FnOnce(&RowDraft) -> T) -> Option<T> {
        self.store.read().get(&*self.owner.read_value())?.get(row).map(look)
    }

    pub(super) fn is_changed(self, row: &str) -> bool {
        self.with_draft(row, |_| ()).is_some()
    }

    pub(super) fn is_kept(self, row: &str) -> bool {
        self.with_draft(row, |draft| draft.unticked) != Some(true)
    }

    pub(crate) fn count_kept(self, rows: &[TableRow]) -> usize {
        rows.iter().filter(|row| self.is_kept(&row.id)).count()
    }

    pub(super) fn typed(self, row: &str, cell: &str) -> Option<String> {
        self.with_draft(row, |draft| draft.values.get(cell).cloned())?
    }

    pub(super) fn set_kept(self, rows: &[TableRow], keep: bool) {
        self.change(rows, &|draft| draft.unticked = !keep);
    }

    pub(super) fn set_value(self, row: &TableRow, cell: &Cell, text: &str) {
        self.change(std::slice::from_ref(row), &|draft| {
            if text == proposed(cell) {
                draft.values.remove(&cell.id);
            } else {
                draft.values.insert(cell.id.clone(), text.to_owned());
            }
        });
    }

    fn change(self, rows: &[TableRow], change: &dyn Fn(&mut RowDraft)) {
        let mut store = self.store.write();
        let drafts = store.entry(self.owner.get_value()).or_default();
        for row in rows {
            let draft = drafts.entry(row.id.clone()).or_default();
            draft.record.clone_from(&row.record);
            draft.action.clone_from(&row.action);
            change(draft);
        }
        drafts.retain(|_, draft| draft.unticked || !draft.values.is_empty());
        store.retain(|_, drafts| !drafts.is_empty());
    }

    /// What was typed in a row that is unticked stays behind.
    pub(crate) fn to_send(self) -> Vec<RowEdit> {
        let edit = |(id, draft): (&String, &RowDraft)| RowEdit {
            id: id.clone(),
            keep: !draft.unticked,
            values: if draft.unticked { BTreeMap::new() } else { draft.values.clone() },
        };
        self.store.read_untracked().get(&*self.owner.read_value()).into_iter().flatten().map(edit).collect()
    }
}
