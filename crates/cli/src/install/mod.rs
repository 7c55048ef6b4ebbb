//! `countersign install` and `uninstall`: Countersign's part of another agent's user settings.

mod claude;
mod codex;
mod gemini;
mod json_settings;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use countersign_host::Countersign;
use serde_json::{Map, Value, json};

pub(crate) use self::gemini::secret as gemini_secret;
use self::json_settings::JsonSettings;
use crate::files::{self, Readers, Replacement};
use crate::hooks::{self, ANSWER_LIMIT, OtherAgent};
use crate::terminal::{self, say};

pub(crate) const SKILL: &str = include_str!("../../../../skills/countersign/SKILL.md");

/// How long an agent is told to wait for a hook or a planning tool. The person may be reading a card meanwhile.
const AGENTS_PATIENCE: Duration = ANSWER_LIMIT.saturating_add(Duration::from_secs(5 * 60));
/// A hook that is missing or crashes would let the call through, so the shell turns that into a refusal.
const OR_REFUSE: &str =
    " || { echo 'Countersign refused this. If it is no longer installed, remove its hooks.' >&2; exit 2; }";

/// A file's new content. `None` removes it.
type NewFile = (PathBuf, Option<String>);

pub(crate) fn install(agent: OtherAgent, load: fn() -> Result<Countersign>) -> Result<()> {
    // The first load compiles the component, which the first hook should not have to wait for.
    load()?;
    let is_confined = hooks::is_sandbox_usable(&files::workspace()?)?;
    let changed = write_all(new_files(agent, true)?)?;
    terminal::print(&format!("{} now works by a plan that you approve. Start it anew.{changed}", agent.title()))?;
    if agent == OtherAgent::Codex {
        say("Codex skips a hook until you trust it, so nothing is checked yet. In Codex, type /hooks and trust them.");
    }
    if !is_confined {
        say("There is no sandbox here, so commands will be judged by their text. `countersign exec --probe` says why.");
    }
    Ok(())
}

pub(crate) fn uninstall(agent: OtherAgent) -> Result<()> {
    let changed = write_all(new_files(agent, false)?)?;
    let state = if changed.is_empty() { "was not" } else { "is no longer" };
    terminal::print(&format!("Countersign {state} installed in {}.{changed}", agent.title()))
}

/// What an allowed command is rewritten to, less its name.
pub(crate) fn command_prefix() -> Result<String> {
    Ok(format!("{} exec --call", shlex::try_quote(&program()?)?))
}

fn program() -> Result<String> {
    let path = std::env::current_exe()?;
    let path = path.to_str().context("the program's path is not valid Unicode")?;
    // A gate may outlive the file that it was started from.
    Ok(path.trim_end_matches(" (deleted)").to_owned())
}

/// All are worked out before any is written, so that one broken file changes nothing.
fn new_files(agent: OtherAgent, is_wanted: bool) -> Result<Vec<NewFile>> {
    let folder = agent.folder()?;
    let server = is_wanted.then(|| server(agent)).transpose()?;
    let settings =
        JsonSettings::read(folder.join(if agent == OtherAgent::Codex { "hooks.json" } else { "settings.json" }))?;
    settings.set_hooks(&format!(" hook {}", agent.name()), if is_wanted { hooks(agent)? } else { Vec::new() })?;
    let mut all = vec![(agent.skill_file()?, is_wanted.then(|| SKILL.to_owned()))];
    match agent {
        OtherAgent::Claude => {
            let servers = JsonSettings::read(OtherAgent::claude_servers_file()?)?;
            servers.set_server(server)?;
            all.push(servers.into_file());
            all.push(claude::switch_off_skill_commands(&settings, is_wanted)?);
        }
        OtherAgent::Gemini => {
            settings.set_server(server)?;
            all.push((gemini::policy_file()?, is_wanted.then(gemini::policy).transpose()?));
        }
        OtherAgent::Codex => {
            all.push(codex::with_server(folder.join("config.toml"), is_wanted)?);
            all.push((folder.join("rules/countersign.rules"), is_wanted.then(codex::rule).transpose()?));
        }
    }
    all.push(settings.into_file());
    Ok(all)
}

