//! Whether anyone has the page open, and telling other processes so.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// In a session's folder. It is locked while a page is being opened or watched.
const LOCK: &str = "page.lock";

/// An open page always has a request waiting for the next screen.
#[derive(Default)]
pub(super) struct Presence {
    waiting: usize,
    last_seen: Option<Instant>,
}

impl Presence {
    pub(super) fn arrive(&mut self) {
        (self.waiting, self.last_seen) = (self.waiting + 1, Some(Instant::now()));
    }

    pub(super) fn leave(&mut self) {
        (self.waiting, self.last_seen) = (self.waiting.saturating_sub(1), Some(Instant::now()));
    }

    /// `None` until the page has been opened.
    pub(super) fn absent_for(&self) -> Option<Duration> {
        self.last_seen.map(|seen| if self.waiting > 0 { Duration::ZERO } else { seen.elapsed() })
    }
}

/// Keeps a second `review --web` from opening the same session again.
pub(super) struct Claim(File);

impl Claim {
    /// `None` if another process has it.
    pub(super) fn take(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(LOCK);
        let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).context(format!("cannot lock {}", path.display())),
        }
    }

    /// At worst a failure here opens one page too many.
    pub(super) fn set_held(&self, is_held: bool) {
        let _ = if is_held { self.0.try_lock().is_ok() } else { self.0.unlock().is_ok() };
    }
}
