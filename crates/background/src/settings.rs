//! What the user's settings mean to the session and the driver, and finding a model to set.

use std::num::NonZeroU32;

use countersign_core::{Call, Catalogue, Environment, Policy};
use countersign_messages::{Api, LocalServer, ModelSettings, Preset, Settings};
use countersign_models::{self as models, Model, list_models_request, read_model_list};
use futures_util::future::join_all;

use crate::{Result, bridge, http};

const TOOLS: &str = include_str!("../../../extension/tools.json");
/// A server on this computer answers at once, or is not there.
const DISCOVERY_SECONDS: u32 = 3;

pub(crate) fn environment(settings: &Settings) -> Result<Environment> {
    let usual = Policy::default();
    let seconds = |count: Option<NonZeroU32>, unit: u64| count.map(|count| u64::from(count.get()) * unit);
    Ok(Environment {
        tools: Catalogue::from_json(TOOLS).map_err(|problem| problem.to_string())?,
        model: settings.model.as_ref().map(|settings| model(settings).name),
        policy: Policy {
            review: settings.review,
            stale_after_seconds: seconds(settings.stale_days, 24 * 60 * 60).unwrap_or(usual.stale_after_seconds),
            stalled_after_seconds: seconds(settings.stalled_minutes, 60).unwrap_or(usual.stalled_after_seconds),
            ..usual
        },
        ..Environment::default()
    })
}

pub(crate) fn for_driver(settings: &Settings) -> countersign_driver::Settings {
    countersign_driver::Settings {
        model: settings.model.as_ref().map(model),
        planner: settings.planner.as_ref().map(model),
        reviewer: settings.reviewer.as_ref().map(model),
        zone: bridge::time_zone(),
        compact: settings.compact,
        first_looks: vec![Call { tool: "read_page".to_owned(), ..Call::default() }],
        ..Default::default()
    }
}

pub(crate) fn check(settings: &Settings) -> Result<()> {
    for (role, chosen) in
        [("model", &settings.model), ("planner model", &settings.planner), ("reviewer model", &settings.reviewer)]
    {
        let Some(model) = chosen.as_ref().map(model) else { continue };
        list_models_request(&model).map_err(|error| error.message)?;
        if model.name.is_empty() {
            return Err(format!("The {role} needs a name. Choose List models to see those that its server has."));
        }
    }
    Ok(())
}

/// A list in the extension's presets.json replaces the built-in one.
pub(crate) async fn presets() -> Result<Vec<Preset>> {
    let own: Vec<Preset> = bridge::packaged("presets.json").await?;
    let built_in = |preset: &models::Preset| Preset {
        label: preset.label.to_owned(),
        api: if preset.api == models::Api::Anthropic { Api::Anthropic } else { Api::OpenAi },
        url: preset.url.to_owned(),
        local: preset.local,
    };
    Ok(if own.is_empty() { models::presets().iter().map(built_in).collect() } else { own })
}

/// The local presets whose servers answer with at least one model.
pub(crate) async fn discover() -> Result<Vec<LocalServer>> {
    let probe = async |preset: Preset| {
        let settings = ModelSettings { api: preset.api, url: preset.url.clone(), ..ModelSettings::default() };
        let models = list_models(&settings, Some(DISCOVERY_SECONDS)).await.ok()?;
        (!models.is_empty()).then_some(LocalServer { preset, models })
    };
    Ok(join_all(presets().await?.into_iter().filter(|preset| preset.local).map(probe))
        .await
        .into_iter()
        .flatten()
        .collect())
}

pub(crate) async fn list_models(settings: &ModelSettings, timeout_seconds: Option<u32>) -> Result<Vec<String>> {
    let model = model(settings);
    let mut request = list_models_request(&model).map_err(|error| error.message)?;
    request.timeout_seconds = timeout_seconds.unwrap_or(request.timeout_seconds);
    let (status, body) = http::fetch_whole(&request).await?;
    read_model_list(&model, status, &body).map_err(|error| error.message)
}

fn model(settings: &ModelSettings) -> Model {
    let api = if settings.api == Api::Anthropic { models::Api::Anthropic } else { models::Api::OpenAi };
    let [url, name, key] = [&settings.url, &settings.name, &settings.key].map(|text| text.trim().to_owned());
    Model { api, url, name, key }
}
