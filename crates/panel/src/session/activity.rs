//! What the planner and the run did: their calls, and those that were refused.

use countersign_core::review::{Activity, View};
use countersign_core::{Mode, Outcome, Phase, Reason, Verdict};
use countersign_messages::Screen;
use leptos::prelude::*;

use super::Open;
use crate::bridge::{t, t_with};
use crate::widgets::{fold, isolated, list, live, paragraph, parts, section, span};

/// How many of the latest refusals stay in view. The list of calls has the rest.
const SHOWN_REFUSALS: usize = 3;
/// How many of the planner's latest calls are in view while it works.
const SHOWN_LOOKS: usize = 4;

/// The latest calls since the plan last changed, oldest first. What an earlier run changed is not the planner's doing.
fn latest_looks(view: &View) -> Vec<Activity> {
    let since = view.revisions.last().map(|revision| revision.at);
    let is_planners =
        |call: &&Activity| since.is_none_or(|since| call.at > since) && (view.approval.is_none() || is_look(call));
    let mut looks: Vec<_> = view.activity.iter().rev().take_while(is_planners).take(SHOWN_LOOKS).cloned().collect();
    looks.reverse();
    looks
}

fn is_look(call: &Activity) -> bool {
    matches!(call.reason, Reason::Look | Reason::Read)
}

pub(super) fn looking(open: Open) -> AnyView {
    let looks = open.part(|Screen { view, last_error, .. }| {
        (view.phase == Phase::Planning && last_error.is_none()).then(|| latest_looks(view))
    });
    live(move || {
        let lines: Vec<_> = looks.get()?.into_iter().map(line).collect();
        (!lines.is_empty()).then(|| section("looking", "card looking", vec![list("log", lines)]))
    })
}

pub(super) fn refusals(open: Open) -> AnyView {
    let refused = open.part(|Screen { view, .. }| {
        // What the planner may not press is no departure from a plan, and would push the card down.
        let is_planners = view.approval.is_none() && view.mode != Mode::Ask;
        let was_stopped = |call: &&Activity| call.verdict == Verdict::Deny || call.outcome == Some(Outcome::Held);
        let calls = view.activity.iter().rev().filter(|_| !is_planners);
        calls.filter(was_stopped).take(SHOWN_REFUSALS).cloned().collect::<Vec<_>>()
    });
    live(move || {
        let line = |call: Activity| fold(call.text, parts![paragraph("muted", call.message)]);
        let refused: Vec<_> = refused.get().into_iter().map(line).collect();
        (!refused.is_empty()).then(|| section("refused", "callout warning refused", vec![list("", refused)]))
    })
}

pub(super) fn activity((calls, earlier): (Vec<Activity>, u32)) -> Option<AnyView> {
    let summary = t_with("calls", &[&(calls.len() as u64 + u64::from(earlier))]);
    let earlier = paragraph("muted", t_with("earlier_calls", &[&earlier])).filter(|_| earlier > 0);
    (!calls.is_empty()).then(|| fold(summary, parts![earlier, list("log", calls.into_iter().map(line).collect())]))
}

fn line(call: Activity) -> AnyView {
    let (label, class) = match (call.verdict, call.outcome) {
        (Verdict::Deny, _) => ("call_refused", "badge danger"),
        (Verdict::Ask, _) => ("call_asked", "badge warning"),
        (_, None) => ("call_running", "badge info"),
        (_, Some(Outcome::Succeeded)) if is_look(&call) => ("call_looked", "badge"),
        (_, Some(Outcome::Succeeded)) => ("call_done", "badge good"),
        (_, Some(Outcome::Failed)) => ("call_failed", "badge danger"),
        (_, Some(Outcome::NotRun)) => ("call_not_run", "badge"),
        (_, Some(Outcome::Unknown)) => ("call_unknown", "badge warning"),
        (_, Some(Outcome::Held)) => ("call_held", "badge warning"),
        (_, Some(Outcome::NothingSent)) => ("call_nothing_sent", "badge"),
    };
    let is_plain = matches!(label, "call_done" | "call_looked" | "call_running" | "call_nothing_sent");
    let why = paragraph("muted", call.message).filter(|_| !is_plain);
    let effect = call.effect.and_then(|effect| paragraph("muted effect", effect));
    parts![span(class, t(label)), " ", isolated(call.text), effect, why].into_any()
}
