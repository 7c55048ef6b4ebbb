//! Names this build of the core, so that it trusts no checkpoint that another one wrote: see `session/replay.rs`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

/// The code that the state of a session depends on.
const SOURCES: [&str; 2] = ["src", "../scope/src"];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for folder in SOURCES {
        println!("cargo::rerun-if-changed={folder}");
        hash_contents(Path::new(folder), &mut hasher)?;
    }
    println!("cargo::rustc-env=COUNTERSIGN_CORE_BUILD={:016x}", hasher.finish());
    Ok(())
}

fn hash_contents(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        return fs::read(path).map(|content| content.hash(hasher));
    }
    let mut inside = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    inside.sort();
    inside.iter().try_for_each(|path| hash_contents(path, hasher))
}
