//! Runs the Countersign component under wasmtime. It adds no rule: each method of [`Countersign`] is one function in
//! `wit/`, whose comments are the contract.
//!
//! The component's bytes are `dist/countersign.wasm`, which `./dev build` leaves. Build it from the same release as
//! this crate, or a later one, and read it at run time or embed it with `include_bytes!`.
//!
//! A method's outer `Result` says whether the component answered, and any inner one is its answer. A method that gives
//! a [`types::Decision`] has no outer one: if the component does not answer, the verdict is `deny`.
//!
//! ```no_run
#![doc = include_str!("../../../examples/hosts/rust/gate.rs")]
//! ```
#![warn(missing_docs)]

mod cache;
mod calls;
mod cases;
mod conveniences;
mod error;
mod handles;
mod http;
mod imports;
mod instance;
mod network;

pub use self::cases::{Case, case_name};
pub use self::error::Error;
pub use self::handles::{Driver, Handle, Plan, Replay, Session, Toolkit};
pub use self::instance::Countersign;
pub use self::network::http_agent;

#[allow(missing_docs, unreachable_pub, clippy::all, clippy::restriction)]
mod bindings {
    wasmtime::component::bindgen!({ path: "../../wit", world: "countersign", imports: { default: trappable } });
}

/// The types of the `types` interface.
pub mod types {
    pub use crate::bindings::countersign::planner::types::{
        Call, Context, Decision, Effect, Fact, Mode, ModelRole, Outcome, Question, Reason, Refusal, Role, RowStatus,
        Tool, Verdict,
    };
}

/// The types of the `review` interface.
pub mod review {
    pub use crate::bindings::countersign::planner::review::{
        Activity, Author, Card, Change, ChangeKind, GrantLine, JournalLine, Ledger, Note, NoteKind, PastRun, Phase,
        Report, ReportLine, RevisionLine, Row, RunOutcome, Schedule, StepCard, StepState, TokenUse, View, Waiting,
        WaitingKind,
    };
}

/// The types of the `actions` interface.
pub mod actions {
    pub use crate::bindings::countersign::planner::actions::{
        Acted, ActionOutcome, Judged, ObservedCall, Ruling, ToolKind,
    };
}

/// The types of the `commands` interface.
pub mod commands {
    pub use crate::bindings::countersign::planner::commands::{
        Changed, ChangedFile, CommandResult, FileChange, Patch, Permission,
    };
}

/// The types of the `controls` interface.
pub mod controls {
    pub use crate::bindings::countersign::planner::controls::{Control, WaitsFor};
}

/// The types of the `layout` interface.
pub mod layout {
    pub use crate::bindings::exports::countersign::planner::layout::{Line, LineKind, ViewPart};
}

/// The types of the `tables` interface.
pub mod tables {
    pub use crate::bindings::countersign::planner::tables::{
        Cell, EndedRow, LedgerCount, News, RowEdit, TableCard, TableRow, TableView,
    };
}

/// The types of the `usage` interface.
pub mod usage {
    pub use crate::bindings::countersign::planner::usage::ModelUse;
}

/// The types of the `plans` interface.
pub mod plans {
    pub use crate::bindings::exports::countersign::planner::plans::{
        CopyFacts, CopyState, Exported, Finding, Format, Severity, SourceFile,
    };
}

/// The types of the `sessions` interface.
pub mod sessions {
    pub use crate::bindings::exports::countersign::planner::sessions::{
        Enforcement, Environment, JournalHead, Opening, Restart, ReviewRule,
    };
}

/// The types of the `agent` interface.
pub mod agent {
    pub use crate::bindings::exports::countersign::planner::agent::RowUpdate;
}

/// The types of the `tooling` interface.
pub mod tooling {
    pub use crate::bindings::exports::countersign::planner::tooling::{
        Answer, Definition, Page, Progress, Ran, Reply, ReviewerPrompt,
    };
}

/// The types of the `web-review` interface.
pub mod web_review {
    pub use crate::bindings::exports::countersign::planner::web_review::Reply;
}

/// The types of the `driving` interface.
pub mod driving {
    pub use crate::bindings::exports::countersign::planner::driving::{
        Action, Answer, Api, Element, Errand, HttpHead, HttpRequest, Model, Observed, Page, Preset, Ran, Response,
        Settings, Sighting, Start,
    };
}
