//! A session's readable copy: the native Markdown in the layout of an exec-plan, with a record of the session around it.
//!
//! The plan's lines are read as strictly as the native form, so no grant is lost or guessed. The record is the front
//! matter, the ticks, the quoted summary, comments and the decision log. It is never taken into a plan. The front matter
//! has the plan's revision and a checksum of the record, so any copy says by itself whether it was changed.

mod read;
mod write;

pub use self::read::{CopyState, read_copy};
pub(crate) use self::read::{is_copy, read};
pub use self::write::{CopyFacts, write_copy};

const BLOCKS: &str = "## Building blocks";
const IN_SCOPE: &str = "### In scope";
const LOG: &str = "## Decision log";

/// Each heading of a copy in order, and the native section that it holds.
const SECTIONS: [(&str, &str); 10] = [
    ("## Goal", "## Goal"),
    ("## Scope", ""),
    (IN_SCOPE, "## Limits"),
    ("### Out of scope", "## Out of scope"),
    (BLOCKS, "## Steps"),
    ("## Memory", "## Memory"),
    ("## Schedule", "## Schedule"),
    ("## Risks", "## Risks"),
    ("## Open questions", "## Questions"),
    ("## Notes", "## Context"),
];

/// Their values are code spans, so that neither a viewer nor a formatter takes a glob for emphasis.
const JSON_FIELDS: [&str; 5] = ["allow", "call", "carry", "ledger", "schedule"];
