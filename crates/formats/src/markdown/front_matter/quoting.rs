//! People and models leave out the quotes that YAML needs.
//!
//! YAML would refuse `title: Plan: part 2`, and would cut `title: Fix #12` short. So a value with no quotes means what
//! was typed.

use saphyr_parser::Parser;

/// The lines as YAML, with each key on the line that it had.
pub(super) fn with_quotes(lines: &[&str]) -> String {
    let lines: Vec<String> = lines.iter().map(|line| with_plain_spaces(line)).collect();
    let mut yaml = String::new();
    let mut rest = lines.as_slice();
    while let Some((line, after)) = rest.split_first() {
        let (margin, value) = margin_and_value(line).unwrap_or_default();
        let continued = if value.is_empty() { 0 } else { count_lines_beneath(after, margin) };
        let (continuation, others) = after.split_at(continued);
        let opening = line.trim_end().strip_suffix(value).unwrap_or(line);
        if needs_quotes(value, continuation) {
            yaml.extend([opening, &quoted(&unwrapped(value, continuation)), &"\n".repeat(1 + continued)]);
        } else {
            for line in std::iter::once(line).chain(continuation) {
                yaml.extend([line, "\n"]);
            }
        }
        rest = others;
    }
    yaml
}

/// If the text opens with a key of one word.
pub(super) fn value_after_key(text: &str) -> Option<&str> {
    let (key, value) = text.split_once(':')?;
    let is_key = key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    if is_key && (value.is_empty() || value.starts_with(char::is_whitespace)) { Some(value.trim()) } else { None }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// YAML does not take a tab or a no-break space for indentation.
fn with_plain_spaces(line: &str) -> String {
    let (indentation, text) = line.split_at(indent(line));
    (indentation.replace('\t', "  ") + text).replace('\u{a0}', " ")
}

/// For a line with a key or an item of a list: the column of that key or dash, and the text that follows it.
fn margin_and_value(line: &str) -> Option<(usize, &str)> {
    let item = line.trim_start().strip_prefix("- ").map(str::trim_start);
    let text = item.unwrap_or(line.trim_start());
    if let Some(value) = value_after_key(text) {
        return Some((line.len() - text.len(), value));
    }
    let value = match item {
        Some(item) => item,
        None if line.starts_with(char::is_alphabetic) => line.split_once(": ")?.1,
        None => return None,
    };
    Some((indent(line), value.trim()))
}

/// How many of these lines continue a value whose key or dash is at this column.
fn count_lines_beneath(lines: &[String], margin: usize) -> usize {
    let beneath = lines.iter().enumerate().filter(|(_, line)| !line.trim().is_empty());
    let last = beneath.take_while(|(_, line)| indent(line) > margin).last();
    last.map_or(0, |(at, _)| at + 1)
}

fn needs_quotes(value: &str, continuation: &[String]) -> bool {
    if value.is_empty() || value.starts_with("# ") {
        false
    } else if value.starts_with(['"', '\'', '[', '{', '|', '>']) {
        // `[a, b]` is a list, but `[WIP] Move house` is only text.
        continuation.is_empty() && Parser::new_from_str(&format!("key: {value}")).any(|event| event.is_err())
    } else {
        // A key down there may be wrongly indented, which the parser should report.
        continuation.iter().all(|line| value_after_key(line.trim_start_matches([' ', '-'])).is_none())
    }
}

fn unwrapped(value: &str, continuation: &[String]) -> String {
    let more = continuation.iter().map(|line| line.trim()).filter(|line| !line.is_empty() && !line.starts_with("# "));
    std::iter::once(value).chain(more).collect::<Vec<_>>().join(" ")
}

fn quoted(value: &str) -> String {
    // pi-planner puts a title in double quotes, and escapes those inside it but not its backslashes.
    let inside = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let text = inside.map_or_else(|| value.to_owned(), |inside| inside.replace("\\\"", "\""));
    serde_json::Value::from(text).to_string()
}
