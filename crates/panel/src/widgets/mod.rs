//! Small parts. Each `label` and `title` is a key in `_locales`.
//!
//! They take and give [`AnyView`], since every distinct type of view adds its own code to the module.

mod buttons;
mod fields;
mod pager;

use leptos::prelude::*;

pub(crate) use self::buttons::{button, button_unless, confirmed, consent, consent_unless, icon_button};
pub(crate) use self::fields::{Field, choose, file_picker, files_in, radio, suggestions, tick};
pub(crate) use self::pager::pager;
use crate::bridge::{t, t_with};

/// Views of any types, one after another.
macro_rules! parts {
    ($($part:expr),* $(,)?) => { vec![$(leptos::prelude::IntoAny::into_any($part)),*] };
}
pub(crate) use parts;

/// Drawn again whenever a signal that it reads changes.
pub(crate) fn live<V: IntoAny>(draw: impl Fn() -> V + Send + Sync + 'static) -> AnyView {
    fn erased(draw: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        draw.into_any()
    }
    erased(Box::new(move || draw().into_any()))
}

/// Never takes over the elements that were in its place, and so inherits no focus and no open fold.
pub(crate) fn fresh(draw: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    live(move || untrack(&draw))
}

/// Text that may run in another direction than what is around it.
pub(crate) fn isolated(text: String) -> AnyView {
    view! { <bdi>{text}</bdi> }.into_any()
}

pub(crate) fn group(class: &'static str, content: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{content}</div> }.into_any()
}

/// What a screen reader announces when it changes. `role` is `status` or `alert`.
pub(crate) fn announced(role: &'static str, class: &'static str, content: AnyView) -> AnyView {
    view! { <div role=role class=class>{content}</div> }.into_any()
}

pub(crate) fn heading(text: String) -> AnyView {
    view! { <h2>{isolated(text)}</h2> }.into_any()
}

pub(crate) fn span(class: &'static str, text: String) -> AnyView {
    view! { <span class=class>{isolated(text)}</span> }.into_any()
}

pub(crate) fn section(title: &'static str, class: &'static str, content: Vec<AnyView>) -> AnyView {
    view! { <section class=class><h3>{t(title)}</h3>{content}</section> }.into_any()
}

/// A raised box with a heading.
pub(crate) fn sheet(class: &'static str, title: String, content: Vec<AnyView>) -> AnyView {
    view! { <section class=class>{heading(title)}{content}</section> }.into_any()
}

pub(crate) fn fieldset(legend: String, content: Vec<AnyView>) -> AnyView {
    view! { <fieldset><legend>{isolated(legend)}</legend>{content}</fieldset> }.into_any()
}

pub(crate) fn fold(summary: String, content: Vec<AnyView>) -> AnyView {
    view! { <details><summary>{isolated(summary)}</summary>{content}</details> }.into_any()
}

pub(crate) fn paragraph(class: &'static str, text: String) -> Option<AnyView> {
    (!text.is_empty()).then(|| view! { <p class=class>{isolated(text)}</p> }.into_any())
}

pub(crate) fn list(class: &'static str, items: Vec<AnyView>) -> AnyView {
    let items = items.into_iter().map(|item| view! { <li>{item}</li> }).collect_view();
    view! { <ul class=class>{items}</ul> }.into_any()
}

pub(crate) fn lines(class: &'static str, texts: Vec<String>) -> Option<AnyView> {
    (!texts.is_empty()).then(|| list(class, texts.into_iter().map(isolated).collect()))
}

/// A titled list, or nothing when it is empty.
pub(crate) fn listed(title: &'static str, class: &'static str, texts: Vec<String>) -> Option<AnyView> {
    lines("bullets", texts).map(|list| section(title, class, vec![list]))
}

/// The same, with the rest of a long list folded under its count.
pub(crate) fn listed_briefly(title: &'static str, class: &'static str, texts: Vec<String>) -> Option<AnyView> {
    brief_lines(texts).map(|list| section(title, class, vec![list]))
}

/// A list that folds the rest away when it is long, or nothing when it is empty.
pub(crate) fn brief_lines(mut texts: Vec<String>) -> Option<AnyView> {
    let rest = if texts.len() > 5 { texts.split_off(3) } else { Vec::new() };
    let summary = t_with("more_lines", &[&rest.len()]);
    let rest = lines("bullets", rest).map(|list| fold(summary, vec![list]));
    lines("bullets", texts).map(|first| parts![first, rest].into_any())
}

/// Pairs of a name and its value.
pub(crate) fn pairs(pairs: Vec<(String, String)>) -> AnyView {
    let pair = |(name, value)| view! { <dt>{isolated(name)}</dt><dd>{isolated(value)}</dd> };
    view! { <dl>{pairs.into_iter().map(pair).collect_view()}</dl> }.into_any()
}

pub(crate) fn progress(label: &'static str, done: usize, all: usize) -> AnyView {
    view! { <progress aria-label=t(label) max=all.max(1) value=done /> }.into_any()
}
