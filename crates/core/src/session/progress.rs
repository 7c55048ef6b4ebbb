//! Finishing steps and the run, on evidence.

use super::agent::recorded;
use super::event::Event;
use super::{Impact, Row, RowStatus, Run, RunResult, Session, mask};
use crate::Gather as _;
use crate::gate::{Source, is_per_item, strict_check};
use crate::plan::{Check, ExactCall, Site, Step, Subject, web_address};
use crate::review::named_sites;
use crate::text::shorten;
use crate::{Call, Decision, Outcome, Reason, Refusal, Time, Verdict};

impl Session {
    /// The steps that can be worked on, in the plan's order.
    pub fn open_steps(&self) -> Vec<&Step> {
        let steps =
            self.state.run.iter().flat_map(|run| run.open.iter().map(|step| run.contract.plan.steps.get(*step)));
        steps.flatten().collect()
    }

    /// The first open step that is carried out by its exact calls.
    pub fn scripted_step(&self) -> Option<&str> {
        let run = self.state.run.as_ref()?;
        run.open.iter().find(|step| run.is_scripted(**step)).map(|step| run.contract.step_id(*step))
    }

    /// Whether the step has grants, and has used none of them.
    pub fn is_untouched(&self, step: &str) -> bool {
        let found = self.state.run.as_ref().and_then(|run| Some((run, run.contract.order.position(step)?)));
        found.is_some_and(|(run, at)| run.is_untouched(at))
    }

    /// The sites and address prefixes of the approved plan. `None` if there is none to hold the run to.
    pub fn bounds(&self) -> Option<Vec<String>> {
        self.state.run.as_ref().filter(|run| !run.confirms_each).map(|run| run.contract.places())
    }

    /// The sites that the planner may look at: the one that the person is on, those that they named, and those of an
    /// earlier approval.
    pub fn planning_bounds(&self) -> Vec<String> {
        let sites = self.state.opening.page.as_deref().and_then(Site::of).into_iter().chain(named_sites(&self.state));
        let mut places: Vec<_> = sites.map(|site| site.to_string()).collect();
        places.extend(self.state.run.iter().flat_map(|run| run.contract.places()));
        places
    }

    /// Whether the run is over, with work left undone or not known to be done.
    pub fn is_partial(&self) -> bool {
        self.state.run.as_ref().is_some_and(Run::ended_partly)
    }

    /// Where a run that has no page yet should open one: where it last was, or where it was asked for, or its first site.
    pub fn starting_page(&self) -> Option<String> {
        let run = self.state.run.as_ref()?;
        let last = self
            .state
            .calls
            .values()
            .rev()
            .filter(|record| record.in_run)
            .find_map(|record| record.called.call.context.url.as_deref());
        let known = last.into_iter().chain(self.state.opening.page.as_deref()).map(str::to_owned);
        let first = run.contract.places().into_iter().map(|place| place.replacen("*.", "", 1));
        let first = first.map(|place| if place.contains("://") { place } else { format!("https://{place}") });
        known
            .chain(first)
            .find(|page| !page.contains(mask::MASK) && web_address(page).is_some_and(|url| run.reaches(&url)))
    }

    /// The journal entry of the latest call.
    pub fn last_call(&self) -> Option<u64> {
        self.state.calls.keys().next_back().copied()
    }

    /// The step's check, if it has one that does not hold at present.
    pub fn pending_check(&self, step: &str) -> Option<&Check> {
        let run = self.state.run.as_ref()?;
        run.contract.order.position(step).filter(|at| !run.check_holds(*at)).and_then(|at| run.check(at))
    }

    /// Done steps whose check a later change or failure has voided. They keep the run from finishing.
    pub fn voided_steps(&self) -> Vec<&str> {
        let voided = |run: &'_ Run, step: usize| run.is_done(step) && !run.check_holds(step);
        let ids = self.state.run.iter().flat_map(|run| {
            (0..run.steps.len()).filter(move |step| voided(run, *step)).map(|step| run.contract.step_id(step))
        });
        ids.collect()
    }

