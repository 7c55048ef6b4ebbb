//! Plan files and model replies, read and written.
//!
//! This crate does no I/O. It reads leniently and reports what it guessed, but it never guesses a grant: those come
//! only from the native JSON and Markdown forms and a session's readable copy, which are read strictly.

mod brief;
mod check;
mod copy;
mod draft;
mod encoding;
mod error;
mod export;
mod import;
mod json;
mod markdown;
mod native;
mod places;
mod reply;

pub use brief::{Brief, read_brief};
pub use check::{Finding, Severity, SourceFile, check};
pub use copy::{CopyFacts, CopyState, read_copy, write_copy};
pub use encoding::decode_text;
pub use error::{ExportError, ImportError};
pub use export::{Exported, Format, export};
pub use import::{Imported, import};
pub use reply::{extract_json, without_reasoning};
