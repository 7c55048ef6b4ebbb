//! The form for grants: whether each stays, and its limits.

use countersign_messages::{LimitKind, Outline, OutlineGrant, OutlineLimit};
use leptos::prelude::*;

use crate::bridge::{t, t_with};
use crate::widgets::{Checkbox, InputKind, TextField};

/// Where a grant is in the outline.
#[derive(Clone, Copy)]
struct GrantPath {
    outline: RwSignal<Outline>,
    step_key: Option<usize>,
    index: usize,
}

impl GrantPath {
    fn update(self, change: impl FnOnce(&mut OutlineGrant)) {
        if let Some(grant) = self.outline.write().grant_mut(self.step_key, self.index) {
            change(grant);
        }
    }
}

#[component]
pub(super) fn GrantForms(
    outline: RwSignal<Outline>,
    /// Without it, these are the grants for the whole run.
    #[prop(optional)]
    step_key: Option<usize>,
    grants: Vec<OutlineGrant>,
) -> impl IntoView {
    let form = |(index, grant)| {
        let path = GrantPath { outline, step_key, index };
        view! { <GrantForm path grant /> }
    };
    grants.into_iter().enumerate().map(form).collect_view()
}

#[component]
fn GrantForm(path: GrantPath, grant: OutlineGrant) -> impl IntoView {
    let OutlineGrant { text, keep, count, limits } = grant;
    let limits = limits.into_iter().enumerate().map(|(index, limit)| view! { <LimitField path index limit /> });
    view! {
        <div class="grant-form">
            <Checkbox
                label=t_with("may", &[&text])
                checked=keep
                on_change=move |checked| path.update(|grant| grant.keep = checked)
            />
            {count.map(|count| view! {
                <TextField
                    label=t("at_most")
                    kind=InputKind::Number
                    placeholder=t("default_count")
                    value=count
                    on_input=move |text| path.update(|grant| grant.count = Some(text))
                />
            })}
            {limits.collect_view()}
        </div>
    }
    .into_any()
}

#[component]
fn LimitField(path: GrantPath, index: usize, limit: OutlineLimit) -> impl IntoView {
    let (label, kind, placeholder) = match limit.kind {
        LimitKind::Place => (t("limit_place"), InputKind::Text, None),
        LimitKind::Most => (t_with("limit_most", &[&limit.name]), InputKind::Number, Some(t("no_bound"))),
        LimitKind::Total => (t_with("limit_total", &[&limit.name]), InputKind::Number, Some(t("no_bound"))),
    };
    let on_input = move |text| {
        path.update(|grant| {
            if let Some(limit) = grant.limits.get_mut(index) {
                limit.value = text;
            }
        });
    };
    view! { <TextField label kind nostrip:placeholder=placeholder value=limit.value on_input /> }
}
