//! Asking for changes: words on the whole plan, and comments on its steps.

use countersign_core::Phase;
use countersign_messages::{Command, Comment};
use leptos::prelude::*;

use super::table::revision_warning;
use super::{Draft, Open};
use crate::bridge::{focus, t, t_with};
use crate::widgets::{Field, button, button_unless, group, live, paragraph, parts};

pub(super) fn is_begun(open: Open) -> bool {
    matches!(*open.draft.read(), Draft::Feedback(_)) || !open.comments.read().is_empty()
}

pub(super) fn begin(open: Open) {
    open.draft.set(Draft::Feedback(String::new()));
    focus(".actions textarea");
}

pub(super) fn form(open: Open, phase: Phase) -> AnyView {
    let text = Signal::derive(move || if let Draft::Feedback(text) = open.draft.get() { text } else { String::new() });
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
        Field::new("feedback").kind("lines").draw(text, Box::new(move |text| open.draft.set(Draft::Feedback(text)))),
        live(count),
        revision_warning(open),
        button_unless("ask_changes", "primary", blank, send),
        matches!(phase, Phase::Proposed | Phase::Stale).then(|| button("reject", "danger", reject)),
        button("discard", "", move || {
            open.discard();
            focus("main");
        }),
    ]
    .into_any()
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
    let set =
        move |text| open.comments.write().iter_mut().find(|found| is_this(found)).map_or((), |found| found.text = text);
    live(move || {
        if !exists.get() {
            return button("add_comment", if begun.get() { "link" } else { "link when-open" }, add);
        }
        let text = open.comments.read_untracked().iter().find(|found| is_this(found)).map(|found| found.text.clone());
        group("comment", vec![Field::new("your_comment").kind("lines").starting(text.unwrap_or_default(), set)])
    })
}
