//! What a grant allows one value to be. Each kind of limit has a file: how it is read, when it holds, which others it
//! covers, and how it is put in words.

mod command;
mod contains;
mod equals;
mod named;
mod one_of;
mod path;
mod range;
mod site;
mod starts_with;
mod url_prefix;

use countersign_scope::Scope;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::range::Range;
use super::{Amount, Site, UrlPrefix};
use crate::wording::{Phrase, Phrasebook};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum Limit {
    /// Any value, or none. The card shows it as unlimited.
    Any,
    /// Not known when planning: the person confirms the actual value.
    Ask,
    Rule {
        rule: Rule,
        /// The value may be left out.
        optional: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    Equals(Value),
    OneOf(Vec<Value>),
    StartsWith(String),
    Contains(String),
    Named(Vec<String>),
    Site(Site),
    UrlPrefix(UrlPrefix),
    Path(String),
    Command(String),
    Range(Range),
}

impl From<Rule> for Limit {
    fn from(rule: Rule) -> Self {
        Self::Rule { rule, optional: false }
    }
}

impl Limit {
    pub fn rule(&self) -> Option<&Rule> {
        match self {
            Self::Rule { rule, .. } => Some(rule),
            Self::Any | Self::Ask => None,
        }
    }

    pub(crate) fn may_be_absent(&self) -> bool {
        matches!(self, Self::Any | Self::Rule { optional: true, .. })
    }

    /// Whether this allows all that `other` does. When unsure it says no.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Any, _) | (Self::Ask, Self::Ask) => true,
            (Self::Rule { rule, optional }, Self::Rule { rule: inner, optional: inner_optional }) => {
                (*optional || !inner_optional) && rule.covers(inner)
            }
            _ => false,
        }
    }

    pub(crate) fn describe(&self, book: &Phrasebook) -> String {
        match self {
            Self::Any => book.say(Phrase::Anything, &[]),
            Self::Ask => book.say(Phrase::AskedValue, &[]),
            Self::Rule { rule, optional: false } => rule.describe(book),
            Self::Rule { rule, optional: true } => book.say(Phrase::Optional, &[&rule.describe(book)]),
        }
    }
}

/// What the gate and the card's warnings must know about a rule.
#[derive(Clone, Copy, PartialEq)]
enum Breadth {
    /// It names certain values, or certain places.
    Narrow,
    /// It leaves most of a text open.
    LooseText,
    NumberWithMaximum,
    NumberWithoutMaximum,
}

impl Rule {
    fn breadth(&self) -> Breadth {
        match self {
            Self::Contains(_) => Breadth::LooseText,
            Self::Range(Range { max: None, total: None, .. }) => Breadth::NumberWithoutMaximum,
            Self::Range(_) => Breadth::NumberWithMaximum,
            Self::Equals(_)
            | Self::OneOf(_)
            | Self::StartsWith(_)
            | Self::Named(_)
            | Self::Site(_)
            | Self::UrlPrefix(_)
            | Self::Path(_)
            | Self::Command(_) => Breadth::Narrow,
        }
    }

    /// A loose limit names no control, and never holds for an address, a path or a command line.
    pub(crate) fn is_loose(&self) -> bool {
        self.breadth() == Breadth::LooseText
    }

    pub(crate) fn is_for_numbers(&self) -> bool {
        matches!(self.breadth(), Breadth::NumberWithMaximum | Breadth::NumberWithoutMaximum)
    }

    /// Whether the card should count it as no limit on what a call acts on.
    pub(crate) fn is_unlimited(&self) -> bool {
        matches!(self.breadth(), Breadth::LooseText | Breadth::NumberWithoutMaximum)
    }

    /// Whether one value is allowed.
    pub(crate) fn holds(&self, value: &Value, scope: &Scope) -> bool {
        match (self, value) {
            (_, Value::String(text)) => self.holds_for_text(text, scope),
            (Self::Equals(expected), _) => equals::holds(expected, value),
            (Self::OneOf(listed), _) => one_of::holds(listed, value),
            _ => Amount::from_json(value).is_some_and(|amount| self.holds_for_amount(amount)),
        }
    }

    /// Only a limit that [is for numbers](Self::is_for_numbers) holds here.
    pub(crate) fn holds_for_amount(&self, amount: Amount) -> bool {
        match self {
            Self::Range(range) => range::holds(range, amount),
            Self::Equals(_)
            | Self::OneOf(_)
            | Self::StartsWith(_)
            | Self::Contains(_)
            | Self::Named(_)
            | Self::Site(_)
            | Self::UrlPrefix(_)
            | Self::Path(_)
            | Self::Command(_) => false,
        }
    }

    pub(crate) fn holds_for_text(&self, text: &str, scope: &Scope) -> bool {
        match self {
            Self::Equals(expected) => expected == text,
            Self::OneOf(listed) => listed.iter().any(|one| one == text),
            Self::StartsWith(words) => starts_with::holds(words, text),
            Self::Contains(part) => contains::holds(part, text),
            Self::Named(names) => named::holds(names, text),
            Self::Site(site) => site::holds(site, text),
            Self::UrlPrefix(prefix) => url_prefix::holds(prefix, text),
            Self::Path(glob) => path::holds(glob, text, scope),
            Self::Command(words) => command::holds(words, text, scope),
            Self::Range(_) => false,
        }
    }

