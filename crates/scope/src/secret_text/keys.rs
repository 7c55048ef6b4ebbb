//! Keys and tokens that are known by their shape.

use std::ops::Range;

use super::{after, runs, span};

/// How a key starts, and how many letters and digits in a row it then has. A file named `hf_data_loader` has fewer.
#[rustfmt::skip]
const PREFIXES: [(&str, usize); 19] = [
    ("sk-", 16), ("sk_live_", 12), ("sk_test_", 12), ("rk_live_", 12), ("ghp_", 16), ("gho_", 16), ("ghs_", 16),
    ("ghu_", 16), ("github_pat_", 16), ("glpat-", 7), ("xoxb-", 10), ("xoxp-", 10), ("xoxa-", 10), ("AKIA", 16),
    ("ASIA", 16), ("AIza", 10), ("eyJ", 16), ("hf_", 30), ("npm_", 30),
];
const SHORTEST_KEY: usize = 20;
/// A user name this long is a token, as in `https://TOKEN@github.com`.
const TOKEN_LENGTH: usize = 20;
const PRIVATE_KEY: &str = "PRIVATE KEY-----";

pub(super) fn api_keys(text: &str) -> Vec<Range<usize>> {
    let in_a_key = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let mut keys: Vec<Range<usize>> = Vec::new();
    for (place, word) in runs(text, in_a_key).filter(|(_, word)| word.len() >= SHORTEST_KEY) {
        let has_shape = |(prefix, least): &(&str, usize)| {
            word.strip_prefix(prefix).is_some_and(|body| body.split(['_', '-']).any(|part| part.len() >= *least))
        };
        if keys.last().is_none_or(|last| last.end <= place.start) && PREFIXES.iter().any(has_shape) {
            // A JSON Web Token has parts with dots between them.
            let goes_on = |byte: &u8| word.starts_with("eyJ") && (*byte == b'.' || in_a_key(*byte));
            keys.push(place.start..place.end + after(text, place.end).bytes().take_while(goes_on).count());
        }
    }
    keys
}

pub(super) fn private_keys(text: &str) -> Vec<Range<usize>> {
    // Only what could be a key counts, so that the marker cannot hide the rest of a command.
    let in_a_key = |c: char| c.is_ascii_alphanumeric() || "+/=\\\r\n".contains(c);
    let of_a_key = |line: &str| {
        line.trim().chars().all(in_a_key) || line.starts_with("Proc-Type:") || line.starts_with("DEK-Info:")
    };
    let (mut keys, mut at) = (Vec::new(), 0);
    while let Some(found) = after(text, at).find(PRIVATE_KEY) {
        let (start, key) = (at + found, after(text, at + found + PRIVATE_KEY.len()));
        let ended = key.split_once("-----").and_then(|(body, end)| Some((body, end.strip_prefix("END")?)));
        let rest = match ended.filter(|(body, _)| body.lines().all(of_a_key)) {
            Some((_, end)) => {
                end.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == ' ').trim_start_matches('-')
            }
            None => after(key, span(key, in_a_key)),
        };
        at = text.len() - rest.len();
        keys.push(start..at);
    }
    keys
}

/// Where the passwords and tokens of the text's URLs are.
pub fn in_urls(text: &str) -> Vec<Range<usize>> {
    let in_url = |(at, separator): (usize, &str)| {
        let start = at + separator.len();
        let authority = text.get(start..)?.split(['/', ' ', '\t', '\n', '"', '\'']).next()?;
        let (login, _) = authority.rsplit_once('@')?;
        match login.split_once(':') {
            Some((user, password)) if user.len() < TOKEN_LENGTH => {
                (!password.is_empty()).then(|| start + user.len() + 1..start + login.len())
            }
            Some((user, "" | "x-oauth-basic")) => Some(start..start + user.len()),
            _ => (login.len() >= TOKEN_LENGTH).then(|| start..start + login.len()),
        }
    };
    text.match_indices("://").filter_map(in_url).collect()
}
