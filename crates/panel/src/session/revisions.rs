//! Every revision of the plan, each with its card and what has changed since.

use countersign_core::Author;
use countersign_core::review::RevisionLine;
use countersign_messages::{PastRevision, Request};
use leptos::prelude::*;

use super::OpenSession;
use super::card::PastCard;
use super::changes::ChangesSection;
use crate::bridge::{local_time, t, t_with};
use crate::widgets::{LazyFold, Paragraph};

#[component]
pub(super) fn Revisions(session: OpenSession) -> impl IntoView {
    let revisions = session.select(|screen| screen.view.revisions.clone());
    let approval = session.select(|screen| screen.view.approval.clone());
    let item = move |line: RevisionLine| {
        let summary = format!("{} · {}", revision_name(&line), local_time(line.at));
        let number = line.number as usize;
        view! { <li><LazyFold summary><RevisionDetails session number /></LazyFold></li> }
    };
    view! {
        <Show when=move || !revisions.read().is_empty()>
            <details>
                <summary><bdi>{move || t_with("revisions", &[&revisions.read().len()])}</bdi></summary>
                <ShowLet some=approval let:text><Paragraph class="muted" text /></ShowLet>
                // Not a `<For>`: each row compares with the latest revision, so a new one outdates them all.
                <ul class="log">{move || revisions.get().into_iter().map(item).collect_view()}</ul>
            </details>
        </Show>
    }
    .into_any()
}

#[component]
fn RevisionDetails(session: OpenSession, number: usize) -> impl IntoView {
    let past = session.panel.load::<PastRevision>(Request::Revision { session: session.id(), number });
    view! {
        <ShowLet some=past let:past>
            <ChangesSection title=t("changes_since") changes=past.changes />
            <PastCard card=past.card />
        </ShowLet>
    }
    .into_any()
}

pub(super) fn revision_name(line: &RevisionLine) -> String {
    match line.author {
        Author::Model => t_with("by_model", &[&line.number]),
        Author::Person => t_with("by_person", &[&line.number]),
        Author::Amendment => t_with("by_amendment", &[&line.number]),
    }
}
