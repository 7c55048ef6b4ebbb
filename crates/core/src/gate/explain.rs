//! Refusals that tell the model what it may do instead.

use serde_json::Value;

use super::reads::Reading;
use super::{Attempt, Gate, Key, Miss, Permit, Reason, Refusal};
use crate::plan::{Limit, Rule};
use crate::review::{Phrasebook, Words};
use crate::session::{Phase, Run, mask};
use crate::text::shorten;
use crate::{Effect, json};

/// How many grants a refusal lists.
const LISTED_GRANTS: usize = 4;

pub(crate) fn not_running(phase: Phase) -> Refusal {
    let message = match phase {
        Phase::Planning | Phase::Questions | Phase::Proposed => {
            return Refusal::new(Reason::NotApproved, "No plan is approved yet. Propose one, and wait for the person.");
        }
        Phase::Waiting => return waiting(),
        Phase::Paused | Phase::Stalled => "The run is paused. Stop here; only the person can resume it.",
        Phase::Scheduled => "The plan is waiting for its time. Stop here.",
        Phase::Stale => "The proposal is stale. Stop here; the person can ask for a new one.",
        _ => "This session is over. Stop here; more work needs a new plan.",
    };
    Refusal::new(Reason::NotRunning, message)
}

pub(crate) fn unreadable(why: &str) -> Refusal {
    Refusal::new(Reason::Malformed, format!("The call cannot be read: {}. Write it again.", shorten(why, 500)))
}

pub(super) fn waiting() -> Refusal {
    Refusal::new(Reason::Waiting, "The person has a question to answer first. Until then you may only read.")
}

pub(super) fn not_approved(reading: &Reading) -> Refusal {
    let instead = "Until a plan is approved you may only read the workspace and the user's page. Put this in the plan.";
    match reading {
        Reading::Outside(what) => Refusal::new(Reason::OutsideScope, format!("Not readable: {what}. {instead}")),
        Reading::No(Some(why)) => Refusal::new(Reason::NotApproved, format!("Not a read: {why}. {instead}")),
        Reading::No(None) | Reading::Inside => Refusal::new(Reason::NotApproved, format!("Not a read. {instead}")),
    }
}

pub(super) fn question(reason: Reason) -> &'static str {
    match reason {
        Reason::ConfirmValue => "The plan leaves a value open, so the person confirms it.",
        Reason::ConfirmFields => "This sends values that the plan does not fix, so the person confirms them.",
        Reason::ConfirmRepeat => "The same call was made before and may have had its effect, so the person decides.",
        _ => "There is no plan, so the person confirms each change.",
    }
}

