//! Changes to files, as diffs.

use countersign_edits::{ChangeKind, FileDiff};

use super::sheet::Sheet;

/// After `max_lines` lines of hunks, files are only named.
pub(crate) fn file_diffs(diffs: &[FileDiff], max_lines: Option<usize>) -> String {
    let max_lines = max_lines.unwrap_or(usize::MAX);
    let (mut sheet, mut room, mut left_out) = (Sheet::default(), max_lines, 0);
    let (mut named, shown) = (0, diffs.iter().filter(|diff| !diff.ignored && !diff.in_git_folder));
    for diff in shown.clone().take(max_lines) {
        let marker = match diff.kind {
            ChangeKind::Added => "  added    ",
            ChangeKind::Modified => "  changed  ",
            ChangeKind::Deleted => "  deleted  ",
        };
        let note = diff.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
        sheet.item(marker, &format!("{}{note}", diff.path));
        let hunks: String = diff.hunks.split_inclusive('\n').take(room).collect();
        sheet.hunks("    ", &hunks);
        left_out += diff.hunks.lines().count().saturating_sub(room);
        room -= hunks.lines().count();
        named += 1;
    }
    let count = |wanted: fn(&FileDiff) -> bool| diffs.iter().filter(|diff| wanted(diff)).count();
    let others = [
        ("  …        ", left_out, "line", "of the diff left out; `countersign changes` shows all"),
        ("  …        ", shown.count() - named, "file", "more"),
        ("  changed  ", count(|diff| diff.in_git_folder), "file", "in .git"),
        ("  changed  ", count(|diff| diff.ignored && !diff.in_git_folder), "file", "that git ignores"),
    ];
    for (marker, count, noun, rest) in others.into_iter().filter(|(_, count, ..)| *count > 0) {
        sheet.item(marker, &format!("{} {rest}", counted(count, noun)));
    }
    sheet.text()
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
