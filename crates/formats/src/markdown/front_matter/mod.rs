//! The YAML at the top of a Markdown file.

mod quoting;

use saphyr_parser::{Event, Parser, Span, StrInput};

use super::outline::line_number;
use crate::ImportError;

/// A key with its value, or an item of a list.
#[derive(Debug)]
pub(crate) struct Entry {
    /// Empty for an item of a list.
    pub(crate) key: String,
    /// Counted from 1.
    pub(crate) line: u32,
    value: Value,
}

#[derive(Debug)]
enum Value {
    Text(String),
    List(Vec<Entry>),
    Fields(Vec<Entry>),
}

/// Front matter as it was written.
pub(super) struct Yaml<'a> {
    /// The index of its first line in the file.
    start: usize,
    /// Without the two lines of `---`.
    lines: Vec<&'a str>,
}

impl<'a> Yaml<'a> {
    pub(super) fn find(file: &[&'a str]) -> Option<Self> {
        let opening = file.iter().position(|line| !line.trim().is_empty())?;
        let (first, rest) = file.get(opening..)?.split_first()?;
        if first.trim_end() != "---" {
            return None;
        }
        let lines = rest.get(..rest.iter().position(|line| line.trim_end() == "---")?)?;
        // Without a key, the two lines are horizontal rules.
        quoting::value_after_key(lines.iter().find(|line| !line.trim().is_empty() && !line.starts_with('#'))?)?;
        Some(Self { start: opening + 1, lines: lines.to_vec() })
    }

    /// The index of the first line after the closing `---`.
    pub(super) fn end(&self) -> usize {
        self.start + self.lines.len() + 1
    }

    pub(super) fn numbered_lines(&self) -> impl Iterator<Item = (u32, &'a str)> {
        (line_number(self.start)..).zip(self.lines.iter().copied())
    }

    pub(super) fn read(&self) -> Result<Vec<Entry>, ImportError> {
        let text = quoting::with_quotes(&self.lines);
        let mut reader = Reader { parser: Parser::new_from_str(&text), start: self.start };
        let mut entries = Vec::new();
        loop {
            match reader.next_event()? {
                (Event::StreamEnd, _) => return Ok(entries),
                (Event::MappingStart(..), _) => entries.extend(reader.fields()?),
                _ => {}
            }
        }
    }
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    start: usize,
}

impl<'a> Reader<'a> {
    fn next_event(&mut self) -> Result<(Event<'a>, Span), ImportError> {
        let next = self.parser.next_event().unwrap_or(Ok((Event::StreamEnd, Span::default())));
        next.map_err(|error| self.fault(error.marker().line(), error.info()))
    }

    /// The parser limits how deep values nest, and so how deep this recurses.
    fn value(&mut self, event: Event, span: Span) -> Result<Value, ImportError> {
        match event {
            Event::Scalar(text, ..) => Ok(Value::Text(text.into_owned())),
            Event::SequenceStart(..) => Ok(Value::List(self.items()?)),
            Event::MappingStart(..) => Ok(Value::Fields(self.fields()?)),
            _ => Err(self.fault(span.start.line(), "expected a value, and not a reference to another")),
        }
    }

    fn items(&mut self) -> Result<Vec<Entry>, ImportError> {
        let mut items = Vec::new();
        loop {
            let (event, span) = self.next_event()?;
            if event == Event::SequenceEnd {
                return Ok(items);
            }
            let line = self.line_in_file(span.start.line());
            items.push(Entry { key: String::new(), line, value: self.value(event, span)? });
        }
    }

    fn fields(&mut self) -> Result<Vec<Entry>, ImportError> {
        let mut fields = Vec::new();
        loop {
            let (event, span) = self.next_event()?;
            if event == Event::MappingEnd {
                return Ok(fields);
            }
            let line = self.line_in_file(span.start.line());
            let key = self.value(event, span)?.text();
            let (event, span) = self.next_event()?;
            fields.push(Entry { key, line, value: self.value(event, span)? });
        }
    }

    fn line_in_file(&self, line_in_yaml: usize) -> u32 {
        line_number(self.start + line_in_yaml.saturating_sub(1))
    }

    fn fault(&self, line_in_yaml: usize, cause: &str) -> ImportError {
        let fix = "check that this line and the one before it are rightly indented, and have the form `key: value`";
        ImportError::at(self.line_in_file(line_in_yaml), format!("the front matter is not valid YAML: {cause}; {fix}"))
    }
}

impl Value {
    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.trim().to_owned(),
            Self::List(items) => format!("[{}]", items.iter().map(Entry::text).collect::<Vec<_>>().join(", ")),
            Self::Fields(fields) => fields.iter().map(Entry::key_and_text).collect::<Vec<_>>().join(", "),
        }
    }
}

impl Entry {
    pub(crate) fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    pub(crate) fn text(&self) -> String {
        self.value.text()
    }

    pub(crate) fn key_and_text(&self) -> String {
        format!("{}: {}", self.key, self.text())
    }

    /// Empty unless the value is a list.
    pub(crate) fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Text(_) | Value::Fields(_) => &[],
        }
    }

    /// For a key that may have one value or a list of them.
    pub(crate) fn items_or_itself(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Text(_) | Value::Fields(_) => std::slice::from_ref(self),
        }
    }

    /// Empty unless the value has keys of its own.
    pub(crate) fn fields(&self) -> &[Self] {
        match &self.value {
            Value::Fields(fields) => fields,
            Value::Text(_) | Value::List(_) => &[],
        }
    }
}
