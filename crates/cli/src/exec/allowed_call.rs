//! `countersign exec --call`: runs a command that the gate of an agent's hooks has allowed, and has it judge the changes.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use countersign_sandbox::{self as sandbox, Permission, Sandbox};

use super::{Core, Exec, HeldChanges, NOT_APPLIED, NOT_RUN, STOPPED};
use crate::hooks::{self, ChangedPath, CommandEnd, CommandStart, Ending, Request};
use crate::settings::Settings;
use crate::terminal::say;
use crate::{files, tools};

pub(super) fn run(name: &str, core: &mut Core) -> Result<u8> {
    let conversation = hooks::conversation_of_command(name);
    let start: CommandStart =
        hooks::ask(conversation, &Request::StartCommand { name: name.to_owned(), process: std::process::id() })?;
    let mut sandbox = None;
    let (status, end) = run_in(&mut sandbox, conversation, start, core).unwrap_or_else(|error| {
        say(&format!("countersign: None of the command's changes were applied: {error:#}"));
        let ending = if sandbox.is_some() { Ending::CutShort } else { Ending::NotStarted };
        (NOT_RUN, CommandEnd { ending, output: format!("{error:#}"), changed: None })
    });
    // The layer stays locked until the changes are applied, so that the next command sees them.
    let why_not: Option<String> = hooks::ask(conversation, &Request::EndCommand { name: name.to_owned(), end })?;
    drop(sandbox);
    why_not.iter().for_each(|why| say(&format!("countersign: {why}")));
    Ok(if why_not.is_some() { NOT_APPLIED } else { status })
}

fn run_in(slot: &mut Option<Sandbox>, layer: &str, start: CommandStart, core: &mut Core) -> Result<(u8, CommandEnd)> {
    let CommandStart { line, workspace, hidden, granted, reaches, keeps } = start;
    let line = in_present_folder(line, &workspace, !reaches.is_empty())?;
    let exec = Exec { line: vec![line], layer: Some(layer.to_owned()), hide: hidden, hold: true, ..Exec::default() };
    let options = exec.options(core, &Settings::load(&workspace)?, &workspace)?;
    core.load_meanwhile();
    let sandbox = slot.insert(Sandbox::open_untried(options).context("there is no sandbox")?);
    let finished = exec.run_printing(core, sandbox, &Permission { granted, reaches, keeps })?;
    let notes = finished.notes() + &finished.stayed_note().unwrap_or_default();
    notes.lines().for_each(|note| say(&format!("countersign: {note}")));
    let status = match &finished.ending {
        sandbox::Ending::Exited(status) => u8::try_from(*status).unwrap_or(1),
        sandbox::Ending::Stopped(why) => {
            say(&format!("countersign: The command was stopped, because {why}. None of its changes were applied."));
            return Ok((STOPPED, CommandEnd { ending: Ending::CutShort, output: finished.output, changed: None }));
        }
    };
    ensure!(
        finished.changed_meanwhile.is_empty(),
        "{} changed while it ran",
        tools::listed(&finished.changed_meanwhile)
    );
    let held = HeldChanges { workspace: &workspace, folder: sandbox.caller_folder() };
    let changed = held.hold(finished.files, false)?;
    let changed =
        changed.map(|changed| (held.folder, changed.id, changed.files.into_iter().map(ChangedPath::from).collect()));
    let ending = if status == 0 { Ending::Succeeded } else { Ending::Failed };
    Ok((status, CommandEnd { ending, output: finished.output, changed }))
}

/// An agent may start a command in any folder. One that reaches outside was granted for the top of the workspace.
fn in_present_folder(line: String, workspace: &Path, reaches_outside: bool) -> Result<String> {
    let folder = files::workspace()?;
    if folder == workspace {
        return Ok(line);
    }
    ensure!(folder.starts_with(workspace) && !reaches_outside, "run it in {}", workspace.display());
    Ok(format!("cd {} || exit\n{line}", shlex::try_quote(&folder.to_string_lossy())?))
}
