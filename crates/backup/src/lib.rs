//! All of the extension's data as one file. This crate does no I/O.
//!
//! The file is JSON Lines: a header, the settings, each session followed by its journal byte for byte, and last a
//! digest of all the lines before it.

mod read;
mod settings;
mod write;

use countersign_core::{JournalHead, Time};
use countersign_messages::{Attachment, Settings};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

pub use self::read::{Backup, SavedSession, check_size, read};
pub use self::settings::merge_settings;
pub use self::write::Writer;

/// The version of the file's format.
const FORMAT: u64 = 1;
/// An import holds the whole file in memory, so that it can store all of it or none.
const MAX_BYTES: u64 = 512 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    countersign_backup: u64,
}

/// A line that is neither the header nor a journal's entry.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line {
    Settings(Box<Settings>),
    /// `head.entries` entries follow.
    Session {
        head: JournalHead,
        updated: Time,
        attachments: Vec<Attachment>,
    },
    End {
        sha256: String,
    },
}

/// Of lines with a line feed after each, however the file now ends them.
#[derive(Default)]
struct Digest(Sha256);

impl Digest {
    fn add(&mut self, line: &str) {
        self.0.update(line);
        self.0.update("\n");
    }

    fn so_far(&self) -> String {
        self.0.clone().finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
