//! Talking to the person. Nothing printed here can act on the terminal, and silence is never an answer.

mod colour;
mod input;
mod stream;

use std::io::{IsTerminal, Write};

use anyhow::{Context, Result};
use countersign_host::types::Refusal;
use countersign_scope::hidden::{is_written_out, visible};

pub(crate) use self::colour::DIFF_MARGIN;
pub(crate) use self::input::{Typed, ask, ask_request, ask_text, mode_restorer, stay_after_ctrl_c};
pub(crate) use self::stream::{OutputLines, StreamedWords};

/// The exit status of a run that did not complete.
pub(crate) const INCOMPLETE: u8 = 3;

/// A message, on standard error. If that is closed there is nobody to tell.
pub(crate) fn say(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", visible(text));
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
    if colour::is_wanted(stream) { colour::painted(&visible(text)) } else { visible(text) }
}

/// Whether the terminal understands escape sequences.
fn is_capable() -> bool {
    std::env::var("TERM").is_ok_and(|name| !matches!(name.as_str(), "" | "dumb" | "cons25" | "emacs"))
}

/// A result, on standard output. A pipe often ends at a terminal too, as through `head` or `tee`.
pub(crate) fn print(text: &str) -> Result<()> {
    write_out(&visible(text))
}

/// A plan or a ledger in a format that is read back, so a file or a pipe gets it byte for byte.
pub(crate) fn print_document(text: &str) -> Result<()> {
    if std::io::stdout().is_terminal() {
        print(&text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n"))
    } else {
        write_out(text)
    }
}

fn write_out(text: &str) -> Result<()> {
    writeln!(std::io::stdout(), "{}", text.strip_suffix('\n').unwrap_or(text)).context("cannot write the output")
}

/// A result for a program. Hidden characters are escaped, which changes no value.
pub(crate) fn print_json(value: &serde_json::Value) -> Result<()> {
    print_json_text(&format!("{value:#}"))
}

pub(crate) fn print_json_text(json: &str) -> Result<()> {
    write_out(&with_hidden_escaped(json))
}

fn with_hidden_escaped(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if is_written_out(c) {
            escaped.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            escaped.push(c);
        }
    }
    escaped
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaping_hidden_characters_changes_no_json_value() {
        let value = serde_json::json!({"text": "a\u{9B}\u{202E}\u{200B}\u{E0041}\n"});
        let escaped = with_hidden_escaped(&format!("{value:#}"));
        assert!(escaped.is_ascii(), "{escaped}");
        assert_eq!(serde_json::from_str::<serde_json::Value>(&escaped).unwrap(), value);
    }
}
