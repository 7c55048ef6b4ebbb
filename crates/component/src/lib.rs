//! Countersign as a WASI 0.2 component. This crate holds no rule: it translates between `wit/` and the core.

mod actions;
mod agent;
mod commands;
mod controls;
mod convert;
mod driving;
mod layout;
mod person;
mod plans;
mod replays;
mod sessions;
mod tables;
mod tooling;
mod web_review;

use countersign_core::Time;

#[allow(unsafe_code, unreachable_pub, clippy::all, clippy::restriction)]
mod bindings {
    wit_bindgen::generate!({ path: "../../wit", world: "countersign", generate_all });

    // The export names are not valid symbols anywhere else.
    #[cfg(target_arch = "wasm32")]
    use crate::Component;
    #[cfg(target_arch = "wasm32")]
    export!(Component);
}

#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
struct Component;

fn now() -> Time {
    let clock = bindings::wasi::clocks::wall_clock::now();
    Time(i64::from(clock.nanoseconds / 1_000_000)).plus_seconds(clock.seconds)
}

fn new_id() -> String {
    format!("{:016x}", bindings::wasi::random::random::get_random_u64())
}
