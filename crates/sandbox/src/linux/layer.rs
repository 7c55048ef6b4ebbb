//! A session's folder in the cache, which holds all that its commands wrote.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::disk;
use super::places::SandboxFolders;
use crate::Options;

pub(super) const FOR_CALLER: &str = "caller";
const NAMED: &str = "named-";
const KEPT_UNUSED: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// A layer without a name is locked just after it is made.
const TIME_TO_LOCK: Duration = Duration::from_secs(60);

/// Whose upper layers a command writes to. Ungranted commands see the granted side below their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Granted,
    Ungranted,
}

pub(super) struct Layer {
    folder: PathBuf,
    is_removed_on_drop: bool,
    _lock: File,
}

impl Layer {
    /// Waits while another process uses a layer of this name.
    pub(super) fn take(places: &SandboxFolders, name: Option<&str>) -> Result<Self> {
        let layers = places.cache.join("layers");
        disk::make_private_folder(&layers).with_context(|| format!("cannot make {}", layers.display()))?;
        let folder = match name {
            Some(name) => named_folder(places, name)?,
            None => tempfile::Builder::new().prefix("session-").tempdir_in(&layers)?.keep(),
        };
        let lock = lock(&folder).with_context(|| format!("cannot lock {}", folder.display()))?;
        lock.set_modified(std::time::SystemTime::now())?;
        sweep(&places.cache);
        Ok(Self { folder, is_removed_on_drop: name.is_none(), _lock: lock })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Holds one upper layer for each overlay.
    pub(super) fn side(&self, side: Side) -> PathBuf {
        self.folder.join(if side == Side::Granted { "granted" } else { "ungranted" })
    }

    pub(super) fn workspace(&self, side: Side) -> PathBuf {
        self.side(side).join("workspace")
    }

    /// Overlayfs's own folders.
    pub(super) fn work(&self) -> PathBuf {
        self.folder.join("work")
    }

    /// A lower layer, with what stands in for secret files.
    pub(super) fn masks(&self) -> PathBuf {
        self.folder.join("masks")
    }

    /// A lower layer, with newer copies of the files whose changes were dropped.
    pub(super) fn touched(&self) -> PathBuf {
        self.folder.join("touched")
    }

    /// Files made for one command, which it can read.
    pub(super) fn given(&self) -> PathBuf {
        self.folder.join("given")
    }

    /// The contents of the last command's changes.
    pub(super) fn held(&self) -> PathBuf {
        self.folder.join("held")
    }

    pub(super) fn prepare(&self) -> io::Result<()> {
        // The last command's changes were never taken out, so they would pass for the next one's.
        if self.running().exists() {
            self.clear()?;
            self.mark_finished()?;
        }
        for folder in [self.masks(), self.given(), self.held()] {
            disk::make_private_folder(&folder)?;
            fs::read_dir(&folder)?.try_for_each(|entry| disk::remove(&entry?.path()))?;
        }
        disk::make_private_folder(&self.touched())
    }

    pub(super) fn mark_running(&self) -> io::Result<()> {
        File::create(self.running()).map(drop)
    }

    pub(super) fn mark_finished(&self) -> io::Result<()> {
        // Overlayfs leaves these with no permissions, which would keep the user from clearing their cache.
        for overlay in disk::entries(&self.work()) {
            let _ = disk::set_mode(&overlay.path().join("work"), 0o700);
        }
        fs::remove_file(self.running())
    }

    pub(super) fn drop_held(&self) -> io::Result<()> {
        disk::remove(&self.held())
    }

    /// Removes all that commands wrote.
    pub(super) fn clear(&self) -> io::Result<()> {
        [self.side(Side::Granted), self.side(Side::Ungranted), self.work()]
            .iter()
            .try_for_each(|part| disk::remove(part))
    }

    /// Leaves the removal to another process, since it waits while the kernel writes out the unmounted overlays.
    pub(super) fn drop_in_background(mut self) {
        if self.is_removed_on_drop {
            let mut remover = Command::new("/bin/sh");
            remover.args(["-c", r#"rm -rf "$0" || { chmod -R u+rwX "$0"; rm -rf "$0"; }"#]).arg(&self.folder);
            // The user's own PATH may lead into the workspace.
            remover.env_clear().env("PATH", "/usr/bin:/bin:/run/current-system/sw/bin").current_dir("/");
            remover.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
            self.is_removed_on_drop = remover.spawn().is_err();
        }
    }

    fn running(&self) -> PathBuf {
        self.folder.join("running")
    }
}

impl Drop for Layer {
    fn drop(&mut self) {
        if self.is_removed_on_drop {
            // What cannot be removed now is swept later.
            let _ = disk::remove(&self.folder);
        }
    }
}

/// [`Sandbox::caller_folder`](super::Sandbox::caller_folder) of this workspace's layer of that name.
pub fn caller_folder(options: &Options, name: &str) -> Result<PathBuf> {
    Ok(named_folder(&SandboxFolders::find(options)?, name)?.join(FOR_CALLER))
}

/// Removes this workspace's layer of that name, once no command is using it.
pub fn forget_layer(options: &Options, name: &str) -> Result<()> {
    let folder = named_folder(&SandboxFolders::find(options)?, name)?;
    let _lock = lock(&folder)?;
    disk::remove(&folder).with_context(|| format!("cannot remove {}", folder.display()))
}

fn named_folder(places: &SandboxFolders, name: &str) -> Result<PathBuf> {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "-_.".contains(character);
    ensure!(
        (1..=100).contains(&name.len()) && name.chars().all(is_plain),
        "a layer's name must be 1 to 100 letters, digits, dots, hyphens or underscores, and {name:?} is not"
    );
    Ok(places.cache.join("layers").join(format!("{NAMED}{name}-{}", disk::name_for(&places.workspace))))
}

fn lock(folder: &Path) -> io::Result<File> {
    loop {
        disk::make_private_folder(folder)?;
        let lock = match File::open(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            other => other?,
        };
        lock.lock()?;
        // Whoever held the lock may have removed the folder.
        if disk::look(folder).map(|found| found.ino()) == Some(lock.metadata()?.ino()) {
            return Ok(lock);
        }
    }
}

/// Removes the layers of processes that were killed, and the named layers and indexes that nobody uses.
fn sweep(cache: &Path) {
    for entry in disk::entries(&cache.join("layers")).chain(disk::entries(&cache.join("indexes"))) {
        let is_session = entry.file_name().to_string_lossy().starts_with("session-");
        let age = entry.metadata().and_then(|found| found.modified()).ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > if is_session { TIME_TO_LOCK } else { KEPT_UNUSED })
            && let Ok(lock) = File::open(entry.path())
            && lock.try_lock().is_ok()
        {
            let _ = disk::remove(&entry.path());
        }
    }
}
