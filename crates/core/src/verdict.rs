//! What the gate answers.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Allow,
    /// Not yet: the person must answer first.
    Ask,
    Deny,
}

/// Why. Callers branch on this; the message beside it is for reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// A read inside the read scope, or a command that runs in a sandbox with no grant.
    Read,
    /// An action on a page that needs no grant, since the host holds back whatever it would send.
    Look,
    Granted,
    /// The person allowed this one call.
    Confirmed,
    /// The host does not guard this tool.
    Unguarded,
    /// A command that is not a call was carried out.
    Recorded,

    /// A limit says `"ask"`.
    ConfirmValue,
    /// The call sends fields that its grant does not limit.
    ConfirmFields,
    /// The same call was made before, and may have had its effect.
    ConfirmRepeat,
    /// Plan before Act is off, so each change is confirmed.
    ConfirmChange,
    /// The step's check is a person's word.
    ConfirmStep,
    /// An amendment is before the person.
    ConfirmAmendment,
    /// The outcome of a row's call was lost.
    ConfirmRow,
    /// The site says that more goes with a change than the card listed.
    ConfirmAlso,
    /// The agent has prepared the values that the plan left open.
    ConfirmValues,

    Malformed,
    UnknownTool,
    /// The call names Countersign's own store, settings or approval command.
    Protected,
    /// Only reads pass until a plan is approved.
    NotApproved,
    /// The session is paused, stalled or over.
    NotRunning,
    /// The person has yet to answer.
    Waiting,
    /// A read outside the read scope.
    OutsideScope,
    NoGrant,
    StepNotOpen,
    UnnamedArgument,
    MissingValue,
    OutsideLimit,
    OutsideSites,
    /// A destructive control needs a grant that names it.
    UnnamedControl,
    /// The control belongs to a record that no grant names.
    OtherRecord,
    /// The agent changed a field that the grant does not name.
    UnnamedField,
    /// A field no longer holds what it did when the plan was made.
    ValueChanged,
    /// The person has yet to confirm the values that the plan left open.
    ValuesNeeded,
    /// It would change a file that the plan puts out of scope.
    OutOfScope,
    CallsUsed,
    TotalExceeded,
    /// A call for per-item work must name its row.
    RowNeeded,
    /// The row has had this action, or may have.
    RowActed,
    /// The scratchpad or the ledger has no room.
    MemoryFull,
    UnknownStep,
    CheckNotPassed,
    /// Steps, checks or calls are unfinished.
    Unfinished,
    InvalidPlan,
    OpenQuestions,
    NotAmendable,
    AmendmentsUsed,
    /// The command has no meaning in this phase.
    WrongPhase,
    /// The revision, or the question, is not the current one.
    NotCurrent,
    /// The proposal is too old, or files that it relied on have changed.
    Stale,
    /// No rule of the user's approves this plan.
    NoRule,
}

impl Reason {
    /// Whether a wider plan could allow what was refused.
    pub(crate) fn is_amendable(self) -> bool {
        matches!(
            self,
            Self::OutsideScope
                | Self::NoGrant
                | Self::StepNotOpen
                | Self::UnnamedArgument
                | Self::MissingValue
                | Self::OutsideLimit
                | Self::OutsideSites
                | Self::UnnamedControl
                | Self::OtherRecord
                | Self::UnnamedField
                | Self::CallsUsed
                | Self::TotalExceeded
        )
    }
}

/// The answer to an agent's command.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Decision {
    pub verdict: Verdict,
    pub reason: Reason,
    /// For a person or a model. A refusal says what may be done instead.
    pub message: Cow<'static, str>,
    /// The journal entry of a call or a question, by which its outcome or answer is given.
    #[serde(skip)]
    pub id: Option<u64>,
    /// The requests that this call causes may leave. Without this, a host that gives `signs` must hold them.
    #[serde(skip)]
    pub may_send: bool,
}

impl Decision {
    pub(crate) fn new(verdict: Verdict, reason: Reason, message: impl Into<Cow<'static, str>>) -> Self {
        Self { verdict, reason, message: message.into(), id: None, may_send: false }
    }

    pub(super) fn sending(self, may_send: bool) -> Self {
        Self { may_send, ..self }
    }

    pub fn is_allowed(&self) -> bool {
        self.verdict == Verdict::Allow
    }
}

/// A command that was not carried out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Refusal {
    pub reason: Reason,
    pub message: String,
}

impl Refusal {
    pub(crate) fn new(reason: Reason, message: impl Into<String>) -> Self {
        Self { reason, message: message.into() }
    }
}

impl From<Refusal> for Decision {
    fn from(refusal: Refusal) -> Self {
        Self::new(Verdict::Deny, refusal.reason, refusal.message)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}
