//! The side panel. It draws what the background sends and passes on what the person does. It holds no rules.
//!
//! Start at [`app`], which chooses the page. Components get the state that they share as a prop: [`state::Panel`], and
//! within a session `OpenSession`. Functions that call neither [`bridge`] nor the DOM have unit tests, which need no
//! browser: `cargo test -p countersign-panel`.
//!
//! A view's type spells out everything inside it, so most components end in `.into_any()` to keep compile times down.

#![expect(unreachable_pub, reason = "`#[component]` generates `pub` items, whatever the component's visibility")]

mod app;
mod bridge;
mod composer;
mod drafts;
mod history;
mod home;
mod markdown;
mod paging;
mod schedules;
mod search;
mod session;
mod settings;
mod state;
mod widgets;

use leptos::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::app::App;

#[wasm_bindgen]
pub fn mount(window_id: i32) {
    mount_to_body(move || view! { <App window_id /> });
}
