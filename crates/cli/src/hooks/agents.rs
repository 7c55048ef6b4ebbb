//! What differs between the agents: their folders, and the names of their tools and events.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::Value;

/// The name under which the planning tools' MCP server is installed.
pub(crate) const SERVER_NAME: &str = "countersign";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum OtherAgent {
    Claude,
    Gemini,
    Codex,
}

impl OtherAgent {
    /// As it is typed.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Gemini => "gemini",
            Self::Codex => "codex",
        }
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Gemini => "Gemini CLI",
            Self::Codex => "Codex",
        }
    }

    /// Where its user settings are.
    pub(crate) fn folder(self) -> Result<PathBuf> {
        let own_folder = format!(".{}", self.name());
        let moved = match self {
            Self::Claude => variable("CLAUDE_CONFIG_DIR"),
            Self::Gemini => variable("GEMINI_CLI_HOME").map(|home| home.join(&own_folder)),
            Self::Codex => variable("CODEX_HOME"),
        };
        moved.map_or_else(|| Ok(home()?.join(own_folder)), Ok)
    }

    /// Where Claude Code keeps the user's MCP servers.
    pub(crate) fn claude_servers_file() -> Result<PathBuf> {
        Ok(variable("CLAUDE_CONFIG_DIR").map_or_else(home, Ok)?.join(".claude.json"))
    }

    pub(crate) fn skill_file(self) -> Result<PathBuf> {
        Ok(self.folder()?.join("skills/countersign/SKILL.md"))
    }

    /// Whoever could change these could take the hooks away.
    pub(super) fn own_places(self, workspace: &Path) -> Result<Vec<String>> {
        let mut places = vec![self.folder()?, workspace.join(format!(".{}", self.name()))];
        if self == Self::Claude {
            places.extend([Self::claude_servers_file()?, workspace.join(".mcp.json")]);
        }
        // A settings file is often a link into a repository of dotfiles.
        let entries = |folder: &PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let inside: Vec<_> = places.iter().flat_map(entries).collect();
        let holds_workspace = places.iter().any(|place| workspace.starts_with(place));
        places.extend(inside.into_iter().filter(|entry| holds_workspace || entry.is_symlink()));
        let real: Vec<_> = places.iter().filter_map(|place| place.canonicalize().ok()).collect();
        places.extend(real);
        // An agent keeps its own worktrees in its folder.
        places.retain(|place| !workspace.starts_with(place));
        places.sort();
        places.dedup();
        Ok(places.iter().map(|place| place.display().to_string()).collect())
    }

    /// The tools that are known. The gate is given only the arguments that are listed there. A file's content is not
    /// among them, since a call that holds a secret could not be put to the person.
    pub(crate) fn catalogue(self) -> Result<Vec<Value>> {
        Ok(serde_json::from_str(match self {
            Self::Claude => include_str!("tools/claude.json"),
            Self::Gemini => include_str!("tools/gemini.json"),
            Self::Codex => include_str!("tools/codex.json"),
        })?)
    }

    /// Tools that touch nothing beyond the conversation. A subagent's own calls come to the gate.
    pub(super) fn is_only_talk(self, tool: &str) -> bool {
        let names = match self {
            Self::Claude => {
                "Agent AskUserQuestion EnterPlanMode ListAgents ReportFindings Skill TaskCreate TaskGet TaskList TaskOutput \
                 TaskStop TaskUpdate TodoWrite ToolSearch"
            }
            Self::Gemini => {
                "activate_skill ask_user complete_task enter_plan_mode invoke_agent update_topic write_todos"
            }
            // Its hooks join a tool's namespace to its name, with nothing between them.
            Self::Codex => {
                "close_agent list_agent_models list_agents request_user_input request_user_input_async resume_agent \
                 send_input spawn_agent tool_search update_plan wait_agent clockcurr_time clocksleep \
                 collaborationfollowup_task collaborationinterrupt_agent collaborationlist_agents \
                 collaborationsend_message collaborationspawn_agent collaborationwait_agent"
            }
        };
        names.split_whitespace().any(|name| name == tool)
    }

    /// What to do in place of a call that would take the agent where the gate cannot follow.
    pub(super) fn way_around(self, tool: &str, input: &Value) -> Option<&'static str> {
        let is_isolated = input.get("isolation").is_some_and(|isolation| !isolation.is_null());
        match (self, tool) {
            (Self::Claude, "Monitor" | "PowerShell") => Some("Run commands with Bash, in the foreground."),
            (Self::Claude, "EnterWorktree") => Some("Work here, or ask the person to start you with --worktree."),
            (Self::Claude, "Agent") if is_isolated => Some("Start the subagent here, with no isolation."),
            _ => None,
        }
    }

    /// Its shell's name in its events, and in the catalogue.
    pub(crate) fn shell(self) -> (&'static str, &'static str) {
        match self {
            Self::Claude => ("Bash", "Bash"),
            Self::Gemini => ("run_shell_command", "run_shell_command"),
            Self::Codex => ("Bash", "exec_command"),
        }
    }

    /// The tool by which it presents the plan of its own plan mode.
    pub(crate) fn plan_tool(self) -> Option<&'static str> {
        match self {
            Self::Claude => Some("ExitPlanMode"),
            Self::Gemini => Some("exit_plan_mode"),
            Self::Codex => None,
        }
    }

    /// What it puts before the names of the planning tools.
    pub(super) fn planning_prefix(self) -> String {
        match self {
            Self::Claude | Self::Codex => format!("mcp__{SERVER_NAME}__"),
            Self::Gemini => format!("mcp_{SERVER_NAME}_"),
        }
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn home() -> Result<PathBuf> {
    dirs::home_dir().context("there is no home folder; set HOME")
}
