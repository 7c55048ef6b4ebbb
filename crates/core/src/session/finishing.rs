//! Finishing steps and the run, on evidence.

use super::Session;
use super::agent::recorded;
use super::steps::{open_ids, open_position, position};
use crate::contract::{Source, is_per_item, strict_check};
use crate::plan::Check;
use crate::state::{Event, Impact, Row, RowStatus, Run, RunResult};
use crate::{Call, Decision, Reason, Refusal, Time, Verdict, mask};

impl Session {
    /// The step's check, if it has one that does not hold at present.
    pub fn pending_check(&self, step: &str) -> Option<&Check> {
        let run = self.state().run.as_ref()?;
        run.contract.order.position(step).filter(|at| !run.check_holds(*at)).and_then(|at| run.check(at))
    }

    /// Done steps whose check a later change or failure has voided. They keep the run from finishing.
    pub fn voided_steps(&self) -> Vec<&str> {
        let voided = |run: &'_ Run, step: usize| run.is_done(step) && !run.check_holds(step);
        let ids = self.state().run.iter().flat_map(|run| {
            (0..run.steps.len()).filter(move |step| voided(run, *step)).map(|step| run.contract.step_id(step))
        });
        ids.collect()
    }

    /// Asks permission for the host to run a step's check command itself. Its outcome is the evidence.
    pub fn begin_check(&mut self, step: &str, now: Time) -> Result<(Call, Decision), Refusal> {
        self.prepare_to_act(now);
        let run = self.lease()?;
        let at = position(run, step)?;
        let check = run.contract.grants_of(Some(at)).find_map(|(grant_index, found)| match &found.source {
            Source::Check(command) if run.is_done(at) || run.open.contains(&at) => Some((grant_index, command)),
            _ => None,
        });
        let ((grant_index, command), (tool, argument)) =
            check.zip(self.environment.tools.shell()).ok_or_else(|| {
                Refusal::new(Reason::StepNotOpen, format!("Step {step:?} has no check command that can run now."))
            })?;
        let call = Call::with_argument(&tool.name, argument, strict_check(command));
        let decision = self.call(&call, Some(grant_index), now);
        Ok((call, decision))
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
            run.contract.grants_of(Some(*step)).any(|(_, indexed)| is_per_item(&run.contract.plan, indexed))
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
            .pending_calls
            .keys()
            .any(|id| self.state().calls.get(id).is_some_and(|record| record.called.impact != Impact::None))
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
