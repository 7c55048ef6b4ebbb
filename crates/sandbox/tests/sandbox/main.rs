//! Real commands in a real sandbox. Each test has its own home folder, workspace and cache.

#![cfg(target_os = "linux")]
#![allow(clippy::panic, clippy::unwrap_used, reason = "a test's helper may fail as the test may")]

mod changes;
mod confinement;
mod fixture;
mod limits;
mod network;
mod secrets;
