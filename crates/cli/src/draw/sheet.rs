//! Headings and wrapped items.

use std::io::IsTerminal;

use countersign_host::review::GrantLine;

use crate::terminal::DIFF_MARGIN;

const MAX_WIDTH: usize = 100;

pub(super) fn screen_width() -> usize {
    textwrap::termwidth().clamp(40, MAX_WIDTH)
}

fn is_diff(text: &str) -> bool {
    text.starts_with("@@") && text.lines().all(|line| line.is_empty() || line.starts_with(['@', '+', '-', ' ', '\\']))
}

/// Every line of a plan's own text is indented, so that none can pass for a heading or a prompt.
#[derive(Default)]
pub(super) struct Sheet(pub(super) Vec<String>);

impl Sheet {
    pub(super) fn item(&mut self, marker: &str, text: &str) {
        let indent =
            if marker.ends_with("| ") { marker.to_owned() } else { " ".repeat(textwrap::core::display_width(marker)) };
        // A file or a pipe has no width, and a wrapped address or command would no longer work.
        let on_screen = std::io::stdout().is_terminal() || crate::terminal::has_person();
        let options = textwrap::Options::new(if on_screen { screen_width() } else { usize::MAX });
        for (at, line) in text.lines().enumerate() {
            let options =
                options.clone().initial_indent(if at == 0 { marker } else { &indent }).subsequent_indent(&indent);
            self.0.push(textwrap::fill(line, options));
        }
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

    pub(super) fn grants(&mut self, marker: &str, grants: &[GrantLine]) {
        for grant in grants {
            self.item(
                marker,
                &grant.used.as_ref().map_or_else(|| grant.text.clone(), |used| format!("{} ({used})", grant.text)),
            );
            let indent = " ".repeat(marker.len());
            for content in &grant.content {
                match content.split_once('\n').filter(|(_, hunks)| is_diff(hunks)) {
                    Some((path, hunks)) => {
                        self.item(&indent, path);
                        self.hunks(&indent, hunks);
                    }
                    None => self.item(&format!("{indent}| "), content),
                }
            }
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
