//! Small parts. Each `label` and `title` is a key in `_locales`.

use std::time::Duration;

use leptos::prelude::*;

use crate::bridge::{t, t_with};

/// Longer than it takes to stop a click that was meant for what was there before.
const GUARD: Duration = Duration::from_millis(700);

#[component]
pub fn Button(
    label: &'static str,
    #[prop(optional)] kind: &'static str,
    #[prop(into)] act: Callback<()>,
    #[prop(into, optional)] disabled: Signal<bool>,
) -> impl IntoView {
    view! { <button type="button" class=kind disabled=disabled on:click=move |_| act.run(())>{t(label)}</button> }
        .into_any()
}

/// A button that says yes. It ignores clicks just after it appears, so draw it anew for each thing that it agrees to.
#[component]
pub fn Consent(
    label: &'static str,
    #[prop(default = "primary")] kind: &'static str,
    #[prop(into)] act: Callback<()>,
    #[prop(optional)] blocked: bool,
) -> impl IntoView {
    let waiting = RwSignal::new(true);
    set_timeout(move || waiting.try_set(blocked).map_or((), drop), GUARD);
    let act = move || {
        if !waiting.get_untracked() {
            act.run(());
        }
    };
    view! { <Button label kind act disabled=waiting /> }
}

/// `kind` is an input's type, or `lines` for a text area.
#[component]
pub fn Field(
    label: &'static str,
    #[prop(default = "text")] kind: &'static str,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] set: Callback<(String,)>,
    #[prop(optional)] hint: Option<&'static str>,
    #[prop(optional)] list: Option<&'static str>,
) -> impl IntoView {
    let (typed, hint) = (move |event| set.run((event_target_value(&event),)), hint.map(t));
    let control = if kind == "lines" {
        view! { <textarea dir="auto" placeholder=hint prop:value=value on:input=typed /> }.into_any()
    } else {
        view! { <input type=kind list=list placeholder=hint autocomplete="off" prop:value=value on:input=typed /> }
            .into_any()
    };
    view! { <label class="field"><span>{t(label)}</span>{control}</label> }.into_any()
}

#[component]
pub fn Tick(text: String, #[prop(into)] on: Signal<bool>, #[prop(into)] set: Callback<(bool,)>) -> impl IntoView {
    let changed = move |event| set.run((event_target_checked(&event),));
    view! {
        <label class="choice"><input type="checkbox" prop:checked=on on:change=changed /><span>{text}</span></label>
    }
    .into_any()
}

/// One of several texts, by position.
#[component]
pub fn Choose(
    label: &'static str,
    options: Vec<String>,
    #[prop(into)] chosen: Signal<usize>,
    #[prop(into)] set: Callback<(usize,)>,
) -> impl IntoView {
    let option = |(at, text)| view! { <option value=at prop:selected=move || chosen.get() == at>{text}</option> };
    let changed = move |event| event_target_value(&event).parse().map_or((), |at| set.run((at,)));
    view! {
        <label class="field">
            <span>{t(label)}</span>
            <select on:change=changed>{options.into_iter().enumerate().map(option).collect_view()}</select>
        </label>
    }
    .into_any()
}

pub(crate) fn section(title: &'static str, class: &'static str, content: AnyView) -> AnyView {
    view! { <section class=class><h3>{t(title)}</h3>{content}</section> }.into_any()
}

pub(crate) fn fold(summary: String, content: AnyView) -> AnyView {
    view! { <details><summary>{summary}</summary>{content}</details> }.into_any()
}

pub(crate) fn paragraph(class: &'static str, text: String) -> Option<AnyView> {
    (!text.is_empty()).then(|| view! { <p class=class>{text}</p> }.into_any())
}

pub(crate) fn list(class: &'static str, items: Vec<AnyView>) -> AnyView {
    let items = items.into_iter().map(|item| view! { <li>{item}</li> }).collect_view();
    view! { <ul class=class>{items}</ul> }.into_any()
}

pub(crate) fn lines(class: &'static str, texts: Vec<String>) -> Option<AnyView> {
    (!texts.is_empty()).then(|| list(class, texts.into_iter().map(IntoAny::into_any).collect()))
}

/// A titled list, or nothing when it is empty.
pub(crate) fn listed(title: &'static str, class: &'static str, texts: Vec<String>) -> Option<AnyView> {
    lines("bullets", texts).map(|list| section(title, class, list))
}

/// The same, with the rest of a long list folded under its count.
pub(crate) fn listed_briefly(title: &'static str, class: &'static str, mut texts: Vec<String>) -> Option<AnyView> {
    let rest = if texts.len() > 5 { texts.split_off(3) } else { Vec::new() };
    let summary = t_with("more_lines", rest.len());
    let rest = lines("bullets", rest).map(|list| fold(summary, list));
    lines("bullets", texts).map(|first| section(title, class, (first, rest).into_any()))
}
