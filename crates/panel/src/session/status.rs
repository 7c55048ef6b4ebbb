//! Where the request stands.

use countersign_core::review::StepState;
use countersign_core::{Mode, Phase};
use countersign_messages::{Command, Screen};
use leptos::prelude::*;

use super::OpenSession;
use crate::bridge::{is_web_review, t, t_with};
use crate::markdown::{Markdown, has_content};
use crate::state::{Page, Panel};
use crate::widgets::{Badge, Button, Paragraph, PhaseBadge, ProgressBar, Span, Tone};

#[derive(Clone, Copy, PartialEq)]
enum Headline {
    PlanOnly,
    PlanningStopped,
    Reading,
    Phase { phase: Phase, partial: bool },
}

#[derive(Clone, PartialEq)]
struct StepProgress {
    done: usize,
    total: usize,
    /// The number and the action of the step that the run is on.
    current: Option<(usize, String)>,
}

#[component]
pub(super) fn Status(session: OpenSession) -> impl IntoView {
    let notice = session.select(|screen| screen.notice.clone());
    let lacks_model = session.select(|screen| screen.lacks_model && screen.view.phase == Phase::Proposed);
    view! {
        <StatusLine session />
        <div role="alert"><ModelError session /></div>
        <div role="status">
            <ShowLet some=notice let:text><Paragraph class="callout info" text /></ShowLet>
        </div>
        <PhaseMessage session />
        <Show when=move || session.is_plan_only()>
            <Paragraph class="callout info" text=t("plan_only_note") />
        </Show>
        <Show when=move || lacks_model.get() && !session.is_plan_only()>
            <div class="callout warning">
                <Paragraph text=t("lacks_model") />
                <SettingsButton panel=session.panel />
            </div>
        </Show>
    }
    .into_any()
}

#[component]
fn StatusLine(session: OpenSession) -> impl IntoView {
    let headline =
        Memo::new(move |_| if session.is_plan_only() { Headline::PlanOnly } else { session.screen.with(headline) });
    let badge = move || match headline.get() {
        Headline::PlanOnly => view! { <Badge tone=Tone::Info text=t("plan_only") /> }.into_any(),
        Headline::PlanningStopped => view! { <Badge tone=Tone::Danger text=t("planning_stopped") /> }.into_any(),
        Headline::Reading => view! { <Badge tone=Tone::Info text=t("reading") /> }.into_any(),
        Headline::Phase { phase, partial } => view! { <PhaseBadge phase partial /> }.into_any(),
    };
    let is_model_busy = session.select(|screen| screen.busy && screen.view.phase != Phase::Running);
    let progress = session.select(step_progress);
    let current_step = move || {
        let StepProgress { total, current, .. } = progress.get()?;
        let (number, action) = current?;
        Some(t_with("current_step", &[&number, &total, &action]))
    };
    view! {
        <div role="status" class="status">
            {badge}
            <ShowLet some=progress let:progress>
                <ProgressBar label=t("steps") done=progress.done total=progress.total />
            </ShowLet>
            <Show when=move || is_model_busy.get()><Span class="busy" text=t("model_busy") /></Show>
            <ShowLet some=current_step let:text><Paragraph class="current" text /></ShowLet>
        </div>
    }
    .into_any()
}

#[component]
fn ModelError(session: OpenSession) -> impl IntoView {
    let error = session.select(|screen| screen.last_error.clone().filter(|_| !screen.view.phase.is_over()));
    // Trying again is the driver's business, so the core has no control for it. A halted run has Resume instead.
    let is_halted = session.select(|screen| matches!(screen.view.phase, Phase::Paused | Phase::Stalled));
    view! {
        <ShowLet some=error let:text>
            <div class="callout danger trouble">
                <Paragraph text />
                <div class="buttons">
                    <Show when=move || !is_halted.get()>
                        <Button label=t("try_again") on_click=move || session.send(Command::TryAgain) />
                    </Show>
                    <SettingsButton panel=session.panel />
                </div>
            </div>
        </ShowLet>
    }
    .into_any()
}

/// The agent's reply, or why the run stopped.
#[component]
fn PhaseMessage(session: OpenSession) -> impl IntoView {
    let message = session.select(phase_message);
    let class = session.select(|screen| match screen.view.phase {
        Phase::Failed => "callout danger",
        Phase::Paused | Phase::Stalled | Phase::Stale => "callout warning",
        _ => "reply",
    });
    view! {
        <ShowLet some=move || message.get().filter(|text| has_content(text)) let:text>
            <div class=class><Markdown text /></div>
        </ShowLet>
    }
    .into_any()
}

#[component]
fn SettingsButton(panel: Panel) -> impl IntoView {
    if is_web_review() {
        return ().into_any();
    }
    view! { <Button label=t("open_settings") on_click=move || panel.go(Page::Settings) /> }.into_any()
}

fn headline(Screen { view, last_error, .. }: &Screen) -> Headline {
    match view.phase {
        Phase::Planning if last_error.is_some() => Headline::PlanningStopped,
        Phase::Planning if view.mode == Mode::Ask => Headline::Reading,
        phase => {
            let partial = phase == Phase::Completed && view.report.as_ref().is_some_and(|report| report.partial);
            Headline::Phase { phase, partial }
        }
    }
}

/// `None` if the same words are already showing, as the error that paused the run or as a schedule's last result.
fn phase_message(Screen { view, last_error, .. }: &Screen) -> Option<String> {
    let last_result = view.schedule.as_ref().and_then(|schedule| schedule.results.first()).map(|run| &run.summary);
    let is_showing = !view.phase.is_over() && [last_error.as_ref(), last_result].contains(&Some(&view.message));
    (!is_showing).then(|| view.message.clone())
}

/// `None` unless a plan is being carried out.
fn step_progress(Screen { view, unplanned, .. }: &Screen) -> Option<StepProgress> {
    let is_between_runs = view.schedule.as_ref().is_some_and(|schedule| !schedule.running);
    if *unplanned || is_between_runs || !matches!(view.phase, Phase::Running | Phase::Waiting | Phase::Paused) {
        return None;
    }
    let steps = &view.card.as_ref()?.steps;
    let current = steps.iter().enumerate().find(|(_, step)| step.state == StepState::Open);
    Some(StepProgress {
        done: steps.iter().filter(|step| step.state == StepState::Done).count(),
        total: steps.len(),
        current: current.map(|(index, step)| (index + 1, step.action.clone())),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_shown_once() {
        let mut screen = Screen { last_error: Some("No model".into()), ..Screen::default() };
        screen.view.message = "No model".into();
        screen.view.phase = Phase::Paused;
        assert_eq!(phase_message(&screen), None);
        // A session that is over has no box for the error.
        screen.view.phase = Phase::Failed;
        assert_eq!(phase_message(&screen).as_deref(), Some("No model"));
    }
}
