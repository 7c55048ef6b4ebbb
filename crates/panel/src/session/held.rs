//! Requests that were stopped, which the person may know to be searches.

use countersign_core::observed;
use countersign_core::text::visible_line;
use countersign_messages::Request;
use leptos::prelude::*;

use super::Open;
use crate::bridge::{ask, t, t_with};
use crate::widgets::{announced, consent, fold, group, list, live, paragraph, parts, span};

/// Such as `POST https://shop.example/search`.
pub(crate) fn request_line(request: &observed::Request) -> String {
    visible_line(&format!("{} {}", request.method, request.url))
}

pub(super) fn held(open: Open) -> AnyView {
    let held = open.part(|screen| screen.view.held.clone());
    let marked = RwSignal::new(None::<String>);
    let mark = move |request: observed::Request| {
        open.panel.attempt(async move {
            ask::<()>(Request::MarkAsRead(request.clone())).await?;
            marked.try_set(Some(request_line(&request)));
            Ok(())
        });
    };
    let offer = move |request: observed::Request| {
        let line = span("address", request_line(&request));
        parts![line, consent("mark_as_read", "", move || mark(request.clone()))].into_any()
    };
    let offers = live(move || {
        let offers: Vec<_> = held.get().into_iter().map(offer).collect();
        let summary = t_with("held_requests", &[&offers.len()]);
        let has_any = !offers.is_empty();
        let content = parts![paragraph("muted", t("held_note")), list("requests", offers)];
        has_any.then(|| group("card held", vec![fold(summary, content)]))
    });
    let done = live(move || paragraph("callout info", t_with("marked_as_read", &[&marked.get()?])));
    parts![offers, announced("status", "", done)].into_any()
}
