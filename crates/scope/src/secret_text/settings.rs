//! Values that are known by what precedes them: `password=`, `"token":`, `--secret` or `Bearer`.

use std::ops::Range;

use super::{Reading, after, is_secret_name, runs, span};

const QUOTES: [&str; 3] = ["\\\"", "\"", "'"];
const BLANKS: [char; 2] = [' ', '\t'];
const SCHEMES: [&str; 3] = ["bearer ", "basic ", "token "];
/// A shorter word after "bearer" is prose.
const SHORTEST_BEARER: usize = 12;

pub(super) fn values(text: &str, reading: Reading) -> Vec<Range<usize>> {
    let (mut found, mut end) = (Vec::new(), 0);
    for (place, name) in runs(text, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')) {
        // No value is read twice, so that the time stays linear.
        let following = after(text, place.end);
        if place.start >= end
            && let Some((value, rest)) = value_after(name, following, reading)
        {
            end = text.len() - rest.len();
            let is_meant = reading.is_stored() || has_digit(value) || (is_variable(name) && following.starts_with('='));
            if is_meant && !value.is_empty() && !is_placeholder(value) {
                found.push(end - value.len()..end);
            }
        }
    }
    found
}

/// The value that this word introduces as a secret, and the text after it.
fn value_after<'a>(name: &str, text: &'a str, reading: Reading) -> Option<(&'a str, &'a str)> {
    let unquoted = QUOTES.iter().find_map(|quote| text.strip_prefix(quote)).unwrap_or(text);
    if let Some(given) = text.strip_prefix('=') {
        // As in the shell, `token= src` gives `token` no value.
        let is_secret = is_secret_name(name) || (is_variable(name) && name.ends_with("PASS"));
        let is_setting = (is_variable(name) || name.starts_with("--")) && !is_call(given);
        (is_secret && (reading.is_stored() || is_setting)).then(|| value(given))?
    } else if let Some(given) = unquoted.trim_start_matches(BLANKS).strip_prefix([':', '=']) {
        is_secret_name(name).then(|| value_of_member(name, given.trim_start_matches(BLANKS), reading))?
    } else if name.eq_ignore_ascii_case("bearer") {
        value(text.strip_prefix(' ')?).filter(|(value, _)| has_digit(value) || value.len() >= SHORTEST_BEARER)
    } else if matches!(name, "-u" | "--user") && reading.is_stored() {
        let (login, rest) = value(text.strip_prefix(' ')?)?;
        Some((login.split_once(':').filter(|(user, _)| user.parse::<u32>().is_err())?.1, rest))
    } else if name.starts_with("--") && is_secret_name(name) {
        value(text.strip_prefix(' ')?.trim_start_matches(BLANKS)).filter(|(value, _)| !value.starts_with('-'))
    } else {
        None
    }
}

/// The same for a header, a member of JSON or YAML, or an assignment with spaces.
fn value_of_member<'a>(name: &str, given: &'a str, reading: Reading) -> Option<(&'a str, &'a str)> {
    let starts_with = |scheme: &&str| given.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    match SCHEMES.into_iter().find(starts_with).filter(|_| name.eq_ignore_ascii_case("authorization")) {
        Some(scheme) => value(after(given, scheme.len())),
        None if reading != Reading::Stored || is_call(given) => None,
        None if name.eq_ignore_ascii_case("cookie") && !given.starts_with(['"', '\'', '\\']) => {
            given.split_at_checked(span(given, |c| !matches!(c, '\n' | '"' | '\'')))
        }
        None => value(given),
    }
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
    if text.starts_with(['=', ':', '>', '{']) { None } else { word(text) }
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
    let is_expansion =
        |name: &str| name.starts_with(['{', '(']) || name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    value.strip_prefix('$').is_some_and(is_expansion) || matches!(value, "true" | "false" | "null" | "None")
}

fn is_variable(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}

fn has_digit(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit())
}
