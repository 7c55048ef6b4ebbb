//! One record's lines in the table.

use countersign_core::RowStatus;
use countersign_core::review::TableRow;
use leptos::prelude::*;

use super::EditsSignal;
use super::cell::FieldCells;
use super::edits::is_pending;
use crate::bridge::t;
use crate::widgets::{FoldedList, Paragraph, RowStatusBadge, Span, TextList};

/// A row group: the record heads a line for each field, and one for its remarks.
#[component]
pub(super) fn RecordRows(row: TableRow, edits: Option<EditsSignal>) -> impl IntoView {
    let edits = if is_pending(&row) { edits } else { None };
    let TableRow { cells, also, answer, sent, status, .. } = row.clone();
    let row = StoredValue::new(row);
    let is_ticked =
        Memo::new(move |_| edits.is_none_or(|edits| edits.with(|edits| edits.is_ticked(&row.read_value()))));

    let mut lines = Vec::new();
    for cell in cells {
        lines.push(view! { <FieldCells row cell edits is_ticked /> }.into_any());
    }
    if !also.is_empty() || !answer.is_empty() || !sent.is_empty() {
        lines.push(view! { <Remarks also answer sent /> }.into_any());
    }
    let line_count = lines.len().max(1);
    let mut lines = lines.into_iter();
    let first_line = lines.next();

    let class = move || match status {
        _ if !is_ticked.get() => "change unticked",
        Some(RowStatus::Failed) => "change flagged danger",
        Some(RowStatus::Skipped | RowStatus::Unknown) => "change flagged warning",
        _ => "change",
    };
    view! {
        <tbody class=class>
            <tr><RecordHeader row edits is_ticked line_count />{first_line}</tr>
            {lines.map(|line| view! { <tr>{line}</tr> }).collect_view()}
        </tbody>
    }
    .into_any()
}

#[component]
fn RecordHeader(
    row: StoredValue<TableRow>,
    edits: Option<EditsSignal>,
    is_ticked: Memo<bool>,
    line_count: usize,
) -> impl IntoView {
    let TableRow { record, action, cells, status, .. } = row.get_value();
    let name = view! { <Span class="record-name" text=record /> };
    let name = match edits {
        None => name.into_any(),
        Some(edits) => {
            let on_change =
                move |event| edits.update(|edits| edits.set_ticked(&row.read_value(), event_target_checked(&event)));
            view! {
                <label class="choice">
                    <input type="checkbox" class="tick" prop:checked=is_ticked on:change=on_change />
                    {name}
                </label>
            }
            .into_any()
        }
    };
    // With no cells, the action is all that the row says.
    let action_class = if cells.is_empty() { "row-action alone" } else { "row-action" };
    let status = if edits.is_none() { status } else { None };
    view! {
        <th scope="rowgroup" rowspan=line_count class="record">
            {name}
            " "
            <Span class=action_class text=action />
            " "
            {status.map(|status| view! { <RowStatusBadge status /> })}
        </th>
    }
    .into_any()
}

/// What else goes with the record, what the site answered, and what was sent.
#[component]
fn Remarks(also: Vec<String>, answer: String, sent: Vec<String>) -> impl IntoView {
    view! {
        <td colspan="3" class="remarks">
            {(!also.is_empty()).then(|| view! {
                <div class="also callout danger">
                    <strong><bdi>{t("table_also")}</bdi></strong>
                    <FoldedList items=also />
                </div>
            })}
            <Paragraph class="answer" text=answer />
            <TextList class="sent" items=sent />
        </td>
    }
    .into_any()
}
