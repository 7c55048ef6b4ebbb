//! `{"equals": v}`: deeply equal. Key order is ignored, and `5` equals `5.0`.

use serde_json::Value;

use super::Rule;
use crate::json;
use crate::wording::quoted;

pub(super) fn parse(value: &Value) -> Result<Rule, String> {
    Ok(Rule::Equals(value.clone()))
}

pub(super) fn holds(expected: &Value, value: &Value) -> bool {
    json::same(expected, value)
}

pub(super) fn covers(expected: &Value, other: &Rule) -> bool {
    matches!(other, Rule::Equals(value) if holds(expected, value))
}

pub(super) fn describe(expected: &Value) -> String {
    quoted(expected)
}
