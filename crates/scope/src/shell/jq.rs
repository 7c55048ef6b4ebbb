//! jq filters, which can read the environment and load modules.

use crate::objection::{Checked, Objection};

/// A filter such as `.items[0].name`, which stays a path of fields even if the shell expands it as a glob.
pub(super) fn is_field_path(filter: &str) -> bool {
    let only_indexes =
        |part: &str| part.split(']').next().is_some_and(|index| index.bytes().all(|byte| byte.is_ascii_digit()));
    filter.starts_with('.')
        && filter.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._[]".contains(&byte))
        && filter.split('[').skip(1).all(only_indexes)
}

pub(super) fn check_filter(filter: &str) -> Checked {
    // With an interpolation or a comment, a quote no longer shows where text starts, so all of it is taken as code.
    let skips_text = !filter.contains("\\(") && !filter.contains('#');
    let is_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let (mut in_text, mut escaped, mut before) = (false, false, ' ');
    for (at, character) in filter.char_indices() {
        if in_text {
            in_text = escaped || character != '"';
            escaped = !escaped && character == '\\';
        } else if character == '"' {
            in_text = skips_text;
        } else if is_name(character) && !is_name(before) && before != '.' {
            let name = filter.get(at..).and_then(|rest| rest.split(|next| !is_name(next)).next()).unwrap_or_default();
            let predicate = match name {
                "env" | "ENV" => Some("prints the environment, which may hold secrets"),
                "import" | "include" | "modulemeta" => Some("reads files that cannot be checked"),
                _ => None,
            };
            if let Some(predicate) = predicate {
                return Err(Objection::about(&["jq", name], predicate));
            }
        }
        before = character;
    }
    Ok(())
}
