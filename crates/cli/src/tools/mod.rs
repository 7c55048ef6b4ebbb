//! The terminal agent's tools. They check nothing themselves: the gate has already decided.

mod catalogue;
mod disk;
mod ended;
mod links;
mod mcp;
pub(crate) mod process;
mod sandboxed;
mod search;
mod shell;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use countersign_edits::{Edits, FileDiff};
use countersign_host::driving::{Answer, Observed, Ran, Sighting};
use countersign_host::types::{Call, Context as CallContext, Outcome};
use rmcp::model::CallToolResult;
use serde_json::{Map, Value, json};

pub(crate) use self::catalogue::BUILT_IN;
use self::catalogue::Entry;
pub(crate) use self::disk::{digest, write};
pub(crate) use self::ended::{Ended, Ending};
pub(crate) use self::links::{leads_out_of_bounds, named_out_of_bounds, normalised, resolve};
use self::mcp::Server;
pub(crate) use self::mcp::{STARTED_AS_SERVER, sign_in, sign_out};
pub(crate) use self::sandboxed::{Sandboxed, hold, listed};
pub(crate) use self::search::search;
pub(crate) use self::shell::GIT_SETTINGS;
use crate::settings::Settings;
use crate::{files, terminal};

pub(crate) struct Tools {
    /// Absolute, with links resolved.
    pub(crate) workspace: PathBuf,
    /// Files are read in shorter pages, for a small model.
    pub(crate) compact: bool,
    /// Why a server's tools are missing.
    pub(crate) problems: Vec<String>,
    /// Environment variables that commands do not get.
    hidden_variables: Vec<String>,
    command_minutes: u64,
    entries: Vec<Entry>,
    servers: BTreeMap<String, Server>,
}

const GIT_OVERVIEW: &str = "git status --short --branch | head -20; git remote -v";

type Arguments = Map<String, Value>;

/// The line, if the call is to the shell.
pub(crate) fn command_line(call: &Call) -> Option<String> {
    let args: Arguments = serde_json::from_str(&call.args).ok().filter(|_| call.tool == "shell")?;
    args.get("command")?.as_str().map(str::to_owned)
}

impl Tools {
    /// Starts the user's MCP servers. One that fails costs only its own tools.
    pub(crate) fn start(workspace: PathBuf, settings: &Settings, mut hidden_variables: Vec<String>) -> Result<Self> {
        hidden_variables.extend(settings.servers.values().flat_map(|server| server.secret_variables()));
        let mut entries: Vec<Entry> = serde_json::from_slice(BUILT_IN)?;
        let (mut servers, mut problems) = (BTreeMap::new(), Vec::new());
        for (name, own) in settings.servers.iter().filter(|(_, server)| !server.disabled) {
            if terminal::has_person() {
                terminal::say(&format!("Starting the MCP server {name}…"));
            }
            let (server, tools) = match Server::start(name, own, &workspace, &hidden_variables) {
                Ok(started) => started,
                Err(error) => {
                    problems.push(format!("The MCP server {name} did not start, so its tools are missing: {error:#}"));
                    continue;
                }
            };
            servers.insert(name.clone(), server);
            for entry in tools.into_iter().map(|tool| Entry::from_server(name, own, tool)) {
                match entry {
                    Ok(entry) if entries.iter().all(|other| other.name != entry.name) => entries.push(entry),
                    Ok(entry) => problems.push(format!("A second tool named {} is left out.", entry.name)),
                    Err(error) => problems.push(format!("A tool is left out: {error}.")),
                }
            }
        }
        let is_absent = |server: &str| settings.servers.contains_key(server) && !servers.contains_key(server);
        let place = format!("cannot use [tools] in {}", files::settings_file()?.display());
        catalogue::class(&mut entries, settings, is_absent).context(place)?;
        catalogue::tighten(&mut entries, settings).context("cannot use [tools] in .countersign.toml")?;
        ensure!(
            serde_json::to_vec(&entries)?.len() as u64 <= files::MAX_FILE_BYTES,
            "the tools' definitions are larger than the limit of 1 MiB; disable an MCP server, or switch tools off, in {}",
            files::settings_file()?.display()
        );
        let command_minutes = settings.sandbox.minutes.get();
        Ok(Self { workspace, compact: false, problems, hidden_variables, command_minutes, entries, servers })
    }

    pub(crate) fn catalogue(&self) -> Result<Value> {
        Ok(serde_json::to_value(&self.entries)?)
    }

    /// What the planner reads before it starts.
    pub(crate) fn first_looks(&self) -> Vec<(String, String)> {
        let look = |tool: &str, path: &str| (tool.to_owned(), json!({ "path": path }).to_string());
        let guide = Some("README.md").filter(|name| self.workspace.join(name).is_file());
        let mut looks = vec![look("list_files", ".")];
        looks.extend(guide.map(|name| look("read_file", name)));
        if self.workspace.ancestors().any(|folder| folder.join(".git").exists()) {
            looks.push(("shell".to_owned(), json!({ "command": GIT_OVERVIEW }).to_string()));
        }
        looks
    }

    /// Resolves links, so that the gate judges the file that would really be touched.
    pub(crate) fn observe(&self, sighting: &Sighting) -> Answer {
        let resolved = || {
            if sighting.element.is_some() {
                bail!("this call names an element of a page; open the plan in the browser extension");
            }
            let mut args = serde_json::from_str(&sighting.args)?;
            for path in self.paths_in(&sighting.tool, &mut args) {
                *path = resolve(&self.workspace, path)?;
            }
            Ok(Answer::Observed(Observed { args: Value::from(args).to_string(), context: CallContext::none() }))
        };
        resolved().unwrap_or_else(|error| Answer::Unobservable(format!("{error:#}")))
    }

