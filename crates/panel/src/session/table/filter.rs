//! Finding rows in a long table, by their words or by what sets them apart.

use countersign_core::RowStatus;
use countersign_core::review::TableRow;

use super::edits::TableEdits;
use crate::search::has_all_words;

/// Rows that must not go unnoticed on a later page.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowKind {
    Failed,
    Unknown,
    Skipped,
    /// Other records go with it.
    AffectsMore,
    Edited,
}

impl RowKind {
    pub(super) const ALL: [Self; 5] = [Self::Failed, Self::Unknown, Self::Skipped, Self::AffectsMore, Self::Edited];

    pub(super) fn count(self, rows: &[TableRow], edits: &TableEdits) -> usize {
        rows.iter().filter(|row| self.includes(row, edits)).count()
    }

    fn includes(self, row: &TableRow, edits: &TableEdits) -> bool {
        match self {
            Self::Failed => row.status == Some(RowStatus::Failed),
            Self::Unknown => row.status == Some(RowStatus::Unknown),
            Self::Skipped => row.status == Some(RowStatus::Skipped),
            Self::AffectsMore => !row.also.is_empty(),
            Self::Edited => edits.is_edited(row),
        }
    }
}

#[derive(Default)]
pub(super) struct RowFilter {
    pub(super) query: String,
    pub(super) kind: Option<RowKind>,
}

impl RowFilter {
    /// The positions of the rows that match.
    pub(super) fn find(&self, rows: &[TableRow], edits: &TableEdits) -> Vec<usize> {
        let matches = |row: &TableRow| {
            self.kind.is_none_or(|kind| kind.includes(row, edits))
                && (self.query.is_empty() || has_all_words(&searchable_text(row), &self.query))
        };
        rows.iter().enumerate().filter(|(_, row)| matches(row)).map(|(index, _)| index).collect()
    }
}

fn searchable_text(row: &TableRow) -> String {
    let cells = row.cells.iter().flat_map(|cell| [&cell.field, &cell.to].into_iter().chain(&cell.from));
    let texts = [&row.record, &row.action, &row.answer].into_iter().chain(&row.also).chain(cells);
    texts.map(String::as_str).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::table::samples::row;

    fn find(query: &str, kind: Option<RowKind>) -> Vec<usize> {
        let rows = [
            TableRow { status: Some(RowStatus::Failed), ..row("Red lamp", "12") },
            TableRow { also: vec!["3 reviews".into()], ..row("Blue lamp", "15") },
            TableRow { status: Some(RowStatus::Failed), ..row("Desk", "80") },
        ];
        let mut edits = TableEdits::default();
        edits.set_ticked(&rows[2], false);
        RowFilter { query: query.into(), kind }.find(&rows, &edits)
    }

    #[test]
    fn words_are_found_in_any_column() {
        assert_eq!(find("", None), [0, 1, 2]);
        assert_eq!(find("LAMP 15", None), [1]);
        assert_eq!(find("reviews", None), [1]);
        assert_eq!(find("9.99 price save", None), [0, 1, 2]);
        assert!(find("chair", None).is_empty());
    }

    #[test]
    fn each_kind_finds_its_rows() {
        assert_eq!(find("", Some(RowKind::Failed)), [0, 2]);
        assert_eq!(find("", Some(RowKind::AffectsMore)), [1]);
        assert_eq!(find("", Some(RowKind::Edited)), [2]);
        assert!(find("", Some(RowKind::Skipped)).is_empty());
    }

    #[test]
    fn a_row_must_match_both_words_and_kind() {
        assert_eq!(find("lamp", Some(RowKind::Failed)), [0]);
    }
}
