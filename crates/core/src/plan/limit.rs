//! What a grant allows one argument or context value to be.

use countersign_scope::{Scope, glob_covers};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Amount, Site, UrlPrefix, web_address};
use crate::Gather as _;
use crate::json;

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
    Site(Site),
    UrlPrefix(UrlPrefix),
    Path(String),
    Command(String),
    Range(Range),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Range {
    /// Zero when left out.
    pub min: Option<Amount>,
    pub max: Option<Amount>,
    /// The most that this grant's calls may add up to.
    pub total: Option<Amount>,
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
}

impl Rule {
    /// Whether one value is allowed. A total is the gate's to keep.
    pub(crate) fn holds(&self, value: &Value, scope: &Scope) -> bool {
        match (self, value) {
            (Self::Equals(expected), _) => json::same(expected, value),
            (Self::OneOf(listed), _) => {
                let is_listed = |value| listed.iter().any(|one| json::same(one, value));
                is_listed(value) || value.as_array().is_some_and(|all| all.iter().all(is_listed))
            }
            (Self::Range(range), _) => Amount::from_json(value).is_some_and(|amount| range.contains(amount)),
            (Self::StartsWith(words), Value::String(text)) => starts_with_words(text, words),
            (Self::Site(site), Value::String(text)) => web_address(text).is_some_and(|url| site.contains(&url)),
            (Self::UrlPrefix(prefix), Value::String(text)) => {
                web_address(text).is_some_and(|url| prefix.contains(&url))
            }
            (Self::Path(glob), Value::String(path)) => scope.matches(glob, path),
            (Self::Command(words), Value::String(line)) => scope.runs_only(words, line).is_ok(),
            _ => false,
        }
    }

    fn covers(&self, other: &Self) -> bool {
        // A path that names one workspace does not hold in both.
        let holds = |value| ["/one", "/other"].iter().all(|root| self.holds(value, &Scope::new(Some(root), &[], &[])));
        match (self, other) {
            _ if self == other => true,
            (Self::Range(Range { total: Some(_), .. }), Self::Equals(_)) => false,
            (_, Self::Equals(value)) => holds(value),
            (Self::OneOf(listed), Self::OneOf(values)) => values.iter().all(|value| listed.contains(value)),
            (Self::StartsWith(words), Self::StartsWith(longer)) => starts_with_words(longer, words),
            (Self::Site(site), Self::Site(inner)) => site.covers(inner),
            (Self::Site(site), Self::UrlPrefix(inner)) => site.contains(inner.url()),
            (Self::UrlPrefix(prefix), Self::UrlPrefix(inner)) => prefix.contains(inner.url()),
            (Self::Path(glob), Self::Path(inner)) => glob_covers(glob, inner),
            (Self::Command(words), Self::Command(longer)) => longer.starts_with(&format!("{words} ")),
            (Self::Range(range), Self::Range(inner)) => range.covers(inner),
            _ => false,
        }
    }
}

impl Range {
    fn contains(&self, amount: Amount) -> bool {
        amount >= self.min.unwrap_or_default() && self.max.is_none_or(|max| amount <= max)
    }

    fn covers(&self, other: &Self) -> bool {
        let caps = |outer: Option<Amount>, inner: Option<Amount>| {
            outer.is_none_or(|outer| inner.is_some_and(|inner| inner <= outer))
        };
        self.min.unwrap_or_default() <= other.min.unwrap_or_default()
            && caps(self.max, other.max)
            && caps(self.total, other.total)
    }
}

/// "Follow ada" and "Follow…" start with "follow". "Following" and "Follow-up" do not.
fn starts_with_words(text: &str, words: &str) -> bool {
    fn lower(word: &str) -> impl Iterator<Item = char> {
        word.chars().flat_map(char::to_lowercase)
    }
    let same = |found: &str, word: &str| {
        lower(found).eq(lower(word))
            || lower(found.trim_end_matches([',', '.', ':', ';', '!', '?', '…'])).eq(lower(word))
    };
    let mut found = text.split_whitespace();
    words.split_whitespace().all(|word| found.next().is_some_and(|found| same(found, word)))
}

