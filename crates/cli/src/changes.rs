//! A session's changes to files: where they are recorded, showing them, and undoing them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use countersign_edits::{Edits, Recovered, Renamer};

use crate::store::{self, RunLocation, Writer};
use crate::terminal::{self, say};
use crate::{draw, files};

/// In a session's folder.
const RECORD: &str = "changes";
const LINES_AT_THE_END: usize = 1_000;

pub(crate) fn open(workspace: &Path, session_folder: &Path) -> Result<Edits> {
    let edits = Edits::open(workspace, &session_folder.join(RECORD), &state_folder()?)?;
    Ok(edits.with_renamer(Renamer { program: std::env::current_exe()?, arguments: vec!["finish-apply".to_owned()] }))
}

fn state_folder() -> Result<PathBuf> {
    Ok(files::data_folder()?.join("applying"))
}

pub(crate) fn is_unsettled(workspace: &Path) -> bool {
    state_folder().is_ok_and(|state| countersign_edits::is_unsettled(workspace, &state))
}

/// Settles changes that were cut short in this folder or one above it. A failure is only reported here, since nothing
/// more is applied there until it is mended.
pub(crate) fn recover(folder: &Path) {
    let Ok(state) = state_folder() else { return };
    for workspace in folder.ancestors() {
        let place = workspace.display();
        match countersign_edits::recover(workspace, &state) {
            Ok(None) => {}
            Ok(Some(Recovered::Finished)) => say(&format!("Changes to {place} were cut short, and are now complete.")),
            Ok(Some(Recovered::RolledBack)) => say(&format!("Changes to {place} were cut short, and are taken back.")),
            Err(error) => say(&format!("warning: {error:#}")),
        }
    }
}

/// What a run ends with. Returns whether there is anything to undo.
pub(crate) fn say_whole_diff(edits: &Edits) -> Result<bool> {
    let diffs = edits.whole_diff()?;
    let can_be_undone = diffs.iter().any(|diff| !diff.in_git_folder);
    if can_be_undone {
        terminal::show(&format!("\nAll that it changed\n{}", draw::file_diffs(&diffs, Some(LINES_AT_THE_END))));
    }
    Ok(can_be_undone)
}

pub(crate) fn show(id: Option<&str>) -> Result<()> {
    let (folder, place) = find(id)?;
    let diffs = open(&place.workspace, &folder)?.whole_diff()?;
    if diffs.is_empty() {
        say(&format!("Session {} has no changes to files.", id_of(&folder)));
    } else {
        terminal::print_drawn(&format!("Session {}\n{}", id_of(&folder), draw::file_diffs(&diffs, None)))?;
    }
    say_if_unconfined(&place);
    Ok(())
}

/// Returns the files that were put back.
pub(crate) fn undo(id: Option<&str>) -> Result<Vec<String>> {
    let (folder, place) = find(id)?;
    // A run that is under way would go on from files that are no longer there.
    let _writer = Writer::open(&folder)?;
    let undone = open(&place.workspace, &folder)?.undo().context("nothing was undone")?;
    let id = id_of(&folder);
    if undone.paths.is_empty() {
        say(&format!("Session {id} has no changes to undo."));
    } else {
        let paths: String = undone.paths.iter().map(|path| format!("\n  {path}")).collect();
        terminal::print(&format!("Put back {} of session {id}:{paths}", draw::counted(undone.paths.len(), "file")))?;
    }
    if undone.left_git_folder {
        say("What the run did in .git stays, such as a commit. See `git status` and `git reflog`.");
    }
    say("Undo covers files in the workspace. It does not take back a push, or anything else that was sent.");
    say_if_unconfined(&place);
    Ok(undone.paths)
}

fn say_if_unconfined(place: &RunLocation) {
    if !place.confined {
        say("This session had no sandbox, so only what write_file and edit_file changed is recorded.");
    }
}

/// With no id, the latest session in the current folder whose changes are still there.
fn find(id: Option<&str>) -> Result<(PathBuf, RunLocation)> {
    if let Some(id) = id {
        let folder = store::find(id)?;
        let place = RunLocation::read(&folder)?;
        if let Some(host) = &place.host {
            anyhow::bail!("{host} carried that plan out, so its changes are not recorded here; see `git diff`");
        }
        return Ok((folder, place));
    }
    let workspace = files::workspace()?;
    for folder in store::all()?.into_iter().filter(|folder| folder.join(RECORD).exists()) {
        if let Some(place) = RunLocation::read(&folder).ok().filter(|place| place.workspace == workspace)
            && open(&workspace, &folder)?.whole_diff()?.iter().any(|diff| !diff.in_git_folder)
        {
            return Ok((folder, place));
        }
    }
    anyhow::bail!("no session has changes to files in this folder; for one that ran elsewhere, give its id")
}

fn id_of(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
