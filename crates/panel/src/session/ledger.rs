//! The run's ledger: one row for each item that it works on.

use countersign_core::Row;
use countersign_core::review::LedgerView;
use countersign_messages::Request;
use leptos::prelude::*;

use super::OpenSession;
use crate::bridge::{ask, t, t_with};
use crate::paging::Paging;
use crate::widgets::{Button, Pager, Paragraph, ProgressBar, RowStatusBadge, Sheet, Span};

/// As many rows as come with the screen.
const PAGE_SIZE: usize = 50;

#[component]
pub(super) fn Ledger(session: OpenSession) -> impl IntoView {
    let has_ledger = move || session.screen.read().view.ledger.as_ref().is_some_and(|ledger| !ledger.in_table);
    view! { <Show when=has_ledger><LedgerSheet session /></Show> }
}

#[component]
fn LedgerSheet(session: OpenSession) -> impl IntoView {
    let ledger = session.select(|screen| screen.view.ledger.clone().unwrap_or_default());
    let wanted_row = RwSignal::new(0);
    let paging = Memo::new(move |_| Paging::new(ledger.read().total as usize, PAGE_SIZE, wanted_row.get()));
    let first_row = Memo::new(move |_| paging.get().first());
    let fetched_rows = fetch_later_page(session, first_row);
    let has_rows = move || ledger.read().total > 0;
    let table = move || {
        let LedgerView { columns, rows, .. } = ledger.get();
        let rows = if first_row.get() == 0 { rows } else { fetched_rows.get() };
        view! { <LedgerTable columns rows /> }
    };
    let export = move || session.download(Request::ExportLedger { session: session.id(), run: session.past_run });
    view! {
        <Sheet class="card ledger" title=t("ledger")>
            {move || view! { <LedgerProgress ledger=ledger.get() /> }}
            <div class="table" role="region" tabindex="0" aria-label=t("ledger")>
                <Show when=has_rows fallback=|| view! { <Paragraph class="muted" text=t("ledger_empty") /> }>
                    {table}
                </Show>
            </div>
            <Pager paging on_turn=move |first| wanted_row.set(first) />
            <Show when=has_rows><Button class="link" label=t("export_csv") on_click=export /></Show>
        </Sheet>
    }
    .into_any()
}

/// Keeps up with the page that starts at `first_row`, unless that is the first page.
fn fetch_later_page(session: OpenSession, first_row: Memo<usize>) -> RwSignal<Vec<Row>> {
    let fetched = RwSignal::new(Vec::new());
    Effect::new(move || {
        let from = first_row.get();
        if from == 0 {
            return;
        }
        // A row beyond the first page can change with no change to the ledger's summary.
        session.screen.track();
        let request = Request::Rows { session: session.id(), run: session.past_run, from, count: PAGE_SIZE };
        session.panel.spawn(async move {
            let rows = ask(request).await?;
            if first_row.try_get_untracked() == Some(from) {
                fetched.set(rows);
            }
            Ok(())
        });
    });
    fetched
}

#[component]
fn LedgerProgress(ledger: LedgerView) -> impl IntoView {
    let LedgerView { action, expected, total, resolved, .. } = ledger;
    let total = total.max(expected.unwrap_or_default());
    view! {
        <div class="spread">
            <Span class="subject" text=action />
            <Span class="muted" text=t_with("ledger_count", &[&resolved, &total]) />
        </div>
        <ProgressBar label=t("ledger") done={resolved as usize} total={total as usize} />
    }
    .into_any()
}

#[component]
fn LedgerTable(columns: Vec<String>, rows: Vec<Row>) -> impl IntoView {
    let body = rows.into_iter().map(|row| view! { <LedgerRow row columns=columns.clone() /> }).collect_view();
    let names = [t("row_item"), t("row_status")].into_iter().chain(columns);
    let head = names.map(|name| view! { <th scope="col"><bdi>{name}</bdi></th> }).collect_view();
    view! { <table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table> }
}

#[component]
fn LedgerRow(row: Row, columns: Vec<String>) -> impl IntoView {
    let Row { item, status, fields, .. } = row;
    let cell = |column: &String| {
        let value = fields.iter().find(|field| field.name == *column).map(|field| field.value.clone());
        view! { <td><bdi>{value}</bdi></td> }
    };
    view! {
        <tr>
            <td><bdi>{item}</bdi></td>
            <td><RowStatusBadge status /></td>
            {columns.iter().map(cell).collect_view()}
        </tr>
    }
    .into_any()
}
