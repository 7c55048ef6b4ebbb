//! What the journal records. Released variants and fields are never changed, only added to.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{RowUpdate, RowValues, RunResult};
use crate::contract::{Charge, Share};
use crate::effect::{Delivery, PageEffect};
use crate::plan::{Plan, Question};
use crate::{Call, Reason, Time, Verdict};

/// How a session begins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    /// Unique, and chosen by the host.
    pub id: String,
    /// What the person asked for, in their words.
    pub request: String,
    /// The address of the page that they were on.
    pub page: Option<String>,
    /// The session whose plan this one copies.
    pub cloned_from: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mode: Mode,
    /// The conversation that this request continues, oldest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub earlier: Vec<Turn>,
    /// The names of the files that the person attached.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attachments: Vec<String>,
}

/// What the person wants from a request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    #[default]
    Act,
    /// An answer. No plan can be proposed, so only reads ever pass.
    Ask,
    /// A plan, which no rule approves.
    Plan,
}

/// An earlier request, and how it ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub session: String,
    pub request: String,
    /// Markdown. May be empty.
    pub reply: String,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Who wrote a revision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Author {
    Model,
    Person,
    /// Computed from a refused call.
    Amendment,
}

/// How an allowed call ended, as the host saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Succeeded,
    Failed,
    /// The host is sure that nothing happened, so the call uses up nothing.
    NotRun,
    /// It may or may not have had its effect.
    Unknown,
    /// The page tried to send something, and the host kept it from leaving. The call uses up nothing.
    Held,
    /// It had leave to send and sent nothing, as when it only opened a dialog. The call uses up nothing.
    NothingSent,
}

/// What a model was called for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ModelRole {
    Planner,
    Executor,
    Reviewer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Approver {
    Person(String),
    /// The user's setting for plans that change nothing.
    OnlyReads,
    /// The user switched Plan before Act off.
    ReviewOff,
}

/// What an approval names beside its revision. The session is named by the journal that holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Binding {
    /// A digest of the definitions of the tools that the plan grants.
    pub(crate) tools: String,
    pub(crate) workspace: Option<String>,
    pub(crate) model: Option<String>,
    /// The plan runs commands, and the card said that they are confined.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) confined: bool,
}

/// A call and its verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Called {
    /// With secrets masked.
    pub(crate) call: Call,
    pub(crate) verdict: Verdict,
    pub(crate) reason: Reason,
    /// Left out for an ordinary allowed call.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) message: String,
    /// Names the call, where the person may yet allow it. One with a secret has none, since a guess could be checked
    /// against it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) digest: Option<String>,
    #[serde(rename = "spend", default, skip_serializing_if = "Option::is_none")]
    pub(crate) charge: Option<Charge>,
    /// The earlier call, of unknown outcome, that this one repeats.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) repeats: Option<u64>,
    /// The grants and rows of a bulk action's other records.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) more: Vec<Share>,
    /// Whether it was taken for a look or a change, and why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) on_page: Option<PageEffect>,
    /// Names what it does to its row.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) action: Option<String>,
    pub(crate) impact: Impact,
}

impl Called {
    pub(crate) fn shares(&self) -> Vec<Share> {
        let row = self.call.row.clone().filter(|_| self.action.is_some());
        let mut shares = vec![Share { charge: self.charge.clone(), row }];
        shares.extend(self.more.iter().cloned());
        shares
    }
}

