//! Starting and ending the runs of a schedule. A run is in the journal before it starts, so none can start twice, and
//! the session has one phase, so none can overlap.

use super::agent::recorded;
use super::{Control, Session};
use crate::plan::Schedule;
use crate::state::{Event, Phase, RunResult, Standing};
use crate::{Decision, Reason, Refusal, Time, mask};

/// This many failed runs in a row pause a schedule.
const MAX_FAILURES: u32 = 3;

impl Session {
    /// When the host must next call [`Self::start_due_run`].
    pub fn next_due(&self) -> Option<Time> {
        let standing = self.state().standing.as_ref()?;
        match self.state().schedule_phase() {
            Phase::Scheduled => {
                Some(standing.next().map_or(self.state().last_at, |next| next.min(standing.expires.plus_seconds(1))))
            }
            // If its host has gone, the run is then ended as stalled.
            Phase::Running if standing.schedule.repeats() => {
                Some(self.state().last_at.plus_seconds(self.environment.policy.stalled_after_seconds + 1))
            }
            _ => None,
        }
    }

    /// Starts the run that is due, or wakes a suspended one, and says whether it did. It also records missed runs, and
    /// the end of the schedule or of its approval. Asking early or twice does no harm.
    pub fn start_due_run(&mut self, now: Time) -> bool {
        self.prepare_to_act(now);
        // The host may have changed while a run had an approval of its own.
        self.void_outdated_approval(now);
        let Some(standing) = self.waiting_standing() else { return false };
        let (valid, wake) = (now <= standing.expires, standing.wake);
        let makes_up = !standing.schedule.skips_missed();
        let latest = standing.runs_ahead().take_while(|due| valid && *due <= now).last();
        let late = latest.is_some_and(|due| now > due.plus_seconds(Schedule::ON_TIME_SECONDS));
        let due = latest.filter(|_| makes_up || !late);
        self.pass_over(due.map_or(now.min(standing.expires), |due| Time(due.0 - 1)), now);
        match wake {
            Some(wake) if valid && wake <= now => drop(self.record(Event::Woke, now)),
            _ if due.is_some() => drop(self.record(Event::RunStarted { due, late, by: None, forgets: true }, now)),
            _ => self.close_if_spent(now),
        }
        self.state().phase() == Phase::Running
    }

    /// How many runs of a schedule have started. Whatever a host keeps for one run is void when this changes.
    pub fn runs_started(&self) -> u32 {
        self.state().runs_started
    }

    /// Whether a run of a schedule has begun, and not ended.
    pub fn is_mid_run(&self) -> bool {
        self.state().standing.as_ref().is_some_and(|standing| standing.current.is_some())
    }

    /// Whether a run has begun, and waits for something outside it.
    pub fn is_suspended(&self) -> bool {
        self.state().standing.as_ref().is_some_and(|standing| standing.wake.is_some())
    }

    /// Whether a change to a scheduled plan is being written or reviewed, and rejecting it would leave the approved one.
    pub fn has_draft(&self) -> bool {
        // A plan that runs once has nothing to go back to after its run has asked for a new one.
        self.state().under_draft.is_some() && (!self.state().is_replanning() || self.in_repeating_run())
    }

    /// The phase to which rejecting the draft would return, if there is one.
    pub fn phase_under_draft(&self) -> Option<Phase> {
        self.state().under_draft.as_ref().filter(|_| self.has_draft()).map(|approved| approved.stage)
    }

    pub(super) fn drop_draft(&mut self, feedback: String, now: Time) {
        let ends_run = self.state().is_replanning();
        self.record(Event::DraftDropped { feedback: feedback.clone() }, now);
        if ends_run {
            self.end_run(RunResult::Stopped, &feedback, now);
        }
        self.void_outdated_approval(now);
    }

    /// The times stay as they are, except that a plan that runs once has now had its run.
    pub(super) fn run_now(&mut self, by: String, now: Time) -> Result<(), Refusal> {
        let between_runs = self.state().standing.as_ref().is_some_and(|standing| !standing.is_at_work());
        if between_runs && self.state().schedule_phase() == Phase::Paused {
            return Err(Refusal::new(Reason::WrongPhase, "The schedule is paused. Resume it first."));
        }
        self.close_if_spent(now);
        self.require(Control::RunNow, "run it now")?;
        let once = self.waiting_standing().filter(|standing| !standing.schedule.repeats());
        let event = match once.and_then(Standing::next) {
            _ if self.is_suspended() => Event::Woke,
            due => Event::RunStarted { due, late: false, by: Some(by), forgets: true },
        };
        self.renew_lease(event, now)
    }

    pub(super) fn stop_run(&mut self, now: Time) -> Result<(), Refusal> {
        if !self.is_timely(Control::StopRun) {
            return Err(Refusal::new(Reason::WrongPhase, "No run of a repeating schedule is under way."));
        }
        self.end_run(RunResult::Stopped, "", now);
        Ok(())
    }

