//! The box for a request or a follow-up, with its mode and its files.

use countersign_core::{Mode, Review};
use countersign_messages::{Attachment, MAX_ATTACHMENT_BYTES, Request, Settings};
use leptos::ev::{DragEvent, KeyboardEvent};
use leptos::prelude::*;
use web_sys::{Element, File};

use crate::bridge::{ask, current_tab, focus, read_base64, request_access, showing_origin, t, t_with};
use crate::state::Panel;
use crate::widgets::{
    Field, button_unless, file_picker, files_in, group, icon_button, isolated, list, live, paragraph, parts, radio,
};

/// `follows` is the session whose conversation this goes on with.
pub(crate) fn composer(panel: Panel, field: Field, text: RwSignal<String>, follows: Option<String>) -> AnyView {
    let follows = StoredValue::new(follows);
    let blank = Signal::derive(move || text.read().trim().is_empty());
    let send = move || send(panel, text, follows.get_value());
    let pressed = move |event: KeyboardEvent| {
        let typing = event_target::<Element>(&event).local_name() == "textarea";
        if typing && event.key() == "Enter" && !event.shift_key() && !event.is_composing() && !blank.get_untracked() {
            event.prevent_default();
            send();
        }
    };
    let dropped = move |event: DragEvent| {
        let files = files_in(event.data_transfer().and_then(|data| data.files()));
        if !files.is_empty() {
            event.prevent_default();
            event.stop_propagation();
            attach(panel, files);
        }
    };
    let mode = move |(mode, label)| {
        radio("mode", t(label), None, Signal::derive(move || panel.mode.get() == mode), move || panel.mode.set(mode))
    };
    let modes = Vec::from([(Mode::Ask, "mode_ask"), (Mode::Act, "mode_act")].map(mode));
    let controls = parts![
        view! { <div class="switch" role="radiogroup" aria-label=t("mode")>{modes}</div> },
        file_picker("attach", "button link attach", true, Box::new(move |files| attach(panel, files))),
        button_unless("send", "primary", blank, send),
    ];
    let content = parts![field.kind("lines").bind(text), live(move || attached(panel)), group("controls", controls)];
    view! { <div class="composer" on:keydown=pressed on:dragover=|event| event.prevent_default() on:drop=dropped>{content}</div> }
        .into_any()
}

/// What sending this text would lead to.
pub(crate) fn promise(panel: Panel, text: RwSignal<String>, settings: RwSignal<Option<Settings>>) -> AnyView {
    live(move || {
        let key = match panel.mode.get() {
            _ if text.read().split_whitespace().next() == Some("/plan") => "promise_plan",
            Mode::Ask => "promise_ask",
            Mode::Act | Mode::Plan => match settings.read().as_ref()?.review {
                Review::Always => "promise_act",
                Review::WhenChanging => "promise_when_changing",
                Review::Off => "promise_unplanned",
            },
        };
        paragraph("muted promise", t(key))
    })
}

/// The box is emptied only once the session holds the request.
fn send(panel: Panel, text: RwSignal<String>, follows: Option<String>) {
    let may_read = request_access(showing_origin().into_iter().collect());
    let (request, mode) = (text.get_untracked(), panel.mode.get_untracked());
    panel.start(async move {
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

fn attach(panel: Panel, files: Vec<File>) {
    panel.attempt(async move {
        for file in files {
            let name = file.name();
            let (held, taken) = panel.attachments.with_untracked(|held| {
                let bytes: usize = held.iter().map(|file| file.base64.trim_end_matches('=').len() * 3 / 4).sum();
                (bytes, held.iter().any(|file| file.name == name))
            });
            if taken {
                return Err(t_with("attached_twice", &[&name]));
            }
            if held as f64 + file.size() > MAX_ATTACHMENT_BYTES as f64 {
                return Err(t_with("attachments_too_large", &[&name, &(MAX_ATTACHMENT_BYTES >> 20)]));
            }
            let base64 = read_base64(&file).await?;
            panel.attachments.write().push(Attachment { name, media_type: file.type_(), base64 });
        }
        Ok(())
    });
}

fn attached(panel: Panel) -> Option<AnyView> {
    let chip = |file: &Attachment| {
        let name = file.name.clone();
        let remove = move || {
            panel.attachments.write().retain(|file| file.name != name);
            focus(".attach input");
        };
        let remove = icon_button(t_with("remove_named", &[&file.name]), "icon cross", Box::new(remove));
        parts![isolated(file.name.clone()), remove].into_any()
    };
    let chips: Vec<_> = panel.attachments.read().iter().map(chip).collect();
    (!chips.is_empty()).then(|| list("chips files", chips))
}
