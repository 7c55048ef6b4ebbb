//! Sections that work out one entry of a list. What they hold is detail, however much it looks like steps.

use std::collections::{BTreeMap, BTreeSet};

use countersign_core::plan::Plan;

use super::outline::{Line, Outline};
use super::survey::{Candidate, Evidence, Survey};
use super::topic::{has_any, topic};
use super::vocabulary::Role;

const DETAIL: &str = "detail details sketch breakdown dive pseudocode détail détails detalle detalles detalhes";

/// The entries of one section's list.
struct List<'a> {
    section: Option<(usize, &'a Line<'a>)>,
    last: usize,
    topics: Vec<BTreeSet<String>>,
    has_boxes: bool,
}

pub(super) fn remove(survey: &Survey, found: &mut Vec<Candidate>) {
    let outline = survey.outline;
    let headings = outline.all().filter(|(_, line)| line.is_heading() && line.unit.is_none());
    let headings: Vec<_> = headings.take(4 * Plan::MAX_STEPS).collect();
    let lists = lists(outline, found);
    let topics: Vec<_> = headings.iter().map(|(_, line)| (topic(line.text), has_any(line.text, DETAIL))).collect();
    let (mut certain, mut likely) = (BTreeSet::new(), BTreeSet::new());
    for list in &lists {
        let is_steps = list.has_boxes || list.section.is_some_and(|(_, line)| line.role == Role::Steps);
        let (mut named, mut sections) = (BTreeSet::new(), Vec::new());
        for (&(at, heading), (topic, is_detail)) in headings.iter().zip(&topics).filter(|((at, _), _)| *at > list.last)
        {
            let entry = list.topics.iter().position(|entry| !topic.is_empty() && topic.is_subset(entry));
            let is_inside = list.section.is_some_and(|(over, line)| Some(over) != outline.title && at < line.end);
            named.extend(entry);
            let is_sketch = *is_detail && has_any(heading.text, "sketch") && (is_inside || list.has_boxes);
            let is_minor = (is_inside && heading.role == Role::Unknown) || is_caption_in_a_topic(outline, at, heading);
            if is_sketch || (*is_detail && (entry.is_some() || (is_inside && list.has_boxes))) {
                certain.insert(at);
            } else if (is_steps && entry.is_some()) || (list.has_boxes && is_minor) {
                sections.push(at);
            }
        }
        // With a section for every entry, the list is a table of contents.
        if named.len() < list.topics.len() {
            likely.extend(sections);
        }
    }
    let is_in = |at: usize, sections: &BTreeSet<usize>| outline.headings_over(at).any(|(at, _)| sections.contains(&at));
    found.retain_mut(|candidate| {
        let is_labelled = matches!(candidate.evidence, Evidence::Tickets | Evidence::Phases);
        if !is_labelled {
            candidate.lines.retain(|&at| !is_in(at, &certain));
        }
        is_labelled || !candidate.lines.iter().all(|&at| is_in(at, &likely))
    });
}

/// Whether this is a line such as "**Implementation**" in a section about one thing.
fn is_caption_in_a_topic(outline: &Outline, at: usize, heading: &Line) -> bool {
    let is_topic =
        |(over, line): (usize, &Line)| Some(over) != outline.title && line.role == Role::Unknown && line.unit.is_none();
    !heading.is_marked_heading()
        && heading.role == Role::Steps
        && outline.headings_over(at).next().is_some_and(is_topic)
}

fn lists<'a>(outline: &'a Outline<'a>, found: &[Candidate]) -> Vec<List<'a>> {
    use Evidence::*;
    let listed = found
        .iter()
        .filter(|it| matches!(it.evidence, LooseCheckboxes | StepNumbers | StepBullets | WorkNumbers | WorkBullets));
    let entries = listed.flat_map(|candidate| candidate.lines.iter().copied()).collect::<BTreeSet<_>>();
    let mut lists = BTreeMap::new();
    // Each entry is compared with each heading, so both numbers need a bound.
    for at in entries.into_iter().take(Plan::MAX_STEPS) {
        let Some(line) = outline.lines.get(at) else { continue };
        let section = outline.headings_over(at).next();
        let list =
            lists.entry(line.section).or_insert(List { section, last: at, topics: Vec::new(), has_boxes: false });
        list.last = at;
        list.topics.push(topic(line.text));
        list.has_boxes |= line.tick.is_some();
    }
    lists.into_values().filter(|list| list.topics.len() > 1).collect()
}
