//! Where a path really leads.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};

/// The path as given if no link is on the way. Otherwise its real place, relative to the workspace if it is inside.
/// The file need not exist.
pub(crate) fn resolve(workspace: &Path, path: &str) -> Result<String> {
    let mut real = PathBuf::new();
    let mut passed_a_link = false;
    for part in workspace.join(path).components() {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(part);
        if real.is_symlink() {
            passed_a_link = true;
            real = real.canonicalize().with_context(|| format!("{path} goes through a link that leads nowhere"))?;
        }
    }
    if !passed_a_link {
        return Ok(path.to_owned());
    }
    match real.strip_prefix(workspace).unwrap_or(&real).to_str() {
        Some("") => Ok(".".to_owned()),
        Some(text) => Ok(text.to_owned()),
        None => bail!("{path} leads to a name that is not valid Unicode"),
    }
}

/// The path as the gate read it. Left in, a `..` would have the folders before it made.
pub(super) fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}
