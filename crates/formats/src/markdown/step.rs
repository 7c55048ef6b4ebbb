//! One step, from the lines that belong to it.

use std::ops::Range;

use countersign_core::plan::Step;

use super::front_matter::Entry;
use super::label::{Unit, label, unemphasised};
use super::outline::{Kind, Line, Outline, Tick, line_number};
use super::vocabulary::{Role, words};
use crate::draft::{DraftStep, append};

const DONE_WHEN: &str = "done when|acceptance|acceptance criteria|success criteria|exit criteria|definition of done|\
    verification|verify|terminé quand|fait quand|critères d'acceptation|criterios de aceptación|critérios de aceitação|\
    fertig wenn|验收标准|完了条件|완료 조건";
const DEPENDS_ON: &str = "depends on|dependencies|blocked by|dépend de|dépendances|depende de|abhängig von|依赖|依存";

/// Splits `**Done when:** it builds` into its name, in plain words, and its value.
pub(crate) fn field(text: &str) -> Option<(String, &str)> {
    let (name, value) = text.split_once([':', '：']).filter(|(name, _)| name.len() < 48)?;
    let closes_emphasis = name.matches("**").count() == 1;
    Some((words(name), if closes_emphasis { value.trim_start_matches('*') } else { value }.trim()))
}

fn named<'a>(line: &Line<'a>, names: &str) -> Option<&'a str> {
    let whole = (line.is_heading() && line.text.len() < 48).then(|| (words(line.text), ""));
    let (name, value) = field(line.text).or(whole).filter(|_| line.kind != Kind::Code)?;
    names.split('|').any(|known| known == name).then_some(value)
}

/// A line's text with the lines that it wraps onto, and where those end.
pub(crate) fn unwrapped(outline: &Outline, at: usize) -> (String, usize) {
    let Some(first) = outline.lines.get(at) else { return (String::new(), at) };
    let mut text = first.text.to_owned();
    let mut end = at + 1;
    while let Some(next) = outline.lines.get(end).filter(|next| next.kind == Kind::Text && !first.is_heading()) {
        let is_field =
            next.text.starts_with(['*', '_', '>']) || named(next, DONE_WHEN).or(named(next, DEPENDS_ON)).is_some();
        if is_field || (first.is_item() && end == at + 1 && first.text.ends_with("**")) {
            break;
        }
        text.extend([" ", next.text]);
        end += 1;
    }
    (text, end)
}

/// Reads the step that opens at `lines.start`.
pub(super) fn read(outline: &Outline, lines: Range<usize>) -> DraftStep {
    let at = lines.start;
    let Some(first) = outline.lines.get(at) else { return DraftStep::default() };
    let (text, body_start) = unwrapped(outline, at);
    let mut draft = DraftStep { line: line_number(at), tick: first.tick, ..DraftStep::default() };
    if first.kind == Kind::Row {
        read_row(&text, &mut draft.step);
    } else {
        read_opening(&unemphasised(&text), &mut draft.step);
    }
    if draft.step.id.is_empty() && first.kind == Kind::Numbered {
        draft.step.id = first.raw.trim_start().chars().take_while(char::is_ascii_digit).collect();
    }
    let group = outline.headings_over(at).find(|(_, over)| over.is_marked_heading());
    if let Some((_, group)) =
        group.filter(|(over, line)| Some(*over) != outline.title && line.role == Role::Unknown && line.text.len() < 200)
    {
        append(&mut draft.step.details, &format!("Part of: {}", group.text));
    }
    match first.tick {
        Some(Tick::Optional) => append(&mut draft.step.details, "Marked optional in the file."),
        Some(Tick::Skipped) => append(&mut draft.step.details, "Marked skipped in the file."),
        _ => {}
    }
    read_body(outline, body_start..lines.end, &mut draft);
    draft
}

