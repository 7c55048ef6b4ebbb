//! The side panel. It draws what the background sends and passes on what the person does. It holds no rules.

// `#[component]` makes its function and props public.
#![allow(unreachable_pub)]

mod app;
mod bridge;
mod history;
mod home;
mod markdown;
mod session;
mod settings;
mod state;
mod widgets;

use leptos::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::app::App;

#[wasm_bindgen]
pub fn mount(window: i32) {
    mount_to_body(move || view! { <App window /> });
}
