//! Turning the pages of a long list.

use leptos::prelude::*;

use super::Button;
use crate::bridge::{t, t_with};
use crate::paging::Paging;

/// Draws nothing while the list fits on one page. `on_turn` is given the position of the new page's first row.
#[component]
pub(crate) fn Pager(paging: Memo<Paging>, #[prop(into)] on_turn: Callback<usize>) -> impl IntoView {
    let turn = move |first: Option<usize>| {
        if let Some(first) = first {
            on_turn.run(first);
        }
    };
    view! {
        <Show when=move || paging.get().has_several_pages()>
            <div class="spread pager">
                <Button
                    class="link"
                    label=t("previous_rows")
                    disabled=move || paging.get().previous().is_none()
                    on_click=move || turn(paging.get_untracked().previous())
                />
                <select
                    aria-label=t("rows_to_show")
                    on:change=move |event| turn(event_target_value(&event).parse().ok())
                >
                    <For each=move || paging.get().pages() key=Clone::clone let:rows>
                        <option value=rows.start prop:selected=move || paging.get().first() == rows.start>
                            {move || t_with("rows_shown", &[&(rows.start + 1), &rows.end, &paging.get().total()])}
                        </option>
                    </For>
                </select>
                <Button
                    class="link"
                    label=t("next_rows")
                    disabled=move || paging.get().next().is_none()
                    on_click=move || turn(paging.get_untracked().next())
                />
            </div>
        </Show>
    }
    .into_any()
}
