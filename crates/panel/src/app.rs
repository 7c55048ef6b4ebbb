//! The frame: the header, the notice, and the page that is showing.

use leptos::prelude::*;

use crate::bridge::{is_web_review, start_at_top, t};
use crate::history::HistoryPage;
use crate::home::HomePage;
use crate::schedules::SchedulesPage;
use crate::session::{PastRunPage, SessionPage};
use crate::settings::SettingsPage;
use crate::state::{Page, Panel, SessionId};
use crate::widgets::{Button, Keyed, Paragraph};

#[component]
pub(crate) fn App(window_id: i32) -> impl IntoView {
    let panel = Panel::new(window_id);
    let route = Memo::new(move |_| match panel.page.get() {
        page @ (Page::Work | Page::PastRun(_)) => (page, panel.session()),
        page => (page, None),
    });
    Effect::watch(move || route.track(), |(), _, _| start_at_top(), false);

    view! {
        <header>
            // The browser draws the name above the side panel.
            <h1 class=if is_web_review() { "name" } else { "unseen" }>{t("name")}</h1>
            <Show when=|| !is_web_review()>
                <nav>
                    <Button class="link" label=t("new") on_click=move || panel.go_home() />
                    <PageLink panel page=Page::Schedules label=t("schedules") />
                    <PageLink panel page=Page::History label=t("history") />
                    <PageLink panel page=Page::Settings label=t("settings") />
                </nav>
            </Show>
            <div role="alert">
                <ShowLet some=panel.notice let:text>
                    <div class="notice">
                        <Paragraph text />
                        <Button class="link" label=t("dismiss") on_click=move || panel.notice.set(None) />
                    </div>
                </ShowLet>
            </div>
        </header>
        <main tabindex="-1">
            <Keyed value=move || route.get() let((page, session))>
                <CurrentPage panel page session />
            </Keyed>
        </main>
    }
}

#[component]
fn PageLink(panel: Panel, page: Page, label: String) -> impl IntoView {
    let current = move || (panel.page.get() == page).then_some("page");
    view! { <button type="button" class="link" aria-current=current on:click=move |_| panel.go(page)>{label}</button> }
}

#[component]
fn CurrentPage(panel: Panel, page: Page, session: Option<SessionId>) -> impl IntoView {
    match (page, session) {
        (Page::Schedules, _) => view! { <SchedulesPage panel /> }.into_any(),
        (Page::History, _) => view! { <HistoryPage panel /> }.into_any(),
        (Page::Settings, _) => view! { <SettingsPage panel /> }.into_any(),
        (Page::Work, Some(id)) => view! { <SessionPage panel id /> }.into_any(),
        (Page::PastRun(number), Some(id)) => view! { <PastRunPage panel id number /> }.into_any(),
        (Page::Work | Page::PastRun(_), None) => view! { <HomePage panel /> }.into_any(),
    }
}
