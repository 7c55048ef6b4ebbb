//! Being told to stop: by a signal, by the web review's page, or by another `countersign` that wants the session.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;

use crate::lock::locked;
use crate::terminal;

const LOOK_EVERY: Duration = Duration::from_millis(200);

/// While this file is beside a journal, `run-due` is waiting to start that session's run.
pub(crate) const RUN_IS_DUE: &str = "due";
/// An older one was left by a `run-due` that was killed.
const RUN_WAITS_FOR: Duration = Duration::from_secs(5);

static GIVES_WAY_TO_RUNS: AtomicBool = AtomicBool::new(false);
static SIGNALLED: AtomicBool = AtomicBool::new(false);
static HALTED_BY_PAGE: AtomicBool = AtomicBool::new(false);
/// While a prompt is open, what puts the terminal back as it was.
static AT_PROMPT: Mutex<Option<Box<dyn Fn() + Send>>> = Mutex::new(None);
static WATCHED: Mutex<Option<Watched>> = Mutex::new(None);

struct Watched {
    request: Option<PathBuf>,
    farewell: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    /// Ctrl-C, a closed terminal or `kill`.
    Signal,
    Request,
    /// The page has sent a command that stops the run, which has yet to be carried out.
    Page,
}

/// From here on a signal, or the file `request`, interrupts the run. At a prompt everything is already stored, so
/// either just leaves.
pub(crate) fn watch(request: Option<PathBuf>, farewell: String) -> Result<()> {
    if locked(&WATCHED).replace(Watched { request, farewell }).is_some() {
        return Ok(());
    }
    // Reading a line cannot be interrupted, so another thread looks out for a request meanwhile.
    std::thread::Builder::new().spawn(|| {
        loop {
            std::thread::sleep(LOOK_EVERY);
            if pending() == Some(Cause::Request) {
                leave_if_at_prompt("\nAnother countersign has asked for this session.");
            } else if GIVES_WAY_TO_RUNS.load(Ordering::SeqCst) && is_run_due() {
                leave_if_at_prompt("\nA scheduled run is due, so this prompt makes way for it.");
            }
        }
    })?;
    Ok(ctrlc::set_handler(|| {
        SIGNALLED.store(true, Ordering::SeqCst);
        leave_if_at_prompt("");
    })?)
}

/// For a prompt at which the person has no text to lose.
pub(crate) fn giving_way_to_runs<T>(wait: impl FnOnce() -> T) -> T {
    GIVES_WAY_TO_RUNS.store(true, Ordering::SeqCst);
    let result = wait();
    GIVES_WAY_TO_RUNS.store(false, Ordering::SeqCst);
    result
}

pub(crate) fn is_run_due() -> bool {
    let watched = locked(&WATCHED);
    let request = watched.as_ref().and_then(|found| found.request.as_ref());
    let asked = request.and_then(|request| request.with_file_name(RUN_IS_DUE).metadata().ok()?.modified().ok());
    asked.is_some_and(|asked| asked.elapsed().is_ok_and(|since| since < RUN_WAITS_FOR))
}

fn leave_if_at_prompt(why: &str) {
    if let Some(restore_terminal) = &*locked(&AT_PROMPT) {
        restore_terminal();
        locked(&WATCHED).iter().for_each(|found| terminal::say(&format!("{why}\n{}", found.farewell)));
        std::process::exit(terminal::INCOMPLETE.into());
    }
}

pub(crate) fn pending() -> Option<Cause> {
    if locked(&WATCHED).as_ref().and_then(|found| found.request.as_ref()).is_some_and(|request| request.exists()) {
        return Some(Cause::Request);
    }
    let signal = SIGNALLED.load(Ordering::SeqCst).then_some(Cause::Signal);
    signal.or(HALTED_BY_PAGE.load(Ordering::SeqCst).then_some(Cause::Page))
}

pub(crate) fn set_halted_by_page(is_halted: bool) {
    HALTED_BY_PAGE.store(is_halted, Ordering::SeqCst);
}

/// The signal has been dealt with, or was meant for the editor or the pager.
pub(crate) fn forget_signal() {
    SIGNALLED.store(false, Ordering::SeqCst);
}

pub(crate) fn at_prompt<T>(wait: impl FnOnce() -> T) -> T {
    *locked(&AT_PROMPT) = Some(Box::new(terminal::mode_restorer()));
    let result = wait();
    *locked(&AT_PROMPT) = None;
    result
}
