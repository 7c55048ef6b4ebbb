//! Telling a credential in a variable or a line of settings.

use std::ops::Range;

pub(super) const MASK: &str = "[hidden]";

/// Anywhere in a name.
const SECRET_PARTS: &[&str] =
    &["token", "secret", "password", "passwd", "passphrase", "credential", "apikey", "authorization", "extraheader"];
/// As a word of a name, so that `AUTHOR` and `KEYBOARD` do not count.
const SECRET_WORDS: &[&str] = &["key", "auth", "pass", "pwd", "pat", "salt", "dsn", "cookie", "signature"];
/// A user name this long is a token, as in `https://TOKEN@github.com`.
const TOKEN_LENGTH: usize = 20;

pub(super) fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    SECRET_PARTS.iter().any(|part| name.contains(part))
        || name.split(|character: char| !character.is_ascii_alphanumeric()).any(|word| SECRET_WORDS.contains(&word))
}

/// Whether the text has a URL with a password or a token.
pub(super) fn are_in(text: &str) -> bool {
    !in_urls(text).is_empty()
}

/// Where the passwords and tokens of the text's URLs are.
pub(super) fn in_urls(text: &str) -> Vec<Range<usize>> {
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

/// The credentials in a line of a file like git's config or cargo's.
pub(super) fn in_setting(line: &str) -> Vec<&str> {
    let mut found: Vec<_> = in_urls(line).into_iter().filter_map(|place| line.get(place)).collect();
    if let Some((name, value)) = line.split_once('=') {
        let (name, value) = (name.trim(), value.trim().trim_matches(['"', '\'']));
        // Cargo's `credential-provider` names a program.
        if is_secret_name(name) && !name.contains("provider") && !name.contains("://") && value.len() > "false".len() {
            found.push(value);
        } else if let Some((_, rest)) = value.split_once("password=") {
            // A credential helper that is written out in full.
            found.extend(
                rest.split([' ', ';', '"', '\'', '\\']).next().filter(|word| word.len() > 3 && !word.starts_with('$')),
            );
        }
    }
    found
}

/// The text of such a file with its credentials masked. Each mask has its line's number, so no two lines become alike.
pub(super) fn mask_settings(text: &str) -> String {
    let mask_line = |(number, line): (usize, &str)| {
        let mask = format!("hidden-{}", number + 1);
        let replace = |line: String, found: &str| match line.rsplit_once(found) {
            _ if line.contains(&format!("{found}@")) => line.replace(&format!("{found}@"), &format!("{mask}@")),
            Some((before, after)) => format!("{before}{mask}{after}"),
            None => line,
        };
        in_setting(line).into_iter().fold(line.to_owned(), replace)
    };
    text.split_inclusive('\n').enumerate().map(mask_line).collect()
}

/// Puts the credentials back into a masked file that a command has edited, in the lines that it left alone.
pub(super) fn restore_settings(edited: &str, real: &str) -> String {
    let masked = mask_settings(real);
    let pairs: Vec<_> = masked.split_inclusive('\n').zip(real.split_inclusive('\n')).collect();
    let restore = |line| pairs.iter().find(|(masked, _)| *masked == line).map_or(line, |(_, real)| *real);
    edited.split_inclusive('\n').map(restore).collect()
}
