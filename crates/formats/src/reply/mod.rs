//! The one answer in a model's reply.

mod loose;
mod reasoning;

use countersign_core::json;
use serde_json::Value;

use self::loose::{Fault, Reading};
pub(crate) use self::reasoning::blank_reasoning;
pub use self::reasoning::without_reasoning;
use crate::ImportError;
use crate::encoding::line_at;

/// How many keys, arrays and encodings may wrap an answer.
const MAX_WRAPPERS: usize = 6;

/// The one object in a model's reply that `is_answer` accepts.
///
/// Reasoning, prose, fences and wrappers are skipped, and loose spelling is mended. A reply that was cut off, repeats a
/// key or holds two different answers is refused.
pub fn extract_json(reply: &str, is_answer: &dyn Fn(&Value) -> bool) -> Result<Value, ImportError> {
    let scan = Scan::of(&blank_reasoning(reply)?, is_answer);
    let none =
        || ImportError::new("the reply holds no JSON object of the expected shape; answer with just that object");
    scan.answer()?.map(|answer| answer.value).ok_or_else(none)
}

pub(crate) struct Answer {
    pub(crate) value: Value,
    /// Where the JSON that holds it starts and ends in the text.
    pub(crate) span: std::ops::Range<usize>,
}

/// Something that starts as JSON and cannot be read.
struct Broken {
    start: usize,
    end: usize,
    fault_at: usize,
    keys: Vec<String>,
    fault: Option<Fault>,
    message: String,
}

/// All the JSON in a text that holds no reasoning.
pub(crate) struct Scan {
    text: String,
    answers: Vec<Answer>,
    broken: Vec<Broken>,
}

impl Scan {
    pub(crate) fn of(text: &str, is_answer: &dyn Fn(&Value) -> bool) -> Self {
        Self::within(text, is_answer, MAX_WRAPPERS)
    }

    fn within(text: &str, is_answer: &dyn Fn(&Value) -> bool, wrappers: usize) -> Self {
        let mut scan = Self { text: text.to_owned(), answers: Vec::new(), broken: Vec::new() };
        // A false start is read again from its next character. The allowance keeps that linear.
        let mut allowance = 8 * text.len() + 1024;
        let mut at = 0;
        while let Some(found) = text.get(at..).and_then(|rest| rest.find(['{', '[', '"'])) {
            let start = at + found;
            let rest = text.get(start..).unwrap_or_default();
            at = start + 1;
            if !rest.starts_with('{') && !opens_object(rest) {
                continue;
            }
            let reading = loose::read(rest);
            let end = start + reading.length;
            match &reading.json {
                Ok(strict) if !rest.starts_with('"') || strict.contains("\\\"") => {
                    at = end;
                    let parsed = if carries_on(text.get(end..).unwrap_or_default()) {
                        Err("not valid JSON: it carries on after its closing bracket; remove the extra bracket"
                            .to_owned())
                    } else {
                        json::parse(strict).map_err(|error| without_position(&error))
                    };
                    if let Err(message) = parsed.and_then(|value| scan.search(value, start..end, is_answer, wrappers)) {
                        scan.broken.push(Broken {
                            start,
                            end,
                            fault_at: start,
                            keys: reading.keys,
                            fault: None,
                            message,
                        });
                    }
                }
                Err(fault) if !reading.keys.is_empty() || ends_in_first_key(rest, &reading) => {
                    let fault = *fault;
                    let closed = closing(text.get(end..).unwrap_or_default(), reading.open);
                    at = closed.map_or(text.len(), |length| end + length);
                    let fault = if closed.is_none() && fault != Fault::TooDeep { Fault::CutOff } else { fault };
                    let (keys, message) = (reading.keys, explain(fault));
                    scan.broken.push(Broken { start, end: at, fault_at: end, keys, fault: Some(fault), message });
                }
                _ => match allowance.checked_sub(reading.length) {
                    Some(left) => allowance = left,
                    None => {
                        let (fault, message) = (Some(Fault::CutOff), explain(Fault::Expected("a key and a colon")));
                        scan.broken.push(Broken { start, end, fault_at: start, keys: Vec::new(), fault, message });
                        break;
                    }
                },
            }
        }
        scan
    }

    fn search(
        &mut self,
        value: Value,
        span: std::ops::Range<usize>,
        is_answer: &dyn Fn(&Value) -> bool,
        wrappers: usize,
    ) -> Result<(), String> {
        if value.is_object() && is_answer(&value) {
            self.answers.push(Answer { value, span });
            return Ok(());
        }
        let Some(wrappers) = wrappers.checked_sub(1) else { return Ok(()) };
        let inner: Vec<Value> = match value {
            Value::Array(items) => items,
            Value::Object(members) => {
                let is_reasoning = |key: &str| reasoning::NAMES.split(' ').any(|name| name.eq_ignore_ascii_case(key));
                members.into_iter().filter(|(key, _)| !is_reasoning(key)).map(|(_, member)| member).collect()
            }
            Value::String(text) if text.trim_start().starts_with(['{', '[', '"', '`']) => {
                let text = blank_reasoning(&text).map_err(|error| error.message())?;
                let answer = Self::within(&text, is_answer, wrappers).answer().map_err(|error| error.message())?;
                answer.map(|answer| answer.value).into_iter().collect()
            }
            _ => Vec::new(),
        };
        inner.into_iter().try_for_each(|value| self.search(value, span.clone(), is_answer, wrappers))
    }