    /// Asks leave for the host to run a step's check command itself. Its outcome is the evidence.
    pub fn begin_check(&mut self, step: &str, now: Time) -> Result<(Call, Decision), Refusal> {
        self.prepare_to_act(now);
        let run = self.lease()?;
        let at = position(run, step)?;
        let check = run.contract.permits_of(Some(at)).find_map(|(permit, found)| match &found.source {
            Source::Check(command) if run.is_done(at) || run.open.contains(&at) => Some((permit, command)),
            _ => None,
        });
        let ((permit, command), (tool, argument)) = check.zip(self.environment.tools.shell()).ok_or_else(|| {
            Refusal::new(Reason::StepNotOpen, format!("Step {step:?} has no check command that can run now."))
        })?;
        let args = [(argument.to_owned(), strict_check(command).into())].into_iter().gather();
        let call = Call { tool: tool.name.clone(), args, ..Call::default() };
        let decision = self.call(&call, Some(permit), now);
        Ok((call, decision))
    }

    /// The next exact call of an open step, or `None` when all are made. An error says that one failed or was lost.
    pub fn next_exact_call(&self, step: &str) -> Result<Option<&ExactCall>, Refusal> {
        let run = self.lease()?;
        let at = open_position(run, step)?;
        if run.blocking_call(at).is_some() {
            return Err(Refusal::new(
                Reason::Unfinished,
                format!("A call of step {step:?} failed, or is not known to have succeeded."),
            ));
        }
        Ok(run.next_exact(at).and_then(|(_, index)| run.contract.plan.steps.get(at)?.calls.get(index)))
    }

    /// Asks the person, once, whether the lost exact call that holds a step up took effect. Says whether it did ask.
    pub fn ask_about_lost_call(&mut self, step: &str, now: Time) -> bool {
        let blocking = self.lease().ok().and_then(|run| run.blocking_call(run.contract.order.position(step)?));
        let unasked = |call: &u64| {
            let record = self.state.calls.get(call);
            record
                .is_some_and(|record| record.allowed.is_none() && matches!(record.outcome, Some((Outcome::Unknown, _))))
        };
        blocking.filter(unasked).map(|call| self.record(Event::LossRaised { call }, now)).is_some()
    }

    /// Asks leave for that call, as the host has resolved it on the page.
    pub fn begin_exact_call(&mut self, step: &str, call: &Call, now: Time) -> Result<Decision, Refusal> {
        self.prepare_to_act(now);
        let run = self.lease()?;
        let used_up = || Refusal::new(Reason::CallsUsed, format!("Every exact call of step {step:?} is made."));
        let (permit, _) = run.next_exact(open_position(run, step)?).ok_or_else(used_up)?;
        Ok(self.call(call, Some(permit), now))
    }

    /// Strikes off the step's next exact calls, as far as they are for one planned row, so that the other rows go on.
    /// Says whether there was such a row.
    pub fn leave_exact_row(&mut self, step: &str, reason: &str, now: Time) -> bool {
        let Ok(run) = self.lease() else { return false };
        let Ok(at) = open_position(run, step) else { return false };
        let ahead = run
            .contract
            .permits_of(Some(at))
            .filter(|(permit, found)| matches!(found.source, Source::Exact(_)) && run.spent(*permit).calls == 0);
        let mut permits = Vec::new();
        let mut row = None;
        for (permit, found) in ahead {
            permits.push(permit);
            row.clone_from(&found.grant.row);
            // A call that sends something of its own is no mere way to a row.
            if row.is_some() || found.grant.enters.is_some() || found.grant.limits_context(&Subject::Fields) {
                break;
            }
        }
        let Some(row) = row else { return false };
        self.record(Event::RowLeft { row, permits, reason: shorten(&mask::text(reason), 400) }, now);
        true
    }

