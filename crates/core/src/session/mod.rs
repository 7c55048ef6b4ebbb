//! The session: a command and the time go in, journal entries come out.

mod agent;
mod amending_files;
mod amendment;
mod approval;
mod commands;
mod controls;
mod corrections;
mod delivery;
mod exact_calls;
mod finishing;
mod hand_over;
mod human;
mod importing;
mod journal;
mod memory;
mod observation;
mod origin;
mod past_runs;
mod recorded_state;
mod replay;
mod routine;
mod steps;
mod timekeeping;
mod unstored;
mod values;
mod whereabouts;

use std::sync::Arc;

use countersign_scope::Scope;
use serde::Serialize;

pub use self::agent::AgentCommand;
pub use self::commands::Permission;
pub use self::controls::{Control, WaitsFor};
pub use self::human::HumanCommand;
pub use self::journal::{JournalHead, verify_journal};
pub use self::observation::Observation;
pub use self::origin::Derived;
use self::recorded_state::RecordedState;
pub use self::replay::Replay;
use self::unstored::UnmaskedCalls;
use crate::gate::Gate;
use crate::plan::Plan;
use crate::state::{Author, Event, Mode, Opening, Outcome, Phase, Remark, State, Turn};
use crate::{Call, Decision, Environment, Problem, Reason, Refusal, Time, json};

/// The largest revision, in its canonical form. An import can outgrow its file.
const MAX_REVISION_BYTES: usize = 4 * Plan::MAX_BYTES;

/// The most that a command other than a call may add to the journal, so that every line can be read back.
const MAX_COMMAND_BYTES: usize = 8 << 20;

/// How many earlier requests a conversation carries along.
const KEPT_TURNS: usize = 20;

/// One request, its plan and its run.
///
/// After every command, the host stores [`Session::take_entries`] before it acts on the answer. If storing fails, it
/// drops the session and opens it again from what was stored.
#[derive(Clone, Debug)]
pub struct Session {
    pub(crate) environment: Environment,
    pub(crate) scope: Scope,
    recorded: RecordedState,
    unmasked: UnmaskedCalls,
    /// It was opened to be looked at, so nothing has yet checked that its approval stands in this host.
    unchecked: bool,
}

/// Why a stored session is being opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restart {
    /// A worker of the same running host was stopped. The lease holds, and pending calls are lost.
    Worker,
    /// Anything else: a new process or browser, a fork, a copy. A run shows as paused.
    Process,
    /// To look at it while something else may be running it. Nothing is recorded on opening.
    Inspect,
}

impl Session {
    pub fn start(opening: Opening, environment: Environment, now: Time) -> Self {
        let mut session = Self::with(RecordedState::default(), environment);
        session.record(Event::Started(opening), now);
        session
    }

    /// Rebuilds a session from its journal, which must verify: see [`verify_journal`].
    pub fn open(
        lines: &[String],
        known: Option<&JournalHead>,
        environment: Environment,
        restart: Restart,
        now: Time,
    ) -> Result<Self, Problem> {
        let mut replay = Replay::new(known.cloned());
        replay.add(lines)?;
        Self::open_replayed(replay, environment, restart, now)
    }

    /// The same, for a journal that was read in parts or from a checkpoint.
    pub fn open_replayed(
        replay: Replay,
        environment: Environment,
        restart: Restart,
        now: Time,
    ) -> Result<Self, Problem> {
        let (state, head) = replay.finish()?;
        let mut session = Self::with(RecordedState::replayed(state, head), environment);
        if restart == Restart::Inspect {
            return Ok(Self { unchecked: true, ..session });
        }
        session.notice_time(now);
        let lost: Vec<u64> =
            session.state().calls.iter().filter(|(_, record)| record.is_pending()).map(|(id, _)| *id).collect();
        for call in lost {
            let summary = "Countersign stopped before the result came.".to_owned();
            let outcome = if session.stayed_in_sandbox(call) { Outcome::NotRun } else { Outcome::Unknown };
            session.record(Event::Ended { call, outcome, summary, delivery: None }, now);
        }
        if restart == Restart::Process && session.state().phase().has_lease() {
            let why = "Countersign was restarted.";
            session.interrupt(Event::Paused { why: why.to_owned() }, why, now);
        }
        session.void_outdated_approval(now);
        session.withdraw_unseen_question(now);
        Ok(session)
    }

