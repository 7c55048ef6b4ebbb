//! What the run did: its calls, those that were refused, and its report.

use countersign_core::review::{Activity, Report, ReportLine};
use countersign_core::{Outcome, Verdict};
use leptos::prelude::*;

use crate::bridge::{t, t_with};
use crate::widgets::{fold, lines, list, listed, paragraph, section};

/// How many of the latest refusals stay in view. The list of calls has the rest.
const SHOWN_REFUSALS: usize = 3;

pub(super) fn refusals(calls: &[Activity]) -> Option<AnyView> {
    let refused = calls.iter().rev().filter(|call| call.verdict == Verdict::Deny).take(SHOWN_REFUSALS);
    let line = |call: &Activity| fold(call.text.clone(), paragraph("muted", call.message.clone()).into_any());
    let refused: Vec<_> = refused.map(line).collect();
    (!refused.is_empty()).then(|| section("refused", "callout warning refused", list("", refused)))
}

pub(super) fn activity((calls, earlier): (Vec<Activity>, u32)) -> Option<AnyView> {
    let line = |call: Activity| {
        let (label, class) = match (call.verdict, call.outcome) {
            (Verdict::Deny, _) => ("call_refused", "badge danger"),
            (Verdict::Ask, _) => ("call_asked", "badge warning"),
            (_, None) => ("call_running", "badge info"),
            (_, Some(Outcome::Succeeded)) => ("call_done", "badge good"),
            (_, Some(Outcome::Failed)) => ("call_failed", "badge danger"),
            (_, Some(Outcome::NotRun)) => ("call_not_run", "badge"),
            (_, Some(Outcome::Unknown)) => ("call_unknown", "badge warning"),
        };
        let why = paragraph("muted", call.message).filter(|_| !matches!(label, "call_done" | "call_running"));
        view! { <span class=class>{t(label)}</span>" "{call.text}{why} }.into_any()
    };
    let summary = t_with("calls", calls.len() as u64 + u64::from(earlier));
    let earlier = paragraph("muted", t_with("earlier_calls", earlier)).filter(|_| earlier > 0);
    (!calls.is_empty()).then(|| fold(summary, (earlier, list("log", calls.into_iter().map(line).collect())).into_any()))
}

pub(super) fn report(Report { done, not_done, changes, failures, unknown, refused }: Report) -> AnyView {
    let steps = |title, class, steps: Vec<ReportLine>| {
        let line = |ReportLine { step, evidence, claim }| {
            let claim = (!String::is_empty(&claim)).then(|| paragraph("muted", t_with("agent_said", claim)));
            (step, paragraph("muted", evidence), claim).into_any()
        };
        (!steps.is_empty()).then(|| section(title, "", list(class, steps.into_iter().map(line).collect())))
    };
    let made = t_with("report_changes", changes.len());
    let parts = vec![
        listed("report_unknown", "callout warning", unknown),
        steps("report_done", "marks done", done),
        steps("report_not_done", "marks", not_done),
        listed("report_failures", "", failures),
        lines("bullets", changes).map(|changes| fold(made, changes)),
        paragraph("muted", t_with("report_refused", refused)).filter(|_| refused > 0),
    ];
    view! { <section class="card report"><h2>{t("report")}</h2>{parts}</section> }.into_any()
}
