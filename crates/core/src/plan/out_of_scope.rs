//! The paths that a plan's `out_of_scope` names, which nothing may change.

use countersign_scope::{check_glob, covers_change, glob_covers};

use super::{Grant, Plan, Rule};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ExcludedPath {
    /// The position of its entry in `out_of_scope`.
    pub(crate) entry: usize,
    /// As it is written there.
    pub(crate) name: String,
    pattern: String,
    /// A sentence such as "other files in src/" yields to a grant that is at least as exact.
    pub(crate) exceptions: Vec<String>,
}

impl ExcludedPath {
    pub(crate) fn all_in(plan: &Plan) -> Vec<Self> {
        let mut found = Vec::new();
        for (entry, text) in plan.out_of_scope.iter().enumerate() {
            let words: Vec<&str> = text.split_whitespace().collect();
            let names: Vec<&str> = words.iter().filter_map(|word| path_in(word, words.len() == 1)).collect();
            let is_sentence = names.len() < words.len();
            for name in names {
                // A bare name may be in any folder.
                let bare = name.trim_end_matches('/');
                let pattern =
                    if bare.contains('/') || bare.starts_with("**") { bare.to_owned() } else { format!("**/{bare}") };
                let pattern = format!("{{{pattern},{pattern}/**}}");
                let exceptions = if is_sentence { granted_within(plan, &pattern) } else { Vec::new() };
                // "The signatures in setup.py" excludes nothing from a plan that grants that very file.
                if !exceptions
                    .iter()
                    .any(|granted| granted.trim_end_matches(['*', '/']) == name.trim_end_matches(['*', '/']))
                {
                    found.push(Self { entry, name: name.to_owned(), pattern, exceptions });
                }
            }
        }
        found
    }

    /// `path` is normalised, and relative to the workspace.
    pub(crate) fn covers(&self, path: &str) -> bool {
        let is_named = covers_change(&self.pattern, path, false) || is_at_or_below(&self.name, path);
        is_named && !self.exceptions.iter().any(|granted| covers_change(granted, path, false))
    }
}

/// Wildcards pass over secrets and hooks, which an exclusion must not.
fn is_at_or_below(name: &str, path: &str) -> bool {
    let folder = name.trim_end_matches(['*', '/']);
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn path_in(word: &str, is_whole_entry: bool) -> Option<&str> {
    let is_code = word.trim_start_matches('(').starts_with('`');
    let name = word
        .trim_start_matches(['(', '`', '"', '\'', '“'])
        .trim_end_matches([')', '`', '"', '\'', '”', ',', ';', ':', '.']);
    let name = name.strip_prefix("./").unwrap_or(name);
    let has_ending = name.rsplit_once('.').is_some_and(|(stem, ending)| {
        stem.len() != 1 && ending.starts_with(char::is_alphabetic) && ending.chars().all(char::is_alphanumeric)
    });
    let is_plain_name = is_code || (is_whole_entry && name.starts_with(char::is_lowercase));
    let is_path = has_ending || is_plain_name || (name.contains(['/', '*']) && name != "and/or");
    (is_path && !name.contains([':', '(']) && check_glob(name).is_ok()).then_some(name)
}

fn granted_within(plan: &Plan, pattern: &str) -> Vec<String> {
    let exact = plan.steps.iter().flat_map(|step| &step.calls).map(|call| call.grant());
    let grants = plan.placed_grants().map(|(_, grant)| grant.clone()).chain(exact);
    grants.flat_map(|grant| paths_of(&grant)).filter(|granted| glob_covers(pattern, granted)).collect()
}

fn paths_of(grant: &Grant) -> Vec<String> {
    let limited = grant.args.values().filter_map(|limit| match limit.rule()? {
        Rule::Path(glob) => Some(glob.clone()),
        Rule::Equals(value) => value.as_str().map(str::to_owned),
        _ => None,
    });
    limited.chain(grant.changes.iter().flatten().cloned()).collect()
}
