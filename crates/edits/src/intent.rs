//! Surviving a kill. Before the workspace is touched, an intent in the user's state folder says what will be done, and
//! whoever takes the workspace's lock next finishes that or rolls it back. Nothing in the workspace is trusted for it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use crate::apply::{self, may_be_killed_here};
use crate::change::Change;
use crate::record::{Applied, ChangeSet};
use crate::{disk, order};

/// A program that calls [`run_intent`] with the path that follows its arguments, and prints any error on standard error.
pub struct Renamer {
    pub program: PathBuf,
    pub arguments: Vec<String>,
}

/// What became of an apply that was killed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recovered {
    Finished,
    RolledBack,
}

#[derive(Serialize, Deserialize)]
struct Intent {
    workspace: PathBuf,
    set: ChangeSet,
    applied: Applied,
    new_folders: BTreeSet<String>,
}

/// The sole right to change a workspace.
pub(crate) struct Lock {
    file: File,
    workspace: PathBuf,
    intent_file: PathBuf,
    recovered: Option<Recovered>,
}

/// Finishes or rolls back an apply to this workspace that was killed, and waits for one that is under way.
pub fn recover(workspace: &Path, state_folder: &Path) -> Result<Option<Recovered>> {
    if !is_unsettled(workspace, state_folder) {
        return Ok(None);
    }
    Ok(lock(workspace, state_folder)?.recovered)
}

/// Whether an apply has begun and is neither finished nor rolled back. Only then does a failed one leave a change.
pub fn is_unsettled(workspace: &Path, state_folder: &Path) -> bool {
    intent_file(workspace, state_folder).exists()
}

/// The work of a [`Renamer`], whose standard input is the workspace's lock.
pub fn run_intent(intent_file: &Path) -> Result<()> {
    let intent = Intent::read(intent_file)?.context("there is nothing to apply")?;
    let changes = order::sorted(intent.set.changes()?);
    match intent.perform(&changes) {
        Ok(()) => intent.finish(&changes, intent_file),
        Err(error) => match intent.roll_back(&changes, intent_file) {
            Ok(()) => Err(error),
            Err(second) => Err(anyhow!("{error:#}; and the files changed so far are not yet put back: {second:#}")),
        },
    }
}

pub(crate) fn lock(workspace: &Path, state_folder: &Path) -> Result<Lock> {
    disk::make_private_folder(state_folder)?;
    let intent_file = intent_file(workspace, state_folder);
    let path = intent_file.with_extension("lock");
    let locked = File::create(&path).and_then(|file| file.lock().map(|()| file));
    let file = locked.with_context(|| format!("cannot lock {}", path.display()))?;
    let recovered = recover_locked(&intent_file)?;
    Ok(Lock { file, workspace: workspace.to_owned(), intent_file, recovered })
}

fn intent_file(workspace: &Path, state_folder: &Path) -> PathBuf {
    state_folder.join(disk::digest_of(workspace.as_os_str().as_encoded_bytes())).with_extension("json")
}

fn recover_locked(intent_file: &Path) -> Result<Option<Recovered>> {
    let recovered = Intent::read(intent_file).and_then(|found| found.map(|it| it.recover(intent_file)).transpose());
    recovered.with_context(|| {
        let path = intent_file.display();
        format!("changes to the workspace were interrupted and cannot be settled (to leave it as it is, remove {path})")
    })
}

impl Lock {
    pub(crate) fn apply(self, set: &ChangeSet, applied: Applied, renamer: Option<&Renamer>) -> Result<()> {
        let new_folders = apply::missing_folders(&self.workspace, &set.changes()?);
        let intent = Intent { workspace: self.workspace.clone(), set: set.clone(), applied, new_folders };
        may_be_killed_here();
        disk::write_durably(&self.intent_file, &serde_json::to_vec(&intent)?)?;
        let result = match renamer.and_then(|renamer| self.run_in(renamer).ok()) {
            Some(complaint) if complaint.is_empty() => Err(anyhow!("the process that applies changes was killed")),
            Some(complaint) => Err(anyhow!(complaint)),
            None => run_intent(&self.intent_file),
        };
        recover_locked(&self.intent_file)?;
        if set.is_applied() { Ok(()) } else { result }
    }

    /// Returns what it printed. It fails if the program cannot be started.
    fn run_in(&self, renamer: &Renamer) -> Result<String> {
        let mut command = Command::new(&renamer.program);
        // It shares the lock, which therefore lasts until both processes have ended.
        command.args(&renamer.arguments).arg(&self.intent_file).stdin(self.file.try_clone()?).stdout(Stdio::null());
        // In a group of its own, it gets neither Ctrl-C nor a signal to this process's group.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Ok(String::from_utf8_lossy(&command.output()?.stderr).trim().to_owned())
    }
}

impl Intent {
    fn read(file: &Path) -> Result<Option<Self>> {
        match fs::read(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            other => Ok(Some(serde_json::from_slice(&other?)?)),
        }
    }

    fn staging(&self) -> PathBuf {
        self.workspace.join(format!(".countersign-apply-{}", self.set.id()))
    }

    fn perform(&self, changes: &[Change]) -> Result<()> {
        apply::perform(&self.workspace, &self.staging(), &self.set, changes)
    }

    fn recover(&self, intent_file: &Path) -> Result<Recovered> {
        // With its record deleted, there is nothing to finish it from or to put back.
        let changes = if self.set.exists() { order::sorted(self.set.changes()?) } else { Vec::new() };
        if self.set.is_applied() {
            return self.remove(intent_file).map(|()| Recovered::Finished);
        }
        match self.remaining(&changes)? {
            Some(rest) if self.perform(rest).is_ok() => {
                self.finish(&changes, intent_file).map(|()| Recovered::Finished)
            }
            _ => self.roll_back(&changes, intent_file).map(|()| Recovered::RolledBack),
        }
    }

    /// The changes after the last one that was made. `None` if none was, or if the person has put one back.
    fn remaining<'a>(&self, changes: &'a [Change]) -> Result<Option<&'a [Change]>> {
        let (mut rest, mut passed_an_unmade_one) = (None, false);
        for (number, change) in changes.iter().enumerate() {
            let present = change.present(&self.workspace)?;
            if present == change.after {
                rest = changes.get(number + 1..).filter(|_| !passed_an_unmade_one);
            }
            passed_an_unmade_one |= present == change.before;
        }
        Ok(rest)
    }

    fn finish(&self, changes: &[Change], intent_file: &Path) -> Result<()> {
        may_be_killed_here();
        apply::tidy_folders(&self.workspace, changes);
        may_be_killed_here();
        self.set.mark_applied(self.applied)?;
        self.remove(intent_file)
    }

    /// Puts back each file that is as the changes left it. One that the person has changed since is theirs.
    fn roll_back(&self, changes: &[Change], intent_file: &Path) -> Result<()> {
        let mut made = Vec::new();
        for change in changes.iter().rev() {
            if change.present(&self.workspace)? == change.after {
                made.push(change.reversed());
            }
        }
        self.perform(&made)?;
        apply::remove_if_empty(&self.workspace, self.new_folders.iter().map(String::as_str));
        self.remove(intent_file)
    }

    fn remove(&self, intent_file: &Path) -> Result<()> {
        may_be_killed_here();
        disk::remove_all(&self.staging())?;
        may_be_killed_here();
        disk::remove_all(intent_file)
    }
}
