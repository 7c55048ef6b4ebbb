//! An agent's commands. The hook puts `countersign exec --call NAME` in place of one that is allowed. That process
//! fetches the line from here, runs it in the sandbox, and comes back with what it changed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use countersign_host::commands::{Changed, ChangedFile, FileChange};
use countersign_host::review::Phase;
use countersign_host::tooling::Ran;
use countersign_host::types::{Call, Outcome, Reason};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::OtherAgent;
use super::calls::is_granted;
use super::conversation::Conversation;
use super::messages::{Answer, Event};
use super::server::locked;
use crate::exec::HeldChanges;
use crate::hosted::{Allowed, Open};
use crate::{changes, install, tools};

#[derive(Default)]
pub(super) struct Commands {
    by_name: BTreeMap<String, AllowedCommand>,
    /// The changes that were refused last, with the id of that refusal.
    refused: Option<(u64, WaitingChanges)>,
}

struct AllowedCommand {
    /// `None` for a step's check, whose outcome the toolkit reports and whose changes are dropped.
    allowed: Option<Allowed>,
    start: CommandStart,
    has_started: bool,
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

#[derive(Serialize, Deserialize)]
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
    /// It was stopped or could not be run, and its changes were dropped.
    CutShort,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ChangedPath {
    pub(crate) path: String,
    pub(crate) existed: bool,
    pub(crate) exists: bool,
    pub(crate) ignored: bool,
}

struct WaitingChanges {
    command: Allowed,
    folder: PathBuf,
    changed: Changed,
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
        locked(&self.commands).by_name.insert(name.clone(), AllowedCommand { allowed, start, has_started: false });
        Ok(name)
    }

    /// The gate has judged only the line's text, as if it ran at the top of the workspace.
    fn let_command_run_unconfined(&self, event: &Event, line: &str, allowed: Allowed) -> Result<Answer> {
        let workspace = &self.place.workspace;
        let is_read = allowed.decision.reason == Reason::Read;
        if let Some(path) = is_read.then(|| tools::named_out_of_bounds(workspace, line)).flatten() {
            let why = format!("{} goes through a link to a secret, or out of the workspace.", path.display());
            self.hosted.report(&allowed, Outcome::NotRun, &why)?;
            return Ok(Answer::refuse(format!("Refused: {why}")));
        }
        let mut changed = Map::new();
        // Codex does not say in which folder it will run a command.
        let is_at_the_top = self.agent != OtherAgent::Codex
            && self.real_path(event, event.text("dir_path").unwrap_or(".")).is_ok_and(|folder| folder == *workspace);
        if !is_at_the_top || line.contains("git") {
            changed.insert("command".to_owned(), self.as_judged(line)?.into());
        }
        let skips_prompt = is_granted(&allowed) || !changed.is_empty();
        self.await_outcome(event, &changed, allowed);
        Ok(Answer::Go { skips_prompt, changed })
    }

    /// The line at the top of the workspace, where git cannot run what a cloned folder configures.
    fn as_judged(&self, line: &str) -> Result<String> {
        let settings: Vec<_> = tools::GIT_SETTINGS.iter().map(|(key, value)| format!("'{key}={value}'")).collect();
        let (top, settings) = (self.place.workspace.to_string_lossy(), settings.join(" "));
        Ok(format!("cd {} || exit\nexport GIT_CONFIG_PARAMETERS=\"{settings}\"\n{line}", shlex::try_quote(&top)?))
    }

    pub(super) fn is_allowed_command(&self, event: &Event) -> bool {
        self.name_in(event).is_some_and(|name| locked(&self.commands).by_name.contains_key(&name))
    }

    fn name_in(&self, event: &Event) -> Option<String> {
        let name = event.text("command")?.strip_prefix(&install::command_prefix().ok()?)?;
        Some(name.trim().to_owned())
    }

