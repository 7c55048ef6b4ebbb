//! How the runs of a schedule ended.

use countersign_core::{PastRun, RunResult};
use leptos::prelude::*;

use crate::bridge::{local_time, t, t_with};
use crate::markdown::Markdown;
use crate::state::{Panel, SessionId};
use crate::widgets::{Badge, Button, Fold, Section, Span, Tone, split_after};

/// The latest `shown_count` runs, with the rest folded.
#[component]
pub(crate) fn RunResults(panel: Panel, session: SessionId, runs: Vec<PastRun>, shown_count: usize) -> impl IntoView {
    let session = StoredValue::new(session);
    let (shown, rest) = split_after(runs, shown_count);
    if shown.is_empty() {
        return ().into_any();
    }
    view! {
        <Section title=t("last_results")>
            <RunList panel session runs=shown />
            {(!rest.is_empty()).then(|| view! {
                <Fold summary=t_with("more_lines", &[&rest.len()])><RunList panel session runs=rest /></Fold>
            })}
        </Section>
    }
    .into_any()
}

#[component]
fn RunList(panel: Panel, session: StoredValue<SessionId>, runs: Vec<PastRun>) -> impl IntoView {
    let item = |run: PastRun| {
        let number = run.number;
        // Missed runs have the number 0, and no report.
        let has_report = number > 0;
        let open_report = move || panel.open_past_run(session.get_value(), number);
        view! {
            <li>
                <RunSummary run>
                    {has_report.then(|| view! { <Button class="link" label=t("report") on_click=open_report /> })}
                </RunSummary>
            </li>
        }
    };
    view! { <ul class="log results">{runs.into_iter().map(item).collect_view()}</ul> }
}

/// Its children follow the badges.
#[component]
pub(crate) fn RunSummary(run: PastRun, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    let PastRun { at, result, count, late, manual, condition_met, summary, .. } = run;
    let (text, tone) = match result {
        RunResult::Succeeded => (t("phase_completed"), Tone::Good),
        RunResult::Partial => (t("partial"), Tone::Warning),
        RunResult::Failed => (t("phase_failed"), Tone::Danger),
        RunResult::Stopped => (t("run_stopped"), Tone::Neutral),
        RunResult::Missed => (t_with("runs_missed", &[&count]), Tone::Warning),
    };
    view! {
        <div class="marked">
            <Badge tone text />
            {condition_met.then(|| view! { <Badge tone=Tone::Info text=t("condition_met") /> })}
            <Span class="muted" text=local_time(at) />
            {late.then(|| view! { <Badge text=t("run_late") /> })}
            {manual.then(|| view! { <Badge text=t("run_manual") /> })}
            {children.map(|children| children())}
        </div>
        <Markdown text=summary />
    }
    .into_any()
}
