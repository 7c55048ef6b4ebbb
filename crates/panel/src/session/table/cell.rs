//! One field's line in the table: its name, its value now, and the value that it will get.

use countersign_core::review::{Cell, TableRow};
use leptos::ev::KeyboardEvent;
use leptos::html::Textarea;
use leptos::prelude::*;

use super::edits::{Edits, proposed};
use crate::bridge::{t, t_with};
use crate::widgets::{icon_button, isolated, live, parts, span};

/// About two lines of a column. Anything longer gets the table's whole width.
const SHORT_CHARACTERS: usize = 24;

fn is_long(text: &str) -> bool {
    text.contains('\n') || text.chars().count() > SHORT_CHARACTERS
}

/// `kept` is the row's tick.
pub(super) fn cells(row: StoredValue<TableRow>, cell: Cell, edits: Option<Edits>, kept: Memo<bool>) -> AnyView {
    let edits = edits.filter(|_| cell.editable);
    let id = cell.id.clone();
    let typed = Memo::new(move |_| edits?.typed(&row.read_value().id, &id));
    let starts_long = [&cell.field, &cell.to].into_iter().chain(&cell.from).any(|text| is_long(text));
    let class = move || if starts_long || typed.read().as_deref().is_some_and(is_long) { "to long" } else { "to" };
    let (field, from) = (isolated(cell.field.clone()), cell.from.clone().map(value));
    let to = match edits {
        Some(edits) => editor(row, cell, edits, typed, kept),
        None if cell.exact => value(cell.to),
        None => span("limit", cell.to),
    };
    view! {
        <th scope="row" class="field-name">{field}</th>
        <td class="from">{from.unwrap_or_else(|| span("unseen", t("value_unknown")))}</td>
        <td class=class>{to}</td>
    }
    .into_any()
}

fn value(text: String) -> AnyView {
    if text.is_empty() { span("limit", t("value_empty")) } else { span("value", text) }
}

fn editor(
    row: StoredValue<TableRow>,
    cell: Cell,
    edits: Edits,
    typed: Memo<Option<String>>,
    kept: Memo<bool>,
) -> AnyView {
    let name = t_with("value_of", &[&cell.field, &row.read_value().record]);
    let undo_name = t_with("undo_named", &[&name]);
    let hint = if cell.exact { t("value_empty") } else { cell.to.clone() };
    let has_lines = [&cell.to].into_iter().chain(&cell.from).any(|text| text.contains('\n'));
    let cell = StoredValue::new(cell);
    let text = move || typed.get().unwrap_or_else(|| proposed(&cell.read_value()).to_owned());
    let set = move |text: &str| edits.set_value(&row.read_value(), &cell.read_value(), text);
    // Most fields hold one line, and would refuse a value with a stray line break. Shift and Enter still makes one.
    let keep_to_one_line = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.shift_key() && !event.is_composing() && !has_lines {
            event.prevent_default();
        }
    };
    let is_edited = Memo::new(move |_| typed.read().is_some());
    let element = NodeRef::<Textarea>::new();
    let restore = move || {
        set(proposed(&cell.read_value()));
        // The button is about to go.
        element.get_untracked().map(|element| element.focus());
    };
    let undo = live(move || {
        (is_edited.get() && kept.get()).then(|| icon_button(undo_name.clone(), "icon undo", Box::new(restore)))
    });
    // The styles size the box by a hidden copy of its text, since Firefox has no `field-sizing`.
    let copy = {
        let hint = hint.clone();
        move || Some(text()).filter(|text| !text.is_empty()).unwrap_or_else(|| hint.clone())
    };
    let input = view! {
        <textarea
            node_ref=element
            rows="1"
            dir="auto"
            aria-label=name
            placeholder=hint
            disabled=move || !kept.get()
            prop:value=text
            on:input=move |event| set(&event_target_value(&event))
            on:keydown=keep_to_one_line
        />
    };
    let class = move || if is_edited.get() { "growing edited" } else { "growing" };
    parts![view! { <div class=class data-text=copy>{input}</div> }, undo].into_any()
}
