//! `{"named": text or list}`: the text is a listed name, letter case and spacing aside. "Blue mug" is not "Blue mug XL".

use serde_json::Value;

use super::{Rule, some_text};
use crate::text::same_name;
use crate::wording::{Phrasebook, quote};

pub(super) fn parse(value: &Value) -> Result<Rule, String> {
    let listed = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    if listed.is_empty() {
        return Err("expected named to list at least one name, found none".to_owned());
    }
    listed.iter().map(|name| some_text("named", name)).collect::<Result<_, _>>().map(Rule::Named)
}

pub(super) fn write(names: Vec<String>) -> Value {
    match names.as_slice() {
        [only] => only.as_str().into(),
        _ => names.into(),
    }
}

pub(super) fn holds(names: &[String], text: &str) -> bool {
    names.iter().any(|name| same_name(name, text))
}

pub(super) fn covers(names: &[String], other: &Rule) -> bool {
    matches!(other, Rule::Named(inner) if inner.iter().all(|name| holds(names, name)))
}

pub(super) fn describe(names: &[String], book: &Phrasebook) -> String {
    book.either(names.iter().map(|name| quote(name)).collect())
}
