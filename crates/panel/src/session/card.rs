//! The card. It leads with what will happen, where, and what cannot be undone.

use countersign_core::review::{Card, GrantLine, Note, StepCard, StepState};
use leptos::prelude::*;

use crate::bridge::{t, t_with};
use crate::markdown::markdown;
use crate::widgets::{fold, lines, list, listed, listed_briefly, paragraph, section};

/// Advice on a plan is shown only `under_review`, when it can still be acted on.
pub(super) fn card(card: Card, under_review: bool) -> AnyView {
    // No `..`, so that a new field cannot go unshown.
    let Card {
        revision,
        title,
        goal,
        sites,
        irreversible,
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
    let texts = |notes: Vec<Note>| notes.into_iter().map(|note| note.text).collect();
    let or = |texts: Vec<String>, key| if texts.is_empty() { vec![t(key)] } else { texts };
    let steps = view! { <ol class="steps">{steps.into_iter().map(step).collect_view()}</ol> };
    let parts = vec![
        paragraph("goal", goal),
        lines("chips", sites).map(|sites| section("where", "inline", sites)),
        listed_briefly("irreversible", "callout danger", irreversible),
        listed("obstacles", "callout danger", obstacles).filter(|_| under_review),
        listed("warnings", "callout warning", texts(warnings)),
        listed("open_questions", "callout warning", questions.into_iter().map(|question| question.text).collect()),
        Some(section("steps", "", steps.into_any())),
        grant_list(grants).map(|grants| section("whole_run", "", grants)),
        listed("memory", "inline", or(memory, "memory_none")),
        listed("schedule", "inline", or(schedule, "schedule_none")),
        listed("risks", "inline", or(risks, "risks_none")),
        listed("out_of_scope", "inline", out_of_scope),
        listed("lints", "callout info", texts(lints)).filter(|_| under_review),
        markdown(&context).map(|context| fold(t("context"), context)),
    ];
    let short: String = revision.chars().take(8).collect();
    view! {
        <article class="card">
            <h2 dir="auto">{title}</h2>
            {parts}
            <p class="small-print"><span>{size}</span><span title=revision>{t_with("revision", short)}</span></p>
        </article>
    }
    .into_any()
}

fn step(step: StepCard) -> AnyView {
    let StepCard { id, action, details, after, tools, grants, done_when, check, state } = step;
    let (class, said) = match state {
        StepState::Ahead => ("ahead", None),
        StepState::Open => ("open", Some(t("step_open"))),
        StepState::Done => ("done", Some(t("step_done"))),
    };
    let facts = [
        (!done_when.is_empty()).then(|| t_with("done_when_is", done_when)),
        check.map(|check| t_with("check_is", check)),
        after.map(|after| if after.is_empty() { t("after_none") } else { t_with("after_is", after.join(", ")) }),
        (!tools.is_empty()).then(|| t_with("tools_are", tools.join(", "))),
        Some(t_with("id_is", id)),
    ];
    let more = (markdown(&details), lines("facts", facts.into_iter().flatten().collect()));
    view! {
        <li class=class>
            {said.map(|said| view! { <span class="unseen">{said}</span> })}
            <details><summary class="action" dir="auto">{action}</summary>{more}</details>
            {grant_list(grants)}
        </li>
    }
    .into_any()
}

fn grant_list(grants: Vec<GrantLine>) -> Option<AnyView> {
    let line = |GrantLine { text, content, used }| {
        let used = used.map(|used: String| view! { <span class="badge">{used}</span> });
        view! { {t_with("may", text)}" "{used}{lines("values", content)} }.into_any()
    };
    (!grants.is_empty()).then(|| list("grants", grants.into_iter().map(line).collect()))
}
