//! What the planner does with its model's reply: look further, answer, ask, propose, or have it mended.

use countersign_core::text::{shorten, squeeze};
use countersign_core::{AgentCommand, HumanCommand, Mode, Session, Time};
use countersign_models::Reply;

use super::draft::{self, PlannerReply, Surroundings};
use super::looks::MAX_CALLS_IN_A_TURN;
use super::{Findings, Planner, carry_out, fetching};
use crate::Settings;
use crate::model_calls::Purpose;

/// How often the model may mend a reply.
const MAX_REPAIRS: usize = 2;

impl Planner {
    pub(crate) fn take_draft(
        &mut self,
        purpose: Purpose,
        reply: &Reply,
        settings: &Settings,
        session: &mut Session,
        now: Time,
    ) {
        // Some servers put the whole answer where the reasoning goes.
        let text = if reply.text.trim().is_empty() { &reply.reasoning } else { &reply.text };
        let result = if reply.cut_off {
            Err("The reply was cut off at the length limit. Write a shorter one.".to_owned())
        } else {
            self.use_draft(purpose, text, settings, session, now)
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
                self.give_up(&why);
            }
        }
    }

    fn use_draft(
        &mut self,
        purpose: Purpose,
        text: &str,
        settings: &Settings,
        session: &mut Session,
        now: Time,
    ) -> Result<(), String> {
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
            zone: &settings.zone,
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
                self.planning.looks.ask(calls, tools, settings.first_looks.first());
            }
            PlannerReply::Answer(text) => carry_out(AgentCommand::Reply(text), session, now)?,
            PlannerReply::Ask(questions) => carry_out(AgentCommand::Ask(questions), session, now)?,
            PlannerReply::Plan { plan, only } => {
                let places = self.planning.looks.places(&plan, tools);
                let may_fetch = purpose == Purpose::Plan && self.planning.fetch_rounds < fetching::MAX_ROUNDS;
                let read = settings.first_looks.first().filter(|_| may_fetch);
                let missing = read.map(|read| fetching::looks(&plan, &surroundings.sightings, &places, read, tools));
                if let Some(calls) = missing.filter(|calls| !calls.is_empty()) {
                    self.planning.looks.fetch(calls);
                    self.planning.fetch_rounds += 1;
                    self.planning.waiting_draft = Some(text.to_owned());
                    return Ok(());
                }
                carry_out(AgentCommand::Propose(plan), session, now)?;
                self.memory.plan_only = only || session.opening().mode == Mode::Plan;
                let reads = self.planning.looks.findings(&session.environment().tools);
                self.findings = Some(Findings { reads, places });
                if !only && purpose == Purpose::Plan {
                    // Where no rule of the user's approves it, the person is asked.
                    let _ = session.human(HumanCommand::ApproveByRule, now);
                }
            }
        }
        Ok(())
    }
}
