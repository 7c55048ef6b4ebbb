//! Splits any text into commands and words roughly as a shell would. Unlike the parser, it never gives up.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Default)]
pub(super) struct Word {
    /// Without quotes. Variables stay as they were written, and a substitution leaves a `$`.
    pub(super) text: String,
    /// It has an unquoted wildcard.
    pub(super) wild: bool,
    /// It follows `<` or `>`.
    pub(super) redirected: bool,
}

#[derive(Default)]
struct Scanner {
    commands: Vec<Vec<Word>>,
    command: Vec<Word>,
    word: Word,
    quote: Option<char>,
}

/// A command that waits for a substitution or group inside it to end.
struct Outer {
    command: Vec<Word>,
    word: Word,
    quote: Option<char>,
    closer: char,
}

impl Scanner {
    fn end_word(&mut self) {
        if !self.word.text.is_empty() {
            self.command.push(std::mem::take(&mut self.word));
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        self.word.redirected = false;
        if !self.command.is_empty() {
            self.commands.push(std::mem::take(&mut self.command));
        }
    }

    fn open(&mut self, closer: char) -> Outer {
        if closer == '`' {
            self.word.text.push('$');
        } else if !self.word.text.ends_with('$') && !self.word.redirected {
            self.end_command();
        }
        let (command, word) = (std::mem::take(&mut self.command), std::mem::take(&mut self.word));
        Outer { command, word, quote: self.quote.take(), closer }
    }

    fn close(&mut self, outer: Option<Outer>) {
        self.end_command();
        if let Some(outer) = outer {
            (self.command, self.word, self.quote) = (outer.command, outer.word, outer.quote);
        }
    }
}

/// With `obey_quotes` off, quotes are dropped but hide nothing.
pub(super) fn scan(line: &str, obey_quotes: bool) -> Vec<Vec<Word>> {
    let mut scanner = Scanner::default();
    let mut outers: Vec<Outer> = Vec::new();
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        let closer = outers.last().map(|outer| outer.closer);
        match (scanner.quote, character) {
            (Some(quote), _) if quote == character => scanner.quote = None,
            (Some('\''), _) => scanner.word.text.push(character),
            (_, '\\') => scanner.word.text.extend(characters.next().filter(|escaped| *escaped != '\n')),
            (_, '`') if closer == Some('`') => scanner.close(outers.pop()),
            (_, '`') => outers.push(scanner.open('`')),
            (Some(_), '(') if scanner.word.text.ends_with('$') => outers.push(scanner.open(')')),
            (Some(_), _) => scanner.word.text.push(character),
            (None, '$') if characters.next_if_eq(&'\'').is_some() => escapes(&mut characters, &mut scanner.word.text),
            (None, '$') if characters.peek() == Some(&'"') => {}
            (None, '\'' | '"') => scanner.quote = obey_quotes.then_some(character),
            (None, '#') if obey_quotes && scanner.word.text.is_empty() => {
                while characters.next_if(|next| *next != '\n').is_some() {}
            }
            (None, '(') => outers.push(scanner.open(')')),
            (None, ')') => scanner.close(outers.pop_if(|outer| outer.closer == ')')),
            (None, '&') if characters.peek() == Some(&'>') => scanner.end_word(),
            (None, ';' | '&' | '|' | '\n') => scanner.end_command(),
            (None, '<' | '>') => {
                if scanner.word.text.bytes().all(|byte| byte.is_ascii_digit()) {
                    scanner.word.text.clear();
                }
                scanner.end_word();
                scanner.word.redirected = true;
                characters.next_if(|next| matches!(next, '&' | '|'));
            }
            (None, ' ' | '\t' | '\r') => scanner.end_word(),
            (None, _) => {
                scanner.word.wild |= matches!(character, '*' | '?' | '[');
                scanner.word.text.push(character);
            }
        }
    }
    while let Some(outer) = outers.pop() {
        scanner.close(Some(outer));
    }
    scanner.end_command();
    scanner.commands
}

/// The inside of `$'…'`, where a letter can be written as a number.
fn escapes(characters: &mut Peekable<Chars<'_>>, text: &mut String) {
    while let Some(character) = characters.next().filter(|character| *character != '\'') {
        if character != '\\' {
            text.push(character);
            continue;
        }
        let (radix, digits) = match characters.next_if(|next| !next.is_digit(8)) {
            None => (8, 3),
            Some('x') => (16, 2),
            Some('u') => (16, 4),
            Some('U') => (16, 8),
            Some(other) => {
                text.push(if matches!(other, 'n' | 't') { '\n' } else { other });
                continue;
            }
        };
        let digits = (0..digits).map_while(|_| characters.next_if(|next| next.is_digit(radix))?.to_digit(radix));
        text.extend(char::from_u32(digits.fold(0, |code, digit| code * radix + digit)));
    }
}
