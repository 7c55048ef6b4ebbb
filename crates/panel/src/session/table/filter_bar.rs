//! The search box and the toggles above a long table.

use countersign_core::review::Table;
use leptos::prelude::*;

use super::EditsSignal;
use super::edits::TableEdits;
use super::filter::{RowFilter, RowKind};
use crate::bridge::{t, t_with};
use crate::widgets::{InputKind, TextField};

#[component]
pub(super) fn FilterBar(
    table: Signal<Table>,
    filter: RwSignal<RowFilter>,
    edits: Option<EditsSignal>,
) -> impl IntoView {
    view! {
        <div class="filter">
            <TextField
                label=t("table_filter")
                kind=InputKind::Search
                placeholder=t("table_filter")
                value=move || filter.read().query.clone()
                on_input=move |query| filter.update(|filter| filter.query = query)
            />
            <div class="kinds">{RowKind::ALL.map(|kind| view! { <KindToggle table filter edits kind /> })}</div>
        </div>
    }
    .into_any()
}

#[component]
fn KindToggle(
    table: Signal<Table>,
    filter: RwSignal<RowFilter>,
    edits: Option<EditsSignal>,
    kind: RowKind,
) -> impl IntoView {
    let count = Memo::new(move |_| match edits {
        Some(edits) => edits.with(|edits| kind.count(&table.read().rows, edits)),
        None => kind.count(&table.read().rows, &TableEdits::default()),
    });
    let is_on = move || filter.read().kind == Some(kind);
    let is_offered = move || count.get() > 0 || is_on();
    let toggle = move |_| {
        let chosen = if is_on() { None } else { Some(kind) };
        filter.write().kind = chosen;
    };
    let class = match kind {
        RowKind::Failed | RowKind::AffectsMore => "danger",
        RowKind::Unknown | RowKind::Skipped => "warning",
        RowKind::Edited => "info",
    };
    let label = move || match kind {
        RowKind::Failed => t_with("only_failed", &[&count.get()]),
        RowKind::Unknown => t_with("only_unknown", &[&count.get()]),
        RowKind::Skipped => t_with("only_skipped", &[&count.get()]),
        RowKind::AffectsMore => t_with("only_also", &[&count.get()]),
        RowKind::Edited => t_with("only_edited", &[&count.get()]),
    };
    view! {
        <Show when=is_offered>
            <button type="button" class=class aria-pressed=move || is_on().to_string() on:click=toggle>{label}</button>
        </Show>
    }
    .into_any()
}
