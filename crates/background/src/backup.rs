//! Exporting all stored data to one file, and importing such a file. `countersign-backup` has the format.

use countersign_backup::{self as backup, Writer};
use countersign_core::Phase;
use countersign_messages::{ExportedAll, ImportedAll};
use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::attention::{self, Outlook};
use crate::bridge::{describe, now};
use crate::store::{Record, Store};
use crate::{Error, Result, settings};

#[wasm_bindgen(module = "countersign-background-bridge")]
extern "C" {
    #[wasm_bindgen(js_name = offerText)]
    fn offer_text(parts: Array) -> String;
    #[wasm_bindgen(catch, js_name = takeFile)]
    async fn take_file(name: &str) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    type Blob;
    #[wasm_bindgen(method, getter)]
    fn size(this: &Blob) -> f64;
    #[wasm_bindgen(method, js_name = arrayBuffer)]
    fn array_buffer(this: &Blob) -> Promise;
}

/// What is damaged is left out and named, so that it cannot keep the rest from being saved.
pub(crate) async fn export(store: &Store, with_keys: bool) -> Result<ExportedAll> {
    let (mut writer, parts) = (Writer::start(), Array::new());
    let (mut sessions, mut left_out) = (0, Vec::new());
    match store.settings().await {
        Ok(chosen) => writer.settings(chosen, with_keys),
        Err(why) => left_out.push(why.for_person()),
    }
    for summary in store.summaries().await? {
        let add = async {
            let record = store.record(&summary.id).await?;
            let (attachments, journal) = (store.attachments(&record.id).await?, store.journal(&record).await?);
            writer.session(record.head, summary.updated, attachments, &journal);
            Ok::<_, Error>(())
        };
        match add.await {
            Ok(()) => sessions += 1,
            // The title of an unreadable record says what is wrong with it.
            Err(_) if summary.phase.is_none() => left_out.push(summary.title),
            Err(why) => left_out.push(format!("{}: {}", summary.title, why.for_person())),
        }
        parts.push(&writer.take()?.into());
    }
    parts.push(&writer.finish()?.into());
    Ok(ExportedAll { file: offer_text(parts), sessions, left_out })
}

/// Adds the file's sessions that are not here, all or none. It changes no setting.
pub(crate) async fn import(store: &Store, file: &str) -> Result<ImportedAll> {
    add_all(store, file).await.map_err(|why| why.within("error_nothing_imported"))
}

async fn add_all(store: &Store, file: &str) -> Result<ImportedAll> {
    let present = store.settings().await?;
    let backup = backup::read(&read_file(file).await?, &settings::environment(&present, None)?, now())?;
    let (mut new, mut already_here) = (Vec::new(), 0);
    for saved in backup.sessions {
        if store.has(&saved.session.opening().id).await? {
            already_here += 1;
        } else {
            let record = Record::of(&saved.session, Outlook::of(&saved.session, false, now()), saved.updated);
            new.push((record, saved.journal, saved.attachments));
        }
    }
    store.add_all(&new).await?;
    // The sessions are stored by now, and the badge is put right at the next change.
    drop(attention::refresh(store).await);
    let merged = backup.settings.map(|saved| backup::merge_settings(&present, saved));
    Ok(ImportedAll {
        added: new.len(),
        paused: new.iter().filter(|(record, ..)| record.outlook.phase == Phase::Paused).count(),
        already_here,
        settings: merged.filter(|merged| *merged != present).map(|merged| Box::new([present, merged])),
    })
}

async fn read_file(name: &str) -> Result<Vec<u8>> {
    let file: Blob = take_file(name).await.map_err(describe)?.unchecked_into();
    backup::check_size(file.size() as u64)?;
    Ok(Uint8Array::new(&JsFuture::from(file.array_buffer()).await.map_err(describe)?).to_vec())
}
