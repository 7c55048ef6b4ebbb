//! Telling a model's reasoning from its answer.

use std::ops::Range;

use super::loose;
use crate::ImportError;
use crate::encoding::{line_at, within_limit};

/// Names of the tags, and of the JSON keys, that hold reasoning.
pub(super) const NAMES: &str = "think thinking thought thoughts reason reasoning reasoning_content reflection analysis \
    scratchpad scratch_pad inner_monologue seed:think";

/// Openings and closings that are not written as XML.
const MARKERS: [(&str, &str); 7] = [
    ("[think]", "[/think]"),
    ("[thinking]", "[/thinking]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|start_thinking|>", "<|end_thinking|>"),
    ("<|channel|>analysis", "<|channel|>final<|message|>"),
    ("<|channel>thought", "<channel|>"),
];

enum Tag {
    Opening { closed_by: String },
    Closing { length: usize },
}

/// The reply with its reasoning blocks removed. A closing tag with no opening one ends a block that began with the
/// reply. A block that is never closed means that the reply was cut off. A tag in a JSON string or in backticks is text.
pub fn without_reasoning(reply: &str) -> Result<String, ImportError> {
    Ok(blank_reasoning(reply)?.trim().to_owned())
}

/// As [`without_reasoning`], but every line keeps its number.
pub(crate) fn blank_reasoning(reply: &str) -> Result<String, ImportError> {
    within_limit(reply.len())?;
    let mut answer = String::new();
    let mut kept_from = 0;
    for block in blocks(reply)? {
        answer.push_str(reply.get(kept_from..block.start).unwrap_or_default());
        kept_from = block.end;
        answer.extend(reply.get(block).unwrap_or_default().matches('\n'));
    }
    Ok(answer + reply.get(kept_from..).unwrap_or_default())
}

fn blocks(reply: &str) -> Result<Vec<Range<usize>>, ImportError> {
    let lower = reply.to_ascii_lowercase();
    let mut blocks = Vec::new();
    // Broken JSON can hide a real tag, so it is searched; it is not parsed again, which keeps this linear.
    let (mut at, mut parsed_to) = (0, 0);
    while let Some(found) = lower.get(at..).and_then(|rest| rest.find(['<', '[', '◁', '{'])) {
        at += found;
        let (before, rest) = lower.split_at_checked(at).unwrap_or_default();
        let is_quoted = before.ends_with('`') && !before.ends_with("```");
        match tag(rest).filter(|_| !is_quoted) {
            Some(Tag::Opening { closed_by }) => {
                let message = "the reply was cut off inside its reasoning; ask again, or allow more output tokens";
                let length = rest.find(&closed_by).ok_or_else(|| ImportError::at(line_at(reply, at), message))?;
                blocks.push(at..at + length + closed_by.len());
                at += length + closed_by.len();
            }
            Some(Tag::Closing { length }) => {
                at += length;
                blocks.clear();
                blocks.push(0..at);
            }
            None if rest.starts_with('{') && at >= parsed_to => {
                let reading = loose::read(reply.get(at..).unwrap_or_default());
                parsed_to = at + reading.length;
                at += if reading.json.is_ok() { reading.length } else { 1 };
            }
            None => at += rest.chars().next().map_or(1, char::len_utf8),
        }
    }
    Ok(blocks)
}

fn tag(text: &str) -> Option<Tag> {
    for (opening, closing) in MARKERS {
        if text.starts_with(opening) {
            return Some(Tag::Opening { closed_by: closing.to_owned() });
        }
        if text.starts_with(closing) {
            return Some(Tag::Closing { length: closing.len() });
        }
    }
    let inside = text.strip_prefix('<')?;
    let inside = inside.get(..inside.bytes().take(80).position(|byte| byte == b'>')?)?;
    let name = inside.trim_start_matches('/').split(' ').next()?;
    if !NAMES.split(' ').any(|known| known == name) {
        return None;
    }
    if inside.starts_with('/') {
        return Some(Tag::Closing { length: inside.len() + 2 });
    }
    (inside.trim() == name || inside.contains('=')).then(|| Tag::Opening { closed_by: format!("</{name}>") })
}
