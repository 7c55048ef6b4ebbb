//! Keeps up a readable copy of a plan under docs/exec-plans/. One that was changed is left for `review/copy.rs`.

mod decisions;
mod file;

use std::path::Path;

use anyhow::{Context, Error, Result};
use countersign_host::controls::WaitsFor;
use countersign_host::plans::CopyFacts;
use countersign_host::review::{Card, Phase, StepState, View};
use countersign_host::{Countersign, Session};

use self::decisions::DecisionLog;
use self::file::FOLDER;
pub(crate) use self::file::{CopyFile, Found, RECORD_PARTS};
use crate::settings::Settings;
use crate::store::Record;
use crate::terminal::say;

#[derive(Default)]
pub(crate) struct ReadableCopy {
    is_kept: bool,
    /// The phase, the number of revisions and the steps' states, as last written.
    written: Option<(Phase, usize, Vec<StepState>)>,
    log: DecisionLog,
    /// What was last said of a changed file.
    notice: String,
}

impl ReadableCopy {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self { is_kept: settings.readable_copy, ..Self::default() }
    }

    pub(crate) fn is_kept(&self) -> bool {
        self.is_kept
    }

    /// The journal in `folder` is the record, so a copy that cannot be written is only reported.
    pub(crate) fn update(&mut self, core: &mut Countersign, session: Session, view: &View, folder: &Path) {
        let Some(card) = view.card.as_ref().filter(|_| self.is_kept) else { return };
        let state = Some((view.phase, view.revisions.len(), card.steps.iter().map(|step| step.state).collect()));
        if std::mem::replace(&mut self.written, state) != self.written
            && let Err(error) = self.write_unless_changed(core, session, view, card, folder)
        {
            say(&format!("The readable copy in {FOLDER} is not kept up: {error:#}"));
            self.is_kept = false;
        }
    }

    fn write_unless_changed(
        &mut self,
        core: &mut Countersign,
        session: Session,
        view: &View,
        card: &Card,
        folder: &Path,
    ) -> Result<()> {
        let record = Record::read(folder)?;
        let file = CopyFile::of(view, &record.place.workspace)?;
        let name = &file.name;
        // The card of an amendment is not the plan's until it is approved.
        if current_revision(core, session)? != card.revision {
            return Ok(());
        }
        let notice = match file.compare(core, &card.revision)? {
            Found::Unchanged | Found::Taken { record_changed: false } => {
                return self.write(core, session, view, &record, &file);
            }
            found @ (Found::WriteOnly | Found::Taken { record_changed: true }) => {
                let why = match found {
                    Found::WriteOnly => "is rewritten in a form that you can edit",
                    _ => "had changes that are no part of the plan",
                };
                say(&format!("{name} {why}. It is kept as it was in {}", file.set_aside(folder)?.display()));
                return self.write(core, session, view, &record, &file);
            }
            Found::Edited { .. } | Found::Broken(_) => {
                let way_on = match view.phase {
                    _ if core.waits_for(session)? == WaitsFor::Nothing => {
                        format!("This session is over, so to review it as a new plan: countersign run --plan {name}")
                    }
                    Phase::Running | Phase::Waiting => {
                        format!(
                            "The run keeps to the approved plan. To read the change back, pause it, then: countersign review {}",
                            view.id
                        )
                    }
                    _ => format!("To read the change back: countersign review {}", view.id),
                };
                format!("{name} has changed, so it is left as it is. {way_on}")
            }
        };
        if notice != self.notice {
            say(&notice);
            self.notice = notice;
        }
        Ok(())
    }

    /// Replaces `file` as it was found, changed or not.
    pub(crate) fn write(
        &mut self,
        core: &mut Countersign,
        session: Session,
        view: &View,
        record: &Record,
        file: &CopyFile,
    ) -> Result<()> {
        self.log.catch_up(record)?;
        let card = view.card.as_ref().context("there is no plan")?;
        // Between the runs of a schedule, every step lies ahead again.
        let starts_over = view.phase != Phase::Completed
            && view.schedule.as_ref().is_some_and(|found| found.repeats && !found.running);
        let done = card.steps.iter().filter(|step| step.state == StepState::Done && !starts_over);
        let facts = CopyFacts {
            session: view.id.clone(),
            status: status(view).to_owned(),
            created: self.log.created.clone(),
            updated: self.log.updated.clone(),
            brief: record.place.brief.clone(),
            scope: scope(card),
            done: done.map(|step| step.id.clone()).collect(),
            decisions: self.log.decisions.clone(),
        };
        let plan = core.plan(session, None)?.context("there is no plan")?;
        let text = core.write_copy(plan, &facts)?;
        core.release(plan)?;
        file.replace(&text.map_err(Error::msg)?)
    }
}

/// The brief's path as a copy links to it. One outside the workspace has none, since it would name this machine.
pub(crate) fn brief_link(brief: &Path, workspace: &Path) -> Option<String> {
    Some(brief.canonicalize().ok()?.strip_prefix(workspace).ok()?.to_str()?.to_owned())
}

fn current_revision(core: &mut Countersign, session: Session) -> Result<String> {
    let plan = core.plan(session, None)?.context("there is no plan")?;
    let revision = core.revision(plan)?;
    core.release(plan)?;
    Ok(revision)
}

fn scope(card: &Card) -> Vec<String> {
    let sites = card.sites.iter().map(|site| format!("read {site}"));
    let whole_run = card.grants.iter().map(|grant| grant.text.clone());
    let steps = (1..)
        .zip(&card.steps)
        .flat_map(|(number, step)| step.grants.iter().map(move |grant| format!("in block {number}, {}", grant.text)));
    sites.chain(whole_run).chain(steps).collect()
}

fn status(view: &View) -> &'static str {
    match view.phase {
        Phase::Completed => "completed",
        Phase::Rejected | Phase::Cancelled => "abandoned",
        _ if view.approval.is_none() => "draft",
        _ => "active",
    }
}
