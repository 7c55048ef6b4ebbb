//! The difference between two revisions.

use countersign_core::Phase;
use countersign_core::review::Change;
use countersign_messages::{PastRevision, Request, Screen};
use leptos::prelude::*;

use super::Open;
use super::record::revision_name;
use crate::bridge::t;
use crate::widgets::{choose, isolated, list, live, paragraph, parts, section, span};

pub(super) fn changes(title: &'static str, changes: Vec<Change>) -> Option<AnyView> {
    (!changes.is_empty()).then(|| section(title, "changes", vec![differences(changes)]))
}

/// What is new in the proposal, against whichever earlier revision the person picks.
pub(super) fn since_earlier(open: Open) -> AnyView {
    let proposal = open.part(|Screen { view, .. }| {
        let (_, earlier) = view.revisions.split_last()?;
        let shown = matches!(view.phase, Phase::Proposed | Phase::Stale) && !earlier.is_empty();
        shown.then(|| (view.changes.clone(), earlier.to_vec()))
    });
    live(move || {
        let (latest, earlier) = proposal.get()?;
        // 0 for what the core compared with, and otherwise a revision's number.
        let base = RwSignal::new(0);
        let options = std::iter::once(t("compare_latest")).chain(earlier.iter().map(revision_name)).collect();
        let picker =
            (earlier.len() > 1).then(|| choose("compare_with", options, base.into(), Box::new(move |at| base.set(at))));
        let shown = live(move || match base.get() {
            0 => differences(latest.clone()),
            number => {
                let past = open.panel.load::<PastRevision>(Request::Revision { session: open.id.get_value(), number });
                live(move || past.get().map(|past| differences(past.changes)))
            }
        });
        Some(section("changes", "changes", parts![picker, shown]))
    })
}

fn differences(changes: Vec<Change>) -> AnyView {
    let mut last_subject = String::new();
    let line = |Change { subject, before, after, widened, .. }| {
        let goes_on = std::mem::replace(&mut last_subject, String::clone(&subject)) == subject && !widened;
        let widened = widened.then(|| span("badge danger", t("widened")));
        let side = |label, text| parts![span("unseen", t(label)), isolated(text)];
        parts![
            (!goes_on).then(|| view! { <p class="subject">{parts![isolated(subject), " ", widened]}</p> }.into_any()),
            (!before.is_empty()).then(|| view! { <del>{side("before", before)}</del> }.into_any()),
            (!after.is_empty()).then(|| view! { <ins>{side("after", after)}</ins> }.into_any()),
        ]
        .into_any()
    };
    if changes.is_empty() {
        return paragraph("muted", t("no_changes")).into_any();
    }
    list("", changes.into_iter().map(line).collect())
}