    /// The text of each answer, and of each piece of broken JSON.
    /// With `opening_a_line`, JSON in the middle of a sentence is left out.
    pub(crate) fn pieces(&self, opening_a_line: bool) -> impl Iterator<Item = &str> {
        let mut spans: Vec<_> = self.answers.iter().map(|answer| answer.span.clone()).collect();
        spans.dedup();
        let broken = self.broken.iter().map(|broken| broken.start..broken.end);
        let opens_a_line = |start: usize| {
            let before = self.text.get(..start).unwrap_or_default().trim_end_matches([' ', '\t']);
            before.is_empty() || before.ends_with('\n')
        };
        spans
            .into_iter()
            .chain(broken)
            .filter(move |span| !opening_a_line || opens_a_line(span.start))
            .filter_map(|span| self.text.get(span))
    }

    pub(crate) fn has_answer(&self) -> bool {
        !self.answers.is_empty()
    }

    /// The one answer, or none if nothing in the text is even broken JSON.
    pub(crate) fn answer(self) -> Result<Option<Answer>, ImportError> {
        let refusal = |broken: &Broken| ImportError::at(line_at(&self.text, broken.fault_at), &broken.message);
        let mut answers = self.answers.into_iter();
        let Some(first) = answers.next() else {
            return self.broken.iter().max_by_key(|broken| broken.keys.len()).map_or(Ok(None), |it| Err(refusal(it)));
        };
        if let Some(second) = answers.find(|other| other.value != first.value) {
            let message = "this holds two different answers; keep only the one that is meant";
            return Err(ImportError::at(line_at(&self.text, second.span.start), message));
        }
        let is_rival = |broken: &&Broken| match broken.fault {
            Some(Fault::CutOff | Fault::TooDeep) => true,
            // A model may repeat the template before it fills it in.
            Some(Fault::Elided) if broken.start < first.span.start => false,
            _ => broken.keys.iter().any(|key| first.value.get(key.trim_matches('"')).is_some()),
        };
        match self.broken.iter().find(is_rival) {
            Some(rival) => Err(refusal(rival)),
            None => Ok(Some(first)),
        }
    }
}

/// Whether an array or a string, which may be encoded again, holds an object first.
fn opens_object(text: &str) -> bool {
    let inside = text.get(1..).unwrap_or_default().trim_start();
    inside.strip_prefix("\\\"").unwrap_or(inside).starts_with('{')
}

/// Whether the text ends just after an object, or an encoded one, has begun.
fn ends_in_first_key(text: &str, reading: &Reading) -> bool {
    let has_begun = || {
        let inside = text.trim_start_matches(['{', '[', '"']).trim_start_matches([' ', '\n']);
        inside.is_empty() || inside.starts_with(['"', '\\']) || text.starts_with("{\"")
    };
    reading.json == Err(Fault::TooDeep) || (reading.json == Err(Fault::CutOff) && has_begun())
}

/// Whether more members follow a value, which shows that a stray bracket closed it early.
fn carries_on(after: &str) -> bool {
    let after = after.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '}' | ']'));
    after.strip_prefix(',').is_some_and(|next| next.trim_start().starts_with(['"', '\'', '{']))
}

/// How far it is to the end of `open` brackets.
fn closing(text: &str, mut open: usize) -> Option<usize> {
    let end = text.bytes().position(|byte| {
        match byte {
            b'{' | b'[' => open += 1,
            b'}' | b']' => open = open.saturating_sub(1),
            _ => return false,
        }
        open == 0
    });
    end.map(|end| end + 1)
}

fn explain(fault: Fault) -> String {
    match fault {
        Fault::CutOff => "the JSON was cut off, or lacks a closing quote or bracket; give all of it".to_owned(),
        Fault::Elided => "the JSON has \"...\" in place of some content; write all of it out".to_owned(),
        Fault::TooDeep => "the JSON is nested deeper than 64 levels; flatten it".to_owned(),
        Fault::Expected(what) => format!("not valid JSON: expected {what}"),
    }
}

/// The strict parser's position is in the rewritten text, which nobody sees.
fn without_position(error: &str) -> String {
    format!("not valid JSON: {}", error.rsplit_once(" at line ").map_or(error, |(cause, _)| cause))
}
