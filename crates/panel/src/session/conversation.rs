//! What was said before this request, the request itself, and the box for the next.

use countersign_core::{Mode, Turn};
use countersign_messages::{Command, Screen};
use leptos::prelude::*;

use super::Open;
use crate::bridge::{self, is_web_review, t};
use crate::composer::composer;
use crate::drafts::{above, keep, kept};
use crate::markdown::markdown;
use crate::widgets::{Field, button, group, lines, live, parts};

pub(super) fn so_far(open: Open) -> AnyView {
    let said = open.part(|Screen { view, .. }| (view.earlier.clone(), view.request.clone(), view.attachments.clone()));
    let turn = move |Turn { session, request, reply }| {
        let details = button("turn_details", "link", move || open.panel.open(Some(String::clone(&session))));
        group("turn", parts![bubble(request), markdown(&reply), (!is_web_review()).then_some(details)])
    };
    let feedback = open.part(|screen| screen.feedback.clone().filter(|feedback| !feedback.is_empty()));
    live(move || {
        let (earlier, request, files) = said.get();
        let earlier: Vec<_> = earlier.into_iter().map(turn).collect();
        let earlier = (!earlier.is_empty())
            .then(|| view! { <section class="earlier" aria-label=t("earlier")>{earlier}</section> }.into_any());
        parts![
            earlier,
            group(
                "turn now",
                parts![bubble(request), lines("chips files", files), live(move || feedback.get().map(bubble))]
            )
        ]
    })
}

fn bubble(request: String) -> AnyView {
    view! { <p class="request" dir="auto">{request}</p> }.into_any()
}

pub(super) fn follow_up(open: Open) -> AnyView {
    let id = open.id.get_value();
    let text = kept(&follow_up_name(&id), open.panel.notice);
    composer(open.panel, Field::new("follow_up").hint("follow_up_hint"), text, Some(id))
}

fn follow_up_name(session: &str) -> String {
    format!("follow-up:{session}")
}

/// Ends this session, and puts its request back in the box that it came from.
pub(super) fn edit_request(open: Open) {
    let (panel, view) = (open.panel, open.screen.get_untracked().view);
    panel.attempt(async move {
        if !view.phase.is_over() {
            bridge::command(view.id, Command::Cancel).await?;
        }
        let request = if view.mode == Mode::Plan { format!("/plan {}", view.request) } else { view.request };
        let followed = view.earlier.last().map(|turn| turn.session.clone());
        match &followed {
            Some(session) => keep(&follow_up_name(session), &request)?,
            None => panel.request.update(|unsent| *unsent = above(&request, unsent)),
        }
        panel.mode.set(if view.mode == Mode::Ask { Mode::Ask } else { Mode::Act });
        panel.open(followed);
        if view.attachments.is_empty() { Ok(()) } else { Err(t("attach_again")) }
    });
}
