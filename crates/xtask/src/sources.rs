//! Cargo builds from a copy of the checkout, kept in the build cache.
//!
//! It goes by file times and paths, so it would rebuild everything in a fresh clone, and could take one checkout's
//! build for another's. In the copy, paths never change, and a file's time changes only with its content.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use anyhow::{Context, Result};

const UNCOPIED: [&str; 5] = [".git", "dist", "mutants.out", "node_modules", "target"];

/// Brings the copy up to date. No other `./dev` can change it until the returned lock is dropped.
pub(crate) fn take(checkout: &Path, copy: &Path) -> Result<File> {
    let lock = File::create(copy.with_extension("lock"))?;
    match lock.try_lock() {
        Err(TryLockError::WouldBlock) => {
            eprintln!("Waiting for another ./dev that uses the same build cache");
            lock.lock()?;
        }
        taken => taken?,
    }
    mirror(checkout, copy, &|path| {
        copy.starts_with(path) || UNCOPIED.iter().any(|name| path == checkout.join(name)) || path.is_symlink()
    })
    .with_context(|| format!("cannot copy the sources to {}", copy.display()))?;
    Ok(lock)
}

/// Makes `to` hold what `from` holds, and writes only the files that differ.
pub(crate) fn mirror(from: &Path, to: &Path, left_out: &dyn Fn(&Path) -> bool) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(to)? {
        let copy = entry?.path();
        let original = from.join(copy.strip_prefix(to)?);
        if copy.is_dir() && !original.is_dir() {
            fs::remove_dir_all(copy)?;
        } else if !copy.is_dir() && !original.is_file() {
            fs::remove_file(copy)?;
        }
    }
    for entry in fs::read_dir(from)? {
        let original = entry?.path();
        let copy = to.join(original.strip_prefix(from)?);
        if left_out(&original) {
            continue;
        }
        if original.is_dir() {
            mirror(&original, &copy, left_out)?;
        } else if original.is_file() {
            write_if_changed(&copy, &fs::read(&original)?)?;
        }
    }
    Ok(())
}

/// An unchanged file keeps its time, and so rebuilds nothing.
pub(crate) fn write_if_changed(path: &Path, content: &[u8]) -> Result<()> {
    if fs::read(path).ok().as_deref() != Some(content) {
        fs::write(path, content)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn only_what_differs_between_two_checkouts_looks_new() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let copy = folder.path().join("sources");
        let age = |path: &Path| File::options().write(true).open(path)?.set_modified(SystemTime::UNIX_EPOCH);
        let is_old = |name: &str| anyhow::Ok(fs::metadata(copy.join(name))?.modified()? == SystemTime::UNIX_EPOCH);
        let check_out = |name: &str, files: [(&str, &str); 3]| {
            let checkout = folder.path().join(name);
            for (path, text) in files {
                let path = checkout.join(path);
                fs::create_dir_all(path.parent().context("no folder")?)?;
                fs::write(&path, text)?;
                age(&path)?;
            }
            take(&checkout, &copy).map(drop)
        };

        check_out("first", [("src/same.rs", "1"), ("src/changed.rs", "2"), ("gone/file.rs", "3")])?;
        age(&copy.join("src/same.rs"))?;
        age(&copy.join("src/changed.rs"))?;
        check_out("second", [("src/same.rs", "1"), ("src/changed.rs", "4"), ("dist/built", "5")])?;

        assert!(is_old("src/same.rs")? && !is_old("src/changed.rs")?);
        assert_eq!(fs::read_to_string(copy.join("src/changed.rs"))?, "4");
        assert!(!copy.join("gone").exists() && !copy.join("dist").exists());
        Ok(())
    }
}
