//! Where a session starts: a request, an example or a plan file.

mod first_run;
mod open;

use countersign_messages::{Request, Settings, Source, Summary};
use leptos::ev::{DragEvent, KeyboardEvent};
use leptos::prelude::*;

use self::first_run::FirstRun;
use self::open::{OpenPlan, open_file, open_plan};
use crate::bridge::{ask, current_tab, origin_of, request_access, t};
use crate::history::unfinished;
use crate::state::Panel;
use crate::widgets::{Button, Field, list, paragraph, section};

#[component]
pub fn Home(panel: Panel) -> impl IntoView {
    let dropped = move |event: DragEvent| {
        if let Some(file) = event.data_transfer().and_then(|data| data.files()?.get(0)) {
            event.prevent_default();
            open_file(panel, file);
        }
    };
    let settings = panel.load::<Settings>(Request::Settings);
    let sessions = panel.load::<Vec<Summary>>(Request::History);
    let titles = panel.load::<Vec<String>>(Request::Examples);
    // Drawn together, so that nothing moves under the pointer as the answers come in.
    let loaded = Memo::new(move |_| settings.read().is_some() && sessions.read().is_some() && titles.read().is_some());
    let choices = move || {
        view! {
            <FirstRun panel settings />
            {unfinished(panel, sessions.get_untracked().unwrap_or_default())}
            {examples(panel, titles.get_untracked().unwrap_or_default())}
            <OpenPlan panel />
        }
    };
    view! {
        <div class="page" on:dragover=|event| event.prevent_default() on:drop=dropped>
            <RequestBox panel />
            {move || loaded.get().then(choices)}
        </div>
    }
}

#[component]
fn RequestBox(panel: Panel) -> impl IntoView {
    let blank = Signal::derive(move || panel.request.read().trim().is_empty());
    let pressed = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.shift_key() && !event.is_composing() && !blank.get_untracked() {
            event.prevent_default();
            panel.start(send(panel));
        }
    };
    view! {
        <div class="request-box" on:keydown=pressed>
            <h2>{t("home_title")}</h2>
            <Field
                label="request"
                kind="lines"
                hint="request_hint"
                value=panel.request
                set=move |text| panel.request.set(text)
            />
            <div class="spread">
                <p class="muted">{t("home_promise")}</p>
                <Button label="send" kind="primary" disabled=blank act=move || panel.start(send(panel)) />
            </div>
        </div>
    }
}

/// The box is emptied only once the session holds the request.
async fn send(panel: Panel) -> Result<String, String> {
    let tab = current_tab().await?;
    let may_read = request_access(origin_of(&tab.url).into_iter().collect()).await?;
    let id = ask(Request::Ask { request: panel.request.get_untracked(), tab }).await?;
    panel.request.set(String::new());
    if !may_read {
        panel.notice.set(Some(t("declined_page")));
    }
    Ok(id)
}

fn examples(panel: Panel, titles: Vec<String>) -> AnyView {
    let row = move |(at, title): (usize, String)| {
        let open = move |_| panel.start(open_plan(Source::Example(at)));
        view! { <button type="button" class="row" on:click=open><span class="title">{title}</span></button> }.into_any()
    };
    let rows = list("rows", titles.into_iter().enumerate().map(row).collect());
    section("examples", "", (paragraph("muted", t("examples_note")), rows).into_any())
}
