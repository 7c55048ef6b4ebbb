//! The card's steps, and what each may do.

use countersign_core::review::{GrantLine, StepCard, StepState};
use countersign_core::{Control, Phase};
use countersign_messages::Command;
use leptos::prelude::*;

use crate::bridge::{t, t_with};
use crate::markdown::Markdown;
use crate::session::OpenSession;
use crate::session::feedback::StepComment;
use crate::widgets::{Badge, ConsentButton, Paragraph, Span, TextList};

#[component]
pub(super) fn StepList(steps: Vec<StepCard>, session: Option<OpenSession>) -> impl IntoView {
    let ids: Vec<_> = steps.iter().map(|step| step.id.clone()).collect();
    let items = steps.into_iter().map(|step| {
        let facts = facts(&step, &ids);
        view! { <StepItem step facts session /> }
    });
    view! { <ol class="steps">{items.collect_view()}</ol> }
}

#[component]
fn StepItem(step: StepCard, facts: Vec<String>, session: Option<OpenSession>) -> impl IntoView {
    let StepCard { id, action, details, grants, check, state, vouchable, .. } = step;
    let (class, spoken_state) = match state {
        StepState::Ahead => ("ahead", None),
        StepState::Open => ("open", Some(t("step_open"))),
        StepState::Done => ("done", Some(t("step_done"))),
    };
    let unseen_check = if vouchable { check } else { None };
    view! {
        <li class=class>
            {spoken_state.map(|text| view! { <Span class="unseen" text /> })}
            <details>
                <summary class="action"><bdi>{action}</bdi></summary>
                <Markdown text=details />
                <TextList class="facts" items=facts />
            </details>
            <GrantList grants />
            {session.map(|session| view! { <StepControls session step_id=id unseen_check /> })}
        </li>
    }
    .into_any()
}

#[component]
fn StepControls(session: OpenSession, step_id: String, unseen_check: Option<String>) -> impl IntoView {
    let vouch = unseen_check.map(|check| view! { <Vouch session step_id=step_id.clone() check /> });
    view! {
        {vouch}
        <Show when=move || session.offers(Control::AskForChanges)>
            <StepComment session step_id=step_id.clone() />
        </Show>
    }
    .into_any()
}

/// Lets the person say that a check holds, which the run has not seen.
#[component]
fn Vouch(session: OpenSession, step_id: String, check: String) -> impl IntoView {
    // While the run goes on, the check may yet hold by itself, so this shows only in a step that is unfolded.
    let is_running = move || matches!(session.screen.read().view.phase, Phase::Running | Phase::Waiting);
    let vouch = Callback::new(move |()| session.send(Command::Vouch { step: step_id.clone() }));
    let offer = move |is_running: bool| {
        view! {
            <div class=if is_running { "vouch when-open" } else { "vouch" }>
                <Paragraph class="muted" text=t_with("not_seen", &[&check]) />
                <ConsentButton label=t("vouch") on_click=vouch />
            </div>
        }
    };
    // The button may come into view when the run stops, so its delay starts again then.
    let offered = Memo::new(move |_| session.offers(Control::Vouch).then(is_running));
    move || offered.get().map(&offer)
}

#[component]
pub(super) fn GrantList(grants: Vec<GrantLine>) -> impl IntoView {
    let item = |GrantLine { text, content, used, in_table: _ }| {
        view! {
            <li>
                {t_with("may", &[&text])}
                " "
                {used.map(|text| view! { <Badge text /> })}
                <TextList class="values" items=content />
            </li>
        }
    };
    if grants.is_empty() {
        return ().into_any();
    }
    view! { <ul class="grants">{grants.into_iter().map(item).collect_view()}</ul> }.into_any()
}

/// The lines in a step's fold. `ids` are those of all the steps, in the order that the card numbers them.
fn facts(step: &StepCard, ids: &[String]) -> Vec<String> {
    // No `..`, so that a new field cannot go unshown. `StepItem` draws those that are skipped here.
    let StepCard { id, after, tools, done_when, check, action: _, details: _, grants: _, state: _, vouchable: _ } =
        step;
    let mut facts = Vec::new();
    if !done_when.is_empty() {
        facts.push(t_with("done_when_is", &[done_when]));
    }
    if let Some(check) = check {
        facts.push(t_with("check_is", &[check]));
    }
    if let Some(after) = after {
        let positions = after.iter().filter_map(|earlier| ids.iter().position(|id| id == earlier));
        let numbers: Vec<_> = positions.map(|index| (index + 1).to_string()).collect();
        facts.push(if numbers.is_empty() { t("after_none") } else { t_with("after_is", &[&numbers.join(", ")]) });
    }
    if !tools.is_empty() {
        facts.push(t_with("tools_are", &[&tools.join(", ")]));
    }
    facts.push(t_with("id_is", &[id]));
    facts
}
