//! The settings form. Nothing takes effect until it is saved.

mod data;
mod model;
mod notes;
mod reads;

use std::num::NonZeroU32;

use countersign_core::{Review, observed};
use countersign_messages::{Preset, Request, Settings};
use leptos::prelude::*;

use self::model::ModelForm;
use self::notes::Notes;
use crate::bridge::{ask, origin_of, require_access, t};
use crate::state::{Page, Panel};
use crate::widgets::{Field, button, fieldset, group, heading, live, paragraph, parts, radio, tick};

/// What the browser requires of an extension that takes screenshots.
const EVERY_SITE: &str = "<all_urls>";

const REVIEWS: [(Review, &str, &str); 3] = [
    (Review::Always, "review_always", "review_always_note"),
    (Review::WhenChanging, "review_changing", "review_changing_note"),
    (Review::Off, "review_off", "review_off_note"),
];

pub(crate) fn page(panel: Panel) -> AnyView {
    let (saved, presets) = (panel.load::<Settings>(Request::Settings), panel.load::<Vec<Preset>>(Request::Presets));
    let form = live(move || saved.get().zip(presets.get()).map(|(saved, all)| untrack(|| form(panel, saved, all))));
    parts![heading(t("settings")), form].into_any()
}

fn form(panel: Panel, saved: Settings, presets: Vec<Preset>) -> AnyView {
    let presets = StoredValue::new(presets);
    let roles = [("role_model", saved.model), ("role_planner", saved.planner), ("role_reviewer", saved.reviewer)];
    let [model, planner, reviewer] = roles.map(|(role, saved)| ModelForm::new(panel, role, saved, presets));
    let [compact, screenshots] = [saved.compact, saved.screenshots].map(RwSignal::new);
    let [stale, stalled] = [saved.stale_days, saved.stalled_minutes].map(typed_count);
    let (review, notes) = (RwSignal::new(saved.review), Notes::new(saved.notes));

    let removed_reads = RwSignal::new(Vec::new());

    let read = move || {
        Ok(Settings {
            model: model.read()?,
            planner: planner.read()?,
            reviewer: reviewer.read()?,
            compact: compact.get_untracked(),
            review: review.get_untracked(),
            stale_days: read_count(stale, "bad_time_limit")?,
            stalled_minutes: read_count(stalled, "bad_time_limit")?,
            screenshots: screenshots.get_untracked(),
            notes: notes.read(),
            reads: Vec::new(),
        })
    };
    let submit = move || match read() {
        Ok(chosen) => save(panel, chosen, removed_reads.get_untracked()),
        Err(message) => panel.notice.set(Some(message)),
    };
    let review_choice = move |(value, label, note)| {
        radio("review", t(label), Some(t(note)), Signal::derive(move || review.get() == value), move || {
            review.set(value)
        })
    };
    let more = parts![
        tick(t("screenshots"), Some(t("screenshots_note")), screenshots.into(), move |on| screenshots.set(on)),
        tick(t("compact"), None, compact.into(), move |on| compact.set(on)),
        planner.optional("separate_planner"),
        reviewer.optional("separate_reviewer"),
        Field::new("stale_days").kind("count").hint("stale_days_hint").bind(stale),
        Field::new("stalled_minutes").kind("count").hint("stalled_minutes_hint").bind(stalled),
    ];
    parts![
        model.draw(),
        fieldset(t("plan_before_act"), REVIEWS.map(review_choice).into()),
        notes.draw(),
        reads::reads(saved.reads, removed_reads),
        fieldset(t("advanced"), more),
        data::your_data(panel),
        paragraph("muted", t("language_note")),
        group("actions", parts![button("save", "primary", submit), button("back", "", move || panel.go(Page::Work))]),
    ]
    .into_any()
}

/// Asks the browser for the sites that these settings need. Call it in the click itself.
fn require_access_for(settings: &Settings) -> impl Future<Output = Result<(), String>> + use<> {
    let models = [&settings.model, &settings.planner, &settings.reviewer];
    let mut origins: Vec<_> = models.into_iter().flatten().filter_map(|model| origin_of(&model.url)).collect();
    if settings.screenshots {
        origins.push(EVERY_SITE.to_owned());
    }
    require_access(origins, if settings.screenshots { "declined_screenshots" } else { "declined_model" })
}

/// The requests that only read are those that are stored, less `removed_reads`.
fn save(panel: Panel, mut settings: Settings, removed_reads: Vec<observed::Request>) {
    let access = require_access_for(&settings);
    panel.attempt(async move {
        access.await?;
        settings.reads = ask::<Settings>(Request::Settings).await?.reads;
        settings.reads.retain(|request| !removed_reads.contains(request));
        ask::<()>(Request::SaveSettings(Box::new(settings))).await?;
        panel.go(Page::Work);
        Ok(())
    });
}

fn typed_count(count: Option<NonZeroU32>) -> RwSignal<String> {
    RwSignal::new(count.map(|count| count.to_string()).unwrap_or_default())
}

/// Blank means the default. `fault` is the key of what to say of anything else that is not a count.
fn read_count(typed: RwSignal<String>, fault: &str) -> Result<Option<NonZeroU32>, String> {
    let typed = typed.get_untracked();
    Some(typed.trim()).filter(|typed| !typed.is_empty()).map(str::parse).transpose().map_err(|_| t(fault))
}
