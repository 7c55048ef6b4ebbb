//! Where a session starts: a request, an example or a plan file.

mod first_run;
mod open;

use countersign_messages::{HistoryRow, Request, Settings, Source};
use leptos::ev::DragEvent;
use leptos::prelude::*;

use self::first_run::first_run;
use self::open::{open_files, open_plan, own_plan};
use crate::bridge::t;
use crate::composer::{composer, promise};
use crate::history::{row_button, unfinished, unseen};
use crate::state::Panel;
use crate::widgets::{Field, files_in, group, heading, list, live, paragraph, parts, section, span};

pub(crate) fn page(panel: Panel) -> AnyView {
    let dropped = move |event: DragEvent| {
        let files = files_in(event.data_transfer().and_then(|data| data.files()));
        if !files.is_empty() {
            event.prevent_default();
            open_files(panel, files);
        }
    };
    let settings = panel.load::<Settings>(Request::Settings);
    let sessions = panel.load::<Vec<HistoryRow>>(Request::History);
    let titles = panel.load::<Vec<String>>(Request::Examples);
    // Drawn together, so that nothing moves under the pointer as the answers come in.
    let loaded = Memo::new(move |_| settings.read().is_some() && sessions.read().is_some() && titles.read().is_some());
    let choices = move || {
        parts![
            unseen(panel, sessions.get_untracked().unwrap_or_default()),
            first_run(panel, settings),
            unfinished(panel, sessions.get_untracked().unwrap_or_default()),
            examples(panel, titles.get_untracked().unwrap_or_default()),
            own_plan(panel),
        ]
        .into_any()
    };
    let request = composer(panel, Field::new("request").hint("request_hint"), panel.request, None);
    let request =
        group("request-box", parts![heading(t("home_title")), request, promise(panel, panel.request, settings)]);
    let content = parts![request, live(move || loaded.get().then(|| untrack(choices)))];
    view! { <div class="page" on:dragover=|event| event.prevent_default() on:drop=dropped>{content}</div> }.into_any()
}

fn examples(panel: Panel, titles: Vec<String>) -> AnyView {
    let row = move |(at, title)| {
        row_button(vec![span("title", title)], Box::new(move || panel.start(open_plan(Source::Example(at)))))
    };
    let rows = list("rows", titles.into_iter().enumerate().map(row).collect());
    section("examples", "", parts![paragraph("muted", t("examples_note")), rows])
}
