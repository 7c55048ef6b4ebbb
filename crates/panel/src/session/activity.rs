//! What the planner and the run did: their calls, and those that were refused.

use countersign_core::review::{Activity, View};
use countersign_core::{Mode, Outcome, Phase, Reason, Verdict};
use countersign_messages::Screen;
use leptos::prelude::*;

use super::OpenSession;
use crate::bridge::{t, t_with};
use crate::widgets::{Badge, Fold, Paragraph, Section, Tone};

/// How many of the latest refusals stay in view. The list of all calls has the rest.
const SHOWN_REFUSALS: usize = 3;
/// How many of the planner's latest calls are in view while it works.
const SHOWN_PLANNER_CALLS: usize = 4;

#[component]
pub(super) fn PlannerCalls(session: OpenSession) -> impl IntoView {
    let calls = session.select(|Screen { view, last_error, .. }| {
        if view.phase == Phase::Planning && last_error.is_none() { latest_planner_calls(view) } else { Vec::new() }
    });
    view! {
        <Show when=move || !calls.read().is_empty()>
            <Section class="card looking" title=t("looking")><CallLog calls /></Section>
        </Show>
    }
    .into_any()
}

#[component]
pub(super) fn RefusedCalls(session: OpenSession) -> impl IntoView {
    let calls = session.select(|screen| latest_refusals(&screen.view));
    view! {
        <Show when=move || !calls.read().is_empty()>
            <Section class="callout warning refused" title=t("refused")>
                <ul>
                    <For each=move || calls.get() key=call_key let:call>
                        <li><Fold summary=call.text><Paragraph class="muted" text=call.message /></Fold></li>
                    </For>
                </ul>
            </Section>
        </Show>
    }
    .into_any()
}

#[component]
pub(super) fn AllCalls(session: OpenSession) -> impl IntoView {
    let calls = session.select(|screen| screen.view.activity.clone());
    let earlier = session.select(|screen| screen.view.earlier_calls);
    let summary = move || t_with("calls", &[&(calls.read().len() as u64 + u64::from(earlier.get()))]);
    let earlier_note = move || (earlier.get() > 0).then(|| t_with("earlier_calls", &[&earlier.get()]));
    view! {
        <Show when=move || !calls.read().is_empty()>
            <details>
                <summary><bdi>{summary}</bdi></summary>
                <ShowLet some=earlier_note let:text><Paragraph class="muted" text /></ShowLet>
                <CallLog calls />
            </details>
        </Show>
    }
    .into_any()
}

#[component]
fn CallLog(calls: Memo<Vec<Activity>>) -> impl IntoView {
    // Not a `<For>`: a call's line changes when its outcome arrives, and it has no state to keep.
    let lines = move || calls.get().into_iter().map(|call| view! { <CallLine call /> }).collect_view();
    view! { <ul class="log">{lines}</ul> }
}

#[component]
fn CallLine(call: Activity) -> impl IntoView {
    let (text, tone) = match (call.verdict, call.outcome) {
        (Verdict::Deny, _) => (t("call_refused"), Tone::Danger),
        (Verdict::Ask, _) => (t("call_asked"), Tone::Warning),
        (_, None) => (t("call_running"), Tone::Info),
        (_, Some(Outcome::Succeeded)) if is_look(&call) => (t("call_looked"), Tone::Neutral),
        (_, Some(Outcome::Succeeded)) => (t("call_done"), Tone::Good),
        (_, Some(Outcome::Failed)) => (t("call_failed"), Tone::Danger),
        (_, Some(Outcome::NotRun)) => (t("call_not_run"), Tone::Neutral),
        (_, Some(Outcome::Unknown)) => (t("call_unknown"), Tone::Warning),
        (_, Some(Outcome::Held)) => (t("call_held"), Tone::Warning),
        (_, Some(Outcome::NothingSent)) => (t("call_nothing_sent"), Tone::Neutral),
    };
    let needs_explaining = matches!(call.verdict, Verdict::Deny | Verdict::Ask)
        || !matches!(call.outcome, None | Some(Outcome::Succeeded | Outcome::NothingSent));
    view! {
        <li>
            <Badge tone text />
            " "
            <bdi>{call.text}</bdi>
            {call.effect.map(|text| view! { <Paragraph class="muted effect" text /> })}
            {needs_explaining.then(|| view! { <Paragraph class="muted" text=call.message /> })}
        </li>
    }
    .into_any()
}

/// It includes the message, so that a row is drawn again if that changes.
fn call_key(call: &Activity) -> (u64, String) {
    (call.id, call.message.clone())
}

/// The latest calls since the plan last changed, oldest first. What an earlier run changed is not the planner's doing.
fn latest_planner_calls(view: &View) -> Vec<Activity> {
    let since = view.revisions.last().map(|revision| revision.at);
    let is_by_planner =
        |call: &&Activity| since.is_none_or(|since| call.at > since) && (view.approval.is_none() || is_look(call));
    let latest = view.activity.iter().rev().take_while(is_by_planner).take(SHOWN_PLANNER_CALLS);
    let mut calls: Vec<_> = latest.cloned().collect();
    calls.reverse();
    calls
}

/// Newest first.
fn latest_refusals(view: &View) -> Vec<Activity> {
    // What the planner may not press is no departure from a plan, and would push the card down.
    if view.approval.is_none() && view.mode != Mode::Ask {
        return Vec::new();
    }
    let was_stopped = |call: &&Activity| call.verdict == Verdict::Deny || call.outcome == Some(Outcome::Held);
    view.activity.iter().rev().filter(was_stopped).take(SHOWN_REFUSALS).cloned().collect()
}

fn is_look(call: &Activity) -> bool {
    matches!(call.reason, Reason::Look | Reason::Read)
}

#[cfg(test)]
mod tests {
    use countersign_core::Time;

    use super::*;

    fn view_with_refusals(count: u64) -> View {
        let call = |id| Activity {
            id,
            at: Time::default(),
            text: String::new(),
            verdict: Verdict::Deny,
            reason: Reason::WrongPhase,
            message: String::new(),
            outcome: None,
            effect: None,
        };
        View { mode: Mode::Act, activity: (1..=count).map(call).collect(), ..View::default() }
    }

    fn ids(calls: Vec<Activity>) -> Vec<u64> {
        calls.iter().map(|call| call.id).collect()
    }

    #[test]
    fn before_approval_refusals_are_listed_only_as_the_planners_calls() {
        let view = view_with_refusals(6);
        assert_eq!(ids(latest_planner_calls(&view)), [3, 4, 5, 6]);
        assert_eq!(latest_refusals(&view), []);
    }

    #[test]
    fn after_approval_the_latest_refusals_stand_out() {
        let view = View { approval: Some("Approved".into()), ..view_with_refusals(6) };
        assert_eq!(ids(latest_refusals(&view)), [6, 5, 4]);
        assert_eq!(latest_planner_calls(&view), []);
    }
}
