//! Telling the format of a plan by its content.

use countersign_core::plan::Plan;
use countersign_core::text::visible;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::encoding::line_at;
use crate::markdown::outline::{Kind, Outline, Tick, fence_of, line_number};
use crate::places::Places;
use crate::reply::{Answer, Scan, blank_reasoning};
use crate::{ImportError, decode_text, json, markdown, native};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Imported {
    pub plan: Plan,
    /// What was guessed. The native forms have none.
    pub notes: Vec<String>,
}

/// A plan, and what its file says around it.
pub(crate) struct Source {
    pub(crate) plan: Plan,
    pub(crate) notes: Vec<String>,
    pub(crate) places: Places,
    pub(crate) status: Option<(u32, String)>,
    pub(crate) ticks: Vec<Tick>,
}

impl Source {
    pub(crate) fn native(plan: Plan, places: Places) -> Self {
        Self { plan, notes: Vec::new(), places, status: None, ticks: Vec::new() }
    }
}

/// Reads a plan in any supported format, or a model's raw reply. The plan that it returns is valid.
///
/// ```
/// let imported = countersign_formats::import(b"# Tidy up\n\n## Steps\n\n1. Sort the files\n2. Delete the copies\n")?;
/// assert_eq!(imported.plan.steps[1].action, "Delete the copies");
/// assert!(!imported.plan.is_scoped());
/// # Ok::<(), countersign_formats::ImportError>(())
/// ```
pub fn import(bytes: &[u8]) -> Result<Imported, ImportError> {
    let Source { plan, notes, .. } = read(&decode_text(bytes)?)?;
    Ok(Imported { plan, notes: notes.iter().map(|note| visible(note)).collect() })
}

pub(crate) fn read(text: &str) -> Result<Source, ImportError> {
    if text.trim().is_empty() {
        return Err(ImportError::not_a_plan("it is empty"));
    }
    match json::completion::reply_in(text)? {
        // The lines of a reply that was inside a JSON string are not the file's.
        Some(reply) => read_reply(&reply).map_err(ImportError::without_lines),
        None => read_reply(text),
    }
}

fn read_reply(text: &str) -> Result<Source, ImportError> {
    let is_document = is_document(&Outline::of(text));
    let answer = match blank_reasoning(text) {
        Err(_) if is_document => text.to_owned(),
        answer => answer?,
    };
    let body = unfenced(if is_document { text } else { &answer })?;
    if native::is_native(&body) {
        return native::read(&body);
    }
    let scan = Scan::of(&answer, &json::is_plan);
    let opens_as_json = answer.trim_start().starts_with('{');
    let claims_the_file = |piece: &str| {
        let has = |key: &str| piece.contains(key);
        let is_a_plan_in_a_reply = !is_document && (has("action") || has("summary") || has("title"));
        is_a_plan_in_a_reply
            || (has("steps") && has("action") && (has("allow") || has("calls") || 4 * piece.len() > answer.len()))
    };
    let is_json = opens_as_json || scan.pieces().any(claims_the_file);
    if !is_json {
        match markdown::read(&Outline::of(&body)) {
            Err(error)
                if error.is_not_a_plan
                    && scan
                        .pieces()
                        .any(|piece| piece.contains("steps") && (!is_document || piece.contains("action"))) => {}
            Err(error) if error.is_not_a_plan => return bare_steps(&answer).unwrap_or(Err(error)),
            draft => return draft?.finish(),
        }
    }
    if opens_as_json && let Some(error) = syntax_error_in_native(&answer, &scan) {
        return Err(error);
    }
    let no_steps = || ImportError::not_a_plan("its JSON has no \"steps\"");
    let Answer { value, span } = scan
        .answer()
        .map_err(|error| error.unless(answer.contains("steps") || answer.contains("\"title\"")))?
        .ok_or_else(no_steps)?;
    let places = Places::in_json(answer.get(span.clone()).unwrap_or_default(), line_at(&answer, span.start));
    json::read(value, places)
}

/// For a file that is all JSON, the strict parser says more exactly what is wrong than the loose one.
fn syntax_error_in_native(text: &str, scan: &Scan) -> Option<ImportError> {
    let error = countersign_core::json::parse(text)
        .err()
        .filter(|error| error.contains("appears twice") && scan.is_broken())?;
    let (cause, position) = error.rsplit_once(" at line ")?;
    Some(ImportError::at(position.split(' ').next()?.parse().ok()?, format!("not valid JSON: {cause}; keep one")))
}

/// A JSON array of steps, with no plan around it.
fn bare_steps(text: &str) -> Option<Result<Source, ImportError>> {
    let steps = countersign_core::json::parse(text).ok().filter(|steps| steps.pointer("/0/action").is_some())?;
    Some(json::read(Value::Object(Map::from_iter([("steps".to_owned(), steps)])), Places::default()))
}

/// A file that opens with a heading or front matter is a document, where `<think>` is only a word, unless some line
/// starts or ends a reasoning block.
fn is_document(outline: &Outline) -> bool {
    let first = outline.lines.iter().find(|line| line.kind != Kind::Blank && !line.text.starts_with("<!--"));
    let is_tag = |text: &str| {
        text.starts_with(['<', '[', '◁']) && blank_reasoning(text).map_or(true, |left| left.len() < text.len())
    };
    (!outline.front_matter.is_empty() || first.is_some_and(|line| line.is_marked_heading()))
        && !outline.lines.iter().any(|line| line.kind == Kind::Text && line.indent == 0 && is_tag(line.text))
}

/// Takes away the fence in which a model wraps a whole Markdown plan. Every line keeps its number.
fn unfenced(text: &str) -> Result<String, ImportError> {
    let mut lines: Vec<&str> = text.lines().collect();
    let first = lines
        .iter()
        .position(|line| fence_of(line).is_some() || line.starts_with(['#', '-']) || line.starts_with("1."));
    let wraps = |at: &usize| {
        let info = lines.get(*at).and_then(|line| line.strip_prefix(fence_of(line)?)).map(str::trim);
        matches!(info, Some("md" | "markdown"))
            || (info == Some("") && lines.get(at + 1).is_some_and(|next| next.starts_with("# ")))
    };
    let Some(opening) = first.filter(wraps) else { return Ok(text.to_owned()) };
    let closing =
        lines.iter().rposition(|line| fence_of(line) == Some(line.trim_end())).filter(|closing| *closing > opening);
    let cut_off =
        || ImportError::at(line_number(opening), "this fence is never closed, so the plan was cut off; give all of it");
    let closing = closing.ok_or_else(cut_off)?;
    let is_native = native::is_native(text);
    for (at, line) in lines.iter_mut().enumerate() {
        if at == opening || at == closing || (is_native && !(opening..closing).contains(&at)) {
            *line = "";
        }
    }
    Ok(lines.join("\n"))
}
