//! The requests that the person marked as only reading.

use countersign_core::observed::Request;
use leptos::prelude::*;

use crate::bridge::{focus, t, t_with};
use crate::session::request_line;
use crate::widgets::{fieldset, icon_button, list, live, paragraph, parts, span};

/// Adds to `removed`, and not to a copy of the list, so that saving keeps what another window has marked meanwhile.
pub(super) fn reads(saved: Vec<Request>, removed: RwSignal<Vec<Request>>) -> Option<AnyView> {
    if saved.is_empty() {
        return None;
    }
    let item = move |request: Request| {
        let line = request_line(&request);
        let name = t_with("remove_named", &[&line]);
        let remove = move || {
            removed.write().push(request.clone());
            focus(".reads button, .actions .primary");
        };
        parts![span("address", line), icon_button(name, "icon cross", Box::new(remove))].into_any()
    };
    let items = live(move || {
        let left = saved.iter().filter(|request| !removed.read().contains(request));
        list("reads", left.cloned().map(item).collect())
    });
    Some(fieldset(t("read_requests"), parts![paragraph("muted", t("read_requests_note")), items]))
}
