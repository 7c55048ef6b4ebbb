//! JSON text as a value, refusing whatever two readers could take differently.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed};
use serde_json::{Map, Number, Value};

use super::{MAX_DEPTH, normal};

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