    /// The files that a command line or a server's tool names outright, with their digests.
    pub(crate) fn files_named_by(&self, call: &Call) -> Vec<(String, String)> {
        let mut args: Arguments = serde_json::from_str(&call.args).unwrap_or_default();
        let names: Vec<String> = match (call.tool.as_str(), args.get("command").and_then(Value::as_str)) {
            ("read_file", _) => Vec::new(),
            ("shell", Some(line)) => {
                line.split(|c: char| c.is_whitespace() || "|&;<'\"".contains(c)).map(str::to_owned).collect()
            }
            _ => self.paths_in(&call.tool, &mut args).map(std::mem::take).collect(),
        };
        // A digest of a secret would let it be guessed from the journal.
        let names = names.into_iter().filter(|name| !countersign_scope::is_secret(name));
        names.filter_map(|name| Some((name.clone(), digest(&self.workspace.join(name)).ok()?))).collect()
    }

    /// Makes any call but a command, and also returns what it changed. `passes` says whether the gate would let another
    /// call through.
    pub(crate) fn run(&self, call: &Call, edits: &Edits, passes: impl FnMut(&Call) -> bool) -> (Ran, Vec<FileDiff>) {
        let mut diffs = Vec::new();
        let write = |path: &Path, content: &str| {
            diffs = disk::write_recorded(edits, &self.workspace, path, content)?;
            Ok(format!("Wrote {} bytes.", content.len()))
        };
        let failure = |error| Ran { outcome: Outcome::Failed, output: format!("{error:#}"), file: None };
        (self.try_run(call, write, passes).unwrap_or_else(failure), diffs)
    }

    /// What a call of `write_file` or `edit_file` would change in the workspace. It changes nothing.
    pub(crate) fn preview(&self, call: &Call, edits: &Edits) -> Result<Vec<FileDiff>> {
        let mut diffs = Vec::new();
        let hold = |path: &Path, content: &str| {
            if let Some(held) = edits.hold_content(path.strip_prefix(&self.workspace)?, content.as_bytes())? {
                diffs = edits.preview(&held.id)?;
            }
            Ok(String::new())
        };
        if matches!(call.tool.as_str(), "write_file" | "edit_file") {
            self.try_run(call, hold, |_| false)?;
        }
        Ok(diffs)
    }

    fn try_run(
        &self,
        call: &Call,
        write: impl FnOnce(&Path, &str) -> Result<String>,
        mut passes: impl FnMut(&Call) -> bool,
    ) -> Result<Ran> {
        let args: Arguments = serde_json::from_str(&call.args)?;
        if self.entry(&call.tool).is_some_and(|entry| entry.origin.is_some()) {
            return Ok(self.call_server(call)?.0);
        }
        let text = |name: &str| {
            args.get(name).and_then(Value::as_str).with_context(|| format!("{} needs {name}, as text", call.tool))
        };
        let path = || text("path").map(|path| links::normalised(&self.workspace.join(path)));
        let mut file = None;
        let output = match call.tool.as_str() {
            "shell" => bail!("shell needs command, as text"),
            "list_files" => disk::list(&path()?)?,
            "read_file" => {
                let (shown, digest) =
                    disk::read(&path()?, args.get("from_line").and_then(Value::as_u64).unwrap_or(1), self.compact)?;
                file = Some((text("path")?.to_owned(), digest));
                shown
            }
            "search_files" => search::search(&self.workspace, &path()?, text("pattern")?, |file| {
                passes(&Call { args: json!({"path": file, "pattern": ""}).to_string(), ..call.clone() })
            })?,
            "write_file" => write(&path()?, text("content")?)?,
            "edit_file" => match disk::edited(&path()?, text("old")?, text("new")?) {
                Ok(content) => write(&path()?, &content)?,
                // Nothing was touched, so no count is spent and a routine may hand the step to its model.
                Err(error) => return Ok(Ran { outcome: Outcome::NotRun, output: format!("{error:#}"), file: None }),
            },
            other => bail!("there is no tool {other:?}"),
        };
        Ok(Ran { outcome: Outcome::Succeeded, output, file })
    }

    /// Also returns the server's whole result, if it gave one.
    pub(crate) fn call_server(&self, call: &Call) -> Result<(Ran, Option<CallToolResult>)> {
        let (server, name) =
            self.entry(&call.tool).and_then(|entry| entry.origin.as_ref()).context("it has no server")?;
        let mut args: Arguments = serde_json::from_str(&call.args)?;
        // A server would take a relative path from a folder of its own, and not from where the gate did.
        for path in self.paths_in(&call.tool, &mut args) {
            *path = links::normalised(&self.workspace.join(&path)).display().to_string();
        }
        self.servers.get(server).context("its server is not running")?.call(name, args)
    }

    /// The catalogue of the MCP servers' tools alone.
    pub(crate) fn server_catalogue(&self) -> Result<Vec<Value>> {
        let of_servers = self.entries.iter().filter(|entry| entry.origin.is_some());
        Ok(of_servers.map(serde_json::to_value).collect::<Result<_, _>>()?)
    }

    fn entry(&self, tool: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == tool)
    }

    /// Each path among the arguments, whether it stands alone or in a list.
    fn paths_in<'a>(&self, tool: &str, args: &'a mut Arguments) -> impl Iterator<Item = &'a mut String> {
        let entry = self.entry(tool);
        let named = args.iter_mut().filter(move |(name, _)| entry.is_some_and(|entry| entry.is_path(name)));
        let values = named.flat_map(|(_, value)| match value {
            Value::Array(items) => items.iter_mut(),
            single => std::slice::from_mut(single).iter_mut(),
        });
        values.filter_map(|value| if let Value::String(path) = value { Some(path) } else { None })
    }
}
