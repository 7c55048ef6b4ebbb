//! The card. It leads with what will happen, where, and what cannot be undone.

use countersign_core::review::{Card, GrantLine, Note, StepCard, StepState};
use leptos::prelude::*;

use crate::bridge::{t, t_with};
use crate::markdown::markdown;
use crate::widgets::{fold, heading, isolated, lines, list, listed, listed_briefly, paragraph, parts, section, span};

const FEW_STEPS: usize = 8;
const ABRIDGED_CHARACTERS: usize = 50;

/// Advice on a plan is shown only `under_review`, when it can still be acted on. `controls` draws what can be
/// done with a step.
pub(super) fn card(card: Card, under_review: bool, controls: &dyn Fn(&StepCard) -> AnyView) -> AnyView {
    // No `..`, so that a new field cannot go unshown.
    let Card {
        revision,
        title,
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
    let texts = |notes: Vec<Note>| notes.into_iter().map(|note| note.text).collect();
    let or = |texts: Vec<String>, key| if texts.is_empty() { vec![t(key)] } else { texts };
    // Below a long list, the size would be found too late.
    let size_of_many = paragraph("muted", size.clone()).filter(|_| steps.len() > FEW_STEPS);
    let steps: Vec<_> = steps.into_iter().map(|shown| step(controls(&shown), shown)).collect();
    let short: String = revision.chars().take(8).collect();
    // Approving a schedule approves more than one run, so its gist belongs at the top.
    let gist: Vec<_> = schedule.first().cloned().into_iter().collect();
    let content = parts![
        heading(title),
        paragraph("goal", goal),
        lines("chips", sites).map(|sites| section("where", "inline", vec![sites])),
        listed("when", "inline", gist.clone()),
        listed_briefly("irreversible", "callout danger", irreversible),
        listed("obstacles", "callout danger", obstacles).filter(|_| under_review),
        listed("warnings", "callout warning", texts(warnings)),
        listed("open_questions", "callout warning", questions.into_iter().map(|question| question.text).collect()),
        section("steps", "", parts![size_of_many, view! { <ol class="steps">{steps}</ol> }]),
        grant_list(grants).map(|grants| section("whole_run", "", vec![grants])),
        section(
            "memory",
            "inline",
            vec![list("bullets", or(memory, "memory_none").into_iter().map(abridged).collect())]
        ),
        listed("schedule", "inline", or(schedule, "schedule_none").into_iter().skip(gist.len()).collect()),
        listed("risks", "inline", or(risks, "risks_none")),
        listed("out_of_scope", "inline", out_of_scope),
        listed("lints", "callout info", texts(lints)).filter(|_| under_review),
        markdown(&context).map(|context| fold(t("context"), vec![context])),
        view! { <p class="small-print">{span("", size)}<span title=revision>{t_with("revision", &[&short])}</span></p> },
    ];
    view! { <article class="card">{content}</article> }.into_any()
}

/// A ledger can list thousands of items in one line, so a long line is folded under its start.
fn abridged(text: String) -> AnyView {
    if text.chars().count() <= 3 * ABRIDGED_CHARACTERS {
        return isolated(text);
    }
    fold(text.chars().take(ABRIDGED_CHARACTERS).chain(['…']).collect(), parts![paragraph("muted", text)])
}

fn step(controls: AnyView, step: StepCard) -> AnyView {
    let StepCard { id, action, details, after, tools, grants, done_when, check, state, vouchable: _ } = step;
    let (class, said) = match state {
        StepState::Ahead => ("ahead", None),
        StepState::Open => ("open", Some(t("step_open"))),
        StepState::Done => ("done", Some(t("step_done"))),
    };
    let facts = [
        (!done_when.is_empty()).then(|| t_with("done_when_is", &[&done_when])),
        check.map(|check| t_with("check_is", &[&check])),
        after.map(|after| if after.is_empty() { t("after_none") } else { t_with("after_is", &[&after.join(", ")]) }),
        (!tools.is_empty()).then(|| t_with("tools_are", &[&tools.join(", ")])),
        Some(t_with("id_is", &[&id])),
    ];
    let more = parts![markdown(&details), lines("facts", facts.into_iter().flatten().collect())];
    let content = parts![
        said.map(|said| span("unseen", said)),
        view! { <details><summary class="action">{isolated(action)}</summary>{more}</details> },
        grant_list(grants),
        controls,
    ];
    view! { <li class=class>{content}</li> }.into_any()
}

fn grant_list(grants: Vec<GrantLine>) -> Option<AnyView> {
    let line = |GrantLine { text, content, used, in_table: _ }| {
        parts![t_with("may", &[&text]), " ", used.map(|used| span("badge", used)), lines("values", content)].into_any()
    };
    (!grants.is_empty()).then(|| list("grants", grants.into_iter().map(line).collect()))
}
