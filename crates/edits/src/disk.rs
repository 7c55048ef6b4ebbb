//! Reading and writing single files, without following links.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use crate::change::{self, Version};

/// What is at the path now. Nothing is there if a link or a file is on the way to it.
pub(crate) fn version(workspace: &Path, path: &str) -> Result<Version> {
    let read = || {
        let full = workspace.join(path);
        Ok::<_, io::Error>(match metadata(workspace, path)? {
            None => Version::Absent,
            Some(found) if found.is_dir() => Version::Absent,
            Some(found) if found.is_symlink() => Version::Link(fs::read_link(full)?),
            Some(found) if found.is_file() => Version::File { digest: digest_of_file(&full)?, mode: mode(&found) },
            Some(_) => Version::Special,
        })
    };
    read().with_context(|| format!("cannot read {path}"))
}

pub(crate) fn metadata(workspace: &Path, path: &str) -> io::Result<Option<Metadata>> {
    let look = |path: &str| match workspace.join(path).symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    };
    for parent in change::parents(path).rev() {
        if !look(parent)?.is_some_and(|found| found.is_dir()) {
            return Ok(None);
        }
    }
    look(path)
}

pub(crate) fn is_folder(workspace: &Path, path: &str) -> bool {
    metadata(workspace, path).is_ok_and(|found| found.is_some_and(|found| found.is_dir()))
}

pub(crate) fn digest_of(bytes: &[u8]) -> String {
    hexadecimal(&Sha256::digest(bytes))
}

pub(crate) fn digest_of_file(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), Vec::new());
    while Read::by_ref(&mut file).take(1 << 16).read_to_end(&mut buffer)? > 0 {
        hasher.update(&buffer);
        buffer.clear();
    }
    Ok(hexadecimal(&hasher.finalize()))
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn make_private_folder(folder: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).with_context(|| format!("cannot make {}", folder.display()))
}

/// Writes a file whole or not at all, so that it outlasts a power cut.
pub(crate) fn write_durably(path: &Path, content: &[u8]) -> Result<()> {
    let write = || {
        let fresh = path.with_extension("new");
        let mut file = File::create(&fresh)?;
        file.write_all(content)?;
        file.sync_data()?;
        fs::rename(fresh, path)
    };
    write().with_context(|| format!("cannot write {}", path.display()))?;
    path.parent().into_iter().for_each(sync_folder);
    Ok(())
}

/// Not every file system can do this, and only a power cut would show it.
pub(crate) fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Removes a folder and all in it, or a file or link that has taken its place.
pub(crate) fn remove_all(path: &Path) -> Result<()> {
    let removed = match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        _ => fs::remove_file(path),
    };
    removed.with_context(|| format!("cannot remove {}", path.display()))
}

/// Set-user-id and similar bits are left out, so that they are never applied.
#[cfg(unix)]
pub(crate) fn mode(metadata: &Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o777
}

#[cfg(unix)]
pub(crate) fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(unix)]
pub(crate) fn make_link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

#[cfg(not(unix))]
pub(crate) fn mode(metadata: &Metadata) -> u32 {
    if metadata.permissions().readonly() { 0o444 } else { 0o644 }
}

#[cfg(not(unix))]
pub(crate) fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}

#[cfg(not(unix))]
pub(crate) fn make_link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_file(target, path)
}
