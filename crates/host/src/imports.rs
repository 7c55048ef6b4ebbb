//! All that the component gets from outside: the clock, randomness, and memory up to a limit.

use std::time::{Duration, SystemTime};

use crate::Error;
use crate::bindings::countersign::planner::{actions, commands, controls, review, tables, types, usage};
use crate::bindings::wasi::{clocks::wall_clock, random::random};

const MAX_TABLE_ELEMENTS: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Imports {
    pub(crate) max_memory: usize,
    /// Since 1970, when the host has set the clock.
    pub(crate) clock: Option<Duration>,
}

impl wasmtime::ResourceLimiter for Imports {
    fn memory_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        if desired > self.max_memory { Err(Error::OutOfMemory(self.max_memory).into()) } else { Ok(true) }
    }

    fn table_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(desired <= MAX_TABLE_ELEMENTS)
    }
}

impl wall_clock::Host for Imports {
    fn now(&mut self) -> wasmtime::Result<wall_clock::Datetime> {
        let now = self.clock.map_or_else(|| SystemTime::now().duration_since(SystemTime::UNIX_EPOCH), Ok)?;
        Ok(wall_clock::Datetime { seconds: now.as_secs(), nanoseconds: now.subsec_nanos() })
    }
}

impl random::Host for Imports {
    fn get_random_u64(&mut self) -> wasmtime::Result<u64> {
        getrandom::u64().map_err(wasmtime::Error::msg)
    }
}

impl types::Host for Imports {}
impl actions::Host for Imports {}
impl commands::Host for Imports {}
impl tables::Host for Imports {}
impl usage::Host for Imports {}
impl controls::Host for Imports {}
impl review::Host for Imports {}
