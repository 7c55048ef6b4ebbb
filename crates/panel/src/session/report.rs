//! What came of a run: its table of changes, and what the table does not say.

use countersign_core::review::{Report, ReportLine};
use countersign_messages::Request;
use leptos::prelude::*;

use super::OpenSession;
use super::table::ChangeTable;
use super::usage::TokenUsage;
use crate::bridge::{t, t_with};
use crate::widgets::{Button, Fold, ListSection, Paragraph, Section, Sheet, TextList, split_after};

/// How many steps a report lists before it folds the rest.
const SHOWN_STEPS: usize = 8;

#[component]
pub(super) fn RunReport(session: OpenSession) -> impl IntoView {
    let report = session.select(|screen| screen.view.report.clone());
    let table = session.select_table();
    let has_table = Memo::new(move |_| !table.read().rows.is_empty());
    let export = move || session.download(Request::ExportTable { session: session.id(), run: session.past_run });
    view! {
        <Show when=move || report.read().is_some()>
            <Sheet class="card report" title=t("report")>
                <Show when=move || has_table.get()>
                    <ChangeTable table />
                    <Button class="link" label=t("export_csv") on_click=export />
                </Show>
                <ShowLet some=report let:report><ReportDetails report has_table=has_table.get() /></ShowLet>
                <TokenUsage session />
            </Sheet>
        </Show>
    }
    .into_any()
}

#[component]
fn ReportDetails(report: Report, has_table: bool) -> impl IntoView {
    let Report { done, not_done, changes, failures, unknown, refused, partial } = report;
    let summary = if has_table {
        t_with("report_other_changes", &[&changes.len()])
    } else {
        t_with("report_changes", &[&changes.len()])
    };
    view! {
        {(partial && !has_table).then(|| view! { <Paragraph class="callout warning" text=t("partial_note") /> })}
        <ListSection class="callout warning" title=t("report_unknown") items=unknown folded=true />
        <StepsSection title=t("report_done") list_class="marks done" steps=done />
        <StepsSection title=t("report_not_done") list_class="marks" steps=not_done />
        <ListSection title=t("report_failures") items=failures folded=true />
        {(!changes.is_empty()).then(|| view! { <Fold summary><TextList class="bullets" items=changes /></Fold> })}
        {(refused > 0).then(|| view! { <Paragraph class="muted" text=t_with("report_refused", &[&refused]) /> })}
    }
    .into_any()
}

#[component]
fn StepsSection(title: String, list_class: &'static str, steps: Vec<ReportLine>) -> impl IntoView {
    let (shown, rest) = split_after(steps, SHOWN_STEPS);
    if shown.is_empty() {
        return ().into_any();
    }
    view! {
        <Section title>
            <StepResults class=list_class steps=shown />
            {(!rest.is_empty()).then(|| view! {
                <Fold summary=t_with("more_lines", &[&rest.len()])>
                    <StepResults class=list_class steps=rest />
                </Fold>
            })}
        </Section>
    }
    .into_any()
}

#[component]
fn StepResults(class: &'static str, steps: Vec<ReportLine>) -> impl IntoView {
    let item = |line: ReportLine| {
        let claim = (!line.claim.is_empty()).then(|| t_with("agent_said", &[&line.claim]));
        view! {
            <li>
                <bdi>{line.step}</bdi>
                <Paragraph class="muted" text=line.evidence />
                {claim.map(|text| view! { <Paragraph class="muted" text /> })}
            </li>
        }
    };
    view! { <ul class=class>{steps.into_iter().map(item).collect_view()}</ul> }
}
