//! What each tool counts as. A server's own word on that is taken only where the user said so.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::settings::{Class, ServerSettings, Settings};

pub(crate) const BUILT_IN: &[u8] = include_bytes!("catalogue.json");
/// What model servers accept as a tool's name.
const MAX_NAME_BYTES: usize = 64;
/// A catalogue nests 64 levels, and a schema starts at its third.
const MAX_SCHEMA_DEPTH: usize = 62;
const PATH_NAMES: [&str; 7] = ["path", "paths", "file_path", "filePath", "repo_path", "directory", "cwd"];
/// Either alone could be anything, such as source code.
const PATH_PAIR: [&str; 2] = ["source", "destination"];

/// A tool, in the catalogue's own format.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) name: String,
    description: String,
    effect: Class,
    parameters: Value,
    #[serde(default)]
    free: Vec<String>,
    roles: BTreeMap<String, String>,
    /// Its server's name, and its own name there.
    #[serde(skip)]
    pub(super) origin: Option<(String, String)>,
}

impl Entry {
    pub(super) fn from_server(server: &str, settings: &ServerSettings, tool: rmcp::model::Tool) -> Result<Self> {
        let plain = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
        let name = format!("{server}__{}", tool.name.chars().map(plain).collect::<String>());
        ensure!(
            name.len() <= MAX_NAME_BYTES,
            "{name} is longer than the {MAX_NAME_BYTES} characters that models accept"
        );
        let parameters = Value::Object((*tool.input_schema).clone());
        ensure!(
            depth_of(&parameters) <= MAX_SCHEMA_DEPTH,
            "the schema of {name} nests deeper than {MAX_SCHEMA_DEPTH} levels"
        );
        let arguments: Vec<_> = arguments(&parameters).collect();
        let is_path = |name: &str| match &settings.path_arguments {
            Some(named) => named.iter().any(|found| found == name),
            // A remote server's paths are not this computer's.
            None if settings.command.is_none() => false,
            None if PATH_PAIR.contains(&name) => PATH_PAIR.iter().all(|half| arguments.contains(half)),
            None => PATH_NAMES.contains(&name),
        };
        let role = |name: &str| is_path(name).then_some("path").or(matches!(name, "url" | "urls").then_some("url"));
        let roles = arguments.iter().filter_map(|name| Some(((*name).to_owned(), role(name)?.to_owned()))).collect();
        let only_reads = tool.annotations.is_some_and(|hints| hints.read_only_hint == Some(true));
        Ok(Self {
            name,
            description: tool.description.unwrap_or_default().into_owned(),
            effect: if only_reads && settings.trust_read_only_hints { Class::Read } else { Class::Destructive },
            parameters,
            free: Vec::new(),
            roles,
            origin: Some((server.to_owned(), tool.name.into_owned())),
        })
    }

    pub(super) fn is_path(&self, argument: &str) -> bool {
        self.roles.get(argument).is_some_and(|role| role == "path")
    }
}

/// Applies the user's `[tools]`. `is_absent` says which servers did not start.
pub(super) fn class(entries: &mut [Entry], settings: &Settings, is_absent: impl Fn(&str) -> bool) -> Result<()> {
    for (name, own) in &settings.tools {
        let Some(entry) = entries.iter_mut().find(|entry| entry.name == *name) else {
            if name.split_once("__").is_some_and(|(server, _)| is_absent(server)) {
                continue;
            }
            let names: Vec<_> = entries.iter().map(|entry| entry.name.as_str()).collect();
            bail!("there is no tool {name:?}; there are {}", names.join(", "));
        };
        let effect = own.effect.unwrap_or(entry.effect);
        ensure!(
            entry.origin.is_some() || effect >= entry.effect && own.free.is_empty(),
            "{name} is built in, so it can only be given a stricter effect"
        );
        for free in &own.free {
            let is_content = arguments(&entry.parameters).any(|found| found == free) && !entry.roles.contains_key(free);
            ensure!(is_content, "{free:?} cannot be free: it is a path, an address, or no argument of {name}");
        }
        entry.effect = effect;
        entry.free.extend(own.free.iter().cloned());
    }
    Ok(())
}

/// Applies the workspace's `[tools]`, and leaves out those that are off.
pub(super) fn tighten(entries: &mut Vec<Entry>, settings: &Settings) -> Result<()> {
    for (name, floor) in &settings.floors {
        match entries.iter_mut().find(|entry| entry.name == *name) {
            Some(entry) => entry.effect = entry.effect.max(*floor),
            // A repository may name a server that only some of its people have.
            None => ensure!(name.contains("__"), "there is no tool {name:?}"),
        }
    }
    entries.retain(|entry| entry.effect != Class::Off);
    Ok(())
}

fn arguments(parameters: &Value) -> impl Iterator<Item = &str> {
    parameters.get("properties").and_then(Value::as_object).into_iter().flatten().map(|(name, _)| name.as_str())
}

fn depth_of(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth_of).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth_of).max().unwrap_or(0),
        _ => 0,
    }
}
