//! What the person typed or chose, kept in `localStorage` as JSON so that it outlives the panel.

use js_sys::JSON;
use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use web_sys::Storage;

use crate::bridge::{decode, describe, encode, is_web_review, t, t_with};

/// Part of each key, so that another version's drafts are left alone.
const FORMAT: u32 = 1;

/// A value that survives closing the panel. One that cannot be read is reported, and stays until it is replaced.
pub(crate) fn kept<T>(name: &str, notice: RwSignal<Option<String>>) -> RwSignal<T>
where
    T: Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    let name = name.to_owned();
    let stored = read(&name).map_err(describe).and_then(|stored| stored.map(decode).transpose());
    let stored = stored.inspect_err(|_| notice.set(Some(t("draft_unreadable"))));
    let value = RwSignal::new(stored.ok().flatten().unwrap_or_default());
    Effect::new(move |ran_before: Option<()>| {
        value.with(|value| {
            if ran_before.is_some() {
                let draft = (*value != T::default()).then(|| encode(value)).transpose();
                draft.and_then(|draft| write(&name, draft)).unwrap_or_else(|why| notice.set(Some(why)));
            }
        });
    });
    value
}

/// Leaves a text for whatever next asks for it to be [`kept`], above any that is there.
pub(crate) fn keep(name: &str, text: &str) -> Result<(), String> {
    let unsent = read(name).ok().flatten().and_then(|unsent| unsent.as_string()).unwrap_or_default();
    write(name, Some(above(text, &unsent).into()))
}

/// For a box that `text` is put back in, and that may hold something unsent.
pub(crate) fn above(text: &str, unsent: &str) -> String {
    if unsent.trim().is_empty() || unsent == text { text.to_owned() } else { format!("{text}\n\n{unsent}") }
}

/// Drops everything that is [`kept`] under a name that ends in `:` and this session's id.
pub(crate) fn forget(session: &str) {
    let (Ok(storage), ending) = (storage(), format!(":{session}")) else { return };
    let keys: Vec<_> = (0..storage.length().unwrap_or(0)).filter_map(|at| storage.key(at).ok()?).collect();
    keys.iter().filter(|key| key.ends_with(&ending)).for_each(|key| drop(storage.remove_item(key)));
}

fn read(name: &str) -> Result<Option<JsValue>, JsValue> {
    storage()?.get_item(&key_of(name))?.map(|text| JSON::parse(&text)).transpose()
}

fn write(name: &str, draft: Option<JsValue>) -> Result<(), String> {
    let written = storage().and_then(|storage| match draft {
        Some(draft) => storage.set_item(&key_of(name), &String::from(JSON::stringify(&draft)?)),
        None => storage.remove_item(&key_of(name)),
    });
    written.map_err(|error| t_with("draft_unsaved", &[&describe(error)]))
}

fn key_of(name: &str) -> String {
    format!("{FORMAT}:{name}")
}

fn storage() -> Result<Storage, JsValue> {
    // Another program may have the web review's port tomorrow, so its drafts go with the tab.
    let storage = if is_web_review() { window().session_storage() } else { window().local_storage() };
    storage?.ok_or_else(|| js_sys::Error::new("localStorage is switched off").into())
}
