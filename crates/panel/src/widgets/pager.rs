//! Turning the pages of a long list.

use leptos::prelude::*;

use super::{button_unless, group, parts};
use crate::bridge::{t, t_with};

/// `first` is the position of the first row that is showing, and `turn` is given the next such position.
pub(crate) fn pager(
    first: Signal<usize>,
    total: Signal<usize>,
    page: usize,
    turn: impl Fn(usize) + Copy + Send + Sync + 'static,
) -> AnyView {
    let option = move |from: usize| {
        let range = t_with("rows_shown", &[&(from + 1), &total.get().min(from + page), &total.get()]);
        view! { <option value=from prop:selected=move || first.get() == from>{range}</option> }
    };
    let options = move || (0..total.get()).step_by(page).map(option).collect_view();
    let chosen = move |event| event_target_value(&event).parse().map_or((), turn);
    let is_first = Signal::derive(move || first.get() == 0);
    let is_last = Signal::derive(move || first.get() + page >= total.get());
    let controls = parts![
        button_unless("previous_rows", "link", is_first, move || turn(first.get_untracked().saturating_sub(page))),
        view! { <select aria-label=t("rows_to_show") on:change=chosen>{options}</select> },
        button_unless("next_rows", "link", is_last, move || turn(first.get_untracked() + page)),
    ];
    group("spread pager", controls)
}
