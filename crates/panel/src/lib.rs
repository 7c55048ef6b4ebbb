//! The side panel. It draws what the background sends and passes on what the person does. It holds no rules.

mod app;
mod bridge;
mod composer;
mod drafts;
mod history;
mod home;
mod markdown;
mod schedules;
mod session;
mod settings;
mod state;
mod widgets;

use leptos::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn mount(window: i32) {
    mount_to_body(move || app::app(window));
}
