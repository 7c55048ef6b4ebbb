//! Asking for changes: words on the whole plan, and comments on its steps.

use countersign_core::Control;
use countersign_messages::{Command, Comment};
use leptos::prelude::*;

use super::table::UnsentEditsWarning;
use super::{OpenSession, UnsentInput};
use crate::bridge::{focus, t, t_with};
use crate::drafts::prepend;
use crate::widgets::{Button, Paragraph, TextArea};

pub(super) fn has_begun_feedback(session: OpenSession) -> bool {
    matches!(*session.unsent.read(), UnsentInput::Feedback(_)) || !session.comments.read().is_empty()
}

pub(super) fn begin_feedback(session: OpenSession) {
    let withdrawn = std::mem::take(&mut *session.withdrawn_feedback.write());
    session.unsent.set(UnsentInput::Feedback(withdrawn));
    focus(".actions textarea");
}

/// Goes back to the last plan, and keeps any feedback that the planner has not answered.
pub(super) fn review_again(session: OpenSession) {
    if let Some(feedback) = &session.screen.read_untracked().feedback {
        session.withdrawn_feedback.update(|earlier| *earlier = prepend(feedback, earlier));
    }
    session.send(Command::ReviewAgain);
}

#[component]
pub(super) fn FeedbackForm(session: OpenSession) -> impl IntoView {
    let text = move || match &*session.unsent.read() {
        UnsentInput::Feedback(text) => text.clone(),
        _ => String::new(),
    };
    let comments = move || written_comments(&session.comments.read());
    let is_blank = move || text().trim().is_empty() && comments().is_empty();
    let comments_note = move || match comments().len() {
        0 => t("comment_note"),
        count => t_with("comments_unsent", &[&count]),
    };
    let send = move || session.send(Command::AskForChanges { feedback: text(), comments: comments() });
    let reject = move || session.send(Command::Reject(rejection_text(&text(), &comments())));
    let discard = move || {
        session.discard_feedback();
        focus("main");
    };
    view! {
        <TextArea label=t("feedback") value=text on_input=move |text| session.unsent.set(UnsentInput::Feedback(text)) />
        <CommentsOnRemovedSteps session />
        {move || view! { <Paragraph class="muted wide" text=comments_note() /> }}
        <UnsentEditsWarning session />
        <Button class="primary" label=t("ask_changes") disabled=is_blank on_click=send />
        <Show when=move || session.offers(Control::Reject)>
            <Button class="danger" label=t("reject") on_click=reject />
        </Show>
        <Button label=t("discard") on_click=discard />
    }
    .into_any()
}

/// The card has no place for these.
#[component]
fn CommentsOnRemovedSteps(session: OpenSession) -> impl IntoView {
    let step_ids = move || {
        let mut ids: Vec<_> = session.comments.read().iter().map(|comment| comment.step.clone()).collect();
        ids.retain(|id| step_index(session, id).is_none());
        ids
    };
    view! {
        <For each=step_ids key=String::clone let:step_id>
            <CommentBox session step_id label=t("orphan_comment") />
        </For>
    }
    .into_any()
}

/// The comment on one step, or the button that begins one.
#[component]
pub(super) fn StepComment(session: OpenSession, step_id: String) -> impl IntoView {
    let step_id = StoredValue::new(step_id);
    let has_comment = move || session.comments.read().iter().any(|comment| comment.step == *step_id.read_value());
    let has_begun = Memo::new(move |_| has_begun_feedback(session));
    let add = move |_| {
        session.comments.write().push(Comment { step: step_id.get_value(), text: String::new() });
        if let Some(index) = step_index(session, &step_id.read_value()) {
            focus(&format!(".steps > :nth-child({}) textarea", index + 1));
        }
    };
    let add_button = move || {
        let class = move || if has_begun.get() { "link" } else { "link when-open" };
        view! { <button type="button" class=class on:click=add>{t("add_comment")}</button> }
    };
    view! {
        <Show when=has_comment fallback=add_button>
            <div class="comment"><CommentBox session step_id=step_id.get_value() label=t("your_comment") /></div>
        </Show>
    }
    .into_any()
}

#[component]
fn CommentBox(session: OpenSession, step_id: String, label: String) -> impl IntoView {
    let comment = session.comments.read_untracked().iter().find(|comment| comment.step == step_id).cloned();
    let on_input = move |text| {
        if let Some(comment) = session.comments.write().iter_mut().find(|comment| comment.step == step_id) {
            comment.text = text;
        }
    };
    view! { <TextArea label value=comment.unwrap_or_default().text on_input /> }
}

fn step_index(session: OpenSession, id: &str) -> Option<usize> {
    session.screen.read().view.card.as_ref()?.steps.iter().position(|step| step.id == id)
}

fn written_comments(comments: &[Comment]) -> Vec<Comment> {
    comments.iter().filter(|comment| !comment.text.trim().is_empty()).cloned().collect()
}

/// A rejection has no place for comments, so they join its words.
fn rejection_text(feedback: &str, comments: &[Comment]) -> String {
    let comments: String = comments.iter().map(|Comment { step, text }| format!("\n{step}: {text}")).collect();
    format!("{feedback}{comments}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rejection_carries_the_comments_that_are_not_blank() {
        let comment = |step: &str, text: &str| Comment { step: step.into(), text: text.into() };
        let comments = written_comments(&[comment("read", " "), comment("pay", "Too much")]);
        assert_eq!(rejection_text("No.", &comments), "No.\npay: Too much");
    }
}
