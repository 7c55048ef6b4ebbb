//! Codex's `config.toml`, and the rule that lets an allowed command leave Codex's sandbox for ours.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::{AGENTS_PATIENCE, NewFile, program, read_text, server_arguments};
use crate::hooks::{OtherAgent, SERVER_NAME};

/// Codex gives a server few variables, and these say where Countersign's files are.
const PASSED_VARIABLES: [&str; 3] = ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"];

pub(super) fn with_server(path: PathBuf, is_wanted: bool) -> Result<NewFile> {
    let earlier = read_text(&path)?;
    let broken = || format!("{} is not as Codex writes it, so nothing was changed; mend it first", path.display());
    let mut settings: DocumentMut = earlier.as_deref().unwrap_or_default().parse().with_context(broken)?;
    let present = settings.get("mcp_servers").and_then(|servers| servers.get(SERVER_NAME));
    let is_ours =
        present.map(|server| server.get("args").is_some_and(|args| args.to_string().contains("--beside-hooks-of")));
    if !is_wanted && is_ours != Some(true) {
        return Ok((path, earlier));
    }
    ensure!(
        is_ours != Some(false),
        "{} already has an MCP server named {SERVER_NAME}, so nothing was changed; give that another name",
        path.display()
    );
    let mut unwritten = Table::new();
    unwritten.set_implicit(true);
    let servers = settings.entry("mcp_servers").or_insert(Item::Table(unwritten));
    let servers = servers.as_table_like_mut().with_context(broken)?;
    if is_wanted {
        servers.insert(SERVER_NAME, Item::Table(server()?));
    } else {
        servers.remove(SERVER_NAME);
    }
    Ok((path, Some(settings.to_string())))
}

fn server() -> Result<Table> {
    Ok(Table::from_iter([
        ("command", value(program()?)),
        ("args", value(Array::from_iter(server_arguments(OtherAgent::Codex)))),
        ("env_vars", value(Array::from_iter(PASSED_VARIABLES))),
        ("tool_timeout_sec", value(i64::try_from(AGENTS_PATIENCE.as_secs())?)),
    ]))
}

/// `exec --call` runs only what the gate has allowed, and cannot work inside another sandbox.
pub(super) fn rule() -> Result<String> {
    let pattern = serde_json::to_string(&[program()?.as_str(), "exec", "--call"])?;
    Ok(format!("# Written by `countersign install codex`.\nprefix_rule(pattern = {pattern}, decision = \"allow\")\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, is_wanted: bool) -> Result<String> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, text)?;
        Ok(with_server(file.path().to_owned(), is_wanted)?.1.unwrap())
    }

    #[test]
    fn only_our_own_server_is_added_and_removed() {
        let theirs = "# Mine\nmodel = 'small'\n\n[mcp_servers.files]\ncommand = 'files'\n";
        let installed = edited(theirs, true).unwrap();
        assert!(installed.starts_with(theirs) && installed.contains("[mcp_servers.countersign]"), "{installed}");
        assert_eq!(edited(&installed, false).unwrap(), theirs);

        let same_name = "[mcp_servers.countersign]\ncommand = 'mine'\n";
        assert!(edited(same_name, true).is_err());
        assert_eq!(edited(same_name, false).unwrap(), same_name);
    }
}
