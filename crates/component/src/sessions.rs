//! The `sessions`, `agent` and `person` interfaces.

use std::cell::RefCell;

use countersign_core::review::{Phrasebook, describe_journal};
use countersign_core::{self as core, AgentCommand, Call, HumanCommand, Observation, Session};

use crate::bindings::countersign::planner::review;
use crate::bindings::countersign::planner::types::{self, Decision, Refusal};
use crate::bindings::exports::countersign::planner::plans::{self, PlanBorrow};
use crate::bindings::exports::countersign::planner::sessions::{self as wit, SessionBorrow};
use crate::bindings::exports::countersign::planner::{agent, person};
use crate::convert::{self, Convert, enums, records};
use crate::plans::{HeldPlan, hold};
use crate::{Component, new_id, now};

pub(crate) struct HeldSession(pub(crate) RefCell<Session>);

enums! {
    wit::Restart => core::Restart { Worker Process Inspect };
    wit::ReviewRule => core::Review { Always WhenChanging Off };
}

records! {
    wit::JournalHead => core::JournalHead { entries hash }
    core::JournalHead => wit::JournalHead { entries hash }
}

fn held(session: Session) -> wit::Session {
    wit::Session::new(HeldSession(RefCell::new(session)))
}

fn environment(given: wit::Environment) -> Result<core::Environment, String> {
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
        policy,
    })
}

impl HeldSession {
    fn observe(&self, observation: Observation) -> Result<(), Refusal> {
        self.0.borrow_mut().observe(observation, now()).map_err(Convert::convert)
    }
}

impl wit::Guest for Component {
    type Session = HeldSession;

    fn read_journal(entries: Vec<String>, known: Option<wit::JournalHead>) -> Result<Vec<review::JournalLine>, String> {
        let known: Option<core::JournalHead> = known.convert();
        let lines = core::verify_journal(&entries, known.as_ref()).and_then(|_| describe_journal(&entries));
        lines.map(Convert::convert).map_err(|problem| problem.to_string())
    }
}

impl wit::GuestSession for HeldSession {
    fn start(opening: wit::Opening, given: wit::Environment) -> Result<wit::Session, String> {
        let wit::Opening { id, request, page } = opening;
        let opening = core::Opening { id: id.unwrap_or_else(new_id), request, page, ..Default::default() };
        Ok(held(Session::start(opening, environment(given)?, now())))
    }

