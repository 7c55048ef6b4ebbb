//! What the user's settings mean to the session and the driver, and finding a model to set.

use std::num::NonZeroU32;
use std::pin::pin;

use countersign_core::{Call, Catalogue, Environment, Policy};
use countersign_messages::{Api, LocalServer, ModelSettings, Preset, Settings};
use countersign_models::{
    self as models, Exchange, ExchangeProgress, Message, Model, Prompt, Quirks, list_models_request, read_model_list,
};
use countersign_requests::outline;
use futures_util::future::{Either, join_all, select};
use web_sys::AbortController;

use crate::bridge::{self, describe, now};
use crate::http::{self, Fetch};
use crate::{Error, Result};

const TOOLS: &str = include_str!("../../../extension/tools.json");
const SCREENSHOT: &str = "screenshot";
/// Notes are in every prompt on their site.
const MAX_NOTE_CHARACTERS: usize = 2_000;
const LEAST_WINDOW: u32 = 4_000;
/// A server on this computer answers at once, or is not there.
const DISCOVERY_SECONDS: u32 = 3;
/// Browsers stop a worker whose request has had no answer for 30 seconds.
const TEST_SECONDS: u32 = 20;

/// `executor` names the model to carry plans out. With none, or one that is no longer set, it is the main model.
pub(crate) fn environment(settings: &Settings, executor: Option<&str>) -> Result<Environment> {
    let tools = Catalogue::from_json(TOOLS).and_then(|all| {
        Catalogue::new(all.iter().filter(|tool| settings.screenshots || tool.name != SCREENSHOT).cloned().collect())
    });
    let usual = Policy::default();
    let seconds = |count: Option<NonZeroU32>, unit: u64| count.map(|count| u64::from(count.get()) * unit);
    Ok(Environment {
        tools: tools.map_err(|problem| problem.to_string())?,
        model: executing(settings, executor).map(|settings| model(settings).name),
        policy: Policy {
            review: settings.review,
            read_requests: settings.reads.clone(),
            stale_after_seconds: seconds(settings.stale_days, 24 * 60 * 60).unwrap_or(usual.stale_after_seconds),
            stalled_after_seconds: seconds(settings.stalled_minutes, 60).unwrap_or(usual.stalled_after_seconds),
            ..usual
        },
        ..Environment::default()
    })
}

pub(crate) fn for_driver(settings: &Settings, executor: Option<&str>) -> countersign_driver::Settings {
    let executing = executing(settings, executor);
    countersign_driver::Settings {
        model: executing.map(model),
        planner: settings.planner.as_ref().or(settings.model.as_ref()).map(model),
        reviewer: settings.reviewer.as_ref().or(settings.model.as_ref()).map(model),
        window: executing.and_then(|model| model.window).map(NonZeroU32::get),
        notes: settings
            .notes
            .iter()
            .filter_map(|note| Some((outline::site(&note.site).ok()?, note.text.clone())))
            .collect(),
        zone: bridge::time_zone(),
        compact: settings.compact,
        first_looks: vec![Call { tool: "read_page".to_owned(), ..Call::default() }],
        ..Default::default()
    }
}

pub(crate) fn check(settings: &Settings) -> Result<()> {
    for (chosen, unnamed, small_window) in [
        (&settings.model, "error_model_unnamed", "error_model_window"),
        (&settings.planner, "error_planner_unnamed", "error_planner_window"),
        (&settings.reviewer, "error_reviewer_unnamed", "error_reviewer_window"),
    ] {
        let Some(chosen) = chosen else { continue };
        let model = model(chosen);
        list_models_request(&model).map_err(|error| error.message)?;
        if model.name.is_empty() {
            return Err(Error::new(unnamed));
        }
        if chosen.window.is_some_and(|tokens| tokens.get() < LEAST_WINDOW) {
            return Err(Error::with(small_window, &[&LEAST_WINDOW]));
        }
    }
    for note in &settings.notes {
        let site = outline::site(&note.site)?;
        if note.text.chars().count() > MAX_NOTE_CHARACTERS {
            return Err(Error::with("error_note_too_long", &[&site, &MAX_NOTE_CHARACTERS]));
        }
    }
    Ok(())
}

