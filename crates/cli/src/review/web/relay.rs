//! `review --web --stdio`: the page for a session that the program which started this one holds.

use std::io::{BufRead, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use anyhow::{Result, ensure};

use super::page::{self, Answerer, LOOK_EVERY, Page};
use crate::interrupt::{self, Cause};

/// The host's lines. They are read on another thread, so that a host that is busy cannot make this deaf to a signal.
struct Host {
    lines: Receiver<std::io::Result<String>>,
    has_left: bool,
}

impl Answerer for Host {
    fn answer(&mut self, line: &str, _: bool) -> Result<String> {
        self.has_left = writeln!(std::io::stdout(), "{}", in_ascii(line)).is_err();
        loop {
            ensure!(!self.has_left, "the agent has ended this review");
            match self.lines.recv_timeout(LOOK_EVERY) {
                Ok(answer) => return Ok(answer?),
                Err(RecvTimeoutError::Timeout) => self.has_left = interrupt::pending() == Some(Cause::Signal),
                Err(RecvTimeoutError::Disconnected) => self.has_left = true,
            }
        }
    }
}

/// Some readers also end a line at U+2028, and would then answer one request twice.
fn in_ascii(json: &str) -> String {
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(escaped).collect()
}

pub(crate) fn relay() -> Result<ExitCode> {
    ensure!(!std::io::stdin().is_terminal(), "--stdio is for a program that answers on standard input; leave it out");
    let browser = page::find_browser()?;
    let (sender, lines) = mpsc::sync_channel(0);
    std::thread::Builder::new()
        .spawn(move || std::io::stdin().lock().lines().try_for_each(|line| sender.send(line)))?;
    interrupt::watch(None, String::new())?;
    let mut host = Host { lines, has_left: false };
    match Page::open(browser, None)?.serve(&mut host) {
        Err(error) if !host.has_left => Err(error),
        _ => Ok(ExitCode::SUCCESS),
    }
}
