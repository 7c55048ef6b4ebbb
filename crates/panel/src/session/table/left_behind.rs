//! Edits belong to one revision. The person is told before it is replaced, and shown what was left behind after.

use countersign_core::Phase;
use countersign_core::text::visible_line;
use countersign_messages::Screen;
use leptos::prelude::*;

use super::edits::LostEdit;
use crate::bridge::{t, t_with};
use crate::session::OpenSession;
use crate::widgets::{Button, FoldedList, Paragraph, Section};

/// It goes beside whatever would make a new revision.
#[component]
pub(in crate::session) fn UnsentEditsWarning(session: OpenSession) -> impl IntoView {
    let has_edits = move || session.revision().is_some_and(|shown| !session.plan_edits.read().of(&shown).is_empty());
    view! { <Show when=has_edits><Paragraph class="callout warning wide" text=t("edits_stay_behind") /></Show> }
}

/// The edits to earlier revisions that the proposal does not have.
#[component]
pub(in crate::session) fn EditsLeftBehind(session: OpenSession) -> impl IntoView {
    let table = session.select_table();
    let proposed_revision =
        session.select(
            |Screen { view, .. }| {
                if view.phase == Phase::Proposed { Some(view.card.as_ref()?.revision.clone()) } else { None }
            },
        );
    let lost = Memo::new(move |_| match proposed_revision.get() {
        Some(revision) => session.plan_edits.read().lost_in(&revision, &table.read().rows),
        None => Vec::new(),
    });
    let lines = move || lost.read().iter().map(describe).collect();
    let dismiss = move || {
        if let Some(revision) = proposed_revision.get_untracked() {
            session.plan_edits.write().keep_only(&revision);
        }
    };
    view! {
        <Show when=move || !lost.read().is_empty()>
            <Section class="callout warning leftovers" title=t("edits_left_behind")>
                {move || view! { <FoldedList items=lines() /> }}
                <Button class="link" label=t("dismiss") on_click=dismiss />
            </Section>
        </Show>
    }
    .into_any()
}

fn describe(edit: &LostEdit) -> String {
    match edit {
        LostEdit::Unticked { record } => t_with("was_unticked", &[record]),
        LostEdit::Typed { record, cell_id, text } => t_with("was_typed", &[record, &visible_line(cell_id), text]),
    }
}
