//! Short coloured labels that say where something stands.

use countersign_core::{Phase, RowStatus};
use leptos::prelude::*;

use super::Span;
use crate::bridge::t;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Tone {
    #[default]
    Neutral,
    Info,
    Good,
    Warning,
    Danger,
}

#[component]
pub(crate) fn Badge(#[prop(optional)] tone: Tone, text: String) -> impl IntoView {
    let class = match tone {
        Tone::Neutral => "badge",
        Tone::Info => "badge info",
        Tone::Good => "badge good",
        Tone::Warning => "badge warning",
        Tone::Danger => "badge danger",
    };
    view! { <Span class text /> }.into_any()
}

#[component]
pub(crate) fn PhaseBadge(
    phase: Phase,
    /// The run ended with work left undone.
    #[prop(optional)]
    partial: bool,
) -> impl IntoView {
    let (text, tone) = match phase {
        _ if partial => (t("partial"), Tone::Warning),
        Phase::Planning => (t("phase_planning"), Tone::Info),
        Phase::Questions => (t("phase_questions"), Tone::Warning),
        Phase::Proposed => (t("phase_proposed"), Tone::Warning),
        Phase::Stale => (t("phase_stale"), Tone::Neutral),
        Phase::Scheduled => (t("phase_scheduled"), Tone::Info),
        Phase::Running => (t("phase_running"), Tone::Info),
        Phase::Waiting => (t("phase_waiting"), Tone::Warning),
        Phase::Paused => (t("phase_paused"), Tone::Warning),
        Phase::Stalled => (t("phase_stalled"), Tone::Warning),
        Phase::Completed => (t("phase_completed"), Tone::Good),
        Phase::Failed => (t("phase_failed"), Tone::Danger),
        Phase::Rejected => (t("phase_rejected"), Tone::Neutral),
        Phase::Cancelled => (t("phase_cancelled"), Tone::Neutral),
        Phase::Answered => (t("phase_answered"), Tone::Good),
    };
    view! { <Badge tone text /> }.into_any()
}

#[component]
pub(crate) fn RowStatusBadge(status: RowStatus) -> impl IntoView {
    let (text, tone) = match status {
        RowStatus::Pending => (t("row_pending"), Tone::Neutral),
        RowStatus::Acted => (t("row_acted"), Tone::Info),
        RowStatus::Processed => (t("call_done"), Tone::Good),
        RowStatus::Skipped => (t("row_skipped"), Tone::Warning),
        RowStatus::Failed => (t("call_failed"), Tone::Danger),
        RowStatus::Unknown => (t("call_unknown"), Tone::Warning),
    };
    view! { <Badge tone text /> }.into_any()
}
