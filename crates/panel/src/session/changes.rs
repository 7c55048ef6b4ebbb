//! The difference between two revisions.

use countersign_core::review::Change;
use leptos::prelude::*;

use crate::bridge::t;
use crate::widgets::{list, section};

pub(super) fn changes(title: &'static str, changes: Vec<Change>) -> Option<AnyView> {
    let line = |Change { subject, before, after, widened, .. }| {
        let widened = widened.then(|| view! { <span class="badge danger">{t("widened")}</span> });
        view! {
            <p class="subject">{subject}" "{widened}</p>
            {(!before.is_empty()).then(|| view! { <del><span class="unseen">{t("before")}</span>{before}</del> })}
            {(!after.is_empty()).then(|| view! { <ins><span class="unseen">{t("after")}</span>{after}</ins> })}
        }
        .into_any()
    };
    (!changes.is_empty()).then(|| section(title, "changes", list("", changes.into_iter().map(line).collect())))
}
