//! The difference between two revisions.

use countersign_core::Phase;
use countersign_core::review::{Change, RevisionLine};
use countersign_messages::{PastRevision, Request, Screen};
use leptos::prelude::*;

use super::OpenSession;
use super::revisions::revision_name;
use crate::bridge::t;
use crate::widgets::{Badge, Paragraph, Section, Select, Span, Tone};

/// What a proposal is compared with.
#[derive(Clone, Copy, PartialEq)]
enum Baseline {
    /// The revision that the core chose.
    Latest,
    Revision(usize),
}

/// Draws nothing if there are no changes.
#[component]
pub(super) fn ChangesSection(title: String, changes: Vec<Change>) -> impl IntoView {
    if changes.is_empty() {
        return ().into_any();
    }
    view! { <Section class="changes" title><ChangeList changes /></Section> }.into_any()
}

/// What is new in the proposal, against whichever earlier revision the person picks.
#[component]
pub(super) fn ChangesSinceEarlier(session: OpenSession) -> impl IntoView {
    let proposal = session.select(|Screen { view, .. }| {
        let (_, earlier) = view.revisions.split_last()?;
        let is_shown = matches!(view.phase, Phase::Proposed | Phase::Stale) && !earlier.is_empty();
        is_shown.then(|| (view.changes.clone(), earlier.to_vec()))
    });
    view! {
        <ShowLet some=proposal let((latest_changes, earlier))>
            <Comparison session latest_changes earlier />
        </ShowLet>
    }
    .into_any()
}

#[component]
fn Comparison(session: OpenSession, latest_changes: Vec<Change>, earlier: Vec<RevisionLine>) -> impl IntoView {
    let baseline = RwSignal::new(Baseline::Latest);
    let has_choice = earlier.len() > 1;
    let mut options = vec![(Baseline::Latest, t("compare_latest"))];
    for line in &earlier {
        options.push((Baseline::Revision(line.number as usize), revision_name(line)));
    }
    let changes = move || match baseline.get() {
        Baseline::Latest => view! { <ChangeList changes=latest_changes.clone() /> }.into_any(),
        Baseline::Revision(number) => {
            let past = session.panel.load::<PastRevision>(Request::Revision { session: session.id(), number });
            view! { <ShowLet some=past let:past><ChangeList changes=past.changes /></ShowLet> }.into_any()
        }
    };
    view! {
        <Section class="changes" title=t("changes")>
            {has_choice.then(|| view! {
                <Select
                    label=t("compare_with")
                    options
                    selected=move || baseline.get()
                    on_change=move |chosen| baseline.set(chosen)
                />
            })}
            {changes}
        </Section>
    }
    .into_any()
}

#[component]
fn ChangeList(changes: Vec<Change>) -> impl IntoView {
    if changes.is_empty() {
        return view! { <Paragraph class="muted" text=t("no_changes") /> }.into_any();
    }
    let mut items = Vec::new();
    let mut previous_subject = None;
    for change in changes {
        // Changes to one subject share its heading, unless one needs the badge.
        let has_heading = change.widened || previous_subject.as_ref() != Some(&change.subject);
        previous_subject = Some(change.subject.clone());
        items.push(view! { <ChangeItem change has_heading /> });
    }
    view! { <ul>{items}</ul> }.into_any()
}

#[component]
fn ChangeItem(change: Change, has_heading: bool) -> impl IntoView {
    let Change { subject, before, after, widened, .. } = change;
    view! {
        <li>
            {has_heading.then(|| view! {
                <p class="subject">
                    <bdi>{subject}</bdi>
                    " "
                    {widened.then(|| view! { <Badge tone=Tone::Danger text=t("widened") /> })}
                </p>
            })}
            {(!before.is_empty()).then(|| view! {
                <del><Span class="unseen" text=t("before") /><bdi>{before}</bdi></del>
            })}
            {(!after.is_empty()).then(|| view! {
                <ins><Span class="unseen" text=t("after") /><bdi>{after}</bdi></ins>
            })}
        </li>
    }
    .into_any()
}
