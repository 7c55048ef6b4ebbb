//! Gets a newcomer to a model.

use countersign_messages::{LocalServer, ModelSettings, Request, Settings};
use leptos::prelude::*;

use crate::bridge::{ask, origin_of, require_access, t};
use crate::state::{Page, Panel};
use crate::widgets::{announced, button, choose, live, paragraph, parts, section};

/// It keeps one height, so that what is below does not move when a server answers.
pub(super) fn first_run(panel: Panel, settings: RwSignal<Option<Settings>>) -> AnyView {
    live(move || {
        settings.get().filter(|settings| settings.model.is_none())?;
        let servers = panel.load::<Vec<LocalServer>>(Request::Discover);
        let found = live(move || match servers.get() {
            None => paragraph("muted", t("looking_for_model")),
            Some(servers) if servers.is_empty() => paragraph("", t("no_local_model")),
            Some(servers) => Some(offer(panel, settings, servers)),
        });
        let set_up = button("set_up_model", "link", move || panel.go(Page::Settings));
        Some(section("first_run", "callout info", parts![announced("status", "found", found), set_up]))
    })
}

fn offer(panel: Panel, settings: RwSignal<Option<Settings>>, servers: Vec<LocalServer>) -> AnyView {
    let (mut options, mut models) = (Vec::new(), Vec::new());
    for LocalServer { preset, models: names } in servers {
        for name in names {
            options.push(format!("{name} ({})", preset.label));
            models.push(ModelSettings { api: preset.api, url: preset.url.clone(), name, ..ModelSettings::default() });
        }
    }
    let chosen = RwSignal::new(0);
    let save = move || {
        let model = models.get(chosen.get_untracked()).cloned();
        let access = require_access(model.iter().filter_map(|model| origin_of(&model.url)).collect(), "declined_model");
        let changed = Settings { model, ..settings.get_untracked().unwrap_or_default() };
        panel.attempt(async move {
            access.await?;
            ask::<()>(Request::SaveSettings(Box::new(changed.clone()))).await?;
            settings.try_set(Some(changed));
            Ok(())
        });
    };
    let models = choose("found_models", options, chosen.into(), Box::new(move |at| chosen.set(at)));
    parts![models, button("use_model", "primary", save)].into_any()
}