pub(crate) fn model_names(settings: &Settings) -> Vec<String> {
    let mut names = Vec::new();
    for name in all_models(settings).map(|settings| model(settings).name) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// Tries once, so that the person is not kept waiting through retries.
pub(crate) async fn test(settings: &ModelSettings) -> Result<()> {
    match select(pin!(ask_for_a_word(settings)), pin!(bridge::sleep(TEST_SECONDS * 1000))).await {
        Either::Left((answer, _)) => answer,
        Either::Right(_) => Err(Error::with("error_test_timed_out", &[&TEST_SECONDS])),
    }
}

async fn ask_for_a_word(settings: &ModelSettings) -> Result<()> {
    let prompt = Prompt { messages: vec![Message::User("Say OK.".to_owned())], max_tokens: 16, ..Prompt::default() };
    let mut exchange = Exchange::new(&model(settings), prompt, Quirks::default()).map_err(|error| error.message)?;
    exchange.set_patience(models::Patience::NONE);
    loop {
        let request = exchange.request();
        let mut fetch = Fetch::new(&request, AbortController::new().map_err(describe)?);
        while let Some(part) = fetch.next_part().await {
            match exchange.receive(part, now()) {
                ExchangeProgress::More => {}
                ExchangeProgress::RetryAt(_) => break,
                ExchangeProgress::Done(_) => return Ok(()),
                ExchangeProgress::Failed(error) => return Err(error.message.into()),
            }
        }
    }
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
    Ok(read_model_list(&model, status, &body).map_err(|error| error.message)?)
}

fn all_models(settings: &Settings) -> impl Iterator<Item = &ModelSettings> {
    [&settings.model, &settings.planner, &settings.reviewer].into_iter().flatten()
}

fn executing<'a>(settings: &'a Settings, name: Option<&str>) -> Option<&'a ModelSettings> {
    all_models(settings).find(|model| Some(model.name.trim()) == name).or(settings.model.as_ref())
}

fn model(settings: &ModelSettings) -> Model {
    let api = if settings.api == Api::Anthropic { models::Api::Anthropic } else { models::Api::OpenAi };
    let [url, name, key] = [&settings.url, &settings.name, &settings.key].map(|text| text.trim().to_owned());
    Model { api, url, name, key }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(name: &str) -> ModelSettings {
        ModelSettings { url: "http://127.0.0.1:1/v1".to_owned(), name: name.to_owned(), ..ModelSettings::default() }
    }

    #[test]
    fn a_fault_names_the_model_that_has_it() {
        let fault = |settings| check(&settings).unwrap_err().for_model();
        let unnamed = Settings { model: Some(named("a")), planner: Some(named(" ")), ..Settings::default() };
        assert!(fault(unnamed).starts_with("The planner model needs a name."));
        let small = ModelSettings { window: NonZeroU32::new(LEAST_WINDOW - 1), ..named("a") };
        assert_eq!(
            fault(Settings { reviewer: Some(small), ..Settings::default() }),
            "The reviewer model's context must hold 4000 tokens or more. Leave it blank if unsure."
        );
    }

    #[test]
    fn the_chosen_model_runs_a_plan_for_as_long_as_it_is_set() {
        let [model, planner, reviewer] = ["small", " large ", "small"].map(|name| Some(named(name)));
        let settings = Settings { model, planner, reviewer, ..Settings::default() };
        assert_eq!(model_names(&settings), ["small", "large"]);
        for (chosen, expected) in [(None, "small"), (Some("large"), "large"), (Some("removed"), "small")] {
            assert_eq!(environment(&settings, chosen).unwrap().model.unwrap(), expected);
        }
    }

    #[test]
    fn screenshots_are_offered_only_when_switched_on() {
        for screenshots in [false, true] {
            let tools = environment(&Settings { screenshots, ..Settings::default() }, None).unwrap().tools;
            assert_eq!(tools.get(SCREENSHOT).is_some(), screenshots);
        }
    }
}
