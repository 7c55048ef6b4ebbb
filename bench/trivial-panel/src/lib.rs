//! One button.

use leptos::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn mount() {
    let (approved, approve) = signal(false);
    mount_to_body(move || view! { <button on:click=move |_| approve.set(true) disabled=approved>"Approve"</button> });
}
