//! Requests that were stopped, which the person may know to be searches.

use countersign_core::observed;
use countersign_core::text::visible_line;
use countersign_messages::Request;
use leptos::prelude::*;

use super::OpenSession;
use crate::bridge::{ask, t, t_with};
use crate::widgets::{ConsentButton, Paragraph, Span};

/// Such as `POST https://shop.example/search`.
pub(crate) fn request_line(request: &observed::Request) -> String {
    visible_line(&format!("{} {}", request.method, request.url))
}

#[component]
pub(super) fn HeldRequests(session: OpenSession) -> impl IntoView {
    let held = session.select(|screen| screen.view.held.clone());
    let last_marked = RwSignal::new(None::<String>);
    let mark_as_read = move |request: observed::Request| {
        session.panel.attempt(async move {
            ask::<()>(Request::MarkAsRead(request.clone())).await?;
            last_marked.try_set(Some(request_line(&request)));
            Ok(())
        });
    };
    let item = move |request: observed::Request| {
        let text = request_line(&request);
        view! {
            <li>
                <Span class="address" text />
                <ConsentButton label=t("mark_as_read") on_click=move || mark_as_read(request.clone()) />
            </li>
        }
    };
    view! {
        <Show when=move || !held.read().is_empty()>
            <div class="card held">
                <details>
                    <summary><bdi>{move || t_with("held_requests", &[&held.read().len()])}</bdi></summary>
                    <Paragraph class="muted" text=t("held_note") />
                    // Not a `<For>`: a row can move under the pointer, so every consent button must start afresh.
                    <ul class="requests">{move || held.get().into_iter().map(item).collect_view()}</ul>
                </details>
            </div>
        </Show>
        <div role="status">
            <ShowLet some=last_marked let:line>
                <Paragraph class="callout info" text=t_with("marked_as_read", &[&line]) />
            </ShowLet>
        </div>
    }
    .into_any()
}
