//! The request, and where it stands.

use countersign_core::Phase;
use countersign_core::review::StepState;
use countersign_messages::{Command, Screen};
use leptos::prelude::*;

use super::Open;
use crate::bridge::t;
use crate::markdown::markdown;
use crate::state::Place;
use crate::widgets::{Button, paragraph};

pub(crate) fn phase_badge(phase: Phase) -> AnyView {
    let (label, class) = match phase {
        Phase::Planning => ("phase_planning", "badge info"),
        Phase::Questions => ("phase_questions", "badge warning"),
        Phase::Proposed => ("phase_proposed", "badge warning"),
        Phase::Stale => ("phase_stale", "badge"),
        Phase::Running => ("phase_running", "badge info"),
        Phase::Waiting => ("phase_waiting", "badge warning"),
        Phase::Paused => ("phase_paused", "badge warning"),
        Phase::Stalled => ("phase_stalled", "badge warning"),
        Phase::Completed => ("phase_completed", "badge good"),
        Phase::Failed => ("phase_failed", "badge danger"),
        Phase::Rejected => ("phase_rejected", "badge"),
        Phase::Cancelled => ("phase_cancelled", "badge"),
        Phase::Answered => ("phase_answered", "badge good"),
    };
    view! { <span class=class>{t(label)}</span> }.into_any()
}

#[component]
pub(super) fn Status(open: Open) -> impl IntoView {
    let request = open.part(|screen| screen.view.request.clone());
    let phase = open.part(|screen| screen.view.phase);
    let busy = open.part(|screen| screen.busy && screen.view.phase != Phase::Running);
    let lacks_model = open.part(|screen| screen.lacks_model && screen.view.phase == Phase::Proposed);
    let plan_only = open.part(|screen| screen.plan_only && screen.view.phase == Phase::Proposed);
    let trouble = open.part(|screen| screen.trouble.clone().filter(|_| !screen.view.phase.is_over()));
    // A run that pauses on trouble gives the same words as its reason.
    let message = open.part(|Screen { view, trouble, .. }| {
        if trouble.as_ref() == Some(&view.message) && !view.phase.is_over() {
            String::new()
        } else {
            view.message.clone()
        }
    });
    let progress = open.part(|Screen { view, .. }| {
        let steps = &view
            .card
            .as_ref()
            .filter(|_| matches!(view.phase, Phase::Running | Phase::Waiting | Phase::Paused))?
            .steps;
        Some((steps.iter().filter(|step| step.state == StepState::Done).count(), steps.len()))
    });

    let badge = move || match phase.get() {
        Phase::Planning if trouble.read().is_some() => {
            view! { <span class="badge danger">{t("planning_stopped")}</span> }.into_any()
        }
        phase => phase_badge(phase),
    };
    let tone = move || match phase.get() {
        Phase::Failed => "callout danger",
        Phase::Paused | Phase::Stalled | Phase::Stale => "callout warning",
        _ => "",
    };
    let settings = move || view! { <Button label="open_settings" act=move || open.panel.go(Place::Settings) /> };
    let lacking = move || view! { <div class="callout warning">{paragraph("", t("lacks_model"))}{settings()}</div> };
    let trouble_box = move |text| {
        let again = (!matches!(phase.get(), Phase::Paused | Phase::Stalled))
            .then(|| view! { <Button label="try_again" act=move || open.command(Command::TryAgain) /> });
        view! { <div class="callout danger trouble"><p>{text}</p><div class="buttons">{again}{settings()}</div></div> }
    };
    view! {
        <p class="request" dir="auto">{request}</p>
        <div class="status" role="status">
            {badge}
            {move || progress.get().map(|(done, all)| view! { <progress aria-label=t("steps") max=all value=done /> })}
            {move || busy.get().then(|| view! { <span class="busy">{t("model_busy")}</span> })}
        </div>
        <div role="alert">{move || trouble.get().map(trouble_box)}</div>
        {move || markdown(&message.read()).map(|message| view! { <div class=tone>{message}</div> })}
        {move || paragraph("callout info", t("plan_only")).filter(|_| plan_only.get())}
        {move || lacks_model.get().then(lacking)}
    }
    .into_any()
}
