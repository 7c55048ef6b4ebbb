//! The plan: what a person reviews, and the contract that the gate then holds the agent to.

mod address;
mod amount;
mod carried;
mod edits;
mod expected;
mod grant;
mod limit;
mod order;
mod out_of_scope;
pub mod schedule;
mod subject;
mod validate;
mod validate_commands;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::address::web_address;
pub use self::address::{Origin, Site, UrlPrefix};
pub use self::amount::Amount;
pub use self::carried::Carried;
pub use self::edits::RowEdit;
pub(crate) use self::edits::RowPlace;
pub(crate) use self::grant::DESTRUCTIVE_CALLS;
pub use self::grant::{DEFAULT_CALLS, Element, ExactCall, GIT_DATA, Grant};
pub use self::limit::{Limit, Range, Rule};
pub(crate) use self::order::Order;
pub(crate) use self::out_of_scope::ExcludedPath;
pub use self::schedule::Schedule;
pub use self::subject::{Key, Subject};
pub(crate) use self::validate_commands::is_folder;
use crate::{Problem, json};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub title: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub goal: String,
    /// What the plan will not do. No file may change at a path that is named here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub out_of_scope: Vec<String>,
    /// Where the agent may read, and where it may use a grant that names no address.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sites: Vec<Site>,
    /// Grants that hold for the whole run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allow: Vec<Grant>,
    pub steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "Memory::is_empty")]
    pub memory: Memory,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Schedule>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub risks: Vec<String>,
    /// Open questions. A plan that has any cannot be approved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Question>,
    /// Findings, and imported text that fits no other field. It grants nothing.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub context: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub id: String,
    /// What the step delivers.
    pub action: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub details: String,
    /// The steps that must be done first. Left out, it means the step before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Vec<String>>,
    /// Tools that the step expects to use. They grant nothing, but must exist in the host.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<String>,
    /// Grants that hold while the step is open. Beside `calls`, they are for the model to use if those stop matching.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allow: Vec<Grant>,
    /// Calls to make as written, with no model. Each is its own grant, for one use.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<ExactCall>,
    /// How to tell that the step is done, in words.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub done_when: String,
    /// The evidence without which the step cannot be done.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Check {
    /// This command's latest run succeeded.
    Command(String),
    /// The page's address starts with this.
    Url(UrlPrefix),
    /// The page shows this text.
    Text(String),
    /// A person confirms this statement.
    Confirm(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Memory {
    /// Facts to keep for the whole run, such as ids and paths.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scratchpad: Vec<String>,
    /// The values that one run of a schedule hands to the next, by name. No other note outlives its run.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub carry: BTreeMap<String, Carried>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ledger: Option<Ledger>,
}

/// One row an item, for work that repeats.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Ledger {
    /// What is done to each item.
    pub action: String,
    /// How many items there should be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<u32>,
    /// The steps whose calls must name a row. Left out, any grant for more than one call is per item, once there is a row.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<String>,
    /// The items that are known already. Each starts as a pending row.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<String>,
    /// What to record about each item.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
}

/// Something that only the person can settle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recommended: Option<String>,
}

impl Ledger {
    pub(crate) const MAX_ROWS: usize = 10_000;
    pub(crate) const MAX_FIELDS: usize = 20;
    pub(crate) const MAX_ITEM_CHARACTERS: usize = 200;
}

impl Memory {
    /// The scratchpad is in every prompt, so it is small.
    pub(crate) const SCRATCHPAD_CHARACTERS: usize = 4_000;

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Plan {
    pub const MAX_STEPS: usize = 500;
    /// The largest plan file.
    pub const MAX_BYTES: usize = 1 << 20;

    /// Reads the strict native form.
    pub fn from_json(text: &str) -> Result<Self, Vec<Problem>> {
        let whole = |message| vec![Problem::new("", message)];
        if text.len() > Self::MAX_BYTES {
            return Err(whole(format!("a plan may hold 1 MiB, found {} bytes; split it", text.len())));
        }
        Self::from_value(json::parse(text).map_err(|error| whole(format!("not valid JSON: {error}")))?)
    }

    /// Reads the strict native form from a value that [`json::parse`] made.
    pub fn from_value(value: Value) -> Result<Self, Vec<Problem>> {
        if !value.is_object() {
            return Err(vec![Problem::new("", "expected a JSON object with \"title\" and \"steps\"")]);
        }
        let plan: Self = json::decode(value).map_err(|problem| vec![problem])?;
        let problems = plan.problems();
        if problems.is_empty() { Ok(plan) } else { Err(problems) }
    }

    /// The native form, indented.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default()
    }

    /// The name of this exact plan: the SHA-256 of its canonical form.
    pub fn revision(&self) -> String {
        json::digest(&json::canonical(&json::encode(self)))
    }

    /// Whether any step has no exact calls, and so takes a model to carry out.
    pub fn needs_model(&self) -> bool {
        self.steps.iter().any(|step| step.calls.is_empty())
    }

    /// Whether a model carries a step out, or may be handed one.
    pub fn may_use_model(&self) -> bool {
        self.steps.iter().any(|step| step.calls.is_empty() || !step.allow.is_empty())
    }

    /// Whether the plan grants anything beyond reading. An import usually does not, until it is scoped.
    pub fn is_scoped(&self) -> bool {
        !self.allow.is_empty() || self.steps.iter().any(|step| !step.allow.is_empty() || !step.calls.is_empty())
    }

    /// Every site that the plan names, whole or in part.
    pub fn places(&self) -> Vec<Site> {
        let grants = self.allow.iter().chain(self.steps.iter().flat_map(|step| &step.allow));
        let limited = grants.flat_map(Grant::limits).filter_map(|(_, limit)| match limit.rule()? {
            Rule::Site(site) => Some(site.clone()),
            Rule::UrlPrefix(prefix) => Site::of_url(prefix.url()),
            _ => None,
        });
        self.sites.iter().cloned().chain(limited).collect()
    }

    /// The grants as written, each with its place in the plan.
    pub(crate) fn placed_grants(&self) -> impl Iterator<Item = (String, &Grant)> {
        let general = self.allow.iter().enumerate().map(|(index, grant)| (format!("allow[{index}]"), grant));
        general.chain(self.steps.iter().enumerate().flat_map(|(number, step)| {
            step.allow.iter().enumerate().map(move |(index, grant)| (format!("steps[{number}].allow[{index}]"), grant))
        }))
    }
}
