//! IndexedDB, as futures over text. Unlike `chrome.storage.local`, it is out of the page script's reach.

use std::ops::RangeInclusive;

use js_sys::{Array, Promise};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{IdbDatabase, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransaction};

use crate::Result;
use crate::bridge::{describe, encode, scope};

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

// web-sys has the durability option only among its unstable APIs.
#[wasm_bindgen]
extern "C" {
    type DurableDatabase;
    #[wasm_bindgen(catch, method)]
    fn transaction(
        this: &DurableDatabase,
        tables: Array,
        mode: &str,
        options: JsValue,
    ) -> Result<IdbTransaction, JsValue>;
}

pub(crate) struct NewSession<'a> {
    pub(crate) id: &'a str,
    pub(crate) records: Vec<(Table, String)>,
    pub(crate) entries: &'a [String],
}

#[derive(Clone)]
pub(crate) struct Database(IdbDatabase);

impl Database {
    pub(crate) async fn open() -> Result<Self> {
        let opened = async {
            let request = scope().indexed_db()?.ok_or("IndexedDB is switched off")?.open_with_u32(NAME, VERSION)?;
            let opening = request.clone();
            let create = Closure::once_into_js(move || -> Result<(), JsValue> {
                let database: IdbDatabase = opening.result()?.unchecked_into();
                TABLES.iter().try_for_each(|table| database.create_object_store(table.name()).map(drop))
            });
            request.set_onupgradeneeded(Some(create.unchecked_ref()));
            finished(&request).await
        };
        opened.await.map(|database| Self(database.unchecked_into())).map_err(|error| {
            format!(
                "Countersign cannot open its stored data, and has left it alone: {}. \
                 If a newer version wrote it, update Countersign.",
                describe(error)
            )
        })
    }

    pub(crate) async fn get(&self, table: Table, key: &str) -> Result<Option<String>> {
        let found = self.read(table, |table| table.get(&key.into())).await?;
        Ok((!found.is_undefined()).then(|| text(found)))
    }

    pub(crate) async fn all(&self, table: Table) -> Result<Vec<String>> {
        self.read(table, IdbObjectStore::get_all).await.map(texts)
    }

    /// The entries of a session that have these numbers.
    pub(crate) async fn entries(&self, session: &str, numbers: RangeInclusive<u64>) -> Result<Vec<String>> {
        self.read(Table::Entries, |table| table.get_all_with_key(&entry_keys(session, numbers)?)).await.map(texts)
    }

    /// Writes all of it or none, and returns once it is on disk. An entry, which has a number, is never replaced.
    pub(crate) async fn write(&self, key: &str, records: &[(Table, &str)], entries: &[(u64, &str)]) -> Result<()> {
        let queue = |transaction: &IdbTransaction| {
            for &(table, record) in records {
                transaction.object_store(table.name())?.put_with_key(&record.into(), &key.into())?;
            }
            for &(number, entry) in entries {
                transaction
                    .object_store(Table::Entries.name())?
                    .add_with_key(&entry.into(), &entry_key(key, number))?;
            }
            Ok(())
        };
        self.transact(&queue).await
    }

    /// Adds all of these sessions or none. It fails if anything of one is already here.
    pub(crate) async fn add_sessions(&self, sessions: &[NewSession<'_>]) -> Result<()> {
        let queue = |transaction: &IdbTransaction| {
            for NewSession { id, records, entries } in sessions {
                for (table, record) in records {
                    transaction.object_store(table.name())?.add_with_key(&record.into(), &(*id).into())?;
                }
                let table = transaction.object_store(Table::Entries.name())?;
                for (number, entry) in (1..).zip(*entries) {
                    table.add_with_key(&entry.into(), &entry_key(id, number))?;
                }
            }
            Ok(())
        };
        self.transact(&queue).await
    }

    /// Removes all of a session, or none of it.
    pub(crate) async fn delete(&self, session: &str) -> Result<()> {
        let queue = |transaction: &IdbTransaction| {
            for table in [Table::Sessions, Table::Snapshots, Table::Attachments] {
                transaction.object_store(table.name())?.delete(&session.into())?;
            }
            transaction.object_store(Table::Snapshots.name())?.delete(&checkpoint_key(session).into())?;
            transaction.object_store(Table::Entries.name())?.delete(&entry_keys(session, 0..=u64::MAX)?).map(drop)
        };
        self.transact(&queue).await
    }

    pub(crate) async fn remove(&self, table: Table, key: &str) -> Result<()> {
        self.transact(&|transaction| transaction.object_store(table.name())?.delete(&key.into()).map(drop)).await
    }

    async fn transact(&self, queue: &dyn Fn(&IdbTransaction) -> Result<(), JsValue>) -> Result<()> {
        let options = encode(&json!({"durability": "strict"}))?;
        let written = async {
            let tables = TABLES.iter().map(|table| JsValue::from(table.name())).collect();
            let transaction = self.0.unchecked_ref::<DurableDatabase>().transaction(tables, "readwrite", options)?;
            queue(&transaction).inspect_err(|_| drop(transaction.abort()))?;
            let done = Promise::new(&mut |resolve, reject| {
                transaction.set_oncomplete(Some(&resolve));
                transaction.set_onabort(Some(&reject));
            });
            JsFuture::from(done).await.map(drop).map_err(|_| JsValue::from(transaction.error()))
        };
        written.await.map_err(|error| {
            format!(
                "Countersign could not store its record, so it stopped ({}). What it stored before is safe. \
                 Free some disk space or delete old sessions, then try again. To resume a run, open it from History.",
                describe(error)
            )
        })
    }

    async fn read(
        &self,
        table: Table,
        ask: impl FnOnce(&IdbObjectStore) -> Result<IdbRequest, JsValue>,
    ) -> Result<JsValue> {
        let found =
            async { finished(&ask(&self.0.transaction_with_str(table.name())?.object_store(table.name())?)?).await };
        found.await.map_err(|error| {
            format!("Countersign cannot read its stored data: {}. Restart the browser.", describe(error))
        })
    }
}

async fn finished(request: &IdbRequest) -> Result<JsValue, JsValue> {
    let done = Promise::new(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
    });
    match JsFuture::from(done).await {
        Ok(_) => request.result(),
        Err(_) => Err(request.error()?.into()),
    }
}

pub(crate) fn checkpoint_key(session: &str) -> String {
    format!("checkpoint {session}")
}

fn entry_keys(session: &str, numbers: RangeInclusive<u64>) -> Result<JsValue, JsValue> {
    IdbKeyRange::bound(&entry_key(session, *numbers.start()), &entry_key(session, *numbers.end())).map(Into::into)
}

fn entry_key(session: &str, number: u64) -> JsValue {
    Array::of2(&session.into(), &(number as f64).into()).into()
}

/// What is not text reads as empty, which no reader accepts.
fn text(value: JsValue) -> String {
    value.as_string().unwrap_or_default()
}

fn texts(values: JsValue) -> Vec<String> {
    values.unchecked_into::<Array>().iter().map(text).collect()
}
