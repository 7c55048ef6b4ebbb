//! Finding the git data that belongs to a folder, without running git.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::disk;
use super::git_index::GitIndex;
use super::places::SandboxFolders;
use crate::GitOutside;

pub(super) struct Repository {
    /// The folder that holds `.git`.
    pub(super) top: PathBuf,
    /// Holds `HEAD` and the index.
    pub(super) own: PathBuf,
    /// Holds the objects and the config. It differs from `own` in a linked worktree.
    pub(super) common: PathBuf,
    index: OnceCell<GitIndex>,
}

/// The repositories in the workspace, and the one around it.
#[derive(Default)]
pub(super) struct Repositories(Vec<Repository>);

impl Repositories {
    pub(super) fn find<'a>(places: &SandboxFolders, inside: impl Iterator<Item = &'a Path>) -> Self {
        // A repository of the home folder holds the user's settings, and is not this project's.
        let mut above = places.workspace.ancestors().take_while(|folder| !places.home.starts_with(folder));
        let around = above.find_map(Repository::at);
        let inside = inside.filter(|folder| !folder.as_os_str().is_empty());
        Self(
            around
                .into_iter()
                .chain(inside.filter_map(|folder| Repository::at(&places.workspace.join(folder))))
                .collect(),
        )
    }

    pub(super) fn all(&self) -> &[Repository] {
        &self.0
    }

    /// The innermost repository that an absolute path is in, or is the top of.
    pub(super) fn holding(&self, path: &Path) -> Option<&Repository> {
        self.0.iter().rfind(|repository| path.starts_with(&repository.top))
    }

    pub(super) fn outside(&self, workspace: &Path) -> Option<GitOutside> {
        let repository = self.holding(workspace)?;
        if repository.top != workspace {
            return Some(GitOutside::Top(repository.top.clone()));
        }
        (!repository.common.starts_with(workspace)).then(|| GitOutside::Data(repository.common.clone()))
    }

    pub(super) fn staged_hash(&self, path: &Path) -> Option<&[u8]> {
        let repository = self.holding(path)?;
        repository.index().hash(path.strip_prefix(&repository.top).ok()?)
    }

    pub(super) fn tracks_below(&self, folder: &Path) -> bool {
        self.holding(folder).is_some_and(|repository| {
            folder.strip_prefix(&repository.top).is_ok_and(|inside| repository.index().tracks_below(inside))
        })
    }
}

impl Repository {
    fn at(top: &Path) -> Option<Self> {
        let entry = top.join(".git");
        let is_folder = disk::look(&entry)?.is_dir();
        let own = if is_folder { entry.clone() } else { named_in(&entry, top, "gitdir: ")? };
        // A file that came with the workspace could name any repository, so that one must name this folder in return.
        let is_worktree = || named_in(&own.join("gitdir"), &own, "").is_some_and(|back| back == entry);
        let is_submodule = || top.ancestors().skip(1).any(|above| own.starts_with(above.join(".git")));
        let common = if is_folder {
            own.clone()
        } else if is_worktree() {
            own.parent()?.parent()?.to_owned()
        } else {
            is_submodule().then(|| own.clone())?
        };
        let is_git = own.join("HEAD").is_file() && common.join("objects").is_dir();
        is_git.then(|| Self { top: top.to_owned(), own, common, index: OnceCell::new() })
    }

    /// Those of the repository and of its submodules, whether they are checked out or not.
    pub(super) fn config_files(&self) -> Vec<PathBuf> {
        let mut files = vec![self.own.join("config.worktree")];
        let mut folders = vec![self.common.clone()];
        while let Some(folder) = folders.pop() {
            let is_git = folder.join("HEAD").is_file();
            if is_git {
                files.push(folder.join("config"));
            }
            let modules = if is_git { folder.join("modules") } else { folder };
            if disk::is_folder(&modules) {
                folders.extend(disk::entries(&modules).map(|entry| entry.path()).filter(|path| disk::is_folder(path)));
            }
        }
        files
    }

    fn index(&self) -> &GitIndex {
        self.index.get_or_init(|| {
            let config = disk::read_text(&self.common.join("config")).unwrap_or_default().to_ascii_lowercase();
            GitIndex::read(&self.own.join("index"), if config.contains("objectformat = sha256") { 32 } else { 20 })
        })
    }
}

/// The path that a file of one line gives after `prefix`.
fn named_in(file: &Path, base: &Path, prefix: &str) -> Option<PathBuf> {
    base.join(disk::read_text(file)?.trim_end().strip_prefix(prefix)?).canonicalize().ok()
}
