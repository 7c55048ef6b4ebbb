//! From a request to an answer, questions or a proposal.

mod arguments;
mod changes;
mod commands;
mod draft;
mod examples;
mod fetching;
mod grants;
mod looks;
mod memory;
mod page_prompt;
mod prompt;
mod rehearsed;
mod schema;
pub(crate) mod tools;
mod when;
mod workspace_prompt;
pub(crate) mod written;

use countersign_core::plan::Plan;
use countersign_core::text::{shorten, squeeze};
use countersign_core::{AgentCommand, HumanCommand, Mode, Remark, Session, Time};
use countersign_models::Reply;

pub(crate) use self::commands::place;
use self::draft::{PlannerReply, Surroundings};
use self::looks::{Looks, MAX_CALLS_IN_A_TURN};
use crate::consult::Purpose;
use crate::work::{Move, Task, Work};
use crate::{Action, Driver, data};

/// How often the planner may mend a reply.
const MAX_REPAIRS: usize = 2;

/// One round of planning. The person's answer or feedback starts another.
#[derive(Default)]
pub(crate) struct Planning {
    pub(crate) round: Option<Round>,
    first_looks_begun: usize,
    /// When the model was first asked. The prompt gives that time throughout, so that its start stays the same.
    began: Option<Time>,
    looks: Looks,
    /// Each reply since the last look that could not be used, and why.
    repairs: Vec<(String, String)>,
    repairs_used: usize,
    /// A reply that is read again once code has opened its records.
    waiting_draft: Option<String>,
    fetch_rounds: usize,
    /// How often what was read has been halved, to fit the model's context.
    halvings: u8,
}

/// How many remarks and revisions there are.
pub(crate) type Round = (usize, usize);

pub(crate) fn round(session: &Session) -> Option<Round> {
    Some((session.remarks().len(), (1..).take_while(|number| session.plan_at(*number).is_some()).count()))
}

pub(crate) fn one_line(plan: &Plan) -> String {
    serde_json::to_value(plan).map(|value| value.to_string()).unwrap_or_default()
}

pub(crate) fn remark(remark: &Remark) -> String {
    match remark {
        Remark::Answer { question, answer } => format!("Asked {question:?}, the user said: {answer}"),
        Remark::Feedback(feedback) => format!("The user asked for changes: {feedback}"),
        Remark::Stuck(reason) => format!("The agent got stuck: {}", data::marked(reason, usize::MAX)),
    }
}

/// The plan so far and what was said since the request, each on a new line. It is empty in the first round.
pub(crate) fn what_to_revise(session: &Session) -> String {
    let plan = session.plan().map(|plan| {
        let (text, schedule) = (data::marked(&one_line(plan), usize::MAX), when::prompt::how_to_keep(plan));
        format!("\nRevise this plan. Keep the id and the action of each step that stays:\n{text}{schedule}")
    });
    plan.into_iter().chain(session.remarks().iter().map(|found| format!("\n{}", remark(found)))).collect()
}

impl Planning {
    pub(crate) fn of(round: Option<Round>) -> Self {
        Self { round, ..Self::default() }
    }

    pub(crate) fn shrink(&mut self) -> bool {
        self.halvings += 1;
        self.halvings <= 4 && !self.looks.is_empty()
    }
}

impl Driver {
    pub(crate) fn plan(&mut self, session: &mut Session, now: Time) -> Option<Action> {
        if let Some(work) = &mut self.memory.work {
            match work.advance(session, now) {
                Move::Act(action) => return Some(action),
                Move::Again => {}
                Move::Over(ending) => {
                    if let Task::Look(call) = work.task.clone() {
                        self.planning.looks.note(call, work.observed.take(), ending);
                    }
                    self.memory.work = None;
                }
            }
        } else if let Some(call) = self.settings.first_looks.get(self.planning.first_looks_begun) {
            self.planning.first_looks_begun += 1;
            self.memory.work = Some(Work::new(Task::Look(call.clone()), None));
        } else if let Some(call) = self.planning.looks.next() {
            self.memory.work = Some(Work::new(Task::Look(call), None));
        } else if let Some(text) = self.planning.waiting_draft.take() {
            self.take_draft(Purpose::Plan, &Reply { text, ..Reply::default() }, session, now);
        } else if !self.ask_about_brief(session, now) {
            let began = *self.planning.began.get_or_insert(now);
            self.consult(Purpose::Plan, self.planning_prompt(session, began), session, now);
        }
        None
    }

