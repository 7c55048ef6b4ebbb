//! What the person can do next, at the foot of the panel.

use countersign_core::Phase;
use countersign_core::review::NoteKind;
use countersign_messages::{Command, Request, Screen};
use leptos::prelude::*;

use super::{Draft, Open};
use crate::bridge::{ask, current_tab, focus};
use crate::widgets::{Button, Consent, Field};

/// What decides the buttons. When any of it changes, they are drawn anew.
#[derive(Clone, PartialEq)]
struct Choices {
    phase: Phase,
    revision: Option<String>,
    blocked: bool,
    unscoped: bool,
    /// Advice that arrives moves the card, as a new revision would.
    critiqued: bool,
}

#[component]
pub(super) fn Actions(open: Open) -> impl IntoView {
    let choices = open.part(|Screen { view, .. }| Choices {
        phase: view.phase,
        revision: view.card.as_ref().map(|card| card.revision.clone()),
        blocked: view.card.as_ref().is_none_or(|card| !card.obstacles.is_empty()),
        unscoped: view.card.iter().flat_map(|card| &card.lints).any(|lint| lint.kind == NoteKind::Unscoped),
        critiqued: view.critique.is_some(),
    });
    let writing = Memo::new(move |_| matches!(*open.draft.read(), Draft::Feedback(_)));
    let content = move || {
        if writing.get() { feedback(open, choices.read().phase) } else { buttons(open, choices.get()).into_any() }
    };
    view! { <div class="actions">{content}</div> }
}

fn buttons(open: Open, Choices { phase, revision, blocked, unscoped, .. }: Choices) -> Vec<AnyView> {
    let button = |label, kind, act: Callback<()>| view! { <Button label kind act /> }.into_any();
    let sends = move |command: Command| Callback::new(move |()| open.command(command.clone()));
    let consent = |label, command, blocked| view! { <Consent label blocked act=sends(command) /> }.into_any();
    let links = |links: Vec<AnyView>| view! { <div class="links">{links}</div> }.into_any();
    let write = |label| button(label, "link", Callback::new(move |()| open.draft.set(Draft::Feedback(String::new()))));
    let has_plan = revision.is_some();
    let edit = || button("edit", "", Callback::new(move |()| begin_edit(open)));
    let clone = || {
        button(
            "clone",
            "",
            Callback::new(move |()| open.panel.start(ask(Request::Clone { session: open.id.get_value() }))),
        )
    };
    let cancel = || button("cancel", "", sends(Command::Cancel));
    let stop = || button("stop", "danger", sends(Command::Cancel));
    let new = |kind| button("new_request", kind, Callback::new(move |()| open.panel.open(None)));
    let reword = || button("edit_request", "", Callback::new(move |()| edit_request(open)));
    match (phase, revision) {
        (Phase::Proposed, Some(revision)) => {
            let mut more = vec![write("ask_or_reject"), button("critique", "link", sends(Command::Critique))];
            more.extend(unscoped.then(|| button("scope", "link", sends(Command::Scope))));
            vec![consent("approve", Command::Approve { revision }, blocked), edit(), cancel(), links(more)]
        }
        (Phase::Planning, None) => vec![reword(), cancel()],
        (Phase::Planning | Phase::Proposed, _) | (Phase::Questions, None) => vec![cancel()],
        (Phase::Questions, _) => vec![edit(), cancel()],
        (Phase::Stale, _) => vec![clone(), cancel(), links(vec![write("ask_or_reject")])],
        (Phase::Running | Phase::Waiting, _) => vec![button("pause", "", sends(Command::Pause)), stop()],
        (Phase::Paused | Phase::Stalled, _) => {
            vec![consent("resume", Command::Resume, false), edit(), stop(), links(vec![write("ask_changes")])]
        }
        (Phase::Failed, Some(_)) => vec![
            consent("retry", Command::Retry, false),
            edit(),
            clone(),
            links(vec![write("ask_changes"), new("link")]),
        ],
        _ => vec![new("primary"), if has_plan { clone() } else { reword() }],
    }
}

fn feedback(open: Open, phase: Phase) -> AnyView {
    let text = Signal::derive(move || if let Draft::Feedback(text) = open.draft.get() { text } else { String::new() });
    let blank = Signal::derive(move || text.get().trim().is_empty());
    focus(".actions textarea");
    let rejectable = matches!(phase, Phase::Proposed | Phase::Stale);
    let reject = move || open.command(Command::Reject(text.get_untracked()));
    view! {
        <Field label="feedback" kind="lines" value=text set=move |text| open.draft.set(Draft::Feedback(text)) />
        <Button
            label="ask_changes"
            kind="primary"
            disabled=blank
            act=move || open.command(Command::AskForChanges(text.get_untracked()))
        />
        {rejectable.then(|| view! { <Button label="reject" kind="danger" act=reject /> })}
        <Button label="discard" act=move || open.draft.set(Draft::None) />
    }
    .into_any()
}

fn begin_edit(open: Open) {
    let request = Request::Outline { session: open.id.get_value() };
    open.panel
        .attempt(async move { ask(request).await.map(|outline| drop(open.draft.try_set(Draft::Outline(outline)))) });
}

/// Ends this session, and puts its request back in the box.
fn edit_request(open: Open) {
    let (panel, view) = (open.panel, open.screen.get_untracked().view);
    panel.attempt(async move {
        if !view.phase.is_over() {
            ask::<()>(Request::Do { session: view.id, command: Command::Cancel, tab: current_tab().await? }).await?;
        }
        panel.request.set(view.request);
        panel.open(None);
        Ok(())
    });
}
