//! Which model fills each role, from the settings and the flags.

use anyhow::{Context, Result, bail};
use countersign_host::driving::{Api, Model, Preset};
use serde::Deserialize;

use super::Settings;
use crate::arguments::ModelFlags;

/// Where the key is for a server that has no preset.
const KEY_VARIABLE: &str = "COUNTERSIGN_API_KEY";

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ModelSettings {
    name: Option<String>,
    preset: Option<String>,
    url: Option<String>,
    key_variable: Option<String>,
    pub(super) context_window: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Models {
    pub(crate) executor: Option<Model>,
    pub(crate) planner: Option<Model>,
    pub(crate) reviewer: Option<Model>,
    /// How many tokens the executor's context holds.
    pub(crate) window: Option<u32>,
}

impl Settings {
    pub(crate) fn models(&self, flags: &ModelFlags, presets: &[Preset]) -> Result<Models> {
        let ModelFlags { model: name, preset, url, .. } = flags.clone();
        let main = ModelSettings { name, preset, url, ..ModelSettings::default() }.over(&self.model);
        let role = |own: &Option<ModelSettings>| own.clone().map_or(Ok(None), |own| own.over(&main).resolve(presets));
        Ok(Models {
            planner: role(&self.planner)?,
            reviewer: role(&self.reviewer)?,
            window: main.context_window,
            executor: main.resolve(presets)?,
        })
    }

    /// Every variable that may hold a model's key, to be kept from commands and servers.
    pub(crate) fn key_variables(&self, presets: &[Preset]) -> Vec<String> {
        let roles = [Some(&self.model), self.planner.as_ref(), self.reviewer.as_ref()];
        let named = roles.into_iter().flatten().filter_map(|role| role.key_variable.clone());
        let usual = presets.iter().map(|preset| preset.key_variable.clone()).chain([KEY_VARIABLE.to_owned()]);
        named.chain(usual).filter(|name| !name.is_empty()).collect()
    }
}

impl ModelSettings {
    /// Naming another server drops the base's key, so that a key never goes where it was not meant to.
    fn over(self, base: &Self) -> Self {
        let name = self.name.clone().or_else(|| base.name.clone());
        // A window belongs to one model.
        let same_model = base.name.is_none() || name == base.name;
        let context_window = self.context_window.or(base.context_window.filter(|_| same_model));
        match (&self.preset, &self.url) {
            (None, None) => {
                let key_variable = self.key_variable.or_else(|| base.key_variable.clone());
                Self { name, key_variable, context_window, ..base.clone() }
            }
            _ => Self { name, context_window, ..self },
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
        let name = self.name.filter(|name| !name.trim().is_empty());
        let (name, url) = match (name, self.url.or_else(|| preset.map(|preset| preset.url.clone()))) {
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
