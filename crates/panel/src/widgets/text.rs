//! Text, and the boxes that give it a title.

use leptos::prelude::*;
use web_sys::{Element, Event};

/// Draws nothing if the text is empty.
#[component]
pub(crate) fn Paragraph(#[prop(optional)] class: &'static str, text: String) -> impl IntoView {
    if text.is_empty() {
        return ().into_any();
    }
    view! { <p class=class><bdi>{text}</bdi></p> }.into_any()
}

#[component]
pub(crate) fn Span(#[prop(optional)] class: &'static str, text: String) -> impl IntoView {
    view! { <span class=class><bdi>{text}</bdi></span> }.into_any()
}

#[component]
pub(crate) fn Heading(text: String) -> impl IntoView {
    view! { <h2><bdi>{text}</bdi></h2> }.into_any()
}

#[component]
pub(crate) fn Section(#[prop(optional)] class: &'static str, title: String, children: Children) -> impl IntoView {
    view! { <section class=class><h3>{title}</h3>{children()}</section> }.into_any()
}

/// A raised box with a large heading.
#[component]
pub(crate) fn Sheet(class: &'static str, title: String, children: Children) -> impl IntoView {
    view! { <section class=class><Heading text=title />{children()}</section> }.into_any()
}

#[component]
pub(crate) fn Fieldset(legend: String, children: Children) -> impl IntoView {
    view! { <fieldset><legend><bdi>{legend}</bdi></legend>{children()}</fieldset> }.into_any()
}

#[component]
pub(crate) fn Fold(summary: String, children: Children) -> impl IntoView {
    view! { <details><summary><bdi>{summary}</bdi></summary>{children()}</details> }.into_any()
}

/// A fold that creates its children each time that it opens, for those that fetch what they show.
#[component]
pub(crate) fn LazyFold(summary: String, children: ChildrenFn) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let on_toggle = move |event: Event| is_open.set(event_target::<Element>(&event).has_attribute("open"));
    view! {
        <details prop:open=is_open on:toggle=on_toggle>
            <summary>{summary}</summary>
            <Show when=move || is_open.get()>{children()}</Show>
        </details>
    }
    .into_any()
}

#[component]
pub(crate) fn ProgressBar(label: String, done: usize, total: usize) -> impl IntoView {
    view! { <progress aria-label=label max=total.max(1) value=done /> }.into_any()
}
