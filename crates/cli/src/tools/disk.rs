//! Listing, reading and writing files.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use countersign_edits::{Edits, FileDiff};
use sha2::{Digest, Sha256};

use crate::files::{self, Readers, Replacement};

const MAX_FILE_BYTES: u64 = 8 << 20;
const LISTED_FILES: usize = 200;
/// How much of a file one read shows.
const PAGE_BYTES: usize = 16_000;
const COMPACT_PAGE_BYTES: usize = 2_500;
/// Folders that are named but not entered.
const BULKY: [&str; 5] = [".git", "node_modules", "target", "dist", "__pycache__"];

pub(crate) fn digest(path: &Path) -> Result<String> {
    Ok(digest_of(&text_of(path)?))
}

pub(super) fn list(folder: &Path) -> Result<String> {
    let mut names = Vec::new();
    for (name, enters) in names_in(folder)? {
        let inner = if enters { names_in(&folder.join(&name)).unwrap_or_default() } else { Vec::new() };
        names.extend([name.clone()].into_iter().chain(inner.into_iter().map(|(inner, _)| format!("{name}{inner}"))));
    }
    // What is left out should be the deeper level, which another call can list.
    names.sort_by_key(|name| name.trim_end_matches('/').contains('/'));
    let more = names.len().saturating_sub(LISTED_FILES);
    names.truncate(LISTED_FILES);
    names.sort();
    if more > 0 {
        names.push(format!("… and {more} more; list a folder to see them"));
    }
    Ok(if names.is_empty() { "The folder is empty.".to_owned() } else { names.join("\n") })
}

/// Each name, with a slash after a folder's, and whether that folder is worth entering.
fn names_in(folder: &Path) -> Result<Vec<(String, bool)>> {
    let named = |entry: fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        let enters = is_folder && is_worth_entering(&name);
        (if is_folder { name + "/" } else { name }, enters)
    };
    Ok(fs::read_dir(folder).context("cannot list that folder")?.flatten().map(named).collect())
}

pub(super) fn is_worth_entering(folder_name: &str) -> bool {
    !folder_name.starts_with('.') && !BULKY.contains(&folder_name)
}

/// A page of the file, and the digest of all of it.
pub(super) fn read(path: &Path, from_line: u64, compact: bool) -> Result<(String, String)> {
    let text = text_of(path)?;
    let mut shown = String::new();
    for (number, line) in (1..).zip(text.split_inclusive('\n')).skip_while(|(number, _)| *number < from_line) {
        if shown.len() >= if compact { COMPACT_PAGE_BYTES } else { PAGE_BYTES } {
            shown += &format!("… the file goes on; read from_line {number} for more");
            break;
        }
        shown += line;
    }
    Ok((shown, digest_of(&text)))
}

/// Writes through the session's record, so that the change has a diff and can be undone.
pub(super) fn write_recorded(edits: &Edits, workspace: &Path, path: &Path, content: &str) -> Result<Vec<FileDiff>> {
    // The record is of the workspace alone, and the person may allow a single write outside it.
    let Ok(inside) = path.strip_prefix(workspace) else { return write(path, content).map(|()| Vec::new()) };
    ensure!(fs::symlink_metadata(path).ok().is_none_or(is_writable), "that is not a writable file");
    let Some(held) = edits.hold_content(inside, content.as_bytes())? else { return Ok(Vec::new()) };
    edits.apply(&held.id)?;
    Ok(edits.diff(&held.id).unwrap_or_default())
}

/// The file is either as it was or as written, never half of each.
pub(crate) fn write(path: &Path, content: &str) -> Result<()> {
    files::make_folder_of(path)?;
    ensure!(fs::metadata(path).ok().is_none_or(is_writable), "that is not a writable file");
    let replacement = Replacement::prepare(path, content.as_bytes(), Readers::SameOrUsual);
    replacement.context("cannot write in its folder")?.commit().context("cannot write the file")
}

fn is_writable(found: fs::Metadata) -> bool {
    found.is_file() && !found.permissions().readonly()
}

/// The file's text after the replacement.
pub(super) fn edited(path: &Path, old: &str, new: &str) -> Result<String> {
    let text = text_of(path)?;
    ensure!(!old.is_empty(), "old is empty; give the text to replace, or use write_file");
    // A model writes plain line breaks, whatever the file has.
    let as_in_file = |part: &str| {
        if text.contains("\r\n") && !text.contains(old) { part.replace('\n', "\r\n") } else { part.to_owned() }
    };
    let (old, new) = if !old.contains('\n') && text.contains("\r\n") {
        (old.to_owned(), new.replace("\r\n", "\n").replace('\n', "\r\n"))
    } else {
        (as_in_file(old), as_in_file(new))
    };
    match text.matches(&old).count() {
        1 => Ok(text.replacen(&old, &new, 1)),
        0 => bail!("the old text is not in the file; read it again and copy the text exactly"),
        count => bail!("the old text is in the file {count} times; give more of its surroundings"),
    }
}

fn text_of(path: &Path) -> Result<String> {
    String::from_utf8(bytes_of(path)?).ok().context("cannot read the file as UTF-8 text")
}

pub(super) fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    let found = fs::metadata(path).context("cannot open the file")?;
    ensure!(found.is_file(), "that is not a file");
    ensure!(found.len() <= MAX_FILE_BYTES, "the file is larger than 8 MiB; look at parts of it with the shell");
    fs::read(path).context("cannot read the file")
}

fn digest_of(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}
