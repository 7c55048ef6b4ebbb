//! A JSON value as a typed one, with the place of whatever does not fit.
//!
//! A struct is read from an object and nothing else. That is stricter than serde_json, which takes an array too, and
//! it leaves a tenth of the component's code unbuilt.

use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Unexpected, Visitor};
use serde_json::Value;

use crate::Problem;

pub fn decode<T: DeserializeOwned>(value: Value) -> Result<T, Problem> {
    T::deserialize(Reader(value)).map_err(|Misfit(problem)| {
        Problem::new(problem.place.strip_prefix('.').unwrap_or(&problem.place), problem.message)
    })
}

#[derive(Debug)]
struct Misfit(Box<Problem>);

impl Misfit {
    #[inline(never)]
    fn within(mut self, step: &dyn fmt::Display) -> Self {
        self.0.place.insert_str(0, &step.to_string());
        self
    }

    #[inline(never)]
    fn under(self, key: &str) -> Self {
        self.within(&format_args!(".{key}"))
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Misfit {}

impl de::Error for Misfit {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Box::new(Problem::new("", message.to_string())))
    }
}

struct Reader(Value);

impl Reader {
    #[inline(never)]
    fn misfit(self, expected: &dyn de::Expected) -> Misfit {
        let found = match &self.0 {
            Value::Null => Unexpected::Other("null"),
            Value::Bool(flag) => Unexpected::Bool(*flag),
            Value::Number(_) => Unexpected::Other("a number"),
            Value::String(text) => Unexpected::Str(text),
            Value::Array(_) => Unexpected::Other("a list"),
            Value::Object(_) => Unexpected::Other("an object"),
        };
        de::Error::invalid_type(found, expected)
    }

    #[inline(never)]
    fn members(self, expected: &dyn de::Expected) -> Result<Members, Misfit> {
        match self.0 {
            Value::Object(members) => Ok(Members { rest: members.into_iter(), key: String::new(), value: Value::Null }),
            _ => Err(self.misfit(expected)),
        }
    }

    #[inline(never)]
    fn variant(self, expected: &dyn de::Expected) -> Result<Variant, Misfit> {
        match self.0 {
            Value::String(name) => Ok(Variant(name, Value::Null)),
            Value::Object(members) if members.len() == 1 => {
                let (name, content) = members.into_iter().next().unwrap_or_default();
                Ok(Variant(name, content))
            }
            _ => Err(self.misfit(expected)),
        }
    }
}

impl<'de> de::Deserializer<'de> for Reader {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(flag),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => visitor.visit_u64(whole),
                (_, Some(negative)) => visitor.visit_i64(negative),
                _ => visitor.visit_f64(number.as_f64().unwrap_or(f64::NAN)),
            },
            Value::String(text) => visitor.visit_string(text),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.0 {
            Value::String(text) => visitor.visit_string(text),
            _ => Err(self.misfit(&visitor)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.0 {
            Value::Array(items) => visitor.visit_seq(Items(items.into_iter().enumerate())),
            _ => Err(self.misfit(&visitor)),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        let members = self.members(&visitor)?;
        visitor.visit_map(members)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Misfit> {
        let members = self.members(&"an object")?;
        visitor.visit_map(members)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_enum(self.variant(&"a name, or an object with one key")?)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct tuple tuple_struct
        identifier ignored_any
    }
}

struct Items(std::iter::Enumerate<std::vec::IntoIter<Value>>);

impl<'de> de::SeqAccess<'de> for Items {
    type Error = Misfit;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Misfit> {
        let Some((at, item)) = self.0.next() else { return Ok(None) };
        seed.deserialize(Reader(item)).map(Some).map_err(|misfit| misfit.within(&format_args!("[{at}]")))
    }
}

struct Members {
    rest: serde_json::map::IntoIter,
    key: String,
    value: Value,
}

impl Members {
    #[inline(never)]
    fn advance(&mut self) -> bool {
        self.rest.next().map(|member| (self.key, self.value) = member).is_some()
    }
}

impl<'de> de::MapAccess<'de> for Members {
    type Error = Misfit;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Misfit> {
        if !self.advance() {
            return Ok(None);
        }
        seed.deserialize(Key(&self.key)).map(Some).map_err(|misfit: Misfit| misfit.under(&self.key))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Misfit> {
        seed.deserialize(Reader(self.value.take())).map_err(|misfit| misfit.under(&self.key))
    }
}

/// A member's name, which in a map by number stands for that number.
struct Key<'a>(&'a str);

impl<'de> de::Deserializer<'de> for Key<'_> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_str(self.0)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_u64(self.0.parse().map_err(de::Error::custom)?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        self.deserialize_u64(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_enum(StrDeserializer::new(self.0))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 f32 f64 char str string bytes byte_buf option unit unit_struct newtype_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}

struct Variant(String, Value);

impl<'de> de::EnumAccess<'de> for Variant {
    type Error = Misfit;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self), Misfit> {
        Ok((seed.deserialize(StrDeserializer::new(&self.0))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant {
    type Error = Misfit;

    fn unit_variant(self) -> Result<(), Misfit> {
        if self.1.is_null() { Ok(()) } else { Err(Reader(self.1).misfit(&"the name alone").under(&self.0)) }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Misfit> {
        seed.deserialize(Reader(self.1)).map_err(|misfit| misfit.under(&self.0))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Misfit> {
        de::Deserializer::deserialize_seq(Reader(self.1), visitor).map_err(|misfit| misfit.under(&self.0))
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, Misfit> {
        de::Deserializer::deserialize_struct(Reader(self.1), "", &[], visitor).map_err(|misfit| misfit.under(&self.0))
    }
}
