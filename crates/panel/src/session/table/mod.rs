//! The table of changes: the head of the card, the progress of the run, the question about values, and the report.

mod cell;
mod edits;
mod filter;
mod filter_bar;
mod left_behind;
mod row;
#[cfg(test)]
mod samples;
mod tally;

use countersign_core::review::Table;
use leptos::prelude::*;

pub(super) use self::edits::EditsByTable;
use self::edits::TableEdits;
use self::filter::RowFilter;
use self::filter_bar::FilterBar;
pub(super) use self::left_behind::{EditsLeftBehind, UnsentEditsWarning};
use self::row::RecordRows;
use self::tally::Tally;
use crate::bridge::{focus, t};
use crate::paging::Paging;
use crate::widgets::{Keyed, Pager, Paragraph};

const PAGE_SIZE: usize = 20;
/// A table of up to this many rows is taken in at a glance, and needs no filter.
pub(super) const FEW_ROWS: usize = 6;

/// The edits to one table, inside the signal that holds those of every table.
#[derive(Clone, Copy)]
pub(super) struct EditsSignal {
    all: RwSignal<EditsByTable>,
    table_id: StoredValue<String>,
}

impl EditsSignal {
    pub(super) fn new(all: RwSignal<EditsByTable>, table_id: String) -> Self {
        Self { all, table_id: StoredValue::new(table_id) }
    }

    pub(super) fn with<T>(self, read: impl FnOnce(&TableEdits) -> T) -> T {
        read(self.all.read().of(&self.table_id.read_value()))
    }

    fn update(self, change: impl FnOnce(&mut TableEdits)) {
        self.all.write().change(&self.table_id.read_value(), change);
    }
}

/// The filter and the page stay as they are while `table` changes.
#[component]
pub(super) fn ChangeTable(
    #[prop(into)] table: Signal<Table>,
    /// With these, rows can be unticked and values typed in.
    #[prop(optional_no_strip)]
    edits: Option<EditsSignal>,
) -> impl IntoView {
    let filter = RwSignal::new(RowFilter::default());
    let found = Memo::new(move |_| {
        let (filter, table) = (filter.read(), table.read());
        match edits {
            // Untracked, so that a row does not vanish while the person types in it.
            Some(edits) => untrack(|| edits.with(|edits| filter.find(&table.rows, edits))),
            None => filter.find(&table.rows, &TableEdits::default()),
        }
    });
    let wanted_row = RwSignal::new(0);
    Effect::watch(move || filter.track(), move |(), _, _| wanted_row.set(0), false);
    let paging = Memo::new(move |_| Paging::new(found.read().len(), PAGE_SIZE, wanted_row.get()));
    let shown = move || {
        let rows = paging.get().rows();
        found.read().get(rows).unwrap_or_default().to_vec()
    };

    let is_long = move || table.read().rows.len() > FEW_ROWS;
    let has_cells = move || table.read().rows.iter().any(|row| !row.cells.is_empty());
    let turn_from_foot = move |first| {
        wanted_row.set(first);
        // The next page is read from its top.
        focus(".change-table:focus-within .pager select, .change-table .pager select");
    };

    view! {
        <div class="change-table">
            <div class="tally"><Tally table found edits /></div>
            <Show when=is_long><FilterBar table filter edits /></Show>
            <Pager paging on_turn=move |first| wanted_row.set(first) />
            <table aria-label=t("table_title")>
                <thead class:unseen=move || !has_cells()>
                    <tr>
                        <th scope="col" class="unseen">{t("table_record")}</th>
                        <th scope="col">{t("table_field")}</th>
                        <th scope="col">{t("table_from")}</th>
                        <th scope="col">{t("table_to")}</th>
                    </tr>
                </thead>
                <For each=shown key=|index| *index let:index>
                    <Keyed value=move || table.read().rows.get(index).cloned() let:row>
                        {row.map(|row| view! { <RecordRows row edits /> })}
                    </Keyed>
                </For>
            </table>
            <Pager paging on_turn=turn_from_foot />
            <div role="status">
                <Show when=move || found.read().is_empty()><Paragraph class="muted" text=t("nothing_found") /></Show>
            </div>
        </div>
    }
    .into_any()
}
