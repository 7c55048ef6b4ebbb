//! The `sessions` interface.

use std::cell::RefCell;

use countersign_core::observed::Request;
use countersign_core::review::{Layout, Phrasebook, Watcher, describe_journal};
use countersign_core::{self as core, Observation, Session, Usage};

use crate::bindings::countersign::planner::actions::{Acted, Judged, ToolKind};
use crate::bindings::countersign::planner::commands::{Changed, Permission};
use crate::bindings::countersign::planner::controls::{Control, WaitsFor};
use crate::bindings::countersign::planner::review;
use crate::bindings::countersign::planner::tables::{News, TableView};
use crate::bindings::countersign::planner::types::{self, Decision, Refusal};
use crate::bindings::countersign::planner::usage::ModelUse;
use crate::bindings::exports::countersign::planner::plans;
use crate::bindings::exports::countersign::planner::sessions as wit;
use crate::convert::{self, Convert, enums, records};
use crate::plans::hold;
use crate::replays::HeldReplay;
use crate::{Component, actions, new_id, now, tables};

pub(crate) struct HeldSession(pub(crate) RefCell<Session>, RefCell<Watcher>);

enums! {
    wit::Restart => core::Restart { Worker Process Inspect };
    wit::ReviewRule => core::Review { Always WhenChanging Off };
}

records! {
    wit::JournalHead => core::JournalHead { entries hash }
    core::JournalHead => wit::JournalHead { entries hash }
}

pub(crate) fn held(session: Session) -> wit::Session {
    wit::Session::new(HeldSession(RefCell::new(session), RefCell::default()))
}

fn environment(given: wit::Environment, confines_commands: bool) -> Result<core::Environment, String> {
    for command in &given.read_commands {
        countersign_scope::check_words(command)
            .map_err(|objection| format!("the read command {command:?} cannot be used: {objection}"))?;
    }
    let usual = core::Policy::default();
    let policy = core::Policy {
        enforcement: match given.enforcement {
            wit::Enforcement::Enforce => core::Enforcement::Enforce,
            wit::Enforcement::Log => core::Enforcement::Log,
            wit::Enforcement::Only(tools) => core::Enforcement::Only(tools),
        },
        review: given.review.convert(),
        read_commands: given.read_commands,
        stale_after_seconds: given.stale_after_seconds.unwrap_or(usual.stale_after_seconds),
        stalled_after_seconds: given.stalled_after_seconds.unwrap_or(usual.stalled_after_seconds),
        ..usual
    };
    Ok(core::Environment {
        tools: convert::catalogue(given.tools)?,
        workspace: given.workspace,
        model: given.model,
        protected: given.protected,
        confines_commands,
        policy,
    })
}

impl HeldSession {
    fn observe(&self, observation: Observation) -> Result<(), Refusal> {
        self.0.borrow_mut().observe(observation, now()).map_err(Convert::convert)
    }
}

impl wit::Guest for Component {
    type Replay = HeldReplay;
    type Session = HeldSession;

    fn read_journal(entries: Vec<String>, known: Option<wit::JournalHead>) -> Result<Vec<review::JournalLine>, String> {
        let known: Option<core::JournalHead> = known.convert();
        let lines = core::verify_journal(&entries, known.as_ref()).and_then(|_| describe_journal(&entries));
        lines.map(Convert::convert).map_err(|problem| problem.to_string())
    }
}

impl wit::GuestSession for HeldSession {
    fn start(opening: wit::Opening, given: wit::Environment) -> Result<wit::Session, String> {
        Self::start_with(opening, given, false, None)
    }

    fn start_with(
        opening: wit::Opening,
        given: wit::Environment,
        confined: bool,
        earlier: Option<wit::SessionBorrow<'_>>,
    ) -> Result<wit::Session, String> {
        let wit::Opening { id, request, page, mode } = opening;
        let (id, mode) = (id.unwrap_or_else(new_id), mode.convert());
        let earlier = earlier.map(|session| session.get::<Self>().0.borrow().conversation()).unwrap_or_default();
        let opening = core::Opening { id, request, page, mode, earlier, ..Default::default() };
        Ok(held(Session::start(opening, environment(given, confined)?, now())))
    }

