//! The rows that the person unticked and the values that they typed, until they are sent.
//!
//! These types are saved as drafts, so their JSON must not change.

use std::collections::BTreeMap;

use countersign_core::RowStatus;
use countersign_core::plan::RowEdit;
use countersign_core::review::{Cell, TableRow};
use serde::{Deserialize, Serialize};

/// A table's id is the revision or the question that it belongs to. Only tables with edits have an entry.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct EditsByTable(BTreeMap<String, TableEdits>);

/// By the row's id. Only rows that differ from what was proposed have an entry.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct TableEdits(BTreeMap<String, EditedRow>);

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct EditedRow {
    /// The record and the action say which row it was, once its revision is replaced.
    record: String,
    action: String,
    unticked: bool,
    /// By the cell's id.
    values: BTreeMap<String, String>,
}

/// An edit to an earlier revision that the present one does not have.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum LostEdit {
    Unticked { record: String },
    Typed { record: String, cell_id: String, text: String },
}

/// Whether a row's turn has yet to come. A new revision can inherit rows that are settled.
pub(super) fn is_pending(row: &TableRow) -> bool {
    matches!(row.status, None | Some(RowStatus::Pending))
}

/// What a cell's box holds before the person types. A limit in words is not a value to start from.
pub(super) fn proposed_text(cell: &Cell) -> &str {
    if cell.exact { &cell.to } else { "" }
}

impl EditsByTable {
    pub(crate) fn of(&self, table_id: &str) -> &TableEdits {
        static NO_EDITS: TableEdits = TableEdits(BTreeMap::new());
        self.0.get(table_id).unwrap_or(&NO_EDITS)
    }

    pub(super) fn change(&mut self, table_id: &str, change: impl FnOnce(&mut TableEdits)) {
        change(self.0.entry(table_id.to_owned()).or_default());
        self.0.retain(|_, edits| !edits.is_empty());
    }

    pub(super) fn keep_only(&mut self, table_id: &str) {
        self.0.retain(|id, _| id == table_id);
    }

    /// The edits to other tables that `rows`, which are those of `table_id`, do not reflect.
    pub(super) fn lost_in(&self, table_id: &str, rows: &[TableRow]) -> Vec<LostEdit> {
        let others = self.0.iter().filter(|(id, _)| *id != table_id);
        others.flat_map(|(_, edits)| edits.0.values()).flat_map(|edited| edited.lost_in(rows)).collect()
    }
}

impl TableEdits {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn is_edited(&self, row: &TableRow) -> bool {
        self.0.contains_key(&row.id)
    }

    pub(super) fn is_ticked(&self, row: &TableRow) -> bool {
        self.0.get(&row.id).is_none_or(|edited| !edited.unticked)
    }

    pub(crate) fn count_ticked(&self, rows: &[TableRow]) -> usize {
        rows.iter().filter(|row| self.is_ticked(row)).count()
    }

    pub(super) fn typed(&self, row: &TableRow, cell: &Cell) -> Option<String> {
        self.0.get(&row.id)?.values.get(&cell.id).cloned()
    }

    pub(super) fn set_ticked(&mut self, row: &TableRow, is_ticked: bool) {
        self.change(row, |edited| edited.unticked = !is_ticked);
    }

    pub(super) fn set_value(&mut self, row: &TableRow, cell: &Cell, text: &str) {
        self.change(row, |edited| {
            if text == proposed_text(cell) {
                edited.values.remove(&cell.id);
            } else {
                edited.values.insert(cell.id.clone(), text.to_owned());
            }
        });
    }

    fn change(&mut self, row: &TableRow, change: impl FnOnce(&mut EditedRow)) {
        let mut edited = self.0.remove(&row.id).unwrap_or_default();
        edited.record.clone_from(&row.record);
        edited.action.clone_from(&row.action);
        change(&mut edited);
        if edited.unticked || !edited.values.is_empty() {
            self.0.insert(row.id.clone(), edited);
        }
    }

