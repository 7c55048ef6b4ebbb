//! Leave to call one tool, within limits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Limit, Rule};
use crate::Gather as _;

/// How many destructive calls a grant without `max_calls` allows.
pub(crate) const DESTRUCTIVE_CALLS: u32 = 1;
/// How many calls in all a grant without `max_calls` allows.
pub const DEFAULT_CALLS: u32 = 25;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Grant {
    pub tool: String,
    /// Limits on what the model writes. An argument that is not named here is refused, unless it is free.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub args: BTreeMap<String, Limit>,
    /// Limits on what the host observes: `url`, `control`, `role`, `fields` and `link`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub context: BTreeMap<String, Limit>,
    /// Left out, it is 1 for destructive calls and 25 otherwise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_calls: Option<u32>,
}

/// A call written out in full.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ExactCall {
    pub tool: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub element: Option<Element>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub args: Map<String, Value>,
    /// The values that the call will send, by label. Left out, the person confirms them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fields: Option<Map<String, Value>>,
    /// The item that it is for, in the ledger. The row is processed when the call succeeds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
}

/// An element of a page, by role and accessible name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Element {
    pub role: String,
    pub name: String,
}

impl Grant {
    pub(crate) fn limits(&self) -> impl Iterator<Item = (&String, &Limit)> {
        self.args.iter().chain(&self.context)
    }

    /// Only a grant that says which control it means can operate a destructive one.
    pub(crate) fn names_control(&self) -> bool {
        self.context.get("control").is_some_and(|limit| *limit != Limit::Any)
    }

    /// Whether this allows all that `other` does. When unsure it says no.
    pub(crate) fn covers(&self, other: &Self, is_free: impl Fn(&str) -> bool) -> bool {
        let kept = |own: &BTreeMap<String, Limit>, others: &BTreeMap<String, Limit>| {
            own.iter().all(|(key, limit)| others.get(key).map_or(*limit == Limit::Any, |inner| limit.covers(inner)))
        };
        // Limiting these lifts a default: the plan's sites, or asking before a form is sent.
        let lifts_default = |key: &str| matches!(key, "url" | "link" | "fields");
        let counts = match (self.max_calls, other.max_calls) {
            (None, None) => true,
            (own, inner) => own.unwrap_or(DESTRUCTIVE_CALLS) >= inner.unwrap_or(DEFAULT_CALLS),
        };
        self.tool == other.tool
            && counts
            && kept(&self.args, &other.args)
            && kept(&self.context, &other.context)
            && other.args.keys().all(|key| self.args.contains_key(key) || is_free(key))
            && other.context.keys().all(|key| self.context.contains_key(key) || !lifts_default(key))
            && (self.names_control() || !other.names_control())
    }
}

impl ExactCall {
    /// Leave to make this call once.
    pub(crate) fn grant(&self) -> Grant {
        let equals = |key: &str, value: Value| (key.to_owned(), Rule::Equals(value).into());
        let element = self.element.iter().flat_map(|element| {
            [equals("control", element.name.as_str().into()), equals("role", element.role.as_str().into())]
        });
        Grant {
            tool: self.tool.clone(),
            args: self.args.iter().map(|(key, value)| equals(key, value.clone())).gather(),
            context: element.chain(self.fields.clone().map(|fields| equals("fields", fields.into()))).gather(),
            max_calls: Some(1),
        }
    }
}
