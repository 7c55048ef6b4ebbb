//! A confirmation or an amendment that the run is waiting on.

use countersign_core::review::{self, WaitingKind};
use countersign_messages::{Command, Screen};
use leptos::html::Section;
use leptos::prelude::*;

use super::Open;
use super::changes::changes;
use crate::bridge::t;
use crate::widgets::{Button, Consent, lines, paragraph};

#[component]
pub(super) fn Waiting(open: Open) -> impl IntoView {
    let matter = open.part(|Screen { view, .. }| {
        Some((view.waiting.clone()?, view.changes.clone(), view.card.as_ref()?.revision.clone()))
    });
    move || {
        let (review::Waiting { question, kind, subject, values, reason }, changed, revision) = matter.get()?;
        let (title, yes) = match kind {
            WaitingKind::Call => ("confirm_call", "allow_once"),
            WaitingKind::Step => ("confirm_step", "confirm"),
            WaitingKind::Amendment => ("amendment", "allow_once"),
        };
        let amending = kind == WaitingKind::Amendment;
        let why = if amending {
            let changed = changes("amendment_changes", changed);
            view! { <h3>{t("agent_reason")}</h3><blockquote>{reason}</blockquote>{changed} }.into_any()
        } else {
            paragraph("muted", reason).into_any()
        };
        let approve = move || open.command(Command::Approve { revision: revision.clone() });
        let shown = NodeRef::<Section>::new();
        shown.on_load(|section| section.scroll_into_view_with_bool(false));
        Some(view! {
            <section class="card waiting" node_ref=shown>
                <h2>{t(title)}</h2>
                <p class="subject">{subject}</p>
                {lines("values", values)}
                {why}
                <div class="buttons">
                    <Consent label=yes act=move || open.command(Command::Allow { question }) />
                    {amending.then(|| view! { <Consent label="approve_amendment" kind="" act=approve /> })}
                    <Button label="refuse" act=move || open.command(Command::Decline { question }) />
                </div>
            </section>
        })
    }
}
