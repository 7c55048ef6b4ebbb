//! Work that the person asks for while a plan is under review.

use countersign_core::plan::Plan;
use countersign_core::text::shorten;
use countersign_core::{Observation, Phase, Session, Time};
use countersign_models::{Message, Prompt, Reply};

use super::{Planner, PlanningRound, Round, one_line};
use crate::model_calls::Purpose;
use crate::{Action, Next, Settings, SideTask, data};

const CRITIQUE_TOKENS: u32 = 1_000;
const CRITIQUE_CHARACTERS: usize = 2_000;

const NOT_UNDER_REVIEW: &str = "This needs a plan that is under review, with no open questions.";

const REVIEWER: &str = "You review a plan that an AI agent wants a person to approve. The agent will be able to do what \
the plan's grants allow and nothing else. In at most five short bullet points, most serious first, say where the plan \
allows more than the request needs, misses something that it needs, or could do harm that cannot be undone. If it is \
sound, say so in one line. You only advise: you cannot change or approve it.";

impl Planner {
    pub(crate) fn start(&mut self, side_task: SideTask, session: &Session) -> Result<(), String> {
        // Time can only make a proposal stale, and the next move drops the task if it has.
        if side_task != SideTask::TryAgain && session.phase(Time::default()) != Phase::Proposed {
            return Err(NOT_UNDER_REVIEW.to_owned());
        }
        self.round = Some(Round::of(session));
        self.planning = PlanningRound::default();
        self.memory.last_error = None;
        self.side_task = Some(side_task).filter(|side_task| *side_task != SideTask::TryAgain);
        Ok(())
    }

    pub(crate) fn has_side_task(&self) -> bool {
        self.side_task.is_some()
    }

    pub(crate) fn next_of_side_task(&self, settings: &Settings, session: &Session) -> Next {
        match self.side_task {
            None => Next::Act(Action::AskPerson),
            Some(SideTask::Scope) => {
                Next::Consult(Purpose::Scope, self.planning.scoping_prompt(settings, session).into())
            }
            Some(_) => {
                let CritiquePrompt { system, message, .. } = CritiquePrompt::of(session);
                let messages = vec![Message::User(message)];
                let prompt = Prompt { system, messages, max_tokens: CRITIQUE_TOKENS, ..Prompt::default() };
                Next::Consult(Purpose::Critique, prompt.into())
            }
        }
    }

    pub(crate) fn take_critique(&mut self, reply: &Reply, session: &mut Session, now: Time) {
        let revision = session.plan().map(Plan::revision).unwrap_or_default();
        match report_critique(session, &revision, &reply.text, reply.cut_off, now) {
            Ok(()) => self.side_task = None,
            Err(why) => self.give_up(&why),
        }
    }
}

/// What a reviewer model is asked about the plan under review.
pub struct CritiquePrompt {
    pub revision: String,
    pub system: String,
    pub message: String,
}

impl CritiquePrompt {
    fn of(session: &Session) -> Self {
        let plan = data::marked(&session.plan().map(one_line).unwrap_or_default(), usize::MAX);
        Self {
            revision: session.plan().map(Plan::revision).unwrap_or_default(),
            system: format!("{REVIEWER}\n{}", data::RULE),
            message: format!("Request: {}\nPlan:\n{plan}", session.opening().request),
        }
    }
}

/// For a host that asks the reviewer by itself.
pub fn critique_prompt(session: &Session, now: Time) -> Result<CritiquePrompt, String> {
    if session.phase(now) != Phase::Proposed {
        return Err(NOT_UNDER_REVIEW.to_owned());
    }
    Ok(CritiquePrompt::of(session))
}

/// Records the reviewer's reply as advice on the revision that it was asked about.
pub fn report_critique(
    session: &mut Session,
    revision: &str,
    reply: &str,
    cut_off: bool,
    now: Time,
) -> Result<(), String> {
    if session.plan().is_none_or(|plan| plan.revision() != revision) {
        return Err("The plan has changed since the reviewer was asked. Ask again.".to_owned());
    }
    let advice = countersign_formats::without_reasoning(reply).unwrap_or_default();
    if advice.is_empty() {
        return Err("The reviewer gave no advice. Try again, or choose another model.".to_owned());
    }
    let text = shorten(&advice, CRITIQUE_CHARACTERS) + if cut_off { "… (cut off at the length limit)" } else { "" };
    // Advice is never refused.
    let _ = session.observe(Observation::Critique { revision: revision.to_owned(), text }, now);
    Ok(())
}
