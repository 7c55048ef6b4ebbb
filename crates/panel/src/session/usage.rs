//! What a session has asked of its models.

use countersign_core::ModelRole;
use countersign_core::review::TokenUse;
use leptos::prelude::*;

use super::OpenSession;
use crate::bridge::{t, t_with};
use crate::widgets::TextList;

#[component]
pub(super) fn TokenUsage(session: OpenSession) -> impl IntoView {
    let tokens = session.select(|screen| screen.view.tokens.clone());
    move || {
        let items = tokens.read().iter().map(usage_line).collect();
        view! { <TextList class="muted usage" items /> }
    }
}

fn usage_line(TokenUse { role, usage }: &TokenUse) -> String {
    let role = match role {
        ModelRole::Planner => t("role_planner"),
        ModelRole::Executor => t("role_model"),
        ModelRole::Reviewer => t("role_reviewer"),
    };
    t_with("tokens_used", &[&role, &usage.input, &usage.output, &usage.cached, &usage.requests])
}
