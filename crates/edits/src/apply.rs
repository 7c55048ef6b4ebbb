//! Changing the workspace: new files are staged on its file system, and then renamed into place.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail, ensure};

use crate::change::{Change, Version, listed, parents};
use crate::disk::is_folder;
use crate::record::ChangeSet;
use crate::{disk, order};

pub(crate) fn check_unchanged(workspace: &Path, changes: &[Change]) -> Result<()> {
    let mut changed = Vec::new();
    for change in changes {
        if change.present(workspace)? != change.before {
            changed.push(change.path.as_str());
        }
    }
    ensure!(changed.is_empty(), "{} changed in the meantime", listed(&changed));
    Ok(())
}

/// Checks that nothing which stays is in the way of a new file.
pub(crate) fn check_room(workspace: &Path, changes: &[Change]) -> Result<()> {
    let (mut deleted, mut written) = (HashSet::new(), HashSet::new());
    for change in changes {
        let path = change.path.as_str();
        ensure!(change.before != Version::Special, "{path} is not an ordinary file");
        ensure!(!deleted.contains(path) && !written.contains(path), "{path} is listed twice");
        if change.is_deletion() { &mut deleted } else { &mut written }.insert(path);
    }
    for path in &written {
        for parent in parents(path) {
            let is_blocked = disk::metadata(workspace, parent)?.is_some_and(|found| !found.is_dir());
            ensure!(
                !written.contains(parent) && (!is_blocked || deleted.contains(parent)),
                "{path} cannot be written, because {parent} is a file or a link, and not a folder"
            );
        }
        if disk::metadata(workspace, path)?.is_some_and(|found| found.is_dir()) {
            check_emptied(workspace, path, &deleted).with_context(|| format!("{path} is a folder"))?;
        }
    }
    Ok(())
}

fn check_emptied(workspace: &Path, folder: &str, deleted: &HashSet<&str>) -> Result<()> {
    for entry in fs::read_dir(workspace.join(folder))? {
        let entry = entry?;
        let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            check_emptied(workspace, &path, deleted)?;
        } else {
            ensure!(deleted.contains(path.as_str()), "it still holds {path}");
        }
    }
    Ok(())
}

/// Makes the changes in the order given, and stops at the first that fails. It leaves `staging` to the caller.
pub(crate) fn perform(workspace: &Path, staging: &Path, set: &ChangeSet, changes: &[Change]) -> Result<()> {
    disk::remove_all(staging)?;
    if changes.is_empty() {
        return Ok(());
    }
    may_be_killed_here();
    disk::make_private_folder(staging)?;
    let time = modification_time(workspace, set, changes);
    for (number, change) in changes.iter().enumerate() {
        may_be_killed_here();
        stage(set, change, &staging.join(number.to_string()), time)
            .with_context(|| format!("cannot write {}", change.path))?;
    }
    for (number, change) in changes.iter().enumerate() {
        may_be_killed_here();
        check_unchanged(workspace, std::slice::from_ref(change))?;
        put_in_place(workspace, change, &staging.join(number.to_string()))
            .with_context(|| format!("cannot change {}", change.path))?;
    }
    Ok(())
}

/// The present, and the same for all files, so that a build takes each as new and none as older than another.
fn modification_time(workspace: &Path, set: &ChangeSet, changes: &[Change]) -> SystemTime {
    let since_epoch = |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default();
    let now = since_epoch(SystemTime::now());
    // Python's cache of compiled files goes by size and whole seconds, so it would miss such a change.
    let looks_the_same = |change: &Change| {
        let old = workspace.join(&change.path).symlink_metadata().ok()?;
        let new = set.content(change.after.digest()?).metadata().ok()?;
        Some(old.len() == new.len() && since_epoch(old.modified().ok()?).as_secs() == now.as_secs())
    };
    if changes.iter().any(|change| change.path.ends_with(".py") && looks_the_same(change) == Some(true)) {
        std::thread::sleep(Duration::from_secs(now.as_secs() + 1).saturating_sub(now));
    }
    SystemTime::now()
}

