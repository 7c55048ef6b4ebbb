//! A parser for the part of the shell language whose meaning is fixed by its text.

mod here_document;
mod word;

use here_document::Opened;
pub(super) use word::{Word, quote};

use crate::objection::{Checked, Objection, refuse};

pub(crate) const MAX_LINE_BYTES: usize = 64 * 1024;
const MAX_DEPTH: usize = 8;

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
    pub(super) input_files: Vec<Word<'a>>,
    pub(super) redirections: Vec<Redirection>,
}

pub(super) struct Redirection {
    pub(super) kind: Redirected,
    /// In one fixed spelling, without the text of a here-document.
    pub(super) text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Redirected {
    Input,
    /// The output or the errors go to each other or to `/dev/null`.
    Output,
    /// Another descriptor, or a file, is opened for writing.
    Other,
}

impl Command<'_> {
    pub(super) fn has(&self, kind: Redirected) -> bool {
        self.redirections.iter().any(|redirection| redirection.kind == kind)
    }
}

pub(super) struct Parsed<'a> {
    pub(super) commands: Vec<Command<'a>>,
    /// The text of each here-document, in order.
    pub(super) documents: Vec<String>,
}

pub(super) fn parse(line: &str) -> Checked<Parsed<'_>> {
    parse_line(line, false)
}

/// Also accepts output to files, `&` and variables, which it takes for text. The result must never allow anything.
pub(super) fn parse_leniently(line: &str) -> Checked<Parsed<'_>> {
    parse_line(line, true)
}

fn parse_line(line: &str, lenient: bool) -> Checked<Parsed<'_>> {
    if line.len() > MAX_LINE_BYTES {
        return Err(Objection::new("the line is longer than 65536 bytes"));
    }
    if line.bytes().any(|byte| byte.is_ascii_control() && !matches!(byte, b'\n' | b'\t')) {
        return Err(Objection::new("the line contains a control character"));
    }
    let mut parser = Parser { rest: line, lenient, opened: Vec::new(), documents: Vec::new() };
    let commands = parser.list(0)?;
    if !parser.rest.is_empty() {
        return parser.unexpected();
    }
    parser.read_documents()?;
    Ok(Parsed { commands, documents: parser.documents })
}

struct Parser<'a> {
    rest: &'a str,
    lenient: bool,
    /// Here-documents whose text starts after the next newline.
    opened: Vec<Opened<'a>>,
    documents: Vec<String>,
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

    fn skip_blanks(&mut self) {
        loop {
            if self.rest.starts_with('#') {
                self.take_until(|character| character == '\n');
            } else if !(self.eat(" ") || self.eat("\t") || self.eat("\\\n")) {
                return;
            }
        }
    }

    fn list(&mut self, depth: usize) -> Checked<Vec<Command<'a>>> {
        let mut commands = Vec::new();
        let mut link = Link::Always;
        loop {
            self.skip_blanks();
            while self.eat("\n") {
                self.read_documents()?;
                self.skip_blanks();
            }
            if link == Link::Always && !commands.is_empty() && (self.rest.is_empty() || self.rest.starts_with(')')) {
                return Ok(commands);
            }
            let mut command = self.command(link, depth)?;
            if self.rest.starts_with("|&") {
                command.redirections.push(Redirection { kind: Redirected::Output, text: "2>&1".to_owned() });
            }
            commands.push(command);
            link = if self.eat("&&") {
                Link::OnSuccess
            } else if self.eat("||") {
                Link::OnFailure
            } else if self.eat("|&") || self.eat("|") {
                Link::Pipe
            } else if self.eat(";") || self.rest.starts_with('\n') || self.lenient && self.eat("&") {
                Link::Always
            } else if self.eat("&") {
                return refuse("&", "leaves a command running in the background");
            } else {
                return Ok(commands);
            };
        }
    }

    fn command(&mut self, link: Link, depth: usize) -> Checked<Command<'a>> {
        let mut command =
            Command { link, words: Vec::new(), group: Vec::new(), input_files: Vec::new(), redirections: Vec::new() };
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
            self.skip_blanks();
            if self.eat("&>") {
                // A POSIX shell reads `&` and then `>`, so a later word would be a new command.
                takes_words = false;
                command.redirections.push(self.output("&")?);
            } else if let [b'<' | b'>', ..] | [b'0'..=b'9', b'<' | b'>', ..] = self.rest.as_bytes() {
                let descriptor = self.take_until(ends_word);
                let redirection = self.redirection(descriptor, &mut command.input_files)?;
                command.redirections.push(redirection);
            } else if takes_words && !self.rest.is_empty() && !self.rest.starts_with(ends_word) {
                self.word(&mut command.words)?;
            } else if command.words.is_empty() && command.group.is_empty() {
                return self.unexpected();
            } else {
                return Ok(command);
            }
        }
    }

    fn redirection(&mut self, descriptor: &str, input_files: &mut Vec<Word<'a>>) -> Checked<Redirection> {
        let input = |operator: &str, source: &str| {
            Ok(Redirection { kind: Redirected::Input, text: [descriptor, operator, source].concat() })
        };
        if self.eat("<<<") {
            match self.target()? {
                Word { expands: true, text, .. } => refuse(&text, "must be quoted after `<<<`"),
                word => input("<<<", &word.spelling()),
            }
        } else if self.eat("<<") {
            let opened = self.open_document()?;
            self.opened.push(opened);
            input("<<", "")
        } else if self.eat("<(") || self.eat(">(") {
            refuse("<(…)", "substitutes a command")
        } else if self.eat("<") {
            let file = self.target()?;
            let redirection = input("<", &file.spelling());
            input_files.push(file);
            redirection
        } else {
            self.eat(">");
            self.output(descriptor)
        }
    }

    /// What follows a first `>`.
    fn output(&mut self, descriptor: &str) -> Checked<Redirection> {
        let copies = descriptor != "&" && self.eat("&");
        let operator = if copies { ">&" } else { ">" };
        if !copies {
            self.eat(">");
        }
        let target = self.target()?;
        let is_file = !(target.text == "/dev/null" || copies && matches!(&*target.text, "1" | "2"));
        if is_file && !self.lenient {
            return Err(Objection::about(&[operator, &target.text], "writes a file"));
        }
        let is_usual = !is_file && matches!(descriptor, "" | "1" | "2" | "&");
        let kind = if is_usual { Redirected::Output } else { Redirected::Other };
        Ok(Redirection { kind, text: [descriptor, operator, &target.spelling()].concat() })
    }

    fn target(&mut self) -> Checked<Word<'a>> {
        self.skip_blanks();
        let mut words = Vec::new();
        if !self.rest.is_empty() && !self.rest.starts_with(ends_word) {
            self.word(&mut words)?;
        }
        words.pop().filter(|_| words.is_empty()).map_or_else(|| self.unexpected(), Ok)
    }
}
