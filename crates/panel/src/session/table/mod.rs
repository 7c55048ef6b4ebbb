//! The table of changes: the head of the card, the progress of the run, the question of values, and the report.

mod cell;
mod edits;
mod filter;
mod leftovers;
mod row;

use countersign_core::RowStatus;
use countersign_core::review::{Table, TableRow};
use leptos::prelude::*;

pub(super) use self::edits::{EditStore, Edits};
use self::filter::Filter;
pub(super) use self::leftovers::{leftovers, revision_warning};
pub(super) use self::row::status_badge;
use crate::bridge::{focus, t, t_with};
use crate::widgets::{announced, fresh, group, live, pager, paragraph, parts, progress, span};

/// How many rows are drawn at a time.
const PAGE: usize = 20;
/// A table of up to this many rows is taken in at a glance, and needs no filter.
pub(super) const FEW_ROWS: usize = 6;

/// With `edits`, rows can be unticked and values typed in. The filter and the page stay put while `table` changes.
pub(super) fn table(table: Signal<Table>, edits: Option<Edits>) -> AnyView {
    let filter = Filter::new();
    let found = Memo::new(move |_| filter.apply(&table.read(), edits));
    let count = Memo::new(move |_| found.read().len());
    let wanted = RwSignal::new(0);
    Effect::watch(move || filter.track(), move |(), _, _| wanted.set(0), false);
    let first = Memo::new(move |_| wanted.get().min(count.get().saturating_sub(1) / PAGE * PAGE));
    let shown = Memo::new(move |_| found.read().iter().skip(first.get()).take(PAGE).copied().collect::<Vec<_>>());
    let is_long = Memo::new(move |_| table.read().rows.len() > FEW_ROWS);
    let is_paged = Memo::new(move |_| count.get() > PAGE);

    let pages = move |is_at_foot: bool| {
        let turn = move |to| {
            wanted.set(to);
            // The next page is read from its top.
            if is_at_foot {
                focus(".change-table:focus-within .pager select, .change-table .pager select");
            }
        };
        live(move || is_paged.get().then(|| pager(first.into(), count.into(), PAGE, turn)))
    };
    let nothing = move || paragraph("muted", t("nothing_found")).filter(|_| count.get() == 0);
    let content = parts![
        summary(table, found, edits),
        live(move || is_long.get().then(|| filter.draw(table, edits))),
        pages(false),
        grid(table, shown, edits),
        pages(true),
        announced("status", "", live(nothing)),
    ];
    group("change-table", content)
}

/// `shown` are the positions of the rows to draw.
fn grid(table: Signal<Table>, shown: Memo<Vec<usize>>, edits: Option<Edits>) -> AnyView {
    let row_at = move |at: usize| {
        let row = Memo::new(move |_| table.read().rows.get(at).cloned());
        live(move || row.get().map(|row| fresh(move || row::row(row.clone(), edits))))
    };
    let rows = live(move || shown.get().into_iter().map(row_at).collect::<Vec<_>>());
    let has_cells = move || table.read().rows.iter().any(|row| !row.cells.is_empty());
    view! {
        <table aria-label=t("table_title")>
            <thead class=move || if has_cells() { "" } else { "unseen" }>
                <tr>
                    <th scope="col" class="unseen">{t("table_record")}</th>
                    <th scope="col">{t("table_field")}</th>
                    <th scope="col">{t("table_from")}</th>
                    <th scope="col">{t("table_to")}</th>
                </tr>
            </thead>
            {rows}
        </table>
    }
    .into_any()
}

fn summary(table: Signal<Table>, found: Memo<Vec<usize>>, edits: Option<Edits>) -> AnyView {
    let counts = Memo::new(move |_| {
        let rows = &table.read().rows;
        let done = rows.iter().filter(|row| row.status == Some(RowStatus::Processed)).count();
        (rows.iter().any(|row| row.status.is_some()).then_some(done), rows.len())
    });
    let tally = move || match (edits, counts.get()) {
        (Some(_), (_, 1)) | (None, (None, 1)) => None,
        (Some(edits), _) => Some(tick_all(table, found, edits)),
        (None, (None, all)) => Some(span("", t_with("table_count", &[&all]))),
        (None, (Some(done), all)) => {
            Some(parts![span("", t_with("table_done", &[&done, &all])), progress("table_title", done, all)].into_any())
        }
    };
    group("tally", vec![live(tally)])
}

/// It acts on every row that the filter finds, on whichever page.
fn tick_all(table: Signal<Table>, found: Memo<Vec<usize>>, edits: Edits) -> AnyView {
    let targets = move || {
        let (table, found) = (table.read(), found.read());
        let rows = found.iter().filter_map(|at| table.rows.get(*at));
        rows.filter(|row| edits::is_open(row)).cloned().collect::<Vec<TableRow>>()
    };
    let ticks = Memo::new(move |_| {
        let rows = targets();
        (edits.count_kept(&rows), rows.len())
    });
    let is_filtered = move || found.read().len() < table.read().rows.len();
    let count = move || {
        let rows = &table.read().rows;
        t_with("table_ticked", &[&edits.count_kept(rows), &rows.len()])
    };
    view! {
        <label class="choice">
            <input
                type="checkbox"
                class="tick-all"
                prop:checked=move || ticks.with(|(kept, all)| kept == all && *all > 0)
                prop:indeterminate=move || ticks.with(|(kept, all)| kept < all && *kept > 0)
                on:change=move |event| edits.set_kept(&untrack(targets), event_target_checked(&event))
            />
            <span>{move || t(if is_filtered() { "table_all_found" } else { "table_all" })}</span>
        </label>
        <span class="muted" role="status">{count}</span>
    }
    .into_any()
}
