//! Buttons. The styles know the classes `primary`, `link` and `danger`.

use std::time::Duration;

use leptos::prelude::*;

use super::Paragraph;
use crate::bridge::{focus, focus_again, t};

/// Longer than it takes to stop a click that was meant for what was there before.
const CONSENT_DELAY: Duration = Duration::from_millis(700);

#[component]
pub(crate) fn Button(
    #[prop(optional)] class: &'static str,
    label: String,
    #[prop(optional, into)] disabled: Signal<bool>,
    #[prop(into)] on_click: Callback<()>,
) -> impl IntoView {
    view! { <button type="button" class=class disabled=disabled on:click=move |_| on_click.run(())>{label}</button> }
        .into_any()
}

/// A button whose class draws its picture. `label` is what a screen reader calls it.
#[component]
pub(crate) fn IconButton(class: &'static str, label: String, #[prop(into)] on_click: Callback<()>) -> impl IntoView {
    let title = label.clone();
    view! { <button type="button" class=class aria-label=label title=title on:click=move |_| on_click.run(()) /> }
        .into_any()
}

/// A wide button in a list, which leads to a session.
#[component]
pub(crate) fn RowButton(#[prop(into)] on_click: Callback<()>, children: Children) -> impl IntoView {
    view! { <button type="button" class="row" on:click=move |_| on_click.run(())>{children()}</button> }.into_any()
}

/// A button that says yes. It ignores clicks just after it appears, so create a new one for each thing to agree to.
#[component]
pub(crate) fn ConsentButton(
    #[prop(optional)] class: &'static str,
    label: String,
    #[prop(optional)] disabled: bool,
    #[prop(into)] on_click: Callback<()>,
) -> impl IntoView {
    let is_disabled = RwSignal::new(true);
    let end_delay = move || {
        is_disabled.try_set(disabled);
    };
    set_timeout(end_delay, CONSENT_DELAY);
    let on_click = move || {
        if is_disabled.try_get_untracked() == Some(false) {
            on_click.run(());
        }
    };
    // The closure makes it a new element, which cannot inherit the focus from the button that it replaces.
    move || view! { <Button class label=label.clone() disabled=is_disabled on_click /> }
}

/// Asks before doing what cannot be undone. Its child is the first button, and is given the callback that asks.
#[component]
pub(crate) fn Confirm<V, ChildFn>(
    question: String,
    confirm_label: String,
    #[prop(into)] on_confirm: Callback<()>,
    children: ChildFn,
) -> impl IntoView
where
    V: IntoView + 'static,
    ChildFn: Fn(Callback<()>) -> V + Send + Sync + 'static,
{
    let is_asking = RwSignal::new(false);
    let ask = Callback::new(move |()| {
        is_asking.set(true);
        focus(".confirm .keep");
    });
    let confirm = move || {
        on_confirm.run(());
        is_asking.set(false);
    };
    let keep = move || {
        focus_again();
        is_asking.set(false);
    };
    view! {
        <Show when=move || is_asking.get() fallback=move || children(ask)>
            <div class="confirm callout danger">
                <Paragraph text=question.clone() />
                <div class="buttons">
                    <ConsentButton class="danger" label=confirm_label.clone() on_click=confirm />
                    <Button class="keep" label=t("keep") on_click=keep />
                </div>
            </div>
        </Show>
    }
    .into_any()
}
