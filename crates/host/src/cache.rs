//! Keeps the compiled component between runs. It is native code, so only what this user wrote is ever loaded.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write as _;
use std::path::Path;

use sha2::{Digest, Sha256};
use wasmtime::component::Component;
use wasmtime::{Engine, Result};

const PREFIX: &str = "countersign-";

/// A cache that cannot be used or trusted only costs time, so it is passed over.
pub(crate) fn compiled(engine: &Engine, wasm: &[u8], folder: Option<&Path>) -> Result<Component> {
    let Some((folder, user)) = folder.and_then(|folder| Some((folder, sole_owner(folder)?))) else {
        return Component::new(engine, wasm);
    };
    let mut settings = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut settings);
    let digest: String = Sha256::digest(wasm).iter().map(|byte| format!("{byte:02x}")).collect();
    let build = format!("{PREFIX}{digest}");
    let path = folder.join(format!("{build}-{:x}.cwasm", settings.finish()));
    if let Some(component) = load(engine, &path, user) {
        return Ok(component);
    }
    let component = Component::new(engine, wasm)?;
    let _ = store(&component, folder, &path, &build);
    Ok(component)
}

fn store(component: &Component, folder: &Path, path: &Path, build: &str) -> Result<()> {
    // Named like another build, so that one which a process leaves half written is removed later.
    let mut file = tempfile::Builder::new().prefix(PREFIX).suffix(".cwasm").tempfile_in(folder)?;
    file.write_all(&component.serialize()?)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    // Other builds would pile up, at megabytes each. This one may also be run with other settings.
    let is_other = |name: &str| name.starts_with(PREFIX) && name.ends_with(".cwasm") && !name.starts_with(build);
    let others = fs::read_dir(folder)?.flatten().filter(|entry| is_other(&entry.file_name().to_string_lossy()));
    Ok(others.map(|entry| entry.path()).try_for_each(fs::remove_file)?)
}

/// Makes the folder if need be, and gives this user's id if the folder is theirs alone.
#[cfg(unix)]
fn sole_owner(folder: &Path) -> Option<u32> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder).ok()?;
    let found = fs::symlink_metadata(folder).ok()?;
    // A file made here has our own user as its owner.
    let user = tempfile::tempfile_in(folder).ok()?.metadata().ok()?.uid();
    (found.is_dir() && found.mode() & 0o077 == 0 && found.uid() == user).then_some(user)
}

/// The file that is judged is the one that is mapped, since whoever can write to a folder above could swap ours.
#[cfg(unix)]
#[allow(unsafe_code)]
fn load(engine: &Engine, path: &Path, user: u32) -> Option<Component> {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::MetadataExt;
    let named = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?;
    let file = fs::File::open(path).ok()?;
    let found = file.metadata().ok()?;
    if (found.dev(), found.ino()) != (named.dev(), named.ino()) || found.uid() != user || found.mode() & 0o077 != 0 {
        return None;
    }
    // SAFETY: only this user can have written the file, and `store` puts files in place whole and never changes them.
    unsafe { Component::deserialize_file(engine, format!("/dev/fd/{}", file.as_raw_fd())) }.ok()
}

#[cfg(not(unix))]
fn sole_owner(_: &Path) -> Option<u32> {
    None
}

#[cfg(not(unix))]
fn load(_: &Engine, _: &Path, _: u32) -> Option<Component> {
    None
}
