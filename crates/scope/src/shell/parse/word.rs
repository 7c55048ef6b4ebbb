//! Words: their quotes, globs and braces, and one fixed way to spell each.

use std::borrow::Cow;

use super::{Parser, ends_word};
use crate::objection::{Checked, refuse};
use crate::pattern::alternatives;

const MAX_BRACED_BYTES: usize = 512;

/// An argument, with its quotes removed.
pub(in crate::shell) struct Word<'a> {
    pub(in crate::shell) text: Cow<'a, str>,
    /// It has a glob or came from braces, so the program may receive other words, or more of them.
    pub(in crate::shell) expands: bool,
    /// Its spelling, where putting `text` in quotes would change the meaning.
    written: Option<Cow<'a, str>>,
}

impl Word<'_> {
    /// The first word that came from braces spells all of them, and the others are empty.
    pub(in crate::shell) fn spelling(&self) -> Cow<'_, str> {
        self.written.as_deref().map_or_else(|| quote(&self.text), Cow::Borrowed)
    }
}

/// Whether the shell could take an unquoted `~` in `text` for a home folder.
fn has_home(text: &str) -> bool {
    text.starts_with('~') || text.contains("=~") || text.contains(":~")
}

/// Spells literal text: as it is when it is plain, and otherwise in single quotes.
pub(in crate::shell) fn quote(text: &str) -> Cow<'_, str> {
    let plain = |character: char| character.is_alphanumeric() || "-_./:=@+,%^~".contains(character);
    if !text.is_empty() && text.chars().all(plain) && !text.starts_with('=') && !has_home(text) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(["'", &text.replace('\'', "'\\''"), "'"].concat())
}

/// Spells a glob in which only the bytes at `wildcards` are unquoted wildcards.
fn quote_around(text: &str, wildcards: &[usize]) -> String {
    let (mut spelling, mut from) = (String::new(), 0);
    for &at in wildcards.iter().chain([&text.len()]) {
        if let Some(literal) = text.get(from..at).filter(|literal| !literal.is_empty()) {
            spelling += &quote(literal);
        }
        spelling += text.get(at..=at).unwrap_or_default();
        from = at + 1;
    }
    spelling
}

impl<'a> Parser<'a> {
    pub(super) fn word(&mut self, words: &mut Vec<Word<'a>>) -> Checked {
        let mut text = Cow::Borrowed("");
        let start = self.rest;
        let mut wildcards = Vec::new();
        let (mut quoted, mut tilde, mut bracket, mut brace) = (false, false, false, false);
        loop {
            let bare = self.take_until(|next| ends_word(next) || matches!(next, '\'' | '"' | '\\' | '$' | '`'));
            for (at, byte) in bare.bytes().enumerate() {
                if matches!(byte, b'*' | b'?') {
                    wildcards.push(text.len() + at);
                }
                tilde |= byte == b'~';
                bracket |= byte == b'[';
                brace |= byte == b'{';
            }
            text += bare;
            if self.rest.is_empty() || self.rest.starts_with(ends_word) {
                break;
            }
            quoted = true;
            self.quotation(&mut text)?;
        }
        let source = start.strip_suffix(self.rest).unwrap_or(start);
        // Shells disagree on whether the number in `12>x` is an argument.
        if self.rest.starts_with(['<', '>'])
            && !quoted
            && text.bytes().all(|byte| byte.is_ascii_digit())
            && text.len() > 1
        {
            return refuse(&text, "is not understood right before `<` or `>`; put a space after it");
        }
        let class = bracket && text.contains(']');
        // `{name}>` assigns a variable, and zsh turns `=name` into a program's path.
        let assigns = brace && self.rest.starts_with(['<', '>']);
        let finds_program = !quoted && text.strip_prefix('=').is_some_and(|name| name.starts_with(char::is_alphabetic));
        if assigns || finds_program || class && quoted {
            return refuse(&text, "is expanded in a way that is not understood; put all of it in quotes");
        }
        let counts = |inside: &str| inside.split('}').next().is_some_and(|inside| inside.contains(".."));
        if brace && (text.contains(',') || text.split('{').skip(1).any(counts)) {
            return expand_braces(&text, quoted, words);
        }
        let written = if class || tilde && has_home(&text) {
            Some(Cow::Borrowed(source))
        } else {
            (!wildcards.is_empty()).then(|| Cow::Owned(quote_around(&text, &wildcards)))
        };
        words.push(Word { text, expands: class || !wildcards.is_empty(), written });
        Ok(())
    }

    fn quotation(&mut self, text: &mut Cow<'a, str>) -> Checked {
        if self.eat("'") {
            *text += self.take_until(|next| next == '\'');
            if self.eat("'") { Ok(()) } else { refuse("'", "is never closed") }
        } else if self.eat("\"") {
            self.double_quoted(text)
        } else if self.eat("$'\\t'") {
            *text += "\t";
            Ok(())
        } else if self.eat("\\") {
            match self.advance() {
                Some('\n') => {}
                Some(escaped) => text.to_mut().push(escaped),
                None => return refuse("\\", "ends the line"),
            }
            Ok(())
        } else if self.rest.starts_with("$'") || self.rest.starts_with("$\"") {
            self.unexpected()
        } else {
            self.plain_dollar(text)
        }
    }

    fn double_quoted(&mut self, text: &mut Cow<'a, str>) -> Checked {
        loop {
            *text += self.take_until(|next| matches!(next, '"' | '\\' | '$' | '`'));
            if self.eat("\"") {
                return Ok(());
            } else if self.rest.is_empty() {
                return refuse("\"", "is never closed");
            } else if let Some(printed) = self.printed_document()? {
                text.to_mut().push_str(&printed);
            } else if !self.eat("\\") {
                self.plain_dollar(text)?;
            } else if self.rest.starts_with(['"', '\\', '$', '`']) {
                text.to_mut().extend(self.advance());
            } else if !self.eat("\n") {
                *text += "\\";
            }
        }
    }

    /// Accepts a `$` that starts no expansion, as at the end of a regular expression.
    fn plain_dollar(&mut self, text: &mut Cow<'a, str>) -> Checked {
        let start = self.rest;
        if self.eat("`") || self.eat("$(") {
            return refuse(start, "substitutes a command");
        }
        self.eat("$");
        let plain =
            self.rest.is_empty() || self.rest.starts_with([' ', '\t', '\n', '"', '\'', '|', ')', '/', ';', '\\']);
        if !self.lenient && (!plain || self.rest.starts_with("\\\n")) {
            return refuse(start.split([' ', '"']).next().unwrap_or(start), "expands a variable");
        }
        *text += "$";
        Ok(())
    }
}

fn expand_braces(text: &str, quoted: bool, words: &mut Vec<Word<'_>>) -> Checked {
    const UNCLEAR: &str = "has braces that are not understood; write the names out, or put all of it in quotes";
    if quoted || text.len() > MAX_BRACED_BYTES || text.contains("..") {
        return refuse(text, UNCLEAR);
    }
    // A POSIX shell leaves braces alone, so they must not decide which words are flags.
    let in_flag_value = text.starts_with("--") && text.split('{').next().is_some_and(|flag| flag.contains('='));
    let mut written = text.to_owned();
    for one in alternatives(text)? {
        if one.is_empty() || one.contains(['{', '}']) || one.starts_with(['-', '=']) && !in_flag_value {
            return refuse(text, UNCLEAR);
        }
        words.push(Word {
            text: Cow::Owned(one),
            expands: true,
            written: Some(Cow::Owned(std::mem::take(&mut written))),
        });
    }
    Ok(())
}
