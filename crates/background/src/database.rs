//! IndexedDB, as futures over text. Unlike `chrome.storage.local`, it is out of the page script's reach.

use std::ops::RangeInclusive;

use indexed_db_futures::future::VoidRequest;
use indexed_db_futures::object_store::ObjectStore;
use indexed_db_futures::prelude::*;
use indexed_db_futures::transaction::{Transaction, TransactionDurability, TransactionMode, TransactionOptions};
use indexed_db_futures::{self as idb, KeyRange};
use js_sys::Array;
use wasm_bindgen::JsValue;

use crate::bridge::describe;
use crate::{Error, Result};

const NAME: &str = "countersign";
const VERSION: u32 = 1;

#[derive(Clone, Copy)]
pub(crate) enum Table {
    /// One record, under the key `settings`.
    Settings,
    /// By session.
    Sessions,
    /// The driver's snapshot by session, and the journal's checkpoint by [`checkpoint_key`].
    Snapshots,
    /// By session and entry number.
    Entries,
    /// By session.
    Attachments,
}

const TABLES: [Table; 5] = [Table::Settings, Table::Sessions, Table::Snapshots, Table::Entries, Table::Attachments];

impl Table {
    fn name(self) -> &'static str {
        match self {
            Self::Settings => "settings",
            Self::Sessions => "sessions",
            Self::Snapshots => "snapshots",
            Self::Entries => "entries",
            Self::Attachments => "attachments",
        }
    }
}

pub(crate) struct NewSession<'a> {
    pub(crate) id: &'a str,
    pub(crate) records: Vec<(Table, String)>,
    pub(crate) entries: &'a [String],
}

