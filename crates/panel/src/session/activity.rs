//! What the run did: its calls, those that were refused, and its report.

use countersign_core::review::{Activity, Report, ReportLine};
use countersign_core::{Outcome, Verdict};
use leptos::prelude::*;

use crate::bridge::{t, t_with};
use crate::widgets::{fold, isolated, lines, list, listed_briefly, paragraph, parts, section, sheet, span};

/// How many of the latest refusals stay in view. The list of calls has the rest.
const SHOWN_REFUSALS: usize = 3;
/// How many steps a report lists before it folds the rest.
const SHOWN_STEPS: usize = 8;

pub(super) fn refusals(calls: &[Activity]) -> Option<AnyView> {
    let refused = calls.iter().rev().filter(|call| call.verdict == Verdict::Deny).take(SHOWN_REFUSALS);
    let line = |call: &Activity| fold(call.text.clone(), parts![paragraph("muted", call.message.clone())]);
    let refused: Vec<_> = refused.map(line).collect();
    (!refused.is_empty()).then(|| section("refused", "callout warning refused", vec![list("", refused)]))
}

pub(super) fn activity((calls, earlier): (Vec<Activity>, u32)) -> Option<AnyView> {
    let line = |call: Activity| {
        let (label, class) = match (call.verdict, call.outcome) {
            (Verdict::Deny, _) => ("call_refused", "badge danger"),
            (Verdict::Ask, _) => ("call_asked", "badge warning"),
            (_, None) => ("call_running", "badge info"),
            (_, Some(Outcome::Succeeded)) => ("call_done", "badge good"),
            (_, Some(Outcome::Failed)) => ("call_failed", "badge danger"),
            (_, Some(Outcome::NotRun | Outcome::Held | Outcome::NothingSent)) => ("call_not_run", "badge"),
            (_, Some(Outcome::Unknown)) => ("call_unknown", "badge warning"),
        };
        let why = paragraph("muted", call.message).filter(|_| !matches!(label, "call_done" | "call_running"));
        parts![span(class, t(label)), " ", isolated(call.text), why].into_any()
    };
    let summary = t_with("calls", &[&(calls.len() as u64 + u64::from(earlier))]);
    let earlier = paragraph("muted", t_with("earlier_calls", &[&earlier])).filter(|_| earlier > 0);
    (!calls.is_empty()).then(|| fold(summary, parts![earlier, list("log", calls.into_iter().map(line).collect())]))
}

pub(super) fn report(Report { done, not_done, changes, failures, unknown, refused, partial }: Report) -> AnyView {
    let made = t_with("report_changes", &[&changes.len()]);
    let content = parts![
        paragraph("callout warning", t("partial_note")).filter(|_| partial),
        listed_briefly("report_unknown", "callout warning", unknown),
        steps("report_done", "marks done", done),
        steps("report_not_done", "marks", not_done),
        listed_briefly("report_failures", "", failures),
        lines("bullets", changes).map(|changes| fold(made, vec![changes])),
        paragraph("muted", t_with("report_refused", &[&refused])).filter(|_| refused > 0),
    ];
    sheet("card report", t("report"), content)
}

fn steps(title: &'static str, class: &'static str, mut steps: Vec<ReportLine>) -> Option<AnyView> {
    let line = |ReportLine { step, evidence, claim }| {
        let claim = paragraph("muted", t_with("agent_said", &[&claim])).filter(|_| !String::is_empty(&claim));
        parts![isolated(step), paragraph("muted", evidence), claim].into_any()
    };
    let marks = |steps: Vec<ReportLine>| list(class, steps.into_iter().map(line).collect());
    let rest = steps.split_off(SHOWN_STEPS.min(steps.len()));
    let rest = (!rest.is_empty()).then(|| fold(t_with("more_lines", &[&rest.len()]), vec![marks(rest)]));
    (!steps.is_empty()).then(|| section(title, "", parts![marks(steps), rest]))
}