    /// A brief's gaps are put to the person before the first plan.
    fn ask_about_brief(&mut self, session: &mut Session, now: Time) -> bool {
        let Some(brief) = self.settings.brief.as_ref().filter(|_| session.remarks().is_empty()) else { return false };
        let asked = match countersign_formats::read_brief(brief.as_bytes()) {
            Ok(brief) if brief.gaps.is_empty() => return false,
            Ok(brief) => carry_out(AgentCommand::Ask(brief.gaps), session, now),
            Err(error) => Err(error.to_string()),
        };
        if let Err(why) = asked {
            self.give_up(Purpose::Plan, format!("The brief needs more work first. {why}"), session, now);
        }
        true
    }

    pub(crate) fn take_draft(&mut self, purpose: Purpose, reply: &Reply, session: &mut Session, now: Time) {
        // Some servers put the whole answer where the reasoning goes.
        let text = if reply.text.trim().is_empty() { &reply.reasoning } else { &reply.text };
        let result = if reply.cut_off {
            Err("The reply was cut off at the length limit. Write a shorter one.".to_owned())
        } else {
            self.use_draft(purpose, text, session, now)
        };
        match result {
            Ok(()) => self.side_task = None,
            Err(problems) if self.planning.repairs_used < MAX_REPAIRS => {
                self.planning.repairs_used += 1;
                self.planning.repairs.push((shorten(text, 6_000), problems))
            }
            Err(problems) => {
                let why = format!(
                    "The model did not write a usable plan in {} tries, so nothing was run. Try again, reword the request, or \
                     choose a stronger model.\n{}\nIt said: {}",
                    MAX_REPAIRS + 1,
                    shorten(&problems, 1_500),
                    shorten(&squeeze(text), 300)
                );
                self.give_up(purpose, why, session, now);
            }
        }
    }

    fn use_draft(&mut self, purpose: Purpose, text: &str, session: &mut Session, now: Time) -> Result<(), String> {
        let tools = &session.environment().tools;
        let surroundings = Surroundings {
            tools,
            request: &session.opening().request,
            page: session.opening().page.as_deref(),
            attachments: &session.opening().attachments,
            seen: Some(self.planning.looks.seen()),
            sightings: self.planning.looks.sightings(tools),
            rehearsals: self.planning.looks.rehearsals(),
            is_confined: session.environment().confines_commands,
            revised: session.plan(),
            zone: &self.settings.zone,
            now,
        };
        let draft = match session.plan().filter(|_| purpose == Purpose::Scope) {
            Some(plan) => draft::read_scoping(text, plan, &surroundings)?,
            None => draft::read(text, &surroundings)?,
        };
        match draft {
            PlannerReply::Look(_) if !self.planning.looks.has_room() => {
                return Err("You have looked enough. Reply with the plan.".to_owned());
            }
            PlannerReply::Look(calls) if calls.len() > MAX_CALLS_IN_A_TURN => {
                return Err(format!("A look has {MAX_CALLS_IN_A_TURN} calls at most, found {}.", calls.len()));
            }
            PlannerReply::Look(calls) => {
                self.planning.repairs.clear();
                self.planning.looks.ask(calls, tools, self.settings.first_looks.first());
            }
            PlannerReply::Answer(text) => carry_out(AgentCommand::Reply(text), session, now)?,
            PlannerReply::Ask(questions) => carry_out(AgentCommand::Ask(questions), session, now)?,
            PlannerReply::Plan { plan, only } => {
                let places = self.planning.looks.places(&plan, tools);
                let may_fetch = purpose == Purpose::Plan && self.planning.fetch_rounds < fetching::MAX_ROUNDS;
                let read = self.settings.first_looks.first().filter(|_| may_fetch);
                let missing = read.map(|read| fetching::looks(&plan, &surroundings.sightings, &places, read, tools));
                if let Some(calls) = missing.filter(|calls| !calls.is_empty()) {
                    self.planning.looks.fetch(calls);
                    self.planning.fetch_rounds += 1;
                    self.planning.waiting_draft = Some(text.to_owned());
                    return Ok(());
                }
                carry_out(AgentCommand::Propose(plan), session, now)?;
                self.memory.places = places;
                self.memory.plan_only = only || session.opening().mode == Mode::Plan;
                self.memory.findings = self.planning.looks.findings(&session.environment().tools);
                if !only && purpose == Purpose::Plan {
                    // Where no rule of the user's approves it, the person is asked.
                    let _ = session.human(HumanCommand::ApproveByRule, now);
                }
            }
        }
        Ok(())
    }
}

fn carry_out(command: AgentCommand, session: &mut Session, now: Time) -> Result<(), String> {
    let decision = session.agent(command, now);
    if decision.is_allowed() { Ok(()) } else { Err(decision.message.into_owned()) }
}
