//! Where the request stands.

use countersign_core::review::StepState;
use countersign_core::{Mode, Phase};
use countersign_messages::{Command, Screen};
use leptos::prelude::*;

use super::Open;
use crate::bridge::{is_web_review, t, t_with};
use crate::markdown::markdown;
use crate::state::Page;
use crate::widgets::{announced, button, group, live, paragraph, parts, progress, span};

/// A badge's key and class.
type Badge = (&'static str, &'static str);

const PARTIAL: Badge = ("partial", "badge warning");

pub(crate) fn partial_badge() -> AnyView {
    draw_badge(PARTIAL)
}

pub(crate) fn phase_badge(phase: Phase) -> AnyView {
    draw_badge(badge_of(phase))
}

fn draw_badge((label, class): Badge) -> AnyView {
    span(class, t(label))
}

fn badge_of(phase: Phase) -> Badge {
    match phase {
        Phase::Planning => ("phase_planning", "badge info"),
        Phase::Questions => ("phase_questions", "badge warning"),
        Phase::Proposed => ("phase_proposed", "badge warning"),
        Phase::Stale => ("phase_stale", "badge"),
        Phase::Scheduled => ("phase_scheduled", "badge info"),
        Phase::Running => ("phase_running", "badge info"),
        Phase::Waiting => ("phase_waiting", "badge warning"),
        Phase::Paused => ("phase_paused", "badge warning"),
        Phase::Stalled => ("phase_stalled", "badge warning"),
        Phase::Completed => ("phase_completed", "badge good"),
        Phase::Failed => ("phase_failed", "badge danger"),
        Phase::Rejected => ("phase_rejected", "badge"),
        Phase::Cancelled => ("phase_cancelled", "badge"),
        Phase::Answered => ("phase_answered", "badge good"),
    }
}

pub(super) fn status(open: Open) -> AnyView {
    let phase = open.part(|screen| screen.view.phase);
    let plan_only = Memo::new(move |_| open.is_plan_only());
    let badge = open.part(|Screen { view, last_error, .. }| match view.phase {
        Phase::Planning if last_error.is_some() => ("planning_stopped", "badge danger"),
        Phase::Planning if view.mode == Mode::Ask => ("reading", "badge info"),
        Phase::Completed if view.report.as_ref().is_some_and(|report| report.partial) => PARTIAL,
        phase => badge_of(phase),
    });
    let busy = open.part(|screen| screen.busy && screen.view.phase != Phase::Running);
    let lacks_model = open.part(|screen| screen.lacks_model && screen.view.phase == Phase::Proposed);
    let last_error = open.part(|screen| screen.last_error.clone().filter(|_| !screen.view.phase.is_over()));
    // A run that pauses on an error gives the same words as its reason, and a scheduled one as its result.
    let message = open.part(|Screen { view, last_error, .. }| {
        let result = view.schedule.as_ref().and_then(|schedule| schedule.results.first()).map(|run| &run.summary);
        let said = [last_error.as_ref(), result].contains(&Some(&view.message)) && !view.phase.is_over();
        (!said).then(|| view.message.clone())
    });
    let notice = open.part(|screen| screen.notice.clone());
    let steps = open.part(steps_so_far);

    let settings =
        move || (!is_web_review()).then(|| button("open_settings", "", move || open.panel.go(Page::Settings)));
    let lacking = move || group("callout warning", parts![paragraph("", t("lacks_model")), settings()]);
    let error_box = move |text| {
        let again = (!matches!(phase.get(), Phase::Paused | Phase::Stalled))
            .then(|| button("try_again", "", open.sends(Command::TryAgain)));
        group("callout danger trouble", parts![paragraph("", text), group("buttons", parts![again, settings()])])
    };
    let message = move || {
        let tone = match phase.get() {
            Phase::Failed => "callout danger",
            Phase::Paused | Phase::Stalled | Phase::Stale => "callout warning",
            _ => "reply",
        };
        Some(group(tone, vec![markdown(&message.get()?)?]))
    };
    let line = parts![
        live(move || draw_badge(if plan_only.get() { ("plan_only", "badge info") } else { badge.get() })),
        live(move || steps.get().map(|(done, all, _)| progress("steps", done, all))),
        live(move || busy.get().then(|| span("busy", t("model_busy")))),
        live(move || paragraph("current", steps.get()?.2)),
    ];
    parts![
        announced("status", "status", line.into_any()),
        announced("alert", "", live(move || last_error.get().map(error_box))),
        announced("status", "", live(move || paragraph("callout info", notice.get()?))),
        live(message),
        live(move || paragraph("callout info", t("plan_only_note")).filter(|_| plan_only.get())),
        live(move || (lacks_model.get() && !plan_only.get()).then(lacking)),
    ]
    .into_any()
}

/// During a run: how many steps are done, of how many, and the one that it is on.
fn steps_so_far(Screen { view, unplanned, .. }: &Screen) -> Option<(usize, usize, String)> {
    let between_runs = view.schedule.as_ref().is_some_and(|schedule| !schedule.running);
    let running = matches!(view.phase, Phase::Running | Phase::Waiting | Phase::Paused) && !between_runs;
    let steps = &view.card.as_ref().filter(|_| running && !unplanned)?.steps;
    let current = steps.iter().enumerate().find(|(_, step)| step.state == StepState::Open);
    let current = current.map(|(at, step)| t_with("current_step", &[&(at + 1), &steps.len(), &step.action]));
    Some((steps.iter().filter(|step| step.state == StepState::Done).count(), steps.len(), current.unwrap_or_default()))
}
