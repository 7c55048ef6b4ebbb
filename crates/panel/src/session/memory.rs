//! What the run remembers: its ledger and its scratchpad.

use countersign_core::review::LedgerView;
use countersign_core::{Fact, Row};
use countersign_messages::Request;
use leptos::prelude::*;

use super::Open;
use super::table::status_badge;
use crate::bridge::{ask, t, t_with};
use crate::widgets::{button, group, isolated, live, pager, pairs, paragraph, parts, progress, sheet, span};

/// As many as come with the screen.
const PAGE: usize = 50;

pub(super) fn scratchpad(open: Open) -> AnyView {
    let facts = open.part(|screen| screen.view.scratchpad.clone());
    let pair = |Fact { name, value }| (name, if String::is_empty(&value) { t("not_noted") } else { value });
    live(move || {
        let facts: Vec<_> = facts.get().into_iter().map(pair).collect();
        (!facts.is_empty()).then(|| sheet("card scratchpad", t("scratchpad"), vec![pairs(facts)]))
    })
}

pub(super) fn ledger(open: Open) -> AnyView {
    let ledger = open.part(|screen| screen.view.ledger.clone().filter(|ledger| !ledger.in_table));
    let exists = Memo::new(move |_| ledger.read().is_some());
    live(move || exists.get().then(|| untrack(|| ledger_sheet(open, ledger))))
}

fn ledger_sheet(open: Open, ledger: Memo<Option<LedgerView>>) -> AnyView {
    let total = Memo::new(move |_| ledger.read().as_ref().map_or(0, |ledger| ledger.total as usize));
    let wanted = RwSignal::new(0_usize);
    // The next run of a schedule starts with fewer rows.
    let from = Memo::new(move |_| wanted.get().min(total.get().saturating_sub(1) / PAGE * PAGE));
    let later_rows = RwSignal::new(Vec::<Row>::new());
    Effect::new(move || {
        let first = from.get();
        if first > 0 {
            // A row beyond the first page can change with no change to the ledger's summary.
            open.screen.track();
            let request = Request::Rows { session: open.id.get_value(), run: open.run, from: first, count: PAGE };
            open.panel.report(Box::pin(async move {
                let rows = ask(request).await?;
                if from.try_get_untracked() == Some(first) {
                    later_rows.set(rows);
                }
                Ok(())
            }));
        }
    });

    let tally = move || {
        let LedgerView { action, expected, total, resolved, .. } = ledger.get()?;
        let all = total.max(expected.unwrap_or_default());
        let count = span("muted", t_with("ledger_count", &[&resolved, &all]));
        let line = group("spread", parts![span("subject", action), count]);
        Some(parts![line, progress("ledger", resolved as usize, all as usize)].into_any())
    };
    let rows = live(move || {
        let LedgerView { columns, rows, .. } = ledger.get()?;
        let rows = if from.get() == 0 { rows } else { later_rows.get() };
        if total.get() == 0 { paragraph("muted", t("ledger_empty")) } else { Some(table(columns, rows)) }
    });
    let has_rows = Memo::new(move |_| total.get() > 0);
    let paged = Memo::new(move |_| total.get() > PAGE);
    let export = move || open.download(Request::ExportLedger { session: open.id.get_value(), run: open.run });
    let content = parts![
        live(tally),
        view! { <div class="table" role="region" tabindex="0" aria-label=t("ledger")>{rows}</div> },
        live(move || paged.get().then(|| pager(from.into(), total.into(), PAGE, move |to| wanted.set(to)))),
        live(move || has_rows.get().then(|| button("export_csv", "link", export))),
    ];
    sheet("card ledger", t("ledger"), content)
}

fn table(columns: Vec<String>, rows: Vec<Row>) -> AnyView {
    let row = |Row { item, status, fields, .. }| {
        let value = |name: &String| fields.iter().find(|field| field.name == *name).map(|field| field.value.clone());
        let values = columns.iter().map(|name| isolated(value(name).unwrap_or_default()));
        let cells = [isolated(item), status_badge(status)].into_iter().chain(values);
        view! { <tr>{cells.map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> }
    };
    let body = rows.into_iter().map(row).collect_view();
    let names = [t("row_item"), t("row_status")].into_iter().chain(columns);
    let head = names.map(|name| view! { <th scope="col">{isolated(name)}</th> }).collect_view();
    view! { <table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table> }.into_any()
}
