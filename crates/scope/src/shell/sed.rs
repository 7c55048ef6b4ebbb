//! sed scripts, which can read, write and run as well as print.

use crate::objection::{Checked, Objection, refuse};

pub(super) fn check_script(script: &str) -> Checked {
    let mut parser = Script { rest: script.as_bytes() };
    match parser.commands() {
        Some(Ok(())) => Ok(()),
        Some(Err(b'w' | b'W')) => refuse("w", "in a sed script writes a file"),
        Some(Err(b'r' | b'R')) => refuse("r", "in a sed script reads a file that is not checked"),
        Some(Err(b'e')) => refuse("e", "in a sed script runs a program"),
        _ => Err(Objection::about(&["sed", script], "has a script that is not understood")),
    }
}

struct Script<'a> {
    rest: &'a [u8],
}

impl Script<'_> {
    fn advance(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn eat(&mut self, any_of: &[u8]) -> bool {
        self.rest.first().is_some_and(|next| any_of.contains(next)) && self.advance().is_some()
    }

    fn skip(&mut self, any_of: &[u8]) {
        while self.eat(any_of) {}
    }

    /// `None` when the syntax is not understood, or else the first letter that is not known to only print.
    fn commands(&mut self) -> Option<Result<(), u8>> {
        loop {
            self.skip(b" \t\n;");
            if self.rest.is_empty() {
                return Some(Ok(()));
            }
            self.address()?;
            if self.eat(b",") {
                self.address()?;
            }
            self.skip(b" !");
            match self.advance()? {
                b'{' => continue,
                b'}' | b'=' | b'p' | b'P' | b'd' | b'D' | b'n' | b'N' | b'g' | b'G' | b'h' | b'H' | b'x' | b'z'
                | b'F' => {}
                b'q' | b'Q' | b'l' => self.skip(b" 0123456789"),
                b':' | b'b' | b't' | b'T' => {
                    self.skip(b" ");
                    while self.rest.first().is_some_and(u8::is_ascii_alphanumeric) {
                        self.advance();
                    }
                }
                b'a' | b'i' | b'c' => self.text()?,
                command @ (b's' | b'y') => {
                    let delimiter = self.delimiter()?;
                    self.delimited(delimiter, command == b's')?;
                    self.delimited(delimiter, false)?;
                    self.skip(b"gpiImM0123456789");
                }
                other => return Some(Err(other)),
            }
            self.skip(b" \t");
            if let Some(other) = self.rest.first().filter(|next| !b";\n}".contains(next)) {
                return Some(Err(*other));
            }
        }
    }

    /// Text to print, up to a newline that no backslash precedes.
    fn text(&mut self) -> Option<()> {
        loop {
            let (line, rest) = self.rest.split_at(self.rest.iter().take_while(|byte| **byte != b'\n').count());
            self.rest = rest;
            // Versions of sed disagree on where the text ends after these.
            if line.ends_with(b"\\\\") || line.trim_ascii().is_empty() && !rest.is_empty() {
                return None;
            }
            if !line.ends_with(b"\\") {
                return Some(());
            }
            // With no newline left, the text would go on into another script.
            self.advance()?;
        }
    }

    fn address(&mut self) -> Option<()> {
        self.skip(b" ");
        if self.eat(b"/") {
            self.delimited(b'/', true)?;
            self.skip(b"IM");
        } else if self.eat(b"\\") {
            let delimiter = self.delimiter()?;
            self.delimited(delimiter, true)?;
            self.skip(b"IM");
        } else {
            self.skip(b"0123456789$+~");
        }
        self.skip(b" ");
        Some(())
    }

    fn delimiter(&mut self) -> Option<u8> {
        self.advance().filter(|byte| byte.is_ascii_punctuation() && !b"\\[]^".contains(byte))
    }

    fn delimited(&mut self, delimiter: u8, is_regex: bool) -> Option<()> {
        loop {
            match self.advance()? {
                byte if byte == delimiter => return Some(()),
                b'\n' => return None,
                b'\\' => drop(self.advance()?),
                b'[' if is_regex => self.bracket()?,
                _ => {}
            }
        }
    }

    /// A bracket expression, in which the delimiter is an ordinary character.
    fn bracket(&mut self) -> Option<()> {
        self.eat(b"^");
        self.eat(b"]");
        loop {
            match self.advance()? {
                b']' => return Some(()),
                b'\n' => return None,
                // Versions of sed disagree on where these end.
                b'\\' if self.eat(b"[]") => return None,
                b'[' if self.eat(b".=") => return None,
                b'[' if self.eat(b":") => {
                    self.skip(b"abcdefghiklmnoprstuwx");
                    (self.eat(b":") && self.eat(b"]")).then_some(())?;
                }
                _ => {}
            }
        }
    }
}
