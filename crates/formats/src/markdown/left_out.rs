//! The note that names the lines which may hold work and are in no step.

use std::collections::BTreeSet;

use super::outline::{Kind, Line, Outline, line_number};
use super::survey::is_labelled;
use super::vocabulary::Role;

/// `steps` are the numbers of the lines that open a step, and `used` marks each line that went into a field.
pub(super) fn note(outline: &Outline, steps: &[u32], used: &[bool]) -> Option<String> {
    let mut holders = BTreeSet::new();
    for (at, _) in outline.all().filter(|(at, _)| steps.binary_search(&line_number(*at)).is_ok()) {
        holders.extend(outline.headings_over(at).map(|(over, _)| over));
    }
    holders.extend(outline.title);
    let mut runs: Vec<(usize, usize)> = Vec::new();
    let (mut in_run, mut follows_a_step) = (false, false);
    // The heading just before this line, which opens a run with it.
    let mut heading = None;
    let mut item_end = 0;
    for (at, line) in outline.all().filter(|(_, line)| line.kind != Kind::Blank) {
        follows_a_step = steps.binary_search(&line_number(at)).is_ok() || (follows_a_step && !line.is_marked_heading());
        let is_free = used.get(at) == Some(&false) && !holders.contains(&at);
        let is_opening = !follows_a_step && line.section.is_none_or(|over| holders.contains(&over));
        if is_free && (at < item_end || may_be_work(outline, at, line, is_opening)) {
            match runs.last_mut().filter(|_| in_run) {
                Some((_, last)) => *last = at,
                None => runs.push((heading.unwrap_or(at), at)),
            }
            item_end = item_end.max(if line.is_item() { line.end } else { 0 });
            (in_run, heading) = (true, None);
        } else if is_free && line.is_heading() {
            heading = Some(at);
        } else {
            (in_run, heading) = (false, None);
        }
    }
    let noun = match runs.as_slice() {
        [] => return None,
        [(first, last)] if first == last => "line",
        _ => "lines",
    };
    let runs: Vec<_> = runs.into_iter().map(|(first, last)| written(line_number(first), line_number(last))).collect();
    Some(format!(
        "Some text was left out of the steps: {noun} {}. It is kept in the context; check that it holds no further work.",
        runs.join(", ")
    ))
}

fn written(first: u32, last: u32) -> String {
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}

/// `is_opening` says that the line comes before the steps of its section, where prose only introduces them.
fn may_be_work(outline: &Outline, at: usize, line: &Line, is_opening: bool) -> bool {
    use Role::*;
    if line.tick.is_some() || (line.is_heading() && is_labelled(line)) {
        return true;
    }
    let own = line.is_heading().then_some(line);
    let over = outline.headings_over(at).map(|(_, over)| over);
    match own.into_iter().chain(over).map(|heading| heading.role).find(|role| *role != Unknown) {
        Some(Goal | Overview | Scope | OutOfScope | Risks | Questions | Criteria) => false,
        Some(Notes | Manual | Progress) => line.is_item(),
        _ if line.is_heading() => line.is_marked_heading() && line.role == Unknown,
        _ => line.is_item() || line.kind == Kind::Row || !is_opening,
    }
}
