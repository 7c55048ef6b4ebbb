//! What the person typed or chose, saved in `localStorage` as JSON so that it outlives the panel.

use js_sys::JSON;
use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use web_sys::Storage;

use crate::bridge::{decode, describe, encode, is_web_review, t, t_with};

/// Part of each key, so that another version's drafts are left alone.
const FORMAT: u32 = 1;

/// A signal that survives closing the panel. A draft that cannot be read is reported, and stays until it is replaced.
pub(crate) fn saved_signal<T>(name: &str, notice: RwSignal<Option<String>>) -> RwSignal<T>
where
    T: Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    let name = name.to_owned();
    let saved = read(&name).unwrap_or_else(|_| {
        notice.set(Some(t("draft_unreadable")));
        None
    });
    let value = RwSignal::new(saved.unwrap_or_default());
    let save = move |(): &(), _: Option<&()>, _: Option<()>| {
        if let Err(message) = value.with_untracked(|value| write(&name, value)) {
            notice.set(Some(message));
        }
    };
    Effect::watch(move || value.track(), save, false);
    value
}

/// The name of a draft that is deleted with its session.
pub(crate) fn session_draft_name(kind: &str, session: &str) -> String {
    format!("{kind}:{session}")
}

pub(crate) fn delete_session_drafts(session: &str) {
    let Ok(storage) = storage() else { return };
    let keys: Vec<_> = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect();
    for key in keys.iter().filter(|key| belongs_to_session(key, session)) {
        // The session is gone, so a draft that stays behind is never shown.
        let _ = storage.remove_item(key);
    }
}

/// Adds `text` to the top of a saved text whose box is not showing.
pub(crate) fn prepend_to_saved(name: &str, text: &str) -> Result<(), String> {
    let unsent: String = read(name).ok().flatten().unwrap_or_default();
    write(name, &prepend(text, &unsent))
}

/// Puts `text` back in a box without losing what is `unsent` there.
pub(crate) fn prepend(text: &str, unsent: &str) -> String {
    if unsent.trim().is_empty() || unsent == text { text.to_owned() } else { format!("{text}\n\n{unsent}") }
}

fn read<T: DeserializeOwned>(name: &str) -> Result<Option<T>, String> {
    let json = storage().and_then(|storage| storage.get_item(&storage_key(name))).map_err(describe)?;
    json.map(|json| decode(JSON::parse(&json).map_err(describe)?)).transpose()
}

/// A default value is saved by removing its key.
fn write<T: Default + PartialEq + Serialize>(name: &str, value: &T) -> Result<(), String> {
    let key = storage_key(name);
    let written = if *value == T::default() {
        storage().and_then(|storage| storage.remove_item(&key))
    } else {
        JSON::stringify(&encode(value)?).and_then(|json| storage()?.set_item(&key, &String::from(json)))
    };
    written.map_err(|error| t_with("draft_unsaved", &[&describe(error)]))
}

fn storage_key(name: &str) -> String {
    format!("{FORMAT}:{name}")
}

fn belongs_to_session(key: &str, session: &str) -> bool {
    key.ends_with(&format!(":{session}"))
}

fn storage() -> Result<Storage, JsValue> {
    // Another program may have the web review's port tomorrow, so its drafts go with the tab.
    let storage = if is_web_review() { window().session_storage() } else { window().local_storage() };
    storage?.ok_or_else(|| js_sys::Error::new("localStorage is switched off").into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_is_put_back_keeps_what_was_unsent() {
        assert_eq!(prepend("first", "second"), "first\n\nsecond");
    }

    #[test]
    fn text_that_is_put_back_replaces_a_blank_or_a_copy() {
        assert_eq!(prepend("first", " \n"), "first");
        assert_eq!(prepend("first", "first"), "first");
    }

    #[test]
    fn a_session_owns_only_its_own_drafts() {
        let key = storage_key(&session_draft_name("table", "abc"));
        assert_eq!(key, "1:table:abc");
        assert!(belongs_to_session(&key, "abc"));
        assert!(!belongs_to_session(&key, "bc"));
        assert!(!belongs_to_session(&storage_key("request"), "abc"));
    }
}
