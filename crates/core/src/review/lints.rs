//! Advice on a plan that is valid but likely to disappoint.

use countersign_scope::{check_glob, check_words};
use serde_json::Value;

use super::card::{Note, NoteKind};
use super::phrases::Phrase;
use super::words::{Words, quote, step_name};
use crate::gate::Contract;
use crate::plan::{Grant, Plan, Rule, Step, Subject};
use crate::text::visible_line;
use crate::{Catalogue, Problem, Tool};

/// Beyond this many steps, a small model loses its way.
const STEPS_FOR_A_SMALL_MODEL: usize = 12;
/// From this many calls on one named control, the work is per item.
const REPEATED_CALLS: u32 = 5;

/// A "done when" made only of these words names nothing that can be seen.
const VAGUE_WORDS: &str = "a all and are as be been being complete completed correct correctly done everything expected fine \
    finished good has have implemented is it look looks ok okay properly ready step success successful successfully task \
    tbd the this todo well when work working works";
const LATER: [&str; 14] = [
    "tomorrow",
    "tonight",
    "hourly",
    "daily",
    "nightly",
    "weekly",
    "monthly",
    "every hour",
    "every day",
    "every morning",
    "every evening",
    "every weekday",
    "next week",
    "each day",
];
const UNITS: &str = "minute minutes hour hours day days week weeks month months monday tuesday wednesday thursday friday saturday sunday";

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

fn lower_words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '\'' && c != '’').filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn is_vague(done_when: &str) -> bool {
    !done_when.is_empty() && lower_words(done_when).iter().all(|word| is_among(word, VAGUE_WORDS))
}

fn repeats(step: &Step) -> bool {
    let said = lower_words(&step.action);
    let many = |grant: &Grant| grant.max_calls.is_some_and(|most| most >= REPEATED_CALLS);
    let per_item = said
        .windows(2)
        .any(|pair| matches!(pair, [first, next] if (first == "each" || first == "every") && !is_among(next, UNITS)));
    step.allow.iter().any(|grant| (many(grant) && grant.names_control()) || (per_item && grant.max_calls != Some(1)))
}

/// The words in an English request that put the work later, such as "every Monday" or "in 20 minutes".
fn time_in(request: &str) -> Option<String> {
    let words = lower_words(request);
    let phrases = (1..=3).flat_map(|length| words.windows(length));
    let later = |phrase: &&[String]| match phrase {
        [first, unit] if matches!(first.as_str(), "every" | "next") && is_among(unit, UNITS) => true,
        [first, number, unit] => {
            matches!(first.as_str(), "in" | "every") && number.parse::<u32>().is_ok() && is_among(unit, UNITS)
        }
        _ => LATER.contains(&phrase.join(" ").as_str()),
    };
    phrases.into_iter().find(later).map(|phrase| phrase.join(" "))
}

impl Plan {
    /// Grants that no call can satisfy. They are harmless, but the run would stop at them.
    pub fn dead_limits(&self, tools: &Catalogue) -> Vec<Problem> {
        let contract = Contract::of(self.clone().into());
        let has_sites = !contract.places().is_empty();
        let mut problems = Vec::new();
        for (place, grant) in self.placed_grants() {
            let mut report = |message: String| problems.push(Problem::new(&place, message));
            for (key, limit) in grant.limits() {
                let name = key.name();
                let objection = match limit.rule() {
                    Some(Rule::Path(glob)) => check_glob(glob).err().map(|objection| objection.to_string()),
                    Some(Rule::Command(start)) => check_words(start).err().map(|objection| objection.to_string()),
                    Some(Rule::OneOf(values)) if values.is_empty() => Some("one_of lists nothing".to_owned()),
                    Some(Rule::Range(range)) if range.max.is_some_and(|max| max < range.min.unwrap_or_default()) => {
                        Some("max is below min, which is 0 when left out".to_owned())
                    }
                    Some(Rule::Range(range))
                        if range.total.is_some_and(|total| total < range.min.unwrap_or_default()) =>
                    {
                        Some("total is below min, which is 0 when left out".to_owned())
                    }
                    _ => None,
                };
                objection
                    .into_iter()
                    .for_each(|objection| report(format!("the limit on {name} can never hold: {objection}")));
            }
            let named = grant.changes.iter().flatten().map(|path| path.trim_end_matches(['*', '/']));
            for path in named.filter(|path| contract.excluded.iter().any(|excluded| excluded.covers(path))) {
                report(format!("{path:?} is out of scope too, so it can never change"));
            }
            if grant.max_calls == Some(0) {
                report("max_calls is 0, so it allows no call".to_owned());
            }
            if let Some(tool) = tools.get(&grant.tool) {
                misfits(grant, tool, has_sites).into_iter().for_each(report);
            }
        }
        problems
    }
}

fn misfits(grant: &Grant, tool: &Tool, has_sites: bool) -> Vec<String> {
    let declared: Vec<_> = tool.arguments().map(|(name, _)| name.as_str()).collect();
    let unknown = grant.args.keys().filter(|name| !declared.is_empty() && !declared.contains(&name.as_str()));
    let mut found: Vec<_> =
        unknown.map(|name| format!("{} has no argument {name:?}; it has {}", tool.name, declared.join(", "))).collect();
    let required =
        tool.parameters.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    let unnamed = required.filter(|name| !tool.is_free(name) && !grant.args.contains_key(*name));
    found.extend(unnamed.map(|name| format!("{} needs the argument {name:?}, so the grant must limit it", tool.name)));
    if tool.operates_controls() && !has_sites && !grant.context.contains_key(&Subject::Url) {
        found.push(format!("{} acts on a page, but the plan names no site", tool.name));
    }
    found
}
