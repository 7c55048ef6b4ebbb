//! The grant for a command that a step uses.

use countersign_core::plan::{Grant, Limit, Rule};
use countersign_scope::{Scope, check_words};
use serde_json::Value;
use url::Url;

/// The commands of git that talk to a remote, where further arguments can force or delete.
const GIT_REMOTE_COMMANDS: [&str; 3] = ["git push", "git pull", "git fetch"];

/// `None` if the command needs no grant. The tool and the count are left to the caller.
pub(super) fn grant(usage: &Value, argument: &str, line: &str, is_confined: bool) -> Option<Grant> {
    let (reaches, mut changes) = (reaches(usage), changes(usage));
    if reaches.is_empty() && Scope::new(Some("/workspace"), &[], &[]).reads_only(line).is_ok() {
        return None;
    }
    for path in Grant::usual_changes(line) {
        if !changes.contains(&path) {
            changes.push(path);
        }
    }
    if is_confined && changes.is_empty() && reaches.is_empty() {
        return None;
    }
    // Only where nothing can leave the sandbox are the arguments of no account.
    let may_vary = is_confined
        && reaches.is_empty()
        && check_words(line).is_ok()
        && !GIT_REMOTE_COMMANDS.iter().any(|start| line.starts_with(start));
    let rule = if may_vary { Rule::Command(line.to_owned()) } else { Rule::Equals(line.into()) };
    let mut grant = Grant { changes: is_confined.then_some(changes), reaches, ..Grant::default() };
    grant.args.insert(argument.to_owned(), Limit::from(rule));
    Some(grant)
}

pub(super) fn reaches(usage: &Value) -> Vec<String> {
    texts(usage, "reaches").map(place).collect()
}

pub(super) fn changes(usage: &Value) -> Vec<String> {
    texts(usage, "changes").map(str::to_owned).collect()
}

/// A list of texts, or one text.
fn texts<'a>(usage: &'a Value, key: &str) -> impl Iterator<Item = &'a str> {
    let values = match usage.get(key) {
        Some(Value::Array(values)) => values.as_slice(),
        Some(single) => std::slice::from_ref(single),
        None => &[],
    };
    values.iter().filter_map(Value::as_str).map(str::trim).filter(|text| !text.is_empty())
}

/// The host or folder of an address, as git and package managers print it.
pub(crate) fn place(written: &str) -> String {
    if let Some(url) = Url::parse(written).ok().filter(|_| written.contains("://")) {
        return match (url.host_str(), url.port()) {
            (Some(host), Some(port)) => format!("{host}:{port}"),
            (Some(host), None) => host.to_owned(),
            (None, _) => url.path().to_owned(),
        };
    }
    match written.split_once('@').and_then(|(_, rest)| rest.split_once(':')) {
        Some((host, _)) if !written.starts_with(['/', '.']) => host.to_owned(),
        _ => written.to_owned(),
    }
}
