//! The journal's lines: each is `{"hash":"…","entry":{…}}`, and each entry names the hash before it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::state::Event;
use crate::{Problem, Time, json};

/// The version of the journal's format.
const FORMAT: u64 = 1;
const MAX_LINE_BYTES: usize = 64 << 20;

/// The end of a journal. Kept apart from it, this shows when entries were cut off.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct JournalHead {
    pub entries: u64,
    /// The last entry's hash.
    pub hash: String,
}

#[derive(Deserialize)]
pub(crate) struct Entry {
    v: u64,
    pub(crate) seq: u64,
    pub(crate) at: Time,
    prev: String,
    pub(crate) event: Event,
}

impl JournalHead {
    /// The line for the next entry.
    pub(super) fn append(&mut self, at: Time, event: &Event) -> String {
        self.entries += 1;
        let entry =
            json!({"v": FORMAT, "seq": self.entries, "at": at.0, "prev": self.hash, "event": json::encode(event)});
        let entry = json::canonical(&entry);
        self.hash = json::digest(&entry);
        format!("{{\"hash\":\"{}\",\"entry\":{entry}}}", self.hash)
    }

    fn follow(&mut self, line: &str) -> Result<Entry, String> {
        if line.len() > MAX_LINE_BYTES {
            return Err("it is longer than 64 MiB".to_owned());
        }
        let (hash, text) = hash_and_entry(line).ok_or("it is not a journal entry")?;
        let value = json::parse_stored(text)?;
        if let Some(newer) = value.get("v").and_then(Value::as_u64).filter(|version| *version > FORMAT) {
            return Err(format!(
                "it has format {newer}, and this Countersign reads format {FORMAT}; upgrade Countersign"
            ));
        }
        if json::digest(text) != hash {
            return Err("it does not match its hash, so it was edited".to_owned());
        }
        let entry: Entry =
            json::decode(value).map_err(|problem| format!("{problem}; a newer Countersign may read it"))?;
        if entry.v != FORMAT {
            return Err(format!("it has format {}, which never existed", entry.v));
        }
        if entry.seq != self.entries + 1 || entry.prev != self.hash {
            return Err("it does not follow the entry before it, so one was removed, moved or replaced".to_owned());
        }
        if matches!(entry.event, Event::Started(_)) != (entry.seq == 1) {
            return Err("a journal starts once, with its first entry".to_owned());
        }
        *self = Self { entries: entry.seq, hash: hash.to_owned() };
        Ok(entry)
    }

    /// Follows the chain through these lines.
    pub(super) fn read_on(
        &mut self,
        lines: &[String],
        known: Option<&Self>,
        mut visit: impl FnMut(Entry),
    ) -> Result<(), Problem> {
        for line in lines {
            let (place, mut next) = (format!("entry {}", self.entries + 1), self.clone());
            let entry = next.follow(line.trim_end()).map_err(|message| Problem::new(&place, message))?;
            if known.is_some_and(|known| known.entries == next.entries && known.hash != next.hash) {
                return Err(Problem::new(place, "its hash is not the one that was kept, so the journal was rewritten"));
            }
            *self = next;
            visit(entry);
        }
        Ok(())
    }

    pub(super) fn require_reached(&self, known: Option<&Self>) -> Result<(), Problem> {
        let expected = known.map_or(1, |known| known.entries.max(1));
        if self.entries < expected {
            return Err(Problem::new(
                "",
                format!("expected at least {expected} entries, found {}: the end is missing", self.entries),
            ));
        }
        Ok(())
    }

    /// Whether this line is the entry that the head names, unedited.
    pub(super) fn is_at(&self, line: &str) -> bool {
        hash_and_entry(line.trim_end()).is_some_and(|(hash, text)| hash == self.hash && json::digest(text) == hash)
    }
}

fn hash_and_entry(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("{\"hash\":\"")?.strip_suffix('}')?.split_once("\",\"entry\":")
}

/// Checks the chain, and that it passes through `known`, a head that the host kept. Returns the journal's own head.
pub fn verify_journal(lines: &[String], known: Option<&JournalHead>) -> Result<JournalHead, Problem> {
    let mut head = JournalHead::default();
    head.read_on(lines, known, |_| {})?;
    head.require_reached(known).map(|()| head)
}
