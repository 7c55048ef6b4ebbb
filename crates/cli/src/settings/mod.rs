//! The user's settings.toml.

mod models;
mod sandbox;
mod servers;
mod workspace;

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::num::NonZeroU64;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, ensure};
use countersign_host::sessions::{Environment, ReviewRule};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::models::ModelSettings;
pub(crate) use self::models::Models;
pub(crate) use self::sandbox::SandboxSettings;
pub(crate) use self::servers::{OAuthSettings, ServerSettings, check_server_name, expand};
use crate::files;

/// The version of the settings' format.
const FORMAT: i64 = 1;
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_ERROR_BYTES: usize = 1_000;
/// Less than this cannot hold the fixed prompt and one call.
const MIN_CONTEXT_WINDOW: u32 = 4_000;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    #[serde(rename = "format")]
    _format: i64,
    plan_before_act: PlanBeforeAct,
    pub(crate) compact: bool,
    pub(crate) readable_copy: bool,
    pub(crate) browser_opens_file: bool,
    read_commands: Vec<String>,
    /// Tools of other agents that count as reads, by the names that those agents give them.
    pub(crate) read_tools: Vec<String>,
    stale_after_days: NonZeroU64,
    stalled_after_minutes: NonZeroU64,
    pub(crate) sandbox: SandboxSettings,
    model: ModelSettings,
    planner: Option<ModelSettings>,
    reviewer: Option<ModelSettings>,
    #[serde(rename = "mcpServers")]
    pub(crate) servers: BTreeMap<String, ServerSettings>,
    pub(crate) tools: BTreeMap<String, ToolSettings>,
    /// The least that the workspace lets each tool count as.
    #[serde(skip)]
    pub(crate) floors: BTreeMap<String, Class>,
}

/// From the loosest to the strictest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum PlanBeforeAct {
    Off,
    WhenChanging,
    Always,
}

/// What a tool counts as, from the loosest to the strictest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Class {
    Read,
    Write,
    Destructive,
    Off,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ToolSettings {
    pub(crate) effect: Option<Class>,
    pub(crate) free: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        const THIRTY: NonZeroU64 = NonZeroU64::MIN.saturating_add(29);
        Self {
            _format: FORMAT,
            plan_before_act: PlanBeforeAct::Always,
            compact: false,
            readable_copy: false,
            browser_opens_file: true,
            read_commands: Vec::new(),
            read_tools: Vec::new(),
            stale_after_days: THIRTY,
            stalled_after_minutes: THIRTY,
            sandbox: SandboxSettings::default(),
            model: ModelSettings::default(),
            planner: None,
            reviewer: None,
            servers: BTreeMap::new(),
            tools: BTreeMap::new(),
            floors: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// The user's settings, tightened by the workspace's.
    pub(crate) fn load(workspace: &Path) -> Result<Self> {
        let path = files::settings_file()?;
        let checked = read::<Self>(&path).and_then(|settings| settings.check().map(|()| settings));
        let mut settings = checked.with_context(|| format!("cannot use {}", path.display()))?;
        files::workspace_settings_files(workspace).try_for_each(|file| settings.tighten_by(&file))?;
        Ok(settings)
    }

    /// Puts the user's rules into the environment.
    pub(crate) fn apply_to(&self, environment: &mut Environment) {
        environment.review = match self.plan_before_act {
            PlanBeforeAct::Always => ReviewRule::Always,
            PlanBeforeAct::WhenChanging => ReviewRule::WhenChanging,
            PlanBeforeAct::Off => ReviewRule::Off,
        };
        environment.read_commands.clone_from(&self.read_commands);
        environment.stale_after_seconds = Some(self.stale_after_days.get().saturating_mul(24 * 60 * 60));
        environment.stalled_after_seconds = Some(self.stalled_after_minutes.get().saturating_mul(60));
    }

    fn check(&self) -> Result<()> {
        ensure!(
            self.model.context_window.is_none_or(|tokens| tokens >= MIN_CONTEXT_WINDOW),
            "context_window is counted in tokens, and must be at least {MIN_CONTEXT_WINDOW}"
        );
        ensure!(
            self.planner.iter().chain(&self.reviewer).all(|role| role.context_window.is_none()),
            "context_window belongs under [model], since only a run is compacted"
        );
        self.sandbox.check().context("sandbox")?;
        self.servers.iter().try_for_each(|(name, server)| server.check(name).context(format!("mcpServers.{name}")))
    }
}

/// A file that is not there has the defaults.
fn read<T: Default + DeserializeOwned>(path: &Path) -> Result<T> {
    let found = match std::fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => return Ok(T::default()),
        other => other?,
    };
    ensure!(found.is_file() && found.len() <= MAX_FILE_BYTES, "it must be a file of at most 1 MiB");
    let text = std::fs::read_to_string(path).context("it must be a readable file, saved as UTF-8")?;
    let format =
        text.parse::<toml::Table>().map_err(briefly)?.get("format").and_then(toml::Value::as_integer).unwrap_or(FORMAT);
    ensure!(
        format <= FORMAT,
        "it has format {format}, and this Countersign reads format {FORMAT}; upgrade Countersign"
    );
    toml::from_str(&text).map_err(briefly)
}

/// The error quotes its whole line, unless that would fill the screen.
fn briefly(error: toml::de::Error) -> Error {
    let whole = error.to_string();
    if whole.len() <= MAX_ERROR_BYTES {
        return error.into();
    }
    let cause: String = error.message().chars().take(MAX_ERROR_BYTES).collect();
    anyhow!("{}: {cause}", whole.lines().next().unwrap_or_default())
}