/// Each event with its entry.
fn hooks(agent: OtherAgent) -> Result<Vec<(&'static str, Value)>> {
    let (before_tool, others): (_, &[&str]) = match agent {
        OtherAgent::Claude => (
            "PreToolUse",
            &[
                "UserPromptSubmit",
                "SessionStart",
                "PostToolUse",
                "PostToolUseFailure",
                "SessionEnd",
                "PermissionRequest",
            ],
        ),
        OtherAgent::Gemini => ("BeforeTool", &["BeforeAgent", "AfterTool", "SessionEnd"]),
        OtherAgent::Codex => ("PreToolUse", &["UserPromptSubmit", "SessionStart", "PermissionRequest", "PostToolUse"]),
    };
    let command = format!("{} hook {}", shlex::try_quote(&program()?)?, agent.name());
    let hook = |command: &str| Map::from_iter([("type".into(), "command".into()), ("command".into(), command.into())]);
    let mut guard = hook(&(command.clone() + OR_REFUSE));
    guard.insert("timeout".into(), patience(agent).into());
    if agent == OtherAgent::Claude {
        guard.insert("onFailure".into(), "block".into());
    }
    let entry = |event: &str| match (event, agent) {
        ("SessionStart", _) => json!({ "matcher": "compact", "hooks": [hook(&command)] }),
        // In its plan mode it asks about a rewritten command even though the first hook allowed it.
        ("PermissionRequest", OtherAgent::Claude) => json!({ "matcher": "Bash", "hooks": [hook(&command)] }),
        _ => json!({ "hooks": [hook(&command)] }),
    };
    let mut all = vec![(before_tool, json!({ "hooks": [guard] }))];
    all.extend(others.iter().map(|event| (*event, entry(event))));
    Ok(all)
}

/// In the unit of that agent's settings.
fn patience(agent: OtherAgent) -> u64 {
    AGENTS_PATIENCE.as_secs() * if agent == OtherAgent::Gemini { 1000 } else { 1 }
}

fn server_arguments(agent: OtherAgent) -> [&'static str; 3] {
    ["mcp", "--beside-hooks-of", agent.name()]
}

fn server(agent: OtherAgent) -> Result<Value> {
    let (command, args) = (program()?, server_arguments(agent));
    Ok(match agent {
        // No planning tool changes anything, so it need not ask before each.
        OtherAgent::Gemini => {
            json!({ "command": command, "args": args, "trust": true, "timeout": patience(agent) })
        }
        OtherAgent::Claude | OtherAgent::Codex => json!({ "type": "stdio", "command": command, "args": args }),
    })
}

/// `None` if there is no such file.
fn read_text(path: &Path) -> Result<Option<String>> {
    let text = path.exists().then(|| fs::read_to_string(path)).transpose();
    text.with_context(|| format!("cannot read {} as UTF-8, so nothing was changed", path.display()))
}

/// Returns a line for each file that it changed.
fn write_all(new_files: Vec<NewFile>) -> Result<String> {
    let mut changed = String::new();
    for (path, content) in new_files {
        if read_text(&path)? == content {
            continue;
        }
        match &content {
            Some(content) => write(&path, content).with_context(|| format!("cannot write {}", path.display()))?,
            None => files::remove(&path)?,
        }
        changed += &format!("\n  {} {}", if content.is_some() { "Wrote" } else { "Removed" }, path.display());
    }
    Ok(changed)
}

/// A link stays a link, and a file keeps its mode.
fn write(path: &Path, content: &str) -> Result<()> {
    let real = if path.is_symlink() { path.canonicalize()? } else { path.to_owned() };
    files::make_folder_of(&real)?;
    Ok(Replacement::prepare(&real, content.as_bytes(), Readers::SameOrOwner)?.commit()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hook_before_a_call_refuses_if_it_fails() {
        for (agent, timeout) in [(OtherAgent::Claude, 1), (OtherAgent::Gemini, 1000), (OtherAgent::Codex, 1)] {
            let entries = hooks(agent).unwrap();
            let guard = &entries[0].1["hooks"][0];
            assert!(guard["command"].as_str().unwrap().ends_with(&format!(" hook {}{OR_REFUSE}", agent.name())));
            assert_eq!(guard["timeout"], AGENTS_PATIENCE.as_secs() * timeout);
            assert_eq!(guard["onFailure"] == "block", agent == OtherAgent::Claude);
        }
    }

    #[test]
    fn a_matcher_is_given_only_where_it_is_needed() {
        let matchers = |agent| {
            let matcher = |(event, entry): (_, Value)| Some(format!("{event} {}", entry["matcher"].as_str()?));
            hooks(agent).unwrap().into_iter().filter_map(matcher).collect::<Vec<_>>()
        };
        assert_eq!(matchers(OtherAgent::Claude), ["SessionStart compact", "PermissionRequest Bash"]);
        assert_eq!(matchers(OtherAgent::Codex), ["SessionStart compact"]);
        assert!(matchers(OtherAgent::Gemini).is_empty());
    }
}
