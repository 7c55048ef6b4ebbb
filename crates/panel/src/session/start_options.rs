//! How a run starts, and with which model. Most people never need these, so they are folded away.

use countersign_messages::Start;
use leptos::prelude::*;

use super::OpenSession;
use crate::bridge::t;
use crate::widgets::{Fieldset, Fold, Radio, Select};

#[component]
pub(super) fn StartOptions(session: OpenSession) -> impl IntoView {
    let models = session.select(|screen| screen.models.clone());
    let options = move || models.get().into_iter().map(|name| (Some(name.clone()), name)).collect::<Vec<_>>();
    view! {
        <Show when=move || session.offers_plan_approval() && !models.read().is_empty()>
            <Fold summary=t("start_options")>
                <Fieldset legend=t("start_with")>
                    <StartChoice session start=Start::Compacted />
                    <StartChoice session start=Start::Kept />
                    <StartChoice session start=Start::Fresh />
                </Fieldset>
                {move || view! {
                    <Select
                        label=t("run_with")
                        options=options()
                        selected=move || session.model.get()
                        on_change=move |model| session.model.set(model)
                    />
                }}
            </Fold>
        </Show>
    }
    .into_any()
}

#[component]
fn StartChoice(session: OpenSession, start: Start) -> impl IntoView {
    let (label, note) = match start {
        Start::Compacted => (t("start_compacted"), t("start_compacted_note")),
        Start::Kept => (t("start_kept"), t("start_kept_note")),
        Start::Fresh => (t("start_fresh"), t("start_fresh_note")),
    };
    let checked = move || session.start.get() == start;
    view! { <Radio group="start" label note checked on_pick=move || session.start.set(start) /> }
}
