//! Running a command line in the sandbox, and holding what it changed.

use std::path::PathBuf;

use anyhow::Result;
use countersign_edits::{ChangeKind, Edits, HeldFile, NewFile, Patch};
use countersign_host::commands::{self, Changed, ChangedFile, FileChange, Permission};
use countersign_sandbox::{self as sandbox, Finished, Sandbox};

use super::{Ended, Ending, Tools};
use crate::interrupt;
use crate::settings::SandboxSettings;

const NAMED_FILES: usize = 10;

pub(crate) struct Sandboxed {
    sandbox: Sandbox,
    /// The last command's changes may still be held.
    has_held: bool,
    /// The build output that the model was last told of.
    stayed: Vec<PathBuf>,
}

impl Sandboxed {
    /// Its layer lasts as long as it does.
    pub(crate) fn open(tools: &Tools, settings: &SandboxSettings) -> Result<Self> {
        let options = settings.options(&tools.workspace, tools.hidden_variables.clone())?;
        Ok(Self { sandbox: Sandbox::open(options)?, has_held: false, stayed: Vec::new() })
    }

    pub(crate) fn run(
        &mut self,
        line: &str,
        permission: Permission,
        edits: &Edits,
        gives_patches: bool,
        on_output: &mut dyn FnMut(&str),
    ) -> Ended {
        if std::mem::take(&mut self.has_held) {
            // Left there, they would only take up room.
            let _ = edits.drop_held();
        }
        let Permission { granted, reaches, keeps } = permission;
        let reaches_outside = !reaches.is_empty();
        let permission = sandbox::Permission { granted, reaches, keeps };
        let finished = match self.sandbox.run(line, &permission, on_output, &|| interrupt::pending().is_some()) {
            Ok(finished) => finished,
            // The error does not say whether the command had started.
            Err(error) => {
                return Ended::new(Ending::Stopped(format!("the sandbox failed: {error:#}")), "", reaches_outside);
            }
        };
        let ending = match &finished.ending {
            sandbox::Ending::Exited(status) => Ending::Exited(*status),
            sandbox::Ending::Stopped(why) => Ending::Stopped(why.to_string()),
        };
        let mut ended = Ended::new(ending, &finished.output, reaches_outside);
        finished.notes().lines().for_each(|note| ended.add_note(note));
        if self.stayed != finished.stayed {
            ended.output.insert_str(0, &finished.stayed_note().unwrap_or_default());
        }
        let Finished { files, changed_meanwhile, stayed, .. } = finished;
        self.stayed = stayed;
        if !changed_meanwhile.is_empty() {
            let names = listed(&changed_meanwhile);
            ended.drop_changes(&format!("The person changed {names} while it ran"), reaches_outside);
        } else if !files.is_empty() {
            self.has_held = true;
            match hold(edits, files, gives_patches) {
                Ok(changed) => ended.changed = changed,
                Err(error) => ended.drop_changes(&format!("Its changes cannot be held ({error:#})"), reaches_outside),
            }
        }
        ended
    }
}

pub(crate) fn hold(edits: &Edits, files: Vec<NewFile>, gives_patches: bool) -> Result<Option<Changed>> {
    let Some(held) = edits.hold(files)? else { return Ok(None) };
    let mut patches = if gives_patches { edits.patches(&held.id)? } else { Vec::new() }.into_iter();
    let changed_file = |HeldFile { path, kind, ignored }| {
        let change = match kind {
            ChangeKind::Added => FileChange::Added,
            ChangeKind::Modified => FileChange::Modified,
            ChangeKind::Deleted => FileChange::Deleted,
        };
        let patch = patches.next().flatten().map(|Patch { before, diff }| commands::Patch { before, diff });
        ChangedFile { path, change, ignored, patch }
    };
    Ok(Some(Changed { id: held.id, files: held.files.into_iter().map(changed_file).collect() }))
}

pub(crate) fn listed(paths: &[PathBuf]) -> String {
    let names: Vec<_> = paths.iter().take(NAMED_FILES).map(|path| path.display().to_string()).collect();
    match paths.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
