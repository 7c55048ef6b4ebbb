//! The frame: the header, the notice, and the place that is showing.

use leptos::prelude::*;

use crate::bridge::{start_at_top, t};
use crate::history::History;
use crate::home::Home;
use crate::session::SessionPage;
use crate::settings::SettingsPage;
use crate::state::{Panel, Place};
use crate::widgets::Button;

#[component]
pub fn App(window: i32) -> impl IntoView {
    let panel = Panel::new(window);
    let showing = Memo::new(move |_| (panel.place.get(), panel.session.get()));
    Effect::watch(move || showing.track(), |(), _, _| start_at_top(), false);
    let page = move || match showing.get() {
        (Place::History, _) => view! { <History panel /> }.into_any(),
        (Place::Settings, _) => view! { <SettingsPage panel /> }.into_any(),
        (Place::Work, Some(id)) => view! { <SessionPage panel id /> }.into_any(),
        (Place::Work, None) => view! { <Home panel /> }.into_any(),
    };
    let notice = move |text: String| {
        view! {
            <div class="notice">
                <p>{text}</p>
                <Button label="dismiss" kind="link" act=move || panel.notice.set(None) />
            </div>
        }
    };
    view! {
        <header>
            // The browser draws the name above the panel.
            <h1 class="unseen">{t("name")}</h1>
            <nav>
                <Button label="new" kind="link" act=move || panel.open(None) />
                <Button label="history" kind="link" act=move || panel.go(Place::History) />
                <Button label="settings" kind="link" act=move || panel.go(Place::Settings) />
            </nav>
            <div role="alert">{move || panel.notice.get().map(notice)}</div>
        </header>
        <main tabindex="-1">{page}</main>
    }
}
