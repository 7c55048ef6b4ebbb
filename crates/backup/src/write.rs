//! Writing the file a part at a time.

use countersign_core::{JournalHead, Time, json};
use countersign_messages::{Attachment, Settings};
use serde::Serialize;

use crate::{Digest, FORMAT, Header, Line, MAX_BYTES};

pub struct Writer {
    digest: Digest,
    unsent: String,
    bytes: u64,
}

impl Writer {
    pub fn start() -> Self {
        let mut writer = Self { digest: Digest::default(), unsent: String::new(), bytes: 0 };
        writer.add(&Header { countersign_backup: FORMAT });
        writer
    }

    pub fn settings(&mut self, mut settings: Settings, with_keys: bool) {
        if !with_keys {
            let models = [&mut settings.model, &mut settings.planner, &mut settings.reviewer];
            models.into_iter().flatten().for_each(|model| model.key.clear());
        }
        self.add(&Line::Settings(Box::new(settings)));
    }

    /// `journal` has been verified, and ends at `head`.
    pub fn session(&mut self, head: JournalHead, updated: Time, attachments: Vec<Attachment>, journal: &[String]) {
        self.add(&Line::Session { head, updated, attachments });
        journal.iter().for_each(|entry| self.add_line(entry.trim()));
    }

    /// The text that was added since this was last called. It fails rather than make a file that cannot be read back.
    pub fn take(&mut self) -> Result<String, String> {
        if self.bytes > MAX_BYTES {
            let most = MAX_BYTES >> 20;
            return Err(format!(
                "The stored data is more than {most} MiB, the most that a backup may hold. \
                 Delete sessions with large files or very many runs from History, and export again."
            ));
        }
        Ok(std::mem::take(&mut self.unsent))
    }

    /// The rest of the text.
    pub fn finish(mut self) -> Result<String, String> {
        self.add(&Line::End { sha256: self.digest.so_far() });
        self.take()
    }

    fn add(&mut self, value: &impl Serialize) {
        self.add_line(&json::encode(value).to_string());
    }

    fn add_line(&mut self, line: &str) {
        self.digest.add(line);
        self.unsent.extend([line, "\n"]);
        self.bytes += line.len() as u64 + 1;
    }
}