    fn open(
        entries: Vec<String>,
        known: Option<wit::JournalHead>,
        given: wit::Environment,
        restart: wit::Restart,
    ) -> Result<wit::Session, String> {
        Self::open_with(entries, known, given, restart, false)
    }

    fn open_with(
        entries: Vec<String>,
        known: Option<wit::JournalHead>,
        given: wit::Environment,
        restart: wit::Restart,
        confined: bool,
    ) -> Result<wit::Session, String> {
        let known: Option<core::JournalHead> = known.convert();
        let session = Session::open(&entries, known.as_ref(), environment(given, confined)?, restart.convert(), now());
        session.map(held).map_err(|problem| problem.to_string())
    }

    fn open_replayed(
        replay: wit::ReplayBorrow<'_>,
        given: wit::Environment,
        restart: wit::Restart,
        confined: bool,
    ) -> Result<wit::Session, String> {
        let replay = replay.get::<HeldReplay>().0.borrow().clone();
        let session = Session::open_replayed(replay, environment(given, confined)?, restart.convert(), now());
        session.map(held).map_err(|problem| problem.to_string())
    }

    fn take_entries(&self) -> Vec<String> {
        self.0.borrow_mut().take_entries()
    }

    fn head(&self) -> wit::JournalHead {
        self.0.borrow().head().clone().convert()
    }

    fn id(&self) -> String {
        self.0.borrow().opening().id.clone()
    }

    fn phase(&self) -> review::Phase {
        self.0.borrow().phase(now()).convert()
    }

    fn view(&self) -> review::View {
        self.0.borrow().view(&Phrasebook::default(), now()).convert()
    }

    fn table_view(&self) -> TableView {
        tables::view(self.0.borrow().view(&Phrasebook::default(), now()))
    }

    fn news(&self, after_call: u64) -> News {
        let (session, book) = (self.0.borrow(), Phrasebook::default());
        tables::news(self.1.borrow_mut().news(&session, after_call, &book), session.schedule_view(&book))
    }

    fn review_text(&self) -> String {
        Layout::plain_text(&self.0.borrow().view(&Phrasebook::default(), now()))
    }

    fn controls(&self) -> Vec<Control> {
        self.0.borrow().controls(now()).convert()
    }

    fn waits_for(&self) -> WaitsFor {
        self.0.borrow().waits_for(now()).convert()
    }

    fn needs_person(&self) -> bool {
        self.0.borrow().needs_person(now())
    }

    fn rows(&self, skip: u32, count: u32) -> Vec<review::Row> {
        self.0.borrow().shown_rows(skip as usize, count as usize).convert()
    }

    fn ledger_csv(&self) -> Option<String> {
        self.0.borrow().ledger_csv()
    }

    fn approved_model(&self) -> Option<String> {
        self.0.borrow().approved_model().map(str::to_owned)
    }

    fn is_repeatable(&self) -> bool {
        self.0.borrow().is_repeatable()
    }

    fn plan(&self, number: Option<u32>) -> Option<plans::Plan> {
        let session = self.0.borrow();
        number.map_or_else(|| session.plan(), |number| session.plan_at(number as usize)).cloned().map(hold)
    }

    fn relied_on(&self) -> Vec<String> {
        self.0.borrow().relied_on()
    }

    fn set_environment(&self, given: wit::Environment) -> Result<(), String> {
        let mut session = self.0.borrow_mut();
        let mut next = environment(given, session.environment().confines_commands)?;
        next.tools = actions::with_kinds(&next.tools, |name| session.environment().tools.get(name)?.kind)?;
        session.set_environment(next, now());
        Ok(())
    }

    fn permission_for(&self, call: u64) -> Option<Permission> {
        self.0.borrow().permission_for(call).convert()
    }

    fn call_in_question(&self) -> Option<types::Call> {
        self.0.borrow().call_in_question().cloned().convert()
    }

    fn changes_in_question(&self) -> Option<Changed> {
        self.0.borrow().call_in_question()?.context.changed.clone().convert()
    }

