//! What is stored, and in which format. Data that is newer or damaged is refused, and never written over.

use countersign_core::text::{shorten, visible_line};
use countersign_core::{JournalHead, Phase, Session, Time};
use countersign_messages::{Settings, Summary};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Result;
use crate::database::{Database, Table};

const FORMAT: u64 = 1;
const SETTINGS: &str = "settings";
const TITLE_CHARACTERS: usize = 120;

/// What is kept beside a journal.
#[derive(Serialize, Deserialize)]
struct Record {
    id: String,
    title: String,
    phase: Phase,
    updated: Time,
    head: JournalHead,
}

pub(crate) struct Stored {
    pub(crate) lines: Vec<String>,
    pub(crate) head: JournalHead,
    pub(crate) snapshot: String,
}

#[derive(Clone)]
pub(crate) struct Store(Database);

impl Store {
    pub(crate) async fn open() -> Result<Self> {
        Database::open().await.map(Self)
    }

    pub(crate) async fn settings(&self) -> Result<Settings> {
        let stored = self.0.get(Table::Settings, SETTINGS).await?;
        let fix = "To start afresh, remove the extension and add it again.";
        stored.map_or(Ok(Settings::default()), |text| {
            unpack(&text).map_err(|why| format!("The stored settings {why} {fix}"))
        })
    }

    pub(crate) async fn save_settings(&self, settings: &Settings) -> Result<()> {
        self.settings().await?;
        self.0.write(SETTINGS, &[(Table::Settings, &pack(settings))], &[]).await
    }

    /// Stores the session's new entries, its head and the driver's snapshot, all or none.
    pub(crate) async fn save(&self, session: &Session, entries: &[String], snapshot: &str, now: Time) -> Result<()> {
        let (opening, head) = (session.opening(), session.head().clone());
        let title = session.plan().map_or(&opening.request, |plan| &plan.title);
        let title = visible_line(&shorten(title, TITLE_CHARACTERS));
        let first = head.entries + 1 - entries.len() as u64;
        let record = pack(&Record { id: opening.id.clone(), title, phase: session.phase(now), updated: now, head });
        let entries: Vec<_> = (first..).zip(entries.iter().map(String::as_str)).collect();
        self.0.write(&opening.id, &[(Table::Sessions, &record), (Table::Snapshots, snapshot)], &entries).await
    }

    pub(crate) async fn load(&self, id: &str) -> Result<Stored> {
        let record = self
            .0
            .get(Table::Sessions, id)
            .await?
            .ok_or("That session is not stored here. Choose New to start one.")?;
        let Record { head, .. } = read_record(&record)?;
        let snapshot = self.0.get(Table::Snapshots, id).await?.unwrap_or_default();
        Ok(Stored { lines: self.0.entries(id).await?, head, snapshot })
    }

    /// Newest first.
    pub(crate) async fn summaries(&self) -> Result<Vec<Summary>> {
        let summary = |text: &String| match read_record(text) {
            Ok(Record { id, title, phase, updated, .. }) => Summary { id, title, phase: Some(phase), updated },
            Err(why) => Summary { id: String::new(), title: why, phase: None, updated: Time::default() },
        };
        let mut summaries: Vec<_> = self.0.all(Table::Sessions).await?.iter().map(summary).collect();
        summaries.sort_unstable_by_key(|summary| std::cmp::Reverse(summary.updated));
        Ok(summaries)
    }
}

fn read_record(text: &str) -> Result<Record> {
    unpack(text).map_err(|why| format!("The records of one session {why}"))
}

fn pack(data: &impl Serialize) -> String {
    json!({"format": FORMAT, "data": data}).to_string()
}

/// The error completes a sentence with a plural subject. It never quotes the data, which may hold a key.
fn unpack<T: DeserializeOwned>(text: &str) -> Result<T> {
    let damaged = || "are damaged, and were left alone.".to_owned();
    let mut packed: Value = serde_json::from_str(text).map_err(|_| damaged())?;
    match (packed.get("format").and_then(Value::as_u64), packed.get_mut("data")) {
        (Some(FORMAT), Some(data)) => serde_json::from_value(data.take()).map_err(|_| damaged()),
        (Some(newer), _) if newer > FORMAT => Err(format!(
            "have format {newer}, and this Countersign reads format {FORMAT}. They were left alone: update Countersign."
        )),
        _ => Err(damaged()),
    }
}
