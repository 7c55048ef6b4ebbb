//! Work that the person asks for while a plan is under review.

use countersign_core::text::shorten;
use countersign_core::{Observation, Phase, Session, Time};
use countersign_models::{Message, Prompt, Reply};

use crate::consult::Purpose;
use crate::planner::{self, Planning};
use crate::{Action, Driver, Errand, data};

const CRITIQUE_TOKENS: u32 = 1_000;
const CRITIQUE_CHARACTERS: usize = 2_000;

const REVIEWER: &str = "You review a plan that an AI agent wants a person to approve. The agent will be able to do what \
the plan's grants allow and nothing else. In at most five short bullet points, most serious first, say where the plan \
allows more than the request needs, misses something that it needs, or could do harm that cannot be undone. If it is \
sound, say so in one line. You only advise: you cannot change or approve it.";

impl Driver {
    /// Begins an errand. [`Driver::next`] carries it out.
    pub fn start(&mut self, errand: Errand, session: &Session) -> Result<(), String> {
        // Time can only make a proposal stale, and `next` drops the errand if it has.
        if errand != Errand::TryAgain && session.phase(Time::default()) != Phase::Proposed {
            return Err("This needs a plan that is under review, with no open questions.".to_owned());
        }
        self.planning = Planning::of(planner::round(session));
        self.memory.trouble = None;
        self.consultation.take_if(|consultation| consultation.purpose != Purpose::Execute);
        self.errand = Some(errand).filter(|errand| *errand != Errand::TryAgain);
        Ok(())
    }

    pub(crate) fn run_errand(&mut self, session: &mut Session, now: Time) -> Option<Action> {
        if self.errand == Some(Errand::Scope) {
            self.consult(Purpose::Scope, self.scoping_prompt(session), session, now);
        } else {
            let plan = data::marked(&session.plan().map(planner::one_line).unwrap_or_default(), usize::MAX);
            let prompt = Prompt {
                system: format!("{REVIEWER}\n{}", data::RULE),
                messages: vec![Message::User(format!("Request: {}\nPlan:\n{plan}", session.opening().request))],
                max_tokens: CRITIQUE_TOKENS,
                ..Prompt::default()
            };
            self.consult(Purpose::Critique, prompt, session, now);
        }
        None
    }

    pub(crate) fn take_critique(&mut self, reply: &Reply, session: &mut Session, now: Time) {
        let advice = countersign_formats::without_reasoning(&reply.text).unwrap_or_default();
        let Some(plan) = session.plan().filter(|_| !advice.trim().is_empty()) else {
            return self.give_up(
                Purpose::Critique,
                "The reviewer gave no advice. Try again, or choose another model.".to_owned(),
                session,
                now,
            );
        };
        let text = shorten(advice.trim(), CRITIQUE_CHARACTERS)
            + if reply.cut_off { "… (cut off at the length limit)" } else { "" };
        self.errand = None;
        // Advice is never refused.
        let _ = session.observe(Observation::Critique { revision: plan.revision(), text }, now);
    }
}
