//! Asking to leave the plan. The agent gives a reason; the change itself is computed, so it cannot hide more.

use std::collections::BTreeMap;

use serde_json::Value;

use super::agent::recorded;
use super::{Session, storable};
use crate::contract::Source;
use crate::gate::{Attempt, Closest, Miss};
use crate::mask::{self, MASK};
use crate::plan::{Grant, Limit, Plan, Rule, Subject, UrlPrefix, web_address};
use crate::state::{Event, Run};
use crate::text::shorten;
use crate::{Decision, Effect, Reason, Refusal, Role, Time, ToolKind, Verdict};

/// The longest reason that is put before the person.
const MAX_REASON: usize = 1000;

impl Session {
    pub(super) fn amend(&mut self, call: Option<u64>, reason: String, now: Time) -> Result<Decision, Refusal> {
        let run = self.may_ask(&reason)?;
        let not_amendable = |message| Refusal::new(Reason::NotAmendable, message);
        let mut refused = self.state().calls.iter().rev().filter(|(_, record)| record.was_stopped());
        let (&call, record) = refused
            .find(|(id, _)| call.is_none_or(|call| call == **id))
            .ok_or_else(|| not_amendable("An amendment is for a call that was refused. Make the call first."))?;
        if record.allowed.is_some() {
            return Err(not_amendable("The person has already answered for that call."));
        }
        let attempt = match Attempt::new(&record.called.call, &self.environment) {
            Ok(attempt) if record.called.reason == Reason::Look => Some(attempt.as_change()),
            Ok(attempt) if record.called.reason.is_amendable() => Some(attempt),
            _ => None,
        };
        let plan = attempt
            .and_then(|attempt| self.smallest_change(&attempt, run, now))
            .ok_or_else(|| not_amendable("No amendment can allow that call. Carry on without it, or ask to replan."))?;
        if self.is_unseen(call) {
            return Err(not_amendable("That call held a secret, which is never stored. Make it again, and then ask."));
        }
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
        if self.state().amendments >= most {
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
        if let Some(changed) = &attempt.call.context.changed {
            return self.with_changed_files(attempt, changed, run, now);
        }
        let mut plan = Plan::clone(&run.contract.plan);
        let gate = self.gate(now, None);
        let Closest { miss, grant_index: at, .. } = gate.best_grants(attempt, run, &|_| true).err()?;
        if let Some(with_files) = self.with_written_files(attempt, run) {
            return Some(with_files);
        }
        let replaced = gate.rows_replaced_by(attempt, run);
        if !replaced.is_empty() {
            for (record, grant_index) in attempt.records.iter().zip(replaced) {
                self.replace_row(written_grant(&mut plan, grant_index, run)?, &attempt.for_record(record), run)?;
            }
            return Some(plan);
        }
        let usage = run.usage(at);
        match written_grant(&mut plan, at, run) {
            Some(grant) if grant.row.is_none() && matches!(miss, Miss::CallsUsed | Miss::Total(_)) => {
                if miss == Miss::CallsUsed || !usage.has_room(grant, attempt.is_destructive()) {
                    grant.max_calls = Some(usage.calls.max(grant.max_calls.unwrap_or(0)).saturating_add(1));
                }
                for (key, limit) in grant.limits_mut() {
                    if let Limit::Rule { rule: Rule::Range(range), .. } = limit
                        && let Some(amount) = attempt.amount(key)
                    {
                        range.total = range.total.map(|total| total.max(usage.total(&key.tally()).plus(amount)));
                    }
                }
            }
            _ => add_to_open_step(&mut plan, self.grant_for(attempt, run)?, run)?,
        }
        Some(plan)
    }

    /// The call takes the row's place, and is not one change more.
    fn replace_row(&self, row: &mut Grant, attempt: &Attempt, run: &Run) -> Option<()> {
        let mut replacement = self.grant_for(attempt, run)?;
        replacement.from = std::mem::take(&mut row.from);
        let labels = replacement.enters.clone().unwrap_or_default();
        replacement.from.retain(|label, _| labels.contains_key(label));
        *row = Grant { row: row.row.take(), also: attempt.call.context.also.clone(), ..replacement };
        Some(())
    }

    /// A grant for this call alone.
    pub(super) fn grant_for(&self, attempt: &Attempt, run: &Run) -> Option<Grant> {
        let mut grant = limited_to(attempt, run)?;
        if let Some(line) = attempt.bare_command().filter(|_| self.environment.confines_commands) {
            (grant.changes, grant.reaches) = (Some(Grant::usual_changes(line)), attempt.call.reaches.clone());
        }
        Some(grant)
    }
}

fn written_grant<'a>(plan: &'a mut Plan, grant_index: usize, run: &Run) -> Option<&'a mut Grant> {
    let indexed = run.contract.grants.get(grant_index)?;
    match indexed.source {
        Source::Written(index) => grants_of(plan, indexed.step)?.get_mut(index),
        Source::Exact(_) | Source::Check(_) => None,
    }
}

