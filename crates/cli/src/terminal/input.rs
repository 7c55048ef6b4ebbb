//! Reading what the person types. What was typed before a question appeared is never an answer to it.

use std::io::{BufRead, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use countersign_scope::hidden::visible;
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};

use super::{has_person, is_capable, say};
use crate::interrupt;

const HISTORY_ENTRIES: usize = 1_000;

static EDITS_EVERY_LINE: AtomicBool = AtomicBool::new(false);

pub(crate) enum Typed {
    Text(String),
    /// Ctrl-C.
    Interrupted,
    /// Ctrl-D, or the terminal has gone.
    Closed,
}

impl Typed {
    fn text(self) -> Option<String> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// From here on, Ctrl-C at a prompt gives no answer, and does not end the program.
pub(crate) fn stay_after_ctrl_c() {
    EDITS_EVERY_LINE.store(true, Ordering::SeqCst);
}

/// A line from the person, or `None` if there is nobody or they close the input.
pub(crate) fn ask(prompt: &str) -> Result<Option<String>> {
    if !has_person() {
        return Ok(None);
    }
    discard_typed()?;
    let is_edited = EDITS_EVERY_LINE.load(Ordering::SeqCst) && is_capable();
    Ok(if is_edited { edited(prompt, None) } else { plain(prompt, false) }?.text())
}

/// As [`ask`], with line editing, and pasted text may have several lines.
pub(crate) fn ask_text(prompt: &str) -> Result<Option<String>> {
    Ok(if has_person() { text(prompt, None)?.text() } else { None })
}

/// As [`ask_text`], and earlier requests can be recalled from the file `history`, which only its owner can read.
pub(crate) fn ask_request(prompt: &str, history: &Path) -> Result<Typed> {
    text(prompt, Some(history))
}

fn text(prompt: &str, history: Option<&Path>) -> Result<Typed> {
    discard_typed()?;
    if is_capable() { edited(prompt, history) } else { plain(prompt, true) }
}

fn edited(prompt: &str, history: Option<&Path>) -> Result<Typed> {
    // Standard output may be a pipe that carries the result.
    let config = Config::builder().behavior(Behavior::PreferTerm).history_ignore_space(true);
    let mut editor = DefaultEditor::with_config(config.max_history_size(HISTORY_ENTRIES)?.build())?;
    // There is none at first, and a damaged one is not worth stopping for.
    let _ = history.map(|file| editor.load_history(file));
    let (above, last) = prompt.rsplit_once('\n').map_or((None, prompt), |(above, last)| (Some(above), last));
    above.into_iter().for_each(say);
    let typed = match interrupt::at_prompt(|| editor.readline(&(visible(last) + " "))) {
        Ok(typed) => typed,
        Err(ReadlineError::Interrupted) => return Ok(Typed::Interrupted),
        Err(ReadlineError::Eof) => return Ok(Typed::Closed),
        Err(error) => return Err(error.into()),
    };
    if let Some(file) = history
        && let Err(error) = editor.add_history_entry(&typed).and_then(|_| editor.append_history(file))
    {
        say(&format!("The history in {} is not kept up: {error}", file.display()));
    }
    Ok(Typed::Text(typed.trim().to_owned()))
}

/// For a terminal that cannot move its cursor or mark a paste. There, lines that come together count as pasted.
fn plain(prompt: &str, takes_pasted_lines: bool) -> Result<Typed> {
    let mut typed = Vec::new();
    interrupt::at_prompt(|| {
        std::io::stderr().write_all((visible(prompt) + " ").as_bytes())?;
        let mut input = std::io::stdin().lock();
        while input.read_until(b'\n', &mut typed)? > 0 && takes_pasted_lines && has_more_input() {}
        anyhow::Ok(())
    })?;
    Ok(if typed.ends_with(b"\n") {
        Typed::Text(String::from_utf8_lossy(&typed).trim().to_owned())
    } else {
        Typed::Closed
    })
}

#[cfg(unix)]
fn discard_typed() -> Result<()> {
    Ok(nix::sys::termios::tcflush(std::io::stdin(), nix::sys::termios::FlushArg::TCIFLUSH)?)
}

#[cfg(unix)]
fn has_more_input() -> bool {
    use nix::poll::{PollFd, PollFlags, poll};
    const PASTE_MILLISECONDS: u8 = 20;
    let input = std::io::stdin();
    let mut watched = [PollFd::new(std::os::fd::AsFd::as_fd(&input), PollFlags::POLLIN)];
    poll(&mut watched, PASTE_MILLISECONDS).is_ok_and(|ready| ready > 0)
}

/// Returns what puts the terminal back as it is now, for a program that leaves while a line is being edited.
#[cfg(unix)]
pub(crate) fn mode_restorer() -> impl Fn() + Send + 'static {
    use nix::sys::termios::{SetArg, tcgetattr, tcsetattr};
    const END_BRACKETED_PASTE: &str = "\x1b[?2004l";
    let saved = tcgetattr(std::io::stdin()).ok();
    move || {
        if let Some(saved) = saved.as_ref().filter(|saved| tcgetattr(std::io::stdin()).is_ok_and(|now| now != **saved))
        {
            let _ = tcsetattr(std::io::stdin(), SetArg::TCSANOW, saved);
            let _ = write!(std::io::stderr(), "{END_BRACKETED_PASTE}");
        }
    }
}

#[cfg(not(unix))]
fn discard_typed() -> Result<()> {
    Ok(())
}

#[cfg(not(unix))]
fn has_more_input() -> bool {
    false
}

#[cfg(not(unix))]
pub(crate) fn mode_restorer() -> impl Fn() + Send + 'static {
    || {}
}
