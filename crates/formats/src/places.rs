//! From a place in a plan, such as `steps[2].allow[0]`, to the line of the file that it came from.

use std::collections::HashMap;

use countersign_core::Problem;
use countersign_core::text::shorten;

use crate::ImportError;

/// Deeper values are located by the one that holds them.
const MAX_DEPTH: usize = 6;
const MAX_KEY_BYTES: usize = 32;

#[derive(Default)]
pub(crate) struct Places(HashMap<String, u32>);

impl Places {
    pub(crate) fn insert(&mut self, place: String, line: u32) {
        self.0.insert(place, line);
    }

    /// The line of the place, or of the nearest thing that holds it.
    pub(crate) fn line(&self, mut place: &str) -> Option<u32> {
        loop {
            if let Some(line) = self.0.get(place) {
                return Some(*line);
            }
            place = place.get(..place.rfind(['.', '[']).or((!place.is_empty()).then_some(0))?)?;
        }
    }

    /// Every problem, in one error that has the line of the first.
    pub(crate) fn error(&self, problems: &[Problem]) -> ImportError {
        let each = problems.iter().map(|problem| (self.line(&problem.place), shorten(&problem.to_string(), 600)));
        ImportError::several(each)
    }

    /// The places in a JSON text that starts on `line`.
    pub(crate) fn in_json(text: &str, mut line: u32) -> Self {
        let mut places = Self::default();
        places.insert(String::new(), line);
        // For each open bracket: its place, if it is recorded, and for an array the index of its current item.
        let mut open: Vec<(Option<String>, Option<usize>)> = Vec::new();
        let (mut current, mut expects_member) = (Some(String::new()), false);
        let mut chars = text.chars();
        while let Some(c) = chars.next() {
            line += u32::from(c == '\n');
            if c.is_whitespace() {
                continue;
            }
            let key = if c == '"' { rest_of_string(&mut chars, &mut line) } else { String::new() };
            if std::mem::take(&mut expects_member) && !matches!(c, ']' | '}') {
                current = open.last().filter(|_| open.len() <= MAX_DEPTH).and_then(|(place, index)| {
                    match (place.as_ref()?, index) {
                        (place, Some(index)) => (*index < 5000).then(|| format!("{place}[{index}]")),
                        _ if key.is_empty() || key.len() > MAX_KEY_BYTES => None,
                        (place, None) => Some(if place.is_empty() { key } else { format!("{place}.{key}") }),
                    }
                });
                places.0.extend(current.clone().map(|place| (place, line)));
            }
            match c {
                '{' | '[' => open.push((current.take(), (c == '[').then_some(0))),
                '}' | ']' => drop(open.pop()),
                ',' => open.last_mut().and_then(|(_, index)| index.as_mut()).into_iter().for_each(|index| *index += 1),
                _ => {}
            }
            expects_member = matches!(c, '{' | '[' | ',');
        }
        places
    }
}

fn rest_of_string(chars: &mut std::str::Chars, line: &mut u32) -> String {
    let mut escaped = false;
    let inside = chars.take_while(|&c| {
        let closes = c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        *line += u32::from(c == '\n');
        !closes
    });
    inside.collect()
}
