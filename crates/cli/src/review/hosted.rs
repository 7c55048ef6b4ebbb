//! Reviewing a session that another program carries out. Nothing here runs it, or holds its lock while the person reads.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use countersign_host::Countersign;
use countersign_host::controls::WaitsFor;
use countersign_host::review::{Phase, View, WaitingKind};
use countersign_host::tables::TableView;

use super::{Reviewer, preview};
use crate::arguments::RunOptions;
use crate::runs::Purpose;
use crate::shared_session::SharedSession;
use crate::terminal::{self, choose, print_drawn, say};
use crate::{changes, draw, interrupt, json};

/// These need the terminal's own model.
const NOT_OFFERED: [&str; 4] = ["again", "scope", "critique", "options"];

/// What `review`, `approve`, `resume`, `retry`, `complete` and `run-now` do with such a session.
pub(crate) fn decide(core: &mut Countersign, folder: &Path, options: RunOptions, purpose: Purpose) -> Result<ExitCode> {
    let mut shared = SharedSession::open(core, folder)?;
    let (place, session) = (shared.place.clone(), shared.latest(core)?);
    let (host, view) = (place.host.as_deref().unwrap_or_default(), core.view(session)?);
    let farewell = format!("Nothing is lost. To go on: countersign review {}", view.id);
    interrupt::watch(None, farewell.clone())?;
    let mut reviewer = Reviewer {
        core,
        session,
        shared: Some(&mut shared),
        workspace: &place.workspace,
        open_copy: &mut None,
        passed_revision: &mut { options.approve },
    };
    reviewer.serve(purpose, &view, folder, host)?;

    let session = shared.latest(core)?;
    let (view, waits_for) = (&core.view(session)?, core.waits_for(session)?);
    if options.running.output.json {
        terminal::print_json(&json::session(core, session, view, &place)?)?;
    } else if view.phase == Phase::Completed {
        print_drawn(&draw::outcome(core, session)?)?;
    } else {
        terminal::print(&format!("Session {}: {}", view.id, draw::state(view)))?;
    }
    if waits_for == WaitsFor::Person {
        say(&farewell);
        return Ok(terminal::INCOMPLETE.into());
    }
    if waits_for == WaitsFor::Agent {
        say(&format!("It goes on in {host}. If that has stopped to wait for you, tell it to continue."));
    }
    Ok(ExitCode::SUCCESS)
}

impl Reviewer<'_> {
    fn serve(&mut self, purpose: Purpose, view: &View, folder: &Path, host: &str) -> Result<()> {
        let is_amendment = view.waiting.as_ref().is_some_and(|waiting| waiting.kind == WaitingKind::Amendment);
        let can_be_approved = view.phase == Phase::Proposed || is_amendment;
        let is_paused = matches!(view.phase, Phase::Paused | Phase::Stalled);
        match purpose {
            Purpose::Retry => return self.retry(view),
            Purpose::RunNow => return self.run_now(view),
            Purpose::Complete => return self.complete(view),
            Purpose::Approve { .. } if view.phase == Phase::Stale => {
                bail!("{} Use: countersign review {}", view.message, view.id)
            }
            Purpose::Approve { .. } if !can_be_approved => {
                bail!("there is nothing to approve; `countersign show {}` says where it stands", view.id)
            }
            Purpose::Approve { .. } if is_paused => self.lift_pause(view)?,
            Purpose::Resume if is_paused && self.passed_revision.is_some() => self.lift_pause(view)?,
            Purpose::Approve { .. } | Purpose::Resume => {}
        }
        if can_be_approved && self.passed_revision.is_some() {
            self.offer_changed_copy()?;
        }
        if let Some(revision) = self.passed_revision.take_if(|_| can_be_approved) {
            let approved = self.approve_passed(&revision, purpose == Purpose::Approve { later_runs: true })?;
            return approved.or_else(|refusal| bail!("it was not approved: {}", refusal.message));
        }
        let is_settled = is_paused && self.core.phase(self.session)? == Phase::Running;
        while !is_settled && self.ask_once(folder, host)? && self.core.waits_for(self.session)? == WaitsFor::Person {}
        Ok(())
    }

    /// Shows where the session stands and takes one decision. Returns false when the person leaves, or there is none.
    fn ask_once(&mut self, folder: &Path, host: &str) -> Result<bool> {
        if let Some(is_taken) = self.offer_changed_copy()? {
            return Ok(is_taken);
        }
        let shown = self.core.table_view(self.session)?;
        if shown.view.phase == Phase::Questions && shown.view.card.is_none() {
            return self.answer_questions(&shown.view.questions);
        }
        let mut choices = self.choices(&shown)?;
        choices.retain(|word| !NOT_OFFERED.contains(word));
        if choices == ["leave"] {
            return Ok(false);
        }
        self.present(&shown, folder, host)?;
        self.explain(&choices, &shown.view)?;
        loop {
            match choose(&choices)? {
                None | Some("leave") => return Ok(false),
                Some("view") => self.page()?,
                Some(choice) => return self.carry_out(choice, &shown),
            }
        }
    }

    fn present(&mut self, shown: &TableView, folder: &Path, host: &str) -> Result<()> {
        let question = |core: &mut Countersign| {
            let edits = changes::open(self.workspace, folder)?;
            preview::question(core, self.session, shown, &edits, |_| Vec::new())
        };
        let terms = format!("Workspace {}\nCarried out by {host}", self.workspace.display());
        super::present(self.core, self.session, shown, None, terms, question)
    }
}
