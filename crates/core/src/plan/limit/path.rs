//! `{"path": "src/**"}`: a path inside the workspace that matches the glob.

use countersign_scope::{Scope, glob_covers};
use serde_json::Value;

use super::{Rule, some_text};
use crate::wording::{Phrase, Phrasebook, quote};

pub(super) fn parse(value: &Value) -> Result<Rule, String> {
    some_text("path", value).map(Rule::Path)
}

pub(super) fn holds(glob: &str, path: &str, scope: &Scope) -> bool {
    scope.matches(glob, path)
}

pub(super) fn covers(glob: &str, other: &Rule) -> bool {
    matches!(other, Rule::Path(inner) if glob_covers(glob, inner))
}

pub(super) fn describe(glob: &str, book: &Phrasebook) -> String {
    book.say(Phrase::PathMatching, &[&quote(glob)])
}
