//! Past sessions.

mod row;

use countersign_messages::{HistoryRow, Request};
use leptos::prelude::*;

pub(crate) use self::row::SessionRow;
use self::row::session_name;
use crate::bridge::{ask, focus, t, t_with};
use crate::drafts::delete_session_drafts;
use crate::search::has_all_words;
use crate::state::Panel;
use crate::widgets::{Button, Confirm, Heading, IconButton, InputKind, Keyed, Paragraph, TextField};

/// How many more rows are drawn at a time.
const BATCH: usize = 50;

#[component]
pub(crate) fn HistoryPage(panel: Panel) -> impl IntoView {
    let sessions = panel.load::<Vec<HistoryRow>>(Request::History);
    let query = RwSignal::new(String::new());
    let shown_count = RwSignal::new(BATCH);
    let found = Memo::new(move |_| {
        let query = query.read();
        let matches =
            |row: &&HistoryRow| has_all_words(&format!("{} {}", session_name(row), row.summary.request), &query);
        sessions.read().iter().flatten().filter(matches).cloned().collect::<Vec<_>>()
    });
    let shown = move || found.read().iter().take(shown_count.get()).cloned().collect::<Vec<_>>();
    let is_loaded = move || sessions.read().is_some();
    let has_more = move || found.read().len() > shown_count.get();
    let nothing_found = move || {
        let text = if query.read().trim().is_empty() { t("history_empty") } else { t("nothing_found") };
        view! { <Paragraph class="empty" text /> }
    };

    view! {
        <Heading text=t("history") />
        <TextField label=t("search") kind=InputKind::Search value=query on_input=move |typed| query.set(typed) />
        <div role="status">
            <Show when=move || is_loaded() && found.read().is_empty()>{nothing_found}</Show>
        </div>
        <Show when=is_loaded>
            // A deletion closes every other confirmation, which could otherwise move under the pointer.
            <Keyed value=move || sessions.read().as_ref().map(Vec::len) let:_count>
                <ul class="rows">
                    <For each=shown key=|row| row.summary.id.clone() let:row>
                        <li><DeletableRow panel sessions row /></li>
                    </For>
                </ul>
            </Keyed>
        </Show>
        <Show when=has_more>
            <Button label=t("show_more") on_click=move || *shown_count.write() += BATCH />
        </Show>
    }
    .into_any()
}

#[component]
fn DeletableRow(panel: Panel, sessions: RwSignal<Option<Vec<HistoryRow>>>, row: HistoryRow) -> impl IntoView {
    let id = row.summary.id.clone();
    let label = t_with("delete_named", &[&session_name(&row)]);
    let delete = move || {
        let id = id.clone();
        panel.attempt(async move {
            ask::<()>(Request::Delete { session: id.clone() }).await?;
            delete_session_drafts(&id);
            sessions.try_update(|sessions| {
                if let Some(sessions) = sessions {
                    sessions.retain(|row| row.summary.id != id);
                }
            });
            panel.close_if_open(&id);
            focus("main input");
            Ok(())
        });
    };
    view! {
        <div class="deletable">
            <SessionRow panel row />
            <Confirm question=t("delete_question") confirm_label=t("delete") on_confirm=delete let:ask_first>
                <IconButton class="icon cross" label=label.clone() on_click=ask_first />
            </Confirm>
        </div>
    }
    .into_any()
}
