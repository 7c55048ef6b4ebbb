//! A plan's text, written so that it stays text in another tool's file.

use countersign_core::text::{squeeze, visible};

use crate::native::escape_hidden;

/// One line with no hidden characters.
pub(super) fn line(text: &str) -> String {
    visible(&squeeze(text))
}

/// As [`line`], for the start of a list item, where a bracket would be a tick and a hash a heading.
pub(super) fn item(text: &str) -> String {
    let line = line(text);
    if line.starts_with(['[', '#', '-', '~', '☐', '☑', '☒']) || line.starts_with("```") {
        format!("\\{line}")
    } else {
        line
    }
}

pub(super) fn bullets<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    texts.into_iter().map(|text| format!("- {}\n", item(text))).collect()
}

/// Paragraphs, quoted if any line could be taken for a heading, a step or a field.
pub(super) fn block(text: &str) -> String {
    let text = visible(&text.trim().replace("\r\n", "\n").replace('\t', "    "));
    let is_plain = |line: &str| {
        line.is_empty()
            || (line.starts_with(char::is_alphabetic)
                && !line.contains([':', '：', '{', '<', '[', '◁'])
                && crate::markdown::label::label(line).is_none())
    };
    let margin = if text.lines().all(is_plain) { "" } else { "> " };
    text.lines().map(|line| format!("{margin}{line}").trim_end().to_owned() + "\n").collect()
}

/// A section, or nothing if it would be empty.
pub(super) fn section(heading: &str, body: &str) -> String {
    if body.trim().is_empty() { String::new() } else { format!("\n{heading}\n\n{}\n", body.trim_end()) }
}

/// Blocks with a blank line between them.
pub(super) fn joined(blocks: &[&str]) -> String {
    blocks.iter().filter(|block| !block.is_empty()).copied().collect::<Vec<_>>().join("\n")
}

/// Indented JSON that is safe to print.
pub(super) fn json_file(json: String) -> String {
    escape_hidden(&json) + "\n"
}
