//! The ledger and the plan, which a model reads a page at a time.

use countersign_core::Session;
use countersign_core::review::Phrasebook;
use serde_json::{Map, Value};

use super::{own, progress};
use crate::data;

const PAGE_LINES: usize = 40;

/// The answer to `read_ledger` or `read_plan`, or `None` for another tool.
pub(crate) fn read(tool: &str, args: &Map<String, Value>, session: &Session, limit: usize) -> Option<String> {
    let lines = match tool {
        "read_ledger" => ledger(session),
        "read_plan" => plan(session),
        _ => return None,
    };
    Some(page(lines, own::text(args, "page").parse().unwrap_or(1), limit))
}

fn ledger(session: &Session) -> Vec<String> {
    let mut lines = Vec::new();
    for row in session.rows() {
        let fields: String = row.fields.iter().map(|field| format!(", {}: {:?}", field.name, field.value)).collect();
        lines.push(own::row_heading(row) + &fields);
    }
    lines
}

fn plan(session: &Session) -> Vec<String> {
    let book = Phrasebook::default();
    let mut lines = Vec::new();
    for step in session.agenda(&book).iter().flat_map(|agenda| agenda.steps()) {
        let note = if step.note.is_empty() { String::new() } else { format!(" Your note: {:?}", step.note) };
        lines.push(progress::step_heading(&step) + &note);
    }
    lines
}

/// A page ends early rather than outgrow `limit` characters, and always has a line.
fn page(lines: Vec<String>, number: usize, limit: usize) -> String {
    let mut pages: Vec<Vec<String>> = Vec::new();
    let mut length = 0;
    for line in lines {
        length += line.len() + 1;
        match pages.last_mut().filter(|page| length <= limit && page.len() < PAGE_LINES) {
            Some(page) => page.push(line),
            None => {
                length = line.len() + 1;
                pages.push(vec![line]);
            }
        }
    }
    let count = pages.len().max(1);
    let number = number.clamp(1, count);
    let text = pages.get(number - 1).map(|page| page.join("\n")).unwrap_or_default();
    format!("Page {number} of {count}.\n{}", data::marked(&text, limit))
}
