//! Runs a command in a sandbox, on a copy-on-write layer over a workspace, and reports the files that it changed.
//!
//! It never changes the workspace, never decides whether a change is allowed, and never runs a command unconfined.
//! docs/sandbox.md says what is confined.

#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
mod credentials;
mod finished;
mod known_secrets;
#[cfg(target_os = "linux")]
mod linux;
mod loopback;
mod options;
mod secret_values;
#[cfg(not(target_os = "linux"))]
mod unsupported;

pub use countersign_edits::{NewContent, NewFile};

pub use crate::finished::{Ending, Finished, GitOutside, Stop, Unavailable};
pub use crate::known_secrets::KnownSecrets;
#[cfg(target_os = "linux")]
pub use crate::linux::{Sandbox, caller_folder, forget_layer, forward};
pub use crate::loopback::is_loopback;
pub use crate::options::{Forwarder, Limits, Options, Permission};
#[cfg(not(target_os = "linux"))]
pub use crate::unsupported::{Sandbox, caller_folder, forget_layer, forward};
