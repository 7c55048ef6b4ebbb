//! The browser's extension APIs. See extension/background/bridge.ts.

use countersign_core::review::Phrasebook;
use countersign_core::{Time, json};
use countersign_messages::Screen;
use countersign_translations::Translations;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use web_sys::WorkerGlobalScope;

use crate::{Error, Result};

#[wasm_bindgen(module = "countersign-background-bridge")]
extern "C" {
    #[wasm_bindgen(catch)]
    pub(crate) async fn recall(key: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub(crate) async fn remember(key: &str, value: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = setWorking)]
    pub(crate) fn set_working(working: bool);
    #[wasm_bindgen(js_name = setHolding)]
    pub(crate) fn set_holding(session: &str, holds: bool);
    pub(crate) async fn sleep(milliseconds: u32);

    #[wasm_bindgen(js_name = isWatched)]
    pub(crate) fn is_watched(session: &str) -> bool;
    #[wasm_bindgen(js_name = publish)]
    fn publish_value(session: &str, screen: JsValue);

    /// Gives the id that the tab has once it is awake.
    #[wasm_bindgen(catch, js_name = wakeTab)]
    pub(crate) async fn wake_tab(tab: i32) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = tabExists)]
    pub(crate) async fn tab_exists(tab: i32) -> JsValue;
    #[wasm_bindgen(catch)]
    pub(crate) async fn observe(tab: i32, request: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub(crate) async fn act(tab: i32, request: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub(crate) async fn confine(tab: i32, origins: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub(crate) async fn guard(tab: i32, settings: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub(crate) async fn watch(tab: i32, settings: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub(crate) async fn release(tab: i32) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = openTab)]
    pub(crate) async fn open_tab(url: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = openTabInFront)]
    pub(crate) async fn open_tab_in_front(url: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = tabAddress)]
    pub(crate) async fn tab_address(tab: i32) -> JsValue;
    #[wasm_bindgen(js_name = closeTab)]
    pub(crate) async fn close_tab(tab: i32);
    #[wasm_bindgen(js_name = closeRunTabs)]
    pub(crate) async fn close_run_tabs(tab: i32);
    #[wasm_bindgen(catch)]
    pub(crate) async fn snapshot(tab: i32) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = setWaiting)]
    pub(crate) fn set_waiting(count: usize);
    pub(crate) fn notify(session: &str, title: &str, message: &str);
    pub(crate) fn dismiss(session: &str);
    #[wasm_bindgen(catch, js_name = setAlarm)]
    pub(crate) async fn set_alarm(when: Option<f64>) -> Result<JsValue, JsValue>;

    fn languages() -> Vec<String>;
    #[wasm_bindgen(js_name = timeZone)]
    pub(crate) fn time_zone() -> String;
    #[wasm_bindgen(catch, js_name = packagedText)]
    async fn packaged_text(path: &str) -> Result<JsValue, JsValue>;
}

thread_local! {
    static TRANSLATIONS: Translations = Translations::new(&languages());
}

/// In the person's language.
pub(crate) fn translations() -> Translations {
    TRANSLATIONS.with(Translations::clone)
}

pub(crate) fn phrasebook() -> Phrasebook {
    Phrasebook::new(translations())
}

/// In Firefox it is a window, which has the same methods.
pub(crate) fn scope() -> WorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub(crate) fn now() -> Time {
    Time(js_sys::Date::now() as i64)
}

pub(crate) fn new_id() -> Result<String> {
    Ok(scope().crypto().map_err(describe)?.random_uuid())
}

pub(crate) fn publish(session: &str, screen: Result<&Screen, &Error>) {
    let to_js = |screen: Result<&Screen, &Error>| encode(&screen.map_err(Error::for_person));
    if let Ok(screen) = to_js(screen).or_else(|error| to_js(Err(&error))) {
        publish_value(session, screen);
    }
}

/// A JSON file in the extension's folder.
pub(crate) async fn packaged<T: DeserializeOwned>(path: &str) -> Result<T> {
    let read = async {
        let text = packaged_text(path).await.map_err(describe)?.as_string().unwrap_or_default();
        typed(serde_json::from_str(&text).map_err(|error| error.to_string())?)
    };
    read.await.map_err(|why| Error::with("error_packaged_file", &[&path, &why.for_person()]))
}

pub(crate) fn encode(value: &impl Serialize) -> Result<JsValue> {
    Ok(value.serialize(&Serializer::json_compatible()).map_err(|error| error.to_string())?)
}

pub(crate) fn decode<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    typed(serde_wasm_bindgen::from_value(value).map_err(|error| error.to_string())?)
}

/// The core's decoder is strict, and its errors name the field.
fn typed<T: DeserializeOwned>(value: Value) -> Result<T> {
    Ok(json::decode(value).map_err(|problem| problem.to_string())?)
}

/// `messageKey` is that of a `TranslatableError`: see extension/panel/wording.js.
pub(crate) fn describe(error: JsValue) -> Error {
    let part = |key: &str| js_sys::Reflect::get(&error, &key.into()).ok()?.as_string().filter(|text| !text.is_empty());
    match part("messageKey") {
        Some(key) => Error::new(&key),
        None => Error::Text(part("message").or_else(|| part("name")).unwrap_or_else(|| format!("{error:?}"))),
    }
}
