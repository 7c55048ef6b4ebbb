//! Which parts of a secret file are masked wherever they are printed.

use std::collections::BTreeMap;

use super::credentials::{self, MASK};

/// Masking these would hide nothing and would spoil other output.
#[rustfmt::skip]
const COMMON: &[&str] = &[
    "true", "false", "null", "none", "test", "testing", "debug", "local", "localhost", "development", "production",
    "staging", "default", "example", "password", "secret", "token", "admin", "root", "user", "guest", "pass", "postgres",
    "mysql", "redis", "changeme", "enabled", "disabled", "required", "optional", "string", "bearer", "basic",
];
const SHORTEST_SECRET: usize = 4;
/// For a value whose name does not say that it is secret.
const SHORTEST_VALUE: usize = 8;
const SHORTEST_KEY_LINE: usize = 16;

/// Each text to look for, and what is shown in its place.
#[derive(Default)]
pub(super) struct SecretValues(pub(super) BTreeMap<String, String>);

impl SecretValues {
    pub(super) fn add_file(&mut self, name: &str, text: &str) {
        let mut is_public = false;
        for line in text.lines().map(str::trim) {
            if let Some(label) = line.strip_prefix("-----BEGIN ") {
                is_public = label.contains("CERTIFICATE") || label.contains("PUBLIC");
            } else if line.starts_with("-----END ") || line.contains("-----END ") && !line.contains('=') {
                is_public = false;
            } else if !is_public {
                self.add_line(name, line);
            }
        }
    }

    pub(super) fn add_secret(&mut self, value: &str) {
        let is_short_number = value.len() < 6 && value.bytes().all(|byte| byte.is_ascii_digit());
        if value.len() >= SHORTEST_SECRET && !is_common(value) && !is_short_number && !value.starts_with("${") {
            self.0.insert(value.to_owned(), MASK.to_owned());
        }
    }

    fn add_line(&mut self, file: &str, line: &str) {
        credentials::in_urls(line)
            .into_iter()
            .filter_map(|place| line.get(place))
            .for_each(|found| self.add_secret(found));
        let words: Vec<_> = line.split_whitespace().collect();
        if is_key_line(line) {
            self.add_secret(line);
        } else if file.ends_with("netrc") {
            let passwords = words.iter().zip(words.iter().skip(1)).filter(|(word, _)| **word == "password");
            passwords.for_each(|(_, password)| self.add_secret(password));
        } else if file.ends_with("pgpass") || file.ends_with("htpasswd") {
            self.add_secret(line.rsplit(':').next().unwrap_or_default());
        } else if let Some((name, value)) = line.split_once("\": ").filter(|_| line.starts_with('"')) {
            if credentials::is_secret_name(name) {
                self.add_secret(unquoted(value));
            }
        } else if let Some((name, value)) = line.split_once('=').or_else(|| line.split_once(": ")) {
            self.add_setting(line, name, unquoted(value));
        } else if let [word] = words.as_slice()
            && looks_random(word)
        {
            self.add_secret(word);
        }
    }

    fn add_setting(&mut self, line: &str, name: &str, value: &str) {
        if value.starts_with("-----BEGIN ") {
            // A key on one line, or the first line of one.
            value.split("\\n").filter(|part| is_key_line(part)).for_each(|part| self.add_secret(part));
        } else if credentials::is_secret_name(name) || looks_random(value) {
            self.add_secret(value);
        } else if value.len() >= SHORTEST_VALUE && !is_common(value) && !line.starts_with('#') {
            // It may be the project's own name, so it is masked only where the file itself is printed.
            self.0.insert(line.to_owned(), format!("{name}={MASK}"));
        }
    }
}

fn unquoted(value: &str) -> &str {
    let value = value.trim();
    for quote in ['"', '\''] {
        if let Some(inside) = value.strip_prefix(quote) {
            return inside.rsplit_once(quote).map_or(inside, |(inside, _)| inside);
        }
    }
    value.split(" #").next().unwrap_or(value).trim_end()
}

fn is_common(value: &str) -> bool {
    COMMON.iter().any(|word| word.eq_ignore_ascii_case(value))
}

/// A line of Base64 or hexadecimal.
fn is_key_line(line: &str) -> bool {
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"+/".contains(&byte);
    line.len() >= SHORTEST_KEY_LINE && line.trim_end_matches('=').bytes().all(is_digit)
}

/// Whether some part has both letters and digits, as few names do, or is a long run of letters.
fn looks_random(value: &str) -> bool {
    let is_mixed = |part: &str| part.contains(char::is_alphabetic) && part.contains(char::is_numeric);
    let mut parts = value.split(|character: char| !character.is_alphanumeric());
    value.len() >= SHORTEST_VALUE && parts.any(|part| part.len() >= 6 && is_mixed(part) || part.len() >= 20)
}
