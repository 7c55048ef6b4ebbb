//! The parts of a plan that the person can edit without seeing its source.

use countersign_core::plan::Plan;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The revision that this was made from.
    pub revision: String,
    pub title: String,
    pub goal: String,
    /// The grants that hold for the whole run.
    pub grants: Vec<OutlineGrant>,
    pub steps: Vec<OutlineStep>,
    /// The schedule in words. Empty when there is none.
    pub schedule: Vec<String>,
    pub keep_schedule: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OutlineStep {
    /// The step's position in that revision. New steps count from [`Outline::FIRST_NEW_KEY`].
    pub key: usize,
    pub action: String,
    pub done_when: String,
    /// Its exact calls, then its grants.
    pub grants: Vec<OutlineGrant>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OutlineGrant {
    pub text: String,
    pub keep: bool,
    /// The most calls, as typed: blank for the default. An exact call has none.
    pub count: Option<String>,
}

impl Outline {
    /// No plan has a step at this position.
    pub const FIRST_NEW_KEY: usize = Plan::MAX_STEPS;

    pub fn step_mut(&mut self, key: usize) -> Option<&mut OutlineStep> {
        self.steps.iter_mut().find(|step| step.key == key)
    }

    /// A grant of the step with this key, or with `None` of the whole run.
    pub fn grant_mut(&mut self, step: Option<usize>, at: usize) -> Option<&mut OutlineGrant> {
        match step {
            Some(key) => self.step_mut(key)?.grants.get_mut(at),
            None => self.grants.get_mut(at),
        }
    }
}
