//! Looking up the steps of a run.

use super::Session;
use crate::plan::Step;
use crate::state::Run;
use crate::text::shorten;
use crate::{Reason, Refusal};

impl Session {
    /// The steps that can be worked on, in the plan's order.
    pub fn open_steps(&self) -> Vec<&Step> {
        let steps =
            self.state().run.iter().flat_map(|run| run.open.iter().map(|step| run.contract.plan.steps.get(*step)));
        steps.flatten().collect()
    }

    /// Whether the step has grants, and has used none of them.
    pub fn is_untouched(&self, step: &str) -> bool {
        let found = self.state().run.as_ref().and_then(|run| Some((run, run.contract.order.position(step)?)));
        found.is_some_and(|(run, at)| run.is_untouched(at))
    }

    /// Whether the run is over, with work left undone or not known to be done.
    pub fn is_partial(&self) -> bool {
        self.state().run.as_ref().is_some_and(Run::ended_partly)
    }

    /// The journal entry of the latest call.
    pub fn last_call(&self) -> Option<u64> {
        self.state().calls.keys().next_back().copied()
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

pub(super) fn open_ids(run: &Run) -> String {
    const LISTED_STEPS: usize = 10;
    let ids: Vec<_> = run.open.iter().take(LISTED_STEPS).map(|step| run.contract.step_id(*step)).collect();
    match run.open.len() - ids.len() {
        0 => format!("{ids:?}"),
        more => format!("{ids:?}, and {more} more"),
    }
}
