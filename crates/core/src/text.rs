//! Untrusted text, made safe to show.

pub(crate) use countersign_scope::hidden::hides;
pub use countersign_scope::hidden::{visible, visible_line};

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