    fn open(
        entries: Vec<String>,
        known: Option<wit::JournalHead>,
        given: wit::Environment,
        restart: wit::Restart,
    ) -> Result<wit::Session, String> {
        let known: Option<core::JournalHead> = known.convert();
        let session = Session::open(&entries, known.as_ref(), environment(given)?, restart.convert(), now());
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

    fn plan(&self, number: Option<u32>) -> Option<plans::Plan> {
        let session = self.0.borrow();
        number.map_or_else(|| session.plan(), |number| session.plan_at(number as usize)).cloned().map(hold)
    }

    fn relied_on(&self) -> Vec<String> {
        self.0.borrow().relied_on()
    }

    fn set_environment(&self, given: wit::Environment) -> Result<(), String> {
        environment(given).map(|environment| self.0.borrow_mut().set_environment(environment, now()))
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

    fn report_page(&self, step: String, url: String, text: String) -> Result<(), Refusal> {
        self.observe(Observation::Page { step, url, text })
    }

    fn report_file(&self, path: String, digest: String) -> Result<(), Refusal> {
        self.observe(Observation::FileRead { path, digest })
    }

    fn report_tokens(&self, role: types::ModelRole, input: u64, output: u64) -> Result<(), Refusal> {
        self.observe(Observation::Tokens { role: role.convert(), input, output })
    }

    fn begin_check(&self, step: String) -> Result<(types::Call, Decision), Refusal> {
        let (call, decision) = self.0.borrow_mut().begin_check(&step, now()).map_err(Convert::convert)?;
        Ok((call.convert(), decision.convert()))
    }

    fn voided_steps(&self) -> Vec<String> {
        self.0.borrow().voided_steps().into_iter().map(str::to_owned).collect()
    }
}

fn by_agent(session: &SessionBorrow<'_>, command: AgentCommand) -> Decision {
    session.get::<HeldSession>().0.borrow_mut().agent(command, now()).convert()
}

fn call_command(tool: String, call: Result<Call, String>) -> AgentCommand {
    call.map_or_else(|why| AgentCommand::Unreadable { tool, why }, AgentCommand::Call)
}

impl agent::Guest for Component {
    fn call_tool(session: SessionBorrow<'_>, call: types::Call) -> Decision {
        by_agent(&session, call_command(call.tool.clone(), convert::call(call)))
    }

    fn call_json(session: SessionBorrow<'_>, call: String) -> Decision {
        by_agent(&session, call_command(String::new(), Call::from_json(&call)))
    }

    fn propose(session: SessionBorrow<'_>, plan: PlanBorrow<'_>) -> Decision {
        by_agent(&session, AgentCommand::Propose(plan.get::<HeldPlan>().plan.clone().into()))
    }

    fn ask(session: SessionBorrow<'_>, questions: Vec<types::Question>) -> Decision {
        by_agent(&session, AgentCommand::Ask(questions.convert()))
    }

    fn reply(session: SessionBorrow<'_>, text: String) -> Decision {
        by_agent(&session, AgentCommand::Reply(text))
    }

    fn done(session: SessionBorrow<'_>, step: String, note: String) -> Decision {
        by_agent(&session, AgentCommand::Done { step, note })
    }

    fn reopen(session: SessionBorrow<'_>, step: String) -> Decision {
        by_agent(&session, AgentCommand::Reopen { step })
    }

    fn amend(session: SessionBorrow<'_>, call: Option<u64>, reason: String) -> Decision {
        by_agent(&session, AgentCommand::Amend { call, reason })
    }

    fn replan(session: SessionBorrow<'_>, reason: String) -> Decision {
        by_agent(&session, AgentCommand::Replan { reason })
    }

    fn finish(session: SessionBorrow<'_>, summary: String) -> Decision {
        by_agent(&session, AgentCommand::Finish { summary })
    }

    fn fail(session: SessionBorrow<'_>, reason: String) -> Decision {
        by_agent(&session, AgentCommand::Fail { reason })
    }
}

fn by_person(session: &SessionBorrow<'_>, command: HumanCommand) -> Result<(), Refusal> {
    session.get::<HeldSession>().0.borrow_mut().human(command, now()).map_err(Convert::convert)
}

impl person::Guest for Component {
    fn approve(
        session: SessionBorrow<'_>,
        revision: String,
        by: String,
        files: Vec<(String, String)>,
    ) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Approve { revision, by, files: files.into_iter().collect() })
    }

    fn approve_by_rule(session: SessionBorrow<'_>) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::ApproveByRule)
    }

    fn edit(session: SessionBorrow<'_>, plan: PlanBorrow<'_>) -> Result<(), Refusal> {
        let HeldPlan { plan, notes } = plan.get();
        by_person(&session, HumanCommand::Edit { plan: plan.clone().into(), notes: notes.clone() })
    }

    fn ask_for_changes(session: SessionBorrow<'_>, feedback: String) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::AskForChanges { feedback })
    }

    fn answer(session: SessionBorrow<'_>, answers: Vec<String>) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Answer { answers })
    }

    fn reject(session: SessionBorrow<'_>, feedback: String) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Reject { feedback })
    }

    fn cancel(session: SessionBorrow<'_>) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Cancel)
    }

    fn pause(session: SessionBorrow<'_>) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Pause)
    }

    fn resume(session: SessionBorrow<'_>, by: String) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Resume { by })
    }

    fn retry(session: SessionBorrow<'_>, by: String) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Retry { by })
    }

    fn allow(session: SessionBorrow<'_>, question: u64, by: String) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Allow { question, by })
    }

    fn decline(session: SessionBorrow<'_>, question: u64) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::Decline { question })
    }

    fn confirm_step(session: SessionBorrow<'_>, step: String, by: String) -> Result<(), Refusal> {
        by_person(&session, HumanCommand::ConfirmStep { step, by })
    }

    fn clone_session(session: SessionBorrow<'_>) -> Result<wit::Session, Refusal> {
        session.get::<HeldSession>().0.borrow().clone_as(new_id(), now()).map(held).map_err(Convert::convert)
    }
}
