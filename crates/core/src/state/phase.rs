//! The phases of a session.

use serde::{Deserialize, Serialize};

/// Where a session is in the life of its plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    #[default]
    Planning,
    /// Blocking questions await answers.
    Questions,
    Proposed,
    Stale,
    /// Approved, and the lease is live.
    Running,
    /// Running, but a confirmation or an amendment is before the person.
    Waiting,
    Paused,
    Stalled,
    Completed,
    Failed,
    Rejected,
    Cancelled,
    /// The request needed no plan.
    Answered,
    /// Approved, and waiting for its next run or for a suspended run to go on.
    Scheduled,
}

impl Phase {
    /// Whether the session has come to an end. Only a failed one can go on, by a retry.
    pub fn is_over(self) -> bool {
        matches!(self, Self::Completed | Self::Failed | Self::Rejected | Self::Cancelled | Self::Answered)
    }

    pub(crate) fn has_lease(self) -> bool {
        matches!(self, Self::Running | Self::Waiting)
    }
}
