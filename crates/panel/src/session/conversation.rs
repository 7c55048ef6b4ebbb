//! What was said before this request, the request itself, and the box for the next.

use countersign_core::{Control, Mode, Turn};
use countersign_messages::Command;
use leptos::prelude::*;

use super::OpenSession;
use crate::bridge::{self, is_web_review, t};
use crate::composer::Composer;
use crate::drafts::{prepend, prepend_to_saved, saved_signal, session_draft_name};
use crate::markdown::Markdown;
use crate::state::Panel;
use crate::widgets::{Button, TextList};

#[component]
pub(super) fn Conversation(session: OpenSession) -> impl IntoView {
    let earlier = session.select(|screen| screen.view.earlier.clone());
    let request = session.select(|screen| screen.view.request.clone());
    let attachments = session.select(|screen| screen.view.attachments.clone());
    let feedback = session.select(|screen| screen.feedback.clone().filter(|feedback| !feedback.is_empty()));
    view! {
        <Show when=move || !earlier.read().is_empty()>
            <section class="earlier" aria-label=t("earlier")>
                <For each=move || earlier.get().into_iter().enumerate() key=|(index, _)| *index let((_, turn))>
                    <EarlierTurn panel=session.panel turn />
                </For>
            </section>
        </Show>
        <div class="turn now">
            <Bubble text=request />
            {move || view! { <TextList class="chips files" items=attachments.get() /> }}
            <ShowLet some=feedback let:text><Bubble text /></ShowLet>
        </div>
    }
    .into_any()
}

#[component]
fn EarlierTurn(panel: Panel, turn: Turn) -> impl IntoView {
    let Turn { session, request, reply } = turn;
    let open = move || panel.open(session.clone());
    view! {
        <div class="turn">
            <Bubble text=request />
            <Markdown text=reply />
            {(!is_web_review()).then(|| view! { <Button class="link" label=t("turn_details") on_click=open /> })}
        </div>
    }
    .into_any()
}

#[component]
fn Bubble(#[prop(into)] text: Signal<String>) -> impl IntoView {
    view! { <p class="request" dir="auto">{text}</p> }
}

#[component]
pub(super) fn FollowUpBox(session: OpenSession) -> impl IntoView {
    let panel = session.panel;
    let text = saved_signal(&follow_up_draft_name(&session.id()), panel.notice);
    view! { <Composer panel label=t("follow_up") placeholder=t("follow_up_hint") text follows=session.id() /> }
}

fn follow_up_draft_name(session: &str) -> String {
    session_draft_name("follow-up", session)
}

/// Ends this session, and puts its request back in the box that it came from.
pub(super) fn edit_request(session: OpenSession) {
    let panel = session.panel;
    let view = session.screen.read_untracked().view.clone();
    let must_cancel = session.offers(Control::Cancel);
    panel.attempt(async move {
        if must_cancel {
            bridge::command(view.id, Command::Cancel).await?;
        }
        let request = if view.mode == Mode::Plan { format!("/plan {}", view.request) } else { view.request };
        if let Some(followed) = view.earlier.last() {
            prepend_to_saved(&follow_up_draft_name(&followed.session), &request)?;
            panel.open(followed.session.clone());
        } else {
            panel.request.update(|unsent| *unsent = prepend(&request, unsent));
            panel.go_home();
        }
        panel.mode.set(if view.mode == Mode::Ask { Mode::Ask } else { Mode::Act });
        if view.attachments.is_empty() { Ok(()) } else { Err(t("attach_again")) }
    });
}
