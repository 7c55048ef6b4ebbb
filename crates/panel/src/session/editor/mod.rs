//! Editing a plan, as a form or as Markdown. Saving proposes a new revision, and approves nothing.

mod grants;
mod schedule;
mod steps;

use countersign_messages::{Command, Export, Format, Outline, Request};
use leptos::prelude::*;

use self::grants::GrantForms;
use self::schedule::ScheduleFields;
use self::steps::StepForms;
use super::table::UnsentEditsWarning;
use super::{OpenSession, UnsentInput};
use crate::bridge::{ask, t};
use crate::widgets::{Button, Fieldset, Heading, InputKind, TextArea, TextField};

pub(super) fn open_editor(session: OpenSession) {
    let request = Request::Outline { session: session.id() };
    session.panel.attempt(async move {
        session.unsent.try_set(UnsentInput::Form { outline: ask(request).await?, changed: false });
        Ok(())
    });
}

fn switch_to_markdown(session: OpenSession) {
    let request = Request::Export { session: session.id(), format: Format::Markdown };
    session.panel.attempt(async move {
        let Export { revision, text, .. } = ask(request).await?;
        session.unsent.try_set(UnsentInput::Text { revision, text });
        Ok(())
    });
}

#[component]
pub(super) fn FormEditor(session: OpenSession) -> impl IntoView {
    let UnsentInput::Form { outline: initial, .. } = session.unsent.get_untracked() else { return ().into_any() };
    let outline = RwSignal::new(Outline::clone(&initial));
    Effect::watch(
        move || outline.get(),
        move |outline, _, _| {
            session.unsent.set(UnsentInput::Form { outline: Box::new(outline.clone()), changed: true })
        },
        false,
    );
    let is_changed = move || matches!(*session.unsent.read(), UnsentInput::Form { changed: true, .. });
    let save = move || session.send(Command::EditOutline(Box::new(outline.get_untracked())));
    let Outline { title, goal, sites, grants, scratchpad, ledger_action, ledger_expected, .. } = *initial;

    view! {
        <div class="spread">
            <Heading text=t("edit_title") />
            // The Markdown is made from the saved revision, so it would drop what the form has changed.
            <Button
                class="link"
                label=t("edit_markdown")
                disabled=is_changed
                on_click=move || switch_to_markdown(session)
            />
        </div>
        <UnsentEditsWarning session />
        <TextField label=t("title") value=title on_input=move |text| outline.write().title = text />
        <TextArea label=t("goal") value=goal on_input=move |text| outline.write().goal = text />
        <TextArea label=t("sites") value=sites.join("\n") on_input=move |text| outline.write().sites = lines(text) />
        <StepForms outline />
        {(!grants.is_empty()).then(|| view! {
            <Fieldset legend=t("whole_run")><GrantForms outline grants /></Fieldset>
        })}
        <Fieldset legend=t("memory")>
            <TextArea
                label=t("facts_to_keep")
                value=scratchpad.join("\n")
                on_input=move |text| outline.write().scratchpad = lines(text)
            />
            <TextField
                label=t("ledger_action")
                placeholder=t("ledger_action_hint")
                value=ledger_action
                on_input=move |text| outline.write().ledger_action = text
            />
            <TextField
                label=t("ledger_expected")
                kind=InputKind::Number
                value=ledger_expected
                on_input=move |text| outline.write().ledger_expected = text
            />
        </Fieldset>
        <ScheduleFields outline />
        <SaveOrDiscard session on_save=save />
    }
    .into_any()
}

#[component]
pub(super) fn MarkdownEditor(session: OpenSession) -> impl IntoView {
    let UnsentInput::Text { revision, text } = session.unsent.get_untracked() else { return ().into_any() };
    let (revision, text) = (StoredValue::new(revision), RwSignal::new(text));
    let on_input = move |typed: String| {
        text.set(typed.clone());
        session.unsent.set(UnsentInput::Text { revision: revision.get_value(), text: typed });
    };
    let save = move || session.send(Command::EditText { revision: revision.get_value(), text: text.get_untracked() });
    view! {
        <Heading text=t("edit_title") />
        <UnsentEditsWarning session />
        <div class="source"><TextArea label=t("plan_markdown") value=text on_input /></div>
        <SaveOrDiscard session on_save=save />
    }
    .into_any()
}

#[component]
fn SaveOrDiscard(session: OpenSession, #[prop(into)] on_save: Callback<()>) -> impl IntoView {
    view! {
        <div class="actions">
            <Button class="primary" label=t("save_revision") on_click=on_save />
            <Button label=t("discard") on_click=move || session.close_editor() />
        </div>
    }
    .into_any()
}

fn lines(text: String) -> Vec<String> {
    text.lines().map(str::to_owned).collect()
}