    fn covers(&self, other: &Self) -> bool {
        // A path that names one workspace does not hold in both.
        let holds = |value| ["/one", "/other"].iter().all(|root| self.holds(value, &Scope::new(Some(root), &[], &[])));
        match (self, other) {
            _ if self == other => true,
            (Self::Equals(expected), _) => equals::covers(expected, other),
            (Self::Range(Range { total: Some(_), .. }), Self::Equals(_)) => false,
            (_, Self::Equals(value)) => holds(value),
            (Self::OneOf(listed), _) => one_of::covers(listed, other),
            (Self::StartsWith(words), _) => starts_with::covers(words, other),
            (Self::Contains(part), _) => contains::covers(part, other),
            (Self::Named(names), _) => named::covers(names, other),
            (Self::Site(site), _) => site::covers(site, other),
            (Self::UrlPrefix(prefix), _) => url_prefix::covers(prefix, other),
            (Self::Path(glob), _) => path::covers(glob, other),
            (Self::Command(words), _) => command::covers(words, other),
            (Self::Range(range), _) => range::covers(range, other),
        }
    }

    fn describe(&self, book: &Phrasebook) -> String {
        match self {
            Self::Equals(value) => equals::describe(value),
            Self::OneOf(listed) => one_of::describe(listed, book),
            Self::StartsWith(words) => starts_with::describe(words, book),
            Self::Contains(part) => contains::describe(part, book),
            Self::Named(names) => named::describe(names, book),
            Self::Site(site) => site::describe(site, book),
            Self::UrlPrefix(prefix) => url_prefix::describe(prefix, book),
            Self::Path(glob) => path::describe(glob, book),
            Self::Command(words) => command::describe(words, book),
            Self::Range(range) => range::describe(range, book),
        }
    }

    fn write(self) -> Vec<(&'static str, Value)> {
        match self {
            Self::Equals(value) => vec![("equals", value)],
            Self::OneOf(values) => vec![("one_of", values.into())],
            Self::StartsWith(words) => vec![("starts_with", words.into())],
            Self::Contains(part) => vec![("contains", part.into())],
            Self::Named(names) => vec![("named", named::write(names))],
            Self::Site(site) => vec![("site", site.to_string().into())],
            Self::UrlPrefix(prefix) => vec![("url_prefix", prefix.to_string().into())],
            Self::Path(glob) => vec![("path", glob.into())],
            Self::Command(words) => vec![("command", words.into())],
            Self::Range(range) => range::write(range),
        }
    }
}

const FORMS: &str = "\"any\", \"ask\", or an object with one of equals, one_of, starts_with, contains, named, site, \
                     url_prefix, path, command, or with min, max and total";

impl TryFrom<Value> for Limit {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let mut members = match value {
            Value::String(word) if word == "any" => return Ok(Self::Any),
            Value::String(word) if word == "ask" => return Ok(Self::Ask),
            Value::Object(members) => members,
            other => {
                return Err(format!("expected a limit, found {other}; for this value write {{\"equals\": {other}}}"));
            }
        };
        let optional = match members.remove("optional") {
            None => false,
            Some(flag) => {
                flag.as_bool().ok_or_else(|| format!("expected optional to be true or false, found {flag}"))?
            }
        };
        Ok(Self::Rule { rule: read_rule(&members)?, optional })
    }
}

fn read_rule(members: &Map<String, Value>) -> Result<Rule, String> {
    let keys: Vec<&str> = members.keys().map(String::as_str).collect();
    let unknown = || format!("expected {FORMS}; found the keys {keys:?}");
    let value = members.values().next().ok_or_else(unknown)?;
    match keys.as_slice() {
        ["equals"] => equals::parse(value),
        ["one_of"] => one_of::parse(value),
        ["starts_with"] => starts_with::parse(value),
        ["contains"] => contains::parse(value),
        ["named"] => named::parse(value),
        ["site"] => site::parse(value),
        ["url_prefix"] => url_prefix::parse(value),
        ["path"] => path::parse(value),
        ["command"] => command::parse(value),
        _ if keys.iter().all(|key| range::KEYS.contains(key)) => range::parse(members),
        _ => Err(unknown()),
    }
}

fn some_text(key: &str, value: &Value) -> Result<String, String> {
    match value.as_str() {
        Some(text) if !text.trim().is_empty() => Ok(text.to_owned()),
        _ => Err(format!("expected {key} to be some text, found {value}")),
    }
}

impl From<Limit> for Value {
    fn from(limit: Limit) -> Self {
        let (rule, optional) = match limit {
            Limit::Any => return "any".into(),
            Limit::Ask => return "ask".into(),
            Limit::Rule { rule, optional } => (rule, optional),
        };
        let mut members = Map::new();
        for (key, value) in rule.write() {
            members.insert(key.to_owned(), value);
        }
        if optional {
            members.insert("optional".to_owned(), true.into());
        }
        Self::Object(members)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Limit {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Limit".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        use serde_json::json;
        let form = |key: &str, schema: Value| {
            json!({"type": "object", "required": [key], "additionalProperties": false,
                   "properties": {key: schema, "optional": {"type": "boolean"}}})
        };
        let number = json!({"type": "number"});
        let mut forms = vec![
            json!({"enum": ["any", "ask"]}),
            form("equals", json!(true)),
            form("one_of", json!({"type": "array"})),
            form("named", json!({"type": ["string", "array"], "minLength": 1, "items": {"type": "string"}})),
        ];
        let texts = ["starts_with", "contains", "site", "url_prefix", "path", "command"];
        forms.extend(texts.map(|key| form(key, json!({"type": "string", "minLength": 1}))));
        forms.push(json!({"type": "object", "additionalProperties": false,
            "anyOf": [{"required": ["min"]}, {"required": ["max"]}, {"required": ["total"]}],
            "properties": {"min": number, "max": number, "total": number, "optional": {"type": "boolean"}}}));
        schemars::json_schema!({"description": "What one argument or context value may be.", "oneOf": forms})
    }
}
