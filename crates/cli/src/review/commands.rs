//! Saying yes by a command rather than at a prompt. It takes a person at a terminal, or the revision's hash.

use anyhow::{Context, Result, bail, ensure};
use countersign_host::controls::WaitsFor;
use countersign_host::review::{Phase, StepState, View, WaitingKind};
use countersign_host::types::{Decision, Reason, Refusal, Verdict};
use countersign_host::{Countersign, Session};

use super::{Reviewer, person};
use crate::draw;
use crate::terminal::{self, choose, say};

impl Reviewer<'_> {
    pub(crate) fn lift_pause(&mut self, view: &View) -> Result<()> {
        // The hash is then the amendment's, and goes on to approve it.
        let is_amendment = view.waiting.as_ref().is_some_and(|waiting| waiting.kind == WaitingKind::Amendment);
        let amendment = self.passed_revision.clone().filter(|_| is_amendment);
        let by = self.approver(view)?;
        *self.passed_revision = amendment;
        Ok(self.decide(|core, session| renewed(core.resume(session, &by)?, view).map(Ok))??)
    }

    /// For a person who has just typed `/resume`. If the run cannot simply go on, they are told why and then asked.
    pub(crate) fn resume_if_paused(&mut self) -> Result<()> {
        // At a draft it is the draft that they came back for, and the schedule under it stays as it is.
        if self.core.phase_under_draft(self.session)?.is_none()
            && let Err(refusal) = self.decide(|core, session| Ok(core.resume(session, &person(false))?))?
            && refusal.reason != Reason::WrongPhase
        {
            say(&refusal.message);
        }
        Ok(())
    }

    pub(crate) fn retry(&mut self, view: &View) -> Result<()> {
        ensure!(
            self.core.waits_for(self.session)? == WaitsFor::Retry,
            "only a failed run can be retried, and this one is {}",
            draw::state(view)
        );
        let by = self.approver(view)?;
        Ok(self.decide(|core, session| renewed(core.retry(session, &by)?, view).map(Ok))??)
    }

    pub(crate) fn run_now(&mut self, view: &View) -> Result<()> {
        ensure!(view.schedule.is_some(), "it has no approved schedule; `countersign schedules` lists those that do");
        let by = self.approver(view)?;
        Ok(self.decide(|core, session| Ok(core.run_now(session, &by)?))??)
    }

    /// Confirms each step that is left, and ends the run. After a refusal none of it is stored.
    pub(crate) fn complete(&mut self, view: &View) -> Result<()> {
        let between_runs = view.schedule.as_ref().is_some_and(|schedule| !schedule.running || schedule.suspended);
        ensure!(
            view.phase == Phase::Failed || matches!(view.phase, Phase::Paused | Phase::Stalled) && !between_runs,
            "only a paused or failed run can be completed, and this one is {}",
            draw::state(view)
        );
        let is_asked = self.passed_revision.is_none();
        let by = self.approver(view)?;
        if is_asked {
            let outcome = draw::outcome(self.core, self.session)?;
            say(&format!("{outcome}\n\n\"complete\" records your word that every step is done."));
            ensure!(choose(&["complete", "leave"])? == Some("complete"), "it was left as it is");
        }
        Ok(self.decide(|core, session| confirm_the_rest(core, session, view, &by).map(Ok))??)
    }

    /// Who is saying yes. A passed revision is used up.
    fn approver(&mut self, view: &View) -> Result<String> {
        match self.passed_revision.take() {
            Some(passed) if view.card.as_ref().is_some_and(|card| card.revision == passed) => Ok(person(true)),
            Some(_) => bail!("that is not the current revision; `countersign show {}` gives it", view.id),
            None if terminal::has_person() => Ok(person(false)),
            None => {
                bail!("this needs a person at a terminal, or the revision's hash from `countersign show {}`", view.id)
            }
        }
    }
}

fn confirm_the_rest(core: &mut Countersign, session: Session, view: &View, by: &str) -> Result<()> {
    renewed(if view.phase == Phase::Failed { core.retry(session, by) } else { core.resume(session, by) }?, view)?;
    if let Some(waiting) = core.view(session)?.waiting {
        core.decline(session, waiting.question)??;
    }
    loop {
        let steps = core.view(session)?.card.context("the session has no plan")?.steps;
        let Some(step) = steps.into_iter().find(|step| step.state == StepState::Open) else { break };
        core.confirm_step(session, &step.id, by)??;
        allowed(core.done(session, &step.id, ""))?;
    }
    for step in core.voided_steps(session)? {
        core.confirm_step(session, &step, by)??;
    }
    allowed(core.finish(session, &format!("Marked as completed by {by}.")))
}

/// A command that finds the approval void stores nothing, since the cause may be only this shell's settings.
fn renewed(settled: Result<(), Refusal>, view: &View) -> Result<()> {
    match settled {
        Err(refusal) if refusal.reason == Reason::NotCurrent => {
            bail!("{} Nothing was changed. To review it: countersign resume {}", refusal.message, view.id)
        }
        other => Ok(other?),
    }
}

fn allowed(decision: Decision) -> Result<()> {
    ensure!(decision.verdict == Verdict::Allow, "it cannot be completed, so resume or cancel it: {}", decision.message);
    Ok(())
}