    /// A new session that proposes this one's plan afresh. No approval or progress comes with it.
    pub fn clone_as(&self, id: String, now: Time) -> Result<Self, Refusal> {
        let plan = self.plan().ok_or_else(|| Refusal::new(Reason::WrongPhase, "There is no plan to clone yet."))?;
        let mut clone = self.offspring(id, now);
        for (path, digest) in self.state().relied_on.clone() {
            clone.record(Event::FileRead { path, digest }, now);
        }
        // One edit must not turn what a model wrote into the person's own words.
        let all_theirs = self.state().revisions.iter().all(|revision| revision.author == Author::Person);
        clone.revise(plan, if all_theirs { Author::Person } else { Author::Model }, Vec::new(), now)?;
        Ok(clone)
    }

    /// The conversation so far, for the opening of a request that continues it.
    pub fn conversation(&self) -> Vec<Turn> {
        let Opening { id, request, earlier, .. } = &self.state().opening;
        let reply = Some(&self.state().phase_message)
            .filter(|phase_message| !phase_message.is_empty())
            .or(self.plan().map(|plan| &plan.title));
        let turn = Turn { session: id.clone(), request: request.clone(), reply: reply.cloned().unwrap_or_default() };
        earlier.iter().skip((earlier.len() + 1).saturating_sub(KEPT_TURNS)).cloned().chain([turn]).collect()
    }

    /// The model that the approval names.
    pub fn approved_model(&self) -> Option<&str> {
        self.state().approval_in_force()?.1.model.as_deref()
    }

    /// Tells the session that the host has changed. An approval that named what changed is void.
    pub fn set_environment(&mut self, environment: Environment, now: Time) {
        (self.scope, self.environment) = (scope_of(&environment), environment);
        self.void_outdated_approval(now);
    }

    /// What the gate would say now. Nothing is recorded or used up, so the call must not be made on this alone.
    pub fn decide(&self, call: &Call, now: Time) -> Decision {
        self.gate(now, None).decide(call).decision
    }

    /// The journal lines recorded since this was last called.
    #[must_use = "entries must be stored before the host acts on them"]
    pub fn take_entries(&mut self) -> Vec<String> {
        self.recorded.take_unsaved()
    }

    pub fn head(&self) -> &JournalHead {
        self.recorded.head()
    }

    pub fn opening(&self) -> &Opening {
        &self.state().opening
    }

    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// The phase at this time: a proposal goes stale, and a run stalls, without any command.
    pub fn phase(&self, now: Time) -> Phase {
        let (state, policy) = (self.state(), &self.environment.policy);
        match state.phase() {
            Phase::Proposed if now > state.since.plus_seconds(policy.stale_after_seconds) => Phase::Stale,
            Phase::Running if now > state.last_at.plus_seconds(policy.stalled_after_seconds) => Phase::Stalled,
            phase => phase,
        }
    }

    /// Whether nothing will happen until the person acts, other than by their own choice.
    pub fn needs_person(&self, now: Time) -> bool {
        match self.phase(now) {
            _ if self.state().has_stopped_behind_draft() => true,
            Phase::Questions | Phase::Waiting | Phase::Stalled => true,
            Phase::Proposed => self.state().opening.mode != Mode::Plan || self.state().run.is_some(),
            Phase::Paused => !self.state().phase_message.is_empty(),
            _ => false,
        }
    }

    /// The current revision's plan.
    pub fn plan(&self) -> Option<&Plan> {
        self.state().revision().map(|revision| &*revision.plan)
    }

    /// The plan of the revision with this number, counted from 1.
    pub fn plan_at(&self, number: usize) -> Option<&Plan> {
        self.state().revisions.get(number.checked_sub(1)?).map(|revision| &*revision.plan)
    }

