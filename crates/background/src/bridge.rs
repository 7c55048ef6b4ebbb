//! The browser's extension APIs. See extension/background/bridge.ts.

use countersign_core::review::Phrasebook;
use countersign_core::{Catalogue, Time, json};
use countersign_messages::Screen;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use web_sys::WorkerGlobalScope;

use crate::Result;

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

    #[wasm_bindgen(js_name = timeZone)]
    pub(crate) fn time_zone() -> String;
    #[wasm_bindgen(catch, js_name = packagedText)]
    async fn packaged_text(path: &str) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["chrome", "i18n"], js_name = getMessage)]
    pub(crate) fn message(key: &str) -> String;
}

/// The card's phrases and the tools' verbs, as `_locales` has them. The core says the rest in English.
pub(crate) fn phrasebook(tools: &Catalogue) -> Phrasebook {
    let phrases = Phrasebook::english().iter().map(|(key, _)| ((*key).to_owned(), message(&format!("card_{key}"))));
    let verbs = tools.iter().map(|tool| format!("tool_{}", tool.name)).map(|key| (key.clone(), message(&key)));
    Phrasebook::new(phrases.chain(verbs).filter(|(_, text)| !text.is_empty()).collect())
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

pub(crate) fn publish(session: &str, screen: &Result<Screen>) {
    if let Ok(screen) = encode(screen).or_else(|message| encode(&Err::<(), _>(message))) {
        publish_value(session, screen);
    }
}

/// A JSON file in the extension's folder.
pub(crate) async fn packaged<T: DeserializeOwned>(path: &str) -> Result<T> {
    let text = packaged_text(path).await.map_err(describe).map(|text| text.as_string().unwrap_or_default());
    let parsed = text.and_then(|text| serde_json::from_str(&text).map_err(|error| error.to_string())).and_then(typed);
    parsed
        .map_err(|why| format!("The extension's {path} cannot be read: {why}. Mend it, or build the extension again."))
}

pub(crate) fn encode(value: &impl Serialize) -> Result<JsValue> {
    value.serialize(&Serializer::json_compatible()).map_err(|error| error.to_string())
}

pub(crate) fn decode<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    typed(serde_wasm_bindgen::from_value(value).map_err(|error| error.to_string())?)
}

/// With the core's decoder, since each other one would bring its own copy of every type's reader.
fn typed<T: DeserializeOwned>(value: Value) -> Result<T> {
    json::decode(value).map_err(|problem| problem.to_string())
}

pub(crate) fn describe(error: JsValue) -> String {
    let part = |key: &str| js_sys::Reflect::get(&error, &key.into()).ok()?.as_string().filter(|text| !text.is_empty());
    part("message").or_else(|| part("name")).unwrap_or_else(|| format!("{error:?}"))
}
