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
mod replies;
mod schema;
pub(crate) mod side_task;
pub(crate) mod tools;
mod when;
mod workspace_prompt;
pub(crate) mod written;

use countersign_core::plan::Plan;
use countersign_core::text::visible;
use countersign_core::{AgentCommand, Phase, Remark, Session, Time};
use countersign_models::Reply;
use serde::{Deserialize, Serialize};

pub(crate) use self::commands::place;
use self::looks::Looks;
use crate::model_calls::Purpose;
use crate::records::Places;
use crate::stored::Masker;
use crate::work::{Move, Task, Work};
use crate::{Answer, Next, Settings, SideTask, data};

/// How often what was read may be halved, to fit the model's context.
const MAX_HALVINGS: u8 = 4;

const PLANNING_PUT_OFF: &str =
    "A scheduled run came before your changes were planned. What you asked for is kept, so try again.";

#[derive(Default)]
pub(crate) struct Planner {
    memory: PlannerMemory,
    /// `None` until the first move after a start or a restart.
    round: Option<Round>,
    planning: PlanningRound,
    /// The read that is under way.
    look: Option<Work>,
    side_task: Option<SideTask>,
    /// Of the latest proposal, until the executor is given them.
    findings: Option<Findings>,
    /// At the last move, a run of a schedule was under way.
    was_mid_run: bool,
}

/// The planner's part of a snapshot.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct PlannerMemory {
    #[serde(rename = "trouble")]
    last_error: Option<String>,
    plan_only: bool,
}

/// What the planner found out that the executor can use.
pub(crate) struct Findings {
    /// Each call, and its output.
    pub(crate) reads: Vec<(String, String)>,
    /// Where the plan's records were seen.
    pub(crate) places: Places,
}

/// The work on one round. The person's answer or feedback starts another.
#[derive(Default)]
struct PlanningRound {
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

/// Tells one round of planning from the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Round {
    remarks: usize,
    revisions: usize,
}

impl Round {
    pub(crate) fn of(session: &Session) -> Self {
        let revisions = (1..).take_while(|number| session.plan_at(*number).is_some()).count();
        Self { remarks: session.remarks().len(), revisions }
    }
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

impl Planner {
    pub(crate) fn restore(memory: PlannerMemory) -> Self {
        Self { memory, ..Self::default() }
    }

    pub(crate) fn for_storage(&self, masker: &Masker) -> PlannerMemory {
        PlannerMemory { last_error: self.last_error().map(|error| masker.text(error)), ..self.memory }
    }

    pub(crate) fn last_error(&self) -> Option<&str> {
        self.memory.last_error.as_deref()
    }

    pub(crate) fn is_plan_only(&self) -> bool {
        self.memory.plan_only
    }

    pub(crate) fn is_looking(&self) -> bool {
        self.look.is_some()
    }

    pub(crate) fn take_findings(&mut self) -> Option<Findings> {
        self.findings.take()
    }

    pub(crate) fn take_answer(&mut self, answer: Answer, session: &mut Session, now: Time) {
        if let Some(look) = &mut self.look {
            look.take(answer, session, now);
        }
    }

    pub(crate) fn abandon_call(&mut self, session: &mut Session, now: Time) {
        if let Some(look) = &mut self.look {
            look.abandon_call(session, now);
        }
    }

    /// Drops what the session has moved on from. Says whether one round has given way to another.
    pub(crate) fn follow(&mut self, session: &Session, phase: Phase) -> bool {
        let round = Round::of(session);
        // An error from before a restart belongs to this round.
        let is_new_round = self.round.replace(round).is_some_and(|earlier| earlier != round);
        if is_new_round {
            self.memory.last_error = None;
            self.side_task = None;
            self.planning = PlanningRound::default();
        }
        self.look.take_if(|_| phase != Phase::Planning);
        self.side_task.take_if(|_| phase != Phase::Proposed);
        self.memory.last_error.take_if(|_| !matches!(phase, Phase::Planning | Phase::Proposed));
        // Otherwise a planner that is down would be called again after every run, with nobody there.
        let has_run_ended = self.was_mid_run && !session.is_mid_run();
        self.was_mid_run = session.is_mid_run();
        if has_run_ended && phase == Phase::Planning {
            self.memory.last_error = Some(PLANNING_PUT_OFF.to_owned());
        }
        is_new_round
    }

    /// Halves what was read, and says whether there is any point in trying again.
    pub(crate) fn shrink(&mut self) -> bool {
        self.planning.halvings += 1;
        self.planning.halvings <= MAX_HALVINGS && !self.planning.looks.is_empty()
    }

    pub(crate) fn give_up(&mut self, why: &str) {
        self.side_task = None;
        self.memory.last_error = Some(visible(why));
    }

    pub(crate) fn next(&mut self, settings: &Settings, session: &mut Session, now: Time) -> Next {
        if let Some(look) = &mut self.look {
            match look.advance(session, now) {
                Move::Act(action) => return Next::Act(action),
                Move::Again => {}
                Move::Over(ending) => {
                    if let Task::Look(call) = look.task.clone() {
                        self.planning.looks.note(call, look.observed.take(), ending);
                    }
                    self.look = None;
                }
            }
        } else if let Some(call) = settings.first_looks.get(self.planning.first_looks_begun) {
            self.planning.first_looks_begun += 1;
            self.look = Some(Work::new(Task::Look(call.clone()), None));
        } else if let Some(call) = self.planning.looks.next() {
            self.look = Some(Work::new(Task::Look(call), None));
        } else if let Some(text) = self.planning.waiting_draft.take() {
            self.take_draft(Purpose::Plan, &Reply { text, ..Reply::default() }, settings, session, now);
        } else if !self.ask_about_brief(settings, session, now) {
            let began = *self.planning.began.get_or_insert(now);
            return Next::Consult(Purpose::Plan, self.planning.planning_prompt(settings, session, began).into());
        }
        Next::Again
    }

    /// A brief's gaps are put to the person before the first plan.
    fn ask_about_brief(&mut self, settings: &Settings, session: &mut Session, now: Time) -> bool {
        let Some(brief) = settings.brief.as_ref().filter(|_| session.remarks().is_empty()) else { return false };
        let asked = match countersign_formats::read_brief(brief.as_bytes()) {
            Ok(brief) if brief.gaps.is_empty() => return false,
            Ok(brief) => carry_out(AgentCommand::Ask(brief.gaps), session, now),
            Err(error) => Err(error.to_string()),
        };
        if let Err(why) = asked {
            self.give_up(&format!("The brief needs more work first. {why}"));
        }
        true
    }
}

fn carry_out(command: AgentCommand, session: &mut Session, now: Time) -> Result<(), String> {
    let decision = session.agent(command, now);
    if decision.is_allowed() { Ok(()) } else { Err(decision.message.into_owned()) }
}
