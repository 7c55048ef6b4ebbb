//! Telling a plan from the other things that people open by mistake.

use super::label::Unit;
use super::outline::{Kind, Line, Outline};
use super::vocabulary::{Role, names_a_plan, words};

const REFUSALS: &str = "i'm sorry|i am sorry|sorry|i apologi|i can't|i cannot|i can not|i won't|i will not|i'm unable|\
    i am unable|i'm not able|i am not able|unfortunately|as an ai";
const ORDERS: &str = "add fix implement improve migrate move refactor remove rename replace update upgrade";
const CODE_OPENINGS: &str = "import |from |def |class |fn |pub |use |const |let |var |function |return |package |#include|\
    echo |export |if [|set -|//|/*|<?|<!DOCTYPE|<html|<div|FROM |RUN |SELECT ";

/// What the text is, if it is plainly not a plan.
pub(super) fn other_than_a_plan(outline: &Outline) -> Option<&'static str> {
    let written = || outline.lines.iter().filter(|line| !matches!(line.kind, Kind::Blank | Kind::Code));
    let first = written().next()?;
    let opening = words(first.text);
    if first.kind == Kind::Text && REFUSALS.split('|').any(|refusal| opening.starts_with(refusal)) {
        return Some("a refusal");
    }
    let unmarked = written().filter(|line| !line.is_marked_heading());
    let has_sections =
        outline.lines.iter().any(|line| matches!(line.kind, Kind::Heading(2 | 3)) && line.role != Role::Unknown);
    let is_mostly_code = 5 * unmarked.clone().filter(|line| is_code(line)).count() > 2 * unmarked.count();
    if first.raw.starts_with("#!") || (is_mostly_code && !has_sections) {
        return Some("source code or data");
    }
    let manual = sections(outline, &[Role::Manual]);
    let planned = sections(outline, &[Role::Goal, Role::OutOfScope, Role::Risks, Role::Criteria, Role::Progress]);
    // A README may have a "To do" or the steps to set it up, but seldom an "Implementation" or phases.
    let is_work = |line: &Line| {
        line.unit == Some(Unit::Phase) || (line.role == Role::Steps && words(line.text).contains("implement"))
    };
    let planned = planned + 2 * usize::from(outline.lines.iter().any(|line| line.is_marked_heading() && is_work(line)));
    let is_manual = manual > planned + sections(outline, &[Role::Steps]).min(1) && (manual > 1 || planned == 0);
    let has_badges = written().take(8).any(|line| line.text.starts_with("[!["));
    let is_named_one = ["readme", "changelog", "contributing"].contains(&opening.as_str());
    ((is_manual || has_badges || is_named_one) && !is_called_a_plan(outline)).then_some("a README or a manual")
}

/// Whether the title, or the first line of a text that has none, says "plan" or the like.
pub(super) fn is_called_a_plan(outline: &Outline) -> bool {
    let opening = outline.title.or_else(|| outline.lines.iter().position(|line| line.kind != Kind::Blank));
    let opening = opening.and_then(|at| outline.lines.get(at)).filter(|line| !line.is_item());
    opening.is_some_and(|line| names_a_plan(line.text)) || outline.entry("todos").is_some()
}

/// Whether it has the sections of a plan, whatever it is called.
pub(super) fn is_laid_out_as_a_plan(outline: &Outline) -> bool {
    let has = |roles| usize::from(sections(outline, roles) > 0);
    let aims = has(&[Role::Goal, Role::Overview])
        + has(&[Role::Criteria, Role::Testing])
        + has(&[Role::OutOfScope, Role::Risks]);
    aims > 0 && aims + has(&[Role::Steps, Role::Work]) + has(&[Role::Files]) >= 2
}

pub(super) fn states_an_aim(outline: &Outline) -> bool {
    sections(outline, &[Role::Goal, Role::Criteria]) > 0
}

/// Whether the title is an order, or there is a list of files to change.
pub(super) fn proposes_a_change(outline: &Outline) -> bool {
    let title = outline.title.and_then(|at| outline.lines.get(at)).map(|title| words(title.text)).unwrap_or_default();
    ORDERS.split(' ').any(|order| title.split(' ').next() == Some(order)) || sections(outline, &[Role::Files]) > 0
}

fn sections(outline: &Outline, roles: &[Role]) -> usize {
    outline.lines.iter().filter(|line| line.is_marked_heading() && roles.contains(&line.role)).count()
}

fn is_code(line: &Line) -> bool {
    if line.item.is_some() && !line.text.contains(": ") || line.tick.is_some() || line.kind == Kind::Numbered {
        return false;
    }
    let text = line.text;
    let first_word = text.split(' ').next().unwrap_or_default();
    let is_call = text.ends_with(')') && first_word.contains('(') && !text.contains('`') && !text.contains("](");
    let is_setting = first_word
        .strip_suffix(':')
        .is_some_and(|key| key.bytes().all(|byte| byte.is_ascii_lowercase() || b"_-".contains(&byte)));
    let is_statement = text.ends_with([';', '{', '}']) || is_call || text.split(' ').nth(1) == Some("=");
    is_setting
        || (!line.is_item() && (is_statement || CODE_OPENINGS.split('|').any(|opening| text.starts_with(opening))))
}
