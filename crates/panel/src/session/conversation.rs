//! What was said before this request, the request itself, and the box for the next.

use countersign_core::Turn;
use countersign_messages::Screen;
use leptos::prelude::*;

use super::Open;
use crate::bridge::t;
use crate::composer::composer;
use crate::markdown::markdown;
use crate::state::kept;
use crate::widgets::{Field, button, group, lines, live, parts};

pub(super) fn so_far(open: Open) -> AnyView {
    let said = open.part(|Screen { view, .. }| (view.earlier.clone(), view.request.clone(), view.attachments.clone()));
    let turn = move |Turn { session, request, reply }| {
        let details = button("turn_details", "link", move || open.panel.open(Some(String::clone(&session))));
        group("turn", parts![bubble(request), markdown(&reply), details])
    };
    live(move || {
        let (earlier, request, files) = said.get();
        let earlier: Vec<_> = earlier.into_iter().map(turn).collect();
        let earlier = (!earlier.is_empty())
            .then(|| view! { <section class="earlier" aria-label=t("earlier")>{earlier}</section> }.into_any());
        parts![earlier, group("turn now", parts![bubble(request), lines("chips files", files)])]
    })
}

fn bubble(request: String) -> AnyView {
    view! { <p class="request" dir="auto">{request}</p> }.into_any()
}

pub(super) fn follow_up(open: Open) -> AnyView {
    let id = open.id.get_value();
    let text = kept(&format!("follow-up:{id}"), open.panel.notice);
    composer(open.panel, Field::new("follow_up").hint("follow_up_hint"), text, Some(id))
}
