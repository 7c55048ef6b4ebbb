//! What a model may ask for. Nothing here approves, resumes or answers for the person.

use serde::{Deserialize, Serialize};

use super::unstored::holds_secret;
use super::{Session, check_size, invalid};
use crate::contract::{Charge, Share, Source};
use crate::gate::{self, Attempt, Ruling};
use crate::observed::ChangedFile;
use crate::plan::{Plan, Question};
use crate::state::{Author, Called, Event, Impact, Phase, RowUpdate, RowValues, Run, RunResult};
use crate::text::shorten;
use crate::{Call, Decision, Enforcement, Reason, Refusal, Role, Time, Verdict, mask};

/// The most questions that may be put at once.
const MAX_QUESTIONS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AgentCommand {
    /// Put a plan before the person, as a new revision.
    Propose(Box<Plan>),
    /// Ask what blocks a plan.
    Ask(Vec<Question>),
    /// End a request that needs no plan.
    Reply(String),
    /// Ask leave for a call, nested or not. The host then reports an allowed call's outcome.
    Call(Call),
    /// Record a call that could not be read, so that it is refused like any other.
    Unreadable {
        tool: String,
        why: String,
    },
    Done {
        step: String,
        note: String,
    },
    /// Go back to a done step. Its counts stay spent, and the steps after it must be done again.
    Reopen {
        step: String,
    },
    /// Ask the person for a refused call: the one with this id, or else the latest.
    Amend {
        call: Option<u64>,
        reason: String,
    },
    /// Give up the lease and plan again.
    Replan {
        reason: String,
    },
    Finish {
        summary: String,
    },
    Fail {
        reason: String,
    },
    /// Keep a fact in the scratchpad. An empty value clears it.
    Note {
        name: String,
        value: String,
    },
    UpdateRows(Vec<RowUpdate>),
    /// Put the values that the plan left open before the person, for all rows at once.
    ProposeValues(Vec<RowValues>),
    /// Wait, as the plan's `resume` schedule allows.
    Suspend,
    /// Say that what a monitor watches for has happened.
    ConditionMet,
}

impl Session {
    pub fn agent(&mut self, command: AgentCommand, now: Time) -> Decision {
        self.prepare_to_act(now);
        if !matches!(command, AgentCommand::Call(_))
            && let Err(refusal) = check_size(&command)
        {
            return refusal.into();
        }
        let answer = match command {
            AgentCommand::Call(call) => Ok(self.call(&self.with_allowed_reach(call, now), None, now)),
            AgentCommand::Unreadable { tool, why } => Ok(self.unreadable(&tool, &why, now)),
            AgentCommand::Propose(plan) => self.propose(&plan, now),
            AgentCommand::Ask(questions) => self.ask(questions, now),
            AgentCommand::Reply(text) => self.reply(text, now),
            AgentCommand::Done { step, note } => self.done(step, &note, now),
            AgentCommand::Reopen { step } => self.reopen(step, now),
            AgentCommand::Amend { call, reason } => self.amend(call, reason, now),
            AgentCommand::Replan { reason } => self.replan(reason, now),
            AgentCommand::Finish { summary } => self.finish(&summary, now),
            AgentCommand::Fail { reason } => self.fail(&reason, now),
            AgentCommand::Note { name, value } => self.note(name, value, now),
            AgentCommand::UpdateRows(rows) => self.update_rows(rows, now),
            AgentCommand::ProposeValues(rows) => self.propose_values(rows, now),
            AgentCommand::Suspend => self.suspend(now),
            AgentCommand::ConditionMet => self.condition_met(now),
        };
        answer.unwrap_or_else(Decision::from)
    }

    /// Decides and records in one move, so that calls made in parallel cannot overspend.
    pub(super) fn call(&mut self, call: &Call, own_grant: Option<usize>, now: Time) -> Decision {
        let Ruling { decision, shares, on_page, changes, repeats, action, refused_files } =
            self.gate(now, own_grant).decide(call);
        let allowed = decision.is_allowed();
        let is_look = decision.reason == Reason::Look;
        let fits = call.check_size().is_ok();
        let call = &*call.without_shown_texts();
        let mut masked = if fits { mask::call(call) } else { name_only(&call.tool) };
        let has_secret = fits && holds_secret(call, &masked);
        masked.context.changed = masked.context.changed.take().map(|changed| changed.for_journal(&refused_files));
        let keep_unmasked = has_secret || (fits && !allowed && masked != *call);
        let mut shares = shares.into_iter();
        let Share { charge, row } = shares.next().unwrap_or_default();
        if row.is_some() || !call.context.record.is_empty() {
            masked.row = row;
        }
        if is_look || decision.reason == Reason::Read {
            *masked.context = masked.context.without_site_values();
        }
        let impact = match allowed {
            true if is_look => Impact::Page,
            true => self.impact(call, changes),
            false => Impact::None,
        };
        let charge = charge.or_else(|| self.strike_off(call, own_grant?));
        let routine = matches!(decision.reason, Reason::Read | Reason::Look | Reason::Granted | Reason::Confirmed);
        let called = Called {
            call: masked,
            verdict: decision.verdict,
            reason: decision.reason,
            message: if routine { String::new() } else { mask::text(&decision.message) },
            // A look may turn out to send, and then come before the person.
            digest: (fits && !has_secret && (!allowed || is_look)).then(|| call.digest(&self.state().opening.id)),
            charge: charge.filter(|_| allowed),
            repeats,
            more: shares.filter(|_| allowed).collect(),
            on_page,
            action: action.filter(|_| allowed),
            impact,
        };
        let id = self.record(Event::Called(Box::new(called)), now);
        if keep_unmasked {
            self.keep_unmasked(id, call);
        }
        Decision { id: Some(id), ..decision }
    }

