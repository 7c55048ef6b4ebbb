//! Native Markdown to the native JSON value, which the core then reads. Any line that is not understood is an error.

use countersign_core::json;
use countersign_core::plan::Plan;
use serde_json::{Map, Value};

use super::field;
use super::write::is_name;
use crate::ImportError;
use crate::draft::within_step_limit;
use crate::import::Source;
use crate::places::Places;

/// Each section, and what its lines look like.
const SECTIONS: [(&str, &str); 9] = [
    ("Goal", "text; start a line with \"> \" if it looks like a field or a heading"),
    ("Out of scope", "a line that starts with \"- \""),
    ("Limits", "\"- Site:\" or \"- Allow:\", on one line"),
    (
        "Steps",
        "\"### Action\", any details, \"- Id:\", and then After, Tools, Allow, Call, Done when, Check command, Check url, \
         Check text or Check confirm, each on one line",
    ),
    ("Memory", "\"- Keep:\", \"- Carry:\" or \"- Ledger:\", on one line"),
    ("Schedule", "\"- Schedule:\", on one line"),
    ("Risks", "a line that starts with \"- \""),
    ("Questions", "\"- Question:\", and under it \"- Option:\" or \"- Recommended:\""),
    ("Context", "text; start a line with \"> \" if it looks like a field or a heading"),
];

pub(crate) fn read(text: &str) -> Result<Source, ImportError> {
    read_lines(&(1..).zip(text.split('\n').map(str::to_owned)).collect::<Vec<_>>())
}

/// Each line comes with the number that a fault in it is given.
pub(crate) fn read_lines(lines: &[(u32, String)]) -> Result<Source, ImportError> {
    let mut reader = Reader::default();
    for (number, line) in lines {
        reader.number = *number;
        reader.line(line).map_err(|message| ImportError::at(*number, message))?;
    }
    within_step_limit(reader.steps.len())?;
    let Reader { mut plan, steps, memory, questions, mut places, .. } = reader;
    places.insert(String::new(), 1);
    plan.insert("steps".to_owned(), steps.into());
    plan.insert("memory".to_owned(), memory.into());
    plan.insert("questions".to_owned(), questions.into());
    match Plan::from_value(plan.into()) {
        Ok(plan) => Ok(Source::native(plan, places)),
        Err(problems) => Err(places.error(&problems)),
    }
}

type Object = Map<String, Value>;

#[derive(Default)]
struct Reader {
    plan: Object,
    steps: Vec<Object>,
    memory: Object,
    questions: Vec<Object>,
    places: Places,
    number: u32,
    section: &'static str,
    /// Blank lines since the last line of text. They count only if more text follows.
    blanks: usize,
}

/// The object that a field goes in.
#[derive(Clone, Copy)]
enum Owner {
    Plan,
    Step,
    Memory,
    Question,
}

impl Reader {
    fn line(&mut self, line: &str) -> Result<(), String> {
        let trimmed = line.trim();
        if trimmed.is_empty() {
            self.blanks += 1;
            return Ok(());
        }
        let blanks = std::mem::take(&mut self.blanks);
        if let Some(comment) = trimmed.strip_prefix("<!--") {
            let is_whole = comment.split_once("-->").is_some_and(|(_, after)| after.is_empty());
            return if is_whole { Ok(()) } else { Err("a comment takes one whole line; end it with -->".to_owned()) };
        }
        if trimmed.starts_with('#') {
            return self.heading(trimmed);
        }
        let has_id = self.steps.last().is_some_and(|step| step.contains_key("id"));
        let prose = match self.section {
            "Goal" => Some((Owner::Plan, "goal")),
            "Context" => Some((Owner::Plan, "context")),
            "Steps" if !has_id => Some((Owner::Step, "details")),
            _ => None,
        };
        match (field(trimmed), prose) {
            (Some(("exact text", value)), Some((owner, key))) => self.set(owner, key, scalar(value)?),
            (Some((name, value)), _) => self.field(name, value, has_id),
            (None, Some((owner, key))) => self.prose(owner, key, line, blanks),
            (None, None) => {
                match (self.section, trimmed.strip_prefix(['-', '*', '+']).and_then(|it| it.strip_prefix(' '))) {
                    ("Out of scope", Some(item)) => self.push(Owner::Plan, "out_of_scope", scalar(item.trim())?),
                    ("Risks", Some(item)) => self.push(Owner::Plan, "risks", scalar(item.trim())?),
                    _ => Err(self.unexpected()),
                }
            }
        }
    }

    fn heading(&mut self, line: &str) -> Result<(), String> {
        let (marks, text) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match marks {
            "#" if self.section.is_empty() => self.set(Owner::Plan, "title", scalar(text.trim())?),
            "##" => {
                let known = SECTIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
                let names = || SECTIONS.map(|(name, _)| name).join(", ");
                self.section = known.ok_or_else(|| format!("there is no such section; use one of {}", names()))?.0;
                Ok(())
            }
            "###" if self.section == "Steps" => {
                self.places.insert(format!("steps[{}]", self.steps.len()), self.number);
                self.steps.push(Object::new());
                self.set(Owner::Step, "action", scalar(text.trim())?)
            }
            _ => Err(self.unexpected()),
        }
    }

