//! Where a path really leads.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::files;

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

/// Whether a link on the way leads out of `top`, to a secret, or to Countersign's own files.
pub(crate) fn leads_out_of_bounds(top: &Path, path: &Path) -> bool {
    let Some(real) = path.canonicalize().ok().filter(|real| *real != normalised(path)) else { return false };
    let is_own = files::own_places(top).iter().any(|place| real.starts_with(place));
    is_own || real.strip_prefix(top).map_or(true, |inside| countersign_scope::is_secret(&inside.to_string_lossy()))
}

/// The first path that a line names, outright or by a glob, and that [`leads_out_of_bounds`]. The gate reads only the
/// line's text, so without a sandbox nothing else would notice. Each word is tried in every folder that a `cd` names.
pub(crate) fn named_out_of_bounds(workspace: &Path, line: &str) -> Option<PathBuf> {
    let whole = shlex::split(line).unwrap_or_else(|| line.split_whitespace().map(str::to_owned).collect());
    // An operator needs no space around it, and an option may carry a path.
    let parts = whole.iter().flat_map(|word| word.split(|c| "|&;<>()=".contains(c)));
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    let mut folders = BTreeSet::from([workspace.to_owned()]);
    for (_, entered) in parts.iter().zip(parts.iter().skip(1)).filter(|(word, _)| matches!(**word, "cd" | "-C")) {
        let inner = folders.iter().map(|folder| normalised(&folder.join(entered))).filter(|folder| folder.is_dir());
        folders.extend(inner.collect::<Vec<_>>());
    }
    let words: BTreeSet<_> = whole.iter().map(String::as_str).chain(parts).collect();
    let mut paths = folders.iter().flat_map(|folder| words.iter().flat_map(|word| expanded(folder, word)));
    paths.find(|path| path.starts_with(workspace) && leads_out_of_bounds(workspace, path))
}

fn expanded(folder: &Path, word: &str) -> Vec<PathBuf> {
    // Unless told otherwise, bash takes `**` as `*`.
    let pattern = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(word.replace("**", "*"));
    let matches = glob::glob(&pattern.to_string_lossy().replace("[^", "[!")).into_iter().flatten().flatten();
    let names_hidden = word.starts_with('.') || word.contains("/.");
    let is_hidden = |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
    matches.filter(|path| names_hidden || !is_hidden(path)).chain([folder.join(word)]).collect()
}

/// The path as the gate read it. Left in, a `..` would have the folders before it made.
pub(crate) fn normalised(path: &Path) -> PathBuf {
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
