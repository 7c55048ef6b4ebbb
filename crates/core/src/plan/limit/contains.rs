//! `{"contains": "casino"}`: the text has these characters anywhere in it, letter case and spacing aside.

use serde_json::Value;

use super::{Rule, some_text};
use crate::text::squeeze;
use crate::wording::{Phrase, Phrasebook, quote};

pub(super) fn parse(value: &Value) -> Result<Rule, String> {
    some_text("contains", value).map(Rule::Contains)
}

pub(super) fn holds(part: &str, text: &str) -> bool {
    squeeze(text).to_lowercase().contains(&squeeze(part).to_lowercase())
}

pub(super) fn covers(part: &str, other: &Rule) -> bool {
    matches!(other, Rule::Contains(longer) if holds(part, longer))
}

pub(super) fn describe(part: &str, book: &Phrasebook) -> String {
    book.say(Phrase::Containing, &[&quote(part)])
}
