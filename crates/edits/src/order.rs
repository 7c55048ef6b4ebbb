//! The order of changes, and the folders that git needs.

use std::collections::HashSet;
use std::path::Path;

use crate::change::{Change, parents};

/// Git does not recognise a repository without the first two, and expects the others.
pub(crate) const GIT_FOLDERS: [&str; 6] =
    ["objects", "refs", "objects/info", "objects/pack", "refs/heads", "refs/tags"];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    DeletionInTheWay,
    GitObject,
    GitPackIndex,
    Other,
    GitReference,
    Deletion,
    GitObjectDeletion,
}

/// An order in which a repository is sound after every step: nothing names an object that is not there.
pub(crate) fn sorted(mut changes: Vec<Change>) -> Vec<Change> {
    let written = || changes.iter().filter(|change| !change.is_deletion()).map(|change| change.path.as_str());
    let files: HashSet<String> = written().map(str::to_owned).collect();
    let folders: HashSet<String> = written().flat_map(parents).map(str::to_owned).collect();
    changes.sort_by_cached_key(|change| {
        let path = change.path.as_str();
        let is_under = |folder: &str| change.is_in_git_folder() && path.split('/').any(|name| name == folder);
        if change.is_deletion() {
            if folders.contains(path) || parents(path).any(|parent| files.contains(parent)) {
                Turn::DeletionInTheWay
            } else if is_under("objects") {
                Turn::GitObjectDeletion
            } else {
                Turn::Deletion
            }
        } else if is_under("refs") || is_under("packed-refs") || is_under("HEAD") {
            Turn::GitReference
        } else if is_under("objects") {
            if path.ends_with(".idx") { Turn::GitPackIndex } else { Turn::GitObject }
        } else {
            Turn::Other
        }
    });
    changes
}

/// Whether a repository needs this folder even when it is empty.
pub(crate) fn git_needs(folder: &Path) -> bool {
    GIT_FOLDERS.iter().filter(|name| folder.ends_with(name)).any(|name| {
        folder.ancestors().nth(name.split('/').count()).is_some_and(|repository| repository.join("HEAD").is_file())
    })
}

/// The repository that this change makes, if any. Its empty folders are in no list of files.
pub(crate) fn new_repository(change: &Change) -> Option<&str> {
    let is_added = change.kind() == crate::ChangeKind::Added;
    change.path.strip_suffix("/HEAD").filter(|folder| is_added && folder.ends_with(".git"))
}
