//! Leave to call one tool, within limits.

use std::collections::BTreeMap;

use countersign_scope::{command_names, glob_covers, runs_later};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Key, Limit, Rule, Subject};
use crate::observed::ChangedFile;

/// How many destructive calls a grant without `max_calls` allows.
pub(crate) const DESTRUCTIVE_CALLS: u32 = 1;
/// How many calls in all a grant without `max_calls` allows.
pub const DEFAULT_CALLS: u32 = 25;
/// As one of a grant's `changes`: git's objects, branches and index, and not its settings or hooks.
pub const GIT_DATA: &str = ".git/**";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Grant {
    /// Left out, any command, and any tool that writes files, may change the files in `changes`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub tool: String,
    /// Limits on what the model writes. An argument that is not named here is refused, unless it is free.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub args: BTreeMap<String, Limit>,
    /// Limits on what the host observes: `url`, `control`, `role`, `record`, `record_shows`, `fields` and `link`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub context: BTreeMap<Subject, Limit>,
    /// A limit for each field that the change enters, by label. Any other field must be as the site gave it.
    /// Left out, the person confirms the values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub enters: Option<BTreeMap<String, Limit>>,
    /// What those fields held when the plan was made. If one holds something else by now, the change is not made.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub from: BTreeMap<String, String>,
    /// What the site said will go with a row's change. If it lists more by now, the person is asked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
    /// The ledger row that this grant is. It is then for one change to one record, and `max_calls` is 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// The files, folders and globs that it may change. Left out, a command may change the workspace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<String>>,
    /// The hosts, and the folders outside the workspace, that a command may reach.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reaches: Vec<String>,
    /// Only the grant of an exact call has these.
    #[serde(skip)]
    pub rehearsed: Vec<ChangedFile>,
    /// Left out, it is 1 for destructive calls and commands that reach outside, unlimited with no `tool`, and 25 otherwise.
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
    /// All the values that the call will send, by label. With neither this nor `enters`, the person confirms them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fields: Option<Map<String, Value>>,
    /// The values that earlier calls entered for it, by label. Any other field must be as the site gave it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub enters: Option<BTreeMap<String, String>>,
    /// The item that it is for, in the ledger. The row is processed when the call succeeds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// For a command, as in a grant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<String>>,
    /// For a command, as in a grant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reaches: Vec<String>,
    /// What the command changed while planning. These patches are applied, and the command is not run again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rehearsed: Vec<ChangedFile>,
}

/// An element of a page, by role and accessible name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ElementName"))]
#[serde(deny_unknown_fields)]
pub struct Element {
    pub role: String,
    pub name: String,
    /// Each record of the element must have one of these names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub record: Vec<String>,
}

impl Grant {
    /// Every limit, with what it is on.
    pub fn limits(&self) -> impl Iterator<Item = (Key<'_>, &Limit)> {
        let arguments = self.args.iter().map(|(name, limit)| (Key::Argument(name), limit));
        let context = self.context.iter().map(|(subject, limit)| (Key::Context(subject), limit));
        arguments.chain(context).chain(self.entered().map(|(label, limit)| (Key::Field(label), limit)))
    }

    pub fn limits_mut(&mut self) -> impl Iterator<Item = (Key<'_>, &mut Limit)> {
        let arguments = self.args.iter_mut().map(|(name, limit)| (Key::Argument(name), limit));
        let context = self.context.iter_mut().map(|(subject, limit)| (Key::Context(subject), limit));
        let fields = self.enters.iter_mut().flatten().map(|(label, limit)| (Key::Field(label), limit));
        arguments.chain(context).chain(fields)
    }

    /// What a command line must be able to change, whatever else it does.
    pub fn usual_changes(line: &str) -> Vec<String> {
        let commands = command_names(line);
        let has = |command: &String, wanted: &[&str]| command.split(' ').any(|word| wanted.contains(&word));
        let mut of_git = commands.iter().filter(|command| has(command, &["git"])).peekable();
        let mut paths = Vec::new();
        if of_git.peek().is_some() {
            paths.push(GIT_DATA.to_owned());
        }
        if of_git.any(|command| has(command, &["push"]) && has(command, &["-u", "--set-upstream"])) {
            paths.push(".git/config".to_owned());
        }
        paths
    }

    /// Whether it names only files, which any tool may then change.
    pub fn is_for_files(&self) -> bool {
        self.tool.is_empty() && self.changes.is_some()
    }

    pub(crate) fn entered(&self) -> impl Iterator<Item = (&String, &Limit)> {
        self.enters.iter().flatten()
    }

    pub(crate) fn limits_context(&self, subject: &Subject) -> bool {
        self.context.contains_key(subject)
    }

    /// Only a grant that says which control it means lets a change be sent.
    pub(crate) fn names_control(&self) -> bool {
        self.context
            .get(&Subject::Control)
            .is_some_and(|limit| *limit != Limit::Any && !limit.rule().is_some_and(Rule::is_loose))
    }

