//! JSON with one meaning: no duplicate keys, no rounded numbers, and one canonical text.

use std::cell::Cell;
use std::fmt::{self, Write as _};

use serde::Serialize;
use serde::de::{self, DeserializeOwned, DeserializeSeed};
use serde_json::{Map, Number, Value};
use sha2::{Digest as _, Sha256};

use crate::Problem;

/// How deep arrays and objects may nest.
pub(crate) const MAX_DEPTH: usize = 64;

/// Parses JSON so that every reader of the same text would see the same value. `5.0` becomes `5`.
pub fn parse(text: &str) -> Result<Value, String> {
    parse_within(text, MAX_DEPTH)
}

/// The journal wraps checked values in a few more levels.
pub(crate) fn parse_stored(text: &str) -> Result<Value, String> {
    parse_within(text, MAX_DEPTH + 16)
}

fn parse_within(text: &str, depth_left: usize) -> Result<Value, String> {
    let saw_float = Cell::new(false);
    let mut reader = serde_json::Deserializer::from_str(text);
    let value = Strict { depth_left, saw_float: &saw_float }.deserialize(&mut reader);
    let value = value.and_then(|value| reader.end().map(|()| value)).map_err(|error| error.to_string())?;
    match saw_float.get().then(|| rounded_number(text)).flatten() {
        Some(literal) => {
            Err(format!("the number {literal} has too many digits to compare exactly; write it as a string"))
        }
        None => Ok(value),
    }
}

/// Reads a typed value, and says where it does not fit.
pub fn decode<T: DeserializeOwned>(value: Value) -> Result<T, Problem> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let place = error.path().to_string();
        Problem::new(if place == "." { "" } else { &place }, error.inner().to_string())
    })
}

/// Our own types always serialise, since every map in them has text keys.
pub(crate) fn encode(value: &impl Serialize) -> Value {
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
            let sorted: std::collections::BTreeMap<_, _> = members.iter().collect();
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
pub(crate) fn digest(text: &str) -> String {
    let nibbles = Sha256::digest(text).into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)).collect()
}

/// The first number in valid JSON that a 64-bit float would change.
fn rounded_number(text: &str) -> Option<&str> {
    let significant = |literal: &str| {
        let mantissa = literal.split(['e', 'E']).next().unwrap_or_default();
        mantissa.replace(['-', '.'], "").trim_matches('0').to_owned()
    };
    let mut rest = text;
    loop {
        rest = rest.get(rest.find(|c: char| matches!(c, '"' | '-' | '0'..='9'))?..)?;
        if let Some(inside) = rest.strip_prefix('"') {
            let mut escaped = false;
            let end = inside.bytes().position(|byte| {
                let closes = byte == b'"' && !escaped;
                escaped = byte == b'\\' && !escaped;
                closes
            })?;
            rest = inside.get(end + 1..)?;
            continue;
        }
        let end = rest.find(|c| !matches!(c, '0'..='9' | '.' | 'e' | 'E' | '+' | '-')).unwrap_or(rest.len());
        let (literal, after) = rest.split_at_checked(end)?;
        let exact = literal.parse::<i64>().is_ok()
            || literal.parse::<u64>().is_ok()
            || literal.parse::<f64>().is_ok_and(|float| significant(&format!("{float:e}")) == significant(literal));
        if !exact {
            return Some(literal);
        }
        rest = after;
    }
}

#[derive(Clone, Copy)]
struct Strict<'a> {
    depth_left: usize,
    saw_float: &'a Cell<bool>,
}

impl Strict<'_> {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        match self.depth_left.checked_sub(1) {
            Some(depth_left) => Ok(Self { depth_left, ..self }),
            None => Err(E::custom(format_args!("nested deeper than {MAX_DEPTH} levels"))),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Strict<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> Result<Value, D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Strict<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        self.saw_float.set(true);
        Ok(Number::from_f64(value).map_or(Value::Null, |number| normal(&number).into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let inner = self.deeper()?;
        let mut items = Vec::new();
        while let Some(item) = source.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let inner = self.deeper()?;
        let mut members = Map::new();
        while let Some(key) = source.next_key::<String>()? {
            match members.entry(key) {
                serde_json::map::Entry::Vacant(slot) => slot.insert(source.next_value_seed(inner)?),
                serde_json::map::Entry::Occupied(slot) => {
                    return Err(de::Error::custom(format_args!("the key {:?} appears twice", slot.key())));
                }
            };
        }
        Ok(Value::Object(members))
    }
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
