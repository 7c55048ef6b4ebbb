//! `{"one_of": [..]}`: the value is listed, or is an array whose every element is.

use serde_json::Value;

use super::Rule;
use crate::json;
use crate::wording::{Phrasebook, quoted};

pub(super) fn parse(value: &Value) -> Result<Rule, String> {
    value.as_array().cloned().map(Rule::OneOf).ok_or_else(|| format!("expected one_of to be a list, found {value}"))
}

pub(super) fn holds(listed: &[Value], value: &Value) -> bool {
    let is_listed = |value| listed.iter().any(|one| json::same(one, value));
    is_listed(value) || value.as_array().is_some_and(|all| all.iter().all(is_listed))
}

pub(super) fn covers(listed: &[Value], other: &Rule) -> bool {
    matches!(other, Rule::OneOf(values) if values.iter().all(|value| listed.contains(value)))
}

pub(super) fn describe(listed: &[Value], book: &Phrasebook) -> String {
    book.either(listed.iter().map(quoted).collect())
}