/// One change among those of a transaction.
enum Write<'a> {
    /// Replaces what is under the key.
    Put(Table, JsValue, &'a str),
    /// Fails if something is under the key.
    Add(Table, JsValue, &'a str),
    Delete(Table, KeyRange<JsValue>),
}

impl Write<'_> {
    fn start(self, transaction: &Transaction) -> idb::Result<VoidRequest> {
        let store = |table: Table| transaction.object_store(table.name());
        match self {
            Self::Put(table, key, text) => store(table)?.put(text).with_key(key).without_key_type().primitive(),
            Self::Add(table, key, text) => store(table)?.add(text).with_key(key).without_key_type().primitive(),
            Self::Delete(table, keys) => store(table)?.delete::<JsValue, _>(keys).primitive(),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Database(idb::database::Database);

impl Database {
    pub(crate) async fn open() -> Result<Self> {
        let opening =
            idb::database::Database::open(NAME).with_version(VERSION).with_on_upgrade_needed(|_, database| {
                TABLES.iter().try_for_each(|table| database.create_object_store(table.name()).build().map(drop))
            });
        let why = match opening.await {
            Ok(database) => return Ok(Self(database)),
            Err(idb::error::OpenDbError::Base(error)) => cause(error),
            Err(other) => Error::Text(other.to_string()),
        };
        Err(why.within("error_cannot_open_storage"))
    }

    pub(crate) async fn get(&self, table: Table, key: &str) -> Result<Option<String>> {
        Ok(self.read(table, async |store| store.get(key).primitive()?.await).await?.map(text))
    }

    pub(crate) async fn all(&self, table: Table) -> Result<Vec<String>> {
        self.read(table, async |store| texts(store.get_all().primitive()?.await?)).await
    }

    /// The entries of a session that have these numbers.
    pub(crate) async fn entries(&self, session: &str, numbers: RangeInclusive<u64>) -> Result<Vec<String>> {
        let keys = entry_keys(session, numbers);
        self.read(Table::Entries, async |store| {
            texts(store.get_all().with_query::<JsValue, _>(keys).primitive()?.await?)
        })
        .await
    }

    /// Writes all of it or none, and returns once it is on disk. An entry, which has a number, is never replaced.
    pub(crate) async fn write(&self, key: &str, records: &[(Table, &str)], entries: &[(u64, &str)]) -> Result<()> {
        let records = records.iter().map(|&(table, record)| Write::Put(table, key.into(), record));
        let entries = entries.iter().map(|&(number, entry)| Write::Add(Table::Entries, entry_key(key, number), entry));
        self.commit(records.chain(entries).collect()).await
    }

    /// Adds all of these sessions or none. It fails if anything of one is already here.
    pub(crate) async fn add_sessions(&self, sessions: &[NewSession<'_>]) -> Result<()> {
        let mut writes = Vec::new();
        for NewSession { id, records, entries } in sessions {
            for (table, record) in records {
                writes.push(Write::Add(*table, (*id).into(), record));
            }
            for (number, entry) in (1..).zip(*entries) {
                writes.push(Write::Add(Table::Entries, entry_key(id, number), entry));
            }
        }
        self.commit(writes).await
    }

    /// Removes all of a session, or none of it.
    pub(crate) async fn delete(&self, session: &str) -> Result<()> {
        self.commit(vec![
            Write::Delete(Table::Sessions, only(session)),
            Write::Delete(Table::Snapshots, only(session)),
            Write::Delete(Table::Snapshots, only(&checkpoint_key(session))),
            Write::Delete(Table::Attachments, only(session)),
            Write::Delete(Table::Entries, entry_keys(session, 0..=u64::MAX)),
        ])
        .await
    }

    pub(crate) async fn remove(&self, table: Table, key: &str) -> Result<()> {
        self.commit(vec![Write::Delete(table, only(key))]).await
    }

    async fn commit(&self, writes: Vec<Write<'_>>) -> Result<()> {
        let committed = async {
            // Dropping it, as an early return does, takes back all that it wrote.
            let transaction = self
                .0
                .transaction(TABLES.map(Table::name))
                .with_mode(TransactionMode::Readwrite)
                .with_options(TransactionOptions::new().with_durability(TransactionDurability::Strict))
                .build()?;
            // The browser commits after the last request. `Transaction::commit` would lose the cause of an abort,
            // such as a full disk.
            let done = transaction.on_done()?;
            let requests =
                writes.into_iter().map(|write| write.start(&transaction)).collect::<idb::Result<Vec<_>>>()?;
            for request in requests {
                request.await.map_err(|error| transaction.error().unwrap_or(error))?;
            }
            done.await.into_result().map_err(|error| transaction.error().unwrap_or(error))
        };
        committed.await.map_err(|error| cause(error).within("error_cannot_store"))
    }

    async fn read<T>(&self, table: Table, ask: impl AsyncFnOnce(ObjectStore) -> idb::Result<T>) -> Result<T> {
        let found = async {
            let transaction = self.0.transaction(table.name()).build()?;
            ask(transaction.object_store(table.name())?).await
        };
        found.await.map_err(|error| cause(error).within("error_cannot_read_storage"))
    }
}

fn cause(error: idb::error::Error) -> Error {
    match error {
        idb::error::Error::DomException(exception) => describe(exception.into()),
        other => Error::Text(other.to_string()),
    }
}

pub(crate) fn checkpoint_key(session: &str) -> String {
    format!("checkpoint {session}")
}

fn only(key: &str) -> KeyRange<JsValue> {
    KeyRange::Only(key.into())
}

fn entry_keys(session: &str, numbers: RangeInclusive<u64>) -> KeyRange<JsValue> {
    (entry_key(session, *numbers.start())..=entry_key(session, *numbers.end())).into()
}

fn entry_key(session: &str, number: u64) -> JsValue {
    Array::of2(&session.into(), &(number as f64).into()).into()
}

/// What is not text reads as empty, which no reader accepts.
fn text(value: JsValue) -> String {
    value.as_string().unwrap_or_default()
}

fn texts(values: impl Iterator<Item = idb::Result<JsValue>>) -> idb::Result<Vec<String>> {
    values.map(|value| value.map(text)).collect()
}
