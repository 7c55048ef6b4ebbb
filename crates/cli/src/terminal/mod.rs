//! Talking to the person. Nothing printed here can act on the terminal, and silence is never an answer.

mod colour;
mod input;
mod stream;

use std::io::{IsTerminal, Write};

use anyhow::{Context, Result};
use countersign_host::types::Refusal;

pub(crate) use self::colour::DIFF_MARGIN;
pub(crate) use self::input::{Typed, ask, ask_request, ask_text, mode_restorer, stay_after_ctrl_c};
pub(crate) use self::stream::{OutputLines, Words};

/// The exit status of a run that did not complete.
pub(crate) const INCOMPLETE: u8 = 3;

fn acts(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Writes out control and direction-override characters.
pub(crate) fn inert(text: &str) -> String {
    text.chars().map(|c| if acts(c) { format!("<U+{:04X}>", u32::from(c)) } else { c.to_string() }).collect()
}

/// A message, on standard error. If that is closed there is nobody to tell.
pub(crate) fn say(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", inert(text));
}

pub(crate) fn say_error(error: &anyhow::Error) {
    // A refusal displays as its whole record.
    let refusal = error.downcast_ref::<Refusal>().map(|refusal| refusal.message.clone());
    say(&format!("countersign: {}", refusal.unwrap_or_else(|| format!("{error:#}"))));
}

/// As [`say`], for what `draw` has laid out. It is coloured in a terminal.
pub(crate) fn show(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", coloured(text, &std::io::stderr()));
}

/// As [`print`], for what `draw` has laid out.
pub(crate) fn print_drawn(text: &str) -> Result<()> {
    write_out(&coloured(text, &std::io::stdout()))
}

fn coloured(text: &str, stream: &impl IsTerminal) -> String {
    if colour::is_wanted(stream) { colour::painted(&inert(text)) } else { inert(text) }
}

/// Whether the terminal understands escape sequences.
fn is_capable() -> bool {
    std::env::var("TERM").is_ok_and(|name| !matches!(name.as_str(), "" | "dumb" | "cons25" | "emacs"))
}

/// A result, on standard output. A pipe often ends at a terminal too, as through `head` or `tee`.
pub(crate) fn print(text: &str) -> Result<()> {
    write_out(&inert(text))
}

/// A plan or a ledger in a format that is read back, so a file or a pipe gets it byte for byte.
pub(crate) fn print_document(text: &str) -> Result<()> {
    if std::io::stdout().is_terminal() { print(&text.replace("\r\n", "\n")) } else { write_out(text) }
}

fn write_out(text: &str) -> Result<()> {
    writeln!(std::io::stdout(), "{}", text.strip_suffix('\n').unwrap_or(text)).context("cannot write the output")
}

/// A result for a program. What could act on a terminal is escaped, which changes no value.
pub(crate) fn print_json(value: &serde_json::Value) -> Result<()> {
    print_json_text(&format!("{value:#}"))
}

pub(crate) fn print_json_text(json: &str) -> Result<()> {
    let escaped = |c: char| if acts(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    write_out(&json.chars().map(escaped).collect::<String>())
}

pub(crate) fn has_person() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// Asks until the person types one of the words. A word's first letters will do, except for one that says yes.
pub(crate) fn choose<'a>(choices: &[&'a str]) -> Result<Option<&'a str>> {
    let says_yes = |word: &str| {
        matches!(word, "approve" | "always" | "allow" | "confirm" | "vouch" | "resume" | "retry" | "run" | "complete")
    };
    let words = textwrap::fill(&choices.join(", "), textwrap::termwidth().max(40) - 2);
    loop {
        let Some(typed) = ask(&format!("\n{words}?"))? else { return Ok(None) };
        let typed = typed.to_lowercase();
        let meant: Vec<_> = choices
            .iter()
            .filter(|word| **word == typed || (!typed.is_empty() && !says_yes(word) && word.starts_with(&typed)))
            .collect();
        match meant.as_slice() {
            [only] => return Ok(Some(only)),
            _ => say("Type one of those words in full."),
        }
    }
}
