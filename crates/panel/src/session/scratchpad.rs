//! The facts that the run keeps.

use countersign_core::Fact;
use leptos::prelude::*;

use super::OpenSession;
use crate::bridge::t;
use crate::widgets::{Definitions, Sheet};

#[component]
pub(super) fn Scratchpad(session: OpenSession) -> impl IntoView {
    let facts = session.select(|screen| screen.view.scratchpad.clone());
    let pair = |fact: Fact| (fact.name, if fact.value.is_empty() { t("not_noted") } else { fact.value });
    let pairs = move || facts.get().into_iter().map(pair).collect();
    view! {
        <Show when=move || !facts.read().is_empty()>
            <Sheet class="card scratchpad" title=t("scratchpad")>
                {move || view! { <Definitions pairs=pairs() /> }}
            </Sheet>
        </Show>
    }
    .into_any()
}
