//! The files that a command changed on its layer, which have not reached the workspace.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::is_false;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changed {
    /// The host's name for these changes. It is empty for patches from a plan.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// The journal entry of the command that made them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<u64>,
    pub files: Vec<ChangedFile>,
    /// How many more files there were than the journal lists.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub more: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ChangedFile {
    /// Relative to the workspace.
    pub path: String,
    #[serde(default)]
    pub change: FileChange,
    /// Git ignores it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub ignored: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patch: Option<Patch>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum FileChange {
    Added,
    #[default]
    Modified,
    Deleted,
}

/// A change to a text file, exactly.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Patch {
    /// The SHA-256 of the file that it applies to. A new file has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// The hunks of a unified diff.
    pub diff: String,
}

impl Changed {
    const LISTED_IN_JOURNAL: usize = 200;

    pub fn of_patches(files: &[ChangedFile]) -> Self {
        Self { files: files.to_vec(), ..Self::default() }
    }

    /// The first few names, with all of git's own files as one, and how many more there are.
    pub fn names(&self, most: usize) -> (Vec<&str>, usize) {
        let (in_git, others): (Vec<_>, Vec<_>) = self.files.iter().partition(|file| file.is_git_data());
        let mut names: Vec<_> = others.iter().map(|file| file.path.as_str()).collect();
        if !in_git.is_empty() {
            names.push(".git");
        }
        let more = names.len().saturating_sub(most) + self.more.unwrap_or_default();
        names.truncate(most);
        (names, more)
    }

    /// Without contents, and of a bounded length. The refused files come first, since an amendment is made from them.
    pub(crate) fn for_journal(&self, refused: &BTreeSet<String>) -> Self {
        let (first, rest): (Vec<_>, Vec<_>) = self.files.iter().partition(|file| refused.contains(&file.path));
        let listed = first.into_iter().chain(rest).take(Self::LISTED_IN_JOURNAL);
        Self {
            id: self.id.clone(),
            command: self.command,
            files: listed.map(|file| ChangedFile { path: file.path.clone(), patch: None, ..*file }).collect(),
            more: self.files.len().checked_sub(Self::LISTED_IN_JOURNAL).filter(|more| *more > 0),
        }
    }

    pub(crate) fn size(&self) -> usize {
        let size = |file: &ChangedFile| file.path.len() + file.patch.as_ref().map_or(0, |patch| patch.diff.len());
        self.id.len() + self.files.iter().map(size).sum::<usize>()
    }
}

impl ChangedFile {
    /// Objects, branches and the index, as opposed to git's settings and hooks.
    pub(crate) fn is_git_data(&self) -> bool {
        self.path.starts_with(".git/") && !countersign_scope::runs_later(&self.path)
    }
}
