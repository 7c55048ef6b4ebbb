//! The whole plan as a document, in the person's pager or editor.

use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Error, Result};
use countersign_host::plans::Format;
use countersign_host::{Countersign, Session};
use countersign_scope::hidden::visible;
use tempfile::NamedTempFile;

use super::Reviewer;
use crate::terminal::{choose, say};
use crate::{files, interrupt};

/// The plan in a file that an editor may still have open.
pub(crate) struct OpenCopy {
    file: NamedTempFile,
    original: String,
    /// Its edits have become a revision.
    is_taken: bool,
}

impl OpenCopy {
    fn is_edited(&self) -> bool {
        files::read_start(self.file.path()).is_ok_and(|now| now != self.original.as_bytes())
    }
}

impl Drop for OpenCopy {
    fn drop(&mut self) {
        let has_unused_edits = !self.is_taken && self.is_edited();
        self.file.disable_cleanup(has_unused_edits);
    }
}

impl Reviewer<'_> {
    pub(super) fn page(&mut self) -> Result<()> {
        let text = visible(&markdown(self.core, self.session)?);
        if !open_with(&["PAGER"], "less", scratch_copy(&text)?.path())?.success() {
            say(&format!("{text}\nThe pager failed, so the plan is printed above. Check PAGER."));
        }
        Ok(())
    }

    /// Opens the plan as Markdown in the person's editor, again and again until it reads or they give up.
    pub(super) fn edit(&mut self) -> Result<()> {
        let original = markdown(self.core, self.session)?;
        let mut copy = match self.open_copy.take() {
            Some(copy) if copy.original == original && copy.file.path().exists() => copy,
            _ => OpenCopy { file: scratch_copy(&original)?, original, is_taken: false },
        };
        let path = copy.file.path().to_owned();
        let mut was_saved_meanwhile = copy.is_edited();
        loop {
            if !std::mem::take(&mut was_saved_meanwhile) && !open_with(&["VISUAL", "EDITOR"], "vi", &path)?.success() {
                say("The editor failed, so the plan is unchanged. Check EDITOR.");
                return Ok(());
            }
            let edited = files::read_start(&path)?;
            if edited == copy.original.as_bytes() {
                say(&format!(
                    "The plan is unchanged. If your editor is still open, save {} and type edit again.\n\
                     To have Countersign wait for an editor that returns at once, set it as in EDITOR=\"code --wait\".",
                    path.display()
                ));
                *self.open_copy = Some(copy);
                return Ok(());
            }
            let problem = match self.core.read_plan(&edited)? {
                Ok(plan) => {
                    self.decide(|core, session| Ok(core.edit(session, plan)?))?.err().map(|refusal| refusal.message)
                }
                Err(message) => Some(message),
            };
            let Some(problem) = problem else {
                copy.is_taken = true;
                return Ok(());
            };
            say(&format!("\n{problem}\nYour edits are in {}", path.display()));
            if choose(&["edit", "back"])? != Some("edit") {
                return Ok(());
            }
        }
    }
}

pub(crate) fn markdown(core: &mut Countersign, session: Session) -> Result<String> {
    let plan = core.plan(session, None)?.context("the session has no plan yet")?;
    Ok(core.write_plan(plan, Format::Markdown)?.map_err(Error::msg)?.text)
}

fn scratch_copy(text: &str) -> Result<NamedTempFile> {
    let mut file = tempfile::Builder::new().prefix("plan-").suffix(".md").tempfile()?;
    file.write_all(text.as_bytes())?;
    Ok(file)
}

/// Runs the program that the first of the variables names. It may hold flags, and the path stays one word.
fn open_with(variables: &[&str], otherwise: &str, file: &Path) -> Result<ExitStatus> {
    let program = variables.iter().find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    let line = format!("{} \"$1\"", program.as_deref().unwrap_or(otherwise));
    // Standard output may be a pipe that carries the result.
    let status = Command::new("sh").args(["-c", &line, "sh"]).arg(file).stdout(std::io::stderr()).status()?;
    interrupt::forget_signal();
    Ok(status)
}
