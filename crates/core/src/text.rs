//! Untrusted text, made safe to show.

use std::fmt::Write as _;

/// Writes out, as `<U+202E>`, each character that would hide, reorder or act instead of showing.
/// Line breaks, tabs and the joiners that scripts and emoji need are kept.
pub fn visible(text: &str) -> String {
    escape(text, |c| hides(c) && !matches!(c, '\n' | '\t' | '\u{200C}' | '\u{200D}'))
}

/// As [`visible`], for a value that must read exactly and cannot be allowed to start a line of its own.
pub fn visible_line(text: &str) -> String {
    escape(text, hides)
}

/// At most `limit` characters, and a note of how many were left out.
pub fn shorten(text: &str, limit: usize) -> String {
    let end = if text.len() > limit { text.char_indices().nth(limit) } else { None };
    match end.and_then(|(end, _)| text.split_at_checked(end)) {
        Some((kept, rest)) => format!("{kept}… ({} more characters)", rest.chars().count()),
        None => text.to_owned(),
    }
}

/// The words, with one space between them and none around.
pub fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What a row is looked up by, since a model does not always spell an item the same way twice. Letter case counts
/// only in a code such as `aB3x`.
pub fn key(item: &str) -> String {
    let mut key = String::with_capacity(item.len());
    for word in item.split_whitespace() {
        if !key.is_empty() {
            key.push(' ');
        }
        let is_email = word.contains('@');
        for part in word.split_inclusive(|c: char| !c.is_alphanumeric()) {
            if is_code(part) && !is_email {
                key += part;
            } else {
                key += &part.to_lowercase().replace('’', "'");
            }
        }
    }
    key
}

/// Whether both cases are mixed in a way that no word or name has, unlike in `McDonald`, `iPhone15` or `T001`.
fn is_code(word: &str) -> bool {
    let pairs = || word.chars().zip(word.chars().skip(1));
    let humps = pairs().filter(|(one, next)| one.is_ascii_lowercase() && next.is_ascii_uppercase()).count();
    let has_digit = word.contains(|c: char| c.is_ascii_digit());
    let has_inner_digit = pairs().any(|(one, next)| one.is_ascii_digit() && next.is_ascii_alphabetic());
    let is_choppy = word.chars().filter(char::is_ascii_alphabetic).count() < 3 * (humps + 1);
    let is_mixed = word.contains(|c: char| c.is_ascii_lowercase()) && word.contains(|c: char| c.is_ascii_uppercase());
    is_mixed && (has_inner_digit || (is_choppy && humps + usize::from(has_digit) >= 2))
}

/// Whether two names have the same [`key`].
pub fn same_name(one: &str, other: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        let spaced = text.split_whitespace().flat_map(|word| word.chars().chain([' ']));
        spaced.flat_map(char::to_lowercase).map(|c| if c == '’' { '\'' } else { c })
    }
    // Most names differ early, which is found out without building their keys.
    one == other || (letters(one).eq(letters(other)) && key(one) == key(other))
}

/// As [`same_name`], where a trailing colon or asterisk does not count either.
pub fn same_label(one: &str, other: &str) -> bool {
    same_name(bare_label(one), bare_label(other))
}

/// A field's label, less a trailing colon or asterisk.
pub fn bare_label(label: &str) -> &str {
    label.trim_start().trim_end_matches(|c: char| matches!(c, ':' | '*' | '：') || c.is_whitespace())
}

pub(crate) fn hides(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{FFA0}'
            | '\u{180E}' | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}'
            | '\u{2060}'..='\u{206F}' | '\u{3164}' | '\u{FEFF}' | '\u{FFF9}'..='\u{FFFB}' | '\u{E0000}'..='\u{E01EF}')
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_written_out() {
        assert_eq!(visible("a\u{202E}b\x1b[2J\n\u{200C}"), "a<U+202E>b<U+001B>[2J\n\u{200C}");
        assert_eq!(visible_line("a\n\u{200D}\u{E0041}"), "a<U+000A><U+200D><U+E0041>");
    }

    #[test]
    fn letter_case_tells_only_codes_apart() {
        for (one, other) in [("aB3x", "Ab3X"), ("s.io/aB3", "s.io/Ab3"), ("dQwXwgXcQ", "dqwxwgxcq"), ("x7Kp", "x7kp")] {
            assert!(key(one) != key(other) && !same_name(one, other), "{one}");
        }
        for one in ["Ada  L", "INV-9", "T001", "A3F9", "McDonald’s", "iPhone15", "OpenAI", "aB3x@Mail.example", "Émile"]
        {
            let other = one.to_lowercase().replace('’', "'");
            assert!(key(one) == key(&other) && same_name(one, &other), "{one}");
        }
    }

    #[test]
    fn shortening_says_so() {
        assert_eq!(shorten("äöüß", 2), "äö… (2 more characters)");
        assert_eq!(shorten("äö", 2), "äö");
    }
}
