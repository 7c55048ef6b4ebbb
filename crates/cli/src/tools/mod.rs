//! The terminal agent's tools. They check nothing themselves: the gate has already decided.

mod disk;
mod links;
mod shell;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use countersign_host::driving::{Answer, Observed, Ran, Sighting};
use countersign_host::types::{Call, Context as CallContext, Outcome};
use serde_json::{Map, Value};

pub(crate) use self::disk::digest;
pub(crate) use self::links::resolve;

pub(crate) const CATALOGUE: &[u8] = include_bytes!("catalogue.json");

pub(crate) struct Tools {
    /// Absolute, with links resolved.
    pub(crate) workspace: PathBuf,
    /// Environment variables that commands do not get.
    pub(crate) hidden_variables: Vec<String>,
    /// Files are read in shorter pages, for a small model.
    pub(crate) compact: bool,
}

impl Tools {
    /// What the planner reads before it starts.
    pub(crate) fn first_looks(&self) -> Vec<(String, String)> {
        let look = |tool: &str, path: &str| (tool.to_owned(), serde_json::json!({ "path": path }).to_string());
        let guide = ["AGENTS.md", "README.md"].into_iter().find(|name| self.workspace.join(name).is_file());
        [look("list_files", ".")].into_iter().chain(guide.map(|name| look("read_file", name))).collect()
    }

    /// Resolves links, so that the gate judges the file that would really be touched.
    pub(crate) fn observe(&self, sighting: &Sighting) -> Answer {
        let resolved = || {
            if sighting.element.is_some() {
                bail!("this call names an element of a page; open the plan in the browser extension");
            }
            let mut args: Map<String, Value> = serde_json::from_str(&sighting.args)?;
            if let Some(Value::String(path)) = args.get_mut("path") {
                *path = resolve(&self.workspace, path)?;
            }
            Ok(Answer::Observed(Observed { args: Value::from(args).to_string(), context: CallContext::none() }))
        };
        resolved().unwrap_or_else(|error| Answer::Unobservable(format!("{error:#}")))
    }

    /// The files that a command line names outright, with their digests.
    pub(crate) fn files_named_by(&self, call: &Call) -> Vec<(String, String)> {
        let args: Value = serde_json::from_str(&call.args).unwrap_or_default();
        let line = args.get("command").and_then(Value::as_str).unwrap_or_default();
        let words = line.split(|c: char| c.is_whitespace() || "|&;<'\"".contains(c));
        words.filter_map(|word| Some((word.to_owned(), digest(&self.workspace.join(word)).ok()?))).collect()
    }

    pub(crate) fn run(&self, call: &Call) -> Ran {
        self.try_run(call).unwrap_or_else(|error| Ran {
            outcome: Outcome::Failed,
            output: format!("{error:#}"),
            file: None,
        })
    }

    fn try_run(&self, call: &Call) -> Result<Ran> {
        let args: Map<String, Value> = serde_json::from_str(&call.args)?;
        let text = |name: &str| {
            args.get(name).and_then(Value::as_str).with_context(|| format!("{} needs {name}, as text", call.tool))
        };
        let path = || text("path").map(|path| links::normalised(&self.workspace.join(path)));
        let mut file = None;
        let output = match call.tool.as_str() {
            "shell" => return shell::run(text("command")?, &self.workspace, &self.hidden_variables),
            "list_files" => disk::list(&path()?)?,
            "read_file" => {
                let (shown, digest) =
                    disk::read(&path()?, args.get("from_line").and_then(Value::as_u64).unwrap_or(1), self.compact)?;
                file = Some((text("path")?.to_owned(), digest));
                shown
            }
            "write_file" => disk::write(&path()?, text("content")?)?,
            "edit_file" => disk::edit(&path()?, text("old")?, text("new")?)?,
            other => bail!("there is no tool {other:?}"),
        };
        Ok(Ran { outcome: Outcome::Succeeded, output, file })
    }
}
