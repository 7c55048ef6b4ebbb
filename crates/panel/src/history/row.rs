//! One session in a list.

use countersign_core::Derived;
use countersign_messages::{HistoryRow, Summary};
use leptos::prelude::*;

use crate::bridge::{local_time, t, t_with};
use crate::state::Panel;
use crate::widgets::{Badge, Paragraph, PhaseBadge, RowButton, Span, Tone};

#[component]
pub(crate) fn SessionRow(panel: Panel, row: HistoryRow) -> impl IntoView {
    let name = session_name(&row);
    let Summary { id, title, request, phase, partial, unseen, updated } = row.summary;
    let Some(phase) = phase else {
        // The session cannot be read, and its title says why.
        return view! { <Paragraph class="callout danger" text=title /> }.into_any();
    };
    let shows_request = request != title && request != t("opened_request");
    view! {
        <RowButton on_click=move || panel.open(id.clone())>
            <Span class="title" text=name />
            {shows_request.then(|| view! { <Span class="muted asked" text=request /> })}
            <span class="meta">
                <PhaseBadge phase partial />
                {unseen.then(|| view! { <Badge tone=Tone::Info text=t("condition_met") /> })}
                <Span text=local_time(updated) />
            </span>
        </RowButton>
    }
    .into_any()
}

/// Its title, with what tells it from the plan that it was made from.
pub(super) fn session_name(HistoryRow { summary, derived }: &HistoryRow) -> String {
    match derived {
        Some((Derived::Clone, number)) => t_with("clone_named", &[number, &summary.title]),
        Some((Derived::Routine, number)) => t_with("routine_named", &[number, &summary.title]),
        None => summary.title.clone(),
    }
}