pub(super) fn add_to_open_step(plan: &mut Plan, grant: Grant, run: &Run) -> Option<()> {
    grants_of(plan, run.open.iter().copied().find(|step| !run.is_scripted(*step)))?.push(grant);
    Some(())
}

pub(super) fn grants_of(plan: &mut Plan, step: Option<usize>) -> Option<&mut Vec<Grant>> {
    match step {
        Some(step) => Some(&mut plan.steps.get_mut(step)?.allow),
        None => Some(&mut plan.allow),
    }
}

fn limited_to(attempt: &Attempt, run: &Run) -> Option<Grant> {
    let call = attempt.call;
    let navigates = attempt.tool.kind() == Some(ToolKind::Navigate);
    if attempt.observed_destructive && call.context.control.is_none() && !navigates {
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
    let mut args = BTreeMap::new();
    for (name, value) in attempt.targets() {
        let is_address = attempt.tool.roles.get(name) == Some(&Role::Url);
        args.insert(name.clone(), if is_address { address(value) } else { exactly(value) });
    }
    let is_outside = |address: &str| !web_address(address).is_some_and(|url| run.reaches(&url));
    // Where the host says which fields the agent changed, only those are bound, and the site's own may vary.
    let knows_edits = call.context.signs.is_some();
    let mut context = BTreeMap::new();
    for subject in Subject::KNOWN {
        let value = call.context.value(&subject);
        let limit = match subject {
            Subject::Control | Subject::Role => value.as_ref().map(exactly),
            Subject::Fields => value.as_ref().filter(|_| !knows_edits).map(exactly),
            Subject::Link => value.as_ref().filter(|_| attempt.web_link().is_some_and(is_outside)).map(address),
            Subject::Url => value.as_ref().filter(|_| call.context.url.as_deref().is_some_and(is_outside)).map(address),
            Subject::Record if attempt.records.is_empty() || attempt.effect == Effect::Read => None,
            Subject::Record => {
                let names: Vec<_> = attempt.records.iter().map(|record| record.name().to_owned()).collect();
                let is_known = names.iter().all(|name| !name.trim().is_empty() && !name.contains(MASK));
                Some(if is_known { Rule::Named(names).into() } else { Limit::Ask })
            }
            Subject::RecordShows | Subject::Other(_) => None,
        };
        if let Some(limit) = limit {
            context.insert(subject, limit);
        }
    }
    let mut entered = BTreeMap::new();
    for input in attempt.inputs().into_iter().filter(|input| input.edited) {
        entered.insert(input.label.clone(), exactly(&input.value.as_str().into()));
    }
    let enters = (knows_edits && context.contains_key(&Subject::Control)).then_some(entered);
    Some(Grant { tool: call.tool.clone(), args, context, enters, max_calls: Some(1), ..Grant::default() })
}
