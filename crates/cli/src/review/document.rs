//! The whole plan as a document, in the person's pager or editor.

use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Error, Result};
use countersign_host::plans::Format;
use countersign_host::{Countersign, Session};
use tempfile::NamedTempFile;

use crate::agent::Agent;
use crate::terminal::{choose, inert, say};
use crate::{files, interrupt};

impl Agent<'_> {
    pub(super) fn page(&mut self) -> Result<()> {
        let text = inert(&markdown(self.core, self.session)?);
        if !open_with(&["PAGER"], "less", scratch_copy(&text)?.path())?.success() {
            say(&format!("{text}\nThe pager failed, so the plan is printed above. Check PAGER."));
        }
        Ok(())
    }

    /// Opens the plan as Markdown in the person's editor, again and again until it reads or they give up.
    pub(super) fn edit(&mut self) -> Result<()> {
        let original = markdown(self.core, self.session)?;
        let mut file = scratch_copy(&original)?;
        loop {
            let status = open_with(&["VISUAL", "EDITOR"], "vi", file.path())?;
            let edited = files::read_start(file.path())?;
            if edited == original.as_bytes() || !status.success() {
                say(if status.success() {
                    "The plan is unchanged. If your editor returned at once, make it wait, as in EDITOR=\"code --wait\"."
                } else {
                    "The editor failed, so the plan is unchanged. Check EDITOR."
                });
                return Ok(());
            }
            let problem = match self.core.read_plan(&edited)? {
                Ok(plan) => self.core.edit(self.session, plan)?.err().map(|refusal| refusal.message),
                Err(message) => Some(message),
            };
            let Some(problem) = problem else { return Ok(()) };
            // From here the file outlives the program, so that leaving loses no edit.
            file.disable_cleanup(true);
            say(&format!("\n{problem}\nYour edits are in {}", file.path().display()));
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
