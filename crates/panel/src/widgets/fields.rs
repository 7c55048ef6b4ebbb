//! Form controls, each inside its label.

use leptos::ev::Event;
use leptos::prelude::*;
use web_sys::{File, FileList, HtmlInputElement};

use super::isolated;
use crate::bridge::t;

/// A box to type in.
pub(crate) struct Field {
    label: String,
    kind: &'static str,
    hint: Option<String>,
    list: Option<&'static str>,
}

impl Field {
    pub(crate) fn new(label: &'static str) -> Self {
        Self::named(t(label))
    }

    pub(crate) fn named(label: String) -> Self {
        Self { label, kind: "text", hint: None, list: None }
    }

    /// An input's type, `count` for digits, or `lines` for a text area.
    pub(crate) fn kind(self, kind: &'static str) -> Self {
        Self { kind, ..self }
    }

    /// Shown while it is empty.
    pub(crate) fn hint(self, hint: &'static str) -> Self {
        Self { hint: Some(t(hint)), ..self }
    }

    /// The id of its [`suggestions`].
    pub(crate) fn list(self, id: &'static str) -> Self {
        Self { list: Some(id), ..self }
    }

    pub(crate) fn bind(self, value: RwSignal<String>) -> AnyView {
        self.draw(value.into(), Box::new(move |text| value.set(text)))
    }

    /// For a value that only this field changes.
    pub(crate) fn starting(self, value: String, set: impl Fn(String) + 'static) -> AnyView {
        self.draw(Signal::stored(value), Box::new(set))
    }

    pub(crate) fn draw(self, value: Signal<String>, set: Box<dyn Fn(String)>) -> AnyView {
        let Self { label, kind, hint, list } = self;
        let typed = move |event| set(event_target_value(&event));
        let control = if kind == "lines" {
            view! { <textarea dir="auto" placeholder=hint prop:value=value on:input=typed /> }.into_any()
        } else {
            // A `number` input would pass on a mistyped count as blank, which means the default.
            let (kind, mode) = if kind == "count" { ("text", Some("decimal")) } else { (kind, None) };
            view! {
                <input
                    type=kind
                    inputmode=mode
                    dir="auto"
                    list=list
                    placeholder=hint
                    autocomplete="off"
                    prop:value=value
                    on:input=typed
                />
            }
            .into_any()
        };
        labelled(label, control)
    }
}

fn labelled(label: String, control: AnyView) -> AnyView {
    view! { <label class="field"><span>{label}</span>{control}</label> }.into_any()
}

pub(crate) fn suggestions(id: &'static str, values: Vec<String>) -> AnyView {
    let options = values.into_iter().map(|value| view! { <option value=value /> }).collect_view();
    view! { <datalist id=id>{options}</datalist> }.into_any()
}

pub(crate) fn tick(text: String, note: Option<String>, on: Signal<bool>, set: impl Fn(bool) + 'static) -> AnyView {
    choice("checkbox", None, text, note, on, Box::new(set))
}

/// One of the choices that share a `name`.
pub(crate) fn radio(
    name: &str,
    text: String,
    note: Option<String>,
    on: Signal<bool>,
    pick: impl Fn() + 'static,
) -> AnyView {
    choice("radio", Some(name.to_owned()), text, note, on, Box::new(move |_| pick()))
}

fn choice(
    kind: &'static str,
    name: Option<String>,
    text: String,
    note: Option<String>,
    on: Signal<bool>,
    set: Box<dyn Fn(bool)>,
) -> AnyView {
    view! {
        <label class="choice">
            <input type=kind name=name prop:checked=on on:change=move |event| set(event_target_checked(&event)) />
            <span>{isolated(text)}{note.map(|note| view! { <small>{note}</small> })}</span>
        </label>
    }
    .into_any()
}

/// One of several texts, by position.
pub(crate) fn choose(
    label: &'static str,
    options: Vec<String>,
    chosen: Signal<usize>,
    set: Box<dyn Fn(usize)>,
) -> AnyView {
    let option = |(at, text)| view! { <option value=at prop:selected=move || chosen.get() == at>{text}</option> };
    let changed = move |event| event_target_value(&event).parse().map_or((), &set);
    let options = options.into_iter().enumerate().map(option).collect_view();
    labelled(t(label), view! { <select on:change=changed>{options}</select> }.into_any())
}

pub(crate) fn file_picker(
    label: &'static str,
    class: &'static str,
    many: bool,
    take: Box<dyn Fn(Vec<File>)>,
) -> AnyView {
    let picked = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        take(files_in(input.files()));
        // Picking the same file again, once it is mended, must count as a change.
        input.set_value("");
    };
    view! { <label class=class>{t(label)}<input type="file" class="unseen" multiple=many on:change=picked /></label> }
        .into_any()
}

pub(crate) fn files_in(list: Option<FileList>) -> Vec<File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at))).collect()
}
