//! Editing a plan, as a form or as Markdown. Saving proposes a new revision, and approves nothing.

mod schedule;
mod steps;

use countersign_messages::{Command, Export, Format, Outline, Request};
use leptos::prelude::*;

use super::table::revision_warning;
use super::{Open, UnsentInput};
use crate::bridge::{ask, t};
use crate::widgets::{Field, button, button_unless, fieldset, group, heading, parts};

pub(super) fn editor(open: Open) -> AnyView {
    match open.draft.get_untracked() {
        UnsentInput::Form { outline, changed } => form(open, *outline, changed),
        UnsentInput::Text { revision, text } => source(open, revision, text),
        UnsentInput::None | UnsentInput::Feedback(_) => ().into_any(),
    }
}

fn form(open: Open, outline: Outline, changed: bool) -> AnyView {
    let (outline, changed) = (RwSignal::new(outline), RwSignal::new(changed));
    Effect::watch(
        move || outline.get(),
        move |outline, _, _| {
            changed.set(true);
            open.draft.set(UnsentInput::Form { outline: Box::new(outline.clone()), changed: true });
        },
        false,
    );
    let field = move |field: Field, part: fn(&mut Outline) -> &mut String| {
        field.starting(part(&mut outline.get_untracked()).clone(), move |text| *part(&mut outline.write()) = text)
    };
    let one_a_line = move |label, part: fn(&mut Outline) -> &mut Vec<String>| {
        let set = move |text: String| *part(&mut outline.write()) = text.lines().map(str::to_owned).collect();
        Field::new(label).kind("lines").starting(part(&mut outline.get_untracked()).join("\n"), set)
    };
    // The text is made from the saved revision, so it would drop what the form has changed.
    let as_text = button_unless("edit_markdown", "link", changed.into(), move || {
        let request = Request::Export { session: open.id.get_value(), format: Format::Markdown };
        open.panel.attempt(async move {
            let Export { revision, text, .. } = ask(request).await?;
            open.draft.try_set(UnsentInput::Text { revision, text });
            Ok(())
        });
    });
    let memory = parts![
        one_a_line("facts_to_keep", |outline| &mut outline.scratchpad),
        field(Field::new("ledger_action").hint("ledger_action_hint"), |outline| &mut outline.ledger_action),
        field(Field::new("ledger_expected").kind("count"), |outline| &mut outline.ledger_expected),
    ];
    parts![
        group("spread", parts![heading(t("edit_title")), as_text]),
        revision_warning(open),
        field(Field::new("title"), |outline| &mut outline.title),
        field(Field::new("goal").kind("lines"), |outline| &mut outline.goal),
        one_a_line("sites", |outline| &mut outline.sites),
        steps::steps(outline),
        steps::whole_run(outline),
        fieldset(t("memory"), memory),
        schedule::schedule(outline),
        save_or_discard(open, move || Command::EditOutline(Box::new(outline.get_untracked()))),
    ]
    .into_any()
}

fn source(open: Open, revision: String, text: String) -> AnyView {
    let (revision, text) = (StoredValue::new(revision), RwSignal::new(text));
    let typed = move |typed: String| {
        text.set(typed.clone());
        open.draft.set(UnsentInput::Text { revision: revision.get_value(), text: typed });
    };
    parts![
        heading(t("edit_title")),
        revision_warning(open),
        group("source", vec![Field::new("plan_markdown").kind("lines").draw(text.into(), Box::new(typed))]),
        save_or_discard(open, move || Command::EditText { revision: revision.get_value(), text: text.get_untracked() }),
    ]
    .into_any()
}

fn save_or_discard(open: Open, edit: impl Fn() -> Command + Send + Sync + 'static) -> AnyView {
    let save = button("save_revision", "primary", move || open.command(edit()));
    group("actions", parts![save, button("discard", "", move || open.close_editor())])
}
