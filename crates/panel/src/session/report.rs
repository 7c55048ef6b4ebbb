//! What came of a run: its table of changes, and what the table does not say.

use countersign_core::review::{Report, ReportLine};
use countersign_messages::Request;
use leptos::prelude::*;

use super::Open;
use super::table::table;
use super::usage::usage;
use crate::bridge::{t, t_with};
use crate::widgets::{
    button, fold, fresh, isolated, lines, list, listed_briefly, live, paragraph, parts, section, sheet,
};

/// How many steps a report lists before it folds the rest.
const SHOWN_STEPS: usize = 8;

pub(super) fn report(open: Open) -> AnyView {
    let (report, rows) = (open.part(|screen| screen.view.report.clone()), open.table());
    let exists = Memo::new(move |_| report.read().is_some());
    let has_table = Memo::new(move |_| !rows.read().rows.is_empty());
    let export = move || open.download(Request::ExportTable { session: open.id.get_value(), run: open.run });
    let changes = move || parts![table(rows.into(), None), button("export_csv", "link", export)].into_any();
    let draw = move || {
        let content = parts![
            live(move || has_table.get().then(|| fresh(changes))),
            live(move || report.get().map(|report| details(report, has_table.get()))),
            usage(open),
        ];
        sheet("card report", t("report"), content)
    };
    live(move || exists.get().then(|| fresh(draw)))
}

fn details(report: Report, has_table: bool) -> Vec<AnyView> {
    let Report { done, not_done, changes, failures, unknown, refused, partial } = report;
    let made = t_with(if has_table { "report_other_changes" } else { "report_changes" }, &[&changes.len()]);
    parts![
        paragraph("callout warning", t("partial_note")).filter(|_| partial && !has_table),
        listed_briefly("report_unknown", "callout warning", unknown),
        steps("report_done", "marks done", done),
        steps("report_not_done", "marks", not_done),
        listed_briefly("report_failures", "", failures),
        lines("bullets", changes).map(|changes| fold(made, vec![changes])),
        paragraph("muted", t_with("report_refused", &[&refused])).filter(|_| refused > 0),
    ]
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