    /// An exact call is struck off however it passed, so that it is made once.
    fn strike_off(&self, call: &Call, grant_index: usize) -> Option<Charge> {
        let Source::Exact(_) = self.state().run.as_ref()?.contract.grants.get(grant_index)?.source else { return None };
        let destructive = Attempt::new(call, &self.environment).is_ok_and(|attempt| attempt.is_destructive());
        Some(Charge { grant_index, destructive, amounts: Default::default() })
    }

    fn impact(&self, call: &Call, changes: bool) -> Impact {
        let Ok(attempt) = Attempt::new(call, &self.environment) else { return Impact::Workspace };
        // A commit changes nothing that a check has looked at.
        if let Some(changed) = &call.context.changed {
            return if changed.files.iter().all(ChangedFile::is_git_data) { Impact::World } else { Impact::Workspace };
        }
        let checked = self.state().run.as_ref().zip(attempt.bare_command()).map(|(run, command)| {
            let begun = run
                .contract
                .steps_checked_by(command)
                .iter()
                .filter(|step| run.is_done(**step) || run.open.contains(step));
            begun.map(|step| run.contract.step_id(*step).to_owned()).collect::<Vec<_>>()
        });
        match checked {
            Some(steps) if !steps.is_empty() => Impact::Checks(steps),
            _ if !changes => Impact::None,
            // Its files change by a call of their own.
            _ if attempt.tool.is_shell() && self.environment.confines_commands => Impact::World,
            _ if attempt.tool.roles.values().any(|role| *role != Role::Url) => Impact::Workspace,
            _ => Impact::World,
        }
    }

    fn unreadable(&mut self, tool: &str, why: &str, now: Time) -> Decision {
        let logged_only = self.environment.policy.enforcement == Enforcement::Log;
        let verdict = if logged_only { Verdict::Allow } else { Verdict::Deny };
        let message = gate::unreadable(why).message;
        let called = Called {
            call: name_only(tool),
            verdict,
            reason: Reason::Malformed,
            message: mask::text(&message),
            digest: None,
            charge: None,
            repeats: None,
            more: Vec::new(),
            on_page: None,
            action: None,
            impact: if logged_only { Impact::Workspace } else { Impact::None },
        };
        let id = Some(self.record(Event::Called(Box::new(called)), now));
        Decision { id, ..Decision::new(verdict, Reason::Malformed, message) }
    }

    fn propose(&mut self, plan: &Plan, now: Time) -> Result<Decision, Refusal> {
        if self.state().phase() == Phase::Questions {
            return Err(Refusal::new(Reason::OpenQuestions, "Questions are open. Wait for the person's answers."));
        }
        self.require_phase(&[Phase::Planning, Phase::Proposed], "propose a plan")?;
        let mut problems = plan.problems();
        if problems.is_empty() {
            problems = self.obstacles(plan, now);
        }
        if !problems.is_empty() {
            return Err(invalid(&problems));
        }
        self.revise(plan, Author::Model, Vec::new(), now)?;
        Ok(recorded("The plan is before the person. Nothing is approved until they say so."))
    }

    fn ask(&mut self, questions: Vec<Question>, now: Time) -> Result<Decision, Refusal> {
        self.require_phase(&[Phase::Planning], "ask questions")?;
        if !(1..=MAX_QUESTIONS).contains(&questions.len())
            || questions.iter().any(|question| question.text.trim().is_empty())
        {
            return Err(Refusal::new(
                Reason::Malformed,
                format!("Ask 1 to {MAX_QUESTIONS} questions, each with its text."),
            ));
        }
        self.record(Event::Asked { questions }, now);
        Ok(recorded("The questions are before the person."))
    }

    fn reply(&mut self, text: String, now: Time) -> Result<Decision, Refusal> {
        self.require_phase(&[Phase::Planning], "reply")?;
        if self.state().current.is_some() {
            return Err(Refusal::new(
                Reason::WrongPhase,
                "There is a plan to revise. Propose it again, or ask a question.",
            ));
        }
        self.record(Event::Replied { text: mask::text(&text) }, now);
        Ok(recorded("The reply is recorded."))
    }

    fn fail(&mut self, reason: &str, now: Time) -> Result<Decision, Refusal> {
        self.lease()?;
        self.end_run(RunResult::Failed, reason, now);
        Ok(recorded("The run has ended as failed."))
    }

    /// The run, if it may go on right now.
    pub(super) fn lease(&self) -> Result<&Run, Refusal> {
        let phase = self.state().phase();
        self.state().run.as_ref().filter(|_| phase == Phase::Running).ok_or_else(|| gate::not_running(phase))
    }
}

fn name_only(tool: &str) -> Call {
    Call { tool: shorten(tool, 80), ..Call::default() }
}

pub(super) fn recorded(message: impl Into<std::borrow::Cow<'static, str>>) -> Decision {
    Decision::new(Verdict::Allow, Reason::Recorded, message)
}
