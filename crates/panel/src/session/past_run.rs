//! The report of one run of a schedule, as that run left it.

use countersign_core::review::View;
use countersign_messages::{Request, Screen};
use leptos::prelude::*;

use super::OpenSession;
use super::activity::AllCalls;
use super::changes::ChangesSection;
use super::ledger::Ledger;
use super::report::RunReport;
use super::scratchpad::Scratchpad;
use crate::bridge::{t, t_with};
use crate::schedules::RunSummary;
use crate::state::{Page, Panel, SessionId};
use crate::widgets::{Button, Heading, Paragraph};

#[component]
pub(crate) fn PastRunPage(panel: Panel, id: SessionId, number: u32) -> impl IntoView {
    let answer = panel.load::<(Screen, u32)>(Request::PastRun { session: id.as_str().to_owned(), number });
    view! {
        <div class="links"><Button class="link" label=t("back_to_plan") on_click=move || panel.go(Page::Work) /></div>
        <Heading text=t_with("run_number", &[&number]) />
        <ShowLet some=answer let((screen, latest_number))>
            <PastRunDetails panel id=id.clone() screen number latest_number />
        </ShowLet>
    }
    .into_any()
}

#[component]
fn PastRunDetails(panel: Panel, id: SessionId, screen: Screen, number: u32, latest_number: u32) -> impl IntoView {
    let View { card, schedule, changes, approval, .. } = screen.view.clone();
    let session = OpenSession::new(panel, id, Some(number), screen);
    let run = schedule.and_then(|schedule| schedule.results.into_iter().next());
    let (has_earlier, has_later) = (number > 1, number < latest_number);
    view! {
        <Paragraph class="subject" text=card.map_or_else(|| t("report"), |card| card.title) />
        {run.map(|run| view! { <RunSummary run /> })}
        <div class="links">
            <Show when=move || has_earlier>
                <Button class="link" label=t("earlier_run") on_click=move || panel.go(Page::PastRun(number - 1)) />
            </Show>
            <Show when=move || has_later>
                <Button class="link" label=t("later_run") on_click=move || panel.go(Page::PastRun(number + 1)) />
            </Show>
        </div>
        <RunReport session />
        <ChangesSection title=t("one_run_changes") changes />
        <Ledger session />
        <Scratchpad session />
        <div class="folds"><AllCalls session /></div>
        {approval.map(|text| view! { <Paragraph class="muted" text /> })}
    }
    .into_any()
}
