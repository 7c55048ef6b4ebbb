//! Asking for changes: words on the whole plan, and comments on its steps.

use countersign_core::Control;
use countersign_messages::{Command, Comment};
use leptos::prelude::*;

use super::table::revision_warning;
use super::{Open, UnsentInput};
use crate::bridge::{focus, t, t_with};
use crate::drafts::above;
use crate::widgets::{Field, button, button_unless, group, live, paragraph, parts};

pub(super) fn is_begun(open: Open) -> bool {
    matches!(*open.draft.read(), UnsentInput::Feedback(_)) || !open.comments.read().is_empty()
}

pub(super) fn begin(open: Open) {
    let withdrawn = std::mem::take(&mut *open.withdrawn.write());
    open.draft.set(UnsentInput::Feedback(withdrawn));
    focus(".actions textarea");
}

/// Goes back to the last plan, and keeps any feedback that the planner has not answered.
pub(super) fn review_again(open: Open) {
    if let Some(feedback) = open.screen.read_untracked().feedback.clone() {
        open.withdrawn.update(|earlier| *earlier = above(&feedback, earlier));
    }
    open.command(Command::ReviewAgain);
}

pub(super) fn form(open: Open) -> AnyView {
    let text =
        Signal::derive(move || if let UnsentInput::Feedback(text) = open.draft.get() { text } else { String::new() });
    let written = move || {
        let mut comments = open.comments.get();
        comments.retain(|comment| !comment.text.trim().is_empty());
        comments
    };
    let blank = Signal::derive(move || text.read().trim().is_empty() && written().is_empty());
    let count = move || match written().len() {
        0 => paragraph("muted wide", t("comment_note")),
        count => paragraph("muted wide", t_with("comments_unsent", &[&count])),
    };
    let send =
        move || open.command(Command::AskForChanges { feedback: text.get_untracked(), comments: untrack(written) });
    // A rejection has no place for comments, so they join its words.
    let reject = move || {
        let comments = untrack(written).into_iter().map(|Comment { step, text }| format!("\n{step}: {text}"));
        open.command(Command::Reject(text.get_untracked() + &comments.collect::<String>()));
    };
    parts![
        Field::new("feedback")
            .kind("lines")
            .draw(text, Box::new(move |text| open.draft.set(UnsentInput::Feedback(text)))),
        orphans(open),
        live(count),
        revision_warning(open),
        button_unless("ask_changes", "primary", blank, send),
        open.offers(Control::Reject).then(|| button("reject", "danger", reject)),
        button("discard", "", move || {
            open.discard_feedback();
            focus("main");
        }),
    ]
    .into_any()
}

/// Comments on steps that the plan no longer has, which the card has no place for.
fn orphans(open: Open) -> AnyView {
    let steps = Memo::new(move |_| {
        let screen = open.screen.read();
        let is_gone = |id: &String| !screen.view.card.iter().flat_map(|card| &card.steps).any(|step| step.id == *id);
        open.comments.read().iter().map(|comment| comment.step.clone()).filter(is_gone).collect::<Vec<_>>()
    });
    live(move || steps.get().into_iter().map(|step| comment_box(open, "orphan_comment", step)).collect::<Vec<_>>())
}

fn comment_box(open: Open, label: &'static str, step: String) -> AnyView {
    let text = open.comments.read_untracked().iter().find(|found| found.step == step).map(|found| found.text.clone());
    let set = move |text| {
        if let Some(found) = open.comments.write().iter_mut().find(|found| found.step == step) {
            found.text = text;
        }
    };
    Field::new(label).kind("lines").starting(text.unwrap_or_default(), set)
}

/// The comment on one step, or the way to begin one.
pub(super) fn comment(open: Open, step: String) -> AnyView {
    let step = StoredValue::new(step);
    let is_this = move |comment: &Comment| step.with_value(|step| comment.step == *step);
    let exists = Memo::new(move |_| open.comments.read().iter().any(is_this));
    let begun = Memo::new(move |_| is_begun(open));
    let add = move || {
        open.comments.write().push(Comment { step: step.get_value(), text: String::new() });
        let steps = open.screen.with_untracked(|screen| screen.view.card.as_ref().map(|card| card.steps.clone()));
        let at = steps.iter().flatten().position(|found| step.with_value(|step| found.id == *step));
        focus(&format!(".steps > :nth-child({}) textarea", at.unwrap_or_default() + 1));
    };
    live(move || {
        if !exists.get() {
            return button("add_comment", if begun.get() { "link" } else { "link when-open" }, add);
        }
        group("comment", vec![comment_box(open, "your_comment", step.get_value())])
    })
}
