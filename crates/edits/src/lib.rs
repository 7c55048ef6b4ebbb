//! Applies changes to a workspace's files whole or not at all, and keeps what is needed to show and undo them.
//!
//! It never decides whether a change is allowed, never overwrites a file that changed after [`Edits::hold`], and never
//! follows a link.

mod apply;
mod change;
mod disk;
mod history;
mod intent;
mod order;
mod patch;
mod record;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::change::{Change, Version};
pub use crate::history::{FileDiff, Undone};
pub use crate::intent::{Recovered, Renamer, is_unsettled, recover, run_intent};
pub use crate::patch::{FilePatch, MAX_PATCH_BYTES, Patch};
use crate::record::ChangeSet;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NewContent {
    Deleted,
    /// A file that [`Edits::hold`] moves away. It keeps its mode, and gets the time at which it is applied.
    File(PathBuf),
    /// A symbolic link with this target.
    Link(PathBuf),
    /// A new folder with nothing in it.
    EmptyFolder,
    /// A folder with nothing in it is removed.
    NoFolder,
}

/// What a file or a link should become. Folders are made and removed as needed. Where a folder takes the place of a
/// file, or a file that of a folder, whatever goes must be listed as deleted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NewFile {
    /// Relative to the workspace.
    pub path: PathBuf,
    pub content: NewContent,
    /// Git ignores it.
    pub ignored: bool,
}

/// Changes that have not reached the workspace.
#[derive(Debug)]
pub struct Held {
    pub id: String,
    pub files: Vec<HeldFile>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct HeldFile {
    pub path: String,
    pub kind: ChangeKind,
    pub ignored: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Modified,
    Deleted,
}

/// One session's changes to one workspace.
pub struct Edits {
    workspace: PathBuf,
    folder: PathBuf,
    state_folder: PathBuf,
    renamer: Option<Renamer>,
}

impl Edits {
    /// `folder` is this session's record, which is made private. `state_folder` holds the user's locks and intents.
    /// Both must be out of reach of commands. An apply that was killed is finished or rolled back first.
    pub fn open(workspace: &Path, folder: &Path, state_folder: &Path) -> Result<Self> {
        let workspace = workspace.canonicalize().with_context(|| format!("cannot find {}", workspace.display()))?;
        recover(&workspace, state_folder)?;
        Ok(Self { workspace, folder: folder.to_owned(), state_folder: state_folder.to_owned(), renamer: None })
    }

    /// Has another process change the workspace, so that an apply is completed even if this one is killed.
    pub fn with_renamer(self, renamer: Renamer) -> Self {
        Self { renamer: Some(renamer), ..self }
    }

    /// Takes the new contents and notes each file's present state. Returns `None` if nothing would change.
    pub fn hold(&self, files: Vec<NewFile>) -> Result<Option<Held>> {
        let set = ChangeSet::create(&self.folder)?;
        let mut changes = Vec::new();
        for file in files {
            let path = change::checked_path(&file.path)?;
            let is_of_a_folder = matches!(file.content, NewContent::EmptyFolder | NewContent::NoFolder);
            let after = match file.content {
                NewContent::EmptyFolder => Version::Folder,
                NewContent::Deleted | NewContent::NoFolder => Version::Absent,
                NewContent::Link(target) => Version::Link(target),
                NewContent::File(source) => set.take_file(&source).with_context(|| format!("cannot hold {path}"))?,
            };
            let before = if is_of_a_folder && disk::is_folder(&self.workspace, &path) {
                Version::Folder
            } else {
                disk::version(&self.workspace, &path)?
            };
            changes.push(Change { path, before, after, ignored: file.ignored });
        }
        self.hold_changes(set, changes)
    }

    /// Holds new content for one file, which keeps its mode.
    pub fn hold_content(&self, path: &Path, content: &[u8]) -> Result<Option<Held>> {
        let (set, path) = (ChangeSet::create(&self.folder)?, change::checked_path(path)?);
        let before = disk::version(&self.workspace, &path)?;
        let after = set.add_content(content, before.mode())?;
        self.hold_changes(set, vec![Change { path, before, after, ignored: false }])
    }

    /// Applies held changes whole or not at all. It refuses, naming the files, if any changed since they were held.
    pub fn apply(&self, id: &str) -> Result<()> {
        let set = ChangeSet::find(&self.folder, id)?;
        ensure!(!set.is_applied(), "those changes have been applied already");
        self.apply_set(&set, false)
    }

    /// Forgets all changes that are held and were not applied.
    pub fn drop_held(&self) -> Result<()> {
        // An apply that another process is completing still needs its contents.
        let _lock = intent::lock(&self.workspace, &self.state_folder)?;
        ChangeSet::all(&self.folder)?.into_iter().filter(|set| !set.is_applied()).try_for_each(ChangeSet::remove)
    }

    /// Forgets all changes, so that none can be shown or undone.
    pub fn forget(&self) -> Result<()> {
        let _lock = intent::lock(&self.workspace, &self.state_folder)?;
        disk::remove_all(&self.folder)
    }

    fn hold_changes(&self, set: ChangeSet, mut changes: Vec<Change>) -> Result<Option<Held>> {
        changes.retain(|change| change.before != change.after);
        changes.sort_by(|one, other| one.path.cmp(&other.path));
        if changes.is_empty() {
            return set.remove().map(|()| None);
        }
        apply::check_room(&self.workspace, &changes)?;
        set.write_changes(&changes)?;
        let file = |change: Change| HeldFile { kind: change.kind(), path: change.path, ignored: change.ignored };
        Ok(Some(Held { id: set.id(), files: changes.into_iter().map(file).collect() }))
    }

    fn apply_set(&self, set: &ChangeSet, is_undo: bool) -> Result<()> {
        let lock = intent::lock(&self.workspace, &self.state_folder)?;
        let changes = set.changes()?;
        apply::check_unchanged(&self.workspace, &changes)?;
        apply::check_room(&self.workspace, &changes)?;
        set.keep_earlier_contents(&self.workspace, &changes)?;
        let number = record::take_number(&self.folder)?;
        lock.apply(set, record::Applied { number, is_undo }, self.renamer.as_ref())
    }
}
