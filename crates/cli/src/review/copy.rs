//! Reading a change to the readable copy back as a new revision. Nothing tells who made it, so the person is asked.

use std::path::Path;

use anyhow::{Context, Error, Result};
use countersign_host::controls::Control;
use countersign_host::review::{Phase, View};
use countersign_host::types::{Reason, Refusal};
use countersign_host::{Countersign, Session};

use super::Reviewer;
use super::reviewer::Settled;
use crate::exec_plan::{CopyFile, Found, RECORD_PARTS, ReadableCopy};
use crate::settings::Settings;
use crate::store::{self, Record};
use crate::terminal::{self, choose, say};
use crate::{draw, interrupt, tools};

/// A copy whose plan is not the session's, or whose change cannot be read back.
struct Changed {
    file: CopyFile,
    found: Found,
    view: View,
    copy: ReadableCopy,
}

impl Reviewer<'_> {
    /// `None` if the plan is as it was. Otherwise true once the change is taken, and false when the person leaves.
    pub(super) fn offer_changed_copy(&mut self) -> Result<Option<bool>> {
        while let Some(changed) = changed_copy(self.core, self.session, self.workspace)? {
            let choices = self.present_change(&changed)?;
            let is_passed = |revision: &String| self.passed_revision.as_ref() == Some(revision);
            let choice = match &changed.found {
                Found::Edited { revision, .. } if is_passed(revision) => Some("take"),
                _ if self.passed_revision.is_some() || !terminal::has_person() => Some("later"),
                _ if self.shared.is_none() && self.core.next_due(self.session)?.is_some() => {
                    interrupt::giving_way_to_runs(|| choose(choices))?
                }
                _ => choose(choices)?,
            };
            match choice {
                Some("take") => return self.take(changed).map(|()| Some(true)),
                Some("discard") => self.discard(changed)?,
                Some("again") => {}
                Some("later") => break,
                _ => return Ok(Some(false)),
            }
        }
        Ok(None)
    }

    /// Gives the words for what the person may do with it.
    fn present_change(&mut self, Changed { file, found, view, .. }: &Changed) -> Result<&'static [&'static str]> {
        let Found::Edited { revision, is_behind, record_changed } = found else {
            let why = if let Found::Broken(why) = found { why.as_str() } else { "" };
            say(&format!("\n{} cannot be read back:\n{why}", file.name));
            say("Mend it and type \"again\". \"discard\" writes the copy anew, and keeps this file with the session.");
            return Ok(&["again", "discard", "later", "leave"]);
        };
        let catalogue = store::kept(&store::find(&view.id)?, store::TOOLS)?;
        let tools = self.core.read_tools(catalogue.as_deref().unwrap_or(tools::BUILT_IN))?.map_err(Error::msg)?;
        let edited = self.core.read_plan(file.bytes.as_deref().unwrap_or_default())?.map_err(Error::msg)?;
        let current = self.core.plan(self.session, None)?.context("the session has no plan")?;
        let changes = self.core.diff_lines(edited, current, &tools)?.map_err(Error::msg)?;
        say(&format!("\nThe plan in {} differs from the session's:", file.name));
        terminal::show(&draw::lines(&changes));
        say(&format!("\nIts revision is {revision}. You, an agent or git may have made this change."));
        if *is_behind {
            say("It was made to another revision than the session has now, so it may also undo what came since.");
        }
        if *record_changed {
            say(&format!("A change to {RECORD_PARTS} is not taken. The file will be kept with the session."));
        }
        if terminal::has_person() && self.passed_revision.is_none() {
            say("\"take\" makes it a new revision, which you then review. \"discard\" keeps the plan as it is.");
        }
        Ok(&["take", "discard", "later", "leave"])
    }

    /// The file is rewritten only once the journal has the revision.
    fn take(&mut self, Changed { file, mut copy, .. }: Changed) -> Result<()> {
        let plan = self.core.read_plan(&file.bytes.unwrap_or_default())?.map_err(Error::msg)?;
        self.decide(|core, session| Ok(core.take_copy(session, plan)?))?
            .unwrap_or_else(|refusal| say(&refusal.message));
        if let Some(shared) = &self.shared {
            let view = self.core.view(self.session)?;
            copy.update(self.core, self.session, &view, &shared.folder);
        }
        Ok(())
    }

    fn discard(&mut self, Changed { file, view, mut copy, .. }: Changed) -> Result<()> {
        let record = Record::read(&store::find(&view.id)?)?;
        say(&format!("The changed file is kept in {}", file.set_aside(&record.folder)?.display()));
        copy.write(self.core, self.session, &view, &record, &file)
    }
}

/// Whoever has edited the copy of a proposal does not mean to approve the plan as it was.
pub(super) fn require_unchanged(core: &mut Countersign, session: Session, workspace: &Path) -> Result<Settled> {
    let Some(Changed { file, view, .. }) =
        changed_copy(core, session, workspace)?.filter(|it| it.view.phase == Phase::Proposed)
    else {
        return Ok(Ok(()));
    };
    let message = format!(
        "{} has changed since this plan was written there. Take or discard that change first, with: countersign \
         review {}",
        file.name, view.id
    );
    Ok(Err(Refusal { reason: Reason::NotCurrent, message }))
}

fn changed_copy(core: &mut Countersign, session: Session, workspace: &Path) -> Result<Option<Changed>> {
    let copy = ReadableCopy::new(&Settings::load(workspace).unwrap_or_default());
    if !copy.is_kept() || !core.controls(session)?.contains(&Control::Edit) {
        return Ok(None);
    }
    let view = core.view(session)?;
    // Keeping the copy up reports a file that cannot be used.
    let (Some(card), Ok(file)) = (&view.card, CopyFile::of(&view, workspace)) else { return Ok(None) };
    let found = file.compare(core, &card.revision)?;
    Ok(matches!(found, Found::Edited { .. } | Found::Broken(_)).then_some(Changed { file, found, view, copy }))
}
