//! Making a call that the gate has allowed, and showing it as it happens.

use anyhow::{Context, Result};
use countersign_edits::{FilePatch, Patch};
use countersign_host::commands::{Changed, CommandResult, FileChange};
use countersign_host::driving::{Answer, Ran};
use countersign_host::review::Phase;
use countersign_host::types::{Call, Outcome, Reason, Verdict};

use crate::agent::{Agent, Attendance};
use crate::terminal::{self, OutputLines};
use crate::tools::{self, Ended};
use crate::{changes, draw};

/// How many lines of each end of a command's output the person sees.
const OUTPUT_LINES: usize = 20;
const OUTPUT_LINES_WHILE_PLANNING: usize = 4;

impl Agent<'_> {
    /// Makes the call, and gives the driver its result.
    pub(crate) fn make_call(&mut self, call: &Call) -> Result<()> {
        let (driver, session) = (self.driver, self.session);
        let is_planning = self.core.phase(session)? == Phase::Planning;
        if is_planning {
            for (path, digest) in self.setup.tools.files_named_by(call) {
                self.core.report_file(session, &path, &digest)??;
            }
        }
        let ran = if let Some(changed) = self.core.changes_to_apply(driver)? {
            self.apply(&changed)
        } else if let Some(line) = tools::command_line(call) {
            let Ended { outcome, output, changed, .. } = self.run_command(call, &line, is_planning)?;
            if self.setup.sandbox.is_some() {
                return Ok(self.core.answer_command(driver, session, &CommandResult { outcome, output, changed })?);
            }
            Ran { outcome, output: self.core.mask_output(&output)?, file: None }
        } else {
            let passes = |other: &Call| self.core.decide(session, other).verdict == Verdict::Allow;
            let (ran, diffs) = self.setup.tools.run(call, &self.edits, passes);
            self.progress.set_diffs(&diffs);
            ran
        };
        Ok(self.core.answer(driver, session, &Answer::Ran(ran))?)
    }

    fn run_command(&mut self, call: &Call, line: &str, is_planning: bool) -> Result<Ended> {
        let is_watched = self.attendance != Attendance::Unattended;
        if is_watched {
            terminal::show(&draw::command(line));
        }
        let mut lines = OutputLines::new(if is_planning { OUTPUT_LINES_WHILE_PLANNING } else { OUTPUT_LINES });
        let mut on_output = |text: &str| lines.push(if is_watched { text } else { "" });
        let ended = match &mut self.setup.sandbox {
            Some(sandbox) => {
                let permission = self.core.permission(self.driver)?.context("the gate gave a command no permission")?;
                sandbox.run(line, permission, &self.edits, is_planning, &mut on_output)
            }
            None => {
                let is_read = self.core.decide(self.session, call).reason == Reason::Read;
                self.setup.tools.run_unconfined(line, is_read, &mut on_output)
            }
        };
        lines.finish();
        self.progress.set_result(draw::ending(&ended, is_planning));
        Ok(ended)
    }

    fn apply(&mut self, changed: &Changed) -> Ran {
        let (outcome, output) = match self.try_to_apply(changed) {
            Ok(()) => (Outcome::Succeeded, String::new()),
            // Some files may be changed, until the cause is mended.
            Err(error) if changes::is_unsettled(&self.setup.place.workspace) => {
                (Outcome::Unknown, format!("{error:#}"))
            }
            Err(error) => (Outcome::NotRun, format!("Nothing was applied: {error:#}.")),
        };
        Ran { outcome, output, file: None }
    }

    fn try_to_apply(&mut self, changed: &Changed) -> Result<()> {
        let id = if changed.id.is_empty() {
            let Some(held) = self.edits.hold_patches(&patches(changed)?)? else { return Ok(()) };
            held.id
        } else {
            changed.id.clone()
        };
        self.edits.apply(&id)?;
        self.progress.set_diffs(&self.edits.diff(&id).unwrap_or_default());
        Ok(())
    }
}

fn patches(changed: &Changed) -> Result<Vec<FilePatch>> {
    let mut patches = Vec::new();
    for file in &changed.files {
        let given = file.patch.as_ref().with_context(|| format!("the plan has no patch for {}", file.path))?;
        let patch = Patch { before: given.before.clone(), diff: given.diff.clone() };
        patches.push(FilePatch { path: file.path.clone(), deletes: file.change == FileChange::Deleted, patch });
    }
    Ok(patches)
}
