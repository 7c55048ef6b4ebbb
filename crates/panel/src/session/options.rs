//! Choices that most people never need, folded away: how a run starts, and how it is repeated.

use countersign_core::{Control, Phase};
use countersign_messages::{Request, Start};
use leptos::prelude::*;

use super::Open;
use crate::bridge::{ask, t};
use crate::widgets::{button, choose, fieldset, fold, group, live, paragraph, parts, radio};

const STARTS: [(Start, &str, &str); 3] = [
    (Start::Compacted, "start_compacted", "start_compacted_note"),
    (Start::Kept, "start_kept", "start_kept_note"),
    (Start::Fresh, "start_fresh", "start_fresh_note"),
];

pub(super) fn start(open: Open) -> AnyView {
    let models =
        open.part(|screen| if screen.view.phase == Phase::Proposed { screen.models.clone() } else { Vec::new() });
    let choice = move |(start, label, note)| {
        let on = Signal::derive(move || open.start.get() == start);
        radio("start", t(label), Some(t(note)), on, move || open.start.set(start))
    };
    let chosen = Signal::derive(move || {
        models.read().iter().position(|name| Some(name) == open.model.read().as_ref()).unwrap_or_default()
    });
    let set = move |at: usize| open.model.set(models.read_untracked().get(at).cloned());
    live(move || {
        let models = Some(models.get()).filter(|models| !models.is_empty())?;
        let model = choose("run_with", models, chosen, Box::new(set));
        Some(fold(t("start_options"), parts![fieldset(t("start_with"), STARTS.map(choice).into()), model]))
    })
}

pub(super) fn routine(open: Open) -> AnyView {
    let (repeatable, fallback) =
        (open.part(|screen| screen.controls.contains(&Control::SaveRoutine)), RwSignal::new(false));
    let choice = move |(value, label)| {
        radio("fallback", t(label), None, Signal::derive(move || fallback.get() == value), move || fallback.set(value))
    };
    let save = move || {
        open.panel.start(ask(Request::Routine { session: open.id.get_value(), fallback: fallback.get_untracked() }));
    };
    let form = move || {
        let content = parts![
            paragraph("muted", t("routine_note")),
            fieldset(t("on_mismatch"), [(false, "mismatch_stop"), (true, "mismatch_model")].map(choice).into()),
            button("review_routine", "", save),
        ];
        group("card routine", vec![fold(t("save_routine"), content)])
    };
    live(move || repeatable.get().then(form))
}