impl Gate<'_> {
    pub(super) fn explain(&self, attempt: &Attempt, reading: &Reading, run: &Run, closest: (Miss, usize)) -> Refusal {
        let book = Phrasebook::default();
        let words = Words::new(&book, &self.environment.tools);
        let (reason, cause) = match (closest, reading) {
            ((Miss::OtherTool, _), Reading::Outside(what)) => (Reason::OutsideScope, format!("Not readable: {what}.")),
            ((miss @ (Miss::Total(_) | Miss::CallsUsed), at), _) => self.cause(attempt, reading, run, miss, at, &words),
            ((miss, at), _) => match self.closed_step_granting(attempt, run) {
                Some(cause) => (Reason::StepNotOpen, cause),
                None => self.cause(attempt, reading, run, miss, at, &words),
            },
        };
        let always_destructive = |permit: &Permit| {
            let tool = self.environment.tools.get(&permit.grant.tool);
            tool.is_some_and(|tool| tool.effect == Effect::Destructive)
        };
        let mut usable = run
            .live_permits()
            .filter(|(at, permit)| run.spent(*at).has_room(&permit.grant, always_destructive(permit)));
        let listed: Vec<_> =
            usable.by_ref().take(LISTED_GRANTS).map(|(_, permit)| shorten(&words.permit(permit), 300)).collect();
        let more = if usable.next().is_some() { "; and more, as the plan says" } else { "" };
        let instead =
            if listed.is_empty() { "only read".to_owned() } else { format!("read, and: {}{more}", listed.join("; ")) };
        Refusal::new(
            reason,
            format!("{cause} For now you may {instead}. If the task needs this call, ask for an amendment."),
        )
    }

    /// Only neighbours of the open steps are searched, so that a refusal costs the same in a plan of any length.
    fn closed_step_granting(&self, attempt: &Attempt, run: &Run) -> Option<String> {
        let around = run.open.first().copied().unwrap_or(run.steps.len());
        let grants = |&step: &usize| {
            run.contract.permits_of(Some(step)).any(|(at, permit)| self.fit(attempt, run, at, permit).is_ok())
        };
        let step = (around.saturating_sub(3)..around + 4).filter(|step| !run.open.contains(step)).find(grants)?;
        let state = if run.is_done(step) {
            "is done; reopen it first"
        } else {
            "is not open until the steps before it are done"
        };
        Some(format!("That belongs to step {:?}, which {state}.", run.contract.step_id(step)))
    }

    fn cause(
        &self,
        attempt: &Attempt,
        reading: &Reading,
        run: &Run,
        miss: Miss,
        at: usize,
        words: &Words,
    ) -> (Reason, String) {
        let call = attempt.call;
        let grant = run.contract.permits.get(at).map(|permit| &permit.grant);
        let limit = |key: Key| grant?.keyed_limits().find(|(found, _)| *found == key).map(|(_, limit)| limit);
        let expected = |key| limit(key).map(|limit| shorten(&words.limit(limit), 300)).unwrap_or_default();
        // The message goes into the journal, where a value cut off from its name could no longer be told for a secret.
        let found = |key: Key| {
            let masked = key.value_in(call).map(|value| match key {
                Key::Argument(name) => mask::argument(call, name, value),
                Key::Context(name) => mask::member(name, value),
            });
            masked.map_or_else(|| "(unnamed)".to_owned(), |value| shorten(&json::canonical(&value), 200))
        };
        match miss {
            Miss::OtherTool => {
                let why = if let Reading::No(Some(why)) = reading {
                    format!(", and it is not a read: {why}")
                } else {
                    String::new()
                };
                (Reason::NoGrant, format!("No open step grants this {} call{why}.", call.tool))
            }
            Miss::Missing(key) => {
                (Reason::MissingValue, format!("Expected {} to be {}, found none.", key.name(), expected(key)))
            }
            Miss::Outside(key) => {
                let objection = match (limit(key).and_then(Limit::rule), key.value_in(call).and_then(Value::as_str)) {
                    (Some(Rule::Command(start)), Some(line)) => self.scope.runs_only(start, line).err(),
                    _ => None,
                };
                let why = objection.map(|objection| format!(": {objection}")).unwrap_or_default();
                (
                    Reason::OutsideLimit,
                    format!("Expected {} to be {}, found {}{why}.", key.name(), expected(key), found(key)),
                )
            }
            Miss::Unnamed(name) => (
                Reason::UnnamedArgument,
                format!("The grant does not name the argument {:?}; leave it out.", shorten(name, 80)),
            ),
            Miss::OutsideSites(address) => {
                (Reason::OutsideSites, format!("{} is outside the plan's sites.", shorten(address, 200)))
            }
            Miss::UnnamedControl => (
                Reason::UnnamedControl,
                format!("The control {} cannot be undone, so a grant must name it.", found(Key::Context("control"))),
            ),
            Miss::Total(key) => {
                let (name, so_far) = (key.name(), run.spent(at).total(&key.tally()));
                (
                    Reason::TotalExceeded,
                    format!("{name} must be {}; {so_far} is used, so {} is too much.", expected(key), found(key)),
                )
            }
            Miss::CallsUsed => (Reason::CallsUsed, format!("The grant for this {} call is used up.", call.tool)),
        }
    }
}
