//! Keeps the compiled component between runs.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write as _;
use std::path::Path;

use anyhow::Result;
use sha2::{Digest, Sha256};
use wasmtime::Engine;
use wasmtime::component::Component;

/// A cache that cannot be used or trusted only costs time, so it is passed over.
pub(crate) fn compiled(engine: &Engine, wasm: &[u8], folder: Option<&Path>) -> Result<Component> {
    let Some(folder) = folder.filter(|folder| is_private(folder)) else { return Ok(Component::new(engine, wasm)?) };
    let mut settings = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut settings);
    let digest: String = Sha256::digest(wasm).iter().map(|byte| format!("{byte:02x}")).collect();
    let path = folder.join(format!("{digest}-{:x}.cwasm", settings.finish()));
    // SAFETY: the file is native code. Only this user can write to the folder, and `store` puts files there whole.
    #[allow(unsafe_code)]
    if let Ok(component) = unsafe { Component::deserialize_file(engine, &path) } {
        return Ok(component);
    }
    let component = Component::new(engine, wasm)?;
    let _ = store(&component, folder, &path);
    Ok(component)
}

fn store(component: &Component, folder: &Path, path: &Path) -> Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&component.serialize()?)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    // Other builds would pile up, at megabytes each.
    let others = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    Ok(others.filter(|other| other != path && other.extension() == path.extension()).try_for_each(fs::remove_file)?)
}

/// Makes the folder if need be, and says whether it is this user's alone.
#[cfg(unix)]
fn is_private(folder: &Path) -> bool {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    let check = || {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let found = fs::symlink_metadata(folder)?;
        // A file made here has our own user as its owner.
        let user = tempfile::tempfile_in(folder)?.metadata()?.uid();
        std::io::Result::Ok(found.is_dir() && found.mode() & 0o077 == 0 && found.uid() == user)
    };
    check().unwrap_or(false)
}

#[cfg(not(unix))]
fn is_private(_: &Path) -> bool {
    false
}
