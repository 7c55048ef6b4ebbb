//! The card. It leads with the table of changes, and goes on to where it acts and what cannot be undone.

use countersign_core::Phase;
use countersign_core::review::{Card, GrantLine, Note, StepCard, StepState};
use countersign_messages::Screen;
use leptos::prelude::*;

use super::table::{Edits, FEW_ROWS, table};
use super::{Open, step_controls};
use crate::bridge::{reveal, t, t_with};
use crate::markdown::markdown;
use crate::widgets::{
    fold, fresh, heading, isolated, lines, list, listed, listed_briefly, live, paragraph, parts, section, span,
};

const FEW_STEPS: usize = 8;
const ABRIDGED_CHARACTERS: usize = 50;

/// The card of a revision that can only be read.
pub(super) fn past_card(card: Card) -> AnyView {
    let mut card = card.without_table_rows();
    let changes = card.table.take().map(|rows| table(Signal::stored(rows), None));
    frame(parts![heading(card.title.clone()), changes, details(card, false, &|_| ().into_any())])
}

/// The session's card. Its table is drawn apart from the rest, so that progress disturbs neither filter nor page.
pub(super) fn card(open: Open) -> AnyView {
    let plan = open.part(|Screen { view, unplanned, .. }| {
        let card = view.card.clone().filter(|_| !unplanned)?.without_table_rows();
        Some((Card { table: None, ..card }, view.phase))
    });
    let exists = Memo::new(move |_| plan.read().is_some());
    let draw = move || {
        let title = live(move || plan.read().as_ref().map(|(card, _)| heading(card.title.clone())));
        let rest = live(move || {
            let (card, phase) = plan.get()?;
            let under_review = matches!(phase, Phase::Proposed | Phase::Stale | Phase::Questions);
            Some(details(card, under_review, &|step| step_controls(open, phase, step)))
        });
        frame(parts![title, changes(open), rest])
    };
    live(move || exists.get().then(|| fresh(draw)))
}

fn frame(content: Vec<AnyView>) -> AnyView {
    view! { <article class="card">{content}</article> }.into_any()
}

/// The table, unless the report or a question of values is showing it.
fn changes(open: Open) -> AnyView {
    let rows = open.table();
    let is_here = open.part(|Screen { view, .. }| {
        let is_asked = view.waiting.as_ref().is_some_and(|waiting| waiting.table.is_some());
        view.card.as_ref().is_some_and(|card| card.table.is_some()) && view.report.is_none() && !is_asked
    });
    let editable = Memo::new(move |_| open.editable_revision());
    // A long table pushes the warnings out of sight, while Approve stays in it.
    let hidden_warnings = open.part(|Screen { view, .. }| {
        let card = view.card.as_ref().filter(|_| view.phase == Phase::Proposed)?;
        let count = card.irreversible_beyond_table.len() + card.obstacles.len() + card.warnings.len();
        (count > 0 && card.table.as_ref()?.rows.len() > FEW_ROWS).then_some(count)
    });
    let pointer = move |count: usize| {
        let show = |_| reveal("article.card > section.callout");
        view! { <button type="button" class="link warnings-below" on:click=show>{t_with("warnings_below", &[&count])}</button> }
    };
    let draw = move || {
        let revision = editable.get();
        fresh(move || table(rows.into(), revision.clone().map(|revision| Edits::new(open.edits, revision))))
    };
    parts![live(move || hidden_warnings.get().map(pointer)), live(move || is_here.get().then(draw))].into_any()
}

/// All that follows the table. Advice on a plan is shown only `under_review`, when it can still be acted on.
/// `controls` draws what can be done with a step.
fn details(card: Card, under_review: bool, controls: &dyn Fn(&StepCard) -> AnyView) -> Vec<AnyView> {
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
    let texts = |notes: Vec<Note>| notes.into_iter().map(|note| note.text).collect();
    let or = |texts: Vec<String>, key| if texts.is_empty() { vec![t(key)] } else { texts };
    // Below a long list, the size would be found too late.
    let size_of_many = paragraph("muted", size.clone()).filter(|_| steps.len() > FEW_STEPS);
    let ids: Vec<_> = steps.iter().map(|step| step.id.clone()).collect();
    let steps: Vec<_> = steps.into_iter().map(|shown| step(controls(&shown), shown, &ids)).collect();
    let short: String = revision.chars().take(8).collect();
    // Approving a schedule approves more than one run, so its gist belongs at the top.
    let gist: Vec<_> = schedule.first().cloned().into_iter().collect();
    parts![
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
    ]
}

/// A ledger can list thousands of items in one line, so a long line is folded under its start.
fn abridged(text: String) -> AnyView {
    if text.chars().count() <= 3 * ABRIDGED_CHARACTERS {
        return isolated(text);
    }
    fold(text.chars().take(ABRIDGED_CHARACTERS).chain(['…']).collect(), parts![paragraph("muted", text)])
}

/// `ids` are those of all the steps, in the order that the card numbers them.
fn step(controls: AnyView, step: StepCard, ids: &[String]) -> AnyView {
    let StepCard { id, action, details, after, tools, grants, done_when, check, state, vouchable: _ } = step;
    let (class, said) = match state {
        StepState::Ahead => ("ahead", None),
        StepState::Open => ("open", Some(t("step_open"))),
        StepState::Done => ("done", Some(t("step_done"))),
    };
    let number = |id: &String| ids.iter().position(|other| other == id).map(|at| (at + 1).to_string());
    let after = after.map(|after| after.iter().filter_map(number).collect::<Vec<_>>());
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
