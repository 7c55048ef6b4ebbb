//! Editing a plan, as a form or as Markdown. Saving proposes a new revision, and approves nothing.

use countersign_messages::{Command, Export, Format, Outline, OutlineGrant, OutlineStep, Request};
use leptos::prelude::*;

use super::{Draft, Open};
use crate::bridge::{ask, t, t_with};
use crate::widgets::{Button, Field, Tick, lines};

#[component]
pub(super) fn OutlineEditor(open: Open, outline: Outline) -> impl IntoView {
    let (whole_run, schedule) = (outline.grants.clone(), outline.schedule.clone());
    let outline = RwSignal::new(outline);
    let touched = RwSignal::new(false);
    Effect::watch(
        move || outline.get(),
        move |changed, _, _| {
            touched.set(true);
            open.draft.set(Draft::Outline(changed.clone()));
        },
        false,
    );

    let field = move |label, kind, part: fn(&mut Outline) -> &mut String| {
        let value = part(&mut outline.get_untracked()).clone();
        view! { <Field label kind value set=move |text| outline.update(|outline| *part(outline) = text) /> }
    };
    let add = move || {
        outline.update(|outline| {
            let key = outline.steps.iter().map(|step| step.key + 1).fold(Outline::FIRST_NEW_KEY, usize::max);
            outline.steps.push(OutlineStep { key, ..OutlineStep::default() });
        });
    };
    let as_text = move || {
        let request = Request::Export { session: open.id.get_value(), format: Format::Markdown };
        open.panel.attempt(async move {
            let Export { revision, text, .. } = ask(request).await?;
            open.draft.try_set(Draft::Text { revision, text });
            Ok(())
        });
    };
    let keys = move || outline.read().steps.iter().map(|step| step.key).collect::<Vec<_>>();
    let whole_run = (!whole_run.is_empty()).then(|| {
        view! { <fieldset><legend>{t("whole_run")}</legend>{grant_forms(outline, None, whole_run)}</fieldset> }
    });
    let schedule = lines("bullets", schedule).map(|said| {
        let on = outline.read_untracked().keep_schedule;
        let set = move |on| outline.update(|outline| outline.keep_schedule = on);
        let keep = view! { <Tick text=t("keep_schedule") on set /> };
        view! { <fieldset><legend>{t("schedule")}</legend>{said}{keep}</fieldset> }
    });
    view! {
        <div class="spread">
            <h2>{t("edit_title")}</h2>
            <Button label="edit_markdown" kind="link" disabled=touched act=as_text />
        </div>
        {field("title", "text", |outline| &mut outline.title)}
        {field("goal", "lines", |outline| &mut outline.goal)}
        <For each=keys key=|key| *key children=move |key| step_form(outline, key) />
        <Button label="add_step" act=add />
        {whole_run}
        {schedule}
        {save_or_discard(open, move || Command::EditOutline(outline.get_untracked()))}
    }
    .into_any()
}

fn step_form(outline: RwSignal<Outline>, key: usize) -> AnyView {
    let position = Memo::new(move |_| outline.read().steps.iter().position(|step| step.key == key).unwrap_or_default());
    let step = outline.read_untracked().steps.iter().find(|step| step.key == key).cloned().unwrap_or_default();
    let change = move |part: fn(&mut OutlineStep) -> &mut String| {
        move |text: String| outline.update(|outline| outline.step_mut(key).map_or((), |step| *part(step) = text))
    };
    let swap_with = move |other: Option<usize>| {
        let at = position.get_untracked();
        outline.update(|outline| {
            other.filter(|other| *other < outline.steps.len()).map_or((), |other| outline.steps.swap(at, other))
        });
    };
    let up = move || swap_with(position.get_untracked().checked_sub(1));
    let down = move || swap_with(Some(position.get_untracked() + 1));
    let remove = move || outline.update(|outline| outline.steps.retain(|step| step.key != key));
    let is_first = Signal::derive(move || position.get() == 0);
    let is_last = Signal::derive(move || position.get() + 1 == outline.read().steps.len());
    view! {
        <fieldset class="step-form">
            <legend>{move || t_with("step_number", position.get() + 1)}</legend>
            <Field label="step_action" kind="lines" value=step.action set=change(|step| &mut step.action) />
            <Field label="done_when" kind="lines" value=step.done_when set=change(|step| &mut step.done_when) />
            {grant_forms(outline, Some(key), step.grants)}
            <div class="links">
                <Button label="move_up" kind="link" disabled=is_first act=up />
                <Button label="move_down" kind="link" disabled=is_last act=down />
                <Button label="remove_step" kind="link danger" act=remove />
            </div>
        </fieldset>
    }
    .into_any()
}

/// The grants of one step, or with `None` those of the whole run.
fn grant_forms(outline: RwSignal<Outline>, step: Option<usize>, grants: Vec<OutlineGrant>) -> Vec<AnyView> {
    let form = |(at, OutlineGrant { text, keep, count })| {
        let change = move |change: &dyn Fn(&mut OutlineGrant)| {
            outline.update(|outline| outline.grant_mut(step, at).map_or((), change))
        };
        let set_count = move |text: String| change(&|grant| grant.count = Some(text.clone()));
        let count =
            count.map(|value: String| view! { <Field label="at_most" hint="default_count" value set=set_count /> });
        let set = move |on| change(&|grant| grant.keep = on);
        view! { <div class="grant-form"><Tick text=t_with("may", text) on=keep set />{count}</div> }.into_any()
    };
    grants.into_iter().enumerate().map(form).collect()
}

#[component]
pub(super) fn TextEditor(open: Open, revision: String, text: String) -> impl IntoView {
    let (revision, text) = (StoredValue::new(revision), RwSignal::new(text));
    let edit = move || Command::EditText { revision: revision.get_value(), text: text.get_untracked() };
    let typed = move |typed: String| {
        text.set(typed.clone());
        open.draft.set(Draft::Text { revision: revision.get_value(), text: typed });
    };
    view! {
        <h2>{t("edit_title")}</h2>
        <div class="source"><Field label="plan_markdown" kind="lines" value=text set=typed /></div>
        {save_or_discard(open, edit)}
    }
    .into_any()
}

fn save_or_discard(open: Open, edit: impl Fn() -> Command + Send + Sync + 'static) -> AnyView {
    view! {
        <div class="actions">
            <Button label="save_revision" kind="primary" act=move || open.command(edit()) />
            <Button label="discard" act=move || open.draft.set(Draft::None) />
        </div>
    }
    .into_any()
}
