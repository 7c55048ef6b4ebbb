//! Why a path or a line was not accepted.

use std::fmt;

/// One exact clause for a model or a person, such as "`sort -o` writes a file".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection(String);

pub(crate) type Checked<T = ()> = Result<T, Objection>;

/// How much of the caller's text a clause repeats, in characters.
const MAX_QUOTED: usize = 80;

impl Objection {
    pub(crate) fn new(clause: &str) -> Self {
        Self(clause.to_owned())
    }

    /// Quotes the words of `subject`, which are untrusted, and says `predicate` of them.
    pub(crate) fn about(subject: &[&str], predicate: &str) -> Self {
        let mut clause = String::from("`");
        let subject = subject.join(" ");
        let mut characters = subject.chars();
        for character in characters.by_ref().take(MAX_QUOTED) {
            if character == ' ' || character.is_ascii_graphic() || character.is_alphanumeric() {
                clause.push(character);
            } else {
                clause.extend(character.escape_default());
            }
        }
        if characters.next().is_some() {
            clause.push('…');
        }
        clause.push_str("` ");
        clause.push_str(predicate);
        Self(clause)
    }
}

/// Shorthand for refusing `subject`.
pub(crate) fn refuse<T>(subject: &str, predicate: &str) -> Checked<T> {
    Err(Objection::about(&[subject], predicate))
}

impl fmt::Display for Objection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Objection {}
