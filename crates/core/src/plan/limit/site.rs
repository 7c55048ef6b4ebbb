//! `{"site": "shop.example"}`: an address on that site.

use serde_json::Value;

use super::{Rule, some_text};
use crate::plan::{Site, web_address};
use crate::wording::{Phrase, Phrasebook};

pub(super) fn parse(value: &Value) -> Result<Rule, String> {
    some_text("site", value)?.try_into().map(Rule::Site)
}

pub(super) fn holds(site: &Site, address: &str) -> bool {
    web_address(address).is_some_and(|url| site.contains(&url))
}

pub(super) fn covers(site: &Site, other: &Rule) -> bool {
    match other {
        Rule::Site(inner) => site.covers(inner),
        Rule::UrlPrefix(inner) => site.contains(inner.url()),
        _ => false,
    }
}

pub(super) fn describe(site: &Site, book: &Phrasebook) -> String {
    book.say(Phrase::AddressOn, &[site])
}
