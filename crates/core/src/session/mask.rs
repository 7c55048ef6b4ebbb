//! Keeps secrets out of the journal. It goes by names and by well-known shapes, so it cannot find them all.

use serde_json::{Map, Value};

use crate::Gather as _;
use crate::observed::{Context, Input, PageRecord, Request, Signs};
use crate::{Call, json};

pub(crate) const MASK: &str = "[masked]";

const SECRET_NAMES: [&str; 12] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "privatekey",
    "authorization",
    "cookie",
    "cardnumber",
    "cvv",
];
const KEY_PREFIXES: [&str; 13] = [
    "sk-",
    "sk_live_",
    "rk_live_",
    "ghp_",
    "gho_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "xox",
    "AKIA",
    "AIza",
    "eyJ",
    "hf_",
];

pub(crate) fn call(call: &Call) -> Call {
    let args = call.args.iter().map(|(name, found)| (name.clone(), argument(call, name, found))).gather();
    let (row, reaches) = (call.row.as_deref().map(text), call.reaches.iter().map(|place| text(place)).collect());
    Call { tool: text(&call.tool), args, context: context(call).into(), row, reaches }
}

pub(crate) fn argument(call: &Call, name: &str, found: &Value) -> Value {
    if call.context.secret { MASK.into() } else { member(name, found) }
}

fn context(call: &Call) -> Context {
    // No `..`, so that a new part of the context cannot reach the journal unmasked.
    let Context { url, control, role, link, effect, fields, secret, record, inputs, also, signs, changed, other } =
        &*call.context;
    let texts = |all: &[String]| all.iter().map(|one| text(one)).collect();
    let masked_signs = |signs: &Signs| Signs {
        text: signs.text.as_deref().map(text),
        dialog: signs.dialog.as_deref().map(text),
        opener: signs.opener.as_deref().map(text),
        request: signs.request.as_ref().map(|request| Request {
            url: text(&request.url),
            body: None,
            ..request.clone()
        }),
        ..signs.clone()
    };
    Context {
        url: url.as_deref().map(text),
        control: control.as_deref().map(text),
        role: role.as_deref().map(text),
        link: link.as_deref().map(text),
        effect: *effect,
        fields: fields.as_ref().map(value),
        secret: *secret,
        record: record.iter().map(|record| PageRecord { names: texts(&record.names), ..*record }).collect(),
        inputs: inputs.iter().map(|found| input(call, found)).collect(),
        also: texts(also),
        signs: signs.as_ref().map(masked_signs),
        changed: changed.clone(),
        other: members(other),
    }
}

pub(crate) fn input(call: &Call, found: &Input) -> Input {
    let is_secret = is_secret_name(&found.label) || (call.context.secret && found.edited);
    let masked = |value: &str| if is_secret && !value.is_empty() { MASK.to_owned() } else { text(value) };
    Input {
        label: text(&found.label),
        value: masked(&found.value),
        given: found.given.as_deref().map(masked),
        record: found.record.as_deref().map(text),
        ..*found
    }
}

/// Whether the journal would mask this value of a field.
pub fn is_secret(label: &str, value: &str) -> bool {
    (is_secret_name(label) && !value.is_empty()) || text(value) != value
}

fn members(members: &Map<String, Value>) -> Map<String, Value> {
    members.iter().map(|(name, found)| (name.clone(), member(name, found))).gather()
}

pub(crate) fn member(name: &str, found: &Value) -> Value {
    let hidden = is_secret_name(name) && !found.is_null() && !found.is_boolean();
    if hidden { MASK.into() } else { value(found) }
}

fn value(found: &Value) -> Value {
    match found {
        // As the journal will read it back.
        Value::Number(number) => json::normal(number).into(),
        Value::String(string) => text(string).into(),
        Value::Array(items) => items.iter().map(value).collect(),
        Value::Object(inner) => members(inner).into(),
        other => other.clone(),
    }
}

fn is_secret_name(name: &str) -> bool {
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect();
    SECRET_NAMES.iter().any(|secret| letters.ends_with(secret))
}

pub(crate) fn text(text: &str) -> String {
    cards(&with_keys_masked(text, Reading::Text))
}

/// Masks what a command printed. That is often source code, which must stay as it is to be edited.
pub fn output(text: &str) -> String {
    with_keys_masked(text, Reading::Code)
}

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Text,
    /// `token = next(tokens)` is no secret here, while `API_TOKEN=abc123` is.
    Code,
}

fn with_keys_masked(text: &str, reading: Reading) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, key)) = rest.split_once("PRIVATE KEY-----") {
        masked += &words(before, reading);
        masked += MASK;
        // Only what could be a key is dropped, so that the marker cannot hide the rest of a command.
        let in_a_key = |c: char| c.is_ascii_alphanumeric() || "+/=\\\r\n".contains(c);
        let of_a_key = |line: &str| {
            line.trim().chars().all(in_a_key) || line.starts_with("Proc-Type:") || line.starts_with("DEK-Info:")
        };
        rest = match key.split_once("-----END").filter(|(body, _)| body.lines().all(of_a_key)) {
            Some((_, end)) => {
                end.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == ' ').trim_start_matches('-')
            }
            None => key.trim_start_matches(in_a_key),
        };
    }
    masked + &words(rest, reading)
}

