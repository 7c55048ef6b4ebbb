//! A session's revisions, its journal, and its plan as a file.

use countersign_core::Author;
use countersign_core::review::{JournalLine, RevisionLine};
use countersign_messages::{Export, Format, PastRevision, Request};
use leptos::prelude::*;
use web_sys::{Element, Event};

use super::Open;
use super::card::past_card;
use super::changes::changes;
use crate::bridge::{ask, download, local_time, t, t_with};
use crate::widgets::{announced, button, choose, fold, group, isolated, list, listed, live, paragraph, parts};

const FORMATS: [(Format, &str); 6] = [
    (Format::Json, "JSON"),
    (Format::Markdown, "Markdown"),
    (Format::WebBrain, "WebBrain"),
    (Format::PiPlanner, "pi-planner"),
    (Format::Planroom, "Planroom"),
    (Format::ExecPlan, "Exec plan"),
];

pub(super) fn record(open: Open) -> AnyView {
    let revisions = open.part(|screen| screen.view.revisions.clone());
    let approval = open.part(|screen| screen.view.approval.clone());
    let has_plan = open.part(|screen| screen.view.card.is_some());
    let revision_list = move || {
        let rows: Vec<_> = revisions.get().into_iter().map(|line| revision(open, line)).collect();
        let approval = live(move || paragraph("muted", approval.get()?));
        (!rows.is_empty()).then(|| fold(t_with("revisions", &[&rows.len()]), parts![approval, list("log", rows)]))
    };
    parts![
        live(revision_list),
        on_demand(t("journal"), Box::new(move || journal(open))),
        live(move || has_plan.get().then(|| fold(t("export"), export(open)))),
    ]
    .into_any()
}

/// A fold whose content is fetched each time that it opens.
fn on_demand(summary: String, content: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
    let shown = RwSignal::new(false);
    let toggled = move |event: Event| shown.set(event_target::<Element>(&event).has_attribute("open"));
    let content = live(move || shown.get().then(&content));
    view! { <details prop:open=shown on:toggle=toggled><summary>{summary}</summary>{content}</details> }.into_any()
}

pub(super) fn revision_name(line: &RevisionLine) -> String {
    let by = match line.author {
        Author::Model => "by_model",
        Author::Person => "by_person",
        Author::Amendment => "by_amendment",
    };
    t_with(by, &[&line.number])
}

fn revision(open: Open, line: RevisionLine) -> AnyView {
    let number = line.number as usize;
    let content = move || {
        let past = open.panel.load::<PastRevision>(Request::Revision { session: open.id.get_value(), number });
        live(move || {
            let past = past.get()?;
            Some(parts![changes("changes_since", past.changes), past_card(past.card)].into_any())
        })
    };
    on_demand(format!("{} · {}", revision_name(&line), local_time(line.at)), Box::new(content))
}

fn journal(open: Open) -> AnyView {
    let entries = open.panel.load::<Vec<JournalLine>>(Request::Journal { session: open.id.get_value() });
    let line = |JournalLine { entry, at, kind, text }| {
        parts![isolated(format!("{entry}. {kind}")), " · ", isolated(local_time(at)), paragraph("muted", text)]
            .into_any()
    };
    live(move || entries.get().map(|entries| list("log journal", entries.into_iter().map(line).collect())))
}

fn export(open: Open) -> Vec<AnyView> {
    let (chosen, lost) = (RwSignal::new(0), RwSignal::new(Vec::new()));
    let save = move || FORMATS.get(chosen.get_untracked()).map_or((), |&(format, _)| save_as(open, format, Some(lost)));
    let names = FORMATS.map(|(_, name)| name.to_owned()).into();
    parts![
        choose("format", names, chosen.into(), Box::new(move |at| chosen.set(at))),
        group("spread", parts![paragraph("muted", t("export_note")), button("download", "", save)]),
        announced("status", "", live(move || listed("export_warnings", "callout warning", lost.get()))),
    ]
}

/// `lost` is given what the format leaves out. The native formats leave out nothing.
pub(super) fn save_as(open: Open, format: Format, lost: Option<RwSignal<Vec<String>>>) {
    let request = Request::Export { session: open.id.get_value(), format };
    open.panel.attempt(async move {
        let Export { file_name, text, warnings, .. } = ask(request).await?;
        download(&file_name, &text);
        lost.map(|lost| lost.try_set(warnings));
        Ok(())
    });
}
