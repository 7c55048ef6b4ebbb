//! Form controls, each inside its label.
//!
//! Where only the control changes a value, pass the starting value and not a signal. Writing it back would wipe a date
//! that is half typed.

use leptos::ev::{DragEvent, Event, KeyboardEvent};
use leptos::prelude::*;
use web_sys::{File, FileList, HtmlInputElement};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum InputKind {
    #[default]
    Text,
    Number,
    Search,
    Url,
    Password,
    Date,
    Time,
    DateAndTime,
}

#[component]
pub(crate) fn TextField(
    label: String,
    #[prop(optional)] kind: InputKind,
    #[prop(optional)] placeholder: Option<String>,
    /// The id of its [`Suggestions`].
    #[prop(optional)]
    suggestions: Option<&'static str>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_input: Callback<String>,
) -> impl IntoView {
    let input_type = match kind {
        // A `number` input would pass on a mistyped count as blank, which means the default.
        InputKind::Text | InputKind::Number => "text",
        InputKind::Search => "search",
        InputKind::Url => "url",
        InputKind::Password => "password",
        InputKind::Date => "date",
        InputKind::Time => "time",
        InputKind::DateAndTime => "datetime-local",
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <input
                type=input_type
                inputmode=(kind == InputKind::Number).then_some("decimal")
                dir="auto"
                list=suggestions
                placeholder=placeholder
                autocomplete="off"
                prop:value=value
                on:input=move |event| on_input.run(event_target_value(&event))
            />
        </label>
    }
    .into_any()
}

#[component]
pub(crate) fn Suggestions(id: &'static str, values: Vec<String>) -> impl IntoView {
    let options = values.into_iter().map(|value| view! { <option value=value /> }).collect_view();
    view! { <datalist id=id>{options}</datalist> }.into_any()
}

#[component]
pub(crate) fn TextArea(
    label: String,
    #[prop(optional)] placeholder: Option<String>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_input: Callback<String>,
) -> impl IntoView {
    view! {
        <label class="field">
            <span>{label}</span>
            <textarea
                dir="auto"
                placeholder=placeholder
                prop:value=value
                on:input=move |event| on_input.run(event_target_value(&event))
            />
        </label>
    }
    .into_any()
}

#[component]
pub(crate) fn Checkbox(
    label: String,
    #[prop(optional)] note: Option<String>,
    #[prop(into)] checked: Signal<bool>,
    #[prop(into)] on_change: Callback<bool>,
) -> impl IntoView {
    let changed = move |event| on_change.run(event_target_checked(&event));
    view! {
        <label class="choice">
            <input type="checkbox" prop:checked=checked on:change=changed />
            <ChoiceText label note />
        </label>
    }
    .into_any()
}

/// One of the choices that share a `group`.
#[component]
pub(crate) fn Radio(
    #[prop(into)] group: String,
    label: String,
    #[prop(optional)] note: Option<String>,
    #[prop(into)] checked: Signal<bool>,
    #[prop(into)] on_pick: Callback<()>,
) -> impl IntoView {
    view! {
        <label class="choice">
            <input type="radio" name=group prop:checked=checked on:change=move |_| on_pick.run(()) />
            <ChoiceText label note />
        </label>
    }
    .into_any()
}

#[component]
fn ChoiceText(label: String, note: Option<String>) -> impl IntoView {
    view! { <span><bdi>{label}</bdi>{note.map(|note| view! { <small>{note}</small> })}</span> }.into_any()
}

#[component]
pub(crate) fn Select<T, SelectedFn, ChangeFn>(
    label: String,
    /// Each value, with its text. The first is shown if `selected` gives none of them.
    options: Vec<(T, String)>,
    selected: SelectedFn,
    on_change: ChangeFn,
) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
    SelectedFn: Fn() -> T + Send + Sync + 'static,
    ChangeFn: Fn(T) + 'static,
{
    let (values, texts): (Vec<T>, Vec<String>) = options.into_iter().unzip();
    let values = StoredValue::new(values);
    let selected_index = Signal::derive(move || {
        let selected = selected();
        values.read_value().iter().position(|value| *value == selected).unwrap_or_default()
    });
    let changed = move |event| {
        let index = event_target_value(&event).parse::<usize>().ok();
        if let Some(value) = index.and_then(|index| values.read_value().get(index).cloned()) {
            on_change(value);
        }
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <select on:change=changed><SelectOptions texts selected_index /></select>
        </label>
    }
    .into_any()
}

#[component]
fn SelectOptions(texts: Vec<String>, selected_index: Signal<usize>) -> impl IntoView {
    let option = |(index, text): (usize, String)| {
        view! { <option value=index prop:selected=move || selected_index.get() == index>{text}</option> }
    };
    texts.into_iter().enumerate().map(option).collect_view().into_any()
}

#[component]
pub(crate) fn FilePicker(
    class: &'static str,
    label: String,
    #[prop(optional)] multiple: bool,
    #[prop(into)] on_pick: Callback<Vec<File>>,
) -> impl IntoView {
    let changed = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        on_pick.run(files_in(input.files()));
        // Picking the same file again, once it is mended, must count as a change.
        input.set_value("");
    };
    view! { <label class=class>{label}<input type="file" class="unseen" multiple=multiple on:change=changed /></label> }
        .into_any()
}

pub(crate) fn dropped_files(event: &DragEvent) -> Vec<File> {
    files_in(event.data_transfer().and_then(|data| data.files()))
}

fn files_in(list: Option<FileList>) -> Vec<File> {
    let Some(list) = list else { return Vec::new() };
    (0..list.length()).filter_map(|index| list.get(index)).collect()
}

/// Enter without Shift, and not the one that picks a word in an input method.
pub(crate) fn is_plain_enter(event: &KeyboardEvent) -> bool {
    event.key() == "Enter" && !event.shift_key() && !event.is_composing()
}
