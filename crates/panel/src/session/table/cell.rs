//! One field's line in the table: its name, its value now, and the value that it will get.

use countersign_core::review::{Cell, TableRow};
use leptos::ev::KeyboardEvent;
use leptos::html::Textarea;
use leptos::prelude::*;

use super::EditsSignal;
use super::edits::proposed_text;
use crate::bridge::{t, t_with};
use crate::widgets::{IconButton, Span, is_plain_enter};

/// About two lines of a column. Anything longer gets the table's whole width.
const SHORT_CHARACTERS: usize = 24;

fn is_long(text: &str) -> bool {
    text.contains('\n') || text.chars().count() > SHORT_CHARACTERS
}

#[component]
pub(super) fn FieldCells(
    row: StoredValue<TableRow>,
    cell: Cell,
    edits: Option<EditsSignal>,
    is_ticked: Memo<bool>,
) -> impl IntoView {
    let Cell { field, from, to, exact, editable, .. } = cell.clone();
    let cell = StoredValue::new(cell);
    let edits = if editable { edits } else { None };
    let typed = Memo::new(move |_| edits?.with(|edits| edits.typed(&row.read_value(), &cell.read_value())));
    let starts_long = is_long(&field) || is_long(&to) || from.as_deref().is_some_and(is_long);
    let needs_full_width = move || starts_long || typed.read().as_deref().is_some_and(is_long);

    let old_value = match from {
        Some(text) => view! { <ExactValue text /> }.into_any(),
        None => view! { <Span class="unseen" text=t("value_unknown") /> }.into_any(),
    };
    let new_value = match edits {
        Some(edits) => view! { <ValueEditor row cell edits typed is_ticked /> }.into_any(),
        None if exact => view! { <ExactValue text=to /> }.into_any(),
        None => view! { <Span class="limit" text=to /> }.into_any(),
    };
    view! {
        <th scope="row" class="field-name"><bdi>{field}</bdi></th>
        <td class="from">{old_value}</td>
        <td class="to" class:long=needs_full_width>{new_value}</td>
    }
    .into_any()
}

#[component]
fn ExactValue(text: String) -> impl IntoView {
    let (class, text) = if text.is_empty() { ("limit", t("value_empty")) } else { ("value", text) };
    view! { <Span class text /> }
}

#[component]
fn ValueEditor(
    row: StoredValue<TableRow>,
    cell: StoredValue<Cell>,
    edits: EditsSignal,
    /// `None` while the value is the proposed one.
    typed: Memo<Option<String>>,
    is_ticked: Memo<bool>,
) -> impl IntoView {
    let Cell { field, from, to, exact, .. } = cell.get_value();
    let label = t_with("value_of", &[&field, &row.read_value().record]);
    let undo_label = t_with("undo_named", &[&label]);
    let is_multiline = to.contains('\n') || from.is_some_and(|from| from.contains('\n'));
    let placeholder = StoredValue::new(if exact { t("value_empty") } else { to });
    let textarea = NodeRef::<Textarea>::new();

    let is_edited = move || typed.read().is_some();
    let text = move || typed.get().unwrap_or_else(|| proposed_text(&cell.read_value()).to_owned());
    // The styles size the box by a hidden copy of its text, since Firefox has no `field-sizing`.
    let sizing_text = move || if text().is_empty() { placeholder.get_value() } else { text() };
    let set_text = move |text: &str| edits.update(|edits| edits.set_value(&row.read_value(), &cell.read_value(), text));
    // Most fields hold one line, and would refuse a value with a stray line break. Shift and Enter still makes one.
    let on_keydown = move |event: KeyboardEvent| {
        if is_plain_enter(&event) && !is_multiline {
            event.prevent_default();
        }
    };
    let undo = move || {
        set_text(proposed_text(&cell.get_value()));
        // The button that has the focus is about to go.
        if let Some(textarea) = textarea.get_untracked() {
            let _ = textarea.focus();
        }
    };
    view! {
        <div class="growing" class:edited=is_edited data-text=sizing_text>
            <textarea
                node_ref=textarea
                rows="1"
                dir="auto"
                aria-label=label
                placeholder=placeholder.get_value()
                disabled=move || !is_ticked.get()
                prop:value=text
                on:input=move |event| set_text(&event_target_value(&event))
                on:keydown=on_keydown
            />
        </div>
        <Show when=move || is_edited() && is_ticked.get()>
            <IconButton class="icon undo" label=undo_label.clone() on_click=undo />
        </Show>
    }
    .into_any()
}
