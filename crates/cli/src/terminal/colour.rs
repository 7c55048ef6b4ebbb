//! Colour, added to text whose hidden characters are already written out. It goes by how a line starts, so it can carry no meaning of its own.

use std::io::IsTerminal;

/// Stands before each line of a diff.
pub(crate) const DIFF_MARGIN: &str = "│";

const BOLD: &str = "1";
const DIM: &str = "2";
const RED: &str = "31";
const GREEN: &str = "32";
const YELLOW: &str = "33";
const CYAN: &str = "36";

pub(super) fn is_wanted(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && super::is_capable() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub(super) fn painted(text: &str) -> String {
    let paint =
        |line: &str| colour_of(line).map_or_else(|| line.to_owned(), |code| format!("\x1b[{code}m{line}\x1b[0m"));
    text.split('\n').map(paint).collect::<Vec<_>>().join("\n")
}

fn colour_of(line: &str) -> Option<&'static str> {
    if let Some(diff) = line.trim_start().strip_prefix(DIFF_MARGIN) {
        return match diff.chars().next()? {
            '+' => Some(GREEN),
            '-' => Some(RED),
            '@' => Some(CYAN),
            _ => None,
        };
    }
    let Some(indented) = line.strip_prefix("  ") else { return (!line.is_empty()).then_some(BOLD) };
    let starts = |words: &[&str]| words.iter().any(|word| indented.starts_with(word));
    if starts(&["[x] ", "exit 0"]) {
        Some(GREEN)
    } else if starts(&["refused ", "failed ", "exit ", "stopped "]) {
        Some(RED)
    } else if starts(&["! ", "unknown "]) {
        Some(YELLOW)
    } else if starts(&["$ ", "added ", "changed ", "deleted "]) {
        Some(BOLD)
    } else {
        starts(&["ok "]).then_some(DIM)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_cannot_choose_its_colour() {
        assert_eq!(colour_of("Warnings"), Some(BOLD));
        assert_eq!(colour_of("    │+new"), Some(GREEN));
        for line in ["  | Warnings", "  | [x] done", "    | │+new"] {
            assert_eq!(colour_of(line), None, "{line}");
        }
    }
}
