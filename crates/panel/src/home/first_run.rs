//! Helps a newcomer to choose a model.

use countersign_messages::{LocalServer, ModelSettings, Request, Settings};
use leptos::prelude::*;

use crate::bridge::{ask, origin_of, require_access, t};
use crate::state::{Page, Panel};
use crate::widgets::{Button, Paragraph, Section, Select};

/// It keeps one height, so that what is below does not move when a server answers.
#[component]
pub(super) fn FirstRun(panel: Panel, settings: RwSignal<Option<Settings>>) -> impl IntoView {
    let servers = panel.load::<Vec<LocalServer>>(Request::Discover);
    let found = move || match servers.get() {
        None => view! { <Paragraph class="muted" text=t("looking_for_model") /> }.into_any(),
        Some(servers) if servers.is_empty() => view! { <Paragraph text=t("no_local_model") /> }.into_any(),
        Some(servers) => view! { <LocalModels panel settings servers /> }.into_any(),
    };
    view! {
        <Section class="callout info" title=t("first_run")>
            <div role="status" class="found">{found}</div>
            <Button class="link" label=t("set_up_model") on_click=move || panel.go(Page::Settings) />
        </Section>
    }
    .into_any()
}

#[component]
fn LocalModels(panel: Panel, settings: RwSignal<Option<Settings>>, servers: Vec<LocalServer>) -> impl IntoView {
    let mut options = Vec::new();
    for LocalServer { preset, models } in servers {
        for name in models {
            let text = format!("{name} ({})", preset.label);
            let model = ModelSettings { api: preset.api, url: preset.url.clone(), name, ..ModelSettings::default() };
            options.push((Some(model), text));
        }
    }
    let chosen = RwSignal::new(options.first().and_then(|(model, _)| model.clone()));
    let save = move || {
        let Some(model) = chosen.get_untracked() else { return };
        let access = require_access(origin_of(&model.url).into_iter().collect(), t("declined_model"));
        let changed = Settings { model: Some(model), ..settings.get_untracked().unwrap_or_default() };
        panel.attempt(async move {
            access.await?;
            ask::<()>(Request::SaveSettings(Box::new(changed.clone()))).await?;
            settings.try_set(Some(changed));
            Ok(())
        });
    };
    view! {
        <Select
            label=t("found_models")
            options
            selected=move || chosen.get()
            on_change=move |model| chosen.set(model)
        />
        <Button class="primary" label=t("use_model") on_click=save />
    }
    .into_any()
}
