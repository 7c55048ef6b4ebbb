//! A plan as native Markdown.

use std::fmt::Write as _;

use countersign_core::plan::{Grant, Plan, Step};
use countersign_core::text::{visible, visible_line};
use serde::Serialize;
use serde_json::Value;

use super::{MARKER, field};

pub(crate) fn write(plan: &Plan) -> String {
    write_with(plan, prose)
}

/// No line ends in a space, since editors add and remove those.
pub(crate) fn write_for_copy(plan: &Plan) -> String {
    write_with(plan, |text| {
        let has_spaces = text.split('\n').any(|line| line.trim_end() != line);
        if has_spaces { line("Exact text", &inline_json(&text)) } else { prose(text) }
    })
}

fn write_with(plan: &Plan, prose: fn(&str) -> String) -> String {
    let mut out = format!(
        "# {}\n\n{MARKER}: one field a line, and text in double quotes is read as JSON -->\n",
        scalar(&plan.title)
    );
    let mut section = |name: &str, body: String| {
        if !body.is_empty() {
            let _ = write!(out, "\n## {name}\n\n{body}");
        }
    };
    let items = |texts: &[String]| texts.iter().map(|text| format!("- {}\n", scalar(text))).collect();
    section("Goal", prose(&plan.goal));
    section("Out of scope", items(&plan.out_of_scope));
    let sites = plan.sites.iter().map(|site| line("Site", &scalar(&String::from(site.clone()))));
    section("Limits", sites.chain(plan.allow.iter().map(grant)).collect());
    section("Steps", plan.steps.iter().map(|each| step(each, prose)).collect::<Vec<_>>().join("\n"));
    let kept = plan.memory.scratchpad.iter().map(|fact| line("Keep", &scalar(fact)));
    let carried = (!plan.memory.carry.is_empty()).then(|| line("Carry", &inline_json(&plan.memory.carry)));
    section(
        "Memory",
        kept.chain(carried)
            .chain(plan.memory.ledger.iter().map(|ledger| line("Ledger", &inline_json(ledger))))
            .collect(),
    );
    section("Schedule", plan.schedule.iter().map(|schedule| line("Schedule", &inline_json(schedule))).collect());
    section("Risks", items(&plan.risks));
    let mut questions = String::new();
    for question in &plan.questions {
        questions += &line("Question", &scalar(&question.text));
        questions.extend(question.options.iter().map(|option| format!("  {}", line("Option", &scalar(option)))));
        questions
            .extend(question.recommended.iter().map(|option| format!("  {}", line("Recommended", &scalar(option)))));
    }
    section("Questions", questions);
    section("Context", prose(&plan.context));
    out
}

fn step(step: &Step, prose: fn(&str) -> String) -> String {
    let mut out = format!("### {}\n\n", scalar(&step.action));
    if !step.details.is_empty() {
        out += &(prose(&step.details) + "\n");
    }
    out += &line("Id", &scalar(&step.id));
    out.extend(step.after.iter().map(|ids| line("After", &names(ids))));
    if !step.tools.is_empty() {
        out.push_str(&line("Tools", &names(&step.tools)));
    }
    out.extend(step.allow.iter().map(grant));
    out.extend(step.calls.iter().map(|call| line("Call", &with_tool(call))));
    if !step.done_when.is_empty() {
        out.push_str(&line("Done when", &scalar(&step.done_when)));
    }
    let check = serde_json::to_value(&step.check).unwrap_or_default();
    for (kind, text) in check.as_object().into_iter().flatten() {
        out += &line(&format!("Check {kind}"), &scalar(text.as_str().unwrap_or_default()));
    }
    out
}

fn line(name: &str, value: &str) -> String {
    format!("- {name}: {value}\n")
}

fn grant(grant: &Grant) -> String {
    line("Allow", &with_tool(grant))
}

/// The tool's name and then the rest as JSON. The braces are there even when empty, so that losing them is an error.
fn with_tool(value: &impl Serialize) -> String {
    let mut value = serde_json::to_value(value).unwrap_or_default();
    let tool = value.get("tool").and_then(Value::as_str).filter(|tool| is_name(tool)).map(|tool| format!("{tool} "));
    if let (Some(_), Some(members)) = (&tool, value.as_object_mut()) {
        members.remove("tool");
    }
    tool.unwrap_or_default() + &inline_json(&value)
}

pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:".contains(c))
}

fn names(names: &[String]) -> String {
    if !names.is_empty() && names.iter().all(|name| is_name(name)) { names.join(", ") } else { inline_json(&names) }
}

fn scalar(text: &str) -> String {
    let is_plain = !text.is_empty()
        && text.trim() == text
        && !text.starts_with('"')
        && field(text).is_none()
        && visible_line(text) == text;
    if is_plain { text.to_owned() } else { inline_json(&text) }
}

/// As it is if no line could be taken for structure, else as a quotation, and as JSON if it has hidden characters.
fn prose(text: &str) -> String {
    let is_plain = |line: &str| {
        line.is_empty()
            || (line.starts_with(char::is_alphanumeric)
                && line.trim_end() == line
                && field(line).is_none()
                && !line.contains(['{', '<', '[', '◁']))
    };
    if text.is_empty() {
        String::new()
    } else if visible(text) != text {
        line("Exact text", &inline_json(&text))
    } else if text.trim() == text && text.split('\n').all(is_plain) {
        format!("{text}\n")
    } else {
        text.split('\n').map(|line| if line.is_empty() { ">\n".to_owned() } else { format!("> {line}\n") }).collect()
    }
}

/// JSON on one line, with a space after each comma and colon and every hidden character escaped.
pub(crate) fn inline_json(value: &impl Serialize) -> String {
    let compact = serde_json::to_value(value).unwrap_or_default().to_string();
    let mut out = String::with_capacity(compact.len());
    let (mut in_string, mut escaped) = (false, false);
    for c in compact.chars() {
        out.push(c);
        if !in_string && matches!(c, ',' | ':') {
            out.push(' ');
        }
        in_string ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
    }
    escape_hidden(&out)
}

/// The same JSON, with an escape for each hidden character that JSON lets a string hold as it is.
pub(crate) fn escape_hidden(json: &str) -> String {
    let mut out = String::with_capacity(json.len());
    for c in json.chars() {
        let mut buffer = [0; 4];
        let alone = &*c.encode_utf8(&mut buffer);
        if c < '\u{7F}' || visible_line(alone) == alone {
            out.push(c);
            continue;
        }
        for unit in c.encode_utf16(&mut [0; 2]) {
            let _ = write!(out, "\\u{unit:04x}");
        }
    }
    out
}
