//! Headings and wrapped items.

use std::io::IsTerminal;

use crate::terminal::DIFF_MARGIN;

const MAX_WIDTH: usize = 100;

pub(super) fn screen_width() -> usize {
    textwrap::termwidth().clamp(40, MAX_WIDTH)
}

fn indent_under(margin: &str) -> String {
    if margin.ends_with("| ") { margin.to_owned() } else { " ".repeat(textwrap::core::display_width(margin)) }
}

fn wrapped(margin: &str, text: &str, width: usize) -> String {
    textwrap::fill(text, textwrap::Options::new(width).initial_indent(margin).subsequent_indent(&indent_under(margin)))
}

/// Every line of a plan's own text is indented, so that none can pass for a heading or a prompt.
#[derive(Default)]
pub(super) struct Sheet(pub(super) Vec<String>);

impl Sheet {
    /// An empty text adds nothing.
    pub(super) fn item(&mut self, marker: &str, text: &str) {
        let indent = indent_under(marker);
        for (at, line) in text.lines().enumerate() {
            self.line(if at == 0 { marker } else { &indent }, line);
        }
    }

    pub(super) fn line(&mut self, margin: &str, text: &str) {
        // A file or a pipe has no width, and a wrapped address or command would no longer work.
        let on_screen = std::io::stdout().is_terminal() || crate::terminal::has_person();
        self.0.push(wrapped(margin, text, if on_screen { screen_width() } else { usize::MAX }));
    }

    pub(super) fn heading(&mut self, heading: &str) {
        self.0.extend([String::new(), heading.to_owned()]);
    }

    pub(super) fn section<'a>(&mut self, heading: &str, marker: &str, items: impl IntoIterator<Item = &'a String>) {
        for (at, item) in items.into_iter().filter(|item| !item.is_empty()).enumerate() {
            if at == 0 {
                self.heading(heading);
            }
            self.item(marker, item);
        }
    }

    /// Lines of a diff keep their indentation, and are not wrapped.
    pub(super) fn hunks(&mut self, indent: &str, hunks: &str) {
        // A carriage return is shown only where it could be the change.
        let mut text_lines = hunks.split_terminator('\n').filter(|line| !line.starts_with(['@', '\\']));
        let ending = if text_lines.all(|line| line.ends_with('\r')) { "\r" } else { "" };
        let lines = hunks.split_terminator('\n').map(|line| line.strip_suffix(ending).unwrap_or(line));
        self.0.extend(lines.map(|line| format!("{indent}{DIFF_MARGIN}{line}")));
    }

    /// Adds what is drawn already.
    pub(super) fn block(&mut self, text: String) {
        if !text.is_empty() {
            self.0.push(text);
        }
    }

    pub(super) fn text(self) -> String {
        self.0.join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_text_stays_in_its_margin() {
        assert_eq!(wrapped("  - ", "one Warnings", 12), "  - one\n    Warnings");
        assert_eq!(wrapped("  | ", "one Warnings", 12), "  | one\n  | Warnings");
    }

    #[test]
    fn a_carriage_return_is_kept_only_where_it_could_be_the_change() {
        let drawn = |hunks| {
            let mut sheet = Sheet::default();
            sheet.hunks("", hunks);
            sheet.text()
        };
        assert_eq!(drawn("@@\n-a\r\n+b\r\n"), "│@@\n│-a\n│+b");
        assert_eq!(drawn("@@\n-a\r\n+a\n"), "│@@\n│-a\r\n│+a");
    }
}
