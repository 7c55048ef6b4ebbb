//! The frame: the header, the notice, and the place that is showing.

use leptos::prelude::*;

use crate::bridge::t;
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
            <div class="bar">
                <h1><img src="icons/128.png" alt="" />{t("name")}</h1>
                <nav>
                    <Button label="new" kind="link" act=move || panel.open(None) />
                    <Button label="history" kind="link" act=move || panel.go(Place::History) />
                    <Button label="settings" kind="link" act=move || panel.go(Place::Settings) />
                </nav>
            </div>
            <div role="alert">{move || panel.notice.get().map(notice)}</div>
        </header>
        <main>{page}</main>
    }
}
