//! The report of one run of a schedule, as that run left it.

use countersign_messages::{Request, Screen};
use leptos::prelude::*;

use super::activity::activity;
use super::{Open, changes, memory, report};
use crate::bridge::{t, t_with};
use crate::schedules::result;
use crate::state::Panel;
use crate::widgets::{button, fresh, group, heading, live, paragraph, parts};

pub(crate) fn page(panel: Panel, id: String, number: u32) -> AnyView {
    let answer = panel.load::<(Screen, u32)>(Request::PastRun { session: id.clone(), number });
    let back = button("back_to_plan", "link", move || panel.open(panel.session.get_untracked()));
    let content = move || {
        let ((screen, latest), id) = (answer.get()?, id.clone());
        Some(fresh(move || draw(panel, &id, number, screen.clone(), latest)))
    };
    parts![group("links", parts![back]), heading(t_with("run_number", &[&number])), live(content)].into_any()
}

fn draw(panel: Panel, id: &str, number: u32, screen: Screen, latest: u32) -> AnyView {
    let view = screen.view.clone();
    let open = Open { run: Some(number), screen: RwSignal::new(screen), ..Open::new(panel, id) };
    let turn = |label, to| button(label, "link", move || panel.open_run(open.id.get_value(), to));
    let neighbours = parts![
        (number > 1).then(|| turn("earlier_run", number - 1)),
        (number < latest).then(|| turn("later_run", number + 1))
    ];
    parts![
        paragraph("subject", view.card.map_or_else(|| t("report"), |card| card.title)),
        view.schedule.and_then(|schedule| schedule.results.into_iter().next()).map(|run| result(run, None)),
        group("links", neighbours),
        report::report(open),
        (!view.changes.is_empty()).then(|| changes::changes("one_run_changes", view.changes)),
        memory::ledger(open),
        memory::scratchpad(open),
        group("folds", parts![activity((view.activity, view.earlier_calls))]),
        view.approval.map(|approval| paragraph("muted", approval)),
    ]
    .into_any()
}
