//! The `[sandbox]` table.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use countersign_sandbox::{Forwarder, Limits, Options};
use serde::Deserialize;

use crate::files;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SandboxSettings {
    pub(crate) enabled: bool,
    /// More folders and files that commands may read.
    pub(crate) reads: Vec<String>,
    /// More environment variables that commands get.
    pub(crate) variables: Vec<String>,
    /// The same two, only for a command that may reach the network.
    pub(crate) network_reads: Vec<String>,
    pub(crate) network_variables: Vec<String>,
    /// How long a command may run.
    pub(crate) minutes: NonZeroU64,
}

/// The same table in a workspace's file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SandboxTightening {
    enabled: Option<bool>,
    reads: Option<Vec<String>>,
    variables: Option<Vec<String>>,
    network_reads: Option<Vec<String>>,
    network_variables: Option<Vec<String>>,
    minutes: Option<NonZeroU64>,
}

impl Default for SandboxSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            reads: Vec::new(),
            variables: Vec::new(),
            network_reads: Vec::new(),
            network_variables: Vec::new(),
            minutes: NonZeroU64::MIN.saturating_add(19),
        }
    }
}

impl SandboxSettings {
    /// `hidden_variables` hold the keys of models and servers.
    pub(crate) fn options(&self, workspace: &Path, hidden_variables: Vec<String>) -> Result<Options> {
        let paths = |paths: &[String]| paths.iter().map(PathBuf::from).collect();
        Ok(Options {
            hidden_places: files::own_places(workspace).into_iter().map(PathBuf::from).collect(),
            hidden_variables,
            reads: paths(&self.reads),
            variables: self.variables.clone(),
            network_reads: paths(&self.network_reads),
            network_variables: self.network_variables.clone(),
            forwarder: Some(Forwarder { program: std::env::current_exe()?, arguments: vec!["forward".to_owned()] }),
            limits: Limits { time: Duration::from_secs(self.minutes.get().saturating_mul(60)), ..Limits::default() },
            ..Options::new(workspace, &files::sandbox_folder()?)
        })
    }

    pub(super) fn check(&self) -> Result<()> {
        for path in self.reads.iter().chain(&self.network_reads) {
            ensure!(path.starts_with('/') || path.starts_with("~/"), "{path:?} must start with / or ~/");
        }
        Ok(())
    }

    pub(super) fn tighten_by(&mut self, theirs: SandboxTightening) {
        self.enabled |= theirs.enabled == Some(true);
        self.minutes = self.minutes.min(theirs.minutes.unwrap_or(self.minutes));
        let lists = [
            (&mut self.reads, theirs.reads),
            (&mut self.variables, theirs.variables),
            (&mut self.network_reads, theirs.network_reads),
            (&mut self.network_variables, theirs.network_variables),
        ];
        for (own, kept) in lists {
            own.retain(|item| kept.as_ref().is_none_or(|kept| kept.contains(item)));
        }
    }
}
