//! Asking to leave the plan. The agent gives a reason; the change itself is computed, so it cannot hide more.

use std::collections::BTreeMap;

use serde_json::Value;

use super::agent::recorded;
use super::event::Event;
use super::mask::{self, MASK};
use super::{Run, Session, storable};
use crate::Gather as _;
use crate::gate::{Attempt, Key, Miss, Source};
use crate::plan::{Amount, Grant, Limit, Plan, Rule, UrlPrefix};
use crate::text::shorten;
use crate::{Decision, Effect, Reason, Refusal, Role, Time, Verdict};

/// The longest reason that is put before the person.
const MAX_REASON: usize = 1000;

impl Session {
    pub(super) fn amend(&mut self, call: Option<u64>, reason: String, now: Time) -> Result<Decision, Refusal> {
        let run = self.may_ask(&reason)?;
        let not_amendable = |message| Refusal::new(Reason::NotAmendable, message);
        let mut refused = self.state.calls.iter().rev().filter(|(_, record)| record.called.verdict == Verdict::Deny);
        let (&call, record) = refused
            .find(|(id, _)| call.is_none_or(|call| call == **id))
            .ok_or_else(|| not_amendable("An amendment is for a call that was refused. Make the call first."))?;
        if record.allowed.is_some() {
            return Err(not_amendable("The person has already answered for that call."));
        }
        let attempt = Attempt::new(&record.called.call, &self.environment.tools)
            .ok()
            .filter(|_| record.called.reason.is_amendable());
        let plan = attempt
            .and_then(|attempt| self.smallest_change(&attempt, run, now))
            .ok_or_else(|| not_amendable("No amendment can allow that call. Carry on without it, or ask to replan."))?;
        let plan = storable(&plan)?;
        let event = Event::AmendmentAsked { call, reason: mask::text(&reason), revision: plan.revision(), plan };
        let id = Some(self.record(event, now));
        Ok(Decision {
            id,
            ..Decision::new(Verdict::Ask, Reason::ConfirmAmendment, "The amendment is before the person.")
        })
    }

    pub(super) fn replan(&mut self, reason: String, now: Time) -> Result<Decision, Refusal> {
        self.may_ask(&reason)?;
        self.record(Event::ReplanAsked { reason: mask::text(&reason) }, now);
        Ok(recorded("The lease is closed. Propose a new revision; done steps and spent counts carry over."))
    }

    fn may_ask(&self, reason: &str) -> Result<&Run, Refusal> {
        let run = self.lease()?;
        let most = self.environment.policy.max_amendments;
        if self.state.amendments >= most {
            let message = format!("A run may ask {most} times. Finish within the plan, or end the run as failed.");
            return Err(Refusal::new(Reason::AmendmentsUsed, message));
        }
        if reason.trim().is_empty() || reason.chars().count() > MAX_REASON {
            let message = format!("Give a reason of 1 to {MAX_REASON} characters, found {:?}.", shorten(reason, 40));
            return Err(Refusal::new(Reason::Malformed, message));
        }
        Ok(run)
    }

    /// One more call or a higher total, where that is all that lacks. Otherwise a grant for this call alone.
    fn smallest_change(&self, attempt: &Attempt, run: &Run, now: Time) -> Option<Plan> {
        let mut plan = Plan::clone(&run.contract.plan);
        let (miss, at) = self.gate(now, None).best_permit(attempt, run).err()?;
        let permit = run.contract.permits.get(at).filter(|_| matches!(miss, Miss::CallsUsed | Miss::Total(_)));
        if let Some((step, Source::Written(index))) = permit.map(|permit| (permit.step, &permit.source)) {
            let (grant, spent) = (grants_of(&mut plan, step)?.get_mut(*index)?, run.spent(at));
            if !spent.has_room(grant, attempt.is_destructive()) {
                grant.max_calls = Some(spent.calls.saturating_add(1));
            }
            let arguments = grant.args.iter_mut().map(|(name, limit)| (Key::Argument(name), limit));
            let context = grant.context.iter_mut().map(|(name, limit)| (Key::Context(name), limit));
            for (key, limit) in arguments.chain(context) {
                if let Limit::Rule { rule: Rule::Range(range), .. } = limit
                    && let Some(amount) = key.value_in(attempt.call).and_then(Amount::from_json)
                {
                    range.total = range.total.map(|total| total.max(spent.total(&key.tally()).plus(amount)));
                }
            }
        } else {
            grants_of(&mut plan, run.open.iter().copied().find(|step| !run.is_scripted(*step)))?
                .push(grant_for(attempt, run)?);
        }
        Some(plan)
    }
}

fn grants_of(plan: &mut Plan, step: Option<usize>) -> Option<&mut Vec<Grant>> {
    match step {
        Some(step) => Some(&mut plan.steps.get_mut(step)?.allow),
        None => Some(&mut plan.allow),
    }
}

fn grant_for(attempt: &Attempt, run: &Run) -> Option<Grant> {
    let call = attempt.call;
    if attempt.raised && call.context_text("control").is_none() {
        return None;
    }
    // The journal does not hold a masked value, so the person confirms it when it comes.
    let exactly =
        |value: &Value| if value.to_string().contains(MASK) { Limit::Ask } else { Rule::Equals(value.clone()).into() };
    // A prefix, unlike an exact address, also lets the agent read the page that it goes to.
    let address = |value: &Value| {
        let prefix = value
            .as_str()
            .filter(|text| !text.contains(MASK))
            .and_then(|text| UrlPrefix::try_from(text.to_owned()).ok());
        match prefix.filter(|_| attempt.effect != Effect::Destructive) {
            Some(prefix) => Rule::UrlPrefix(prefix).into(),
            None => exactly(value),
        }
    };
    let args = attempt.targets().map(|(name, value)| {
        (name.clone(), if attempt.tool.roles.get(name) == Some(&Role::Url) { address(value) } else { exactly(value) })
    });
    let mut context = BTreeMap::new();
    for (key, value) in call.context.iter().filter(|(_, value)| !value.is_null()) {
        let within_sites = || value.as_str().and_then(crate::plan::web_address).is_some_and(|url| run.reaches(&url));
        match key.as_str() {
            "url" if !within_sites() => context.insert(key.clone(), address(value)),
            "link" if !within_sites() && attempt.web_link().is_some() => context.insert(key.clone(), address(value)),
            "control" | "role" | "fields" => context.insert(key.clone(), exactly(value)),
            _ => None,
        };
    }
    Some(Grant { tool: call.tool.clone(), args: args.gather(), context, max_calls: Some(1) })
}
