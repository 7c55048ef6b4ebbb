//! What an approval names beside the plan, where the person has not just chosen it in the panel.

use leptos::prelude::*;

use super::Open;
use crate::bridge::t_with;
use crate::widgets::{lines, live};

pub(super) fn terms(open: Open) -> AnyView {
    let terms = open.part(|screen| (screen.workspace.clone(), screen.model.clone()));
    live(move || {
        let (workspace, model) = terms.get();
        let named = [
            workspace.map(|path| t_with("terms_workspace", &[&path])),
            model.map(|name| t_with("terms_model", &[&name])),
        ];
        lines("muted terms", named.into_iter().flatten().collect())
    })
}
