//! The core's `rehearse`, as a WebAssembly module with no imports. It is a test fixture, and never ships.
//!
//! Write a script at `buffer(length)`, call `rehearse()`, and read as many bytes as it returns at `buffer(those)`.

// Naming an export counts as unsafe. There is no unsafe block.
#![allow(unsafe_code)]

use std::cell::RefCell;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

#[unsafe(no_mangle)]
extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn rehearse() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = countersign_core::rehearse(&String::from_utf8_lossy(buffer)).into_bytes();
        buffer.len()
    })
}
