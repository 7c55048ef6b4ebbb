//! How the calls that the gate let through have ended.

use std::path::PathBuf;

use anyhow::Result;
use countersign_host::types::{Outcome, Reason};
use serde_json::{Map, Value};

use super::calls::is_granted;
use super::conversation::Conversation;
use super::messages::{Answer, Event};
use crate::hosted::Allowed;
use crate::lock::locked;
use crate::tools;

pub(super) struct CallUnderWay {
    id: Option<String>,
    tool: String,
    input: Value,
    allowed: Allowed,
    /// The files that it may write, each with its digest beforehand if it was there.
    files: Vec<(PathBuf, Option<String>)>,
    pub(super) is_of_a_subagent: bool,
}

impl Conversation {
    pub(super) fn await_outcome(
        &self,
        event: &Event,
        changed: &Map<String, Value>,
        allowed: Allowed,
        files: Vec<PathBuf>,
    ) {
        let mut input = event.tool_input.as_object().cloned().unwrap_or_default();
        input.extend(changed.clone());
        let written = files.into_iter().filter(|_| is_granted(&allowed));
        let files = written.map(|path| (path.clone(), tools::digest(&path).ok())).collect();
        locked(&self.calls).push(CallUnderWay {
            id: event.tool_use_id.clone(),
            tool: event.tool_name.clone(),
            input: input.into(),
            allowed,
            files,
            is_of_a_subagent: event.agent_id.is_some(),
        });
    }

    pub(super) fn after_tool(&self, event: &Event) -> Result<Answer> {
        if Some(event.tool_name.as_str()) == self.agent.plan_tool() {
            return self.news().map(Answer::Context);
        }
        self.give_up_on_command(event)?;
        if let Some(call) = self.take_call_of(event) {
            let (outcome, output) = match event.failure() {
                Some(why) if event.is_interrupt => (call.outcome_if_silent(), why),
                Some(why) => (Outcome::Failed, why),
                None => (Outcome::Succeeded, String::new()),
            };
            self.hosted.report(&call.allowed, outcome, &output)?;
        }
        Ok(Answer::Nothing)
    }

    /// The agent never got the answer that allowed this call.
    pub(super) fn take_back(&self, event: &Event) -> Result<()> {
        let why = "The agent had stopped waiting.";
        self.take_call_of(event).map_or(Ok(()), |call| self.hosted.report(&call.allowed, Outcome::NotRun, why))
    }

    fn take_call_of(&self, event: &Event) -> Option<CallUnderWay> {
        let mut calls = locked(&self.calls);
        calls.iter().position(|call| call.is_that_of(event)).map(|at| calls.remove(at))
    }

    pub(super) fn was_granted(&self, event: &Event) -> Result<bool> {
        Ok(self.is_planning_tool(&event.tool_name)?
            || self.is_allowed_command(event)
            || locked(&self.calls).iter().any(|call| call.is_that_of(event) && is_granted(&call.allowed)))
    }

    /// An agent tells nothing of a call that it refused itself or that was cut short, and Codex nothing of a patch that
    /// failed. Commands that are still running are left alone.
    pub(super) fn settle_silent_calls(&self, is_over: impl Fn(&CallUnderWay) -> bool) -> Result<()> {
        let silent: Vec<_> = locked(&self.calls).extract_if(.., |call| is_over(call)).collect();
        let why = format!("{} did not say how it ended.", self.agent.title());
        silent.iter().try_for_each(|call| self.hosted.report(&call.allowed, call.outcome_if_silent(), &why))?;
        self.give_up_on_ended_commands()
    }
}

impl CallUnderWay {
    fn is_that_of(&self, event: &Event) -> bool {
        match (&self.id, &event.tool_use_id) {
            (Some(own), Some(other)) => own == other,
            _ => self.tool == event.tool_name && (self.input == event.tool_input || self.has_patch_of(event)),
        }
    }

    /// Codex trims a patch before it asks about it.
    fn has_patch_of(&self, event: &Event) -> bool {
        let own = self.input.get("command").and_then(Value::as_str).filter(|_| self.tool == "apply_patch");
        own.is_some_and(|patch| Some(patch.trim()) == event.text("command").map(str::trim))
    }

    /// A write shows in its files.
    fn outcome_if_silent(&self) -> Outcome {
        let is_as_before = |(path, before): &(PathBuf, Option<String>)| tools::digest(path).ok() == *before;
        if self.allowed.decision.reason == Reason::Read {
            Outcome::NotRun
        } else if self.files.is_empty() {
            Outcome::Unknown
        } else if self.files.iter().all(is_as_before) {
            Outcome::NotRun
        } else {
            Outcome::Succeeded
        }
    }
}
