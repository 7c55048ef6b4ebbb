//! The settings form. Nothing takes effect until it is saved.

mod model;

use std::num::{NonZeroU32, ParseIntError};

use countersign_core::Review;
use countersign_messages::{ModelSettings, Preset, Request, Settings};
use leptos::prelude::*;

use self::model::ModelForm;
use crate::bridge::{ask, origin_of, request_access, t};
use crate::state::{Panel, Place};
use crate::widgets::{Button, Field, Tick};

#[component]
pub fn SettingsPage(panel: Panel) -> impl IntoView {
    let (saved, presets) = (panel.load::<Settings>(Request::Settings), panel.load::<Vec<Preset>>(Request::Presets));
    let form = move || saved.get().zip(presets.get()).map(|(saved, presets)| view! { <Form panel saved presets /> });
    view! { <h2>{t("settings")}</h2>{form} }
}

#[component]
fn Form(panel: Panel, saved: Settings, presets: Vec<Preset>) -> impl IntoView {
    let presets = StoredValue::new(presets);
    let [model, planner, reviewer] = [saved.model, saved.planner, saved.reviewer].map(RwSignal::new);
    let (compact, review) = (RwSignal::new(saved.compact), RwSignal::new(saved.review));
    let [stale, stalled] = [saved.stale_days, saved.stalled_minutes]
        .map(|count| RwSignal::new(count.map(|count| count.to_string()).unwrap_or_default()));
    let save = move || {
        let (Ok(stale_days), Ok(stalled_minutes)) = (count(&stale.get_untracked()), count(&stalled.get_untracked()))
        else {
            return panel.notice.set(Some(t("bad_time_limit")));
        };
        let is_blank =
            |model: &ModelSettings| [&model.url, &model.name, &model.key].iter().all(|text| text.trim().is_empty());
        let [model, planner, reviewer] =
            [model, planner, reviewer].map(|role| role.get_untracked().filter(|model| !is_blank(model)));
        let origins =
            [&model, &planner, &reviewer].into_iter().flatten().filter_map(|model| origin_of(&model.url)).collect();
        let settings = Settings {
            model,
            planner,
            reviewer,
            compact: compact.get_untracked(),
            review: review.get_untracked(),
            stale_days,
            stalled_minutes,
        };
        panel.attempt(async move {
            if !request_access(origins).await? {
                return Err(t("declined_model"));
            }
            ask::<()>(Request::SaveSettings(Box::new(settings))).await?;
            panel.go(Place::Work);
            Ok(())
        });
    };
    let other_role = move |role: &'static str, label, model: RwSignal<Option<ModelSettings>>| {
        let on = Memo::new(move |_| model.read().is_some());
        view! {
            <Tick text=t(label) on set=move |on: bool| model.set(on.then(ModelSettings::default)) />
            {move || on.get().then(|| view! { <ModelForm panel role model presets /> })}
        }
    };
    let choice = move |(value, label, note): (Review, &str, &str)| {
        view! {
            <label class="choice">
                <input
                    type="radio"
                    name="review"
                    prop:checked=move || review.get() == value
                    on:change=move |_| review.set(value)
                />
                <span>{t(label)}<small>{t(note)}</small></span>
            </label>
        }
    };
    let choices = [
        (Review::Always, "review_always", "review_always_note"),
        (Review::WhenChanging, "review_changing", "review_changing_note"),
        (Review::Off, "review_off", "review_off_note"),
    ];
    view! {
        <ModelForm panel role="role_model" model presets />
        <fieldset><legend>{t("plan_before_act")}</legend>{choices.map(choice)}</fieldset>
        <fieldset>
            <legend>{t("advanced")}</legend>
            <Tick text=t("compact") on=compact set=move |on| compact.set(on) />
            {other_role("role_planner", "separate_planner", planner)}
            {other_role("role_reviewer", "separate_reviewer", reviewer)}
            <Field label="stale_days" hint="stale_days_hint" value=stale set=move |text| stale.set(text) />
            <Field
                label="stalled_minutes"
                hint="stalled_minutes_hint"
                value=stalled
                set=move |text| stalled.set(text)
            />
        </fieldset>
        <div class="actions">
            <Button label="save" kind="primary" act=save />
            <Button label="back" act=move || panel.go(Place::Work) />
        </div>
    }
    .into_any()
}

/// Blank means the default.
fn count(typed: &str) -> Result<Option<NonZeroU32>, ParseIntError> {
    Some(typed.trim()).filter(|typed| !typed.is_empty()).map(str::parse).transpose()
}
