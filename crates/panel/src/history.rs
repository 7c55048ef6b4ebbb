//! Past sessions.

use countersign_core::{Derived, Phase};
use countersign_messages::{HistoryRow, Request, Summary};
use leptos::prelude::*;

use crate::bridge::{ask, focus, local_time, t, t_with};
use crate::drafts::forget;
use crate::session::{partial_badge, phase_badge};
use crate::state::Panel;
use crate::widgets::{
    Field, announced, button, confirmed, fresh, group, heading, icon_button, list, live, paragraph, parts, section,
    span,
};

/// How many more rows are drawn at a time.
const BATCH: usize = 50;

pub(crate) fn page(panel: Panel) -> AnyView {
    let sessions = panel.load::<Vec<HistoryRow>>(Request::History);
    let (search, shown) = (RwSignal::new(String::new()), RwSignal::new(BATCH));
    let found = Memo::new(move |_| {
        let search = search.read().to_lowercase();
        let matches = |row: &HistoryRow| {
            let text = format!("{} {}", name(row), row.summary.request).to_lowercase();
            search.split_whitespace().all(|word| text.contains(word))
        };
        Some(sessions.get()?.into_iter().filter(matches).collect::<Vec<_>>())
    });
    let nothing = move || {
        let key = if search.read().trim().is_empty() { "history_empty" } else { "nothing_found" };
        paragraph("empty", t(key)).filter(|_| found.read().as_ref().is_some_and(Vec::is_empty))
    };
    let rows = move || {
        let found = found.get()?;
        let more = (found.len() > shown.get()).then(|| button("show_more", "", move || *shown.write() += BATCH));
        let row = |session: HistoryRow| fresh(move || deletable(panel, sessions, session.clone()));
        Some(parts![list("rows", found.into_iter().take(shown.get()).map(row).collect()), more].into_any())
    };
    let search = Field::new("search").kind("search").bind(search);
    parts![heading(t("history")), search, announced("status", "", live(nothing)), live(rows)].into_any()
}

/// The sessions that have not ended, so that none is forgotten. Schedules have their own page.
pub(crate) fn unfinished(panel: Panel, mut sessions: Vec<HistoryRow>) -> Option<AnyView> {
    sessions.retain(|session| {
        !session.summary.unseen
            && !session.summary.phase.is_none_or(|phase| phase.is_over() || phase == Phase::Scheduled)
    });
    let rows: Vec<_> = sessions.into_iter().map(|session| row(panel, session)).collect();
    (!rows.is_empty()).then(|| section("unfinished", "", vec![list("rows", rows)]))
}

/// The monitors whose condition was met while the person was not looking.
pub(crate) fn unseen(panel: Panel, sessions: Vec<HistoryRow>) -> Option<AnyView> {
    let rows: Vec<_> =
        sessions.into_iter().filter(|session| session.summary.unseen).map(|session| row(panel, session)).collect();
    (!rows.is_empty()).then(|| section("monitors_met", "", vec![list("rows", rows)]))
}

/// A wide button that leads to a session.
pub(crate) fn row_button(content: Vec<AnyView>, act: Box<dyn Fn()>) -> AnyView {
    view! { <button type="button" class="row" on:click=move |_| act()>{content}</button> }.into_any()
}

/// Its title, with what tells it from the plan that it was made from.
fn name(HistoryRow { summary, derived }: &HistoryRow) -> String {
    match derived {
        Some((Derived::Clone, number)) => t_with("clone_named", &[number, &summary.title]),
        Some((Derived::Routine, number)) => t_with("routine_named", &[number, &summary.title]),
        None => summary.title.clone(),
    }
}

fn row(panel: Panel, session: HistoryRow) -> AnyView {
    let name = name(&session);
    let Summary { id, title, request, phase, partial, unseen, updated } = session.summary;
    let Some(phase) = phase else { return paragraph("callout danger", title).into_any() };
    let request = (request != title && request != t("opened_request")).then(|| span("muted asked", request));
    let badge = if partial { partial_badge() } else { phase_badge(phase) };
    let met = unseen.then(|| span("badge info", t("condition_met")));
    let meta = view! { <span class="meta">{parts![badge, met, span("", local_time(updated))]}</span> };
    row_button(parts![span("title", name), request, meta], Box::new(move || panel.open(Some(id.clone()))))
}

fn deletable(panel: Panel, sessions: RwSignal<Option<Vec<HistoryRow>>>, session: HistoryRow) -> AnyView {
    let (id, name) = (session.summary.id.clone(), t_with("delete_named", &[&name(&session)]));
    let delete = move || {
        let id = id.clone();
        panel.attempt(async move {
            ask::<()>(Request::Delete { session: id.clone() }).await?;
            forget(&id);
            sessions.try_update(|all| all.iter_mut().for_each(|all| all.retain(|session| session.summary.id != id)));
            if panel.session.get_untracked() == Some(id) {
                panel.session.set(None);
            }
            focus("main input");
            Ok(())
        });
    };
    let opener = move |act| icon_button(name.clone(), "icon cross", act);
    group("deletable", parts![row(panel, session), confirmed("delete_question", "delete", opener, Box::new(delete))])
}
