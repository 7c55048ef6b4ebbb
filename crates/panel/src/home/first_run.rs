//! Gets a newcomer to a model.

use countersign_messages::{LocalServer, ModelSettings, Request, Settings};
use leptos::prelude::*;

use crate::bridge::{ask, t};
use crate::state::{Panel, Place};
use crate::widgets::{Button, Choose, paragraph, section};

/// It keeps one height, so that what is below does not move when a server answers.
#[component]
pub fn FirstRun(panel: Panel, settings: RwSignal<Option<Settings>>) -> impl IntoView {
    move || {
        settings.get().filter(|settings| settings.model.is_none())?;
        let servers = panel.load::<Vec<LocalServer>>(Request::Discover);
        let found = move || match servers.get() {
            None => paragraph("muted", t("looking_for_model")).into_any(),
            Some(servers) if servers.is_empty() => paragraph("", t("no_local_model")).into_any(),
            Some(servers) => view! { <Offer panel settings servers /> }.into_any(),
        };
        let content = view! {
            <div class="found" role="status">{found}</div>
            <Button label="set_up_model" kind="link" act=move || panel.go(Place::Settings) />
        };
        Some(section("first_run", "callout info", content.into_any()))
    }
}

#[component]
fn Offer(panel: Panel, settings: RwSignal<Option<Settings>>, servers: Vec<LocalServer>) -> impl IntoView {
    let (mut options, mut models) = (Vec::new(), Vec::new());
    for LocalServer { preset, models: names } in servers {
        for name in names {
            options.push(format!("{name} ({})", preset.label));
            models.push(ModelSettings { api: preset.api, url: preset.url.clone(), name, key: String::new() });
        }
    }
    let chosen = RwSignal::new(0);
    let save = move || {
        let model = models.get(chosen.get_untracked()).cloned();
        let changed = Settings { model, ..settings.get_untracked().unwrap_or_default() };
        panel.attempt(async move {
            ask::<()>(Request::SaveSettings(Box::new(changed.clone()))).await?;
            settings.try_set(Some(changed));
            Ok(())
        });
    };
    view! {
        <Choose label="found_models" options chosen set=move |at| chosen.set(at) />
        <Button label="use_model" kind="primary" act=save />
    }
}
