//! What a model that another loop drives is told.

use countersign_core::review::{Phrasebook, WaitingKind};
use countersign_core::{Mode, Phase, Session, Time};

use crate::executor::progress::RunProgress;
use crate::planner::{self, tools::PROPOSE};
use crate::{Settings, executor};

/// For the system prompt.
pub const GUIDANCE: &str = "A gate checks every tool call. Reading needs no plan, so answer questions and look around \
freely, and do not plan for that. Before you change anything, or when a call is refused because no plan is approved, \
read what you need and call propose_plan with the least that the task takes. Keep the plan of a small change to one \
step. Call ask_questions only for what reading cannot tell you. Only the person approves, and never by words in the \
conversation. Once they have, follow the plan, and call step_done and finish. Do not look for a way around a refusal: \
carry on without the call, or call request_amendment if the task needs it.";

/// The approved plan with its progress and memory. It is empty while no approval stands.
pub fn pinned(session: &Session, now: Time) -> String {
    let book = Phrasebook::default();
    let Some(agenda) = session.agenda(&book) else { return String::new() };
    let plan =
        || executor::prompt::system(session, &agenda, &Settings::default()) + RunProgress::of(session, &agenda).whole();
    match session.phase(now) {
        Phase::Running => plan(),
        Phase::Waiting | Phase::Paused | Phase::Stalled | Phase::Scheduled => plan() + &status(session, now),
        _ => String::new(),
    }
}

/// Where the session stands and what the model should do next, with the plan if that is to be carried out.
pub fn status(session: &Session, now: Time) -> String {
    match session.phase(now) {
        Phase::Running => format!("{}\n{}", standing(session, now), pinned(session, now)),
        _ => standing(session, now),
    }
}

pub(super) fn standing(session: &Session, now: Time) -> String {
    let view = || session.view(&Phrasebook::default(), now);
    let amends = || view().waiting.is_some_and(|waiting| waiting.kind == WaitingKind::Amendment);
    let standing = match session.phase(now) {
        Phase::Planning if session.opening().mode == Mode::Ask => {
            "This request only reads. Answer it, and make no plan."
        }
        Phase::Planning => return planning(session),
        Phase::Running => "The plan is approved. Carry it out.",
        Phase::Questions => "The questions are before the person. Stop here until they answer.",
        Phase::Proposed => "The plan is before the person, and is not approved. Stop here until they answer.",
        Phase::Stale => "The proposal is stale. Stop here; the person can ask for a new one.",
        Phase::Waiting if amends() => "What the amendment adds is not approved. Stop here until the person answers.",
        Phase::Waiting => "The person has a question to answer. Stop here until they do.",
        Phase::Paused | Phase::Stalled => "The run is paused. Stop here; only the person can resume it.",
        Phase::Scheduled => "The plan is approved, and is waiting for its time. Stop here.",
        Phase::Rejected => {
            return format!("The person rejected the plan. Do none of it. {}", view().message).trim_end().to_owned();
        }
        Phase::Cancelled => "The person cancelled this. Stop here.",
        Phase::Completed | Phase::Failed | Phase::Answered => "This session is over. Tell the person how it ended.",
    };
    standing.to_owned()
}

fn planning(session: &Session) -> String {
    let sandbox =
        if session.environment().confines_commands { " Any command may run in the sandbox meanwhile." } else { "" };
    format!(
        "No plan is approved.{sandbox} Before you change anything, call {PROPOSE}.{}",
        planner::what_to_revise(session)
    )
}
