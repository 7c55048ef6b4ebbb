//! A plan from a file or the clipboard.

use countersign_core::plan::Plan;
use countersign_messages::{Request, Source};
use js_sys::Uint8Array;
use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use crate::bridge::{ask, current_tab, describe, t, t_with};
use crate::drafts::saved_signal;
use crate::state::Panel;
use crate::widgets::{Button, FilePicker, Fold, Paragraph, Section, TextArea};

#[component]
pub(super) fn OwnPlan(panel: Panel) -> impl IntoView {
    let pasted = saved_signal::<String>("pasted", panel.notice);
    let open_file = move |files: Vec<File>| open_plan_file(panel, files);
    let open_pasted = move || {
        let source = Source::Text(pasted.get_untracked());
        panel.start_session(async move {
            let id = open_plan(source).await?;
            pasted.try_set(String::new());
            Ok(id)
        });
    };
    view! {
        <Section title=t("own_plan")>
            <div class="drop">
                <FilePicker class="button" label=t("open_plan") on_pick=open_file />
                <Paragraph class="muted" text=t("drop_note") />
            </div>
            <Fold summary=t("paste_plan")>
                <TextArea label=t("plan_text") value=pasted on_input=move |typed| pasted.set(typed) />
                <Button label=t("review_plan") on_click=open_pasted />
            </Fold>
        </Section>
    }
    .into_any()
}

/// More than one file is an error.
pub(super) fn open_plan_file(panel: Panel, mut files: Vec<File>) {
    let Some(file) = files.pop() else { return };
    panel.start_session(async move {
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

/// Gives the id of the new session.
pub(super) async fn open_plan(source: Source) -> Result<String, String> {
    ask(Request::Open { request: t("opened_request"), source, tab: current_tab().await? }).await
}