/// What a call does to the evidence gathered so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Impact {
    None,
    /// It is a run of these steps' check.
    Checks(Vec<String>),
    /// It may change files.
    Workspace,
    /// It may change something else.
    World,
    /// It may change what the page shows, and nothing else.
    Page,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Event {
    Started(Opening),
    FileRead {
        path: String,
        digest: String,
    },
    Asked {
        questions: Vec<Question>,
    },
    Answered {
        answers: Vec<String>,
    },
    Replied {
        text: String,
    },
    Proposed {
        revision: String,
        author: Author,
        plan: Arc<Plan>,
        notes: Vec<String>,
    },
    Critiqued {
        revision: String,
        text: String,
    },
    ChangesAsked {
        feedback: String,
    },
    /// The person went back to the plan that they had asked to have changed.
    FeedbackWithdrawn,
    WentStale {
        files: Vec<String>,
    },
    Approved {
        revision: String,
        by: Approver,
        binding: Binding,
        /// The end of a new standing approval.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        expires: Option<Time>,
    },
    /// A change that holds until the present run of a repeating schedule ends.
    ApprovedForRun {
        revision: String,
        by: Approver,
        binding: Binding,
    },
    /// The next entry starts a change to a scheduled plan, and the approved revision stands meanwhile. Without this
    /// before it, as in older journals, a change suspends the schedule.
    DraftBegun,
    /// A change to a scheduled plan was rejected, and the approved revision stands.
    DraftDropped {
        feedback: String,
    },
    /// The journal came from a file, so what it says that the person confirmed no longer counts.
    Imported,
    Voided {
        why: String,
    },
    Rejected {
        feedback: String,
    },
    Called(Box<Called>),
    Ended {
        call: u64,
        outcome: Outcome,
        summary: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        delivery: Option<Delivery>,
    },
    PageChecked {
        step: String,
        passed: bool,
        url: String,
    },
    ConfirmationAsked {
        step: String,
    },
    LossRaised {
        call: u64,
    },
    StepConfirmed {
        step: String,
        by: String,
    },
    StepDone {
        step: String,
        note: String,
    },
    Reopened {
        step: String,
    },
    AmendmentAsked {
        call: u64,
        reason: String,
        revision: String,
        plan: Arc<Plan>,
    },
    ReplanAsked {
        reason: String,
    },
    Allowed {
        question: u64,
        by: String,
    },
    Declined {
        question: u64,
    },
    /// The question was about a call whose secrets a restart has lost.
    Withdrawn {
        question: u64,
    },
    Paused {
        why: String,
    },
    Stalled,
    Resumed {
        by: String,
    },
    Retried {
        by: String,
    },
    TokensUsed {
        role: ModelRole,
        input: u64,
        output: u64,
        #[serde(default, skip_serializing_if = "is_default")]
        cached: u64,
        /// The requests that this reply took, beyond its one.
        #[serde(default, skip_serializing_if = "is_default")]
        more_requests: u32,
    },
    Completed {
        summary: String,
    },
    Failed {
        reason: String,
    },
    Cancelled,
    Noted {
        name: String,
        value: String,
    },
    RowsUpdated {
        rows: Vec<RowUpdate>,
    },
    ValuesProposed {
        rows: Vec<RowValues>,
    },
    /// The rows that the person kept, with the values as they left them.
    ValuesConfirmed {
        question: u64,
        by: String,
        rows: Vec<RowValues>,
    },
    /// A row's exact calls could not be made, so they are struck off.
    RowLeft {
        row: String,
        #[serde(rename = "permits")]
        grants: Vec<usize>,
        reason: String,
    },
    /// With what the step's exact calls would have used of its grants.
    HandedOver {
        step: String,
        #[serde(rename = "spends")]
        charges: Vec<Charge>,
    },
    /// `due` is the scheduled run that this is, and `by` the person who started it.
    RunStarted {
        due: Option<Time>,
        late: bool,
        by: Option<String>,
        /// It starts with only the values that the plan carries over. Without this, it had all the earlier notes.
        #[serde(default, skip_serializing_if = "is_default")]
        forgets: bool,
    },
    Missed {
        count: u32,
        last: Time,
    },
    /// The end of a run that has more to come after it.
    RunEnded {
        result: RunResult,
        summary: String,
        pauses: bool,
    },
    ConditionMet,
    Suspended {
        until: Time,
    },
    Woke,
}
