//! What a command changed in the sandbox: the gate judges it, and it is applied whole or not at all.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use countersign_host::commands::{Changed, ChangedFile, FileChange};
use countersign_host::review::Phase;
use countersign_host::types::Outcome;
use serde::{Deserialize, Serialize};

use super::conversation::Conversation;
use crate::changes;
use crate::exec::HeldChanges;
use crate::hosted::{Allowed, Open};
use crate::lock::locked;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ChangedPath {
    pub(crate) path: String,
    pub(crate) existed: bool,
    pub(crate) exists: bool,
    pub(crate) ignored: bool,
}

pub(super) struct WaitingChanges {
    pub(super) command: Allowed,
    pub(super) folder: PathBuf,
    pub(super) changed: Changed,
}

impl Conversation {
    pub(super) fn apply(&self, waiting: WaitingChanges) -> Result<Result<(), String>> {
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
