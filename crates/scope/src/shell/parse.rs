//! A parser for the part of the shell language whose meaning is fixed by its text.

use std::borrow::Cow;

use crate::objection::{Checked, Objection, refuse};
use crate::pattern::alternatives;

pub(crate) const MAX_LINE_BYTES: usize = 64 * 1024;
const MAX_DEPTH: usize = 8;
const MAX_BRACED_BYTES: usize = 512;

/// An argument, with its quotes removed.
pub(super) struct Word<'a> {
    pub(super) text: Cow<'a, str>,
    /// It has a glob or came from braces, so the program may receive other words, or more of them.
    pub(super) expands: bool,
}

/// When a command runs, given the one before it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Link {
    Always,
    OnSuccess,
    OnFailure,
    Pipe,
}

/// A program with its arguments, or a list in parentheses.
pub(super) struct Command<'a> {
    pub(super) link: Link,
    pub(super) words: Vec<Word<'a>>,
    pub(super) group: Vec<Command<'a>>,
    /// Files that it gets through `<`.
    pub(super) inputs: Vec<Word<'a>>,
}

pub(super) fn parse(line: &str) -> Checked<Vec<Command<'_>>> {
    if line.len() > MAX_LINE_BYTES {
        return Err(Objection::new("the line is longer than 65536 bytes"));
    }
    if line.bytes().any(|byte| byte.is_ascii_control() && !matches!(byte, b'\n' | b'\t')) {
        return Err(Objection::new("the line contains a control character"));
    }
    let mut parser = Parser { rest: line };
    let commands = parser.list(0)?;
    if parser.rest.is_empty() { Ok(commands) } else { parser.unexpected() }
}

struct Parser<'a> {
    rest: &'a str,
}

fn ends_word(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | ';' | '&' | '|' | '<' | '>' | '(' | ')')
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn advance(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    fn take_until(&mut self, stop: fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(stop).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn unexpected<T>(&self) -> Checked<T> {
        match self.rest {
            "" => Err(Objection::new("the line ends where a command or a file name is expected")),
            rest => refuse(rest, "is shell syntax that is not understood"),
        }
    }

    fn skip_blanks(&mut self, newlines: bool) {
        loop {
            if self.rest.starts_with('#') {
                self.take_until(|character| character == '\n');
            } else if !(self.eat(" ") || self.eat("\t") || self.eat("\\\n") || newlines && self.eat("\n")) {
                return;
            }
        }
    }

    fn list(&mut self, depth: usize) -> Checked<Vec<Command<'a>>> {
        let mut commands = Vec::new();
        let mut link = Link::Always;
        loop {
            self.skip_blanks(true);
            if link == Link::Always && !commands.is_empty() && (self.rest.is_empty() || self.rest.starts_with(')')) {
                return Ok(commands);
            }
            commands.push(self.command(link, depth)?);
            link = if self.eat("&&") {
                Link::OnSuccess
            } else if self.eat("||") {
                Link::OnFailure
            } else if self.eat("|&") || self.eat("|") {
                Link::Pipe
            } else if self.eat(";") || self.eat("\n") {
                Link::Always
            } else if self.eat("&") {
                return refuse("&", "leaves a command running in the background");
            } else {
                return Ok(commands);
            };
        }
    }

    fn command(&mut self, link: Link, depth: usize) -> Checked<Command<'a>> {
        let mut command = Command { link, words: Vec::new(), group: Vec::new(), inputs: Vec::new() };
        // Two opening parentheses start arithmetic, which can assign.
        if self.eat("(") {
            if depth == MAX_DEPTH {
                return Err(Objection::new("parentheses are nested more than 8 deep"));
            }
            if self.rest.starts_with(['(', '\\']) {
                return self.unexpected();
            }
            command.group = self.list(depth + 1)?;
            if !self.eat(")") {
                return self.unexpected();
            }
        }
        let mut takes_words = command.group.is_empty();
        loop {
            self.skip_blanks(false);
            if self.eat("&>") {
                // A POSIX shell reads `&` and then `>`, so a later word would be a new command.
                takes_words = false;
                self.output()?;
            } else if let [b'<' | b'>', ..] | [b'0'..=b'9', b'<' | b'>', ..] = self.rest.as_bytes() {
                self.take_until(ends_word);
                self.redirection(&mut command.inputs)?;
            } else if takes_words && !self.rest.is_empty() && !self.rest.starts_with(ends_word) {
                self.word(&mut command.words)?;
            } else if command.words.is_empty() && command.group.is_empty() {
                return self.unexpected();
            } else {
                return Ok(command);
            }
        }
    }

    fn redirection(&mut self, inputs: &mut Vec<Word<'a>>) -> Checked {
        if self.eat("<<<") {
            match self.target()? {
                Word { expands: true, text } => refuse(&text, "must be quoted after `<<<`"),
                _ => Ok(()),
            }
        } else if self.eat("<<") {
            refuse("<<", "starts a here-document, which is not understood")
        } else if self.eat("<(") || self.eat(">(") {
            refuse("<(…)", "substitutes a command")
        } else if self.eat("<") {
            inputs.push(self.target()?);
            Ok(())
        } else if self.eat(">&") {
            match &*self.target()?.text {
                "1" | "2" | "/dev/null" => Ok(()),
                file => Err(Objection::about(&[">&", file], "writes a file")),
            }
        } else {
            self.eat(">");
            self.output()
        }
    }

    fn output(&mut self) -> Checked {
        self.eat(">");
        match &*self.target()?.text {
            "/dev/null" => Ok(()),
            file => Err(Objection::about(&[">", file], "writes a file")),
        }
    }

    fn target(&mut self) -> Checked<Word<'a>> {
        self.skip_blanks(false);
        let mut words = Vec::new();
        if !self.rest.is_empty() && !self.rest.starts_with(ends_word) {
            self.word(&mut words)?;
        }
        words.pop().filter(|_| words.is_empty()).map_or_else(|| self.unexpected(), Ok)
    }

    fn word(&mut self, words: &mut Vec<Word<'a>>) -> Checked {
        let mut text = Cow::Borrowed("");
        let (mut quoted, mut wild, mut bracket, mut brace) = (false, false, false, false);
        loop {
            let bare = self.take_until(|next| ends_word(next) || matches!(next, '\'' | '"' | '\\' | '$' | '`'));
            for byte in bare.bytes() {
                wild |= matches!(byte, b'*' | b'?');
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
        words.push(Word { text, expands: wild || class });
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
        if !plain || self.rest.starts_with("\\\n") {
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
    for one in alternatives(text)? {
        if one.is_empty() || one.contains(['{', '}']) || one.starts_with(['-', '=']) && !in_flag_value {
            return refuse(text, UNCLEAR);
        }
        words.push(Word { text: Cow::Owned(one), expands: true });
    }
    Ok(())
}
