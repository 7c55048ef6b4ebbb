//! A session's record: a folder for each set of changes, with its list and the files' contents by digest.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::change::{Change, Version};
use crate::disk;

const CHANGES: &str = "changes.json";
const APPLIED: &str = "applied.json";
/// Beside the sets, so that they need not be counted for each new one.
const NEXT_NUMBER: &str = "next.json";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ChangeSet {
    folder: PathBuf,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Applied {
    /// A set that was applied later has a higher one.
    pub(crate) number: usize,
    pub(crate) is_undo: bool,
}

/// The number for the next set that is applied. Call it with the workspace's lock held.
pub(crate) fn take_number(record: &Path) -> Result<usize> {
    let path = record.join(NEXT_NUMBER);
    let read = || anyhow::Ok(if path.exists() { serde_json::from_slice(&fs::read(&path)?)? } else { 0 });
    let number: usize = read().with_context(|| format!("cannot read {}", path.display()))?;
    disk::write_durably(&path, &serde_json::to_vec(&number.saturating_add(1))?)?;
    Ok(number)
}

impl ChangeSet {
    pub(crate) fn create(record: &Path) -> Result<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        // An id is never used twice, so that leave for one set cannot apply another.
        let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
        let id = format!("{time:x}-{:x}-{:x}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed));
        let folder = std::path::absolute(record.join(id))?;
        disk::make_private_folder(&folder)?;
        Ok(Self { folder })
    }

    pub(crate) fn find(record: &Path, id: &str) -> Result<Self> {
        let folder = std::path::absolute(record.join(id))?;
        ensure!(
            id.chars().all(|c| c.is_ascii_hexdigit() || c == '-') && folder.join(CHANGES).is_file(),
            "those changes are no longer held; run the command again"
        );
        Ok(Self { folder })
    }

    pub(crate) fn all(record: &Path) -> Result<Vec<Self>> {
        let entries = match fs::read_dir(record) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            other => other.with_context(|| format!("cannot read {}", record.display()))?,
        };
        let paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        Ok(paths.into_iter().filter(|path| path.is_dir()).map(|folder| Self { folder }).collect())
    }

    pub(crate) fn id(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn remove(self) -> Result<()> {
        disk::remove_all(&self.folder)
    }

    pub(crate) fn content(&self, digest: &str) -> PathBuf {
        self.folder.join(digest)
    }

    pub(crate) fn take_file(&self, source: &Path) -> Result<Version> {
        let found = source.symlink_metadata()?;
        ensure!(found.is_file(), "it is not an ordinary file");
        let mode = disk::mode(&found);
        if mode & 0o400 == 0 {
            disk::set_mode(source, mode | 0o400)?;
        }
        let digest = disk::digest_of_file(source)?;
        let kept = self.content(&digest);
        // It is copied, so that nothing that still has it open or has another name for it can change it later.
        if !kept.exists() {
            fs::copy(source, kept)?;
        }
        fs::remove_file(source)?;
        Ok(Version::File { digest, mode })
    }

    /// With no mode, it gets the one that the user's new files get.
    pub(crate) fn add_content(&self, content: &[u8], mode: Option<u32>) -> Result<Version> {
        let digest = disk::digest_of(content);
        let kept = self.content(&digest);
        fs::write(&kept, content).with_context(|| format!("cannot write {}", kept.display()))?;
        Ok(Version::File { digest, mode: mode.unwrap_or(disk::mode(&kept.metadata()?)) })
    }

    pub(crate) fn copy_content(&self, source: &Path, digest: &str) -> Result<()> {
        let kept = self.content(digest);
        if !kept.exists() {
            let fresh = kept.with_extension("new");
            disk::remove_all(&fresh)?;
            fs::copy(source, &fresh)?;
            ensure!(disk::digest_of_file(&fresh)? == digest, "it has changed in the meantime");
            fs::rename(fresh, kept)?;
        }
        Ok(())
    }

    /// Keeps what the files hold now, for rolling back, diffs and undo.
    pub(crate) fn keep_earlier_contents(&self, workspace: &Path, changes: &[Change]) -> Result<()> {
        for change in changes {
            let Some(digest) = change.before.digest() else { continue };
            let keep = || {
                self.copy_content(&workspace.join(&change.path), digest)?;
                if !change.ignored {
                    File::open(self.content(digest))?.sync_data()?;
                }
                anyhow::Ok(())
            };
            keep().with_context(|| format!("cannot keep a copy of {}", change.path))?;
        }
        Ok(())
    }

    pub(crate) fn write_changes(&self, changes: &[Change]) -> Result<()> {
        disk::write_durably(&self.folder.join(CHANGES), &serde_json::to_vec(changes)?)
    }

    pub(crate) fn changes(&self) -> Result<Vec<Change>> {
        self.read(CHANGES)
    }

    pub(crate) fn exists(&self) -> bool {
        self.folder.join(CHANGES).exists()
    }

    pub(crate) fn is_applied(&self) -> bool {
        self.folder.join(APPLIED).exists()
    }

    pub(crate) fn applied(&self) -> Result<Applied> {
        self.read(APPLIED)
    }

    pub(crate) fn mark_applied(&self, applied: Applied) -> Result<()> {
        disk::write_durably(&self.folder.join(APPLIED), &serde_json::to_vec(&applied)?)
    }

    fn read<T: serde::de::DeserializeOwned>(&self, name: &str) -> Result<T> {
        let path = self.folder.join(name);
        let read = || anyhow::Ok(serde_json::from_slice(&fs::read(&path)?)?);
        read().with_context(|| format!("cannot read {}", path.display()))
    }
}
