//! One record's lines in the table.

use countersign_core::RowStatus;
use countersign_core::review::TableRow;
use leptos::prelude::*;

use super::cell::cells;
use super::edits::{Edits, is_open};
use crate::bridge::t;
use crate::widgets::{brief_lines, group, isolated, lines, paragraph, parts, span};

pub(crate) fn status_badge(status: RowStatus) -> AnyView {
    let (label, class) = match status {
        RowStatus::Pending => ("row_pending", "badge"),
        RowStatus::Acted => ("row_acted", "badge info"),
        RowStatus::Processed => ("call_done", "badge good"),
        RowStatus::Skipped => ("row_skipped", "badge warning"),
        RowStatus::Failed => ("call_failed", "badge danger"),
        RowStatus::Unknown => ("call_unknown", "badge warning"),
    };
    span(class, t(label))
}

/// A row group: the record heads a line for each field, and one for what else there is to say.
pub(super) fn row(row: TableRow, edits: Option<Edits>) -> AnyView {
    let edits = edits.filter(|_| is_open(&row));
    let stored = StoredValue::new(row.clone());
    let kept = Memo::new(move |_| edits.is_none_or(|edits| edits.is_kept(&stored.read_value().id)));

    let mut lines: Vec<_> = row.cells.iter().map(|cell| cells(stored, cell.clone(), edits, kept)).collect();
    lines.extend(notes(&row).map(|notes| view! { <td colspan="3" class="remarks">{notes}</td> }.into_any()));
    let mut head = Some(head(stored, edits, kept, lines.len().max(1)));
    if lines.is_empty() {
        lines.push(().into_any());
    }
    let lines = lines.into_iter().map(|line| view! { <tr>{head.take()}{line}</tr> }).collect_view();
    let class = move || match stored.read_value().status {
        _ if !kept.get() => "change unticked",
        Some(RowStatus::Failed) => "change flagged danger",
        Some(RowStatus::Skipped | RowStatus::Unknown) => "change flagged warning",
        _ => "change",
    };
    view! { <tbody class=class>{lines}</tbody> }.into_any()
}

fn head(stored: StoredValue<TableRow>, edits: Option<Edits>, kept: Memo<bool>, lines: usize) -> AnyView {
    let TableRow { record, action, cells, status, .. } = stored.get_value();
    let name = span("record-name", record);
    let name = match edits {
        None => name,
        Some(edits) => {
            let set = move |event| edits.set_kept(&[stored.get_value()], event_target_checked(&event));
            let tick = view! { <input type="checkbox" class="tick" prop:checked=kept on:change=set /> };
            view! { <label class="choice">{tick}{name}</label> }.into_any()
        }
    };
    // With no cells, the action is all that the row says.
    let action = span(if cells.is_empty() { "row-action alone" } else { "row-action" }, action);
    let status = status.filter(|_| edits.is_none()).map(status_badge);
    view! { <th scope="rowgroup" rowspan=lines class="record">{parts![name, " ", action, " ", status]}</th> }.into_any()
}

fn notes(row: &TableRow) -> Option<Vec<AnyView>> {
    if row.also.is_empty() && row.answer.is_empty() && row.sent.is_empty() {
        return None;
    }
    let also = brief_lines(row.also.clone()).map(|items| {
        let title = view! { <strong>{isolated(t("table_also"))}</strong> };
        group("also callout danger", parts![title, items])
    });
    Some(parts![also, paragraph("answer", row.answer.clone()), lines("sent", row.sent.clone())])
}