fn stage(set: &ChangeSet, change: &Change, staged: &Path, time: SystemTime) -> Result<()> {
    match &change.after {
        Version::Absent | Version::Special => {}
        Version::Folder => fs::create_dir(staged)?,
        Version::Link(target) => disk::make_link(target, staged)?,
        Version::File { digest, mode } => {
            let mut file = File::create_new(staged)?;
            io::copy(&mut File::open(set.content(digest))?, &mut file)?;
            ensure!(disk::digest_of_file(staged)? == *digest, "the copy of it in the session's record is damaged");
            file.set_modified(time)?;
            disk::set_mode(staged, *mode)?;
            // Ignored files can be many thousands, and can be made again after a power cut.
            if !change.ignored {
                file.sync_data()?;
            }
        }
    }
    Ok(())
}

fn put_in_place(workspace: &Path, change: &Change, staged: &Path) -> Result<()> {
    let place = workspace.join(&change.path);
    if change.before == Version::Folder {
        // It stays for as long as anything is in it.
        remove_if_empty(workspace, [change.path.as_str()].into_iter());
        return Ok(());
    }
    if change.is_deletion() {
        return Ok(fs::remove_file(place)?);
    }
    parents(&change.path).rev().try_for_each(|parent| make_folder(workspace, parent))?;
    if place.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        remove_empty_folders(&place)?;
    }
    may_be_killed_here();
    Ok(fs::rename(staged, place)?)
}

fn make_folder(workspace: &Path, folder: &str) -> Result<()> {
    match workspace.join(folder).symlink_metadata() {
        Ok(found) if found.is_dir() => Ok(()),
        Ok(_) => bail!("{folder} is a file or a link, and not a folder"),
        Err(_) => Ok(fs::create_dir(workspace.join(folder))?),
    }
}

/// Fails if there is a file anywhere inside.
fn remove_empty_folders(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            remove_empty_folders(&entry.path())?;
        }
    }
    fs::remove_dir(folder)
}

/// The folders that the changes will make. A roll back removes these and no others.
pub(crate) fn missing_folders(workspace: &Path, changes: &[Change]) -> BTreeSet<String> {
    let all: BTreeSet<_> = changes.iter().flat_map(|change| parents(&change.path)).collect();
    all.into_iter().filter(|folder| !is_folder(workspace, folder)).map(str::to_owned).collect()
}

/// Removes those of the folders that are empty, innermost first.
pub(crate) fn remove_if_empty<'a>(workspace: &Path, folders: impl Iterator<Item = &'a str>) {
    for folder in folders.collect::<BTreeSet<_>>().into_iter().rev() {
        if is_folder(workspace, folder) && !order::git_needs(&workspace.join(folder)) {
            let _ = fs::remove_dir(workspace.join(folder));
        }
    }
}

/// What follows the last rename. It can be done twice.
pub(crate) fn tidy_folders(workspace: &Path, changes: &[Change]) {
    let deletions = changes.iter().filter(|change| change.is_deletion());
    remove_if_empty(workspace, deletions.flat_map(|change| parents(&change.path)));
    for repository in changes.iter().filter_map(order::new_repository).filter(|folder| is_folder(workspace, folder)) {
        let _ = order::GIT_FOLDERS.iter().try_for_each(|name| make_folder(workspace, &format!("{repository}/{name}")));
    }
    let tracked = changes.iter().filter(|change| !change.ignored);
    let folders: BTreeSet<_> = tracked.flat_map(|change| parents(&change.path)).chain([""]).collect();
    folders.into_iter().for_each(|folder| disk::sync_folder(&workspace.join(folder)));
}

/// Tests stop an apply at each of these points.
pub(crate) fn may_be_killed_here() {
    #[cfg(all(test, unix))]
    crate::tests::count_step();
}