    fn declare_kinds(&self, kinds: Vec<(String, ToolKind)>) -> Result<(), String> {
        let mut session = self.0.borrow_mut();
        let mut next = session.environment().clone();
        if let Some((name, _)) = kinds.iter().find(|(name, _)| next.tools.get(name).is_none()) {
            return Err(format!("expected a tool of the environment, found {name:?}"));
        }
        let declared = |name: &str| kinds.iter().find(|(tool, _)| tool == name).map(|(_, kind)| kind.convert());
        next.tools = actions::with_kinds(&next.tools, declared)?;
        session.set_environment(next, now());
        Ok(())
    }

    fn decide(&self, call: types::Call) -> Decision {
        match convert::call(call) {
            Ok(call) => self.0.borrow().decide(&call, now()).convert(),
            Err(message) => {
                Decision { verdict: types::Verdict::Deny, reason: types::Reason::Malformed, message, id: None }
            }
        }
    }

    fn report_outcome(&self, call: u64, outcome: types::Outcome, output: String) -> Result<(), Refusal> {
        self.observe(Observation::Outcome { call, outcome: outcome.convert(), output })
    }

    fn is_change(&self, method: String, url: String, body: Option<String>) -> bool {
        core::effect::is_change(&Request { method, url, body }, &self.0.borrow().environment().policy.read_requests)
    }

    fn report_action(&self, call: u64, acted: Acted) -> Result<Judged, Refusal> {
        let traffic = acted.traffic.as_deref().map(actions::traffic).transpose();
        let (outcome, output) = (acted.outcome.convert(), acted.output);
        self.observe(match traffic.map_err(|message| Refusal { reason: types::Reason::Malformed, message })? {
            Some(traffic) => Observation::Acted { call, outcome, output, traffic },
            None => Observation::Outcome { call, outcome, output },
        })?;
        let session = self.0.borrow();
        let outcome = session.outcome_of(call).unwrap_or(core::Outcome::Unknown);
        Ok(Judged { outcome: outcome.convert(), message: session.account_of(call, now()) })
    }

    fn report_page(&self, step: String, url: String, text: String) -> Result<(), Refusal> {
        self.observe(Observation::Page { step, url, text })
    }

    fn report_file(&self, path: String, digest: String) -> Result<(), Refusal> {
        self.observe(Observation::FileRead { path, digest })
    }

    fn report_tokens(&self, role: types::ModelRole, input: u64, output: u64) -> Result<(), Refusal> {
        self.report_model_use(ModelUse { role, requests: 1, input, cached: 0, output })
    }

    fn report_model_use(&self, ModelUse { role, requests, input, cached, output }: ModelUse) -> Result<(), Refusal> {
        self.observe(Observation::Tokens { role: role.convert(), usage: Usage { requests, input, cached, output } })
    }

    fn begin_check(&self, step: String) -> Result<(types::Call, Decision), Refusal> {
        let (call, decision) = self.0.borrow_mut().begin_check(&step, now()).map_err(Convert::convert)?;
        Ok((call.convert(), decision.convert()))
    }

    fn voided_steps(&self) -> Vec<String> {
        self.0.borrow().voided_steps().into_iter().map(str::to_owned).collect()
    }

    fn hand_over(&self, step: String) -> Result<(), Refusal> {
        self.0.borrow_mut().hand_over(&step, now()).map_err(Convert::convert)
    }

    fn interrupt(&self, why: String) -> Result<(), Refusal> {
        self.observe(Observation::Interrupted { why })
    }

    fn next_due(&self) -> Option<i64> {
        self.0.borrow().next_due().convert()
    }

    fn start_due_run(&self) -> bool {
        self.0.borrow_mut().start_due_run(now())
    }

    fn runs_started(&self) -> u32 {
        self.0.borrow().runs_started()
    }

    fn runs_ended(&self) -> u32 {
        self.0.borrow().runs_ended()
    }

    fn approves_one_run(&self) -> bool {
        self.0.borrow().approves_one_run(now())
    }

    fn phase_under_draft(&self) -> Option<review::Phase> {
        self.0.borrow().phase_under_draft().convert()
    }
}
