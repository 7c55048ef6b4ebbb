//! Sets that cost little WebAssembly.

use std::collections::BTreeSet;

pub(crate) trait IntoSet<T: Ord>: Iterator<Item = T> + Sized {
    /// As `collect`, which would compile a whole sort for every call.
    fn into_set(self) -> BTreeSet<T> {
        let mut set = BTreeSet::new();
        set.extend(self);
        set
    }
}

impl<T: Ord, I: Iterator<Item = T>> IntoSet<T> for I {}
