//! What is stored, and in which format. Data that is newer or damaged is refused, and never written over.

use std::cell::RefCell;
use std::rc::Rc;

use countersign_core::text::{shorten, visible, visible_line};
use countersign_core::{JournalHead, Replay, Session, Time, json};
use countersign_messages::{Attachment, Settings, Summary};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::attention::Outlook;
use crate::database::{Database, NewSession, Table};
use crate::{Error, Result, checkpoint};

const FORMAT: u64 = 1;
const SETTINGS: &str = "settings";
const KNOWN_MODELS: &str = "known-models";
const TITLE_CHARACTERS: usize = 120;
/// How much of a request History can search.
const REQUEST_CHARACTERS: usize = 500;

/// What is kept beside a journal.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) id: String,
    pub(crate) title: String,
    request: String,
    updated: Time,
    pub(crate) head: JournalHead,
    /// The model that the approval names.
    pub(crate) model: Option<String>,
    pub(crate) outlook: Outlook,
}

pub(crate) struct Stored {
    pub(crate) record: Record,
    pub(crate) replay: Replay,
    pub(crate) snapshot: String,
}

impl Record {
    pub(crate) fn of(session: &Session, outlook: Outlook, now: Time) -> Self {
        let opening = session.opening();
        let title = session.plan().map_or(&opening.request, |plan| &plan.title);
        Self {
            id: opening.id.clone(),
            title: visible_line(&shorten(title, TITLE_CHARACTERS)),
            request: visible(&shorten(&opening.request, REQUEST_CHARACTERS)),
            updated: now,
            head: session.head().clone(),
            model: session.approved_model().map(str::to_owned),
            outlook,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Store {
    database: Database,
    /// Every readable record, once read. The badge and the alarm need them all at each change of phase.
    records: Rc<RefCell<Option<Vec<Rc<Record>>>>>,
}

impl Store {
    pub(crate) async fn open() -> Result<Self> {
        Database::open().await.map(|database| Self { database, records: Rc::default() })
    }

    pub(crate) async fn settings(&self) -> Result<Settings> {
        let stored = self.database.get(Table::Settings, SETTINGS).await?;
        stored.map_or(Ok(Settings::default()), |text| read_settings(&text))
    }

    pub(crate) async fn save_settings(&self, settings: &Settings) -> Result<()> {
        self.settings().await?;
        self.database.write(SETTINGS, &[(Table::Settings, &pack(settings))], &[]).await
    }

    /// What the driver has learnt about models' servers. It is only a cache, so losing it is no error.
    pub(crate) async fn known_models(&self) -> String {
        self.database.get(Table::Settings, KNOWN_MODELS).await.ok().flatten().unwrap_or_default()
    }

    pub(crate) async fn save_known_models(&self, known: &str) {
        drop(self.database.write(KNOWN_MODELS, &[(Table::Settings, known)], &[]).await);
    }

    /// Stores the session's new entries, its head and the driver's snapshot, all or none.
    pub(crate) async fn save(&self, record: &Record, entries: &[String], snapshot: &str) -> Result<()> {
        let first = record.head.entries + 1 - entries.len() as u64;
        let entries: Vec<_> = (first..).zip(entries.iter().map(String::as_str)).collect();
        self.database
            .write(&record.id, &[(Table::Sessions, &pack(record)), (Table::Snapshots, snapshot)], &entries)
            .await?;
        self.replace(&record.id, Some(record));
        let is_between_runs = record.outlook.standing && !record.outlook.is_at_work();
        if is_between_runs && !entries.is_empty() && record.head.entries >= Replay::LONG_JOURNAL {
            // This renews the checkpoint. What is stored is safe without one, and the next opening reports any damage.
            drop(checkpoint::replay(&self.database, record).await);
        }
        Ok(())
    }

    pub(crate) async fn load(&self, id: &str) -> Result<Stored> {
        let record = self.record(id).await?;
        let snapshot = self.database.get(Table::Snapshots, id).await?.unwrap_or_default();
        let replay = checkpoint::replay(&self.database, &record).await.map_err(|why| why.within("error_choose_new"))?;
        Ok(Stored { record, replay, snapshot })
    }

    pub(crate) async fn load_run(&self, id: &str, number: u32) -> Result<Replay> {
        checkpoint::replay_run(&self.database, &self.record(id).await?, number).await
    }

    /// Every entry, verified from the first.
    pub(crate) async fn journal(&self, record: &Record) -> Result<Vec<String>> {
        checkpoint::verify_whole(&self.database, record).await
    }

    pub(crate) async fn record(&self, id: &str) -> Result<Record> {
        let stored = self.database.get(Table::Sessions, id).await?;
        read_record(&stored.ok_or_else(|| Error::new("error_no_session"))?)
    }

    /// Whether it has a record, readable or not.
    pub(crate) async fn has(&self, id: &str) -> Result<bool> {
        Ok(self.database.get(Table::Sessions, id).await?.is_some())
    }

    /// Stores whole sessions with their journals and files, all or none. It replaces nothing.
    pub(crate) async fn add_all(&self, sessions: &[(Record, Vec<String>, Vec<Attachment>)]) -> Result<()> {
        let mut new = Vec::new();
        for (record, entries, files) in sessions {
            let mut records = vec![(Table::Sessions, pack(record))];
            if !files.is_empty() {
                records.push((Table::Attachments, pack(files)));
            }
            new.push(NewSession { id: &record.id, records, entries });
        }
        self.database.add_sessions(&new).await?;
        sessions.iter().for_each(|(record, ..)| self.replace(&record.id, Some(record)));
        Ok(())
    }

    pub(crate) async fn delete(&self, id: &str) -> Result<()> {
        self.database.delete(id).await.map(|()| self.replace(id, None))
    }

    pub(crate) async fn attach(&self, id: &str, files: &[Attachment]) -> Result<()> {
        if files.is_empty() {
            Ok(())
        } else {
            self.database.write(id, &[(Table::Attachments, &pack(&files))], &[]).await
        }
    }

    pub(crate) async fn attachments(&self, id: &str) -> Result<Vec<Attachment>> {
        let stored = self.database.get(Table::Attachments, id).await?;
        stored.map_or(Ok(Vec::new()), |text| read_attachments(&text))
    }

    /// Those that can be read. History shows the others.
    pub(crate) async fn records(&self) -> Result<Vec<Rc<Record>>> {
        if let Some(records) = self.records.borrow().clone() {
            return Ok(records);
        }
        let stored = self.database.all(Table::Sessions).await?;
        let read = || stored.iter().filter_map(|text| read_record(text).ok()).map(Rc::new).collect();
        Ok(self.records.borrow_mut().get_or_insert_with(read).clone())
    }

    fn replace(&self, id: &str, with: Option<&Record>) {
        if let Some(records) = &mut *self.records.borrow_mut() {
            records.retain(|record| record.id != id);
            records.extend(with.cloned().map(Rc::new));
        }
    }

    /// Newest first.
    pub(crate) async fn summaries(&self) -> Result<Vec<Summary>> {
        let summary = |text: &String| match read_record(text) {
            Ok(Record { id, title, request, updated, outlook, .. }) => Summary {
                id,
                title,
                request,
                phase: Some(outlook.phase),
                partial: outlook.partial,
                unseen: outlook.unseen,
                updated,
            },
            Err(error) => Summary {
                id: String::new(),
                title: error.for_person(),
                request: String::new(),
                phase: None,
                partial: false,
                unseen: false,
                updated: Time::default(),
            },
        };
        let mut summaries: Vec<_> = self.database.all(Table::Sessions).await?.iter().map(summary).collect();
        summaries.sort_unstable_by_key(|summary| std::cmp::Reverse(summary.updated));
        Ok(summaries)
    }
}

fn read_settings(text: &str) -> Result<Settings> {
    unpack(text, "error_settings_damaged", "error_settings_newer")
}

fn read_record(text: &str) -> Result<Record> {
    unpack(text, "error_session_damaged", "error_session_newer")
}

fn read_attachments(text: &str) -> Result<Vec<Attachment>> {
    unpack(text, "error_attachments_damaged", "error_attachments_newer")
}

fn pack(data: &impl Serialize) -> String {
    json!({"format": FORMAT, "data": data}).to_string()
}

/// `damaged` and `newer` are the keys of its errors. They never quote the data, which may hold an API key.
fn unpack<T: DeserializeOwned>(text: &str, damaged: &str, newer: &str) -> Result<T> {
    let mut packed: Value = serde_json::from_str(text).map_err(|_| Error::new(damaged))?;
    match (packed.get("format").and_then(Value::as_u64), packed.get_mut("data")) {
        (Some(FORMAT), Some(data)) => json::decode(data.take()).map_err(|_| Error::new(damaged)),
        (Some(format), _) if format > FORMAT => Err(Error::with(newer, &[&format, &FORMAT])),
        _ => Err(Error::new(damaged)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{NOW, proposed};

    #[test]
    fn a_record_is_read_back_as_it_was_stored() {
        let session = proposed(json!({}));
        let stored = pack(&Record::of(&session, Outlook::of(&session, false, NOW), NOW));
        let record = read_record(&stored).unwrap();
        assert_eq!((record.title.as_str(), &record.head), ("Look around", session.head()));
        assert_eq!(pack(&record), stored);
    }

    #[test]
    fn the_released_sample_can_still_be_read() {
        let sample: Value =
            serde_json::from_str(include_str!("../../../tests/fixtures/browser-format-1.json")).unwrap();
        let rows = |table: &str| -> Vec<(String, String)> {
            serde_json::from_value(sample.pointer(&format!("/tables/{table}")).unwrap().clone()).unwrap()
        };
        assert!(!rows("sessions").is_empty());
        for (id, text) in rows("sessions") {
            assert_eq!(read_record(&text).unwrap().id, id);
        }
        let (_, settings) = rows("settings").into_iter().find(|(key, _)| key == SETTINGS).unwrap();
        read_settings(&settings).unwrap();
    }

    #[test]
    fn a_newer_format_is_refused_with_both_numbers() {
        assert_eq!(
            read_attachments(r#"{"format": 2, "data": []}"#).err().unwrap().for_model(),
            "The attached files have format 2, and this Countersign reads format 1. \
             They were left alone: update Countersign."
        );
    }

    #[test]
    fn damaged_data_is_refused_and_not_quoted() {
        for text in
            ["", "{", "[]", r#"{"format": 1}"#, r#"{"format": 0, "data": {}}"#, r#"{"format": 1, "data": "key"}"#]
        {
            assert_eq!(read_settings(text).err(), Some(Error::new("error_settings_damaged")), "{text}");
        }
    }
}
