//! The requests that the person marked as only reading.

use countersign_core::observed::Request;
use leptos::prelude::*;

use crate::bridge::{focus, t, t_with};
use crate::session::request_line;
use crate::widgets::{Fieldset, IconButton, Paragraph, Span};

#[component]
pub(super) fn ReadRequests(saved: Vec<Request>, removed: RwSignal<Vec<Request>>) -> impl IntoView {
    if saved.is_empty() {
        return ().into_any();
    }
    let remaining = move || {
        let rows = saved.iter().cloned().enumerate();
        rows.filter(|(_, request)| !removed.read().contains(request)).collect::<Vec<_>>()
    };
    view! {
        <Fieldset legend=t("read_requests")>
            <Paragraph class="muted" text=t("read_requests_note") />
            <ul class="reads">
                <For each=remaining key=|(index, _)| *index let((_, request))>
                    <ReadRequest request removed />
                </For>
            </ul>
        </Fieldset>
    }
    .into_any()
}

#[component]
fn ReadRequest(request: Request, removed: RwSignal<Vec<Request>>) -> impl IntoView {
    let text = request_line(&request);
    let label = t_with("remove_named", &[&text]);
    let remove = move || {
        removed.write().push(request.clone());
        focus(".reads button, .actions .primary");
    };
    view! { <li><Span class="address" text /><IconButton class="icon cross" label on_click=remove /></li> }
}
