//! The native Markdown form: readable, editable, and exactly as strict as the native JSON.
//!
//! A grant is one line, and a step opens its fields with its id. So no slip in editing, such as a lost line or a wrapped
//! one, can move a limit to another grant or a grant to another step.

mod read;
mod write;

pub(crate) use self::read::{read, read_lines};
pub(crate) use self::write::{escape_hidden, inline_json, write, write_for_copy};
use crate::markdown::outline::{Kind, Outline};

const MARKER: &str = "<!-- countersign plan";

const FIELDS: &str = "site|allow|id|after|tools|call|done when|check command|check url|check text|check confirm|keep|ledger|\
    schedule|question|option|recommended|exact text";

/// Whether the text has the marker, or has lost it and still has a grant under a step's id.
pub(crate) fn is_native(text: &str) -> bool {
    let outline = Outline::of_start(text);
    let has = |wanted: &[&str]| {
        outline.lines.iter().any(|line| {
            line.kind == Kind::Bullet
                && line.indent == 0
                && line.tick.is_none()
                && field(line.raw).is_some_and(|(name, _)| wanted.contains(&name))
        })
    };
    text.lines().any(|line| line.starts_with(MARKER))
        || (has(&["id"]) && has(&["allow", "call", "site", "check command", "schedule"]))
}

/// Splits a line such as `- Allow: click`, with or without its dash.
pub(crate) fn field(line: &str) -> Option<(&'static str, &str)> {
    let (name, value) = line.trim_start_matches(['-', '*', '+', ' ', '\t']).split_once(':')?;
    FIELDS.split('|').find(|known| known.eq_ignore_ascii_case(name.trim_end())).map(|known| (known, value.trim()))
}
