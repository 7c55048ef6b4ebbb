//! JSON with one meaning: no duplicate keys, no rounded numbers, and one canonical text.

mod decode;
mod parse;

use std::fmt::Write as _;

use serde::Serialize;
use serde_json::{Map, Number, Value};
use sha2::{Digest as _, Sha256};

pub use self::decode::decode;
pub use self::parse::parse;
pub(crate) use self::parse::parse_stored;

/// How deep arrays and objects may nest.
pub(crate) const MAX_DEPTH: usize = 64;

/// Our own types always serialise, since every map in them has text keys.
pub fn encode(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

/// Sorted keys, no white space, plain decimal numbers.
pub(crate) fn canonical(value: &Value) -> String {
    let mut text = String::new();
    write_canonical(value, &mut text);
    text
}

fn write_canonical(value: &Value, out: &mut String) {
    match value {
        Value::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { "," });
                write_canonical(item, out);
            }
            out.push(']');
        }
        Value::Object(members) => {
            // Another crate in the build can switch `Map` to insertion order.
            let mut sorted: Vec<_> = members.iter().collect();
            sorted.sort_unstable_by_key(|(key, _)| *key);
            out.push('{');
            for (index, (key, member)) in sorted.into_iter().enumerate() {
                let _ = write!(out, "{}{}:", if index == 0 { "" } else { "," }, Value::from(key.as_str()));
                write_canonical(member, out);
            }
            out.push('}');
        }
        Value::Number(number) => out.push_str(&plain_number(number)),
        scalar => {
            let _ = write!(out, "{scalar}");
        }
    }
}

/// The number without an exponent.
pub(crate) fn plain_number(number: &Number) -> String {
    match number.as_f64() {
        Some(float) if number.is_f64() => float.to_string(),
        _ => number.to_string(),
    }
}

/// The number as [`parse`] would give it: a whole one is an integer.
pub(crate) fn normal(number: &Number) -> Number {
    if !number.is_f64() {
        return number.clone();
    }
    let text = plain_number(number);
    let whole = text.parse::<i64>().map(Number::from).or_else(|_| text.parse::<u64>().map(Number::from));
    whole.unwrap_or_else(|_| number.clone())
}

/// Deep equality in which `5` equals `5.0`, also for values that [`parse`] did not make.
pub(crate) fn same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) => normal(one) == normal(other),
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| same(one, other))
        }
        (Value::Object(one), Value::Object(other)) => {
            one.len() == other.len()
                && one.iter().all(|(key, one)| other.get(key).is_some_and(|other| same(one, other)))
        }
        _ => one == other,
    }
}

/// About the length of the canonical text, before escapes. `None` when it nests deeper than `depth_left`.
pub(crate) fn size(value: &Value, depth_left: usize) -> Option<usize> {
    match value {
        Value::String(text) => Some(text.len() + 2),
        Value::Number(number) => Some(plain_number(number).len()),
        Value::Array(items) => {
            let depth_left = depth_left.checked_sub(1)?;
            items.iter().try_fold(2, |sum, item| Some(sum + size(item, depth_left)?))
        }
        Value::Object(members) => size_of_members(members, depth_left),
        Value::Null | Value::Bool(_) => Some(4),
    }
}

pub(crate) fn size_of_members(members: &Map<String, Value>, depth_left: usize) -> Option<usize> {
    let depth_left = depth_left.checked_sub(1)?;
    members.iter().try_fold(2, |sum, (key, member)| Some(sum + key.len() + size(member, depth_left)?))
}

/// SHA-256 in lower-case hexadecimal.
pub fn digest(text: &str) -> String {
    let nibbles = Sha256::digest(text).into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_values_have_one_canonical_text() {
        let text = canonical(&parse(r#"{"b": [5.0, 1e2, 0.10, -0.0], "a": "x\"1.00000000000000000001"}"#).unwrap());
        assert_eq!(text, r#"{"a":"x\"1.00000000000000000001","b":[5,100,0.1,0]}"#);
    }

    #[test]
    fn ambiguous_json_is_refused() {
        assert!(parse(r#"{"a": {"b": 1, "\u0062": 2}}"#).unwrap_err().contains("appears twice"));
        assert!(parse("[100.000000000000000001]").unwrap_err().contains("too many digits"));
        assert!(parse("1e-999").unwrap_err().contains("too many digits"));
        assert!(parse(&"[".repeat(65)).unwrap_err().contains("deeper than 64"));
        assert!(parse("{} {}").is_err());
        assert_eq!(parse("[9007199254740993, 0.5]").unwrap()[0], 9_007_199_254_740_993_u64);
        assert_eq!(parse("[18446744073709551615, -9223372036854775808, 0.5]").unwrap()[0], u64::MAX);
        assert!(parse("-18446744073709551615").unwrap_err().contains("too many digits"));
    }
}
