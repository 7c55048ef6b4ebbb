//! The extension's worker: it holds the sessions, stores their journals, calls the model and operates the tab.
//!
//! It holds no rule. The worker can be stopped at any moment, so nothing is done until its entry is stored.
#![cfg_attr(test, allow(clippy::unwrap_used))]

mod attention;
mod backup;
mod bridge;
mod checkpoint;
mod choose_tab;
mod commands;
mod database;
mod error;
mod history;
mod http;
mod live;
mod look_tab;
mod opening;
mod origins;
mod pump;
mod requests;
mod run_tab;
mod settings;
mod store;
#[cfg(test)]
mod testing;
mod tools;
mod worker;

use countersign_core::observed::{Request, Traffic};
use countersign_core::{effect, json};
use wasm_bindgen::prelude::*;

use crate::error::Error;
use crate::worker::Worker;

type Result<T, E = Error> = std::result::Result<T, E>;

/// Takes up the runs that a stopped worker left.
#[wasm_bindgen]
pub async fn revive() -> Result<(), JsValue> {
    Ok(Worker::get().await?.revive().await?)
}

/// Starts the scheduled runs that are due, and sets the alarm for the next.
#[wasm_bindgen]
pub async fn fire() -> Result<(), JsValue> {
    Ok(Worker::get().await?.fire().await?)
}

/// Answers a request, which the caller has checked is from the panel.
#[wasm_bindgen]
pub async fn answer(request: JsValue) -> Result<JsValue, JsValue> {
    Ok(requests::answer(&*Worker::get().await?, bridge::decode(request)?).await?)
}

/// Publishes a session's screen, or why it cannot be opened.
#[wasm_bindgen]
pub async fn show(session: String) {
    bridge::dismiss(&session);
    let shown = async { Worker::get().await?.session(&session).await?.show().await };
    if let Err(error) = shown.await {
        bridge::publish(&session, Err(&error));
    }
}

/// Whether a request changes something, given those that the person marked as reads. Both are JSON. What cannot be
/// read is taken for a change.
#[wasm_bindgen(js_name = isChange)]
pub fn is_change(request: &str, reads: &str) -> bool {
    let request = json::parse(request).ok().and_then(|value| json::decode::<Request>(value).ok());
    let reads = json::parse(reads).ok().and_then(|value| json::decode::<Vec<Request>>(value).ok());
    request.is_none_or(|request| effect::is_change(&request, &reads.unwrap_or_default()))
}

/// Whether the site took the change in an action's traffic, which is JSON.
#[wasm_bindgen(js_name = wasAccepted)]
pub fn was_accepted(traffic: &str) -> bool {
    let traffic = json::parse(traffic).ok().and_then(|value| json::decode::<Traffic>(value).ok());
    traffic.is_some_and(|traffic| effect::was_accepted(&traffic))
}

/// Whether an address is within a fence, which is JSON. Nothing is within one that cannot be read.
#[wasm_bindgen(js_name = isWithin)]
pub fn is_within(fence: &str, address: &str) -> bool {
    let fence = json::parse(fence).ok().and_then(|value| json::decode::<Vec<origins::Place>>(value).ok());
    fence.is_some_and(|fence| origins::is_within(&fence, address))
}
