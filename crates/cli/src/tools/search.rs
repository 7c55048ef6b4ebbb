//! Searching files for a pattern.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs::Encoding;
use grep_matcher::LineTerminator;
use grep_regex::RegexMatcherBuilder;
use grep_searcher::sinks::Lossy;
use grep_searcher::{BinaryDetection, SearcherBuilder};
use ignore::{DirEntry, WalkBuilder};

use super::disk;
use crate::interrupt;

const MAX_MATCHES: usize = 100;
const MAX_FILES: usize = 20_000;
const LINE_CHARACTERS: usize = 200;
const MAX_COMPILED_PATTERN_BYTES: usize = 10 << 20;

/// `may_read` is the gate's word on each file, since leave to search a folder is no leave to read its secrets.
pub(crate) fn search(
    workspace: &Path,
    start: &Path,
    pattern: &str,
    mut may_read: impl FnMut(&str) -> bool,
) -> Result<String> {
    let mut matcher = RegexMatcherBuilder::new();
    matcher.multi_line(true).crlf(true).size_limit(MAX_COMPILED_PATTERN_BYTES);
    let matcher = matcher.build(pattern).context("the pattern is not a regular expression")?;
    let mut searcher = SearcherBuilder::new();
    let mut searcher =
        searcher.line_terminator(LineTerminator::crlf()).binary_detection(BinaryDetection::quit(0)).build();
    start.metadata().context("cannot open that path")?;
    // Ignore files are not read: the gate has not passed them, and they may be above the workspace or link out of it.
    let mut walk = WalkBuilder::new(start);
    walk.standard_filters(false).follow_links(false).sort_by_file_name(Ord::cmp).filter_entry(is_searched);
    let files = walk.build().flatten().filter(|entry| !entry.path().is_dir());
    let (mut found, mut unread) = (Vec::new(), Vec::new());
    for (searched, file) in files.enumerate() {
        if searched >= MAX_FILES || interrupt::pending().is_some() {
            found.push(format!("… stopped after {searched} files; search a smaller folder"));
            break;
        }
        let name = file.path().strip_prefix(workspace).unwrap_or(file.path()).display().to_string();
        if !may_read(&name) {
            continue;
        }
        let Ok(bytes) = disk::bytes_of(file.path()) else {
            unread.push(name.into());
            continue;
        };
        let add_line = |number, line: &str| {
            found.push(format!("{name}:{number}: {}", shortened(line)));
            Ok(found.len() <= MAX_MATCHES)
        };
        searcher.search_slice(&matcher, &with_latin_1_decoded(&bytes), Lossy(add_line))?;
        if found.len() > MAX_MATCHES {
            found.truncate(MAX_MATCHES);
            found.push("… there are more; narrow the pattern or the folder".to_owned());
            break;
        }
    }
    if found.is_empty() {
        found.push("No line matches. Secrets, links, hidden folders and build output are not searched.".to_owned());
    }
    if !unread.is_empty() {
        found.push(format!("Not searched, as unreadable or larger than 8 MiB: {}", super::listed(&unread)));
    }
    Ok(found.join("\n"))
}

fn is_searched(entry: &DirEntry) -> bool {
    let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
    !entry.path_is_symlink() && (!is_folder || disk::is_worth_entering(&entry.file_name().to_string_lossy()))
}

/// A byte that is not UTF-8 is taken for Latin-1. The searcher itself decodes a file that has a byte order mark.
fn with_latin_1_decoded(bytes: &[u8]) -> Cow<'_, [u8]> {
    if Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok() {
        return bytes.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text.into_bytes().into()
}

fn shortened(line: &str) -> String {
    let mut characters = line.trim().chars();
    let start: String = characters.by_ref().take(LINE_CHARACTERS).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            disk::write(&folder.path().join(name), text).unwrap();
        }
        folder
    }

    #[test]
    fn only_files_of_the_workspace_that_the_gate_passes_are_read() {
        let names = ["outside/a", "in/.env", "in/.hidden/a", "in/.rc", "in/node_modules/a", "in/src/a", "in/.ignore"];
        let top = folder_with(&names.map(|name| (name, "a\n")));
        let workspace = top.path().join("in");
        symlink(top.path().join("outside"), workspace.join("folder-link")).unwrap();
        symlink(workspace.join(".env"), workspace.join("file-link")).unwrap();
        fs::write(workspace.join("binary"), "a\n\0").unwrap();
        let found = search(&workspace, &workspace, "a", |name| name != ".env").unwrap();
        assert_eq!(found, ".ignore:1: a\n.rc:1: a\nsrc/a:1: a");
        let hidden = workspace.join(".hidden");
        assert_eq!(search(&workspace, &hidden, "a", |_| true).unwrap(), ".hidden/a:1: a");
        assert!(search(&workspace, &workspace.join(".env"), "a", |_| false).unwrap().starts_with("No line matches"));
    }

    #[test]
    fn a_line_ends_at_either_kind_of_break() {
        let folder = folder_with(&[("a", "one\r\ntwo\nthree")]);
        let found = search(folder.path(), folder.path(), r"^\w+$", |_| true).unwrap();
        assert_eq!(found, "a:1: one\na:2: two\na:3: three");
    }

    #[test]
    fn a_long_result_is_cut_and_says_so() {
        let folder = folder_with(&[("a", &"x\n".repeat(500))]);
        let found = search(folder.path(), folder.path(), "x", |_| true).unwrap();
        assert!(found.ends_with("a:100: x\n… there are more; narrow the pattern or the folder"), "{found}");
    }
}
