//! The way to the background and to the browser. See extension/panel/bridge.ts, and for the web review
//! extension/review/bridge.js.

use std::fmt::Display;

use countersign_core::Time;
use countersign_messages::{Command, Request, Screen, Tab};
use countersign_translations::{Translations, templates};
use js_sys::{Promise, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

#[wasm_bindgen(module = "countersign-panel-bridge")]
extern "C" {
    /// Whether this is the page of `countersign review --web`, which has one session and no extension behind it.
    #[wasm_bindgen(js_name = isWebReview)]
    pub(crate) fn is_web_review() -> bool;
    #[wasm_bindgen(catch)]
    async fn send(request: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = watch)]
    fn watch_port(session: &str, on_screen: JsValue);
    pub(crate) fn unwatch();
    #[wasm_bindgen(catch, js_name = currentTab)]
    async fn query_tab() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = originOf)]
    pub(crate) fn origin_of(address: &str) -> Option<String>;
    /// The match pattern for the tab that is showing, known without waiting.
    #[wasm_bindgen(js_name = showingOrigin)]
    pub(crate) fn showing_origin() -> Option<String>;
    #[wasm_bindgen(js_name = requestAccess)]
    fn request_origins(origins: Vec<String>) -> Promise;
    #[wasm_bindgen(catch, js_name = readBase64)]
    async fn read_file(file: &File) -> Result<JsValue, JsValue>;
    /// The person's languages, the most wanted first.
    fn languages() -> Vec<String>;
    /// Short names, Monday first.
    pub(crate) fn weekdays() -> Vec<String>;
    pub(crate) fn zones() -> Vec<String>;
    #[wasm_bindgen(js_name = localTime)]
    fn format_time(milliseconds: f64, zoned: bool) -> String;
    pub(crate) fn download(name: &str, text: &str);
    #[wasm_bindgen(js_name = offerFile)]
    pub(crate) fn offer_file(file: &File) -> String;
    #[wasm_bindgen(catch, js_name = downloadBackup)]
    pub(crate) async fn download_backup(file: &str) -> Result<JsValue, JsValue>;
    pub(crate) fn focus(selector: &str);
    #[wasm_bindgen(js_name = focusAgain)]
    pub(crate) fn focus_again();
    pub(crate) fn reveal(selector: &str);
    #[wasm_bindgen(js_name = startAtTop)]
    pub(crate) fn start_at_top();
}

thread_local! {
    static TRANSLATIONS: Translations = Translations::new(&languages());
}

/// A message from crates/translations.
pub(crate) fn t(key: &str) -> String {
    t_with(key, &[])
}

/// The same, with `$arg0`, `$arg1` and so on filled in.
pub(crate) fn t_with(key: &str, values: &[&dyn Display]) -> String {
    TRANSLATIONS.with(|translations| translations.text(key, values))
}

/// A message, for the page's scripts.
#[wasm_bindgen(js_name = message)]
#[allow(unreachable_pub, reason = "wasm_bindgen exports only public functions")]
pub fn message_for_script(key: &str) -> String {
    t(key)
}

/// What the web review sends with each request, so that the program writes the card in the page's language.
#[wasm_bindgen(js_name = cardPhrases)]
#[allow(unreachable_pub, reason = "wasm_bindgen exports only public functions")]
pub fn card_phrases() -> Result<JsValue, String> {
    encode(&templates(&languages()))
}

pub(crate) fn local_time(time: Time) -> String {
    format_time(time.0 as f64, false)
}

/// With the browser's zone named, for beside a schedule that may have another.
pub(crate) fn zoned_time(time: Time) -> String {
    format_time(time.0 as f64, true)
}

pub(crate) async fn ask<T: DeserializeOwned>(request: Request) -> Result<T, String> {
    decode(send(encode(&request)?).await.map_err(describe)?)
}

/// Passes on what the person did to a session.
pub(crate) async fn command(session: String, command: Command) -> Result<(), String> {
    ask(Request::Do { session, command, tab: current_tab().await? }).await
}

pub(crate) fn watch(session: &str, on_screen: impl Fn(Result<Screen, String>) + 'static) {
    let listener = Closure::<dyn Fn(JsValue)>::new(move |value| on_screen(decode(value).and_then(|screen| screen)));
    watch_port(session, listener.into_js_value());
}

pub(crate) async fn current_tab() -> Result<Tab, String> {
    decode(query_tab().await.map_err(describe)?)
}

/// Whether the person lets the extension reach these match patterns. Call it in the click itself, outside any `async`
/// block: Firefox refuses a request that comes later.
pub(crate) fn request_access(origins: Vec<String>) -> impl Future<Output = Result<bool, String>> {
    let answer = JsFuture::from(request_origins(origins));
    async { Ok(answer.await.map_err(describe)?.is_truthy()) }
}

/// Like [`request_access`], but fails with the message `declined` if the person says no.
pub(crate) fn require_access(origins: Vec<String>, declined: String) -> impl Future<Output = Result<(), String>> {
    let allowed = request_access(origins);
    async move { if allowed.await? { Ok(()) } else { Err(declined) } }
}

pub(crate) async fn read_base64(file: &File) -> Result<String, String> {
    decode(read_file(file).await.map_err(describe)?)
}

pub(crate) fn describe(error: JsValue) -> String {
    // See extension/panel/wording.js, `TranslatableError`.
    match Reflect::get(&error, &"messageKey".into()).ok().and_then(|key| key.as_string()) {
        Some(key) => t(&key),
        None => js_sys::Error::unchecked_from_js(error).message().into(),
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Result<JsValue, String> {
    value.serialize(&Serializer::json_compatible()).map_err(|error| error.to_string())
}

pub(crate) fn decode<T: DeserializeOwned>(value: JsValue) -> Result<T, String> {
    serde_wasm_bindgen::from_value(value).map_err(|error| error.to_string())
}
