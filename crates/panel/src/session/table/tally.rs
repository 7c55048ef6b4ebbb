//! The line above the table: how many rows are ticked, or done.

use countersign_core::RowStatus;
use countersign_core::review::{Table, TableRow};
use leptos::prelude::*;

use super::EditsSignal;
use super::edits::is_pending;
use crate::bridge::{t, t_with};
use crate::widgets::{ProgressBar, Span};

/// `found` are the positions of the rows that the filter finds.
#[component]
pub(super) fn Tally(table: Signal<Table>, found: Memo<Vec<usize>>, edits: Option<EditsSignal>) -> impl IntoView {
    let total = Memo::new(move |_| table.read().rows.len());
    let done = Memo::new(move |_| count_done(&table.read().rows));
    move || match (edits, done.get(), total.get()) {
        (Some(_), _, 1) | (None, None, 1) => ().into_any(),
        (Some(edits), _, _) => view! { <TickAll table found edits /> }.into_any(),
        (None, None, total) => view! { <Span text=t_with("table_count", &[&total]) /> }.into_any(),
        (None, Some(done), total) => view! {
            <Span text=t_with("table_done", &[&done, &total]) />
            <ProgressBar label=t("table_title") done total />
        }
        .into_any(),
    }
}

/// `None` before a run has begun.
fn count_done(rows: &[TableRow]) -> Option<usize> {
    let has_begun = rows.iter().any(|row| row.status.is_some());
    has_begun.then(|| rows.iter().filter(|row| row.status == Some(RowStatus::Processed)).count())
}

/// It acts on every row that the filter finds, on whichever page.
#[component]
fn TickAll(table: Signal<Table>, found: Memo<Vec<usize>>, edits: EditsSignal) -> impl IntoView {
    let targets = Memo::new(move |_| {
        let (table, found) = (table.read(), found.read());
        found
            .iter()
            .filter_map(|index| table.rows.get(*index))
            .filter(|row| is_pending(row))
            .cloned()
            .collect::<Vec<_>>()
    });
    let ticked = Memo::new(move |_| edits.with(|edits| edits.count_ticked(&targets.read())));
    let are_all_ticked = move || ticked.get() > 0 && ticked.get() == targets.read().len();
    let are_some_ticked = move || ticked.get() > 0 && !are_all_ticked();
    let on_change = move |event| {
        let (rows, is_ticked) = (targets.get_untracked(), event_target_checked(&event));
        edits.update(|edits| {
            for row in &rows {
                edits.set_ticked(row, is_ticked);
            }
        });
    };
    let label =
        move || if found.read().len() < table.read().rows.len() { t("table_all_found") } else { t("table_all") };
    let count = move || {
        let rows = &table.read().rows;
        t_with("table_ticked", &[&edits.with(|edits| edits.count_ticked(rows)), &rows.len()])
    };
    view! {
        <label class="choice">
            <input
                type="checkbox"
                class="tick-all"
                prop:checked=are_all_ticked
                prop:indeterminate=are_some_ticked
                on:change=on_change
            />
            <span>{label}</span>
        </label>
        <span class="muted" role="status">{count}</span>
    }
    .into_any()
}
