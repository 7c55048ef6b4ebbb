//! What each folder of the workspace holds, kept between commands and processes so that only changed folders are read.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::fs::{AtFlags, FileType, StatxFlags};
use serde::{Deserialize, Serialize};

use super::disk::{self, Moment};
use super::places::SandboxFolders;

/// Changes with this file's format, and with the program, whose list of secret names may have grown.
const FORMAT: &str = concat!("2 ", env!("CARGO_PKG_VERSION"));
const SKIPPED_NAMES: [&str; 3] = [".git", "node_modules", "site-packages"];
/// Skipped if they have a mark. A mark alone will not do, since an agent could add one to a folder that has secrets.
const OUTPUT_NAMES: [&str; 5] = [".nox", ".tox", ".venv", "target", "venv"];
/// A folder with one of these is a cache or a virtual environment.
pub(super) const OUTPUT_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Index {
    format: String,
    /// By their paths in the workspace, as bytes. In order, so that they are read back and searched quickly.
    folders: Vec<(Vec<u8>, Folder)>,
}

#[derive(Default, Serialize, Deserialize)]
struct Folder {
    /// None if it changed so lately that another change could get the same time.
    stamp: Option<Stamp>,
    /// Of everything in it, each followed by `/`.
    names: String,
    secrets: Vec<Vec<u8>>,
    has_git: bool,
}

/// All that a sandbox's layout takes from the index.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Findings {
    pub(super) secrets: Vec<PathBuf>,
    /// The folders that have a `.git`.
    pub(super) repositories: Vec<PathBuf>,
}

/// A folder's inode and the time of its last change.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Stamp(u64, Moment);

impl Index {
    /// One that is missing or damaged is made again.
    pub(super) fn load(places: &SandboxFolders) -> Self {
        let stored = fs::read(file(places)).ok().and_then(|bytes| postcard::from_bytes::<Self>(&bytes).ok());
        stored
            .filter(|index| index.format == FORMAT && !index.folders.is_empty())
            .unwrap_or_else(|| Self { format: FORMAT.to_owned(), folders: vec![Default::default()] })
    }

    pub(super) fn refresh(&mut self, places: &SandboxFolders) -> Result<()> {
        let root = File::open(&places.workspace)?;
        let mut changed = self.changed(&root);
        if changed.is_empty() {
            return Ok(());
        }
        // Worked on as a copy, so that a failure leaves nothing that looks up to date.
        let mut folders: BTreeMap<_, _> =
            std::mem::replace(&mut self.folders, vec![Default::default()]).into_iter().collect();
        changed.reverse();
        while let Some(path) = changed.pop() {
            if !folders.contains_key(&path) {
                continue;
            }
            let (folder, inside) = read_folder(&root, places, as_path(&path))
                .with_context(|| format!("cannot read {}", places.workspace.join(as_path(&path)).display()))?;
            forget_others(&mut folders, &path, &inside);
            for child in inside {
                folders.entry(child).or_insert_with_key(|child| {
                    changed.push(child.clone());
                    Folder::default()
                });
            }
            folders.insert(path, folder);
        }
        self.folders = folders.into_iter().collect();
        self.save(places)
    }

    pub(super) fn findings(&self) -> Findings {
        let mut findings = Findings::default();
        for (path, folder) in &self.folders {
            findings.secrets.extend(folder.secrets.iter().map(|name| as_path(path).join(as_path(name))));
            if folder.has_git {
                findings.repositories.push(as_path(path).to_owned());
            }
        }
        findings
    }

    /// Whether something had this path at the last refresh. False in the folders that are skipped.
    pub(super) fn had(&self, path: &Path) -> bool {
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return false };
        let found = self.folders.binary_search_by(|(known, _)| known.as_slice().cmp(parent.as_os_str().as_bytes()));
        let folder = found.ok().and_then(|at| self.folders.get(at));
        folder.is_some_and(|(_, folder)| folder.names.split('/').any(|known| known == name))
    }

    /// With each folder before those inside it.
    fn changed(&self, root: &File) -> Vec<Vec<u8>> {
        let has_changed =
            |(path, folder): &&(Vec<u8>, Folder)| folder.stamp.is_none() || folder.stamp != stamp(root, as_path(path));
        self.folders.iter().filter(has_changed).map(|(path, _)| path.clone()).collect()
    }

    fn save(&self, places: &SandboxFolders) -> Result<()> {
        let folder = places.cache.join("indexes");
        disk::make_private_folder(&folder)?;
        let mut new = tempfile::NamedTempFile::new_in(&folder)?;
        new.write_all(&postcard::to_allocvec(self)?)?;
        // Renaming over a file makes ext4 write the new one out first, which a cache does not need.
        let _ = fs::remove_file(file(places));
        new.persist(file(places))?;
        Ok(())
    }
}

