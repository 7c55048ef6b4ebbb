//! The frame: the header, the notice, and the place that is showing.

use leptos::prelude::*;

use crate::bridge::{is_web_review, start_at_top, t};
use crate::state::{Page, Panel};
use crate::widgets::{announced, button, fresh, group, live, paragraph, parts};
use crate::{history, home, schedules, session, settings};

pub(crate) fn app(window: i32) -> AnyView {
    let panel = Panel::new(window);
    if is_web_review() {
        // Its server needs no id.
        panel.session.set(Some(String::new()));
    }
    let showing = Memo::new(move |_| {
        (panel.place.get(), panel.session.get().filter(|_| matches!(panel.place.get(), Page::Work | Page::Run(_))))
    });
    Effect::watch(move || showing.track(), |(), _, _| start_at_top(), false);
    let page = live(move || {
        let (place, session) = showing.get();
        fresh(move || match (place, session.clone()) {
            (Page::Schedules, _) => schedules::page(panel),
            (Page::History, _) => history::page(panel),
            (Page::Settings, _) => settings::page(panel),
            (Page::Work, Some(id)) => session::page(panel, id),
            (Page::Run(number), Some(id)) => session::past_run::page(panel, id, number),
            (Page::Work | Page::Run(_), None) => home::page(panel),
        })
    });
    let notice = move |text| {
        group("notice", parts![paragraph("", text), button("dismiss", "link", move || panel.notice.set(None))])
    };
    let link = move |(label, place)| {
        let current = move || (panel.place.get() == place).then_some("page");
        view! { <button type="button" class="link" aria-current=current on:click=move |_| panel.go(place)>{t(label)}</button> }
    };
    let places = [("schedules", Page::Schedules), ("history", Page::History), ("settings", Page::Settings)];
    let nav = move || view! { <nav>{button("new", "link", move || panel.open(None))}{places.map(link)}</nav> };
    view! {
        <header>
            // The browser draws the name above the side panel.
            <h1 class=if is_web_review() { "name" } else { "unseen" }>{t("name")}</h1>
            {(!is_web_review()).then(nav)}
            {announced("alert", "", live(move || panel.notice.get().map(notice)))}
        </header>
        <main tabindex="-1">{page}</main>
    }
    .into_any()
}
