//! A plan from a file or the clipboard.

use countersign_core::plan::Plan;
use countersign_messages::{Request, Source};
use js_sys::Uint8Array;
use leptos::ev::Event;
use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, HtmlInputElement};

use crate::bridge::{ask, current_tab, describe, t, t_with};
use crate::state::{Panel, kept};
use crate::widgets::{Button, Field, fold, section};

#[component]
pub fn OpenPlan(panel: Panel) -> impl IntoView {
    let pasted = kept::<String>("pasted", panel.notice);
    let picked = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            open_file(panel, file);
        }
        // Picking the same file again, once it is mended, must count as a change.
        input.set_value("");
    };
    let review = move || {
        let source = Source::Text(pasted.get_untracked());
        panel.start(async move { open_plan(source).await.inspect(|_| drop(pasted.try_set(String::new()))) });
    };
    let paste = view! {
        <Field label="plan_text" kind="lines" value=pasted set=move |text| pasted.set(text) />
        <Button label="review_plan" act=review />
    };
    let content = view! {
        <div class="drop">
            <label class="button">{t("open_plan")}<input type="file" class="unseen" on:change=picked /></label>
            <p class="muted">{t("drop_note")}</p>
        </div>
        {fold(t("paste_plan"), paste.into_any())}
    };
    section("own_plan", "", content.into_any())
}

pub(super) fn open_file(panel: Panel, file: File) {
    panel.start(async move {
        if file.size() > Plan::MAX_BYTES as f64 {
            return Err(t_with("file_too_large", file.name()));
        }
        let bytes = JsFuture::from(file.array_buffer()).await.map_err(describe)?;
        open_plan(Source::File(Uint8Array::new(&bytes).to_vec())).await
    });
}

pub(super) async fn open_plan(source: Source) -> Result<String, String> {
    ask(Request::Open { request: t("opened_request"), source, tab: current_tab().await? }).await
}
