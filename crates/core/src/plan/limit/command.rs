//! `{"command": "cargo test"}`: every command in the line starts with these words, or is a read.

use countersign_scope::Scope;
use serde_json::Value;

use super::{Rule, some_text};
use crate::wording::{Phrase, Phrasebook, quote};

pub(super) fn parse(value: &Value) -> Result<Rule, String> {
    some_text("command", value).map(Rule::Command)
}

pub(super) fn holds(words: &str, line: &str, scope: &Scope) -> bool {
    scope.runs_only(words, line).is_ok()
}

pub(super) fn covers(words: &str, other: &Rule) -> bool {
    matches!(other, Rule::Command(longer) if longer.starts_with(&format!("{words} ")))
}

pub(super) fn describe(words: &str, book: &Phrasebook) -> String {
    book.say(Phrase::CommandStarting, &[&quote(words)])
}
