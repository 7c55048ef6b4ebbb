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
pub mod effect;
mod environment;
mod gate;
pub mod json;
pub mod observed;
pub mod plan;
mod problem;
#[cfg(feature = "rehearse")]
mod rehearse;
pub mod review;
mod session;
pub mod text;
mod time;

pub use call::Call;
pub use catalogue::{Catalogue, Effect, Role, Tool, ToolKind};
pub use environment::{Enforcement, Environment, Policy, Review};
pub use gate::{Decision, GrantedTools, Reason, Refusal, Verdict};
pub use problem::Problem;
#[cfg(feature = "rehearse")]
#[doc(hidden)]
pub use rehearse::rehearse;
pub use session::{
    AgentCommand, Author, Fact, HumanCommand, JournalHead, Mode, ModelRole, Observation, Opening, Outcome, PastRun,
    Permission, Phase, Remark, Replay, Restart, Row, RowStatus, RowUpdate, RowValues, Rows, RunResult, Session, Turn,
    is_secret, mask, mask_output, verify_journal,
};
pub use session::{Control, Derived, Usage, WaitsFor};
pub use time::Time;
