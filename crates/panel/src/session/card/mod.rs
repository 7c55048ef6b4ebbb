//! The card. It leads with the table of changes, and goes on to where it acts and what cannot be undone.

mod details;
mod step;

use countersign_core::Phase;
use countersign_core::review::Card;
use countersign_messages::Screen;
use leptos::prelude::*;

use self::details::CardDetails;
use super::OpenSession;
use super::table::{ChangeTable, EditsSignal, FEW_ROWS};
use crate::bridge::{reveal, t_with};
use crate::widgets::{Button, Heading, Keyed};

/// The table is drawn apart from the rest, so that the run's progress disturbs neither its filter nor its page.
#[component]
pub(super) fn PlanCard(session: OpenSession) -> impl IntoView {
    let card = session.select(|screen| {
        if screen.unplanned {
            return None;
        }
        Some(Card { table: None, ..screen.view.card.clone()?.without_table_rows() })
    });
    let is_under_review =
        session.select(|screen| matches!(screen.view.phase, Phase::Proposed | Phase::Stale | Phase::Questions));
    let title = move || card.read().as_ref().map(|card| card.title.clone());
    view! {
        <Show when=move || card.read().is_some()>
            <article class="card">
                <ShowLet some=title let:text><Heading text /></ShowLet>
                <WarningsBelow session />
                <CardTable session />
                <ShowLet some=card let:card>
                    <CardDetails card session is_under_review=is_under_review.get() />
                </ShowLet>
            </article>
        </Show>
    }
    .into_any()
}

/// The card of a revision that can only be read.
#[component]
pub(super) fn PastCard(card: Card) -> impl IntoView {
    let mut card = card.without_table_rows();
    let (title, table) = (card.title.clone(), card.table.take());
    view! {
        <article class="card">
            <Heading text=title />
            {table.map(|table| view! { <ChangeTable table /> })}
            <CardDetails card />
        </article>
    }
    .into_any()
}

/// The table, unless the report or a question about values is showing it.
#[component]
fn CardTable(session: OpenSession) -> impl IntoView {
    let table = session.select_table();
    let is_shown = session.select(|Screen { view, .. }| {
        let is_in_question = view.waiting.as_ref().is_some_and(|waiting| waiting.table.is_some());
        view.card.as_ref().is_some_and(|card| card.table.is_some()) && view.report.is_none() && !is_in_question
    });
    view! {
        <Show when=move || is_shown.get()>
            <Keyed value=move || session.editable_revision() let:revision>
                <ChangeTable table edits=revision.map(|revision| EditsSignal::new(session.plan_edits, revision)) />
            </Keyed>
        </Show>
    }
    .into_any()
}

/// A long table pushes the warnings out of sight while Approve stays in it, so this leads to them.
#[component]
fn WarningsBelow(session: OpenSession) -> impl IntoView {
    let count = session.select(|Screen { view, .. }| {
        let card = view.card.as_ref()?;
        let count = card.irreversible_beyond_table.len() + card.obstacles.len() + card.warnings.len();
        let is_table_long = card.table.as_ref()?.rows.len() > FEW_ROWS;
        (view.phase == Phase::Proposed && is_table_long && count > 0).then_some(count)
    });
    view! {
        <ShowLet some=count let:count>
            <Button
                class="link warnings-below"
                label=t_with("warnings_below", &[&count])
                on_click=|| reveal("article.card > section.callout")
            />
        </ShowLet>
    }
    .into_any()
}
