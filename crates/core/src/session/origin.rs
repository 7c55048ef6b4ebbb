//! What tells a session from the one that it was made from, whose title and request it shares.

use serde::{Deserialize, Serialize};

use super::Session;
use crate::Time;
use crate::state::Author;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Derived {
    Clone,
    /// The exact calls of a run, or a clone of them.
    Routine,
}

impl Session {
    /// How and when it was made from another session, if it was.
    pub fn derived(&self) -> Option<(Derived, Time)> {
        let first = self.state().revisions.first().filter(|_| self.state().opening.cloned_from.is_some())?;
        let is_routine = first.author == Author::Model && first.plan.steps.iter().any(|step| !step.calls.is_empty());
        Some((if is_routine { Derived::Routine } else { Derived::Clone }, first.at))
    }
}