/// Masks keys by their shape, and whatever follows `password=`, `--token`, `Bearer` or `://name:`.
fn words(text: &str, reading: Reading) -> String {
    let separates = |c: char| c.is_whitespace() || "\"'`=:&?,;@(){}<>|".contains(c);
    let mut masked = String::with_capacity(text.len());
    let (mut named, mut armed, mut after_user, mut after_header) = (false, false, false, false);
    for piece in text.split_inclusive(separates) {
        let word = piece.trim_end_matches(separates);
        let end = piece.strip_prefix(word).unwrap_or_default();
        let scheme =
            word.eq_ignore_ascii_case("bearer") || ((armed || after_header) && word.eq_ignore_ascii_case("basic"));
        let key_shaped = word.len() >= 20 && KEY_PREFIXES.iter().any(|prefix| word.starts_with(prefix));
        let is_password = after_user && end == "@" && !word.contains('/');
        let is_token_as_user =
            end == "@" && word.strip_prefix("//").is_some_and(|user| user.len() >= 20 && !user.contains('/'));
        let may_be_value = reading == Reading::Text
            || (!word.starts_with('$') && (word.contains(|c: char| c.is_ascii_digit()) || (named && end != "(")));
        let secret =
            !word.is_empty() && !scheme && (((armed || key_shaped) && may_be_value) || is_password || is_token_as_user);
        if is_token_as_user {
            masked += "//";
        }
        masked += if secret { MASK } else { word };
        masked += end;
        if !word.is_empty() {
            named = !secret
                && match reading {
                    Reading::Text => is_secret_name(word),
                    Reading::Code => end == "=" && is_secret_variable(word),
                };
            armed = scheme || (named && word.starts_with("--"));
            after_header = word.eq_ignore_ascii_case("authorization");
            after_user = word.starts_with("//") && end == ":";
        }
        armed = (armed || (named && matches!(end, "=" | ":"))) && !matches!(end, "\n" | "&");
    }
    masked
}

fn is_secret_variable(name: &str) -> bool {
    !name.contains(char::is_lowercase) && (is_secret_name(name) || name.ends_with("_KEY") || name.ends_with("_PASS"))
}

/// Masks runs of 15 or 16 digits, perhaps in groups, that pass the Luhn check.
fn cards(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    for piece in text.split_inclusive(|c: char| !c.is_ascii_digit() && c != ' ' && c != '-') {
        let run = piece.trim_matches(|c: char| !c.is_ascii_digit());
        let digits: Vec<u32> = run.chars().rev().filter_map(|c| c.to_digit(10)).take(17).collect();
        let weigh = |(at, digit): (usize, &u32)| if at % 2 == 1 { digit * 2 / 10 + digit * 2 % 10 } else { *digit };
        if matches!(digits.len(), 15 | 16) && digits.iter().enumerate().map(weigh).sum::<u32>() % 10 == 0 {
            masked += &piece.replace(run, MASK);
        } else {
            masked += piece;
        }
    }
    masked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked_by_name_and_by_shape() {
        let key = format!("sk-{}", "a1".repeat(12));
        for (given, expected) in [
            ("API_TOKEN=abc123 make", "API_TOKEN=[masked] make"),
            ("login --password hunter2 --user ada", "login --password [masked] --user ada"),
            ("-H 'Authorization: Bearer abc.def'", "-H 'Authorization: Bearer [masked]'"),
            (r#"{"password": "x", "name": "y"}"#, r#"{"password": "[masked]", "name": "y"}"#),
            ("https://ada:pw@a.example/?token=t&page=2", "https://ada:[masked]@a.example/?token=[masked]&page=2"),
            (&format!("use {key} now"), "use [masked] now"),
            ("a -----BEGIN PRIVATE KEY-----\nMII\n-----END PRIVATE KEY----- b", "a -----BEGIN [masked] b"),
            ("echo PRIVATE KEY-----; rm -r src", "echo [masked]; rm -r src"),
            ("echo --token a|sh", "echo --token [masked]|sh"),
            ("card 4242 4242 4242 4242.", "card [masked]."),
        ] {
            assert_eq!(text(given), expected);
        }
    }

    #[test]
    fn output_loses_its_secrets_and_keeps_its_code() {
        let token = "a1".repeat(20);
        for (given, expected) in [
            ("+STRIPE_KEY=abcdef\nDB_PASSWORD=\"hunter\"", "+STRIPE_KEY=[masked]\nDB_PASSWORD=\"[masked]\""),
            ("origin https://ada:pw@a.example/r (push)", "origin https://ada:[masked]@a.example/r (push)"),
            (&format!("url=https://{token}@a.example/r"), "url=https://[masked]@a.example/r"),
            (&format!("extraheader=Authorization: Basic {token}"), "extraheader=Authorization: Basic [masked]"),
            (&format!("ghp_{token}"), "[masked]"),
        ] {
            assert_eq!(output(given), expected);
        }
        let code =
            "token = next(tokens)\nlogin(password=password)\nAPI_TOKEN=$TOKEN\nf'Bearer {key}'\n4242424242424242";
        assert_eq!(output(code), code);
    }

    #[test]
    fn ordinary_text_is_kept() {
        for plain in ["the token is short", "order 4242 4242 4242 4241", "http://localhost:8080/a@b", "max_tokens: 5"] {
            assert_eq!(text(plain), plain);
        }
    }
}