fn file(places: &SandboxFolders) -> PathBuf {
    places.cache.join("indexes").join(disk::name_for(&places.workspace))
}

fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

fn stamp(root: &File, path: &Path) -> Option<Stamp> {
    let wanted = StatxFlags::TYPE | StatxFlags::INO | StatxFlags::CTIME;
    let found = rustix::fs::statx(root, path, AtFlags::SYMLINK_NOFOLLOW | AtFlags::EMPTY_PATH, wanted).ok()?;
    let changed = Moment(found.stx_ctime.tv_sec, found.stx_ctime.tv_nsec.into());
    (FileType::from_raw_mode(found.stx_mode.into()) == FileType::Directory).then_some(Stamp(found.stx_ino, changed))
}

fn is_settled(Stamp(_, changed): &Stamp) -> bool {
    // Some file systems keep only whole seconds, or every other one.
    let tick = if changed.1 == 0 { Duration::from_secs(2) } else { Duration::from_millis(20) };
    changed.time().elapsed().is_ok_and(|age| age > tick)
}

/// The folder, and the paths of the folders in it that are to be read too, in order.
fn read_folder(root: &File, places: &SandboxFolders, path: &Path) -> io::Result<(Folder, Vec<Vec<u8>>)> {
    let mut folder = Folder { stamp: stamp(root, path).filter(is_settled), ..Folder::default() };
    let entries = match fs::read_dir(places.workspace.join(path)) {
        Err(error)
            if [ErrorKind::NotFound, ErrorKind::NotADirectory, ErrorKind::PermissionDenied].contains(&error.kind()) =>
        {
            return Ok((folder, Vec::new()));
        }
        other => other?.collect::<io::Result<Vec<_>>>()?,
    };
    let is_secret_folder = countersign_scope::is_secret(&path.to_string_lossy());
    let is_marked = entries.iter().any(|entry| OUTPUT_MARKS.iter().any(|mark| entry.file_name() == *mark));
    // A virtual environment may be called `.env`.
    if is_marked && (is_secret_folder || OUTPUT_NAMES.iter().any(|name| path.ends_with(name))) {
        return Ok((folder, Vec::new()));
    }
    let mut inside = Vec::new();
    for entry in entries {
        let name = entry.file_name();
        let text = name.to_string_lossy();
        folder.names.extend([&text, "/"]);
        folder.has_git |= name == ".git";
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            if !SKIPPED_NAMES.contains(&text.as_ref()) {
                inside.push(path.join(&name).as_os_str().as_bytes().to_owned());
            }
        } else if is_secret_folder || countersign_scope::is_secret(&text) {
            folder.secrets.push(name.as_bytes().to_owned());
        }
    }
    inside.sort();
    Ok((folder, inside))
}

/// Removes what is known below `path`, except at or below the folders `inside`.
fn forget_others(folders: &mut BTreeMap<Vec<u8>, Folder>, path: &[u8], inside: &[Vec<u8>]) {
    let prefix = if path.is_empty() { Vec::new() } else { [path, b"/"].concat() };
    let is_gone = |known: &&Vec<u8>| {
        let end =
            known.iter().skip(prefix.len()).position(|byte| *byte == b'/').map_or(known.len(), |at| prefix.len() + at);
        let child = known.get(..end).unwrap_or_default();
        !known.is_empty() && inside.binary_search_by(|kept| kept.as_slice().cmp(child)).is_err()
    };
    let below = folders.range(prefix.clone()..).map(|(known, _)| known).take_while(|known| known.starts_with(&prefix));
    for gone in below.filter(is_gone).cloned().collect::<Vec<_>>() {
        folders.remove(&gone);
    }
}
