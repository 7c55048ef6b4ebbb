//! Warnings computed from what a plan grants, whatever the model lists as its risks.

use std::collections::BTreeSet;

use countersign_scope::{Scope, each_alternative, is_secret, runs_later};
use serde_json::Value;

use super::card::{Note, NoteKind};
use crate::contract::{Contract, IndexedGrant, Source};
use crate::plan::{Key, Limit, Rule, Site};
use crate::state::UsersWords;
use crate::text::visible_line;
use crate::wording::{Phrase, Words, quote};
use crate::{Effect, Role, Tool};

/// Without `said`, nothing is known of where values came from.
pub(super) fn warnings(contract: &Contract, words: &Words, scope: &Scope, said: Option<&UsersWords>) -> Vec<Note> {
    let granted =
        || contract.grants.iter().filter_map(|indexed| Some((indexed, words.tools.get(&indexed.grant.tool)?)));
    let mut found = BTreeSet::new();
    for (indexed, tool) in granted() {
        let name = visible_line(&tool.name);
        if tool.effect == Effect::Destructive {
            found.insert((NoteKind::Destructive, words.say(Phrase::WarnDestructive, &[&name])));
        }
        let paths = indexed.grant.args.iter().filter(|(key, _)| tool.roles.get(*key) == Some(&Role::Path));
        for path in paths.flat_map(|(_, limit)| guarded_paths(limit, scope)) {
            found.insert((NoteKind::BeyondWorkspace, words.say(Phrase::WarnBeyondWorkspace, &[&quote(path)])));
        }
        let unlimited = |(key, limit): &(Key, &Limit)| {
            (**limit == Limit::Any || limit.rule().is_some_and(Rule::is_unlimited)) && is_target(*key, tool)
        };
        for (key, _) in indexed.grant.limits().filter(unlimited) {
            found.insert((NoteKind::Unlimited, words.say(Phrase::WarnUnlimited, &[&name, &visible_line(key.name())])));
        }
    }

    for path in contract.grants.iter().flat_map(|indexed| named_files(indexed, words)).flat_map(each_alternative) {
        if runs_later(&path) && !path.contains('*') {
            found.insert((NoteKind::BeyondWorkspace, words.say(Phrase::WarnRunsLater, &[&quote(&path)])));
        }
        if is_secret(&path) && !path.contains('*') {
            found.insert((NoteKind::BeyondWorkspace, words.say(Phrase::WarnBeyondWorkspace, &[&quote(&path)])));
        }
    }

    let writes = contract.grants.iter().any(|indexed| indexed.grant.is_for_files())
        || granted().any(|(indexed, tool)| {
            let any_command =
                tool.argument_with(Role::Shell).is_some_and(|line| indexed.grant.args.get(line) == Some(&Limit::Any));
            any_command || (tool.effect != Effect::Read && tool.argument_with(Role::Path).is_some())
        });
    if writes && !words.confined && runs_commands(contract, words, scope) {
        found.insert((NoteKind::WriteAndRun, words.say(Phrase::WarnWriteAndRun, &[])));
    }
    if writes && words.confined && contract.grants.iter().any(|indexed| !indexed.grant.reaches.is_empty()) {
        found.insert((NoteKind::WriteAndRun, words.say(Phrase::WarnWriteAndReach, &[])));
    }

    if let Some(said) = said {
        let mut values = Vec::new();
        for (indexed, tool) in granted().filter(|(_, tool)| tool.effect != Effect::Read) {
            for (key, limit) in indexed.grant.limits().filter(|(key, _)| is_target(*key, tool)) {
                let every_value = tool.effect == Effect::Destructive && !tool.roles.contains_key(key.name());
                notable_values(limit, every_value, &mut values);
            }
        }
        let prefixes = contract.prefixes.iter().filter_map(|prefix| Site::of_url(prefix.url()));
        let sites =
            contract.sites.iter().cloned().chain(prefixes).chain(values.iter().filter_map(|value| Site::of(value)));
        let sites = sites.filter(|site| !said.name_site(site)).map(|site| site.to_string());
        let others =
            values.iter().filter(|value| Site::of(value).is_none() && !said.mention(value)).map(|value| quote(value));
        found.extend(
            sites.chain(others).map(|value| (NoteKind::NotFromUser, words.say(Phrase::WarnForeign, &[&value]))),
        );
    }
    found.into_iter().map(|(kind, text)| Note { kind, place: String::new(), text }).collect()
}

