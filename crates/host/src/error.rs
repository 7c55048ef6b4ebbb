//! Why the component gave no answer.

use std::fmt;
use std::time::Duration;

use crate::types::{Decision, Reason, Verdict};

/// The component gave no answer. After one of these the instance refuses everything: take [`Countersign::fresh`], and
/// open each session again from its stored entries.
///
/// [`Countersign::fresh`]: crate::Countersign::fresh
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The bytes are not a Countersign component that this crate can run.
    NotLoaded(String),
    /// The system would not give it the memory to start.
    NoRoom(String),
    /// A call ran for longer than this.
    OutOfTime(Duration),
    /// The component needed more than this many bytes.
    OutOfMemory(usize),
    /// Any other trap, or a handle that was released or is another instance's.
    Trapped(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotLoaded(why) => {
                write!(f, "cannot load the component; expected countersign.wasm of this release or a later one: {why}")
            }
            Self::NoRoom(why) => {
                write!(f, "there is not enough memory to start; free some, or raise a limit such as `ulimit -v`: {why}")
            }
            Self::OutOfTime(limit) => write!(f, "the component was stopped after {limit:?} on one call"),
            Self::OutOfMemory(limit) => write!(f, "the component was stopped at its limit of {limit} bytes of memory"),
            Self::Trapped(why) => write!(f, "the component stopped: {why}"),
        }
    }
}

impl std::error::Error for Error {}

impl Error {
    pub(crate) fn not_loaded(error: wasmtime::Error) -> Self {
        let why = format!("{error:#}");
        // Wasmtime passes ENOMEM on in more than one type.
        if why.contains("(os error 12)") { Self::NoRoom(why) } else { Self::NotLoaded(why) }
    }

    pub(crate) fn refusal(self) -> Decision {
        let message = format!("The gate could not decide, so this is refused: {self}.");
        Decision { verdict: Verdict::Deny, reason: Reason::Other, message, id: None }
    }
}
