//! Taking a lock that other threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A thread that panicked while it held the lock does not stop the others.
pub(crate) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
