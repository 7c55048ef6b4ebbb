//! A session's state, which is a fold over its events and depends on nothing else.
//!
//! It is serialised only for checkpoints, which no other build reads, so its layout may change freely.

mod between_runs;
mod commands;
mod drafts;
mod event;
mod fold;
mod ledger;
mod memory;
mod phase;
mod repeats;
mod run;
mod standing;
mod usage;
mod users_words;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::between_runs::LastingApproval;
use self::drafts::Bookmark;
pub(crate) use self::event::{Approver, Binding, Called, Event, Impact};
pub use self::event::{Author, Mode, ModelRole, Opening, Outcome, Turn};
pub(crate) use self::ledger::Cause;
pub use self::ledger::{Row, RowStatus, RowUpdate, Rows};
pub use self::memory::Fact;
pub(crate) use self::memory::{require_item, require_room};
pub use self::phase::Phase;
pub use self::run::RowValues;
pub(crate) use self::run::{Evidence, Pass, PendingCall, Run};
pub(crate) use self::standing::Standing;
pub use self::standing::{PastRun, RunResult};
pub use self::usage::Usage;
pub(crate) use self::users_words::{UsersWords, named_sites};
use crate::effect::Delivery;
use crate::plan::{Plan, Question};
use crate::{Reason, Time, Verdict};

/// Something said after the request, which the planner must take into account.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Remark {
    Answer {
        question: String,
        answer: String,
    },
    /// The person asked for changes.
    Feedback(String),
    /// The agent asked to replan.
    Stuck(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Revision {
    pub(crate) hash: String,
    pub(crate) parent: Option<usize>,
    pub(crate) author: Author,
    pub(crate) at: Time,
    pub(crate) plan: Arc<Plan>,
    /// What an importer or planner had to guess.
    pub(crate) notes: Vec<String>,
    pub(crate) critique: Option<String>,
}

/// What is before the person during a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum PendingQuestion {
    Call(u64),
    Step(String),
    /// Whether this exact call, whose outcome was lost, took effect.
    Lost(u64),
    Values(Vec<RowValues>),
    Amendment {
        call: u64,
        reason: String,
        revision: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CallRecord {
    pub(crate) at: Time,
    /// The approved revision at the time.
    pub(crate) revision: Option<usize>,
    /// The id of the step that it was made for.
    pub(crate) step: Option<String>,
    /// It was made in a run, and not while planning.
    pub(crate) in_run: bool,
    pub(crate) called: Called,
    pub(crate) outcome: Option<(Outcome, String)>,
    pub(crate) delivery: Option<Delivery>,
    /// The person's answer, if the call was put to them.
    pub(crate) allowed: Option<bool>,
    /// Who confirmed that it took effect, after its outcome was lost.
    pub(crate) vouched_by: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct State {
    pub(crate) opening: Opening,
    /// Never `Waiting`: see [`State::phase`].
    stage: Phase,
    /// When the stage was entered.
    pub(crate) since: Time,
    pub(crate) last_at: Time,
    pub(crate) revisions: Vec<Revision>,
    pub(crate) current: Option<usize>,
    pub(crate) questions: Vec<Question>,
    pub(crate) remarks: Vec<Remark>,
    /// The files that the planner read, with their digests.
    pub(crate) relied_on: BTreeMap<String, String>,
    pub(crate) changed_files: Vec<String>,
    pub(crate) run: Option<Run>,
    pub(crate) standing: Option<Standing>,
    pub(crate) runs_started: u32,
    pub(crate) runs_ended: u32,
    /// The standing approval, if `run` is under a change that was approved for it alone.
    pub(crate) lasting: Option<LastingApproval>,
    /// Where the approved revision of a scheduled plan stands, while a draft is shown.
    pub(crate) under_draft: Option<Bookmark>,
    /// The draft that has made way for a run.
    pub(crate) waiting_draft: Option<Bookmark>,
    /// With the entry that raised it.
    pub(crate) pending_question: Option<(u64, PendingQuestion)>,
    /// Amendments and replans that the agent asked for.
    pub(crate) amendments: u32,
    pub(crate) calls: BTreeMap<u64, CallRecord>,
    pub(crate) tokens: BTreeMap<ModelRole, Usage>,
    /// What was said on entering the stage: a reply, a summary, a reason.
    pub(crate) phase_message: String,
}

impl CallRecord {
    pub(crate) fn is_pending(&self) -> bool {
        self.called.verdict == Verdict::Allow && self.outcome.is_none()
    }

    /// The gate refused it, or it passed as a look and then tried to send.
    pub(crate) fn was_stopped(&self) -> bool {
        let was_held = self.called.reason == Reason::Look && matches!(self.outcome, Some((Outcome::Held, _)));
        self.called.verdict == Verdict::Deny || was_held
    }
}

impl State {
    pub(crate) fn phase(&self) -> Phase {
        if self.stage == Phase::Running && self.pending_question.is_some() { Phase::Waiting } else { self.stage }
    }

    pub(crate) fn revision(&self) -> Option<&Revision> {
        self.revisions.get(self.current?)
    }

    /// The amendment before the person, or else the current revision.
    pub(crate) fn under_review(&self) -> Option<usize> {
        match &self.pending_question {
            Some((_, PendingQuestion::Amendment { revision, .. })) => Some(*revision),
            _ => self.current,
        }
    }

    /// The run whose progress and spent counts a new revision would inherit. Only a schedule that repeats has
    /// more runs than one.
    pub(crate) fn unfinished_run(&self) -> Option<&Run> {
        let is_over = self.under_draft.as_ref().is_some_and(|approved| approved.stage == Phase::Completed);
        self.run.as_ref().filter(|_| !is_over && !self.standing.as_ref().is_some_and(Standing::is_between_runs))
    }
}
