//! Lists of texts. Those that take `items` draw nothing when there are none.

use leptos::prelude::*;

use super::{Fold, Section};
use crate::bridge::t_with;

/// A [`FoldedList`] of up to this many items is shown whole.
const MOST_UNFOLDED: usize = 5;
/// How many items of a longer one stay in view.
const SHOWN_BEFORE_FOLD: usize = 3;

#[component]
pub(crate) fn TextList(class: &'static str, items: Vec<String>) -> impl IntoView {
    if items.is_empty() {
        return ().into_any();
    }
    let items = items.into_iter().map(|text| view! { <li><bdi>{text}</bdi></li> }).collect_view();
    view! { <ul class=class>{items}</ul> }.into_any()
}

/// Bullets, with the end of a long list folded under its count.
#[component]
pub(crate) fn FoldedList(items: Vec<String>) -> impl IntoView {
    let shown_count = if items.len() > MOST_UNFOLDED { SHOWN_BEFORE_FOLD } else { items.len() };
    let (shown, rest) = split_after(items, shown_count);
    view! {
        <TextList class="bullets" items=shown />
        {(!rest.is_empty()).then(|| view! {
            <Fold summary=t_with("more_lines", &[&rest.len()])>
                <TextList class="bullets" items=rest />
            </Fold>
        })}
    }
    .into_any()
}

/// Bullets under a title.
#[component]
pub(crate) fn ListSection(
    #[prop(optional)] class: &'static str,
    title: String,
    items: Vec<String>,
    /// Whether the end of a long list is folded.
    #[prop(optional)]
    folded: bool,
) -> impl IntoView {
    if items.is_empty() {
        return ().into_any();
    }
    let list = if folded {
        view! { <FoldedList items /> }.into_any()
    } else {
        view! { <TextList class="bullets" items /> }.into_any()
    };
    view! { <Section class title>{list}</Section> }.into_any()
}

/// Names, each with its value.
#[component]
pub(crate) fn Definitions(pairs: Vec<(String, String)>) -> impl IntoView {
    let pair = |(name, value)| view! { <dt><bdi>{name}</bdi></dt><dd><bdi>{value}</bdi></dd> };
    view! { <dl>{pairs.into_iter().map(pair).collect_view()}</dl> }.into_any()
}

/// Up to `count` items, and the rest.
pub(crate) fn split_after<T>(mut items: Vec<T>, count: usize) -> (Vec<T>, Vec<T>) {
    let rest = items.split_off(count.min(items.len()));
    (items, rest)
}
