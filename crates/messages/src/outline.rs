//! The parts of a plan that the person can edit without seeing its source. Values are held as they are typed, and the
//! background says what is wrong with one.

use countersign_core::plan::Plan;
use serde::{Deserialize, Serialize};

use crate::ScheduleForm;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The revision that this was made from.
    pub revision: String,
    pub title: String,
    pub goal: String,
    /// Blank ones are dropped.
    pub sites: Vec<String>,
    /// The grants that hold for the whole run.
    pub grants: Vec<OutlineGrant>,
    pub steps: Vec<OutlineStep>,
    /// The facts to keep. Blank ones are dropped.
    pub scratchpad: Vec<String>,
    /// What is done to each item. Blank for no ledger.
    pub ledger_action: String,
    /// How many items there should be. May be blank.
    pub ledger_expected: String,
    pub schedule: ScheduleForm,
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
    /// The most calls: blank for the default. An exact call has none, nor has a row of the table.
    pub count: Option<String>,
    pub limits: Vec<OutlineLimit>,
}

/// A site, address or amount in a grant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutlineLimit {
    pub kind: LimitKind,
    /// The argument that it limits, such as `amount`.
    pub name: String,
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LimitKind {
    /// A site such as `shop.example`, or an address to stay under.
    Place,
    /// The most in one call. Blank for no bound.
    Most,
    /// The most over all calls. Blank for no bound.
    Total,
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