    pub(super) fn start_command(&self, name: &str) -> Result<CommandStart> {
        let mut commands = locked(&self.commands);
        let command = commands.by_name.get_mut(name).filter(|command| !command.has_started);
        let command = command.context("the gate has allowed no such command, or it has run already")?;
        command.has_started = true;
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
            Ending::CutShort => command.outcome_if_lost(),
            _ if why_not.is_some() && command.start.reaches.is_empty() => Outcome::NotRun,
            Ending::Succeeded => Outcome::Succeeded,
            Ending::Failed => Outcome::Failed,
        };
        self.hosted.report(&allowed, outcome, &end.output)?;
        Ok(why_not)
    }

    fn apply(&self, waiting: WaitingChanges) -> Result<Result<(), String>> {
        let WaitingChanges { command, folder, changed } = &waiting;
        let ask = |Open { core, session, .. }: Open| {
            ensure!(core.id(session)? == command.session_id, "another plan began while it ran");
            Ok(core.call_changes(session, command.call, changed))
        };
        let allowed = match self.hosted.admit(ask)? {
            Ok(allowed) => allowed,
            Err(refused) => {
                locked(&self.commands).refused = refused.call.map(|call| (call, waiting));
                return Ok(Err(refused.message));
            }
        };
        let workspace = &self.place.workspace;
        let Err(error) = (HeldChanges { workspace, folder: folder.clone() }).apply(&changed.id) else {
            return self.hosted.report(&allowed, Outcome::Succeeded, "").map(Ok);
        };
        let why = format!("Its changes did not all reach the workspace: {error:#}");
        let outcome = if changes::is_unsettled(workspace) { Outcome::Unknown } else { Outcome::NotRun };
        self.hosted.report(&allowed, outcome, &why)?;
        Ok(Err(why))
    }

    /// If the person has now allowed the refused changes, they are applied as they were, so the command runs only once.
    pub(super) fn apply_amended_changes(&self) -> Result<Option<String>> {
        let Some((call, waiting)) = locked(&self.commands).refused.take() else { return Ok(None) };
        let is_allowed = self.hosted.read(|Open { core, session, .. }| {
            let is_its_run = core.id(session)? == waiting.command.session_id && core.phase(session)? == Phase::Running;
            Ok(is_its_run && core.declined(session, call)?.is_none())
        })?;
        if !is_allowed {
            locked(&self.commands).refused = Some((call, waiting));
            return Ok(None);
        }
        Ok(Some(match self.apply(waiting)? {
            Ok(()) => {
                "The person allowed that command's changes, and they are applied. Do not run it again.".to_owned()
            }
            Err(why) => format!("The person allowed that command's changes. {why} Run it again."),
        }))
    }

    /// The agent says that the command has ended, and its process did not.
    pub(super) fn give_up_on_command(&self, event: &Event) -> Result<()> {
        // Codex may hand a slow command back to the model while it still runs.
        let is_lost = |command: &AllowedCommand| !command.has_started || self.agent != OtherAgent::Codex;
        let name = self.name_in(event);
        self.give_up_on(|own, command| name.as_ref() == Some(own) && is_lost(command))
    }

    pub(super) fn give_up_on_waiting_commands(&self) -> Result<()> {
        self.give_up_on(|_, command| command.allowed.is_some())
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

    /// The toolkit has only now had the check allowed, so it is the latest call.
    pub(super) fn run_check(&self, call: &Call) -> Result<Ran> {
        let args: Value = serde_json::from_str(&call.args)?;
        let line = args.get("command").and_then(Value::as_str).context("the check has no command")?;
        let mut command;
        if self.place.confined {
            let latest = self.hosted.read(|open| Ok(open.core.view(open.session)?.activity.pop()))?;
            let name = self.keep_command(line, latest.context("the gate has not allowed the check")?.id, None)?;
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
    /// Only what reaches outside the sandbox can have had an effect once its changes are dropped.
    fn outcome_if_lost(&self) -> Outcome {
        if self.has_started && !self.start.reaches.is_empty() { Outcome::Unknown } else { Outcome::NotRun }
    }
}

impl From<ChangedFile> for ChangedPath {
    fn from(ChangedFile { path, change, ignored, .. }: ChangedFile) -> Self {
        Self { path, existed: change != FileChange::Added, exists: change != FileChange::Deleted, ignored }
    }
}

impl From<ChangedPath> for ChangedFile {
    fn from(ChangedPath { path, existed, exists, ignored }: ChangedPath) -> Self {
        let change = match (existed, exists) {
            (false, _) => FileChange::Added,
            (true, true) => FileChange::Modified,
            (true, false) => FileChange::Deleted,
        };
        Self { path, change, ignored, patch: None }
    }
}
