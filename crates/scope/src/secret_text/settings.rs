//! Values that are known by what precedes them: `password=`, `"token":`, `--secret` or `Bearer`.

use std::ops::Range;

use super::{Reading, after, is_secret_name, runs, span};

const QUOTES: [&str; 3] = ["\\\"", "\"", "'"];
const SCHEMES: [&str; 3] = ["bearer ", "basic ", "token "];
/// A shorter word after "bearer" is prose.
const SHORTEST_BEARER: usize = 12;

pub(super) fn values(text: &str, reading: Reading) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (place, name) in runs(text, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')) {
        if found.last().is_none_or(|last| last.end <= place.start)
            && let Some((value, rest)) = value_after(name, after(text, place.end), reading)
        {
            let end = text.len() - rest.len();
            found.push(end - value.len()..end);
        }
    }
    found
}

/// The secret that this word introduces, and the text after it.
fn value_after<'a>(name: &str, text: &'a str, reading: Reading) -> Option<(&'a str, &'a str)> {
    let has_digit = |value: &str| value.contains(|c: char| c.is_ascii_digit());
    let is_variable = !name.contains(char::is_lowercase);
    let unquoted = QUOTES.iter().find_map(|quote| text.strip_prefix(quote)).unwrap_or(text);
    let spaced = unquoted.trim_start_matches([' ', '\t']);
    let is_header = name.eq_ignore_ascii_case("authorization");
    let (value, rest) = if let Some(given) = text.strip_prefix('=') {
        // As in the shell, `token= src` gives `token` no value.
        let is_secret = is_secret_name(name) || (is_variable && name.ends_with("PASS"));
        (is_secret && (reading == Reading::Stored || is_variable || name.starts_with("--"))).then_some(())?;
        value(given).filter(|(value, _)| reading == Reading::Stored || !is_call(value))?
    } else if let Some(given) = spaced.strip_prefix([':', '=']).filter(|_| is_secret_name(name)) {
        let given = given.trim_start_matches([' ', '\t']);
        let starts_with = |scheme: &&str| given.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme));
        match SCHEMES.into_iter().find(starts_with).filter(|_| is_header) {
            Some(scheme) => value(after(given, scheme.len()))?,
            None if reading != Reading::Stored => return None,
            None if name.eq_ignore_ascii_case("cookie") && !given.starts_with(['"', '\'', '\\']) => {
                given.split_at_checked(span(given, |c| !matches!(c, '\n' | '"' | '\'')))?
            }
            None => value(given).filter(|(value, _)| !is_call(value))?,
        }
    } else if name.eq_ignore_ascii_case("bearer") {
        value(text.strip_prefix(' ')?).filter(|(value, _)| has_digit(value) || value.len() >= SHORTEST_BEARER)?
    } else if matches!(name, "-u" | "--user") && reading == Reading::Stored {
        let (login, rest) = value(text.strip_prefix(' ')?)?;
        (login.split_once(':').filter(|(user, _)| user.parse::<u32>().is_err())?.1, rest)
    } else if name.starts_with("--") && is_secret_name(name) {
        value(text.strip_prefix(' ')?.trim_start_matches(' ')).filter(|(value, _)| !value.starts_with('-'))?
    } else {
        return None;
    };
    let is_meant = reading == Reading::Stored || has_digit(value) || (is_variable && text.starts_with('='));
    (is_meant && !value.is_empty() && !is_placeholder(value)).then_some((value, rest))
}

/// The quoted text or the word at the start, and what follows it.
fn value(text: &str) -> Option<(&str, &str)> {
    if let Some((quote, inside)) = QUOTES.iter().find_map(|quote| Some((quote, text.strip_prefix(quote)?))) {
        let is_escaped = |at: usize| inside.get(..at).is_some_and(|before| before.ends_with('\\'));
        let end = inside.match_indices(quote).map(|(at, _)| at).find(|at| !is_escaped(*at));
        let quoted = end.and_then(|end| inside.split_at_checked(end)).filter(|(value, _)| !value.contains('\n'));
        return quoted.or_else(|| word(inside));
    }
    // These belong to `==`, `::` and `=>`, or begin a structure.
    word(text).filter(|_| !text.starts_with(['=', ':', '>', '{']))
}

fn word(text: &str) -> Option<(&str, &str)> {
    let word = text.get(..span(text, |c| !c.is_whitespace() && !"\"'`;&|<>".contains(c)))?;
    let word = if word.contains('(') { word } else { word.trim_end_matches([',', ')', '}', '\\']) };
    text.split_at_checked(word.len())
}

/// Source code, as in `token = next(tokens)` or `TOKEN=os.environ[`.
fn is_call(value: &str) -> bool {
    let name = span(value, |c| c.is_ascii_alphabetic() || matches!(c, '_' | '.'));
    name > 0 && after(value, name).starts_with(['(', '['])
}

fn is_placeholder(value: &str) -> bool {
    let is_variable =
        |name: &str| name.starts_with(['{', '(']) || name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    value.strip_prefix('$').is_some_and(is_variable) || matches!(value, "true" | "false" | "null" | "None")
}
