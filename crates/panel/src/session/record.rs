//! A session's revisions, its journal, and its plan as a file.

use countersign_core::review::{JournalLine, RevisionLine, TokenUse};
use countersign_core::{Author, ModelRole};
use countersign_messages::{Export, Format, PastRevision, Request};
use leptos::prelude::*;
use web_sys::{Element, Event};

use super::Open;
use super::card::card;
use super::changes::changes;
use crate::bridge::{ask, download, local_time, t, t_with};
use crate::widgets::{Button, Choose, fold, lines, list, listed, paragraph};

const FORMATS: [(Format, &str); 6] = [
    (Format::Json, "JSON"),
    (Format::Markdown, "Markdown"),
    (Format::WebBrain, "WebBrain"),
    (Format::PiPlanner, "pi-planner"),
    (Format::Planroom, "Planroom"),
    (Format::ExecPlan, "Exec plan"),
];

#[component]
pub(super) fn Record(open: Open) -> impl IntoView {
    let revisions = open.part(|screen| screen.view.revisions.clone());
    let approval = open.part(|screen| screen.view.approval.clone());
    let tokens = open.part(|screen| screen.view.tokens.clone());
    let has_plan = open.part(|screen| screen.view.card.is_some());
    let revision_list = move || {
        let rows: Vec<_> = revisions.get().into_iter().map(|line| revision(open, line)).collect();
        let approval = move || approval.get().map(|text| paragraph("muted", text));
        (!rows.is_empty()).then(|| fold(t_with("revisions", rows.len()), (approval, list("log", rows)).into_any()))
    };
    let used = move || lines("facts", tokens.get().into_iter().map(token_line).collect());
    view! {
        {revision_list}
        {on_demand(t("journal"), move || (used, journal(open)).into_any())}
        {move || has_plan.get().then(|| fold(t("export"), export(open)))}
    }
    .into_any()
}

/// A fold whose content is fetched each time that it opens.
fn on_demand(summary: String, content: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let shown = RwSignal::new(false);
    let toggled = move |event: Event| shown.set(event_target::<Element>(&event).has_attribute("open"));
    let content = move || shown.get().then(&content);
    view! { <details prop:open=shown on:toggle=toggled><summary>{summary}</summary>{content}</details> }.into_any()
}

fn revision(open: Open, RevisionLine { number, author, at, .. }: RevisionLine) -> AnyView {
    let by = match author {
        Author::Model => "by_model",
        Author::Person => "by_person",
        Author::Amendment => "by_amendment",
    };
    on_demand(format!("{} · {}", t_with(by, number), local_time(at)), move || {
        let past = open
            .panel
            .load::<PastRevision>(Request::Revision { session: open.id.get_value(), number: number as usize });
        (move || past.get().map(|past| (changes("changes_since", past.changes), card(past.card, false)))).into_any()
    })
}

fn journal(open: Open) -> AnyView {
    let entries = open.panel.load::<Vec<JournalLine>>(Request::Journal { session: open.id.get_value() });
    let line = |JournalLine { entry, at, kind, text }| {
        (format!("{entry}. {kind} · {}", local_time(at)), paragraph("muted", text)).into_any()
    };
    (move || entries.get().map(|entries| list("log journal", entries.into_iter().map(line).collect()))).into_any()
}

fn token_line(TokenUse { role, input, output }: TokenUse) -> String {
    let role = match role {
        ModelRole::Planner => "role_planner",
        ModelRole::Executor => "role_model",
        ModelRole::Reviewer => "role_reviewer",
    };
    format!("{}: {}, {}", t(role), t_with("tokens_in", input), t_with("tokens_out", output))
}

fn export(open: Open) -> AnyView {
    let (chosen, lost) = (RwSignal::new(0), RwSignal::new(Vec::new()));
    let save = move || {
        let Some(&(format, _)) = FORMATS.get(chosen.get_untracked()) else { return };
        let request = Request::Export { session: open.id.get_value(), format };
        open.panel.attempt(async move {
            let Export { file_name, text, warnings, .. } = ask(request).await?;
            download(&file_name, &text);
            lost.try_set(warnings);
            Ok(())
        });
    };
    view! {
        <Choose
            label="format"
            options=FORMATS.map(|(_, name)| name.to_owned()).to_vec()
            chosen
            set=move |at| chosen.set(at)
        />
        <div class="spread"><p class="muted">{t("export_note")}</p><Button label="download" act=save /></div>
        <div role="status">{move || listed("export_warnings", "callout warning", lost.get())}</div>
    }
    .into_any()
}
