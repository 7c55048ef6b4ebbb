//! A plan from a file or the clipboard.

use countersign_core::plan::Plan;
use countersign_messages::{Request, Source};
use js_sys::Uint8Array;
use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use crate::bridge::{ask, current_tab, describe, t, t_with};
use crate::drafts::kept;
use crate::state::Panel;
use crate::widgets::{Field, button, file_picker, fold, group, paragraph, parts, section};

pub(super) fn own_plan(panel: Panel) -> AnyView {
    let pasted = kept::<String>("pasted", panel.notice);
    let review = move || {
        let source = Source::Text(pasted.get_untracked());
        panel.start(async move { open_plan(source).await.inspect(|_| drop(pasted.try_set(String::new()))) });
    };
    let picker = file_picker("open_plan", "button", false, Box::new(move |files| open_files(panel, files)));
    let paste = parts![Field::new("plan_text").kind("lines").bind(pasted), button("review_plan", "", review)];
    let drop = group("drop", parts![picker, paragraph("muted", t("drop_note"))]);
    section("own_plan", "", parts![drop, fold(t("paste_plan"), paste)])
}

pub(super) fn open_files(panel: Panel, mut files: Vec<File>) {
    let Some(file) = files.pop() else { return };
    panel.start(async move {
        if !files.is_empty() {
            return Err(t("one_plan"));
        }
        if file.size() > Plan::MAX_BYTES as f64 {
            return Err(t_with("file_too_large", &[&file.name()]));
        }
        let bytes = JsFuture::from(file.array_buffer()).await.map_err(describe)?;
        open_plan(Source::File(Uint8Array::new(&bytes).to_vec())).await
    });
}

pub(super) async fn open_plan(source: Source) -> Result<String, String> {
    ask(Request::Open { request: t("opened_request"), source, tab: current_tab().await? }).await
}
