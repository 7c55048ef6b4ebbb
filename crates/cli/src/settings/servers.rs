//! One entry of `mcpServers`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ServerSettings {
    #[serde(rename = "type")]
    transport: Option<Transport>,
    pub(crate) command: Option<String>,
    pub(crate) args: Vec<String>,
    pub(crate) env: BTreeMap<String, String>,
    pub(crate) cwd: Option<String>,
    pub(crate) url: Option<String>,
    pub(crate) headers: BTreeMap<String, String>,
    pub(crate) disabled: bool,
    pub(crate) trust_read_only_hints: bool,
    /// The arguments that name files of the workspace. Left out, they are told by their names.
    pub(crate) path_arguments: Option<Vec<String>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Transport {
    Stdio,
    Http,
}

impl ServerSettings {
    pub(super) fn check(&self, name: &str) -> Result<()> {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
        ensure!(
            is_plain && (1..=24).contains(&name.len()) && !name.contains("__"),
            "a server's name starts its tools' names, so it must be 1 to 24 letters, digits, - or single _"
        );
        match (&self.command, &self.url, self.transport) {
            (Some(_), None, None | Some(Transport::Stdio)) => {
                ensure!(self.headers.is_empty(), "headers go with url; give a command its secrets in env");
            }
            (None, Some(_), None | Some(Transport::Http)) => ensure!(
                self.args.is_empty() && self.env.is_empty() && self.cwd.is_none(),
                "args, env and cwd go with command; give a url its secrets in headers"
            ),
            _ => bail!("it needs either command (type \"stdio\") or url (type \"http\")"),
        }
        Ok(())
    }

    /// The variables from which it takes secrets.
    pub(crate) fn secret_variables(&self) -> impl Iterator<Item = String> {
        let values = self.env.values().chain(self.headers.values()).chain(&self.url);
        let names = values.flat_map(|value| value.split("${").skip(1)).filter_map(|rest| Some(rest.split_once('}')?.0));
        // Commands need these, and they hold no secret.
        names.filter(|name| !matches!(*name, "HOME" | "PATH" | "USER" | "workspace")).map(str::to_owned)
    }
}

/// Fills in `${workspace}`, and `${NAME}` from the environment.
pub(crate) fn expand(text: &str, workspace: &Path) -> Result<String> {
    let mut pieces = text.split("${");
    let mut whole = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('}').context("a ${ in its settings has no closing }")?;
        whole += &match name {
            "workspace" => workspace.display().to_string(),
            _ => std::env::var(name).ok().with_context(|| format!("it needs the environment variable {name}"))?,
        };
        whole += rest;
    }
    Ok(whole)
}
