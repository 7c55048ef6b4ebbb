//! Hands a JSON value to serde, as serde_json does, with two differences.
//!
//! A struct is read only from an object. serde_json also reads one from a list, by position, so `["click"]` would pass
//! for a grant. And an error comes with its place, such as `steps[0].allow`.

use std::cell::RefCell;
use std::iter::Enumerate;
use std::slice;

use serde::de::value::MapAccessDeserializer;
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Expected, IntoDeserializer as _, MapAccess, SeqAccess,
    Unexpected, Visitor,
};
use serde_json::{Error, Map, Value, map};

use crate::Problem;

/// A value as a typed one. The problem gives the place of whatever does not fit.
pub fn decode<T: DeserializeOwned>(value: Value) -> Result<T, Problem> {
    let place = ErrorPlace::default();
    T::deserialize(Reader { value: &value, place: &place }).map_err(|error| place.problem(&error))
}

/// It grows from the inside out, as an error passes through the lists and objects around it.
#[derive(Default)]
struct ErrorPlace(RefCell<String>);

impl ErrorPlace {
    fn add_key(&self, key: &str) {
        self.0.replace_with(|inside| format!(".{key}{inside}"));
    }

    fn add_index(&self, index: usize) {
        self.0.replace_with(|inside| format!("[{index}]{inside}"));
    }

    fn problem(&self, error: &Error) -> Problem {
        let place = self.0.borrow();
        Problem::new(place.strip_prefix('.').unwrap_or(&place), error.to_string())
    }
}

struct Reader<'a> {
    value: &'a Value,
    place: &'a ErrorPlace,
}

impl<'a> Reader<'a> {
    fn members(&self, object: &'a Map<String, Value>) -> Members<'a> {
        Members { rest: object.iter(), current: None, place: self.place }
    }

    /// It names what was found in JSON's words, and not in Rust's.
    fn wrong_type(&self, expected: &dyn Expected) -> Error {
        let found = match self.value {
            Value::Null => Unexpected::Other("null"),
            Value::Bool(flag) => Unexpected::Bool(*flag),
            Value::Number(_) => Unexpected::Other("a number"),
            Value::String(text) => Unexpected::Str(text),
            Value::Array(_) => Unexpected::Other("a list"),
            Value::Object(_) => Unexpected::Other("an object"),
        };
        Error::invalid_type(found, expected)
    }
}

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = Error;

    fn deserialize_struct<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Object(object) => visitor.visit_map(self.members(object)),
            _ => Err(self.wrong_type(&"an object")),
        }
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Object(object) => visitor.visit_map(self.members(object)),
            _ => Err(self.wrong_type(&visitor)),
        }
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Array(items) => visitor.visit_seq(Items { rest: items.iter().enumerate(), place: self.place }),
            _ => Err(self.wrong_type(&visitor)),
        }
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::String(text) => visitor.visit_str(text),
            _ => Err(self.wrong_type(&visitor)),
        }
    }

    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::String(name) => visitor.visit_enum(name.as_str().into_deserializer()),
            Value::Object(object) if object.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.members(object)))
            }
            _ => Err(self.wrong_type(&"a name, or an object with one key")),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) => number.deserialize_any(visitor),
            Value::String(text) => visitor.visit_str(text),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct tuple tuple_struct
        identifier ignored_any
    }
}

struct Items<'a> {
    rest: Enumerate<slice::Iter<'a, Value>>,
    place: &'a ErrorPlace,
}

impl<'a> SeqAccess<'a> for Items<'a> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some((index, value)) = self.rest.next() else { return Ok(None) };
        seed.deserialize(Reader { value, place: self.place }).map(Some).inspect_err(|_| self.place.add_index(index))
    }
}

struct Members<'a> {
    rest: map::Iter<'a>,
    current: Option<(&'a String, &'a Value)>,
    place: &'a ErrorPlace,
}

impl<'a> Members<'a> {
    fn current(&self) -> Result<(&'a String, &'a Value), Error> {
        self.current.ok_or_else(|| Error::custom("a value was read before its key"))
    }
}

impl<'a> MapAccess<'a> for Members<'a> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.current = self.rest.next();
        let Some((key, _)) = self.current else { return Ok(None) };
        seed.deserialize(Key(key)).map(Some).inspect_err(|_| self.place.add_key(key))
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let (key, value) = self.current()?;
        seed.deserialize(Reader { value, place: self.place }).inspect_err(|_| self.place.add_key(key))
    }
}

/// A member's name, which in a map by number stands for that number.
struct Key<'a>(&'a str);

impl<'a> Deserializer<'a> for Key<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.0)
    }

    fn deserialize_u64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u64(self.0.parse().map_err(Error::custom)?)
    }

    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        visitor.visit_enum(self.0.into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 f32 f64 char str string bytes byte_buf option unit unit_struct newtype_struct seq
        tuple tuple_struct map struct identifier ignored_any
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde_json::json;

    use super::*;

    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(deny_unknown_fields)]
    struct Tree {
        name: String,
        #[serde(default)]
        children: Vec<Tree>,
    }

    fn place_of_error(value: Value) -> String {
        decode::<Tree>(value).unwrap_err().place
    }

    #[test]
    fn an_error_has_the_place_of_its_cause() {
        let with_second_child = |child| json!({"name": "a", "children": [{"name": "b"}, child]});
        assert_eq!(place_of_error(json!({})), "");
        assert_eq!(place_of_error(json!({"name": 1})), "name");
        assert_eq!(place_of_error(with_second_child(json!({}))), "children[1]");
        assert_eq!(place_of_error(with_second_child(json!({"name": null}))), "children[1].name");
        assert_eq!(place_of_error(with_second_child(json!({"name": "c", "nmae": "c"}))), "children[1].nmae");
    }

    #[test]
    fn a_list_does_not_pass_for_a_struct() {
        let problem = decode::<Vec<Tree>>(json!([["a", []]])).unwrap_err();
        assert_eq!(problem.to_string(), "[0]: invalid type: a list, expected an object");
    }
}
