//! Finds calls that a model wrote in its text: in fences, in `<tool_call>` tags or as bare JSON.

use crate::raw;
use crate::{ToolCall, ToolSpec};

const REASONING_TAGS: [(&str, &str); 6] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("[think]", "[/think]"),
    ("<|channel|>analysis", "<|end|>"),
];
const WRAPPERS: [&str; 6] = ["<tool_call>", "</tool_call>", "[TOOL_CALLS]", "```json", "```tool_call", "```"];
/// Each failed parse can read the rest of the text, so their number is bounded.
const MAX_BROKEN_OBJECTS: usize = 64;

/// The calls and the prose around them. Nothing if there is no call, or if any JSON beside one is broken: running
/// only some of the calls, or a fragment of one, is not what the model asked for.
pub(crate) fn find(text: &str, tools: &[ToolSpec]) -> Option<(String, Vec<ToolCall>)> {
    let (mut prose, mut calls, mut rest) = (String::new(), Vec::new(), text);
    let (mut broken, mut failed_parses) = (false, 0);
    while let Some(first) = rest.chars().next() {
        if let Some((_, after)) = split_reasoning(rest) {
            rest = after;
            continue;
        }
        // A chat template can open the reasoning block itself, so that only its end is in the text.
        if let Some(after) = REASONING_TAGS.iter().find_map(|(_, close)| strip_tag(rest, close)) {
            (prose, calls, broken, rest) = (String::new(), Vec::new(), false, after);
            continue;
        }
        if starts_objects(rest) {
            if let Some((json, after)) = raw::split_value(rest) {
                match calls_in(json, tools) {
                    Some(found) => calls.extend(found),
                    None => prose.push_str(json),
                }
                rest = after;
                continue;
            }
            (broken, failed_parses) = (true, failed_parses + 1);
            if failed_parses > MAX_BROKEN_OBJECTS {
                return None;
            }
        }
        prose.push(first);
        rest = rest.strip_prefix(first)?;
    }
    let prose = WRAPPERS.iter().fold(prose, |prose, wrapper| prose.replace(wrapper, ""));
    (!broken && !calls.is_empty()).then(|| (prose.trim().to_owned(), calls))
}

/// If `text` starts with a reasoning block: what is inside it, and what follows. An unclosed block takes everything.
pub(crate) fn split_reasoning(text: &str) -> Option<(&str, &str)> {
    let (inside, close) = REASONING_TAGS.iter().find_map(|(open, close)| Some((strip_tag(text, open)?, close)))?;
    let closed = inside.char_indices().find_map(|(index, _)| {
        let (reasoning, rest) = inside.split_at_checked(index)?;
        Some((reasoning, strip_tag(rest, close)?))
    });
    Some(closed.unwrap_or((inside, "")))
}

fn strip_tag<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    text.split_at_checked(tag.len()).filter(|(start, _)| start.eq_ignore_ascii_case(tag)).map(|(_, rest)| rest)
}

fn starts_objects(text: &str) -> bool {
    let object = text.strip_prefix('[').map_or(text, str::trim_start);
    object.strip_prefix('{').is_some_and(|inside| inside.trim_start().starts_with('"'))
}

fn calls_in(json: &str, tools: &[ToolSpec]) -> Option<Vec<ToolCall>> {
    let list = raw::member(json, &["tool_calls"]).unwrap_or(json);
    if list.starts_with('[') {
        raw::parts(list).map(|item| call(item, tools)).collect()
    } else {
        call(json, tools).map(|call| vec![call])
    }
}

fn call(object: &str, tools: &[ToolSpec]) -> Option<ToolCall> {
    let object =
        raw::member(object, &["function", "tool_call"]).filter(|inner| inner.starts_with('{')).unwrap_or(object);
    let name = raw::string(raw::member(object, &["name", "tool"])?)?;
    let arguments = match raw::member(object, &["arguments", "args", "parameters", "input"]) {
        Some(arguments) => raw::string(arguments).unwrap_or_else(|| arguments.to_owned()),
        // A name alone is a call only if it is a tool's. With arguments, an unknown name is for the gate to refuse.
        None if raw::parts(object).count() == 2 && tools.iter().any(|tool| tool.name == name) => String::new(),
        None => return None,
    };
    Some(ToolCall { name, arguments, ..ToolCall::default() })
}
