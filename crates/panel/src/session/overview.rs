//! All that a session shows, in order. Each part draws nothing when it has nothing to say.

use countersign_core::Phase;
use countersign_messages::Screen;
use leptos::prelude::*;

use super::OpenSession;
use super::actions::ActionBar;
use super::activity::{AllCalls, PlannerCalls, RefusedCalls};
use super::card::PlanCard;
use super::changes::ChangesSinceEarlier;
use super::conversation::Conversation;
use super::export::ExportPlan;
use super::held::HeldRequests;
use super::journal::Journal;
use super::ledger::Ledger;
use super::questions::Questions;
use super::report::RunReport;
use super::revisions::Revisions;
use super::routine::SaveRoutine;
use super::scratchpad::Scratchpad;
use super::start_options::StartOptions;
use super::status::Status;
use super::table::EditsLeftBehind;
use super::usage::TokenUsage;
use super::waiting::PendingDecision;
use crate::bridge::{is_web_review, t, t_with};
use crate::markdown::Markdown;
use crate::schedules::{RunResults, ScheduleTimes};
use crate::widgets::{ListSection, Paragraph, Section, Sheet, TextList};

/// How many of a schedule's results are in view.
const SHOWN_RESULTS: usize = 3;

#[component]
pub(super) fn Overview(session: OpenSession) -> impl IntoView {
    view! {
        <Conversation session />
        <Status session />
        <PendingDecision session />
        <Questions session />
        <ActiveSchedule session />
        <PlannerCalls session />
        <RefusedCalls session />
        <RunReport session />
        <Show when=|| !is_web_review()><HeldRequests session /></Show>
        <EndedSchedule session />
        <SaveRoutine session />
        <EditsLeftBehind session />
        <ChangesSinceEarlier session />
        <Advice session />
        <Ledger session />
        <Scratchpad session />
        <PlanCard session />
        <ApprovalTerms session />
        <div class="folds">
            <StartOptions session />
            <AllCalls session />
            <Revisions session />
            <Journal session />
            <ExportPlan session />
        </div>
        // A report has the usage inside it.
        <Show when=move || session.screen.read().view.report.is_none()><TokenUsage session /></Show>
        <ActionBar session />
    }
    .into_any()
}

#[component]
fn ActiveSchedule(session: OpenSession) -> impl IntoView {
    let schedule = session.select(|Screen { view, .. }| view.schedule.clone().filter(|_| !view.phase.is_over()));
    view! {
        <ShowLet some=schedule let:schedule>
            <Sheet class="card standing" title=t("schedule")>
                <ScheduleTimes schedule=schedule.clone() />
                <RunResults
                    panel=session.panel
                    session=session.id.get_value()
                    runs=schedule.results
                    shown_count=SHOWN_RESULTS
                />
            </Sheet>
        </ShowLet>
    }
    .into_any()
}

#[component]
fn EndedSchedule(session: OpenSession) -> impl IntoView {
    let runs = session.select(
        |Screen { view, .. }| {
            if view.phase.is_over() { Some(view.schedule.as_ref()?.results.clone()) } else { None }
        },
    );
    view! {
        <ShowLet some=runs let:runs>
            <RunResults panel=session.panel session=session.id.get_value() runs shown_count=SHOWN_RESULTS />
        </ShowLet>
    }
    .into_any()
}

/// What the importer and the reviewing model say of a proposal.
#[component]
fn Advice(session: OpenSession) -> impl IntoView {
    let notes = session.select(|screen| screen.view.notes.clone());
    let critique = session.select(|screen| screen.view.critique.clone());
    view! {
        <Show when=move || matches!(session.screen.read().view.phase, Phase::Proposed | Phase::Stale)>
            {move || view! { <ListSection class="callout info" title=t("import_notes") items=notes.get() /> }}
            <ShowLet some=critique let:text>
                <Section class="callout info" title=t("critique_title")>
                    <Markdown text />
                    <Paragraph class="muted" text=t("critique_note") />
                </Section>
            </ShowLet>
        </Show>
    }
    .into_any()
}

/// What an approval names beside the plan, where the person has not just chosen it in the panel.
#[component]
fn ApprovalTerms(session: OpenSession) -> impl IntoView {
    let terms = session.select(|screen| (screen.workspace.clone(), screen.model.clone()));
    move || {
        let (workspace, model) = terms.get();
        let mut items = Vec::new();
        if let Some(path) = workspace {
            items.push(t_with("terms_workspace", &[&path]));
        }
        if let Some(name) = model {
            items.push(t_with("terms_model", &[&name]));
        }
        view! { <TextList class="muted terms" items /> }
    }
}
