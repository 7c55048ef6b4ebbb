//! The session of an agent that another program drives. Calls may come from several threads, and while one waits for
//! the person the others go on.

mod person;

use std::path::Path;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use anyhow::{Result, ensure};
use countersign_host::review::Phase;
use countersign_host::sessions::Opening;
use countersign_host::tooling::{Answer, Progress, Ran, Reply};
use countersign_host::types::{Call, Decision, Outcome, Verdict};
use countersign_host::{Countersign, Session, Toolkit};
use serde_json::Value;

use crate::exec_plan::ReadableCopy;
use crate::lock::locked;
use crate::settings::Settings;
use crate::shared_session::SharedSession;
use crate::store::{self, RunLocation};

pub(crate) struct Hosted {
    state: Mutex<HostedState>,
    /// How long a call waits for the person.
    patience: Duration,
}

struct HostedState {
    core: Countersign,
    toolkit: Toolkit,
    shared: SharedSession,
    catalogue: Vec<Value>,
    /// How many calls of the planning tools have begun. The toolkit goes on with the latest only.
    planning_calls: u64,
}

/// The session as one step of work has it.
pub(crate) struct Open<'a> {
    pub(crate) core: &'a mut Countersign,
    pub(crate) session: Session,
    pub(crate) toolkit: Toolkit,
}

/// A call that the gate has allowed, and that awaits its outcome.
#[derive(Clone)]
pub(crate) struct Allowed {
    pub(crate) session_id: String,
    pub(crate) call: u64,
    pub(crate) decision: Decision,
}

pub(crate) struct Refused {
    /// For the model.
    pub(crate) message: String,
    pub(crate) call: Option<u64>,
}

impl Hosted {
    pub(crate) fn start(
        mut core: Countersign,
        place: RunLocation,
        catalogue: Vec<Value>,
        request: &str,
        patience: Duration,
    ) -> Result<Self> {
        let shared = SharedSession::create(&mut core, place, &serde_json::to_vec(&catalogue)?, &Opening::of(request))?;
        Self::with(core, shared, catalogue, patience)
    }

    /// Goes on with a session whose last gate has ended. An approval holds, and calls that were under way are lost.
    pub(crate) fn reopen(mut core: Countersign, folder: &Path, patience: Duration) -> Result<Self> {
        // Opening passes over broken settings, so that a person can still stop a plan.
        Settings::load(&RunLocation::read(folder)?.workspace)?;
        SharedSession::restart(&mut core, folder)?;
        let catalogue = serde_json::from_slice(&store::kept(folder, store::TOOLS)?.unwrap_or_default())?;
        let shared = SharedSession::open(&mut core, folder)?;
        Self::with(core, shared, catalogue, patience)
    }

    fn with(mut core: Countersign, shared: SharedSession, catalogue: Vec<Value>, patience: Duration) -> Result<Self> {
        let toolkit = core.create_toolkit(None)?;
        Ok(Self { state: Mutex::new(HostedState { core, toolkit, shared, catalogue, planning_calls: 0 }), patience })
    }

    pub(crate) fn place(&self) -> RunLocation {
        self.state().shared.place.clone()
    }

    pub(crate) fn session_id(&self) -> Result<String> {
        self.read(|open| Ok(open.core.id(open.session)?))
    }

    pub(crate) fn phase(&self) -> Result<Phase> {
        self.read(|open| Ok(open.core.phase(open.session)?))
    }

    /// For work that records nothing.
    pub(crate) fn read<T>(&self, work: impl FnOnce(Open) -> Result<T>) -> Result<T> {
        let HostedState { core, toolkit, shared, .. } = &mut *self.state();
        let session = shared.latest(core)?;
        work(Open { core, session, toolkit: *toolkit })
    }

    /// What `work` records is on the disk before its result is returned.
    pub(crate) fn change<T>(&self, work: impl FnOnce(Open) -> Result<T>) -> Result<T> {
        let HostedState { core, toolkit, shared, .. } = &mut *self.state();
        shared.change(core, |core, session| work(Open { core, session, toolkit: *toolkit }))
    }

    /// The present session ends if it had no plan, and pauses if it was running.
    pub(crate) fn leave_session(&self) -> Result<()> {
        self.change(|Open { core, session, .. }| {
            // Each is refused in the phases that the other is for.
            let _ = core.reply(session, "");
            Ok(core.pause(session).map(drop)?)
        })
    }

    /// With no `tools`, it has those of the present session.
    pub(crate) fn begin_session(&self, request: &str, tools: Option<Vec<Value>>) -> Result<()> {
        self.leave_session()?;
        let HostedState { core, shared, catalogue, .. } = &mut *self.state();
        let tools = tools.unwrap_or_else(|| catalogue.clone());
        let next =
            SharedSession::create(core, shared.place.clone(), &serde_json::to_vec(&tools)?, &Opening::of(request))?;
        *catalogue = tools;
        std::mem::replace(shared, next).close(core)
    }

