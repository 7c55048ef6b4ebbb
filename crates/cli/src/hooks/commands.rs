//! An agent's commands. The hook puts `countersign exec --call NAME` in place of one that is allowed. That process
//! fetches the line from here, runs it in the sandbox, and comes back with what it changed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use countersign_host::commands::{Changed, ChangedFile};
use countersign_host::tooling::Ran;
use countersign_host::types::{Call, Outcome};
use nix::sys::signal::kill;
use nix::unistd::Pid;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::OtherAgent;
use super::command_changes::{ChangedPath, WaitingChanges};
use super::conversation::Conversation;
use super::messages::{Answer, Event};
use crate::hosted::Allowed;
use crate::install;
use crate::lock::locked;

#[derive(Default)]
pub(super) struct Commands {
    by_name: BTreeMap<String, AllowedCommand>,
    /// The changes that were refused last, with the id of that refusal.
    pub(super) refused: Option<(u64, WaitingChanges)>,
}

struct AllowedCommand {
    /// `None` for a step's check, whose outcome the toolkit reports and whose changes are dropped.
    allowed: Option<Allowed>,
    start: CommandStart,
    /// The process that runs it, once it has started.
    process: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CommandStart {
    pub(crate) line: String,
    pub(crate) workspace: PathBuf,
    pub(crate) hidden: Vec<PathBuf>,
    pub(crate) granted: bool,
    pub(crate) reaches: Vec<String>,
    pub(crate) keeps: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CommandEnd {
    pub(crate) ending: Ending,
    pub(crate) output: String,
    /// The folder that holds its changes, their id there, and the files.
    pub(crate) changed: Option<(PathBuf, String, Vec<ChangedPath>)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Ending {
    Succeeded,
    Failed,
    /// It was stopped, or its changes could not be kept.
    CutShort,
    NotStarted,
}

pub(crate) fn conversation_of_command(name: &str) -> &str {
    name.split_once('-').map_or(name, |(conversation, _)| conversation)
}

impl Conversation {
    pub(super) fn before_command(&self, event: &Event) -> Result<Answer> {
        let line = event.text("command").unwrap_or_default();
        let in_background =
            ["run_in_background", "is_background"].iter().any(|name| event.tool_input.get(name) == Some(&true.into()));
        if in_background && self.place.confined {
            return Ok(Answer::refuse("Refused: commands run one at a time, in a sandbox. Run it in the foreground."));
        }
        let allowed = match self.admit(self.agent.shell().1, &Map::from_iter([("command".to_owned(), line.into())]))? {
            Ok(allowed) => allowed,
            Err(refused) => return Ok(Answer::refuse(refused.message)),
        };
        locked(&self.commands).refused = None;
        if !self.place.confined {
            return self.let_command_run_unconfined(event, line, allowed);
        }
        let name = self.keep_command(line, allowed.call, Some(allowed))?;
        Ok(Answer::allow_with("command", format!("{} {name}", install::command_prefix()?)))
    }

    fn keep_command(&self, line: &str, call: u64, allowed: Option<Allowed>) -> Result<String> {
        let permission = self.hosted.read(|open| Ok(open.core.permission_for(open.session, call)?))?;
        let permission = permission.context("the gate gave a command no permission")?;
        let workspace = self.place.workspace.clone();
        // Hiding a folder that git tracks would make `git add -A` stage its deletion.
        let hidden = [self.agent.folder()?, OtherAgent::claude_servers_file()?];
        let hidden = hidden.into_iter().filter(|place| place.exists() && !workspace.starts_with(place)).collect();
        let (granted, reaches, keeps) = (permission.granted, permission.reaches, permission.keeps);
        let start = CommandStart { line: line.to_owned(), workspace, hidden, granted, reaches, keeps };
        let name = format!("{}-{}", self.name, uuid::Uuid::new_v4().simple());
        locked(&self.commands).by_name.insert(name.clone(), AllowedCommand { allowed, start, process: None });
        Ok(name)
    }

    pub(super) fn is_allowed_command(&self, event: &Event) -> bool {
        self.name_in(event).is_some_and(|name| locked(&self.commands).by_name.contains_key(&name))
    }

    fn name_in(&self, event: &Event) -> Option<String> {
        let name = event.text("command")?.strip_prefix(&install::command_prefix().ok()?)?;
        Some(name.trim().to_owned())
    }

    pub(super) fn start_command(&self, name: &str, process: u32) -> Result<CommandStart> {
        let mut commands = locked(&self.commands);
        let command = commands.by_name.get_mut(name).filter(|command| command.process.is_none());
        let command = command.context("the gate has allowed no such command, or it has run already")?;
        command.process = Some(process);
        Ok(command.start.clone())
    }

    /// Returns why its changes were not applied, if they were not.
    pub(super) fn end_command(&self, name: &str, end: CommandEnd) -> Result<Option<String>> {
        let command = locked(&self.commands).by_name.remove(name).context("the gate was restarted meanwhile")?;
        let Some(allowed) = command.allowed.clone() else { return Ok(None) };
        let mut why_not = None;
        if let Some((folder, id, paths)) = end.changed {
            let changed = Changed { id, files: paths.into_iter().map(ChangedFile::from).collect() };
            why_not = self.apply(WaitingChanges { command: allowed.clone(), folder, changed })?.err();
        }
        let outcome = match end.ending {
            Ending::NotStarted => Outcome::NotRun,
            Ending::CutShort => command.outcome_if_lost(),
            _ if why_not.is_some() && command.start.reaches.is_empty() => Outcome::NotRun,
            Ending::Succeeded => Outcome::Succeeded,
            Ending::Failed => Outcome::Failed,
        };
        self.hosted.report(&allowed, outcome, &end.output)?;
        Ok(why_not)
    }

    /// The agent says that the command has ended, and its process did not.
    pub(super) fn give_up_on_command(&self, event: &Event) -> Result<()> {
        let name = self.name_in(event);
        // Codex hands a slow command back to the model while it still runs.
        self.give_up_on(|own, command| name.as_ref() == Some(own) && !command.is_running())
    }

    pub(super) fn give_up_on_ended_commands(&self) -> Result<()> {
        self.give_up_on(|_, command| command.allowed.is_some() && !command.is_running())
    }

    fn give_up_on(&self, is_lost: impl Fn(&String, &AllowedCommand) -> bool) -> Result<()> {
        let lost: Vec<_> =
            locked(&self.commands).by_name.extract_if(.., |name, command| is_lost(name, command)).collect();
        for (_, command) in lost {
            if let Some(allowed) = &command.allowed {
                self.hosted.report(allowed, command.outcome_if_lost(), "It was cut short.")?;
            }
        }
        Ok(())
    }

    pub(super) fn run_check(&self, call: &Call, id: u64) -> Result<Ran> {
        let args: Value = serde_json::from_str(&call.args)?;
        let line = args.get("command").and_then(Value::as_str).context("the check has no command")?;
        let mut command;
        if self.place.confined {
            let name = self.keep_command(line, id, None)?;
            command = Command::new(std::env::current_exe()?);
            command.args(["exec", "--call", &name]);
        } else {
            command = Command::new("bash");
            command.args(["-c", "--", &self.as_judged(line)?]);
        }
        let ended = command.current_dir(&self.place.workspace).stdin(Stdio::null()).output()?;
        let printed = String::from_utf8_lossy(&[ended.stdout, ended.stderr].concat()).into_owned();
        let output = self.hosted.read(|open| Ok(open.core.mask_output(&printed)?))?;
        Ok(Ran { outcome: if ended.status.success() { Outcome::Succeeded } else { Outcome::Failed }, output })
    }
}

impl AllowedCommand {
    fn is_running(&self) -> bool {
        let process = self.process.and_then(|process| i32::try_from(process).ok());
        process.is_some_and(|process| kill(Pid::from_raw(process), None).is_ok())
    }

    /// Only what reaches outside the sandbox can have had an effect once its changes are dropped.
    fn outcome_if_lost(&self) -> Outcome {
        if self.process.is_some() && !self.start.reaches.is_empty() { Outcome::Unknown } else { Outcome::NotRun }
    }
}
