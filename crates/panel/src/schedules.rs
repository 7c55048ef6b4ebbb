//! The plans that have a standing approval, and what their runs came to.

use std::time::Duration;

use countersign_core::review::ScheduleView;
use countersign_core::{Control, PastRun, Phase, RunResult, Session};
use countersign_messages::{Command, Request, Scheduled};
use leptos::prelude::*;

use crate::bridge::{self, ask, local_time, t, t_with, zoned_time};
use crate::history::row_button;
use crate::markdown::markdown;
use crate::session::phase_badge;
use crate::state::Panel;
use crate::widgets::{
    button, confirmed, consent, fold, group, heading, list, live, pairs, paragraph, parts, section, span,
};

/// The background pushes only the session that is open, so this page asks again.
const REFRESH: Duration = Duration::from_secs(2);

pub(crate) fn page(panel: Panel) -> AnyView {
    let answer = panel.load::<Vec<Scheduled>>(Request::Schedules);
    let refresh = move || async move { ask(Request::Schedules).await.map(|all| drop(answer.try_set(Some(all)))) };
    if let Ok(timer) = set_interval_with_handle(move || panel.report(Box::pin(refresh())), REFRESH) {
        on_cleanup(move || timer.clear());
    }
    let send = Callback::new(move |(session, command)| {
        panel.attempt(async move {
            bridge::command(session, command).await?;
            refresh().await
        });
    });
    let all = Memo::new(move |_| answer.get());
    let entries = move || {
        let entries: Vec<_> = all.get()?.into_iter().map(|scheduled| entry(panel, scheduled, send)).collect();
        if entries.is_empty() { paragraph("empty", t("schedules_empty")) } else { Some(list("rows", entries)) }
    };
    parts![heading(t("schedules")), live(entries)].into_any()
}

fn entry(panel: Panel, scheduled: Scheduled, send: Callback<(String, Command)>) -> AnyView {
    let Scheduled { id, title, phase, message, schedule, controls } = scheduled;
    let id = StoredValue::new(id);
    let sends = move |command: Command| move || send.run((id.get_value(), command.clone()));
    let stopped = matches!(phase, Phase::Paused | Phase::Stalled);
    let has = |control| controls.contains(&control);
    let controls = parts![
        has(Control::RunNow).then(|| consent(run_now_label(&schedule), "", sends(Command::RunNow))),
        // Nobody here has seen an imported plan's card, so it is resumed from there.
        (has(Control::Resume) && message != Session::IMPORTED).then(|| consent("resume", "", sends(Command::Resume))),
        has(Control::Pause).then(|| button("pause", "", sends(Command::Pause))),
        has(Control::Cancel).then(|| revoke("danger", Box::new(sends(Command::Cancel)))),
    ];
    let title = parts![span("title", title), phase_badge(phase)];
    let content = parts![
        row_button(title, Box::new(move || panel.open(Some(id.get_value())))),
        paragraph("callout warning", message).filter(|_| stopped),
        times(&schedule),
        results(panel, id, schedule.results, 1),
        group("buttons", controls),
    ];
    group("card scheduled", content)
}

pub(crate) fn run_now_label(schedule: &ScheduleView) -> &'static str {
    if schedule.suspended { "go_on_now" } else { "run_now" }
}

pub(crate) fn revoke(kind: &'static str, act: Box<dyn Fn() + Send + Sync>) -> AnyView {
    confirmed("revoke_question", "revoke_for_good", move |act| button("revoke", kind, act), act)
}

/// When it runs, and until when it may.
pub(crate) fn times(schedule: &ScheduleView) -> AnyView {
    let next = if schedule.suspended { "goes_on_at" } else { "next_run" };
    pairs(vec![
        (t("when"), schedule.words.clone()),
        (t(next), schedule.next.map_or_else(|| t("no_next_run"), zoned_time)),
        (t("approved_until"), zoned_time(schedule.expires)),
    ])
}

/// The latest `shown`, with the rest folded.
pub(crate) fn results(panel: Panel, id: StoredValue<String>, mut runs: Vec<PastRun>, shown: usize) -> Option<AnyView> {
    let rest = runs.split_off(shown.min(runs.len()));
    let line = |run: PastRun| {
        let number = run.number;
        let report = (number > 0).then(|| button("report", "link", move || panel.open_run(id.get_value(), number)));
        result(run, report)
    };
    let log = |runs: Vec<PastRun>| list("log results", runs.into_iter().map(line).collect());
    let rest = (!rest.is_empty()).then(|| fold(t_with("more_lines", &[&rest.len()]), vec![log(rest)]));
    (!runs.is_empty()).then(|| section("last_results", "", parts![log(runs), rest]))
}

pub(crate) fn result(run: PastRun, report: Option<AnyView>) -> AnyView {
    let PastRun { at, result, count, late, manual, condition_met, summary, .. } = run;
    let (label, class) = match result {
        RunResult::Succeeded => ("phase_completed", "badge good"),
        RunResult::Partial => ("partial", "badge warning"),
        RunResult::Failed => ("phase_failed", "badge danger"),
        RunResult::Stopped => ("run_stopped", "badge"),
        RunResult::Missed => ("runs_missed", "badge warning"),
    };
    let marks = parts![
        span(class, t_with(label, &[&count])),
        condition_met.then(|| span("badge info", t("condition_met"))),
        span("muted", local_time(at)),
        late.then(|| span("badge", t("run_late"))),
        manual.then(|| span("badge", t("run_manual"))),
        report,
    ];
    parts![group("marked", marks), markdown(&summary)].into_any()
}
