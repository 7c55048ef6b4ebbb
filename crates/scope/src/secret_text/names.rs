//! Names of variables, fields and flags that hold secrets.

/// At the end of a name, however its words are joined.
#[rustfmt::skip]
const SECRETS: &[&str] = &[
    "password", "passwd", "passphrase", "passcode", "secret", "token", "apikey", "accesskey", "privatekey", "secretkey",
    "authorization", "cookie", "cardnumber", "cvv", "cvc", "securitycode",
];
/// As the last of several words, as in `db_pass`.
const SHORT_FORMS: &[&str] = &["pass", "pwd", "pw"];
/// As the last of several words of a variable in capitals, as in `STRIPE_KEY`.
const VARIABLES: &[&str] = &["key", "auth", "pat", "salt", "dsn", "signature", "credentials"];
/// A variable that ends so says something about a secret, as `TOKEN_FILE` does.
const ABOUT: &[&str] =
    &["file", "path", "dir", "url", "name", "id", "type", "ttl", "length", "size", "limit", "count", "header", "re"];
const OTHER_PARTS: &[&str] = &["credential", "extraheader"];

/// Whether the value of something with this name is a secret, whatever it looks like.
pub fn is_secret_name(name: &str) -> bool {
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect();
    let words: Vec<_> = words(name).collect();
    let is_variable = !name.contains(|c: char| c.is_lowercase() || c == ' ');
    let by_last_word = match words.as_slice() {
        [_, .., last] if is_in(SHORT_FORMS, last) => !name.contains(' '),
        [_, .., last] if is_variable && !is_in(ABOUT, last) => {
            is_in(VARIABLES, last) || words.iter().any(|word| is_in(SECRETS, word))
        }
        _ => false,
    };
    by_last_word || SECRETS.iter().any(|secret| letters.ends_with(secret))
}

/// The same in case of doubt, for where secrets are expected: the environment, and files of credentials.
pub fn could_be_secret_name(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    SECRETS.iter().chain(OTHER_PARTS).any(|part| lower.contains(part))
        || words(name).any(|word| is_in(SHORT_FORMS, word) || is_in(VARIABLES, word))
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_in(list: &[&str], word: &str) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}
