//! What a limit can be on.

use serde::{Deserialize, Serialize};

use crate::Tool;

/// Something that the host observes, by its key in a grant's `context`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(from = "String", into = "String")]
pub enum Subject {
    Control,
    Fields,
    Link,
    Record,
    /// The texts that each record shows, of which one must fit.
    RecordShows,
    Role,
    Url,
    /// A key of the host's own.
    Other(String),
}

/// The argument, observed value or form field that a limit is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key<'a> {
    Argument(&'a str),
    Context(&'a Subject),
    /// By its label.
    Field(&'a str),
}

impl Subject {
    pub(crate) const KNOWN: [Self; 7] =
        [Self::Control, Self::Fields, Self::Link, Self::Record, Self::RecordShows, Self::Role, Self::Url];

    pub fn name(&self) -> &str {
        match self {
            Self::Control => "control",
            Self::Fields => "fields",
            Self::Link => "link",
            Self::Record => "record",
            Self::RecordShows => "record_shows",
            Self::Role => "role",
            Self::Url => "url",
            Self::Other(key) => key,
        }
    }

    /// Whether a limit on it replaces a default: the plan's sites, or asking before a form is sent.
    pub(crate) fn lifts_default(&self) -> bool {
        match self {
            Self::Url | Self::Link | Self::Fields => true,
            Self::Control | Self::Record | Self::RecordShows | Self::Role | Self::Other(_) => false,
        }
    }
}

impl From<String> for Subject {
    fn from(key: String) -> Self {
        Self::KNOWN.into_iter().find(|subject| subject.name() == key).unwrap_or(Self::Other(key))
    }
}

impl From<Subject> for String {
    fn from(subject: Subject) -> Self {
        subject.name().to_owned()
    }
}

impl<'a> Key<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Argument(name) | Self::Field(name) => name,
            Self::Context(subject) => subject.name(),
        }
    }

    /// The name that its total is kept under.
    pub(crate) fn tally(self) -> String {
        match self {
            Self::Argument(name) => format!("args.{name}"),
            Self::Context(subject) => format!("context.{}", subject.name()),
            Self::Field(label) => format!("enters.{label}"),
        }
    }

    /// Whether its value is an address, a path or a command line, of which a part says nothing about where it leads.
    pub(crate) fn is_place(self, tool: &Tool) -> bool {
        match self {
            Self::Argument(name) => tool.roles.contains_key(name),
            Self::Context(subject) => matches!(subject, Subject::Url | Subject::Link),
            Self::Field(_) => false,
        }
    }

    /// Whether it only says which control is meant.
    pub(crate) fn picks_control(self) -> bool {
        matches!(self, Self::Context(Subject::Control | Subject::Role | Subject::Record | Subject::RecordShows))
    }
}
