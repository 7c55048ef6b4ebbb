//! Commands' changes that wait in a layer's folder, and the report that names them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use countersign_edits::NewFile;
use countersign_host::case_name;
use countersign_host::commands::{Changed, ChangedFile};
use countersign_host::types::Outcome;
use serde_json::{Value, json};

use crate::{changes, tools};

/// A host may start more commands before it has applied the first one's changes.
const COMMANDS_KEPT: usize = 8;

/// Each command has a record of its own in `folder`, named by its time. An id is that name and the id in the record.
pub(crate) struct HeldChanges<'a> {
    pub(crate) workspace: &'a Path,
    pub(crate) folder: PathBuf,
}

impl HeldChanges<'_> {
    pub(super) fn hold(&self, files: Vec<NewFile>, gives_patches: bool) -> Result<Option<Changed>> {
        if files.is_empty() {
            return Ok(None);
        }
        let mut earlier: Vec<_> =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        earlier.sort();
        earlier.iter().rev().skip(COMMANDS_KEPT - 1).try_for_each(fs::remove_dir_all)?;
        let record = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH)?.as_micros().to_string();
        let held = tools::hold(&changes::open(self.workspace, &self.folder.join(&record))?, files, gives_patches)?;
        Ok(held.map(|changed| Changed { id: format!("{record}-{}", changed.id), ..changed }))
    }

    pub(crate) fn apply(&self, id: &str) -> Result<()> {
        let is_held = |record: &str| record.parse::<u128>().is_ok() && self.folder.join(record).is_dir();
        let (record, inner) = id.split_once('-').filter(|(record, _)| is_held(record)).with_context(|| {
            format!("this layer holds no changes with the id {id:?} for this folder; run the command again")
        })?;
        changes::open(self.workspace, &self.folder.join(record))?.apply(inner)
    }
}

/// `command-result` of wit/commands.wit, without the output.
pub(super) fn report(outcome: Outcome, changed: Option<Changed>) -> Value {
    let file = |ChangedFile { path, change, ignored, patch }| {
        let patch = patch.map(|patch| json!({ "before": patch.before, "diff": patch.diff }));
        json!({ "path": path, "change": case_name(change), "ignored": ignored, "patch": patch })
    };
    let changed = changed
        .map(|Changed { id, files }| json!({ "id": id, "files": files.into_iter().map(file).collect::<Vec<_>>() }));
    json!({ "outcome": case_name(outcome), "changed": changed })
}
