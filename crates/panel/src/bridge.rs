//! The way to the background and to the browser. See extension/panel/bridge.ts.

use countersign_core::Time;
use countersign_messages::{Request, Screen, Tab};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "countersign-panel-bridge")]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn send(request: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = watch)]
    fn watch_port(session: &str, on_screen: JsValue);
    pub(crate) fn unwatch();
    #[wasm_bindgen(catch, js_name = currentTab)]
    async fn query_tab() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = originOf)]
    pub(crate) fn origin_of(address: &str) -> Option<String>;
    #[wasm_bindgen(catch, js_name = requestAccess)]
    async fn request_origins(origins: Vec<String>) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = localTime)]
    fn format_time(milliseconds: f64) -> String;
    pub(crate) fn download(name: &str, text: &str);
    pub(crate) fn focus(selector: &str);
    #[wasm_bindgen(js_name = startAtTop)]
    pub(crate) fn start_at_top();
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["chrome", "i18n"], js_name = getMessage)]
    fn message(key: &str, values: Vec<String>) -> String;
}

/// Text from `_locales`.
pub(crate) fn t(key: &str) -> String {
    message(key, Vec::new())
}

/// Text from `_locales`, with its `$1` filled in.
pub(crate) fn t_with(key: &str, value: impl ToString) -> String {
    message(key, vec![value.to_string()])
}

pub(crate) fn local_time(time: Time) -> String {
    format_time(time.0 as f64)
}

pub(crate) async fn ask<T: DeserializeOwned>(request: Request) -> Result<T, String> {
    let request = request.serialize(&Serializer::json_compatible()).map_err(|error| error.to_string())?;
    decode(send(request).await.map_err(describe)?)
}

pub(crate) fn watch(session: &str, on_screen: impl Fn(Result<Screen, String>) + 'static) {
    let listener = Closure::<dyn Fn(JsValue)>::new(move |value| on_screen(decode(value).and_then(|screen| screen)));
    watch_port(session, listener.into_js_value());
}

pub(crate) async fn current_tab() -> Result<Tab, String> {
    decode(query_tab().await.map_err(describe)?)
}

/// Whether the person lets the extension reach these match patterns.
pub(crate) async fn request_access(origins: Vec<String>) -> Result<bool, String> {
    Ok(request_origins(origins).await.map_err(describe)?.is_truthy())
}

pub(crate) fn describe(error: JsValue) -> String {
    js_sys::Error::unchecked_from_js(error).message().into()
}

fn decode<T: DeserializeOwned>(value: JsValue) -> Result<T, String> {
    serde_wasm_bindgen::from_value(value).map_err(|error| error.to_string())
}
