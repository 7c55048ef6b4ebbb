//! Routines: the calls of a run that worked, as a plan of exact calls.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Session;
use super::corrections::correct_fills;
use super::steps::open_position;
use crate::contract::Source;
use crate::effect::PageEffect;
use crate::gate::Attempt;
use crate::mask::MASK;
use crate::observed::PageRecord;
use crate::plan::{Element, ExactCall, Grant, Ledger, Memory, Plan, Site, Step, Subject, web_address};
use crate::state::{Author, CallRecord, Event, Impact, Outcome, Phase, RowStatus, Run, RunResult};
use crate::{Call, Effect, Reason, Refusal, Role, Time, ToolKind};

impl Session {
    /// Whether the last run finished, and made a call that a routine could repeat.
    pub fn is_repeatable(&self) -> bool {
        let last = self.state().standing.as_ref().and_then(|standing| {
            standing.results.iter().rfind(|run| run.result != RunResult::Missed).filter(|_| standing.current.is_none())
        });
        let finished = self.state().phase() == Phase::Completed && self.state().standing.is_none()
            || last.is_some_and(|run| matches!(run.result, RunResult::Succeeded | RunResult::Partial));
        finished && self.state().calls.values().any(changed_something)
    }

    /// A new session that proposes the last run as a routine. With `fallback` each step keeps its grants, for the model
    /// to use if the page no longer matches.
    pub fn routine_as(&self, id: String, fallback: bool, now: Time) -> Result<Self, Refusal> {
        let run = self.state().run.as_ref().filter(|_| self.is_repeatable()).ok_or_else(|| {
            Refusal::new(Reason::WrongPhase, "A routine is made from a run that finished, and that changed something.")
        })?;
        let routine = self.routine(run, fallback)?;
        let mut session = self.offspring(id, now);
        session.revise(&routine, Author::Model, Vec::new(), now)?;
        Ok(session)
    }

    /// Gives a step of exact calls to the model, under the step's grants. The calls made so far count against those.
    pub fn hand_over(&mut self, step: &str, now: Time) -> Result<(), Refusal> {
        self.prepare_to_act(now);
        let run = self.lease()?;
        let at = open_position(run, step)?;
        let grants =
            || run.contract.grants_of(Some(at)).filter(|(_, indexed)| matches!(indexed.source, Source::Written(_)));
        if !run.is_scripted(at)
            || grants().next().is_none()
            || run.blocking_call(at).is_some()
            || run.binding.model.is_none()
        {
            return Err(Refusal::new(Reason::NoGrant, format!("Step {step:?} cannot be handed to a model.")));
        }
        let gate = self.gate(now, None);
        let made = self
            .state()
            .calls
            .values()
            .filter(|record| record.step.as_deref() == Some(step) && changed_something(record));
        let mut charged = run.clone();
        let mut charges = Vec::new();
        let mut charge = |attempt: &Attempt| {
            let mut grants = grants().chain(run.contract.grants_of(None));
            let fit = grants.find_map(|(at, indexed)| {
                // The journal does not hold what a record showed, and the call must count all the same.
                let mut indexed = indexed.clone();
                indexed.grant.context.remove(&Subject::RecordShows);
                gate.fit(attempt, &charged, at, &indexed).ok()
            })?;
            charged.charge(&fit.charge);
            charges.push(fit.charge);
            Some(())
        };
        let made: Vec<_> = made.map(|record| self.with_planned_values(record, run)).collect();
        for attempt in made.iter().filter_map(|call| Attempt::new(call, &self.environment).ok()) {
            // A bulk action may have had a grant for each record.
            if charge(&attempt).is_none() && attempt.records.len() > 1 {
                for record in attempt.records {
                    charge(&attempt.for_record(record));
                }
            }
        }
        let event = Event::HandedOver { step: step.to_owned(), charges };
        self.record(event, now);
        Ok(())
    }

    /// The journal's copy of an exact call may be masked, where the plan has the values that were used.
    fn with_planned_values(&self, record: &CallRecord, run: &Run) -> Call {
        let mut call = record.called.call.clone();
        let shares = self.state().present_shares(record);
        let exact = shares.first().and_then(|share| {
            let indexed = run.contract.grants.get(share.charge.as_ref()?.grant_index)?;
            let Source::Exact(index) = indexed.source else { return None };
            run.contract.plan.steps.get(indexed.step?)?.calls.get(index)
        });
        if let Some(exact) = exact {
            call.args.extend(exact.args.clone());
            call.context.fields = exact.fields.clone().map(Value::Object).or(call.context.fields.take());
            for (label, value) in exact.enters.iter().flatten() {
                let entered = call.context.inputs.iter_mut().filter(|input| input.edited && input.has_label(label));
                entered.for_each(|input| input.value.clone_from(value));
            }
        }
        call
    }

