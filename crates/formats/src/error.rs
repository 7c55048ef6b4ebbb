//! Why a file could not be read or written.

use std::fmt;

use countersign_core::text;

/// Why an input is not a plan, a brief or an answer, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportError {
    /// The line of the fault, counted from 1, if it has one.
    pub line: Option<u32>,
    pub(crate) message: String,
}

impl ImportError {
    pub(crate) fn new(message: impl AsRef<str>) -> Self {
        Self { line: None, message: text::visible(message.as_ref()) }
    }

    pub(crate) fn at(line: u32, message: impl AsRef<str>) -> Self {
        Self { line: Some(line), ..Self::new(message) }
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for ImportError {}

/// Why a format cannot hold a plan at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExportError(pub(crate) String);

impl fmt::Display for ExportError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ExportError {}
