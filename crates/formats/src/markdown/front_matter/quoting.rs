//! People and models leave out the quotes that YAML needs.
//!
//! YAML would refuse `title: Plan: part 2`, and would cut `title: Fix #12` short. So a value that has one line means
//! what was typed.

use saphyr_parser::Parser;

/// The lines as YAML, each on the line that it had.
pub(super) fn with_quotes(lines: &[&str]) -> String {
    let lines: Vec<String> = lines.iter().map(|line| indented_with_spaces(line)).collect();
    let mut yaml = String::new();
    let mut rest = lines.as_slice();
    while let Some((line, after)) = rest.split_first() {
        let (margin, value) = margin_and_value(line).unwrap_or_default();
        let continued = if value.is_empty() { 0 } else { count_lines_beneath(after, margin) };
        match line.trim_end().strip_suffix(value) {
            Some(opening) if continued == 0 && needs_quotes(value) => yaml.extend([opening, &quoted(value), "\n"]),
            _ => yaml.extend([line, "\n"]),
        }
        let (continuation, others) = after.split_at(continued);
        for line in continuation {
            yaml.extend([line, "\n"]);
        }
        rest = others;
    }
    yaml
}

pub(super) fn value_after_key(text: &str) -> Option<&str> {
    let (key, value) = text.split_once(':')?;
    let is_key = key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    if is_key && (value.is_empty() || value.starts_with([' ', '\t'])) { Some(value.trim()) } else { None }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn indented_with_spaces(line: &str) -> String {
    let (indentation, text) = line.split_at(indent(line));
    indentation.replace('\t', "  ") + text
}

/// For a line with a key or an item of a list: the column of that key or dash, and the text that follows it.
fn margin_and_value(line: &str) -> Option<(usize, &str)> {
    let item = line.trim_start().strip_prefix("- ").map(str::trim_start);
    let text = item.unwrap_or(line.trim_start());
    match value_after_key(text) {
        Some(value) => Some((line.len() - text.len(), value)),
        None => Some((indent(line), item?.trim_end())),
    }
}

/// How many of these lines continue a value whose key or dash is at this column.
fn count_lines_beneath(lines: &[String], margin: usize) -> usize {
    let beneath = lines.iter().enumerate().filter(|(_, line)| !line.trim().is_empty());
    let last = beneath.take_while(|(_, line)| indent(line) > margin).last();
    last.map_or(0, |(at, _)| at + 1)
}

fn needs_quotes(value: &str) -> bool {
    if value.starts_with(['"', '\'', '[', '{', '|', '>']) {
        // `[a, b]` is a list, but `[WIP] Move house` is only text.
        Parser::new_from_str(&format!("key: {value}")).any(|event| event.is_err())
    } else {
        !value.is_empty() && !value.starts_with("# ")
    }
}

fn quoted(value: &str) -> String {
    // pi-planner puts a title in double quotes, and escapes those inside it but not its backslashes.
    let inside = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let text = inside.map_or_else(|| value.to_owned(), |inside| inside.replace("\\\"", "\""));
    serde_json::Value::from(text).to_string()
}