fn read_opening(text: &str, step: &mut Step) {
    let is_time = |inside: &str| {
        inside.starts_with("20") && inside.len() >= 10 && inside.chars().filter(char::is_ascii_digit).count() >= 8
    };
    let logged = text
        .strip_prefix('(')
        .and_then(|rest| rest.split_once(')'))
        .filter(|(time, rest)| is_time(time) && !rest.trim().is_empty());
    let text = logged.map_or(text, |(time, rest)| {
        step.details = format!("Logged at {time}.");
        rest.trim()
    });
    step.action = text.to_owned();
    if let Some(label) = label(text).filter(|label| label.unit != Unit::Other) {
        step.id = label.id.to_owned();
        if label.rest.contains(char::is_alphanumeric) {
            step.action = unemphasised(label.rest);
        }
    }
}

fn read_row(row: &str, step: &mut Step) {
    let mut cells: Vec<_> = row.split('|').map(str::trim).filter(|cell| !cell.is_empty()).collect();
    let is_id = |cell: &str| cell.len() <= 8 && cell.ends_with(|c: char| c.is_ascii_digit()) && !cell.contains(' ');
    if cells.len() > 1 && cells.first().is_some_and(|cell| is_id(cell)) {
        step.id = cells.remove(0).to_owned();
    }
    step.action = if cells.is_empty() { row.to_owned() } else { cells.join(" — ") };
}

fn read_body(outline: &Outline, body: Range<usize>, draft: &mut DraftStep) {
    let mut details = Vec::new();
    let mut next = body.start;
    let own_item = body
        .start
        .checked_sub(1)
        .and_then(|at| outline.lines.get(at).map(|line| if line.is_item() { Some(at) } else { line.item }));
    for (at, line) in outline.within(body.clone()) {
        if at < next {
            continue;
        }
        // A field of a sub-task is not the step's own.
        let is_own = line.item.is_none() || Some(line.item) == own_item;
        if let Some(value) = named(line, DONE_WHEN).filter(|_| is_own) {
            next = field_end(outline, at, value.is_empty()).min(body.end);
            let beneath = outline.text_of(at + 1..next);
            append(&mut draft.step.done_when, format!("{value}\n{beneath}").trim());
            continue;
        }
        if let Some(value) = named(line, DEPENDS_ON).filter(|value| is_own && !value.is_empty()) {
            draft.depends_on.push(value.to_owned());
        }
        details.push(at);
    }
    append(&mut draft.step.details, &outline.text_of(details));
}

/// A field owns what is nested in it. A bare name also owns the list that follows it.
fn field_end(outline: &Outline, at: usize, is_bare: bool) -> usize {
    let Some(line) = outline.lines.get(at) else { return at };
    if line.is_item() || line.is_heading() {
        return line.end;
    }
    let mut end = unwrapped(outline, at).1;
    while let Some(next) = outline.lines.get(end).filter(|next| is_bare && (next.kind == Kind::Blank || next.is_item()))
    {
        if named(next, DEPENDS_ON).is_some() {
            break;
        }
        end = next.end;
    }
    end
}

/// One of Cursor's `todos`.
pub(super) fn read_todo(todo: &Entry) -> DraftStep {
    let mut draft = DraftStep { line: todo.line, ..DraftStep::default() };
    for field in todo.fields() {
        match field.key.as_str() {
            "id" => draft.step.id = field.text(),
            "content" | "title" | "description" if draft.step.action.is_empty() => draft.step.action = field.text(),
            "status" => {
                draft.tick = Some(match field.text().to_lowercase().as_str() {
                    "completed" | "done" => Tick::Done,
                    "cancelled" | "canceled" => {
                        append(&mut draft.step.details, "Marked cancelled in the file.");
                        Tick::Skipped
                    }
                    _ => Tick::Open,
                });
            }
            key => {
                if key == "dependencies" {
                    draft.depends_on.extend(field.items().iter().map(Entry::text));
                }
                append(&mut draft.step.details, &field.key_and_text());
            }
        }
    }
    if draft.step.action.is_empty() {
        draft.step.action = if draft.step.id.is_empty() { todo.text() } else { draft.step.id.clone() };
    }
    draft
}
