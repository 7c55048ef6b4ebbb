//! The checklist that closes a plan and covers all of it.
//!
//! Cursor appends `### To-dos` whatever comes before, so by its level the list would belong to the last section.

use std::collections::BTreeSet;

use super::label::Unit;
use super::outline::{Kind, Line, Outline};
use super::topic::{has_any, topic};
use super::vocabulary::{Role, words};

/// The heading of such a list, and the level that sets it beside the section before it.
pub(super) fn find(outline: &Outline) -> Option<(usize, Kind)> {
    let (last_box, _) = outline.all().filter(|(_, line)| line.is_item() && line.tick.is_some()).last()?;
    let (at, heading) = outline.headings_over(last_box).next()?;
    let (parent_at, parent) = outline.headings_over(at).next().filter(|(over, _)| Some(*over) != outline.title)?;
    let is_list = heading.unit.is_none() && (heading.role == Role::Steps || has_any(heading.text, "checklist"));
    if !is_list || heading.end < parent.end {
        return None;
    }
    let name = words(heading.text);
    let is_peer = |line: &Line| line.kind == parent.kind && line.unit.is_some() && line.unit == parent.unit;
    // Where other sections have a list of this name, each list is its section's own.
    let has_twin = outline.within(0..at).any(|(_, line)| line.is_heading() && words(line.text) == name);
    if has_twin || outline.within(heading.end..outline.lines.len()).any(|(_, line)| is_peer(line)) {
        return None;
    }
    let is_numbered = matches!(parent.unit, Some(Unit::Phase | Unit::Step | Unit::Number));
    let earlier: Vec<_> = outline.within(0..parent_at).map(|(_, line)| line).filter(|line| is_peer(line)).collect();
    let closes_the_plan = match name.as_str() {
        "to dos" => parent.role != Role::Steps,
        "todos" | "todo" | "to do" => is_numbered,
        _ => is_numbered && covers(outline, at, parent, &earlier),
    };
    closes_the_plan.then_some((at, parent.kind))
}

/// Whether the list speaks of at least half of the earlier sections, in words that its own section's heading lacks.
fn covers(outline: &Outline, list: usize, own: &Line, earlier: &[&Line]) -> bool {
    let mut said = BTreeSet::new();
    for (_, line) in outline.within(outline.body(list)) {
        said.extend(topic(line.text));
    }
    let own = topic(own.text);
    said.retain(|word| !own.contains(word));
    let covered = earlier.iter().filter(|section| !topic(section.text).is_disjoint(&said)).count();
    covered > 0 && 2 * covered >= earlier.len()
}
