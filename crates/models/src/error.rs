//! Why an exchange failed.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelErrorKind {
    BadSettings,
    BadKey,
    UnknownModel,
    ContextFull,
    Unreachable,
    TimedOut,
    RateLimited,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelError {
    pub kind: ModelErrorKind,
    /// The cause and the fix, on one line. It never holds the key or a control character.
    pub message: String,
}

impl ModelErrorKind {
    pub(crate) fn because(self, message: impl Into<String>) -> ModelError {
        ModelError { kind: self, message: message.into() }
    }
}

impl fmt::Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ModelError {}
