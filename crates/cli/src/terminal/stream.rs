//! Text that is shown as it comes. Every line gets a margin, so that none can pass for Countersign's own.

use std::collections::VecDeque;
use std::io::{IsTerminal, Write};

use countersign_scope::hidden::{is_written_out, visible};
use textwrap::core::display_width;

use super::{is_capable, say};

const OUTPUT_MARGIN: &str = "    | ";
const WORDS_MARGIN: &str = "  » ";
const MAX_LINE_CHARACTERS: usize = 500;
const WRITTEN_OUT_CHARACTERS: usize = "<U+0000>".len();
const WAITING: &str = "Asking the model…";
const MAX_WORDS_WIDTH: usize = 100;
const MAX_WORD_BYTES: usize = 200;

fn width() -> usize {
    if std::io::stderr().is_terminal() { textwrap::termwidth().max(40) } else { usize::MAX }
}

/// A command's output: its first lines at once, and its last when it ends.
pub(crate) struct OutputLines {
    lines_at_each_end: usize,
    line: String,
    line_characters: usize,
    after_carriage_return: bool,
    shown: usize,
    left_out: usize,
    last: VecDeque<String>,
}

impl OutputLines {
    pub(crate) fn new(lines_at_each_end: usize) -> Self {
        let (line, last) = (String::new(), VecDeque::new());
        Self { lines_at_each_end, line, line_characters: 0, after_carriage_return: false, shown: 0, left_out: 0, last }
    }

    pub(crate) fn push(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '\n' if self.after_carriage_return => {}
                '\n' | '\r' => self.end_line(),
                _ if self.line_characters >= MAX_LINE_CHARACTERS && self.line.ends_with('…') => {}
                _ if self.line_characters >= MAX_LINE_CHARACTERS => self.line.push('…'),
                _ => {
                    self.line.push(character);
                    self.line_characters += if is_written_out(character) { WRITTEN_OUT_CHARACTERS } else { 1 };
                }
            }
            self.after_carriage_return = character == '\r';
        }
    }

    pub(crate) fn finish(mut self) {
        if !self.line.is_empty() {
            self.end_line();
        }
        if self.left_out > 0 {
            say(&format!("    … {} lines left out", self.left_out));
        }
        self.last.iter().for_each(|line| say_output(line));
    }

    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.line);
        self.line_characters = 0;
        if self.shown < self.lines_at_each_end {
            self.shown += 1;
            return say_output(&line);
        }
        self.last.push_back(line);
        if self.last.len() > self.lines_at_each_end {
            self.last.pop_front();
            self.left_out += 1;
        }
    }
}

fn say_output(line: &str) {
    let options = textwrap::Options::new(width()).initial_indent(OUTPUT_MARGIN).subsequent_indent(OUTPUT_MARGIN);
    say(&textwrap::fill(&visible(&line.replace('\t', "    ")), options));
}

/// A model's words, wrapped one word at a time.
#[derive(Default)]
pub(crate) struct StreamedWords {
    word: String,
    /// The white space before `word`. That at either end of the text is never shown.
    gap: String,
    /// Zero until the first word is shown.
    column: usize,
    shows_waiting: bool,
}

impl StreamedWords {
    /// Says that a model is being asked. A terminal shows that until the first word, and a log only if `is_logged`.
    pub(crate) fn awaited(is_logged: bool) -> Self {
        let shows_waiting = std::io::stderr().is_terminal() && is_capable();
        if shows_waiting {
            let _ = write!(std::io::stderr(), "{WAITING}");
        } else if is_logged {
            say(WAITING);
        }
        Self { shows_waiting, ..Self::default() }
    }

    pub(crate) fn push(&mut self, text: &str) {
        for character in text.chars().filter(|character| *character != '\r') {
            let is_space = matches!(character, ' ' | '\t' | '\n');
            if is_space || self.word.len() >= MAX_WORD_BYTES {
                self.show_word();
            }
            if is_space { &mut self.gap } else { &mut self.word }.push(character);
        }
    }

    pub(crate) fn finish(mut self) {
        self.show_word();
        self.erase_waiting();
        if self.column > 0 {
            say("");
        }
    }

    fn erase_waiting(&mut self) {
        if std::mem::take(&mut self.shows_waiting) {
            // The terminal may have echoed `^C` after it.
            let _ = write!(std::io::stderr(), "\r{}\r", " ".repeat(display_width(WAITING) + "^C".len()));
        }
    }

    fn show_word(&mut self) {
        if self.word.is_empty() {
            return;
        }
        self.erase_waiting();
        let (word, gap) = (visible(&std::mem::take(&mut self.word)), std::mem::take(&mut self.gap));
        let (width, margin) = (width().min(MAX_WORDS_WIDTH), display_width(WORDS_MARGIN));
        let spaces = gap.rsplit('\n').next().map_or(0, str::len).min(width / 2);
        let (breaks, spaces) = match gap.matches('\n').count().min(2) {
            _ if self.column == 0 => (0, 0),
            0 if self.column + spaces + display_width(&word) > width => (1, 0),
            breaks => (breaks, spaces),
        };
        let new_line = format!("\n{WORDS_MARGIN}");
        let mut text = if self.column == 0 { WORDS_MARGIN.to_owned() } else { new_line.repeat(breaks) };
        self.column = if text.is_empty() { self.column } else { margin };
        for character in " ".repeat(spaces).chars().chain(word.chars()) {
            let columns = display_width(character.encode_utf8(&mut [0; 4]));
            if self.column + columns > width {
                text += &new_line;
                self.column = margin;
            }
            text.push(character);
            self.column += columns;
        }
        let _ = write!(std::io::stderr(), "{text}");
    }
}
