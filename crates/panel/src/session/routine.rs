//! Saving a completed run as a routine.

use countersign_core::Control;
use countersign_messages::Request;
use leptos::prelude::*;

use super::OpenSession;
use crate::bridge::{ask, t};
use crate::widgets::{Button, Fieldset, Fold, Paragraph, Radio};

#[component]
pub(super) fn SaveRoutine(session: OpenSession) -> impl IntoView {
    let falls_back_to_model = RwSignal::new(false);
    let save = move || {
        let request = Request::Routine { session: session.id(), fallback: falls_back_to_model.get_untracked() };
        session.panel.start_session(ask(request));
    };
    view! {
        <Show when=move || session.offers(Control::SaveRoutine)>
            <div class="card routine">
                <Fold summary=t("save_routine")>
                    <Paragraph class="muted" text=t("routine_note") />
                    <Fieldset legend=t("on_mismatch")>
                        <Radio
                            group="fallback"
                            label=t("mismatch_stop")
                            checked=move || !falls_back_to_model.get()
                            on_pick=move || falls_back_to_model.set(false)
                        />
                        <Radio
                            group="fallback"
                            label=t("mismatch_model")
                            checked=falls_back_to_model
                            on_pick=move || falls_back_to_model.set(true)
                        />
                    </Fieldset>
                    <Button label=t("review_routine") on_click=save />
                </Fold>
            </div>
        </Show>
    }
    .into_any()
}
