//! What came of exporting or importing all stored data.

use serde::{Deserialize, Serialize};

use crate::Settings;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExportedAll {
    /// The name under which the background offers it: see extension/handover.ts.
    pub file: String,
    pub sessions: usize,
    /// What is damaged, each with the cause.
    pub left_out: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ImportedAll {
    pub added: usize,
    /// How many of those wait to be resumed.
    pub paused: usize,
    pub already_here: usize,
    /// The present settings, and what the file would make of them, if they differ. Nothing has been changed.
    pub settings: Option<Box<[Settings; 2]>>,
}