    pub fn remarks(&self) -> &[Remark] {
        &self.state().remarks
    }

    /// The files whose digests an approval must bring.
    pub fn relied_on(&self) -> Vec<String> {
        self.state().relied_on.keys().cloned().collect()
    }

    /// Whether two sessions hold the same state, however each came by it.
    pub fn same_state_as(&self, other: &Self) -> bool {
        self.state() == other.state() && self.head() == other.head()
    }

    pub(crate) fn state(&self) -> &State {
        self.recorded.state()
    }

    fn with(recorded: RecordedState, environment: Environment) -> Self {
        let scope = scope_of(&environment);
        Self { environment, scope, recorded, unmasked: UnmaskedCalls::default(), unchecked: false }
    }

    fn offspring(&self, id: String, now: Time) -> Self {
        let parent = &self.state().opening;
        let opening = Opening { id, cloned_from: Some(parent.id.clone()), mode: Mode::Act, ..parent.clone() };
        Self::start(opening, self.environment.clone(), now)
    }

    fn gate(&self, now: Time, own_grant: Option<usize>) -> Gate<'_> {
        Gate {
            environment: &self.environment,
            scope: &self.scope,
            state: self.state(),
            phase: self.phase(now),
            confirmed_digest: self.digest_of_confirmed_call(),
            own_grant,
        }
    }

    /// The only way that state changes. Returns the entry's number.
    fn record(&mut self, event: Event, now: Time) -> u64 {
        self.recorded.record(event, now)
    }

    /// Records what time alone has done, before a command can reset the count.
    fn notice_time(&mut self, now: Time) {
        match self.phase(now) {
            phase if phase == self.state().phase() => {}
            Phase::Stalled => self.interrupt(Event::Stalled, "The run stalled.", now),
            _ => drop(self.record(Event::WentStale { files: Vec::new() }, now)),
        }
    }

    /// What must be settled before anything is done under the lease.
    fn prepare_to_act(&mut self, now: Time) {
        self.notice_time(now);
        if std::mem::take(&mut self.unchecked) {
            self.void_outdated_approval(now);
        }
    }

    fn require_phase(&self, allowed: &[Phase], doing: &str) -> Result<(), Refusal> {
        if allowed.contains(&self.state().phase()) { Ok(()) } else { Err(self.untimely(doing)) }
    }

    fn revise(&mut self, plan: &Plan, author: Author, notes: Vec<String>, now: Time) -> Result<u64, Refusal> {
        if self.state().opening.mode == Mode::Ask {
            return Err(Refusal::new(Reason::WrongPhase, "This request only reads. Answer it, and make no plan."));
        }
        let plan = storable(plan)?;
        Ok(self.record(Event::Proposed { revision: plan.revision(), author, plan, notes }, now))
    }
}

fn scope_of(environment: &Environment) -> Scope {
    Scope::new(environment.workspace.as_deref(), &environment.protected, &environment.policy.read_commands)
}

/// The plan as the journal will read it back, so that what is approved now is what is rebuilt later.
fn storable(plan: &Plan) -> Result<Arc<Plan>, Refusal> {
    let text = json::canonical(&json::encode(plan));
    if text.len() > MAX_REVISION_BYTES {
        return Err(Refusal::new(Reason::InvalidPlan, "The plan is larger than 4 MiB. Split it."));
    }
    let value = json::parse(&text).map_err(|error| Refusal::new(Reason::InvalidPlan, error))?;
    Plan::from_value(value).map(Arc::new).map_err(|problems| invalid(&problems))
}

fn check_size(command: &impl Serialize) -> Result<(), Refusal> {
    match json::size(&json::encode(command), usize::MAX) {
        Some(size) if size <= MAX_COMMAND_BYTES => Ok(()),
        _ => Err(Refusal::new(Reason::Malformed, "A command may hold 8 MiB. Shorten it.")),
    }
}

fn invalid(problems: &[Problem]) -> Refusal {
    Refusal::new(Reason::InvalidPlan, Problem::list(problems))
}
