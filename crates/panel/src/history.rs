//! Past sessions.

use countersign_core::Phase;
use countersign_messages::{Request, Summary};
use leptos::prelude::*;

use crate::bridge::{local_time, t};
use crate::session::phase_badge;
use crate::state::Panel;
use crate::widgets::{list, paragraph, section};

#[component]
pub fn History(panel: Panel) -> impl IntoView {
    let sessions = panel.load::<Vec<Summary>>(Request::History);
    let shown = move |sessions: Vec<Summary>| {
        if sessions.is_empty() { paragraph("muted", t("history_empty")) } else { Some(rows(panel, sessions)) }
    };
    view! { <h2>{t("history")}</h2>{move || sessions.get().map(shown)} }
}

/// The sessions that have not ended, so that none is forgotten.
pub(crate) fn unfinished(panel: Panel, mut sessions: Vec<Summary>) -> Option<AnyView> {
    sessions.retain(|session| !session.phase.is_none_or(Phase::is_over));
    (!sessions.is_empty()).then(|| section("unfinished", "", rows(panel, sessions)))
}

fn rows(panel: Panel, sessions: Vec<Summary>) -> AnyView {
    let row = |Summary { id, title, phase, updated }| match phase {
        None => view! { <p class="callout danger">{title}</p> }.into_any(),
        Some(phase) => view! {
            <button type="button" class="row" on:click=move |_| panel.open(Some(String::clone(&id)))>
                <span class="title">{title}</span>
                <span class="meta">{phase_badge(phase)}<span>{local_time(updated)}</span></span>
            </button>
        }
        .into_any(),
    };
    list("rows", sessions.into_iter().map(row).collect())
}
