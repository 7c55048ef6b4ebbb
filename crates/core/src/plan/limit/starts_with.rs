//! `{"starts_with": "Follow"}`: "Follow ada" and "Follow…" start with "follow". "Following" and "Follow-up" do not.

use serde_json::Value;

use super::{Rule, some_text};
use crate::text::same_name;
use crate::wording::{Phrase, Phrasebook, quote};

pub(super) fn parse(value: &Value) -> Result<Rule, String> {
    some_text("starts_with", value).map(Rule::StartsWith)
}

pub(super) fn holds(words: &str, text: &str) -> bool {
    let same = |found: &str, word: &str| {
        same_name(found, word) || same_name(found.trim_end_matches([',', '.', ':', ';', '!', '?', '…']), word)
    };
    let mut found = text.split_whitespace();
    words.split_whitespace().all(|word| found.next().is_some_and(|found| same(found, word)))
}

pub(super) fn covers(words: &str, other: &Rule) -> bool {
    match other {
        Rule::StartsWith(longer) => holds(words, longer),
        Rule::Named(names) => names.iter().all(|name| holds(words, name)),
        _ => false,
    }
}

pub(super) fn describe(words: &str, book: &Phrasebook) -> String {
    book.say(Phrase::StartingWith, &[&quote(words)])
}