    /// Why a new session would refuse this proposal, if it would.
    pub(crate) fn fault_of(&self, propose: &dyn Fn(Open) -> Result<Progress>) -> Result<Option<Reply>> {
        let HostedState { core, shared, catalogue, .. } = &mut *self.state();
        let (session, toolkit) = (shared.scratch(core, &serde_json::to_vec(catalogue)?)?, core.create_toolkit(None)?);
        let progress = propose(Open { core, session, toolkit })?;
        core.release(session)?;
        core.release(toolkit)?;
        Ok(match progress {
            Progress::Reply(reply) => Some(reply),
            _ => None,
        })
    }

    pub(crate) fn has_tool(&self, name: &str) -> bool {
        self.state().catalogue.iter().any(|tool| tool.get("name").is_some_and(|found| found == name))
    }

    /// `tool` is an entry of a catalogue. No approval names it, so none becomes void.
    pub(crate) fn add_tool(&self, tool: Value) -> Result<()> {
        let HostedState { core, shared, catalogue, .. } = &mut *self.state();
        let longer = [catalogue.clone(), vec![tool]].concat();
        shared.set_catalogue(core, &serde_json::to_vec(&longer)?)?;
        *catalogue = longer;
        Ok(())
    }

    /// Asks the gate, and where it asks the person, asks it again once they have allowed the call.
    pub(crate) fn admit(&self, ask: impl Fn(Open) -> Result<Decision>) -> Result<Result<Allowed, Refused>> {
        loop {
            let (session_id, decision) = self.change(|open| Ok((open.core.id(open.session)?, ask(open)?)))?;
            let message = match (decision.verdict, decision.id) {
                (Verdict::Allow, Some(call)) => return Ok(Ok(Allowed { session_id, call, decision })),
                (Verdict::Ask, Some(call)) => {
                    self.wait_for_person()?;
                    match self.read(|open| Ok(open.core.declined(open.session, call)?))? {
                        Some(message) => message,
                        None => continue,
                    }
                }
                _ => format!("Refused: {}", decision.message),
            };
            return Ok(Err(Refused { message: self.with_way_to_answer(message)?, call: decision.id }));
        }
    }

    /// The outcome of a call of an earlier session is dropped, and that session shows it as under way.
    pub(crate) fn report(&self, allowed: &Allowed, outcome: Outcome, output: &str) -> Result<()> {
        self.change(|Open { core, session, .. }| {
            if core.id(session)? == allowed.session_id {
                // It is refused only if the call has been given up as lost.
                let _ = core.report_outcome(session, allowed.call, outcome, output)?;
            }
            Ok(())
        })
    }

    /// Takes a call of a planning tool, which `begin` starts, to its reply. `run_check` is given the check's call and id.
    pub(crate) fn carry_out(
        &self,
        begin: &dyn Fn(Open) -> Result<Progress>,
        run_check: &dyn Fn(&Call, u64) -> Result<Ran>,
    ) -> Result<Reply> {
        let mut number = None;
        let (mut progress, mut latest_call) = self.advance(&mut number, begin)?;
        loop {
            let answer = match progress {
                Progress::Reply(reply) => {
                    self.update_readable_copy()?;
                    return Ok(Reply { text: self.with_way_to_answer(reply.text)?, ..reply });
                }
                Progress::AskPerson => self.wait_for_person().map(|()| Answer::Person)?,
                Progress::RunCheck(call) => Answer::Ran(run_check(&call, latest_call)?),
                Progress::LookAtPage(_) => Answer::Unobservable("This agent has no page.".to_owned()),
            };
            let go_on = |open: Open| Ok(open.core.go_on(open.toolkit, open.session, &answer)?);
            (progress, latest_call) = self.advance(&mut number, &go_on)?;
        }
    }

    /// One move of the planning call with this number, which its first move gives it. Also returns the id of the latest
    /// call, before another thread can add one.
    fn advance(&self, number: &mut Option<u64>, work: &dyn Fn(Open) -> Result<Progress>) -> Result<(Progress, u64)> {
        let HostedState { core, toolkit, shared, planning_calls, .. } = &mut *self.state();
        if number.is_none() {
            *planning_calls += 1;
        }
        ensure!(
            *number.get_or_insert(*planning_calls) == *planning_calls,
            "a later call took the place of this one; make one call of the planning tools at a time"
        );
        shared.change(core, |core, session| {
            let progress = work(Open { core, session, toolkit: *toolkit })?;
            // A check's call is the last entry that the toolkit recorded.
            Ok((progress, core.head(session)?.entries))
        })
    }

    fn update_readable_copy(&self) -> Result<()> {
        let HostedState { core, shared, .. } = &mut *self.state();
        let mut copy = ReadableCopy::new(&Settings::load(&shared.place.workspace)?);
        if copy.is_kept() {
            let session = shared.latest(core)?;
            let view = core.view(session)?;
            copy.update(core, session, &view, &shared.folder);
        }
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, HostedState> {
        locked(&self.state)
    }
}