    fn routine(&self, run: &Run, fallback: bool) -> Result<Plan, Refusal> {
        let plan = &*run.contract.plan;
        // A granted command stands for its changes too.
        let repeats_command = |record: &CallRecord| {
            record.command().and_then(|command| self.state().calls.get(&command)).is_some_and(worked)
        };
        let made: Vec<_> =
            self.state().calls.values().filter(|record| worked(record) && !repeats_command(record)).collect();
        let mut steps: Vec<Step> = Vec::new();
        for record in &made {
            // A step that an amendment has since removed leaves its calls with the one before.
            let step = plan.steps.iter().find(|step| Some(&step.id) == record.step.as_ref());
            let step = step.or(plan.steps.first().filter(|_| steps.is_empty()));
            if let Some(step) = step.filter(|step| !steps.iter().any(|begun| begun.id == step.id)) {
                let allow = if fallback { fallback_grants(&step.allow, &made, run) } else { Vec::new() };
                steps.push(Step { after: None, tools: Vec::new(), calls: Vec::new(), allow, ..step.clone() });
            }
            let call = self.exact(record, run)?;
            if changed_something(record) {
                correct_fills(&mut steps, &record.called.call.context, &self.environment.tools);
            }
            steps.last_mut().into_iter().for_each(|step| step.calls.push(call.clone()));
        }
        if let Some((step, first)) = steps.first_mut().zip(made.first()) {
            step.calls.splice(..0, self.way_to(&first.called.call, run));
        }
        let rows = made.iter().any(|record| record.called.action.is_some());
        let ledger = plan.memory.ledger.as_ref().filter(|_| rows);
        let ledger = ledger.map(|ledger| Ledger { action: ledger.action.clone(), ..Ledger::default() });
        let mut sites: Vec<_> = run.contract.sites.iter().cloned().collect();
        for site in made.iter().filter_map(|record| Site::of(record.called.call.context.url.as_deref()?)) {
            if !sites.iter().any(|known| known.covers(&site)) {
                sites.push(site);
            }
        }
        Ok(Plan {
            sites,
            allow: if fallback { fallback_grants(&plan.allow, &made, run) } else { Vec::new() },
            steps,
            memory: Memory { ledger, ..Memory::default() },
            schedule: None,
            ..plan.clone()
        })
    }

    fn exact(&self, record: &CallRecord, run: &Run) -> Result<ExactCall, Refusal> {
        let call = &record.called.call;
        let is_masked = |value: &Value| value.to_string().contains(MASK);
        if call.args.values().any(is_masked) {
            let message = "This run used a password, key or card. Those are never stored, so no routine can repeat it.";
            return Err(Refusal::new(Reason::InvalidPlan, message));
        }
        let on_a_control = self.environment.tools.get(&call.tool).is_some_and(|tool| tool.operates_controls());
        let context = &call.context;
        let grant = record.called.charge.as_ref().filter(|_| record.revision == Some(run.revision));
        let grant = grant.and_then(|charge| run.contract.grants.get(charge.grant_index)).map(|indexed| &indexed.grant);
        // A page's heading may change from day to day, which is no reason to stop at a link on it.
        let only_moves = record.called.on_page.is_some_and(PageEffect::is_plain_look) && !changed_something(record);
        let bound = context.record.iter().filter(|record| !(only_moves && record.whole_page));
        let records: Vec<_> = bound.map(|record| name_for_routine(record, grant)).collect();
        if records.iter().any(|name| name.contains(MASK)) {
            let message =
                "A record of this run is named like a key or card. Those are never stored, so no routine can find it.";
            return Err(Refusal::new(Reason::InvalidPlan, message));
        }
        let element = context.role.clone().zip(context.control.clone()).filter(|_| on_a_control);
        let mut args = call.args.clone();
        args.retain(|name, value| !(value.is_null() || on_a_control && name == "ref"));
        let knows_edits =
            context.signs.is_some() && element.is_some() && !context.edits().any(|input| input.value.contains(MASK));
        // A press that the person confirmed stays bound to every value that they saw.
        let binds_edits = knows_edits && grant.is_some_and(|grant| grant.enters.is_some());
        let fields = context.fields.as_ref().filter(|fields| !binds_edits && !is_masked(fields));
        let fields = fields.and_then(Value::as_object).cloned();
        let presses = self.environment.tools.get(&call.tool).is_some_and(|tool| tool.kind() == Some(ToolKind::Press));
        let has_edits = context.edits().next().is_some();
        let enters = binds_edits || (knows_edits && presses && has_edits && fields.is_none());
        let mut entered = BTreeMap::new();
        for input in context.edits() {
            entered.insert(input.label.clone(), input.value.clone());
        }
        Ok(ExactCall {
            tool: call.tool.clone(),
            element: element.map(|(role, name)| Element { role, name, record: records }),
            args,
            fields,
            enters: enters.then_some(entered),
            row: call.row.clone().filter(|_| changed_something(record)),
            changes: self.paths_for_routine(record, run),
            reaches: self.reached_by(record),
            rehearsed: Vec::new(),
        })
    }

