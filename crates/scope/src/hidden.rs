//! Characters that hide, reorder or act instead of showing.

use std::fmt::Write as _;

/// Writes out, as `<U+202E>`, each character that would hide, reorder or act instead of showing.
/// Line breaks, tabs and the joiners that scripts and emoji need are kept.
pub fn visible(text: &str) -> String {
    escape(text, is_written_out)
}

/// As [`visible`], for a value that must read exactly and cannot be allowed to start a line of its own.
pub fn visible_line(text: &str) -> String {
    escape(text, hides)
}

/// Whether [`visible`] writes it out.
pub fn is_written_out(c: char) -> bool {
    hides(c) && !matches!(c, '\n' | '\t' | '\u{200C}' | '\u{200D}')
}

/// Whether [`visible_line`] writes it out.
pub fn hides(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{FFA0}'
            | '\u{180E}' | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}'
            | '\u{2060}'..='\u{206F}' | '\u{3164}' | '\u{FEFF}' | '\u{FFF9}'..='\u{FFFB}'
            | '\u{1BCA0}'..='\u{1BCA3}' | '\u{1D173}'..='\u{1D17A}' | '\u{E0000}'..='\u{E01EF}')
}

fn escape(text: &str, needs_it: impl Fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if needs_it(c) {
            let _ = write!(shown, "<U+{:04X}>", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}
