//! Collecting into a map or a set, for less code.

/// `collect` sorts first, and each use brings its own copy of the sort: some 5 KB of WebAssembly.
pub trait Gather: Iterator + Sized {
    fn gather<C: Default + Extend<Self::Item>>(self) -> C {
        let mut gathered = C::default();
        gathered.extend(self);
        gathered
    }
}

impl<I: Iterator> Gather for I {}
