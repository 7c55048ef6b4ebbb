//! The tools that a host really has.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Problem, json};

/// The worst that a call can do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Read,
    Write,
    /// Cannot be undone: send, pay, delete.
    #[default]
    Destructive,
}

/// What an argument is, where the gate needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Url,
    Path,
    Shell,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    pub name: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub effect: Effect,
    /// A JSON Schema for the arguments.
    #[serde(default)]
    pub parameters: Value,
    /// Arguments that carry content rather than a target.
    #[serde(default)]
    pub free: Vec<String>,
    #[serde(default)]
    pub roles: BTreeMap<String, Role>,
}

impl Tool {
    /// The arguments that the schema declares, with their schemas.
    pub fn arguments(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.parameters.get("properties").and_then(Value::as_object).into_iter().flatten()
    }

    pub fn argument_with(&self, role: Role) -> Option<&str> {
        self.roles.iter().find(|(_, found)| **found == role).map(|(name, _)| name.as_str())
    }

    pub fn is_free(&self, argument: &str) -> bool {
        self.free.iter().any(|free| free == argument)
    }

    pub fn is_shell(&self) -> bool {
        self.argument_with(Role::Shell).is_some()
    }

    /// Whether a call names an element of a page, by the convention of a `ref` argument.
    pub fn operates_controls(&self) -> bool {
        self.is_free("ref")
    }

    /// The single targets in an argument: its elements where the schema declares a list of paths or addresses.
    pub(crate) fn targets<'a>(&self, argument: &str, value: &'a Value) -> &'a [Value] {
        let declared_list = |(name, schema): (&String, &Value)| {
            name == argument && schema.get("type").and_then(Value::as_str) == Some("array")
        };
        match value {
            Value::Array(items) if self.roles.contains_key(argument) && self.arguments().any(declared_list) => items,
            single => std::slice::from_ref(single),
        }
    }
}

/// Tools by name. A tool that is not here is refused.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalogue(BTreeMap<String, Tool>);

impl Catalogue {
    pub fn new(tools: Vec<Tool>) -> Result<Self, Problem> {
        let mut by_name = BTreeMap::new();
        for (index, tool) in tools.into_iter().enumerate() {
            if tool.name.is_empty() || by_name.contains_key(&tool.name) {
                let message = format!("each tool needs a name of its own, found {:?}", tool.name);
                return Err(Problem::new(format!("[{index}].name"), message));
            }
            by_name.insert(tool.name.clone(), tool);
        }
        Ok(Self(by_name))
    }

    /// Reads a JSON array of tools.
    pub fn from_json(text: &str) -> Result<Self, Problem> {
        Self::new(json::decode(json::parse(text).map_err(|error| Problem::new("", error))?)?)
    }

    pub fn get(&self, name: &str) -> Option<&Tool> {
        self.0.get(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Tool> {
        self.0.values()
    }

    /// The tool that runs a step's check.
    pub(crate) fn shell(&self) -> Option<(&Tool, &str)> {
        self.iter().find_map(|tool| Some((tool, tool.argument_with(Role::Shell)?)))
    }

    pub(crate) fn names(&self) -> String {
        self.0.keys().map(String::as_str).collect::<Vec<_>>().join(", ")
    }
}
