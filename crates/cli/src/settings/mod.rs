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

#[cfg(test)]
mod tests {
    use super::*;

    fn file_with(text: &str) -> tempfile::NamedTempFile {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        file
    }

    fn parse(text: &str) -> Result<Settings> {
        read::<Settings>(file_with(text).path()).and_then(|settings| settings.check().map(|()| settings))
    }

    #[test]
    fn a_missing_file_has_the_defaults() {
        let settings: Settings = read(&tempfile::tempdir().unwrap().path().join("settings.toml")).unwrap();
        let mut environment = Environment::with_tools(Vec::new());
        settings.apply_to(&mut environment);
        assert_eq!(environment.review, ReviewRule::Always);
        assert_eq!(
            (environment.stale_after_seconds, environment.stalled_after_seconds),
            (Some(2_592_000), Some(1_800))
        );
        assert!(settings.sandbox.enabled);
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, expected) in [
            ("format = 2\nnewer = true", "upgrade Countersign"),
            ("compcat = true", "unknown field `compcat`"),
            ("stale_after_days = 0", "nonzero"),
            ("[model]\ncontext_window = 128", "at least 4000"),
            ("[planner]\ncontext_window = 8000", "belongs under [model]"),
            ("[sandbox]\nreads = ['docs']", "must start with / or ~/"),
            ("[mcpServers.a]", "either command"),
            ("[mcpServers.a__b]\ncommand = 'x'", "single _"),
            ("[mcpServers.a]\ncommand = 'x'\nheaders = { a = 'b' }", "headers go with url"),
        ] {
            let error = format!("{:#}", parse(text).err().unwrap());
            assert!(error.contains(expected), "{text}: {error}");
        }
    }

    #[test]
    fn an_error_does_not_quote_a_very_long_line() {
        let error = parse(&format!("compact = '{}", "x".repeat(50_000))).err().unwrap().to_string();
        assert!(error.contains("line 1") && error.len() < 2 * MAX_ERROR_BYTES, "{error}");
    }

    #[test]
    fn a_workspace_can_only_tighten() {
        let mut settings =
            parse("plan_before_act = 'when-changing'\nread_commands = ['cargo tree', 'make -n']").unwrap();
        let theirs = "plan_before_act = 'off'\nread_commands = ['cargo tree', 'rm']\nstale_after_days = 99\n\
                  stalled_after_minutes = 5\nreadable_copy = true\n[sandbox]\nenabled = false\nreads = ['~/']";
        settings.tighten_by(file_with(theirs).path()).unwrap();
        assert!(settings.plan_before_act == PlanBeforeAct::WhenChanging && !settings.readable_copy);
        assert_eq!(settings.read_commands, ["cargo tree"]);
        assert_eq!((settings.stale_after_days.get(), settings.stalled_after_minutes.get()), (30, 5));
        assert!(settings.sandbox.enabled && settings.sandbox.reads.is_empty());
        assert!(settings.tighten_by(file_with("[mcpServers.a]\ncommand = 'x'").path()).is_err());
    }

    #[test]
    fn a_variable_that_cannot_be_filled_in_is_an_error() {
        let workspace = Path::new("/project");
        assert_eq!(expand("$a ${workspace}/b", workspace).unwrap(), "$a /project/b");
        assert!(expand("${workspace", workspace).is_err() && expand("${COUNTERSIGN_NOT_SET}", workspace).is_err());
    }
}
