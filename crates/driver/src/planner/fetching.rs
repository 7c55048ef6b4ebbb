//! The model opens one record of many. Code opens the others, so that each row has its earlier values.

use countersign_core::observed::Context;
use countersign_core::plan::Plan;
use countersign_core::{Call, Catalogue};

use crate::records::{self, Change, Places, address};

/// How many records are opened for one draft. The rows beyond them have no earlier values.
const MAX_RECORDS: usize = 200;
/// The first round may only find the records' links.
pub(super) const MAX_ROUNDS: usize = 2;

/// The looks that would show what the plan's rows lack. `read` is the call that reads a page.
pub(super) fn looks(plan: &Plan, sightings: &[&Context], places: &Places, read: &Call, tools: &Catalogue) -> Vec<Call> {
    let repeats = plan.schedule.as_ref().is_some_and(|schedule| schedule.repeats());
    let changes = plan.steps.iter().flat_map(|step| &step.allow).filter_map(Change::of);
    let (mut opened, mut unopened) = (Vec::new(), Vec::new());
    // Earlier values hold for one run only.
    for change in changes.filter(|change| !repeats || change.labels().next().is_none()) {
        match sightings.iter().rev().find(|seen| shows(seen, &change)).and_then(|seen| seen.url.as_deref()) {
            Some(page) => opened.push((change, page)),
            None => unopened.push(change),
        }
    }
    let (mut looks, mut unlinked) = (Vec::new(), Vec::new());
    for change in unopened.iter().take(MAX_RECORDS) {
        let Some((example, page)) = opened.iter().find(|(example, _)| example.is_like(change)) else { continue };
        let address =
            places.same_page(page, example, change).or_else(|| address::by_name(page, example.record, change.record));
        match address {
            Some(address) if sightings.iter().any(|seen| seen.url.as_ref() == Some(&address)) => {}
            Some(address) => looks.extend(records::navigate(&address, tools).into_iter().chain([read.clone()])),
            None => {
                let is_new = !unlinked.iter().any(|known: &&Change| known.row == example.row);
                if is_new {
                    unlinked.push(example);
                }
                unlinked.push(change);
            }
        }
    }
    looks.extend(search_for_links(&unlinked, places, tools));
    looks
}

/// Whether this is the record's own form, or the page that says what goes with it.
fn shows(seen: &Context, change: &Change) -> bool {
    let has_field = |label: &String| seen.inputs.iter().any(|input| input.has_label(label));
    let says_enough =
        if change.labels().next().is_none() { !seen.also.is_empty() } else { change.labels().all(has_field) };
    says_enough
        && matches!(seen.record.as_slice(), [only] if only.is_named(change.record))
        && seen.url.as_deref().is_some_and(|page| change.may_be_made_at(page))
}

/// A list that was read as a table, or as text, gave no addresses.
fn search_for_links(changes: &[&Change], places: &Places, tools: &Catalogue) -> Vec<Call> {
    let (mut looks, mut open_list) = (Vec::new(), None);
    for change in changes.iter().filter(|change| !places.has_link(change)) {
        let Some(list) = places.lists(change).first() else { continue };
        if open_list.replace(list) != Some(list) {
            looks.extend(records::navigate(list, tools));
        }
        looks.extend(records::find(change.record, tools));
    }
    looks
}
