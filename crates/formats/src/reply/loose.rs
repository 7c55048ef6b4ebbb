//! JSON as models bend it, rewritten as strict JSON. Only the spelling changes: nothing is added or closed.

use std::fmt::Write as _;

const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fault {
    /// The text ends inside the value.
    CutOff,
    /// An ellipsis stands for something that was left out.
    Elided,
    TooDeep,
    Expected(&'static str),
}

/// One attempt to read a value.
pub(super) struct Reading {
    /// Strict JSON, or why there is none.
    pub(super) json: Result<String, Fault>,
    /// How many bytes were read: the whole value, or up to the fault.
    pub(super) length: usize,
    /// The keys met, as JSON strings. With none, a failed attempt was probably prose.
    pub(super) keys: Vec<String>,
    /// How many brackets were open at the fault.
    pub(super) open: usize,
}

/// Reads the value that `text` starts with.
pub(super) fn read(text: &str) -> Reading {
    let mut reader = Reader { rest: text, out: String::new(), keys: Vec::new(), open: 0 };
    let outcome = reader.value();
    let Reader { rest, out, keys, open } = reader;
    Reading { json: outcome.map(|()| out), length: text.len() - rest.len(), keys, open }
}

struct Reader<'a> {
    rest: &'a str,
    out: String,
    keys: Vec<String>,
    open: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<char, Fault> {
        let mut chars = self.rest.chars();
        let next = chars.next().ok_or(Fault::CutOff)?;
        self.rest = chars.as_str();
        Ok(next)
    }

    /// The next character after white space and comments.
    fn peek(&mut self) -> Result<char, Fault> {
        let elides = |text: &str| text.starts_with("...") || text.starts_with('…');
        loop {
            self.rest = self.rest.trim_start();
            let (comment, end) = match (self.rest.strip_prefix("//"), self.rest.strip_prefix("/*")) {
                (Some(comment), _) => (comment, "\n"),
                (_, Some(comment)) => (comment, "*/"),
                _ if elides(self.rest) => return Err(Fault::Elided),
                _ => match self.rest.strip_prefix('#') {
                    Some(comment) => (comment, "\n"),
                    None => return self.rest.chars().next().ok_or(Fault::CutOff),
                },
            };
            if elides(comment.trim_start()) {
                return Err(Fault::Elided);
            }
            self.rest = comment.split_once(end).map_or("", |(_, after)| after);
        }
    }

    fn word(&mut self) -> Result<&'a str, Fault> {
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && !"_$+-.".contains(c));
        let (word, rest) = end.and_then(|end| self.rest.split_at_checked(end)).unwrap_or((self.rest, ""));
        self.rest = rest;
        if rest.is_empty() { Err(Fault::CutOff) } else { Ok(word) }
    }

    fn value(&mut self) -> Result<(), Fault> {
        match self.peek()? {
            '{' => self.members('}'),
            '[' => self.members(']'),
            quote if closers(quote).is_some() => self.string(),
            _ => {
                let word = match self.word()? {
                    "true" | "True" => "true",
                    "false" | "False" => "false",
                    "null" | "None" => "null",
                    number if number.parse::<serde_json::Number>().is_ok() => number,
                    _ => return Err(Fault::Expected("a value, with text in quotes")),
                };
                self.out.push_str(word);
                Ok(())
            }
        }
    }

    fn members(&mut self, close: char) -> Result<(), Fault> {
        if self.open == MAX_DEPTH {
            return Err(Fault::TooDeep);
        }
        let opening = self.next()?;
        self.out.push(opening);
        self.open += 1;
        let mut separator = "";
        while self.peek()? != close {
            self.out.push_str(separator);
            separator = ",";
            if close == '}' {
                self.key()?;
            }
            self.value()?;
            match self.peek()? {
                ',' => drop(self.next()?),
                next if next == close => {}
                _ => return Err(Fault::Expected(if close == '}' { "a comma or }" } else { "a comma or ]" })),
            }
        }
        self.next()?;
        self.out.push(close);
        self.open -= 1;
        Ok(())
    }

    fn key(&mut self) -> Result<(), Fault> {
        let start = self.out.len();
        if closers(self.peek()?).is_some() {
            self.string()?;
        } else {
            let word = self.word()?;
            if word.is_empty() {
                return Err(Fault::Expected("a key"));
            }
            let _ = write!(self.out, "\"{word}\"");
        }
        if self.peek()? != ':' {
            return Err(Fault::Expected("a colon"));
        }
        self.next()?;
        self.keys.extend(self.out.get(start..).map(str::to_owned));
        self.out.push(':');
        Ok(())
    }

    fn string(&mut self) -> Result<(), Fault> {
        let opening = self.next()?;
        let closers = closers(opening).unwrap_or_default();
        let (mut before, mut in_quotation) = (opening, false);
        self.out.push('"');
        loop {
            let next = self.next()?;
            if closers.contains(next) {
                let touches_word = self.rest.starts_with(char::is_alphanumeric);
                let is_apostrophe = matches!(next, '\'' | '’') && before.is_alphanumeric() && touches_word;
                let opens_quotation = matches!(before, ' ' | '(') && touches_word;
                if !is_apostrophe && !in_quotation && !opens_quotation {
                    break;
                }
                in_quotation ^= !is_apostrophe;
            }
            match next {
                '\\' => self.escape()?,
                other => self.character(other),
            }
            before = next;
        }
        self.out.push('"');
        Ok(())
    }

    fn escape(&mut self) -> Result<(), Fault> {
        let escaped = self.next()?;
        let is_code = escaped == 'u' && self.rest.bytes().take(4).all(|byte| byte.is_ascii_hexdigit());
        if is_code || "\"\\/bfnrt".contains(escaped) {
            self.out.extend(['\\', escaped]);
            return Ok(());
        }
        // An unknown escape is most often a Windows path or a pattern, so its backslash stays.
        if escaped != '\'' {
            self.out.push_str("\\\\");
        }
        self.character(escaped);
        Ok(())
    }

    fn character(&mut self, character: char) {
        if character < ' ' || character == '"' {
            let _ = write!(self.out, "\\u{:04x}", u32::from(character));
        } else {
            self.out.push(character);
        }
    }
}

/// The characters that can end a string which starts with `opening`.
fn closers(opening: char) -> Option<&'static str> {
    match opening {
        '"' => Some("\""),
        '\'' => Some("'"),
        '“' | '”' | '„' => Some("”“\""),
        '‘' | '’' => Some("’‘"),
        _ => None,
    }
}
