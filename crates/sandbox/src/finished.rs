//! How a command ended, and why there may be no sandbox.

use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;
use std::time::Duration;

use crate::NewFile;

const NAMES_SHOWN: usize = 5;

#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    /// Standard output and standard error together, with secret values masked. If it is long, its two ends.
    pub output: String,
    /// What it changed, which has not reached the workspace. The contents last until the next command starts.
    pub files: Vec<NewFile>,
    /// Those of `files` that changed in the workspace while it ran. If there are any, `files` must not be applied.
    pub changed_meanwhile: Vec<PathBuf>,
    /// The topmost paths of the build output on the layer.
    pub stayed: Vec<PathBuf>,
    /// Hidden files that it wrote or deleted without having seen them. Those changes were dropped.
    pub hidden_changes: Vec<PathBuf>,
    /// What the proxy refused, as `name:port`.
    pub refused_hosts: Vec<String>,
    /// Ignored paths that it deleted on the layer only.
    pub not_deleted: Vec<PathBuf>,
    /// For a line that runs git, where the repository's data is not in the workspace.
    pub git_outside: Option<GitOutside>,
}

#[derive(Debug)]
pub enum GitOutside {
    /// The workspace is a linked worktree or a submodule, whose data is in this folder.
    Data(PathBuf),
    /// The workspace is a subfolder of the repository that has this top.
    Top(PathBuf),
}

impl Finished {
    /// Lines for whoever ran the command, about what it could not do. Empty if there is nothing to say.
    pub fn notes(&self) -> String {
        let mut notes = String::new();
        if !self.refused_hosts.is_empty() {
            notes += &format!("It was not allowed to reach {}.\n", some_of(self.refused_hosts.iter()));
        }
        if !self.hidden_changes.is_empty() {
            let names = some_of(self.hidden_changes.iter().map(|path| path.display()));
            notes += &format!("Its changes to {names} were dropped, because commands do not see secret files.\n");
        }
        if !self.not_deleted.is_empty() {
            let names = some_of(self.not_deleted.iter().map(|path| path.display()));
            notes +=
                &format!("The workspace still has {names}: an ignored path is deleted only if a grant names it.\n");
        }
        match &self.git_outside {
            Some(GitOutside::Data(folder)) => {
                notes += &format!(
                    "Git's data is outside the workspace. A line that adds or commits must be granted with {folder:?} \
                     in its reaches.\n"
                );
            }
            Some(GitOutside::Top(top)) => {
                notes += &format!(
                    "The workspace is a subfolder of the repository. Git wrongly shows the files outside it as deleted, \
                     and cannot add or commit. For that, start Countersign in {top:?}.\n"
                );
            }
            None => {}
        }
        notes
    }

    /// A line that names the build output on the layer, if there is any.
    pub fn stayed_note(&self) -> Option<String> {
        let names = some_of(self.stayed.iter().map(|path| path.display()));
        (!names.is_empty()).then(|| format!("Build output stays in the sandbox, for later commands: {names}.\n"))
    }
}

fn some_of(names: impl ExactSizeIterator<Item = impl Display>) -> String {
    let more = names.len().saturating_sub(NAMES_SHOWN);
    let shown: Vec<_> = names.take(NAMES_SHOWN).map(|name| name.to_string().escape_debug().to_string()).collect();
    if more == 0 { shown.join(", ") } else { format!("{} and {more} more", shown.join(", ")) }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    /// As a shell gives it: 128 and the signal's number, if a signal ended it.
    Exited(i32),
    /// Its changes were dropped.
    Stopped(Stop),
}

/// Displays as the words that follow "It was stopped, because".
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Stop {
    Interrupted,
    /// For a caller that stopped it because nothing more could be printed.
    OutputClosed,
    Time(Duration),
    Output(u64),
    Written(u64),
    DiskFull(u64),
    Processes(u64),
    Threads(u64),
    /// It ran to its end, but changed a file whose name is not UTF-8.
    Name(PathBuf),
    /// It ran to its end, but made folders more than this many levels deep.
    Depth(usize),
}

impl Display for Stop {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted => write!(out, "the person interrupted it"),
            Self::OutputClosed => write!(out, "the program that read its output closed the pipe"),
            Self::Time(time) if time.as_secs() >= 120 => write!(out, "it ran for {} minutes", time.as_secs() / 60),
            Self::Time(time) => write!(out, "it ran for {} s", time.as_secs_f32()),
            Self::Output(bytes) => write!(out, "it printed more than {}", size(*bytes)),
            Self::Written(bytes) => write!(out, "it wrote more than {} to the disk", size(*bytes)),
            Self::DiskFull(bytes) => write!(out, "it was filling the disk, which had less than {} free", size(*bytes)),
            Self::Processes(count) => write!(out, "it had more than {count} processes at once"),
            Self::Threads(count) => write!(out, "it had more than {count} threads at once"),
            Self::Depth(most) => write!(out, "it made folders more than {most} levels deep"),
            Self::Name(path) => write!(out, "it changed {path:?}, and a name that is not UTF-8 cannot be reviewed"),
        }
    }
}

fn size(bytes: u64) -> String {
    let unit = [(30, "GiB"), (20, "MiB"), (10, "KiB")].into_iter().find(|(shift, _)| bytes >> shift > 0);
    unit.map_or_else(|| format!("{bytes} bytes"), |(shift, name)| format!("{} {name}", bytes >> shift))
}

/// Why commands cannot be confined here.
#[derive(Debug, Clone)]
pub struct Unavailable {
    pub reason: String,
    /// What to install or set, as a sentence.
    pub remedy: Option<String>,
}

impl Unavailable {
    pub(crate) fn new(reason: impl Into<String>, remedy: Option<&str>) -> Self {
        Self { reason: reason.into(), remedy: remedy.map(str::to_owned) }
    }
}

impl Display for Unavailable {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match &self.remedy {
            Some(remedy) => write!(out, "{}. {remedy}", self.reason),
            None => write!(out, "{}", self.reason),
        }
    }
}

impl std::error::Error for Unavailable {}
