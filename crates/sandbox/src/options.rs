//! What the caller says about a sandbox and about each command.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Clone)]
pub struct Options {
    pub workspace: PathBuf,
    /// Where layers and indexes are kept, such as `~/.cache/countersign/sandbox`. Commands never see it.
    pub cache_folder: PathBuf,
    /// A layer with a name outlives the sandbox, and the next one that names it finds its builds warm.
    pub layer: Option<String>,
    /// Countersign's store and settings, which are hidden even inside the workspace.
    pub hidden_places: Vec<PathBuf>,
    /// Never passed on, whatever else allows them.
    pub hidden_variables: Vec<String>,
    /// More files and folders that every command may read. `~/` is the home folder.
    pub reads: Vec<PathBuf>,
    /// More variables that every command gets.
    pub variables: Vec<String>,
    /// Like `reads`, only for commands that reach a host.
    pub network_reads: Vec<PathBuf>,
    /// Like `variables`, only for commands that reach a host.
    pub network_variables: Vec<String>,
    /// Without one, no command can reach a host.
    pub forwarder: Option<Forwarder>,
    pub limits: Limits,
    /// The user's variables, from which the home folder, the toolchains and a command's own variables are taken.
    pub environment: Vec<(String, String)>,
}

impl Options {
    /// The defaults, with this process's variables.
    pub fn new(workspace: &Path, cache_folder: &Path) -> Self {
        let as_text = |(name, value): (OsString, OsString)| name.into_string().ok().zip(value.into_string().ok());
        Self {
            workspace: workspace.to_owned(),
            cache_folder: cache_folder.to_owned(),
            layer: None,
            hidden_places: Vec::new(),
            hidden_variables: Vec::new(),
            reads: Vec::new(),
            variables: Vec::new(),
            network_reads: Vec::new(),
            network_variables: Vec::new(),
            forwarder: None,
            limits: Limits::default(),
            environment: std::env::vars_os().filter_map(as_text).collect(),
        }
    }

    /// One of the user's variables, unless it is empty.
    pub fn variable(&self, name: &str) -> Option<&str> {
        let found = self.environment.iter().rfind(|(known, _)| known == name);
        found.map(|(_, value)| value.as_str()).filter(|value| !value.is_empty())
    }
}

/// A program that, after these first arguments, hands the rest to [`forward`](crate::forward).
#[derive(Clone, Debug)]
pub struct Forwarder {
    pub program: PathBuf,
    pub arguments: Vec<String>,
}

/// For each command.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    pub output_bytes: u64,
    pub written_bytes: u64,
    /// A command that is writing is stopped when less than this is free on the layer's disk.
    pub free_bytes: u64,
    /// At one time. There may be eight times as many threads.
    pub processes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(20 * 60),
            output_bytes: 256 << 20,
            written_bytes: 20 << 30,
            free_bytes: 512 << 20,
            processes: 1024,
        }
    }
}

/// The `permission` record of wit/commands.wit.
#[derive(Clone, Debug, Default)]
pub struct Permission {
    /// Nothing that a command without a grant left on the layer may affect this one.
    pub granted: bool,
    /// Hosts, as `name` or `name:port`, and folders, which start with `/` or `../`.
    pub reaches: Vec<String>,
    /// Ignored paths whose changes are reported and do not stay on the layer. The empty path means all of them.
    pub keeps: Vec<String>,
}
