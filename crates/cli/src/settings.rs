//! The user's settings.toml.

use std::io::ErrorKind;

use anyhow::{Context, Result, bail, ensure};
use countersign_host::driving::{Api, Model, Preset};
use countersign_host::sessions::{Environment, ReviewRule};
use serde::Deserialize;

use crate::arguments::ModelFlags;
use crate::files;

/// The version of the settings' format.
const FORMAT: i64 = 1;
/// Where the key is for a server that has no preset.
const KEY_VARIABLE: &str = "COUNTERSIGN_API_KEY";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    #[serde(rename = "format")]
    _format: i64,
    plan_before_act: PlanBeforeAct,
    pub(crate) compact: bool,
    read_commands: Vec<String>,
    stale_after_days: Option<u64>,
    stalled_after_minutes: Option<u64>,
    model: ModelSettings,
    planner: Option<ModelSettings>,
    reviewer: Option<ModelSettings>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum PlanBeforeAct {
    #[default]
    Always,
    WhenChanging,
    Off,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ModelSettings {
    name: Option<String>,
    preset: Option<String>,
    url: Option<String>,
    key_variable: Option<String>,
}

pub(crate) struct Models {
    pub(crate) executor: Option<Model>,
    pub(crate) planner: Option<Model>,
    pub(crate) reviewer: Option<Model>,
    /// Every variable that may hold a key, to be kept from the commands that the agent runs.
    pub(crate) key_variables: Vec<String>,
}

impl Settings {
    pub(crate) fn load() -> Result<Self> {
        let path = files::settings_file()?;
        let read = || {
            let text = match std::fs::read_to_string(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
                other => other.context("it must be a readable file, saved as UTF-8")?,
            };
            let format = text.parse::<toml::Table>()?.get("format").and_then(toml::Value::as_integer).unwrap_or(FORMAT);
            ensure!(
                format <= FORMAT,
                "it has format {format}, and this Countersign reads format {FORMAT}; upgrade Countersign"
            );
            let settings: Self = toml::from_str(&text)?;
            ensure!(
                settings.stale_after_days != Some(0) && settings.stalled_after_minutes != Some(0),
                "a time limit must be at least 1"
            );
            Ok(settings)
        };
        read().with_context(|| format!("cannot use {}", path.display()))
    }

    /// Puts the user's rules into the environment.
    pub(crate) fn apply_to(&self, environment: &mut Environment) {
        environment.review = match self.plan_before_act {
            PlanBeforeAct::Always => ReviewRule::Always,
            PlanBeforeAct::WhenChanging => ReviewRule::WhenChanging,
            PlanBeforeAct::Off => ReviewRule::Off,
        };
        environment.read_commands.clone_from(&self.read_commands);
        environment.stale_after_seconds = self.stale_after_days.map(|days| days.saturating_mul(24 * 60 * 60));
        environment.stalled_after_seconds = self.stalled_after_minutes.map(|minutes| minutes.saturating_mul(60));
    }

    pub(crate) fn models(&self, options: &ModelFlags, presets: &[Preset]) -> Result<Models> {
        let flags = ModelSettings {
            name: options.model.clone(),
            preset: options.preset.clone(),
            url: options.url.clone(),
            key_variable: None,
        };
        let main = flags.over(&self.model);
        let role = |own: &Option<ModelSettings>| own.clone().map_or(Ok(None), |own| own.over(&main).resolve(presets));
        let named = [Some(&self.model), self.planner.as_ref(), self.reviewer.as_ref()]
            .into_iter()
            .flatten()
            .filter_map(|found| found.key_variable.clone());
        let usual = presets.iter().map(|preset| preset.key_variable.clone()).chain([KEY_VARIABLE.to_owned()]);
        let key_variables = named.chain(usual).filter(|name| !name.is_empty()).collect();
        Ok(Models {
            planner: role(&self.planner)?,
            reviewer: role(&self.reviewer)?,
            executor: main.resolve(presets)?,
            key_variables,
        })
    }
}

impl ModelSettings {
    /// Naming another server drops the base's key, so that a key never goes where it was not meant to.
    fn over(self, base: &Self) -> Self {
        let name = self.name.clone().or_else(|| base.name.clone());
        match (&self.preset, &self.url) {
            (None, None) => {
                Self { name, key_variable: self.key_variable.or_else(|| base.key_variable.clone()), ..base.clone() }
            }
            _ => Self { name, ..self },
        }
    }

    fn resolve(self, presets: &[Preset]) -> Result<Option<Model>> {
        let known = || presets.iter().map(|preset| preset.id.as_str()).collect::<Vec<_>>().join(", ");
        let find = |id: &String| {
            presets
                .iter()
                .find(|preset| preset.id == *id)
                .with_context(|| format!("there is no preset {id:?}; there are {}", known()))
        };
        let preset = self.preset.as_ref().map(find).transpose()?;
        let (name, url) = match (self.name, self.url.or_else(|| preset.map(|preset| preset.url.clone()))) {
            (None, None) => return Ok(None),
            (Some(name), Some(url)) => (name, url),
            (None, Some(url)) => {
                bail!("the server {url} is set, but not the model; add --model NAME, or name in the settings")
            }
            (Some(name), None) => {
                bail!("the model {name} has no server; add --url, or --preset with one of {}", known())
            }
        };
        let variable = self
            .key_variable
            .or_else(|| preset.map(|preset| preset.key_variable.clone()))
            .filter(|name| !name.is_empty());
        let key = std::env::var(variable.as_deref().unwrap_or(KEY_VARIABLE)).unwrap_or_default();
        if let Some(variable) = variable.filter(|_| key.is_empty()) {
            bail!("the model {name} needs a key; put it in the environment variable {variable}");
        }
        Ok(Some(Model { api: preset.map_or(Api::Openai, |preset| preset.api), url, name, key }))
    }
}
