//! The box for a request or a follow-up, with its mode and its files.

mod attachments;

use countersign_core::Mode;
use countersign_messages::Request;
use leptos::ev::{DragEvent, KeyboardEvent};
use leptos::prelude::*;
use web_sys::{Element, File};

use self::attachments::{AttachedFiles, attach};
use crate::bridge::{ask, current_tab, request_access, showing_origin, t};
use crate::state::Panel;
use crate::widgets::{Button, FilePicker, Radio, TextArea, dropped_files, is_plain_enter};

#[component]
pub(crate) fn Composer(
    panel: Panel,
    label: String,
    placeholder: String,
    text: RwSignal<String>,
    /// The session whose conversation this continues.
    #[prop(optional)]
    follows: Option<String>,
) -> impl IntoView {
    let follows = StoredValue::new(follows);
    let is_blank = move || text.read().trim().is_empty();
    let send = move || send_request(panel, text, follows.get_value());
    let on_keydown = move |event: KeyboardEvent| {
        let is_typing = event_target::<Element>(&event).local_name() == "textarea";
        if is_typing && is_plain_enter(&event) && !is_blank() {
            event.prevent_default();
            send();
        }
    };
    let on_drop = move |event: DragEvent| {
        let files = dropped_files(&event);
        if !files.is_empty() {
            event.prevent_default();
            // The home page would take the file for a plan.
            event.stop_propagation();
            attach(panel, files);
        }
    };
    view! {
        <div class="composer" on:keydown=on_keydown on:dragover=|event| event.prevent_default() on:drop=on_drop>
            <TextArea label placeholder value=text on_input=move |typed| text.set(typed) />
            <AttachedFiles panel />
            <div class="controls">
                <div class="switch" role="radiogroup" aria-label=t("mode")>
                    <ModeChoice panel mode=Mode::Ask label=t("mode_ask") />
                    <ModeChoice panel mode=Mode::Act label=t("mode_act") />
                </div>
                <FilePicker
                    class="button link attach"
                    label=t("attach")
                    multiple=true
                    on_pick={move |files: Vec<File>| attach(panel, files)}
                />
                <Button class="primary" label=t("send") disabled=is_blank on_click=send />
            </div>
        </div>
    }
    .into_any()
}

#[component]
fn ModeChoice(panel: Panel, mode: Mode, label: String) -> impl IntoView {
    view! { <Radio group="mode" label checked=move || panel.mode.get() == mode on_pick=move || panel.mode.set(mode) /> }
}

/// The box is emptied only once the session holds the request.
fn send_request(panel: Panel, text: RwSignal<String>, follows: Option<String>) {
    let may_read = request_access(showing_origin().into_iter().collect());
    let (request, mode) = (text.get_untracked(), panel.mode.get_untracked());
    panel.start_session(async move {
        let tab = current_tab().await?;
        let may_read = may_read.await?;
        let attachments = panel.attachments.get_untracked();
        let id = ask(Request::Ask { request: request.clone(), mode, follows, attachments, tab }).await?;
        // What was typed meanwhile has not been sent.
        text.try_update(|text| *text = text.strip_prefix(&request).unwrap_or(text).to_owned());
        panel.attachments.set(Vec::new());
        if !may_read {
            panel.notice.set(Some(t("declined_page")));
        }
        Ok(id)
    });
}
