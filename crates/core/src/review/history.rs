//! The journal, for reading.

use serde::{Deserialize, Serialize};

use crate::session::Replay;
use crate::state::Event;
use crate::text::{shorten, visible_line};
use crate::{Problem, Time, json};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JournalLine {
    pub entry: u64,
    pub at: Time,
    /// Such as `approved` or `called`.
    pub kind: String,
    /// The entry's fields on one line, each long one shortened.
    pub text: String,
}

/// Verifies a journal and describes each entry.
pub fn describe_journal(lines: &[String]) -> Result<Vec<JournalLine>, Problem> {
    let mut replay = Replay::new(None);
    let described = replay.add_and_describe(lines)?;
    replay.end().map(|_| described)
}

impl Replay {
    /// As [`Self::add`], and describes each of these entries.
    pub fn add_and_describe(&mut self, lines: &[String]) -> Result<Vec<JournalLine>, Problem> {
        let mut described = Vec::new();
        self.add_and_visit(lines, &mut |entry| {
            let (kind, text) = describe(&entry.event);
            described.push(JournalLine { entry: entry.seq, at: entry.at, kind, text: visible_line(&text) });
        })?;
        Ok(described)
    }
}

fn describe(event: &Event) -> (String, String) {
    let value = json::encode(event);
    let Some((kind, fields)) = value.as_object().and_then(|tagged| tagged.iter().next()) else {
        return (value.as_str().unwrap_or_default().to_owned(), String::new());
    };
    let bookkeeping = |name: &str| matches!(name, "plan" | "digest" | "spend" | "more" | "impact" | "binding");
    let fields =
        fields.as_object().into_iter().flatten().filter(|(name, field)| !bookkeeping(name) && !field.is_null());
    let fields: Vec<_> =
        fields.map(|(name, field)| format!("{name}: {}", shorten(&json::canonical(field), 300))).collect();
    (kind.clone(), fields.join(", "))
}
