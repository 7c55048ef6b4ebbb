//! Gets a newcomer to a model.

use countersign_messages::{LocalServer, ModelSettings, Request, Settings};
use leptos::prelude::*;

use crate::bridge::{ask, t, t_with};
use crate::state::{Panel, Place};
use crate::widgets::{Button, Choose, paragraph, section};

#[component]
pub fn FirstRun(panel: Panel) -> impl IntoView {
    let settings = panel.load::<Settings>(Request::Settings);
    move || {
        settings.get().filter(|settings| settings.model.is_none())?;
        let servers = panel.load::<Vec<LocalServer>>(Request::Discover);
        let found = move || match servers.get() {
            None => paragraph("muted", t("looking_for_model")).into_any(),
            Some(servers) if servers.is_empty() => paragraph("", t("no_local_model")).into_any(),
            Some(servers) => {
                servers.into_iter().map(|server| view! { <Offer panel settings server /> }).collect_view().into_any()
            }
        };
        let set_up = view! { <Button label="set_up_model" kind="link" act=move || panel.go(Place::Settings) /> };
        Some(section("first_run", "callout info", (found, set_up).into_any()))
    }
}

#[component]
fn Offer(panel: Panel, settings: RwSignal<Option<Settings>>, server: LocalServer) -> impl IntoView {
    let chosen = RwSignal::new(0);
    let (found, options) = (t_with("found_server", &server.preset.label), server.models.clone());
    let save = move || {
        let name = server.models.get(chosen.get_untracked()).cloned().unwrap_or_default();
        let model = ModelSettings { api: server.preset.api, url: server.preset.url.clone(), name, key: String::new() };
        let changed = Settings { model: Some(model), ..settings.get_untracked().unwrap_or_default() };
        panel.attempt(async move {
            ask::<()>(Request::SaveSettings(Box::new(changed.clone()))).await?;
            settings.try_set(Some(changed));
            Ok(())
        });
    };
    view! {
        <p>{found}</p>
        <Choose label="model_name" options chosen set=move |at| chosen.set(at) />
        <Button label="use_model" kind="primary" act=save />
    }
}
