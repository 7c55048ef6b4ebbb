//! A command in the sandbox: how the host is to run it, and what becomes of its changes.

use countersign_scope::fixed_starts;

use super::Session;
use crate::gate::listed;
use crate::observed::{Changed, Context};
use crate::state::{CallRecord, Outcome, PendingQuestion};
use crate::{Call, Reason, Time, Tool, Verdict, mask};

/// How to run a command that the gate has allowed: see `permission` in `wit/commands.wit`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Permission {
    pub granted: bool,
    pub reaches: Vec<String>,
    pub keeps: Vec<String>,
}

impl Session {
    /// The call that the person is asked to allow.
    pub fn call_in_question(&self) -> Option<&Call> {
        let (_, PendingQuestion::Call(id) | PendingQuestion::Amendment { call: id, .. }) =
            self.state().pending_question.as_ref()?
        else {
            return None;
        };
        self.fullest_call(*id)
    }

    /// `None` unless the call is a command that may run, in a host with a sandbox.
    pub fn permission_for(&self, call: u64) -> Option<Permission> {
        let record = self.state().calls.get(&call).filter(|record| record.is_pending() && self.is_command(record))?;
        if !self.environment.confines_commands {
            return None;
        }
        let own_grants = self.state().grants_used_by(record);
        let run = self.state().run.as_ref().filter(|_| record.in_run);
        let file_grants = run.iter().flat_map(|run| run.live_grants()).map(|(_, indexed)| &indexed.grant);
        let mut keeps = Vec::new();
        for grant in own_grants.iter().copied().chain(file_grants.filter(|grant| grant.is_for_files())) {
            match &grant.changes {
                Some(patterns) => keeps.extend(patterns.iter().flat_map(|pattern| fixed_starts(pattern))),
                None => keeps.push(String::new()),
            }
        }
        let reaches = self.reached_by(record);
        Some(Permission { granted: !own_grants.is_empty() || !reaches.is_empty(), reaches, keeps })
    }

    /// A session that is opened only to be looked at still shows the sandbox that its approval named.
    pub(crate) fn shows_sandbox(&self) -> bool {
        let was_confined = self.state().run.as_ref().is_some_and(|run| run.binding.confined);
        self.environment.confines_commands || (was_confined && self.unchecked)
    }

    /// The call that asks for a command's changes to be applied.
    pub fn call_for_changes(&self, command: u64, changed: Changed) -> Call {
        let made = self.fullest_call(command);
        let context = Context { changed: Some(Changed { command: Some(command), ..changed }), ..Context::default() };
        Call { context: context.into(), reaches: Vec::new(), row: None, ..made.cloned().unwrap_or_default() }
    }

    /// A host with its own loop makes a call again without the hosts that the person has just allowed it to reach.
    pub(super) fn with_allowed_reach(&self, mut call: Call, now: Time) -> Call {
        let allowed = self.state().run.as_ref().and_then(|run| self.fullest_call(run.pass.as_ref()?.call));
        if let Some(allowed) = allowed.filter(|_| call.reaches.is_empty()) {
            call.reaches.clone_from(&allowed.reaches);
            if self.gate(now, None).pass_for(&call).is_none() {
                call.reaches.clear();
            }
        }
        call
    }

    /// What a call gave, as a model may see it. A command can print a secret that no path names, and a page a card.
    pub fn output_for_model(&self, call: u64, output: String) -> String {
        let is_on_a_page = |call: &Call| {
            call.context.url.is_some()
                || self.environment.tools.get(&call.tool).is_some_and(|tool| tool.kind().is_some())
        };
        match self.state().calls.get(&call) {
            Some(record) if self.is_command(record) => mask::output(&output),
            Some(record) if is_on_a_page(&record.called.call) => mask::page(&output),
            _ => output,
        }
    }

    /// A granted command whose changes were not applied, or that failed with none, has done nothing, unless it could reach outside.
    pub(super) fn outcome_of_command(&self, id: u64, record: &CallRecord, reported: Outcome) -> Outcome {
        let judged = self.state().calls.range(id..).map(|(_, later)| later).rfind(|later| later.command() == Some(id));
        let was_dropped = match judged {
            Some(changes) => {
                changes.called.verdict != Verdict::Allow || matches!(changes.outcome, Some((Outcome::NotRun, _)))
            }
            None => reported == Outcome::Failed && self.environment.confines_commands && self.is_command(record),
        };
        let did_nothing =
            was_dropped && !self.state().grants_used_by(record).is_empty() && self.reached_by(record).is_empty();
        if did_nothing { Outcome::NotRun } else { reported }
    }

    /// Whether a command that was cut short is sure to have done nothing.
    pub(super) fn stayed_in_sandbox(&self, id: u64) -> bool {
        let was_confined = self.state().run.as_ref().is_some_and(|run| run.binding.confined);
        let may_be_applied = |later: &CallRecord| later.command() == Some(id) && later.called.verdict == Verdict::Allow;
        was_confined
            && self
                .state()
                .calls
                .get(&id)
                .is_some_and(|record| self.is_command(record) && self.reached_by(record).is_empty())
            && !self.state().calls.range(id..).any(|(_, later)| may_be_applied(later))
    }

    pub(super) fn reached_by(&self, record: &CallRecord) -> Vec<String> {
        match self.state().grants_used_by(record).first() {
            Some(grant) => grant.reaches.clone(),
            None if record.called.reason == Reason::Confirmed => record.called.call.reaches.clone(),
            None => Vec::new(),
        }
    }

    fn is_command(&self, record: &CallRecord) -> bool {
        let call = &record.called.call;
        call.context.changed.is_none() && self.environment.tools.get(&call.tool).is_some_and(Tool::is_shell)
    }
}

impl Changed {
    /// The files, for a model.
    pub fn listed(&self) -> String {
        listed(self)
    }
}
