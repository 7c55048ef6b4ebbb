//! The settings form. Nothing takes effect until it is saved.

mod count;
mod data;
mod imported;
mod model;
mod notes;
mod reads;

use countersign_core::{Review, observed};
use countersign_messages::{Preset, Request, Settings};
use leptos::prelude::*;

use self::count::{count_text, parse_count};
use self::data::YourData;
use self::model::{ModelFields, ModelForm, OptionalModel};
use self::notes::{NoteRows, SiteNotes};
use self::reads::ReadRequests;
use crate::bridge::{ask, origin_of, require_access, t};
use crate::state::{Page, Panel};
use crate::widgets::{Button, Checkbox, Fieldset, Heading, InputKind, Paragraph, Radio, TextField};

/// What the browser requires of an extension that takes screenshots.
const EVERY_SITE: &str = "<all_urls>";

#[component]
pub(crate) fn SettingsPage(panel: Panel) -> impl IntoView {
    let saved = panel.load::<Settings>(Request::Settings);
    let presets = panel.load::<Vec<Preset>>(Request::Presets);
    view! {
        <Heading text=t("settings") />
        <ShowLet some=move || saved.get().zip(presets.get()) let((saved, presets))>
            <SettingsForm panel saved presets />
        </ShowLet>
    }
    .into_any()
}

#[component]
fn SettingsForm(panel: Panel, saved: Settings, presets: Vec<Preset>) -> impl IntoView {
    let presets = StoredValue::new(presets);
    let model = ModelForm::new(panel, "model-names", saved.model, presets);
    let planner = ModelForm::new(panel, "planner-names", saved.planner, presets);
    let reviewer = ModelForm::new(panel, "reviewer-names", saved.reviewer, presets);
    let review = RwSignal::new(saved.review);
    let compact = RwSignal::new(saved.compact);
    let screenshots = RwSignal::new(saved.screenshots);
    let stale_days = RwSignal::new(count_text(saved.stale_days));
    let stalled_minutes = RwSignal::new(count_text(saved.stalled_minutes));
    let notes = RwSignal::new(NoteRows::new(saved.notes));
    let removed_reads = RwSignal::new(Vec::new());

    let read_form = move || {
        Ok(Settings {
            model: model.read()?,
            planner: planner.read()?,
            reviewer: reviewer.read()?,
            compact: compact.get_untracked(),
            review: review.get_untracked(),
            stale_days: parse_count(&stale_days.read_untracked()).map_err(|_| t("bad_time_limit"))?,
            stalled_minutes: parse_count(&stalled_minutes.read_untracked()).map_err(|_| t("bad_time_limit"))?,
            screenshots: screenshots.get_untracked(),
            notes: notes.read_untracked().filled_in(),
            // `save` fills these in.
            reads: Vec::new(),
        })
    };
    let submit = move || match read_form() {
        Ok(settings) => save(panel, settings, removed_reads.get_untracked()),
        Err(message) => panel.notice.set(Some(message)),
    };

    view! {
        <ModelFields form=model legend=t("role_model") />
        <Fieldset legend=t("plan_before_act")>
            <ReviewChoice review value=Review::Always />
            <ReviewChoice review value=Review::WhenChanging />
            <ReviewChoice review value=Review::Off />
        </Fieldset>
        <SiteNotes notes />
        <ReadRequests saved=saved.reads removed=removed_reads />
        <Fieldset legend=t("advanced")>
            <Checkbox
                label=t("screenshots")
                note=t("screenshots_note")
                checked=screenshots
                on_change=move |checked| screenshots.set(checked)
            />
            <Checkbox label=t("compact") checked=compact on_change=move |checked| compact.set(checked) />
            <OptionalModel form=planner label=t("separate_planner") legend=t("role_planner") />
            <OptionalModel form=reviewer label=t("separate_reviewer") legend=t("role_reviewer") />
            <TextField
                label=t("stale_days")
                kind=InputKind::Number
                placeholder=t("stale_days_hint")
                value=stale_days
                on_input=move |typed| stale_days.set(typed)
            />
            <TextField
                label=t("stalled_minutes")
                kind=InputKind::Number
                placeholder=t("stalled_minutes_hint")
                value=stalled_minutes
                on_input=move |typed| stalled_minutes.set(typed)
            />
        </Fieldset>
        <YourData panel />
        <Paragraph class="muted" text=t("language_note") />
        <div class="actions">
            <Button class="primary" label=t("save") on_click=submit />
            <Button label=t("back") on_click=move || panel.go(Page::Work) />
        </div>
    }
    .into_any()
}

#[component]
fn ReviewChoice(review: RwSignal<Review>, value: Review) -> impl IntoView {
    let (label, note) = review_label_and_note(value);
    view! {
        <Radio group="review" label note checked=move || review.get() == value on_pick=move || review.set(value) />
    }
    .into_any()
}

fn review_label_and_note(review: Review) -> (String, String) {
    match review {
        Review::Always => (t("review_always"), t("review_always_note")),
        Review::WhenChanging => (t("review_changing"), t("review_changing_note")),
        Review::Off => (t("review_off"), t("review_off_note")),
    }
}

/// Asks the browser for the sites that these settings need. Call it in the click itself.
fn require_access_for(settings: &Settings) -> impl Future<Output = Result<(), String>> + use<> {
    let models = [&settings.model, &settings.planner, &settings.reviewer];
    let mut origins: Vec<_> = models.into_iter().flatten().filter_map(|model| origin_of(&model.url)).collect();
    if settings.screenshots {
        origins.push(EVERY_SITE.to_owned());
    }
    require_access(origins, if settings.screenshots { t("declined_screenshots") } else { t("declined_model") })
}

fn save(panel: Panel, mut settings: Settings, removed_reads: Vec<observed::Request>) {
    let access = require_access_for(&settings);
    panel.attempt(async move {
        access.await?;
        // Another window may have marked a request as a read since this form was drawn.
        settings.reads = ask::<Settings>(Request::Settings).await?.reads;
        settings.reads.retain(|request| !removed_reads.contains(request));
        ask::<()>(Request::SaveSettings(Box::new(settings))).await?;
        panel.go(Page::Work);
        Ok(())
    });
}
