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

/// What a tool does on a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ToolKind {
    /// It goes to another page.
    Navigate,
    /// It presses a control or a key.
    Press,
    /// It gives a field a value.
    Fill,
    /// It scrolls or hovers.
    Point,
    /// It downloads or uploads a file, which always needs a grant.
    Transfer,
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
    /// A host declares this only if it holds back the requests of a look. It is no part of what an approval names,
    /// since it grants nothing that changes anything.
    #[serde(default, skip_serializing)]
    pub kind: Option<ToolKind>,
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

    /// Whether all that it does is to write the files that it names.
    pub fn only_writes_files(&self) -> bool {
        self.effect == Effect::Write && !self.roles.is_empty() && self.roles.values().all(|role| *role == Role::Path)
    }

    /// The declared kind. Without one, a tool with a free `ref` presses, or fills if it takes content as well.
    pub fn kind(&self) -> Option<ToolKind> {
        match (self.kind, self.is_free("ref")) {
            (Some(kind), _) => Some(kind),
            (None, true) if self.free.len() == 1 => Some(ToolKind::Press),
            (None, true) => Some(ToolKind::Fill),
            (None, false) => None,
        }
    }

    /// Whether a call names an element of a page.
    pub fn operates_controls(&self) -> bool {
        self.kind().is_some_and(|kind| kind != ToolKind::Navigate)
    }

    /// Whether some of its calls are looks, which need no grant.
    pub fn can_look(&self) -> bool {
        self.effect != Effect::Destructive && self.kind.is_some_and(|kind| kind != ToolKind::Transfer)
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
    pub fn shell(&self) -> Option<(&Tool, &str)> {
        self.iter().find_map(|tool| Some((tool, tool.argument_with(Role::Shell)?)))
    }

    pub(crate) fn names(&self) -> String {
        self.0.keys().map(String::as_str).collect::<Vec<_>>().join(", ")
    }
}
