//! Buttons. `kind` is a class: `primary`, `link`, `danger` or none.

use std::time::Duration;

use leptos::prelude::*;

use super::{fresh, group, live, paragraph, parts};
use crate::bridge::{focus, focus_again, t};

/// Longer than it takes to stop a click that was meant for what was there before.
const GUARD: Duration = Duration::from_millis(700);

type Act = Box<dyn Fn() + Send + Sync>;

pub(crate) fn button(label: &'static str, kind: &'static str, act: impl Fn() + Send + Sync + 'static) -> AnyView {
    draw(label, kind, Signal::stored(false), Box::new(act))
}

pub(crate) fn button_unless(
    label: &'static str,
    kind: &'static str,
    disabled: Signal<bool>,
    act: impl Fn() + Send + Sync + 'static,
) -> AnyView {
    draw(label, kind, disabled, Box::new(act))
}

fn draw(label: &'static str, kind: &'static str, disabled: Signal<bool>, act: Act) -> AnyView {
    view! { <button type="button" class=kind disabled=disabled on:click=move |_| act()>{t(label)}</button> }.into_any()
}

/// A button whose class draws its picture. `name` is what a screen reader calls it.
pub(crate) fn icon_button(name: String, kind: &'static str, act: Act) -> AnyView {
    view! { <button type="button" class=kind aria-label=name.clone() title=name on:click=move |_| act() /> }.into_any()
}

/// A button that says yes. It ignores clicks just after it appears, so draw it anew for each thing that it agrees to.
pub(crate) fn consent(label: &'static str, kind: &'static str, act: impl Fn() + Send + Sync + 'static) -> AnyView {
    consent_unless(label, kind, false, Box::new(act))
}

pub(crate) fn consent_unless(label: &'static str, kind: &'static str, blocked: bool, act: Act) -> AnyView {
    let (waiting, act) = (RwSignal::new(true), StoredValue::new(act));
    set_timeout(move || waiting.try_set(blocked).map_or((), drop), GUARD);
    let act = move || {
        if waiting.try_get_untracked() == Some(false) {
            act.with_value(|act| act());
        }
    };
    fresh(move || button_unless(label, kind, waiting.into(), act))
}

/// Asks `question` before doing what cannot be undone. `opener` draws the button that leads to it.
pub(crate) fn confirmed(
    question: &'static str,
    yes: &'static str,
    opener: impl Fn(Act) -> AnyView + Send + Sync + 'static,
    act: Act,
) -> AnyView {
    let (asking, act) = (RwSignal::new(false), StoredValue::new(act));
    live(move || {
        if !asking.get() {
            return opener(Box::new(move || asking.set(true)));
        }
        focus(".confirm .keep");
        let yes = consent(yes, "danger", move || {
            act.with_value(|act| act());
            asking.set(false);
        });
        let answers = group(
            "buttons",
            parts![
                yes,
                button("keep", "keep", move || {
                    focus_again();
                    asking.set(false);
                })
            ],
        );
        group("confirm callout danger", parts![paragraph("", t(question)), answers])
    })
}
