//! Carrying out a person's decision, whichever program runs the session.

use std::path::Path;

use anyhow::{Context, Result};
use countersign_host::review::{Phase, View};
use countersign_host::tables::{RowEdit, TableView};
use countersign_host::types::{Reason, Refusal};
use countersign_host::{Countersign, Session};

use super::{OpenCopy, person};
use crate::shared_session::SharedSession;
use crate::terminal::{ask_text, say};
use crate::tools;

pub(super) type Settled = Result<(), Refusal>;

pub(crate) struct Reviewer<'a> {
    pub(super) core: &'a mut Countersign,
    /// As the person saw it. It changes only through [`Self::decide`] and [`Self::record`].
    pub(super) session: Session,
    /// Set if other processes write the session too.
    pub(super) shared: Option<&'a mut SharedSession>,
    pub(super) workspace: &'a Path,
    pub(super) open_copy: &'a mut Option<OpenCopy>,
    /// The revision that a program passed, until it is used.
    pub(super) passed_revision: &'a mut Option<String>,
}

impl Reviewer<'_> {
    /// Gives the session to `command`, unless its plan or its questions are no longer those that the person saw.
    pub(super) fn decide(
        &mut self,
        command: impl FnOnce(&mut Countersign, Session) -> Result<Settled>,
    ) -> Result<Settled> {
        if self.shared.is_none() {
            return self.record(command);
        }
        let seen = subject(self.core.view(self.session)?);
        self.record(|core, session| {
            if subject(core.view(session)?) == seen {
                return command(core, session);
            }
            let message = "The plan changed while you were reading it, so nothing was done.".to_owned();
            Ok(Err(Refusal { reason: Reason::NotCurrent, message }))
        })
    }

    fn record(&mut self, command: impl FnOnce(&mut Countersign, Session) -> Result<Settled>) -> Result<Settled> {
        let Some(shared) = &mut self.shared else { return command(self.core, self.session) };
        shared.change(self.core, |core, session| {
            self.session = session;
            command(core, session)
        })
    }

    /// Acts on a word of the prompt. Returns false when the person leaves.
    pub(super) fn carry_out(&mut self, choice: &str, shown: &TableView) -> Result<bool> {
        let (view, by) = (&shown.view, person(false));
        let question = view.waiting.as_ref().map(|waiting| waiting.question).context("no question is waiting");
        let result = match choice {
            "approve" => self.approve(shown_revision(view)?, &by, &[])?,
            "always" => self.approve_for_later_runs(shown_revision(view)?, &by)?,
            "allow" | "confirm" => self.decide(|core, session| Ok(core.allow(session, question?, &by)?))?,
            "refuse" => self.decide(|core, session| Ok(core.decline(session, question?)?))?,
            "resume" => self.decide(|core, session| Ok(core.resume(session, &by)?))?,
            "retry" => self.decide(|core, session| Ok(core.retry(session, &by)?))?,
            "review" => self.decide(|core, session| Ok(core.review_again(session)?))?,
            "run" => self.decide(|core, session| Ok(core.run_now(session, &by)?))?,
            "pause" => return Ok(self.record(|core, session| Ok(core.pause(session)?))?.is_err()),
            "skip" => self.record(|core, session| Ok(core.stop_run(session)?))?,
            "cancel" => self.record(|core, session| Ok(core.cancel(session)?))?,
            "answer" => return self.answer_questions(&view.questions),
            "edit" => return self.edit().map(|()| true),
            "untick" | "set" => return self.edit_table(choice, shown),
            _ => {
                let prompt = match choice {
                    "changes" => "What should change?".to_owned(),
                    "reject" => "Why?".to_owned(),
                    _ => format!("The id of the step whose check you vouch for ({}):", vouchable(view).join(", ")),
                };
                let Some(text) = ask_text(&prompt)? else { return Ok(false) };
                self.decide(|core, session| {
                    Ok(match choice {
                        "changes" if text.is_empty() && view.phase != Phase::Stale => Ok(()),
                        "changes" => core.ask_for_changes(session, &text)?,
                        "reject" => core.reject(session, &text)?,
                        _ => core.confirm_step(session, &text, &by)?,
                    })
                })?
            }
        };
        result.unwrap_or_else(|refusal| say(&refusal.message));
        Ok(true)
    }

    pub(super) fn approve(&mut self, revision: &str, by: &str, edits: &[RowEdit]) -> Result<Settled> {
        if let Err(refusal) = super::copy::require_unchanged(self.core, self.session, self.workspace)? {
            return Ok(Err(refusal));
        }
        let workspace = self.workspace;
        self.decide(|core, session| {
            let files = present_digests(core, session, workspace)?;
            Ok(core.approve_edited(session, revision, by, &files, edits)?)
        })
    }

    pub(super) fn approve_for_later_runs(&mut self, revision: &str, by: &str) -> Result<Settled> {
        if let Err(refusal) = super::copy::require_unchanged(self.core, self.session, self.workspace)? {
            return Ok(Err(refusal));
        }
        let workspace = self.workspace;
        self.decide(|core, session| {
            let files = present_digests(core, session, workspace)?;
            Ok(core.approve_for_later_runs(session, revision, by, &files, &[])?)
        })
    }

    /// For a program that has passed the revision's hash.
    pub(super) fn approve_passed(&mut self, revision: &str, later_runs: bool) -> Result<Settled> {
        let by = person(true);
        if later_runs { self.approve_for_later_runs(revision, &by) } else { self.approve(revision, &by, &[]) }
    }
}

pub(super) fn present_digests(
    core: &mut Countersign,
    session: Session,
    workspace: &Path,
) -> Result<Vec<(String, String)>> {
    let present = |path: String| Some((path.clone(), tools::digest(&workspace.join(path)).ok()?));
    Ok(core.relied_on(session)?.into_iter().filter_map(present).collect())
}

pub(super) fn shown_revision(view: &View) -> Result<&str> {
    Ok(&view.card.as_ref().context("the session has no plan")?.revision)
}

fn subject(view: View) -> (Option<String>, Vec<String>) {
    (view.card.map(|card| card.revision), view.questions.into_iter().map(|question| question.text).collect())
}

fn vouchable(view: &View) -> Vec<&str> {
    view.card.iter().flat_map(|card| &card.steps).filter(|step| step.vouchable).map(|step| step.id.as_str()).collect()
}
