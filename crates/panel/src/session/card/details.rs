//! All of the card that follows its table.

use countersign_core::review::{Card, Note};
use leptos::prelude::*;

use super::step::{GrantList, StepList};
use crate::bridge::{t, t_with};
use crate::markdown::{Markdown, has_content};
use crate::session::OpenSession;
use crate::widgets::{Fold, ListSection, Paragraph, Section, Span, TextList, split_after};

/// With more steps than this, the plan's size is also given above them.
const FEW_STEPS: usize = 8;
const ABRIDGED_CHARACTERS: usize = 50;

#[component]
pub(super) fn CardDetails(
    card: Card,
    /// With a session, the steps have their controls.
    #[prop(optional)]
    session: Option<OpenSession>,
    /// Advice on a plan is shown only while it can still be acted on.
    #[prop(optional)]
    is_under_review: bool,
) -> impl IntoView {
    // No `..`, so that a new field cannot go unshown.
    let Card {
        revision,
        title: _,
        goal,
        table: _,
        sites,
        irreversible,
        irreversible_beyond_table: _,
        warnings,
        lints,
        obstacles,
        grants,
        steps,
        memory,
        schedule,
        risks,
        out_of_scope,
        questions,
        context,
        size,
    } = card;
    let texts = |notes: Vec<Note>| notes.into_iter().map(|note| note.text).collect::<Vec<_>>();
    let or_else = |texts: Vec<String>, none: String| if texts.is_empty() { vec![none] } else { texts };

    let (obstacles, lints) = if is_under_review { (obstacles, lints) } else { (Vec::new(), Vec::new()) };
    let questions: Vec<_> = questions.into_iter().map(|question| question.text).collect();
    let size_above_steps = (steps.len() > FEW_STEPS).then(|| size.clone());
    // Approving a schedule approves more than one run, so its first line belongs at the top.
    let (when, schedule) =
        if schedule.is_empty() { (Vec::new(), vec![t("schedule_none")]) } else { split_after(schedule, 1) };
    let memory = or_else(memory, t("memory_none"));
    let short_revision: String = revision.chars().take(8).collect();

    view! {
        <Paragraph class="goal" text=goal />
        {(!sites.is_empty()).then(|| view! {
            <Section class="inline" title=t("where")><TextList class="chips" items=sites /></Section>
        })}
        <ListSection class="inline" title=t("when") items=when />
        <ListSection class="callout danger" title=t("irreversible") items=irreversible folded=true />
        <ListSection class="callout danger" title=t("obstacles") items=obstacles />
        <ListSection class="callout warning" title=t("warnings") items=texts(warnings) />
        <ListSection class="callout warning" title=t("open_questions") items=questions />
        <Section title=t("steps")>
            {size_above_steps.map(|text| view! { <Paragraph class="muted" text /> })}
            <StepList steps session />
        </Section>
        {(!grants.is_empty()).then(|| view! { <Section title=t("whole_run")><GrantList grants /></Section> })}
        <Section class="inline" title=t("memory")>
            <ul class="bullets">
                {memory.into_iter().map(|text| view! { <li><Abridged text /></li> }).collect_view()}
            </ul>
        </Section>
        <ListSection class="inline" title=t("schedule") items=schedule />
        <ListSection class="inline" title=t("risks") items=or_else(risks, t("risks_none")) />
        <ListSection class="inline" title=t("out_of_scope") items=out_of_scope />
        <ListSection class="callout info" title=t("lints") items=texts(lints) />
        {has_content(&context).then(|| view! { <Fold summary=t("context")><Markdown text=context /></Fold> })}
        <p class="small-print">
            <Span text=size />
            <span title=revision>{t_with("revision", &[&short_revision])}</span>
        </p>
    }
    .into_any()
}

/// A ledger can list thousands of items in one line, so a long line is folded under its start.
#[component]
fn Abridged(text: String) -> impl IntoView {
    if text.chars().count() <= 3 * ABRIDGED_CHARACTERS {
        return view! { <bdi>{text}</bdi> }.into_any();
    }
    let summary: String = text.chars().take(ABRIDGED_CHARACTERS).chain(['…']).collect();
    view! { <Fold summary><Paragraph class="muted" text /></Fold> }.into_any()
}