    fn field(&mut self, name: &str, value: &str, has_id: bool) -> Result<(), String> {
        match (self.section, name) {
            ("Limits", "site") => self.push(Owner::Plan, "sites", scalar(value)?),
            ("Limits", "allow") => self.push(Owner::Plan, "allow", with_tool(value)?),
            ("Steps", "id") if has_id => {
                Err("this step already has an id; start a new step with \"### Action\"".to_owned())
            }
            ("Steps", "id") => self.set(Owner::Step, "id", scalar(value)?),
            ("Steps", _) if !has_id => {
                Err("a step's fields start with its id; add \"- Id: …\" above this line".to_owned())
            }
            ("Steps", "after" | "tools") => self.set(Owner::Step, name, names(value)?),
            ("Steps", "allow") => self.push(Owner::Step, "allow", with_tool(value)?),
            ("Steps", "call") => self.push(Owner::Step, "calls", with_tool(value)?),
            ("Steps", "done when") => self.set(Owner::Step, "done_when", scalar(value)?),
            ("Steps", _) if name.starts_with("check ") => {
                let kind = name.trim_start_matches("check ");
                self.set(Owner::Step, "check", serde_json::json!({kind: scalar(value)?}))
            }
            ("Memory", "keep") => self.push(Owner::Memory, "scratchpad", scalar(value)?),
            ("Memory", "carry") => self.set(Owner::Memory, "carry", parsed(value)?),
            ("Memory", "ledger") => self.set(Owner::Memory, "ledger", parsed(value)?),
            ("Schedule", "schedule") => self.set(Owner::Plan, "schedule", parsed(value)?),
            ("Questions", "question") => {
                self.places.insert(format!("questions[{}]", self.questions.len()), self.number);
                self.questions.push(Object::new());
                self.set(Owner::Question, "text", scalar(value)?)
            }
            ("Questions", "option") => self.push(Owner::Question, "options", scalar(value)?),
            ("Questions", "recommended") => self.set(Owner::Question, "recommended", scalar(value)?),
            _ => Err(self.unexpected()),
        }
    }

    fn prose(&mut self, owner: Owner, key: &str, line: &str, blanks: usize) -> Result<(), String> {
        let quoted = line.strip_prefix('>').map(|rest| rest.strip_prefix(' ').unwrap_or(rest));
        // JSON outside a quotation is most likely a grant whose field name is misspelt.
        if quoted.is_none() && (line.contains("{\"") || line.contains("{}")) {
            return Err(self.unexpected());
        }
        let line = quoted.unwrap_or(line.trim_end());
        match self.object(owner)?.0.get_mut(key) {
            Some(Value::String(text)) => {
                text.extend([&"\n".repeat(blanks + 1), line]);
                Ok(())
            }
            _ => self.set(owner, key, line.into()),
        }
    }

    fn unexpected(&self) -> String {
        match SECTIONS.iter().find(|(name, _)| *name == self.section) {
            Some((name, expected)) => format!("this line does not belong under \"## {name}\"; expected {expected}"),
            None => "expected \"# Title\", and then a section such as \"## Goal\" or \"## Steps\"".to_owned(),
        }
    }

    /// The object, and the start of the places in it.
    fn object(&mut self, owner: Owner) -> Result<(&mut Object, String), String> {
        let last = |list: &'static str, objects: &[Object]| format!("{list}[{}].", objects.len().saturating_sub(1));
        let unexpected = self.unexpected();
        let (prefix, object) = match owner {
            Owner::Plan => (String::new(), Some(&mut self.plan)),
            Owner::Memory => ("memory.".to_owned(), Some(&mut self.memory)),
            Owner::Step => (last("steps", &self.steps), self.steps.last_mut()),
            Owner::Question => (last("questions", &self.questions), self.questions.last_mut()),
        };
        Ok((object.ok_or(unexpected)?, prefix))
    }

    fn set(&mut self, owner: Owner, key: &str, value: Value) -> Result<(), String> {
        let (object, prefix) = self.object(owner)?;
        if object.insert(key.to_owned(), value).is_some() {
            return Err(format!("{prefix}{key} is given twice; keep one"));
        }
        self.places.insert(prefix + key, self.number);
        Ok(())
    }

    fn push(&mut self, owner: Owner, key: &str, value: Value) -> Result<(), String> {
        let (object, prefix) = self.object(owner)?;
        if let Value::Array(items) = object.entry(key).or_insert(Value::Array(Vec::new())) {
            let place = format!("{prefix}{key}[{}]", items.len());
            items.push(value);
            self.places.insert(place, self.number);
        }
        Ok(())
    }
}

fn parsed(text: &str) -> Result<Value, String> {
    json::parse(text).map_err(|error| {
        let cause = error.rsplit_once(" at line ").map_or(error.as_str(), |(cause, _)| cause);
        format!("not valid JSON: {cause}; write the whole value on this one line")
    })
}

fn scalar(text: &str) -> Result<Value, String> {
    if text.starts_with('"') {
        parsed(text).map_err(|error| error + ", and inside double quotes write a quote as \\\"")
    } else {
        Ok(text.into())
    }
}

fn names(text: &str) -> Result<Value, String> {
    if text.starts_with('[') {
        return parsed(text);
    }
    let names: Vec<_> = text.split(',').map(str::trim).collect();
    if names.contains(&"") {
        Err("expected names with commas between them, or [] for none".to_owned())
    } else {
        Ok(names.into())
    }
}

fn with_tool(text: &str) -> Result<Value, String> {
    let expected = || {
        "expected a tool and then JSON on the same line, such as: click {\"max_calls\": 1}, or {} for no more"
            .to_owned()
    };
    let (tool, rest) = text.find('{').and_then(|at| text.split_at_checked(at)).ok_or_else(expected)?;
    let Value::Object(mut members) = parsed(rest)? else { return Err(expected()) };
    let tool = tool.trim();
    if !tool.is_empty() && (!is_name(tool) || members.insert("tool".to_owned(), tool.into()).is_some()) {
        return Err(expected());
    }
    Ok(members.into())
}
