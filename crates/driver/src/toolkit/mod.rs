//! Countersign's own tools and prompts, for a host with its own loop. They are the driver's, and none approves.

mod news;
mod prompt;

use countersign_core::review::Phrasebook;
use countersign_core::text::shorten;
use countersign_core::{
    AgentCommand, Call, Catalogue, Decision, Effect, Mode, Outcome, Phase, Session, Time, Tool, Verdict,
};
use countersign_models::ToolSpec;
use serde_json::{Map, Value};

use self::news::Told;
pub use self::prompt::{GUIDANCE, pinned, status};
use crate::executor::own;
pub use crate::planner::side_task::{CritiquePrompt, critique_prompt, report_critique};
pub use crate::planner::written::guidance as written_plan_guidance;
use crate::planner::{tools as planning, written};
use crate::work::{DECLINED, Move, Work};
use crate::{Action, Answer, Settings, executor};

pub struct Toolkit {
    /// `None` if the host runs no schedules.
    zone: Option<String>,
    /// The call that is under way, with the id of its session.
    pending: Option<(String, Pending)>,
    told: Told,
}

enum Pending {
    /// A plan or questions are before the person.
    Review,
    /// An amendment for the refused call with this id is.
    Amendment(u64),
    /// A step or the run is being reported done, and the host or the person must answer first.
    Work(Box<Work>),
}

/// Where a model's call stands.
#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    Reply(Reply),
    /// Go on with no answer, once the person has had their chance to act.
    AskPerson,
    /// Make this call once, and go on with [`Answer::Ran`].
    RunCheck(Call),
    /// At this time, go on with [`Answer::Page`] or [`Answer::Unobservable`].
    LookAtPage(Time),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    pub text: String,
    pub refused: bool,
    /// The session is over, or waits for the person or a time.
    pub ends_turn: bool,
}

/// A model's call to one of the host's tools, with its row taken out of its arguments.
pub fn read_call(tool: &str, args: &str) -> Result<Call, String> {
    Call::object_from_json("the arguments", args).map(|args| own::call_with_row(tool, args))
}

/// What the model is told of a call that was put to the person, unless they allowed it.
pub fn declined(session: &Session, call: u64, now: Time) -> Option<String> {
    match session.answer_for(call) {
        Some(true) => None,
        Some(false) => Some(DECLINED.to_owned()),
        None => Some(format!("The person has not allowed this call. {}", status(session, now))),
    }
}

impl Toolkit {
    pub fn new(zone: Option<String>) -> Self {
        Self { zone, pending: None, told: Told::default() }
    }

    /// All of Countersign's tools. It is an error for the host to have one of their names.
    pub fn definitions(&self, tools: &Catalogue) -> Result<Vec<ToolSpec>, String> {
        let all = self.own_tools(tools, false);
        match all.iter().find(|own| tools.get(&own.name).is_some()) {
            Some(own) => Err(format!("{:?} is one of Countersign's own tools; give the host's another name", own.name)),
            None => Ok(all),
        }
    }

    /// The host's tools and all of Countersign's. They are the same before and after an approval.
    pub fn tools(&self, session: &Session) -> Vec<ToolSpec> {
        let (tools, is_confined) = (&session.environment().tools, session.environment().confines_commands);
        let is_asked = session.opening().mode == Mode::Ask;
        let spec = |tool: &Tool| executor::prompt::spec(tool, is_confined, !is_asked && tool.effect != Effect::Read);
        let own = if is_asked { Vec::new() } else { self.own_tools(tools, is_confined) };
        tools.iter().map(spec).chain(own).collect()
    }

    fn own_tools(&self, tools: &Catalogue, is_confined: bool) -> Vec<ToolSpec> {
        let schedules = self.zone.is_some();
        let for_planning = planning::definitions(tools, schedules, is_confined);
        for_planning.into_iter().chain(own::all_tools(schedules, is_confined)).collect()
    }

    /// What to add to the conversation before the next request. It is often empty.
    pub fn news(&mut self, session: &Session, now: Time) -> String {
        self.told.news(session, self.zone.as_deref(), now)
    }

    /// The model has lost what it was told, so the next news has all of it.
    pub fn start_conversation(&mut self) {
        self.told = Told::default();
    }

    /// As [`status`], which need not then come again as news.
    fn status(&mut self, session: &Session, now: Time) -> String {
        self.start_conversation();
        self.news(session, now)
    }

    /// The host's tools, and those of Countersign's that are of use now.
    pub fn offered(&self, session: &Session, now: Time) -> Vec<ToolSpec> {
        let tools = &session.environment().tools;
        let own = match session.phase(now) {
            _ if session.opening().mode == Mode::Ask => Vec::new(),
            Phase::Planning | Phase::Proposed => planning::offered(session, self.zone.as_deref(), now).into(),
            Phase::Running | Phase::Waiting => own::tools(session, false),
            _ => Vec::new(),
        };
        executor::prompt::with_rows(tools.iter(), session).chain(own).collect()
    }

    pub fn carry_out(&mut self, session: &mut Session, tool: &str, args: &str, now: Time) -> Progress {
        self.abandon_pending(session, now);
        Call::object_from_json("the arguments", args)
            .and_then(|args| self.begin(session, tool, args, now))
            .unwrap_or_else(|why| reply(format!("Refused: {why}"), true, session, now))
    }

