//! Prints a command's output as it comes, with what looks like a secret masked.

use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};
use countersign_scope::hidden::visible;

use super::Core;

/// No private key is longer.
const MOST_HELD_BACK: usize = 16 << 10;

pub(super) struct Printer<'a> {
    core: &'a mut Core,
    /// The core knows a private key only when it gets all of its lines together.
    held_back: String,
    state: Result<()>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(core: &'a mut Core) -> Self {
        Self { core, held_back: String::new(), state: Ok(()) }
    }

    /// False once nothing more can be printed.
    pub(super) fn add(&mut self, text: &str) -> bool {
        if self.state.is_ok() {
            self.held_back += text;
            let last_marker = self.held_back.rfind("-----BEGIN ").and_then(|at| self.held_back.get(at..));
            let is_open =
                |key: &&str| key.contains("PRIVATE KEY") && !key.contains("-----END") && key.len() < MOST_HELD_BACK;
            self.state = self.print(last_marker.filter(is_open).map_or(0, str::len));
        }
        self.state.is_ok()
    }

    /// Returns whether the reader had closed the output.
    pub(super) fn finish(mut self) -> Result<bool> {
        let is_closed = |error: &anyhow::Error| {
            error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
        };
        match std::mem::replace(&mut self.state, Ok(())).and_then(|()| self.print(0)) {
            // A reader such as `head` that has seen enough is no fault.
            Err(error) if is_closed(&error) => Ok(true),
            other => other.map(|()| false),
        }
    }

    /// All but the last `kept` bytes.
    fn print(&mut self, kept: usize) -> Result<()> {
        let ready: String = self.held_back.drain(..self.held_back.len() - kept).collect();
        if ready.is_empty() {
            return Ok(());
        }
        let masked = self.core.get()?.mask_output(&ready)?;
        let lines: Vec<_> = masked.split("\r\n").map(visible).collect();
        let mut output = std::io::stdout();
        output.write_all(lines.join("\r\n").as_bytes()).and_then(|()| output.flush()).context("cannot write the output")
    }
}
