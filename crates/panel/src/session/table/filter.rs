//! Finding rows in a long table, by their words or by what sets them apart.

use countersign_core::RowStatus;
use countersign_core::review::{Table, TableRow};
use leptos::prelude::*;

use super::edits::Edits;
use crate::bridge::t_with;
use crate::widgets::{Field, group, live, parts};

/// Rows that must not go unnoticed on a later page.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    With(RowStatus),
    TakesMore,
    Edited,
}

/// Each with its label and class.
const KINDS: [(Kind, &str, &str); 5] = [
    (Kind::With(RowStatus::Failed), "only_failed", "danger"),
    (Kind::With(RowStatus::Unknown), "only_unknown", "warning"),
    (Kind::With(RowStatus::Skipped), "only_skipped", "warning"),
    (Kind::TakesMore, "only_also", "danger"),
    (Kind::Edited, "only_edited", "info"),
];

impl Kind {
    fn includes(self, row: &TableRow, edits: Option<Edits>) -> bool {
        match self {
            Self::With(status) => row.status == Some(status),
            Self::TakesMore => !row.also.is_empty(),
            Self::Edited => edits.is_some_and(|edits| edits.is_changed(&row.id)),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Filter {
    words: RwSignal<String>,
    kind: RwSignal<Option<Kind>>,
}

impl Filter {
    pub(super) fn new() -> Self {
        Self { words: RwSignal::default(), kind: RwSignal::default() }
    }

    pub(super) fn track(self) {
        self.words.track();
        self.kind.track();
    }

    /// The positions of the rows that it finds.
    pub(super) fn apply(self, table: &Table, edits: Option<Edits>) -> Vec<usize> {
        let (words, kind) = (self.words.read().to_lowercase(), self.kind.get());
        let is_found = |row: &TableRow| {
            let text = if words.is_empty() { String::new() } else { text_of(row) };
            words.split_whitespace().all(|word| text.contains(word))
                && kind.is_none_or(|kind| kind.includes(row, edits))
        };
        // Edits are not followed, so that a row does not vanish while the person types in it.
        untrack(|| table.rows.iter().enumerate().filter(|(_, row)| is_found(row)).map(|(at, _)| at).collect())
    }

    pub(super) fn draw(self, table: Signal<Table>, edits: Option<Edits>) -> AnyView {
        let toggle = move |(kind, label, class): (Kind, &'static str, &'static str)| {
            let count = Memo::new(move |_| table.read().rows.iter().filter(|row| kind.includes(row, edits)).count());
            let is_on = move || self.kind.get() == Some(kind);
            let is_offered = Memo::new(move |_| count.get() > 0 || is_on());
            let draw = move || {
                view! {
                    <button
                        type="button"
                        class=class
                        aria-pressed=move || is_on().to_string()
                        on:click=move |_| self.kind.set((!is_on()).then_some(kind))
                    >
                        {move || t_with(label, &[&count.get()])}
                    </button>
                }
            };
            live(move || is_offered.get().then(draw))
        };
        let search = Field::new("table_filter").kind("search").hint("table_filter").bind(self.words);
        group("filter", parts![search, group("kinds", KINDS.map(toggle).into())])
    }
}

fn text_of(row: &TableRow) -> String {
    let cells = row.cells.iter().flat_map(|cell| [&cell.field, &cell.to].into_iter().chain(&cell.from));
    let texts = [&row.record, &row.action, &row.answer].into_iter().chain(&row.also).chain(cells);
    texts.map(String::as_str).collect::<Vec<_>>().join(" ").to_lowercase()
}
