//! Telling the format of a plan by its content.

use countersign_core::plan::Plan;
use countersign_core::text::visible;
use serde::Serialize;

use crate::encoding::line_at;
use crate::markdown::outline::{Kind, Outline, Tick, fence_of, line_number};
use crate::places::Places;
use crate::reply::{Answer, Scan, blank_reasoning};
use crate::{ImportError, copy, decode_text, json, markdown, native};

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
    if copy::is_copy(text) {
        return copy::read(text);
    }
    match json::completion::reply_in(text)? {
        // The lines of a reply that was inside a JSON string are not the file's.
        Some(reply) => read_reply(&reply).map_err(ImportError::without_lines),
        None => read_reply(text),
    }
}

fn read_reply(text: &str) -> Result<Source, ImportError> {
    let blanked = blank_reasoning(text);
    let is_document = is_document(text, blanked.as_ref().is_ok_and(|answer| answer != text));
    let answer = match blanked {
        Err(_) if is_document => text.to_owned(),
        // A stray closing tag would blank the start of its line, and JSON quoted after it would pass for the plan.
        Ok(answer) if is_document && answer != text && markdown::has_a_tools_layout(text) => text.to_owned(),
        answer => answer?,
    };
    let body = unfenced(if is_document { text } else { &answer })?;
    if native::is_native(&body) {
        return native::read(&body);
    }
    let scan = Scan::of(&answer, &json::is_plan);
    let opens_as_json = !is_document && answer.trim_start().starts_with('{');
    // JSON in a document is usually an example. It is the plan if it sets limits, or is much of the document.
    let is_the_plan = |piece: &str| {
        let has = |keys: &[&str]| keys.iter().any(|key| has_key(piece, key, is_document));
        let is_large = 4 * piece.len() > answer.len();
        (!is_document && has(&["steps", "summary", "title"]))
            || (has(&["steps"]) && has(&["action"]) && (has(&["allow", "calls"]) || is_large))
    };
    if !opens_as_json && !scan.pieces(is_document).any(is_the_plan) {
        match markdown::read(&Outline::of(&body)?) {
            Err(error) if error.is_not_a_plan => {
                let has_steps = |piece: &str| {
                    has_key(piece, "steps", is_document)
                        && (has_key(piece, "action", true) || 4 * piece.len() > answer.len())
                };
                if !scan.pieces(false).any(has_steps) && (is_document || !scan.has_answer()) {
                    return bare_steps(&answer).unwrap_or(Err(error));
                }
            }
            draft => return draft?.finish(),
        }
    }
    if let Some(error) = repeated_key(&answer) {
        return Err(error);
    }
    let means_to_be_a_plan = ["steps", "title", "summary"].iter().any(|key| has_key(&answer, key, false));
    let found = scan.answer().map_err(|error| error.unless(means_to_be_a_plan))?;
    let Some(Answer { value, span }) = found else {
        return bare_steps(&answer).unwrap_or(Err(ImportError::not_a_plan("its JSON has no \"steps\"")));
    };
    let places = Places::in_json(answer.get(span.clone()).unwrap_or_default(), line_at(&answer, span.start));
    json::read(value, places)
}

/// Whether JSON, however broken or encoded, has this key. In a document a key with no quotes is source code.
fn has_key(json: &str, key: &str, needs_quotes: bool) -> bool {
    json.split(key).skip(1).any(|after| {
        let unquoted = after.trim_start_matches(['\\', '"', '\'', '”', '’']);
        unquoted.trim_start().starts_with(':') && (!needs_quotes || unquoted.len() < after.len())
    })
}

/// In a file that is all JSON, the strict parser knows the line of a repeated key.
fn repeated_key(text: &str) -> Option<ImportError> {
    let error = countersign_core::json::parse(text).err().filter(|error| error.contains("appears twice"))?;
    let (cause, position) = error.rsplit_once(" at line ")?;
    Some(ImportError::at(position.split(' ').next()?.parse().ok()?, format!("not valid JSON: {cause}; keep one")))
}

/// A JSON array of steps, with no plan around it.
fn bare_steps(text: &str) -> Option<Result<Source, ImportError>> {
    let steps = countersign_core::json::parse(text).ok().filter(|steps| steps.pointer("/0/action").is_some())?;
    Some(json::read(serde_json::json!({"steps": steps}), Places::default()))
}

/// A file that opens with a heading or front matter, or has several headings, is a document and not a reply. There
/// `<think>` is only a word, unless some line starts or ends a reasoning block.
fn is_document(text: &str, has_reasoning: bool) -> bool {
    let body = unfenced(text);
    let outline = Outline::of_start(body.as_deref().unwrap_or(text));
    let first = outline.lines.iter().find(|line| line.kind != Kind::Blank && !line.text.starts_with("<!--"));
    let opens_as_one = outline.has_front_matter() || first.is_some_and(|line| line.is_marked_heading());
    let has_headings = outline.lines.iter().filter(|line| line.is_marked_heading()).count() >= 3;
    let is_tag = |text: &str| match blank_reasoning(text) {
        Ok(left) => left.len() < text.len() && (left.is_empty() || text.starts_with(['<', '[', '◁'])),
        Err(_) => text.starts_with(['<', '[', '◁']),
    };
    let mut prose =
        outline.lines.iter().filter(|line| line.kind == Kind::Text && line.indent == 0 && !line.text.starts_with('>'));
    (opens_as_one || (has_headings && !has_reasoning)) && !prose.any(|line| is_tag(line.text))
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
