//! Steps that a summary or a report of progress names a second time.
//!
//! Equal words alone make no repeat, because "Run the tests" may be due in every phase.

use std::collections::BTreeSet;

use countersign_core::plan::Plan;

use super::label::{Unit, label, unemphasised};
use super::outline::{Kind, Line, Outline};
use super::survey::{describes, is_labelled};
use super::topic::{has_any, is_in, topic};
use super::vocabulary::{Role, words};

const STATUSES: &str = "done complete completed finished pending blocked skipped started not in progress wip";
const REPORTS: &str = "progress status summary recap checklist tracking tracker log history results report update \
    updates completed done todos dos";
const AROUND_REPORTS: &str = "to implementation execution work task tasks step steps current final master so far";

struct Mention {
    at: usize,
    /// Whether it is a phase, and its number.
    id: Option<(bool, String)>,
    /// Its words, without a label or a status.
    title: String,
    has_status: bool,
    place: SectionKind,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SectionKind {
    Plan,
    Summary,
    Progress,
}

pub(super) fn removed(outline: &Outline, mut steps: Vec<usize>) -> Vec<usize> {
    // Each step is compared with each other, and a list this long is refused anyway.
    if steps.len() > 4 * Plan::MAX_STEPS {
        return steps;
    }
    let mut lines = BTreeSet::new();
    for &step in &steps {
        lines.insert(step);
        lines.extend(outline.headings_over(step).filter(|(_, over)| over.unit == Some(Unit::Phase)).map(|(at, _)| at));
    }
    let mentions: Vec<_> = lines.into_iter().filter_map(|at| Mention::of(outline, at)).collect();
    let is_repeat =
        |it: &Mention| mentions.iter().any(|first| it.repeats(first) && !is_beside(outline, it.at, first.at));
    steps.retain(|&at| !mentions.iter().find(|it| it.at == at).is_some_and(is_repeat));
    steps
}

/// Whether the lines are in one list, or one is the other's phase.
fn is_beside(outline: &Outline, at: usize, other: usize) -> bool {
    let section = |at: usize| outline.lines.get(at).map(|line| line.section);
    section(at) == section(other) || outline.body(other).contains(&at)
}

impl Mention {
    fn of(outline: &Outline, at: usize) -> Option<Self> {
        let line = outline.lines.get(at)?;
        let text = unemphasised(line.text);
        let label = label(&text);
        let number = || line.raw.trim_start().chars().take_while(char::is_ascii_digit).collect();
        let id = match label {
            Some(label) => Some((label.unit == Unit::Phase, label.id.to_owned())),
            None => (line.kind == Kind::Numbered).then(|| (false, number())),
        };
        let said = words(label.map_or(text.as_str(), |label| label.rest));
        let mut title: Vec<_> = said.split(' ').collect();
        // A date may follow the status.
        let last_word = title.iter().rposition(|word| word.contains(char::is_alphabetic));
        if let Some(last) = last_word.filter(|&last| title.get(last).is_some_and(|word| is_in(STATUSES, word))) {
            title.truncate(last + 1);
        }
        let mut has_status = text.contains(['✅', '✓', '✔']);
        while title.pop_if(|word| is_in(STATUSES, word)).is_some() {
            has_status = true;
        }
        let over = outline.headings_over(at).filter(|(over, _)| Some(*over) != outline.title);
        let place = over.map(|(at, over)| place_under(outline, at, over)).max().unwrap_or(SectionKind::Plan);
        Some(Self { at, id, title: title.join(" "), has_status, place })
    }

    fn repeats(&self, first: &Self) -> bool {
        let same_id = self.id.is_some() && self.id == first.id;
        let same_title = !self.title.is_empty() && self.title == first.title;
        if self.place > first.place {
            let is_alike = || self.title.is_empty() || !topic(&self.title).is_disjoint(&topic(&first.title));
            return same_title || (same_id && (self.place == SectionKind::Progress || is_alike()));
        }
        let is_report = self.place == SectionKind::Progress || (self.has_status && !first.has_status);
        self.place == first.place && self.at > first.at && is_report && same_id && same_title
    }
}

fn place_under(outline: &Outline, at: usize, heading: &Line) -> SectionKind {
    let said = words(heading.text);
    let named = || said.split(' ').filter(|word| word.contains(char::is_alphabetic));
    let is_report = named().any(|word| is_in(REPORTS, word))
        && named().all(|word| is_in(REPORTS, word) || is_in(AROUND_REPORTS, word));
    // A checklist inside a phase is that phase's work.
    let in_phase = outline.headings_over(at).any(|(over, line)| Some(over) != outline.title && is_labelled(line));
    if (is_report && has_any(&said, "progress status")) || (heading.role == Role::Progress && named().count() == 1) {
        SectionKind::Progress
    } else if !in_phase && (is_report || describes(heading)) {
        SectionKind::Summary
    } else {
        SectionKind::Plan
    }
}
