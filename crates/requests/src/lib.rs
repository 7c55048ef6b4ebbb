//! Answers the panel's requests about one session, for the extension's worker and for the component. It does no I/O.

pub mod commands;
pub mod exports;
pub mod outline;
pub mod screen;
pub mod web;

/// The error is a message for the person.
type Result<T> = std::result::Result<T, String>;

pub const NO_PLAN: &str = "This session has no plan yet.";
