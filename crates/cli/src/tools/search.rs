//! Searching files for a pattern.

use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8};
use regex_lite::Regex;

use super::disk;
use crate::interrupt;

const MAX_MATCHES: usize = 100;
const MAX_FILES: usize = 20_000;
const LINE_CHARACTERS: usize = 200;

/// `may_read` is the gate's word on each file, since leave to search a folder is no leave to read its secrets.
pub(crate) fn search(
    workspace: &Path,
    start: &Path,
    pattern: &str,
    mut may_read: impl FnMut(&str) -> bool,
) -> Result<String> {
    let pattern = Regex::new(pattern).context("the pattern is not a regular expression")?;
    let mut places = vec![(start.to_owned(), start.metadata().context("cannot open that path")?.is_dir())];
    let (mut found, mut unread, mut searched) = (Vec::new(), Vec::new(), 0);
    while let Some((place, is_folder)) = places.pop() {
        if searched >= MAX_FILES || interrupt::pending().is_some() {
            found.push(format!("… stopped after {searched} files; search a smaller folder"));
            break;
        }
        if is_folder {
            let mut names = disk::names_in(&place).unwrap_or_default();
            names.sort();
            let wanted = names.into_iter().rev().filter(|(name, enters)| *enters || !name.ends_with('/'));
            places
                .extend(wanted.map(|(name, enters)| (place.join(name), enters)).filter(|(path, _)| !path.is_symlink()));
            continue;
        }
        searched += 1;
        let name = place.strip_prefix(workspace).unwrap_or(&place).display().to_string();
        if !may_read(&name) {
            continue;
        }
        let Ok(text) = disk::bytes_of(&place).map(|bytes| searchable(&bytes)) else {
            unread.push(name.into());
            continue;
        };
        let matching = (1..).zip(text.lines()).filter(|(_, line)| pattern.is_match(line)).take(MAX_MATCHES + 1);
        found.extend(matching.map(|(number, line)| format!("{name}:{number}: {}", shortened(line))));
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

/// A byte that is not UTF-8 is taken for Latin-1, unless the file is binary, which has no lines.
fn searchable(bytes: &[u8]) -> String {
    if let Some((encoding, _)) = Encoding::for_bom(bytes).filter(|(encoding, _)| *encoding != UTF_8) {
        return encoding.decode(bytes).0.into_owned();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    if text.len() != bytes.len() && bytes.contains(&0) { String::new() } else { text }
}

fn shortened(line: &str) -> String {
    let mut characters = line.trim().chars();
    let start: String = characters.by_ref().take(LINE_CHARACTERS).collect();
    if characters.next().is_some() { start + "…" } else { start }
}