    pub(super) fn suspend(&mut self, now: Time) -> Result<Decision, Refusal> {
        let busy = !self.lease()?.pending_calls.is_empty();
        let refuse = |reason, message: &str| Err(Refusal::new(reason, message));
        let Some(standing) = self.state().standing.as_ref().filter(|standing| standing.schedule.is_resume()) else {
            return refuse(Reason::NoGrant, "This plan does not allow waiting. Go on, or end the run as failed.");
        };
        let wake = standing.schedule.runs(now, now, 0).next();
        match wake.filter(|wake| *wake <= standing.expires && standing.used < standing.schedule.most_waits()) {
            _ if busy => refuse(Reason::Unfinished, "A call has no outcome yet."),
            None => refuse(Reason::CallsUsed, "The plan allows no more waiting. Go on, or end the run as failed."),
            Some(until) => {
                self.record(Event::Suspended { until }, now);
                Ok(recorded("The run was suspended, and the wait is over. Look at whether it has happened."))
            }
        }
    }

    pub(super) fn condition_met(&mut self, now: Time) -> Result<Decision, Refusal> {
        if self.lease()?.contract.plan.schedule.as_ref().is_none_or(|schedule| schedule.watch_for().is_none()) {
            return Err(Refusal::new(Reason::Malformed, "This plan watches for no condition."));
        }
        self.record(Event::ConditionMet, now);
        Ok(recorded("The person will be told. Finish the run's steps."))
    }

    /// Ends the run, and with it the session unless its schedule has more to come.
    pub(super) fn end_run(&mut self, result: RunResult, summary: &str, now: Time) {
        // A run that was due during this one is not made up for straight after it.
        self.pass_over_the_late(now);
        self.record_end(result, summary, now);
    }

    /// The host cannot go on. No one watches a repeating run, so it fails rather than holding up those after it.
    pub(super) fn interrupt(&mut self, otherwise: Event, why: &str, now: Time) {
        if self.in_repeating_run() && self.state().phase() == Phase::Running {
            self.record_end(RunResult::Failed, why, now);
        } else {
            self.record(otherwise, now);
        }
    }

    /// Records as missed the runs of a repeating schedule that could no longer start on time.
    pub(super) fn pass_over_the_late(&mut self, now: Time) {
        if self.state().standing.as_ref().is_some_and(|standing| standing.schedule.repeats()) {
            self.pass_over(Time(now.0.saturating_sub_unsigned(Schedule::ON_TIME_SECONDS * 1000 + 1)), now);
        }
    }

    fn record_end(&mut self, result: RunResult, summary: &str, now: Time) {
        let summary = mask::text(summary);
        let goes_on = self.state().standing.as_ref().filter(|standing| {
            let met = standing.current.as_ref().is_some_and(|run| run.condition_met);
            standing.next().is_some() && !(met && standing.schedule.stops_when_met())
        });
        let event = match (goes_on, result) {
            (Some(standing), _) => {
                let pauses = result == RunResult::Failed && standing.failures + 1 >= MAX_FAILURES;
                Event::RunEnded { result, summary, pauses }
            }
            (None, RunResult::Failed) => Event::Failed { reason: summary },
            // Cancelling would take the draft with it.
            (None, RunResult::Stopped) if self.state().waiting_draft.is_some() && self.in_repeating_run() => {
                Event::RunEnded { result, summary, pauses: false }
            }
            (None, RunResult::Stopped) => Event::Cancelled,
            (None, _) => Event::Completed { summary },
        };
        self.record(event, now);
    }

    fn pass_over(&mut self, through: Time, now: Time) {
        let missed = self.state().standing.iter().flat_map(Standing::runs_ahead).take_while(|due| *due <= through);
        if let Some((count, last)) = (1..).zip(missed).last() {
            self.record(Event::Missed { count, last }, now);
        }
    }

    fn close_if_spent(&mut self, now: Time) {
        let Some(standing) = self.waiting_standing() else { return };
        let voided = |why: &str| Event::Voided { why: why.to_owned() };
        let event = match standing.next() {
            None if standing.schedule.repeats() => Event::Completed { summary: "No run is left.".to_owned() },
            None => voided("Its time has passed, and it did not run. Choose another time, and approve it again."),
            Some(_) if now > standing.expires => voided("The approval has expired. Approve the plan again to go on."),
            Some(_) => return,
        };
        self.record(event, now);
    }

    fn waiting_standing(&self) -> Option<&Standing> {
        self.state().standing.as_ref().filter(|_| self.state().schedule_phase() == Phase::Scheduled)
    }

    pub(super) fn in_repeating_run(&self) -> bool {
        self.state().standing.as_ref().is_some_and(|standing| standing.schedule.repeats() && standing.current.is_some())
    }
}
