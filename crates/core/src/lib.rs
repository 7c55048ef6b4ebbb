//! Plans, the gate and the session journal.
//!
//! This crate does no I/O, reads no clock and makes no randomness: the host passes the time in, and stores the
//! journal entries that come out. It never approves anything on an agent's word.
//!
//! ```
//! use countersign_core::*;
//!
//! let tools = Catalogue::from_json(r#"[{"name": "pay", "effect": "destructive"}]"#)?;
//! let plan = plan::Plan::from_json(
//!     r#"{"title": "Pay rent", "steps": [{"id": "1", "action": "Pay",
//!         "allow": [{"tool": "pay", "args": {"amount": {"max": 900}}}]}]}"#,
//! ).map_err(|problems| Problem::list(&problems))?;
//! let call = Call::from_json(r#"{"tool": "pay", "args": {"amount": 850}}"#)?;
//! let now = Time::parse("2027-01-15T10:00:00Z")?;
//!
//! let opening = Opening { id: "s1".into(), request: "Pay the rent".into(), ..Opening::default() };
//! let mut session = Session::start(opening, Environment { tools, ..Environment::default() }, now);
//! let revision = plan.revision();
//! session.agent(AgentCommand::Propose(plan.into()), now);
//! assert_eq!(session.decide(&call, now).reason, Reason::NotApproved);
//!
//! session.human(HumanCommand::Approve { revision, by: "Ada".into(), files: Default::default() }, now)?;
//! assert_eq!(session.agent(AgentCommand::Call(call.clone()), now).verdict, Verdict::Allow);
//! assert_eq!(session.agent(AgentCommand::Call(call), now).reason, Reason::CallsUsed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod call;
mod catalogue;
mod contract;
pub mod effect;
mod environment;
mod gate;
pub mod json;
pub mod mask;
pub mod observed;
pub mod plan;
mod problem;
#[cfg(feature = "rehearse")]
mod rehearse;
pub mod review;
mod session;
mod state;
pub mod text;
mod time;
mod verdict;
mod wording;

pub use call::Call;
pub use catalogue::{Catalogue, Effect, Role, Tool, ToolKind};
pub use contract::GrantedTools;
pub use environment::{Enforcement, Environment, Policy, Review};
pub use mask::{is_secret, output as mask_output};
pub use problem::Problem;
#[cfg(feature = "rehearse")]
#[doc(hidden)]
pub use rehearse::rehearse;
pub use session::{
    AgentCommand, Control, Derived, HumanCommand, JournalHead, Observation, Permission, Replay, Restart, Session,
    WaitsFor, verify_journal,
};
pub use state::{
    Author, Fact, Mode, ModelRole, Opening, Outcome, PastRun, Phase, Remark, Row, RowStatus, RowUpdate, RowValues,
    Rows, RunResult, Turn, Usage,
};
pub use time::Time;
pub use verdict::{Decision, Reason, Refusal, Verdict};
