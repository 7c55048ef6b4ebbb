//! Plan files and model replies, read and written.
//!
//! This crate does no I/O. It reads leniently and reports what it guessed, but it never guesses a grant: those come
//! only from the native JSON and Markdown forms, which are read strictly.

mod api;
mod draft;
mod encoding;
mod error;
mod import;
mod json;
mod markdown;
mod native;
mod places;
mod reply;

pub use api::*;
pub use encoding::decode_text;
pub use error::{ExportError, ImportError};
pub use import::{Imported, import};
pub use reply::{extract_json, without_reasoning};
