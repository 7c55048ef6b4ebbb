//! Every entry of the session's journal.

use countersign_core::review::JournalLine;
use countersign_messages::Request;
use leptos::prelude::*;

use super::OpenSession;
use crate::bridge::{local_time, t};
use crate::widgets::{LazyFold, Paragraph};

#[component]
pub(super) fn Journal(session: OpenSession) -> impl IntoView {
    view! { <LazyFold summary=t("journal")><JournalEntries session /></LazyFold> }
}

#[component]
fn JournalEntries(session: OpenSession) -> impl IntoView {
    let lines = session.panel.load::<Vec<JournalLine>>(Request::Journal { session: session.id() });
    let item = |JournalLine { entry, at, kind, text }| {
        view! {
            <li>
                <bdi>{format!("{entry}. {kind}")}</bdi>
                " · "
                <bdi>{local_time(at)}</bdi>
                <Paragraph class="muted" text />
            </li>
        }
    };
    view! {
        <ShowLet some=lines let:lines>
            <ul class="log journal">{lines.into_iter().map(item).collect_view()}</ul>
        </ShowLet>
    }
    .into_any()
}
