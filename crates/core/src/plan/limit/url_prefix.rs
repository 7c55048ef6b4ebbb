//! `{"url_prefix": u}`: that address, or one under it.

use serde_json::Value;

use super::{Rule, some_text};
use crate::plan::{UrlPrefix, web_address};
use crate::wording::{Phrase, Phrasebook};

pub(super) fn parse(value: &Value) -> Result<Rule, String> {
    some_text("url_prefix", value)?.try_into().map(Rule::UrlPrefix)
}

pub(super) fn holds(prefix: &UrlPrefix, address: &str) -> bool {
    web_address(address).is_some_and(|url| prefix.contains(&url))
}

pub(super) fn covers(prefix: &UrlPrefix, other: &Rule) -> bool {
    matches!(other, Rule::UrlPrefix(inner) if prefix.contains(inner.url()))
}

pub(super) fn describe(prefix: &UrlPrefix, book: &Phrasebook) -> String {
    book.say(Phrase::AddressUnder, &[prefix])
}