const FORMS: &str = "\"any\", \"ask\", or an object with one of equals, one_of, starts_with, site, url_prefix, path, \
                     command, or with min, max and total";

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
        Ok(Self::Rule { rule: read_rule(members)?, optional })
    }
}

fn read_rule(members: Map<String, Value>) -> Result<Rule, String> {
    let keys: Vec<&str> = members.keys().map(String::as_str).collect();
    let unknown = || format!("expected {FORMS}; found the keys {keys:?}");
    let (key, value) = members.iter().next().ok_or_else(unknown)?;
    if keys.iter().all(|key| matches!(*key, "min" | "max" | "total")) {
        let amount = |key| {
            let expected =
                |found| format!("expected {key} to be a number below 1e20 with up to 18 decimals, found {found}");
            members.get(key).map(|value| Amount::from_json(value).ok_or_else(|| expected(value))).transpose()
        };
        return Ok(Rule::Range(Range { min: amount("min")?, max: amount("max")?, total: amount("total")? }));
    }
    let text = || match value.as_str() {
        Some(text) if !text.trim().is_empty() => Ok(text.to_owned()),
        _ => Err(format!("expected {key} to be some text, found {value}")),
    };
    Ok(match keys.as_slice() {
        ["equals"] => Rule::Equals(value.clone()),
        ["one_of"] => Rule::OneOf(
            value.as_array().cloned().ok_or_else(|| format!("expected one_of to be a list, found {value}"))?,
        ),
        ["starts_with"] => Rule::StartsWith(text()?),
        ["site"] => Rule::Site(text()?.try_into()?),
        ["url_prefix"] => Rule::UrlPrefix(text()?.try_into()?),
        ["path"] => Rule::Path(text()?),
        ["command"] => Rule::Command(text()?),
        _ => return Err(unknown()),
    })
}

impl From<Limit> for Value {
    fn from(limit: Limit) -> Self {
        let (rule, optional) = match limit {
            Limit::Any => return "any".into(),
            Limit::Ask => return "ask".into(),
            Limit::Rule { rule, optional } => (rule, optional),
        };
        let mut members: Vec<(&str, Value)> = match rule {
            Rule::Equals(value) => vec![("equals", value)],
            Rule::OneOf(values) => vec![("one_of", values.into())],
            Rule::StartsWith(words) => vec![("starts_with", words.into())],
            Rule::Site(site) => vec![("site", site.to_string().into())],
            Rule::UrlPrefix(prefix) => vec![("url_prefix", prefix.to_string().into())],
            Rule::Path(glob) => vec![("path", glob.into())],
            Rule::Command(words) => vec![("command", words.into())],
            Rule::Range(Range { min, max, total }) => [("min", min), ("max", max), ("total", total)]
                .into_iter()
                // A bound that JSON cannot hold becomes null, which is refused on reading rather than dropped.
                .filter_map(|(key, bound)| Some((key, bound?.to_json().unwrap_or_default())))
                .collect(),
        };
        members.extend(optional.then_some(("optional", true.into())));
        Self::Object(members.into_iter().map(|(key, value)| (key.to_owned(), value)).gather())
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
        ];
        let texts = ["starts_with", "site", "url_prefix", "path", "command"];
        forms.extend(texts.map(|key| form(key, json!({"type": "string", "minLength": 1}))));
        forms.push(json!({"type": "object", "additionalProperties": false,
            "anyOf": [{"required": ["min"]}, {"required": ["max"]}, {"required": ["total"]}],
            "properties": {"min": number, "max": number, "total": number, "optional": {"type": "boolean"}}}));
        schemars::json_schema!({"description": "What one argument or context value may be.", "oneOf": forms})
    }
}
