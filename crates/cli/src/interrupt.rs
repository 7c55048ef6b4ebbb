//! Being told to stop: by a signal, or by another `countersign` that wants the session.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;

use crate::terminal;

const LOOK_EVERY: Duration = Duration::from_millis(200);

static SIGNALLED: AtomicBool = AtomicBool::new(false);
static AT_PROMPT: AtomicBool = AtomicBool::new(false);
static WATCHED: Mutex<Option<Watched>> = Mutex::new(None);

struct Watched {
    request: PathBuf,
    farewell: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    /// Ctrl-C, a closed terminal or `kill`.
    Signal,
    Request,
}

/// From here on a signal, or the file `request`, interrupts the run. At a prompt everything is already stored, so
/// either just leaves.
pub(crate) fn watch(request: PathBuf, farewell: String) -> Result<()> {
    if watched().replace(Watched { request, farewell }).is_some() {
        return Ok(());
    }
    // Reading a line cannot be interrupted, so another thread looks out for a request meanwhile.
    std::thread::Builder::new().spawn(|| {
        loop {
            std::thread::sleep(LOOK_EVERY);
            if pending() == Some(Cause::Request) {
                leave_if_at_prompt("\nAnother countersign has asked for this session.");
            }
        }
    })?;
    Ok(ctrlc::set_handler(|| {
        SIGNALLED.store(true, Ordering::SeqCst);
        leave_if_at_prompt("");
    })?)
}

fn leave_if_at_prompt(why: &str) {
    if AT_PROMPT.load(Ordering::SeqCst) {
        watched().iter().for_each(|found| terminal::say(&format!("{why}\n{}", found.farewell)));
        std::process::exit(terminal::INCOMPLETE.into());
    }
}

pub(crate) fn pending() -> Option<Cause> {
    if watched().as_ref().is_some_and(|found| found.request.exists()) {
        return Some(Cause::Request);
    }
    SIGNALLED.load(Ordering::SeqCst).then_some(Cause::Signal)
}

/// The signal has been dealt with, or was meant for the editor or the pager.
pub(crate) fn forget_signal() {
    SIGNALLED.store(false, Ordering::SeqCst);
}

pub(crate) fn at_prompt<T>(wait: impl FnOnce() -> T) -> T {
    AT_PROMPT.store(true, Ordering::SeqCst);
    let result = wait();
    AT_PROMPT.store(false, Ordering::SeqCst);
    result
}

fn watched() -> MutexGuard<'static, Option<Watched>> {
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner)
}