/// Whether a limit is on where a call acts or what it sends, and not on its content or on which control it presses.
fn is_target(key: Key, tool: &Tool) -> bool {
    match key {
        Key::Argument(name) => !tool.is_free(name),
        Key::Context(_) => !key.picks_control(),
        Key::Field(_) => true,
    }
}

/// The paths that a limit names and that could not even be read without it.
fn guarded_paths<'a>(limit: &'a Limit, scope: &Scope) -> Vec<&'a str> {
    let values = match limit.rule() {
        Some(Rule::Equals(Value::Array(values)) | Rule::OneOf(values)) => values.as_slice(),
        Some(Rule::Equals(value)) => std::slice::from_ref(value),
        Some(Rule::Path(glob)) if !glob.contains('*') && is_secret(glob) => return vec![glob],
        _ => &[],
    };
    values.iter().filter_map(Value::as_str).filter(|path| scope.readable(path).is_err()).collect()
}

/// Whether the plan grants a command that is not a mere read.
pub(super) fn runs_commands(contract: &Contract, words: &Words, scope: &Scope) -> bool {
    contract.grants.iter().any(|indexed| runs_code(indexed, words.tools.get(&indexed.grant.tool), scope))
}

/// The paths and globs that a grant may write.
fn named_files<'a>(indexed: &'a IndexedGrant, words: &Words) -> Vec<&'a str> {
    let writer = words.tools.get(&indexed.grant.tool).filter(|tool| tool.only_writes_files());
    let paths = indexed.grant.args.iter().filter(|(name, _)| writer.is_some_and(|tool| tool.roles.contains_key(*name)));
    let limited = paths.filter_map(|(_, limit)| match limit.rule()? {
        Rule::Path(glob) => Some(glob.as_str()),
        Rule::Equals(value) => value.as_str(),
        _ => None,
    });
    limited.chain(indexed.grant.changes.iter().flatten().map(String::as_str)).collect()
}

fn runs_code(indexed: &IndexedGrant, tool: Option<&Tool>, scope: &Scope) -> bool {
    let limit = tool.and_then(|tool| indexed.grant.args.get(tool.argument_with(Role::Shell)?));
    match (&indexed.source, limit.map(Limit::rule)) {
        (Source::Check(line), _) | (_, Some(Some(Rule::Equals(Value::String(line))))) => {
            scope.reads_only(line).is_err()
        }
        (_, limit) => limit.is_some(),
    }
}

/// Addresses, recipients and amounts. For a destructive tool, every value that says what it acts on.
fn notable_values(limit: &Limit, every_value: bool, found: &mut Vec<String>) {
    fn visit(value: &Value, every_value: bool, found: &mut Vec<String>) {
        match value {
            Value::String(text)
                if every_value || (!text.contains(' ') && text.contains('@')) || Site::of(text).is_some() =>
            {
                found.push(text.clone())
            }
            Value::Number(number) if every_value => found.push(number.to_string()),
            Value::Array(items) => items.iter().for_each(|item| visit(item, every_value, found)),
            Value::Object(members) => members.values().for_each(|member| visit(member, every_value, found)),
            _ => {}
        }
    }
    match limit.rule() {
        Some(Rule::Equals(value)) => visit(value, every_value, found),
        Some(Rule::OneOf(values)) => values.iter().for_each(|value| visit(value, every_value, found)),
        Some(Rule::Range(range)) if every_value => {
            found.extend(range.max.iter().chain(&range.total).map(ToString::to_string))
        }
        _ => {}
    }
}
