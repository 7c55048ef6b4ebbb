//! Advice on a plan that is valid but likely to disappoint.

use super::card::{Note, NoteKind};
use super::english::{is_vague, speaks_of_each_item, time_in};
use crate::plan::{Grant, Plan, Step};
use crate::text::visible_line;
use crate::wording::{Phrase, Words, quote, step_name};

/// Beyond this many steps, a small model loses its way.
const STEPS_FOR_A_SMALL_MODEL: usize = 12;
/// From this many calls on one named control, the work is per item.
const REPEATED_CALLS: u32 = 5;

pub(super) fn lints(plan: &Plan, request: &str, words: &Words) -> Vec<Note> {
    let note = |kind, place: String, text| Note { kind, place, text };
    let mut notes = Vec::new();
    for (at, step) in plan.steps.iter().enumerate() {
        let id = step_name(at, step);
        if step.check.is_none() && is_vague(&step.done_when) {
            let text = words.say(Phrase::LintVague, &[&id, &quote(&step.done_when)]);
            notes.push(note(NoteKind::VagueDoneWhen, format!("steps[{at}].done_when"), text));
        }
        if plan.memory.ledger.is_none() && repeats(step) {
            notes.push(note(NoteKind::NoLedger, format!("steps[{at}]"), words.say(Phrase::LintNoLedger, &[&id])));
        }
    }
    if let Some(time) = time_in(request).filter(|_| plan.schedule.is_none()) {
        notes.push(note(NoteKind::NoSchedule, String::new(), words.say(Phrase::LintNoSchedule, &[&quote(&time)])));
    }
    if plan.needs_model() && plan.steps.len() > STEPS_FOR_A_SMALL_MODEL {
        notes.push(note(NoteKind::TooLong, "steps".to_owned(), words.say(Phrase::LintTooLong, &[])));
    }
    let dead = plan.dead_limits(words.tools).into_iter();
    notes.extend(
        dead.map(|problem| note(NoteKind::DeadLimit, problem.place.clone(), visible_line(&problem.to_string()))),
    );
    notes
}

fn repeats(step: &Step) -> bool {
    let many = |grant: &Grant| grant.max_calls.is_some_and(|most| most >= REPEATED_CALLS);
    let per_item = speaks_of_each_item(&step.action);
    step.allow.iter().any(|grant| (many(grant) && grant.names_control()) || (per_item && grant.max_calls != Some(1)))
}