    /// The fields whose values the person confirms.
    pub(crate) fn open_labels(&self) -> Vec<&String> {
        self.entered().filter(|(_, limit)| **limit == Limit::Ask).map(|(label, _)| label).collect()
    }

    /// Whether the person confirms which records it is used on.
    pub(crate) fn leaves_records_open(&self) -> bool {
        [Subject::Record, Subject::RecordShows].iter().any(|subject| self.context.get(subject) == Some(&Limit::Ask))
    }

    /// The names of its records, if it lists them.
    pub fn record_names(&self) -> &[String] {
        match self.context.get(&Subject::Record) {
            Some(Limit::Rule { rule: Rule::Named(names), optional: false }) => names,
            _ => &[],
        }
    }

    /// Whether both do the same to the same record. Values that one enters say more than the button that sends them.
    pub(crate) fn makes_same_change(&self, other: &Self) -> bool {
        let same = |subject: &Subject| self.context.get(subject) == other.context.get(subject);
        self.enters == other.enters
            && same(&Subject::Record)
            && (self.entered().next().is_some() || same(&Subject::Control))
    }

    /// Whether this allows all that `other` does. When unsure it says no.
    pub(crate) fn covers(&self, other: &Self, is_free: impl Fn(&str) -> bool) -> bool {
        fn kept<K: Ord>(own: &BTreeMap<K, Limit>, others: &BTreeMap<K, Limit>) -> bool {
            own.iter().all(|(key, limit)| others.get(key).map_or(*limit == Limit::Any, |inner| limit.covers(inner)))
        }
        // No `..`, so that a new part of a grant cannot be passed over.
        let Self { tool, args, context, enters, from, also, row, changes, reaches, rehearsed, max_calls } = self;
        let counts = match (max_calls, other.max_calls) {
            (None, None) => true,
            (own, None) if self.is_for_files() => own.is_none(),
            (None, _) if self.is_for_files() => true,
            (own, inner) => own.unwrap_or(DESTRUCTIVE_CALLS) >= inner.unwrap_or(DEFAULT_CALLS),
        };
        let files = match (changes, &other.changes) {
            (None, None) => true,
            (Some(own), Some(inner)) => {
                inner.iter().all(|narrow| own.iter().any(|wide| wide == narrow || glob_covers(wide, narrow)))
            }
            (None, Some(inner)) => !inner.iter().any(|path| runs_later(path) || path.contains('{')),
            (Some(_), None) => false,
        };
        // With `enters` nobody is asked, and without it the person may allow any field.
        let fields = match (enters, &other.enters) {
            (None, None) => true,
            (Some(own), Some(inner)) => own.keys().eq(inner.keys()) && kept(own, inner),
            _ => false,
        };
        *tool == other.tool
            && counts
            && fields
            && files
            && *rehearsed == other.rehearsed
            && other.reaches.iter().all(|place| reaches.contains(place))
            && kept(args, &other.args)
            && kept(context, &other.context)
            && other.args.keys().all(|key| args.contains_key(key) || is_free(key))
            && other.context.keys().all(|subject| context.contains_key(subject) || !subject.lifts_default())
            && (self.names_control() || !other.names_control())
            && from.iter().all(|(label, value)| other.from.get(label) == Some(value))
            && other.also.iter().all(|item| also.contains(item))
            && (row.is_none() || *row == other.row)
    }
}

impl ExactCall {
    /// Leave to make this call once.
    pub(crate) fn grant(&self) -> Grant {
        let Self { tool, element, args, fields, enters, row, changes, reaches, rehearsed } = self;
        let equals = |value: Value| Limit::from(Rule::Equals(value));
        let mut context = BTreeMap::new();
        if let Some(Element { role, name, record }) = element {
            context.insert(Subject::Control, equals(name.as_str().into()));
            context.insert(Subject::Role, equals(role.as_str().into()));
            if !record.is_empty() {
                context.insert(Subject::Record, Rule::Named(record.clone()).into());
            }
        }
        if let Some(fields) = fields {
            context.insert(Subject::Fields, equals(fields.clone().into()));
        }
        let mut fixed_args = BTreeMap::new();
        for (name, value) in args {
            fixed_args.insert(name.clone(), equals(value.clone()));
        }
        let mut fixed_fields = BTreeMap::new();
        for (label, value) in enters.iter().flatten() {
            fixed_fields.insert(label.clone(), equals(value.as_str().into()));
        }
        Grant {
            tool: tool.clone(),
            args: fixed_args,
            row: row.clone().filter(|_| context.contains_key(&Subject::Record)),
            context,
            enters: enters.is_some().then_some(fixed_fields),
            from: BTreeMap::new(),
            also: Vec::new(),
            changes: if rehearsed.is_empty() {
                changes.clone()
            } else {
                Some(rehearsed.iter().map(|file| file.path.clone()).collect())
            },
            reaches: reaches.clone(),
            rehearsed: rehearsed.clone(),
            max_calls: Some(1),
        }
    }
}