    /// What was typed in a row that is unticked is not sent.
    pub(crate) fn to_send(&self) -> Vec<RowEdit> {
        let to_send = |(id, edited): (&String, &EditedRow)| RowEdit {
            id: id.clone(),
            keep: !edited.unticked,
            values: if edited.unticked { BTreeMap::new() } else { edited.values.clone() },
        };
        self.0.iter().map(to_send).collect()
    }
}

impl EditedRow {
    fn lost_in(&self, rows: &[TableRow]) -> Vec<LostEdit> {
        let same_rows: Vec<_> =
            rows.iter().filter(|row| row.record == self.record && row.action == self.action).collect();
        let mut lost = Vec::new();
        if self.unticked {
            if !same_rows.is_empty() {
                lost.push(LostEdit::Unticked { record: self.record.clone() });
            }
            return lost;
        }
        for (cell_id, text) in &self.values {
            if !same_rows.iter().flat_map(|row| &row.cells).any(|cell| cell.id == *cell_id && cell.to == *text) {
                lost.push(LostEdit::Typed {
                    record: self.record.clone(),
                    cell_id: cell_id.clone(),
                    text: text.clone(),
                });
            }
        }
        lost
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::table::samples::row;

    #[test]
    fn undoing_every_edit_leaves_nothing_to_save() {
        let (lamp, mut all) = (row("Lamp", "12"), EditsByTable::default());
        all.change("first", |edits| edits.set_value(&lamp, &lamp.cells[0], "15"));
        all.change("first", |edits| edits.set_ticked(&lamp, false));
        assert!(all.of("first").is_edited(&lamp));
        assert!(!all.of("second").is_edited(&lamp));
        all.change("first", |edits| edits.set_value(&lamp, &lamp.cells[0], "12"));
        all.change("first", |edits| edits.set_ticked(&lamp, true));
        assert_eq!(all, EditsByTable::default());
    }

    #[test]
    fn a_value_in_an_unticked_row_is_kept_but_not_sent() {
        let (lamp, mut edits) = (row("Lamp", "12"), TableEdits::default());
        edits.set_value(&lamp, &lamp.cells[0], "15");
        edits.set_ticked(&lamp, false);
        assert_eq!(edits.count_ticked(&[lamp.clone(), row("Desk", "80")]), 1);
        assert_eq!(edits.to_send(), [RowEdit { id: "Lamp".into(), keep: false, values: BTreeMap::new() }]);
        edits.set_ticked(&lamp, true);
        let values = [("price".into(), "15".into())].into();
        assert_eq!(edits.to_send(), [RowEdit { id: "Lamp".into(), keep: true, values }]);
    }

    #[test]
    fn emptying_a_value_is_an_edit_but_emptying_a_limit_is_not() {
        let (mut lamp, mut edits) = (row("Lamp", "at most 12"), TableEdits::default());
        edits.set_value(&lamp, &lamp.cells[0], "");
        assert_eq!(edits.typed(&lamp, &lamp.cells[0]).as_deref(), Some(""));
        lamp.cells[0].exact = false;
        edits.set_value(&lamp, &lamp.cells[0], "");
        assert!(edits.is_empty());
    }

    #[test]
    fn an_edit_is_lost_unless_the_new_revision_has_it() {
        let (lamp, desk, mut all) = (row("Lamp", "12"), row("Desk", "80"), EditsByTable::default());
        all.change("first", |edits| edits.set_value(&lamp, &lamp.cells[0], "15"));
        all.change("first", |edits| edits.set_ticked(&desk, false));
        let unchanged = [lamp, desk];
        let lost = [
            LostEdit::Unticked { record: "Desk".into() },
            LostEdit::Typed { record: "Lamp".into(), cell_id: "price".into(), text: "15".into() },
        ];
        assert_eq!(all.lost_in("second", &unchanged), lost);
        assert_eq!(all.lost_in("second", &[row("Lamp", "15")]), []);
        assert_eq!(all.lost_in("first", &unchanged), []);
        all.keep_only("second");
        assert_eq!(all.lost_in("second", &unchanged), []);
    }
}
