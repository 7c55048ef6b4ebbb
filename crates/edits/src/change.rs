//! One file's change, from one version to another.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::{ChangeKind, disk};

const NAMED_FILES: usize = 20;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Version {
    /// There is no file or link. There may be a folder.
    Absent,
    File {
        digest: String,
        mode: u32,
    },
    Link(PathBuf),
    /// Only a change that makes or removes an empty folder has this.
    Folder,
    /// A socket, a pipe or a device, which is never replaced.
    Special,
}

impl Version {
    pub(crate) fn mode(&self) -> Option<u32> {
        if let Self::File { mode, .. } = self { Some(*mode) } else { None }
    }

    pub(crate) fn digest(&self) -> Option<&str> {
        if let Self::File { digest, .. } = self { Some(digest) } else { None }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Change {
    pub(crate) path: String,
    pub(crate) before: Version,
    pub(crate) after: Version,
    pub(crate) ignored: bool,
}

impl Change {
    pub(crate) fn kind(&self) -> ChangeKind {
        match (&self.before, &self.after) {
            (Version::Absent, _) => ChangeKind::Added,
            (_, Version::Absent) => ChangeKind::Deleted,
            _ => ChangeKind::Modified,
        }
    }

    /// What is at its path now.
    pub(crate) fn present(&self, workspace: &Path) -> Result<Version> {
        let is_of_a_folder = self.before == Version::Folder || self.after == Version::Folder;
        if is_of_a_folder && disk::is_folder(workspace, &self.path) {
            return Ok(Version::Folder);
        }
        disk::version(workspace, &self.path)
    }

    pub(crate) fn is_deletion(&self) -> bool {
        self.after == Version::Absent
    }

    pub(crate) fn reversed(&self) -> Self {
        Self { before: self.after.clone(), after: self.before.clone(), ..self.clone() }
    }

    pub(crate) fn is_in_git_folder(&self) -> bool {
        self.path.split('/').rev().skip(1).any(|name| name == ".git")
    }
}

/// The path with `/` between its names. It must stay inside the workspace.
pub(crate) fn checked_path(path: &Path) -> Result<String> {
    let mut names = Vec::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        ensure!(matches!(part, Component::Normal(_)), "{} is not a path inside the workspace", path.display());
        let name = part.as_os_str().to_str();
        names.push(name.with_context(|| format!("the name {} is not valid Unicode; rename it", path.display()))?);
    }
    ensure!(!names.is_empty(), "the workspace itself is not a file");
    Ok(names.join("/"))
}

/// The folders that lead to a path, innermost first, without the workspace.
pub(crate) fn parents(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.rmatch_indices('/').filter_map(|(end, _)| path.get(..end))
}

pub(crate) fn listed(paths: &[&str]) -> String {
    let named = paths.iter().take(NAMED_FILES).copied().collect::<Vec<_>>().join(", ");
    match paths.len().saturating_sub(NAMED_FILES) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}