    pub(super) fn done(&mut self, step: String, note: &str, now: Time) -> Result<Decision, Refusal> {
        let run = self.lease()?;
        let at = open_position(run, &step)?;
        let pending = || run.planned_rows(at).filter(|row| row.status == RowStatus::Pending);
        if let Some(Row { item, .. }) = pending().next().filter(|_| !run.is_scripted(at)) {
            let message = format!(
                "Rows of this step that are still to do: {}, such as {item:?}. Make each change, or mark its row as \
                 skipped or failed, with the reason.",
                pending().count()
            );
            return Err(Refusal::new(Reason::Unfinished, message));
        }
        let per_item = |step: &usize| {
            run.contract.permits_of(Some(*step)).any(|(_, permit)| is_per_item(&run.contract.plan, permit))
        };
        // Once the last such step is done, nothing could act on a row.
        let is_last =
            per_item(&at) && !(0..run.steps.len()).any(|other| other != at && !run.is_done(other) && per_item(&other));
        if is_last && let Some(question) = self.settle_rows(now)? {
            return Ok(question);
        }
        let lacking = match self.pending_check(&step) {
            None => {
                self.record(Event::StepDone { step, note: mask::text(note) }, now);
                let run = self.lease()?;
                return Ok(recorded(if run.open.is_empty() {
                    "Done. No step is left.".to_owned()
                } else {
                    format!("Done. Open now: {}.", open_ids(run))
                }));
            }
            Some(Check::Confirm(_)) => {
                let id = Some(self.record(Event::ConfirmationAsked { step }, now));
                return Ok(Decision {
                    id,
                    ..Decision::new(Verdict::Ask, Reason::ConfirmStep, "The person confirms this step.")
                });
            }
            Some(Check::Command(command)) => format!("`{}` has succeeded", strict_check(command)),
            Some(Check::Url(prefix)) => format!("the page's address is seen to start with {prefix}"),
            Some(Check::Text(text)) => format!("the page is seen to show {text:?}"),
        };
        let message = format!(
            "Step {step:?} is not done until {lacking}, after the last change. Mend what it found, or reopen an earlier step."
        );
        Err(Refusal::new(Reason::CheckNotPassed, message))
    }

    pub(super) fn reopen(&mut self, step: String, now: Time) -> Result<Decision, Refusal> {
        let run = self.lease()?;
        if !run.is_done(position(run, &step)?) {
            return Err(Refusal::new(
                Reason::StepNotOpen,
                format!("Step {step:?} is not done, so it cannot be reopened."),
            ));
        }
        self.record(Event::Reopened { step }, now);
        Ok(recorded("Reopened. Its counts stay spent, and the steps after it must be done again."))
    }

    pub(super) fn finish(&mut self, summary: &str, now: Time) -> Result<Decision, Refusal> {
        let run = self.lease()?;
        let unfinished =
            |what: String| Err(Refusal::new(Reason::Unfinished, format!("The run cannot finish: {what}.")));
        if let Some(step) = (0..run.steps.len()).find(|step| !run.is_done(*step)) {
            return unfinished(format!("step {:?} is not done", run.contract.step_id(step)));
        }
        if let Some(step) = self.voided_steps().first() {
            return unfinished(format!("the check of step {step:?} no longer holds; reopen that step and mend it"));
        }
        if run
            .in_flight
            .keys()
            .any(|id| self.state.calls.get(id).is_some_and(|record| record.called.impact != Impact::None))
        {
            return unfinished("a call has no outcome yet".to_owned());
        }
        let result = match run.is_partial() {
            true if run.has_only_failures() => RunResult::Failed,
            true => RunResult::Partial,
            false => RunResult::Succeeded,
        };
        if let Some(question) = self.settle_rows(now)? {
            return Ok(question);
        }
        self.end_run(result, summary, now);
        Ok(recorded("The run is complete."))
    }
}

pub(super) fn position(run: &Run, step: &str) -> Result<usize, Refusal> {
    run.contract.order.position(step).ok_or_else(|| {
        Refusal::new(Reason::UnknownStep, format!("There is no step {:?}. {}", shorten(step, 80), list_open(run)))
    })
}

pub(super) fn open_position(run: &Run, step: &str) -> Result<usize, Refusal> {
    let at = position(run, step)?;
    if run.open.contains(&at) {
        return Ok(at);
    }
    let state = if run.is_done(at) { "is done already" } else { "waits for other steps" };
    Err(Refusal::new(Reason::StepNotOpen, format!("Step {step:?} {state}. {}", list_open(run))))
}

fn list_open(run: &Run) -> String {
    format!("Open steps: {}.", open_ids(run))
}

fn open_ids(run: &Run) -> String {
    const LISTED_STEPS: usize = 10;
    let ids: Vec<_> = run.open.iter().take(LISTED_STEPS).map(|step| run.contract.step_id(*step)).collect();
    match run.open.len() - ids.len() {
        0 => format!("{ids:?}"),
        more => format!("{ids:?}, and {more} more"),
    }
}
