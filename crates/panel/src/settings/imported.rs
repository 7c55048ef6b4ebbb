//! The settings of an imported file, which the person may take or leave.

use std::num::NonZeroU32;

use countersign_core::text::{visible, visible_line};
use countersign_messages::{ModelSettings, Request, Settings};
use leptos::prelude::*;

use super::{require_access_for, review_label_and_note};
use crate::bridge::{ask, t};
use crate::session::request_line;
use crate::state::{Page, Panel};
use crate::widgets::{Button, ConsentButton, Definitions, Section};

/// Every setting that would change is listed, so that a file can loosen none unseen.
#[component]
pub(super) fn ImportedSettings(
    panel: Panel,
    current: Settings,
    imported: Settings,
    #[prop(into)] on_keep: Callback<()>,
) -> impl IntoView {
    let pairs = differences(&current, &imported);
    let use_imported = move || {
        let access = require_access_for(&imported);
        let request = Request::SaveSettings(Box::new(imported.clone()));
        panel.attempt(async move {
            access.await?;
            ask::<()>(request).await?;
            panel.go(Page::Work);
            Ok(())
        });
    };
    view! {
        <Section class="callout warning" title=t("settings_differ")>
            <Definitions pairs />
            <div class="buttons">
                <ConsentButton label=t("use_settings") on_click=use_imported />
                <Button label=t("keep_settings") on_click=on_keep />
            </div>
        </Section>
    }
    .into_any()
}

/// The name and new value of each setting that differs.
fn differences(current: &Settings, imported: &Settings) -> Vec<(String, String)> {
    // With no `..`, a new setting cannot be forgotten here.
    let Settings { model, planner, reviewer, compact, review, stale_days, stalled_minutes, screenshots, notes, reads } =
        imported;
    let switch = |is_on: bool| if is_on { t("switched_on") } else { t("review_off") };
    let count_or = |count: Option<NonZeroU32>, default| count.map_or(default, |count| count.to_string());

    let mut found = Vec::new();
    for (role, new, old) in [
        (t("role_model"), model, &current.model),
        (t("role_planner"), planner, &current.planner),
        (t("role_reviewer"), reviewer, &current.reviewer),
    ] {
        if new != old {
            found.push((role, new.as_ref().map(model_line).unwrap_or_default()));
        }
    }
    if *review != current.review {
        let (label, note) = review_label_and_note(*review);
        found.push((t("plan_before_act"), format!("{label}: {note}")));
    }
    if *screenshots != current.screenshots {
        found.push((t("screenshots"), switch(*screenshots)));
    }
    if *compact != current.compact {
        found.push((t("compact"), switch(*compact)));
    }
    if *stale_days != current.stale_days {
        found.push((t("stale_days"), count_or(*stale_days, t("stale_days_hint"))));
    }
    if *stalled_minutes != current.stalled_minutes {
        found.push((t("stalled_minutes"), count_or(*stalled_minutes, t("stalled_minutes_hint"))));
    }
    for note in notes.iter().filter(|note| !current.notes.contains(note)) {
        found.push((t("site_notes"), visible(&format!("{}: {}", note.site, note.text))));
    }
    for request in reads.iter().filter(|request| !current.reads.contains(request)) {
        found.push((t("read_requests"), request_line(request)));
    }
    found
}

fn model_line(model: &ModelSettings) -> String {
    let key = if model.key.is_empty() { t("without_key") } else { t("with_key") };
    visible_line(&format!("{} · {} · {key}", model.name, model.url))
}
