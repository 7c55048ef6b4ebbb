//! What a session has asked of its models.

use countersign_core::ModelRole;
use countersign_core::review::TokenUse;
use leptos::prelude::*;

use super::Open;
use crate::bridge::{t, t_with};
use crate::widgets::{lines, live};

pub(super) fn usage(open: Open) -> AnyView {
    let tokens = open.part(|screen| screen.view.tokens.clone());
    live(move || draw(tokens.get()))
}

/// For a session with no report to hold it, such as an answered question.
pub(super) fn without_report(open: Open) -> AnyView {
    let (has_report, tokens) =
        (open.part(|screen| screen.view.report.is_some()), open.part(|screen| screen.view.tokens.clone()));
    live(move || draw(tokens.get()).filter(|_| !has_report.get()))
}

fn draw(tokens: Vec<TokenUse>) -> Option<AnyView> {
    lines("muted usage", tokens.into_iter().map(token_line).collect())
}

fn token_line(TokenUse { role, usage }: TokenUse) -> String {
    let role = match role {
        ModelRole::Planner => "role_planner",
        ModelRole::Executor => "role_model",
        ModelRole::Reviewer => "role_reviewer",
    };
    t_with("tokens_used", &[&t(role), &usage.input, &usage.output, &usage.cached, &usage.requests])
}
