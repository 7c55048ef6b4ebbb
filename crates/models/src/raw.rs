//! JSON kept as text, where a `Value` would sort the keys and hide duplicates.

use serde::de::IgnoredAny;
use serde_json::Value;

/// Splits off the JSON value that `text` starts with.
pub(crate) fn split_value(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    text.split_at_checked(values.byte_offset())
}

/// The values directly inside a valid array, or the keys and values inside a valid object in turn.
pub(crate) fn parts(container: &str) -> impl Iterator<Item = &str> {
    let mut rest = container.trim_start().strip_prefix(['{', '[']).unwrap_or_default();
    std::iter::from_fn(move || {
        let (part, after) = split_value(rest)?;
        rest = after.trim_start().trim_start_matches([',', ':']);
        Some(part)
    })
}

/// The value of the one member that has any of these names. Two such members are ambiguous, and give nothing.
pub(crate) fn member<'a>(object: &'a str, names: &[&str]) -> Option<&'a str> {
    let mut parts = parts(object);
    let members = std::iter::from_fn(|| parts.next().zip(parts.next()));
    let mut named = members.filter(|(key, _)| string(key).is_some_and(|key| names.contains(&key.as_str())));
    let (_, value) = named.next()?;
    (object.trim_start().starts_with('{') && named.next().is_none()).then_some(value)
}

pub(crate) fn string(literal: &str) -> Option<String> {
    serde_json::from_str(literal).ok()
}

pub(crate) fn object(text: &str) -> Option<Value> {
    countersign_core::json::parse(text).ok().filter(Value::is_object)
}

/// Writes out an object that has members already, with one more whose value is JSON text.
pub(crate) fn with_member(object: &Value, name: &str, value: &str) -> String {
    let mut text = object.to_string();
    text.pop();
    format!("{text},\"{name}\":{value}}}")
}

/// Reading and writing a `Value` without the indexing that can panic.
pub(crate) trait Fields {
    /// The value at a JSON pointer, or null.
    fn at(&self, pointer: &str) -> &Value;
    /// The string at a JSON pointer, or an empty one.
    fn text(&self, pointer: &str) -> &str;
    /// The array at a JSON pointer, or an empty one.
    fn items(&self, pointer: &str) -> &[Value];
    /// Sets a member, making this an object if it is not one.
    fn set(&mut self, name: &str, value: Value);
}

impl Fields for Value {
    fn at(&self, pointer: &str) -> &Value {
        self.pointer(pointer).unwrap_or(&Value::Null)
    }

    fn text(&self, pointer: &str) -> &str {
        self.at(pointer).as_str().unwrap_or_default()
    }

    fn items(&self, pointer: &str) -> &[Value] {
        self.at(pointer).as_array().map_or(&[], Vec::as_slice)
    }

    fn set(&mut self, name: &str, value: Value) {
        if !self.is_object() {
            *self = Value::Object(serde_json::Map::new());
        }
        if let Some(members) = self.as_object_mut() {
            members.insert(name.to_owned(), value);
        }
    }
}