    /// As `propose_plan`, for a plan that the model wrote as text, following [`written_plan_guidance`].
    pub fn propose_written(&mut self, session: &mut Session, text: &str, now: Time) -> Progress {
        self.abandon_pending(session, now);
        let why = match written::plan(text, session, now) {
            Ok(plan) => {
                let decision = session.agent(AgentCommand::Propose(plan.into()), now);
                if decision.is_allowed() {
                    return self.wait(Pending::Review, Progress::AskPerson, session);
                }
                decision.message.into_owned()
            }
            Err(why) => why,
        };
        reply(format!("Refused: {why}"), true, session, now)
    }

    fn abandon_pending(&mut self, session: &mut Session, now: Time) {
        if let Some(Pending::Work(mut earlier)) = self.take_pending(session) {
            earlier.abandon_call(session, now);
        }
    }

    /// No answer means that the person has had their chance to act.
    pub fn go_on(&mut self, session: &mut Session, answer: Option<Answer>, now: Time) -> Progress {
        let running = session.phase(now) == Phase::Running;
        let (text, refused) = match self.take_pending(session) {
            Some(Pending::Work(mut work)) => {
                answer.into_iter().for_each(|answer| work.take(answer, session, now));
                work.abandon_call(session, now);
                if running {
                    return self.advance(*work, session, now);
                }
                (self.status(session, now), true)
            }
            Some(Pending::Amendment(call)) if running && session.answer_for(call) == Some(true) => {
                ("The person allowed it. Make that same call again.".to_owned(), false)
            }
            Some(Pending::Amendment(_)) if running => (DECLINED.to_owned(), true),
            Some(Pending::Amendment(_) | Pending::Review) => (self.status(session, now), false),
            None => (self.status(session, now), true),
        };
        reply(text, refused, session, now)
    }

    fn begin(
        &mut self,
        session: &mut Session,
        tool: &str,
        args: Map<String, Value>,
        now: Time,
    ) -> Result<Progress, String> {
        if let Some(task) = own::task(tool, &args).transpose()? {
            return Ok(self.advance(Work::new(task, None), session, now));
        }
        if let Some(page) = executor::pages::read(tool, &args, session, Settings::default().result_limit()) {
            return Ok(reply(page, false, session, now));
        }
        let (command, pending) = match tool {
            planning::PROPOSE => {
                let plan = planning::expanded(args, session, self.zone.as_deref(), now)?;
                (AgentCommand::Propose(plan.into()), Some(Pending::Review))
            }
            planning::ASK => (planning::questions(args)?, Some(Pending::Review)),
            "request_amendment" => {
                let reaching = own::reaching_call(&args, session);
                if reaching.as_ref().is_some_and(|call| session.decide(call, now).is_allowed()) {
                    return Ok(reply("The plan grants that already. Run it.".to_owned(), false, session, now));
                }
                let refused = reaching.and_then(|call| session.agent(AgentCommand::Call(call), now).id);
                let call = refused.unwrap_or_else(|| last_refused(session, now));
                let reason = own::text(&args, "reason");
                (AgentCommand::Amend { call: Some(call), reason }, Some(Pending::Amendment(call)))
            }
            _ => match own::command(tool, &args, session) {
                Some(AgentCommand::Unreadable { why, .. }) => return Err(why),
                Some(command) => (command, None),
                None => return Err(format!("Countersign has no tool {:?}.", shorten(tool, 80))),
            },
        };
        let suspends = command == AgentCommand::Suspend;
        let Decision { verdict, message, .. } = session.agent(command, now);
        match (verdict, pending) {
            (Verdict::Deny, _) => Err(message.into_owned()),
            (_, Some(pending)) => Ok(self.wait(pending, Progress::AskPerson, session)),
            // The session's own words are for when the wait is over.
            _ if suspends => Ok(reply(self.status(session, now), false, session, now)),
            _ => Ok(reply(message.into_owned(), false, session, now)),
        }
    }

    fn advance(&mut self, mut work: Work, session: &mut Session, now: Time) -> Progress {
        let progress = loop {
            match work.advance(session, now) {
                Move::Again if session.phase(now) == Phase::Waiting => break Progress::AskPerson,
                Move::Again => {}
                Move::Act(Action::RunTool { call, .. }) => break Progress::RunCheck(call),
                Move::Act(Action::WakeAt(time)) => break Progress::LookAtPage(time),
                Move::Act(_) => break Progress::LookAtPage(now),
                Move::Over(ending) => {
                    let text = ending.for_model(Settings::default().result_limit());
                    return reply(text, !ending.succeeded, session, now);
                }
            }
        };
        self.wait(Pending::Work(work.into()), progress, session)
    }

    fn wait(&mut self, pending: Pending, progress: Progress, session: &Session) -> Progress {
        self.pending = Some((session.opening().id.clone(), pending));
        progress
    }

    fn take_pending(&mut self, session: &Session) -> Option<Pending> {
        self.pending.take().filter(|(id, _)| *id == session.opening().id).map(|(_, pending)| pending)
    }
}

fn reply(text: String, refused: bool, session: &Session, now: Time) -> Progress {
    let ends_turn = !matches!(session.phase(now), Phase::Planning | Phase::Running);
    Progress::Reply(Reply { text, refused, ends_turn })
}

/// No call has the id 0, so without one the session says what an amendment is for.
fn last_refused(session: &Session, now: Time) -> u64 {
    let calls = session.view(&Phrasebook::default(), now).activity;
    calls
        .iter()
        .rfind(|call| call.verdict == Verdict::Deny || call.outcome == Some(Outcome::Held))
        .map_or(0, |call| call.id)
}