    /// What a command was free to change, since it may well change other files the next time.
    fn paths_for_routine(&self, record: &CallRecord, run: &Run) -> Option<Vec<String>> {
        let call = &record.called.call;
        self.environment.tools.get(&call.tool).filter(|tool| tool.is_shell())?;
        let command = record.command().and_then(|command| self.state().calls.get(&command));
        let own_grants = self.state().grants_used_by(command.unwrap_or(record));
        if own_grants.is_empty() && call.context.changed.is_none() && call.reaches.is_empty() {
            return None;
        }
        let file_grants = run.contract.grants.iter().map(|indexed| &indexed.grant).filter(|grant| grant.is_for_files());
        let mut paths = Vec::new();
        for grant in own_grants.into_iter().chain(file_grants) {
            paths.extend(grant.changes.clone()?);
        }
        if record.called.reason == Reason::Confirmed {
            paths.extend(call.context.changed.iter().flat_map(|changed| &changed.files).map(|file| file.path.clone()));
        }
        Some(paths)
    }

    /// A routine cannot count on the tab being where the run began, so it goes there first.
    fn way_to(&self, first: &Call, run: &Run) -> Option<ExactCall> {
        let in_reach = |page: &&str| !page.contains(MASK) && web_address(page).is_some_and(|url| run.reaches(&url));
        let page =
            self.state().opening.page.as_deref().into_iter().chain([first.context.url.as_deref()?]).find(in_reach)?;
        let mut visiting = self.environment.tools.iter().filter(|tool| {
            tool.effect == Effect::Write && tool.arguments().filter(|(name, _)| !tool.is_free(name)).count() == 1
        });
        let (tool, argument) = visiting.find_map(|tool| Some((tool, tool.argument_with(Role::Url)?)))?;
        let mut call = ExactCall { tool: tool.name.clone(), ..ExactCall::default() };
        call.args.insert(argument.to_owned(), page.into());
        Some(call)
    }
}

/// The name that the person approved, if there is one.
fn name_for_routine(record: &PageRecord, grant: Option<&Grant>) -> String {
    let approved = grant.and_then(|grant| grant.record_names().iter().find(|name| record.is_named(name)));
    approved.map_or(record.name(), String::as_str).to_owned()
}

/// The grants of the changes that were made. Their earlier values are no longer there.
fn fallback_grants(grants: &[Grant], calls: &[&CallRecord], run: &Run) -> Vec<Grant> {
    let was_made = |item: &String| run.rows.get(item).is_some_and(|row| row.status == RowStatus::Processed);
    let made = grants.iter().filter(|grant| grant.row.as_ref().is_none_or(was_made));
    // A bulk action becomes one exact call, with one row.
    let has_a_call = |item: &String| calls.iter().any(|record| record.called.call.row.as_ref() == Some(item));
    made.map(|grant| Grant { from: Default::default(), row: grant.row.clone().filter(has_a_call), ..grant.clone() })
        .collect()
}

/// It was part of the way: a change, or a look that led to one.
fn worked(record: &CallRecord) -> bool {
    let looked = match record.outcome {
        Some((Outcome::Succeeded, _)) => record.called.impact == Impact::Page,
        Some((outcome, _)) => outcome == Outcome::NothingSent,
        None => false,
    };
    changed_something(record) || (looked && record.in_run)
}

/// It changed something, as the host saw or the person vouched.
fn changed_something(record: &CallRecord) -> bool {
    let took_effect = match record.outcome {
        Some((Outcome::Unknown, _)) => record.allowed == Some(true),
        Some((outcome, _)) => outcome == Outcome::Succeeded,
        None => false,
    };
    took_effect && matches!(record.called.impact, Impact::Workspace | Impact::World)
}
