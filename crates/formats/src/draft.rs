//! A plan as another format gave it, and the work of making it a valid one.

use std::collections::{BTreeMap, BTreeSet};

use countersign_core::plan::{Plan, Step};
use countersign_core::text::shorten;

use crate::ImportError;
use crate::import::Source;
use crate::markdown::label::unit_named;
use crate::markdown::outline::Tick;
use crate::markdown::vocabulary::says_nothing;
use crate::places::Places;

#[derive(Default)]
pub(crate) struct PlanDraft {
    /// All but the steps.
    pub(crate) plan: Plan,
    pub(crate) steps: Vec<DraftStep>,
    pub(crate) notes: Vec<String>,
    pub(crate) places: Places,
    /// The status that the file claims, and its line.
    pub(crate) status: Option<(u32, String)>,
}

#[derive(Default)]
pub(crate) struct DraftStep {
    pub(crate) step: Step,
    pub(crate) line: u32,
    pub(crate) tick: Option<Tick>,
    /// What it depends on, in the file's words. These stay in its details too.
    pub(crate) depends_on: Vec<String>,
}

/// Adds a paragraph.
pub(crate) fn append(text: &mut String, paragraph: &str) {
    if !paragraph.is_empty() {
        text.extend([if text.is_empty() { "" } else { "\n\n" }, paragraph]);
    }
}

pub(crate) fn within_step_limit(count: usize) -> Result<(), ImportError> {
    if count > Plan::MAX_STEPS {
        return Err(ImportError::new(format!(
            "a plan has at most 500 steps, found {count}; split it into smaller plans"
        )));
    }
    Ok(())
}

impl PlanDraft {
    pub(crate) fn finish(mut self) -> Result<Source, ImportError> {
        self.make_ids_unique();
        self.order();
        self.name();
        let ticks: Vec<_> = self.steps.iter().filter_map(|step| step.tick).collect();
        let done = ticks.iter().filter(|tick| **tick == Tick::Done).count();
        if done > 0 {
            self.notes.push(format!(
                "The file ticks {done} of {} steps. A tick is a claim, so every step starts undone.",
                self.steps.len()
            ));
        }
        if let Some((_, status)) = &self.status {
            self.notes.push(format!("The file's status, {:?}, is a claim and approves nothing.", shorten(status, 60)));
        }
        for (at, draft) in self.steps.into_iter().enumerate() {
            self.places.insert(format!("steps[{at}]"), draft.line);
            self.plan.steps.push(draft.step);
        }
        if self.plan.problems().iter().any(|problem| problem.place.ends_with(".after")) {
            self.plan.steps.iter_mut().for_each(|step| step.after = None);
            self.notes.push("The file's dependencies form a circle, so the steps run in the order written.".to_owned());
        }
        let problems = self.plan.problems();
        if !problems.is_empty() {
            return Err(self.places.error(&problems));
        }
        if self.plan.to_json().len() >= Plan::MAX_BYTES {
            return Err(ImportError::new(
                "as a plan this is larger than the limit of 1 MiB; split it into smaller plans",
            ));
        }
        self.notes.push("This format names no limits, so the plan can change nothing until it is scoped.".to_owned());
        Ok(Source { plan: self.plan, notes: self.notes, places: self.places, status: self.status, ticks })
    }

    fn make_ids_unique(&mut self) {
        let written = self.steps.iter().map(|draft| draft.step.id.clone()).collect::<BTreeSet<_>>();
        let mut given = BTreeSet::new();
        let mut renamed = Vec::new();
        for (position, draft) in (1_usize..).zip(&mut self.steps) {
            let own = draft.step.id.clone();
            if own.trim().is_empty() || given.contains(&own) {
                let stem = if own.trim().is_empty() { position.to_string() } else { own.clone() };
                let names = [stem.clone()].into_iter().chain((2..).map(|copy| format!("{stem}-{copy}")));
                draft.step.id =
                    names.into_iter().find(|id| !written.contains(id) && !given.contains(id)).unwrap_or(stem);
                if !own.trim().is_empty() {
                    renamed.push(draft.step.id.clone());
                }
            }
            given.insert(draft.step.id.clone());
        }
        if !renamed.is_empty() {
            self.notes.push(format!("Repeated step ids were made unique: {}.", shorten(&renamed.join(", "), 200)));
        }
    }

    fn order(&mut self) {
        let mut ids = BTreeMap::new();
        for draft in &self.steps {
            ids.insert(draft.step.id.to_lowercase(), draft.step.id.clone());
        }
        for draft in self.steps.iter_mut().filter(|draft| !draft.depends_on.is_empty()) {
            let named: Option<Vec<_>> = draft.depends_on.iter().map(|text| dependencies(text, &ids)).collect();
            let named = named.map(|named| named.into_iter().flatten().cloned().collect::<BTreeSet<_>>());
            draft.step.after =
                named.filter(|named| !named.contains(&draft.step.id)).map(|named| named.into_iter().collect());
            if draft.step.after.is_none() {
                let id = shorten(&draft.step.id, 40);
                self.notes
                    .push(format!("What step {id} depends on is not a list of steps, so it follows the step before."));
            }
        }
    }

    fn name(&mut self) {
        if !self.plan.title.trim().is_empty() {
            return;
        }
        let first_action = self.steps.first().map(|draft| draft.step.action.as_str()).unwrap_or_default();
        let (text, origin) = if self.plan.goal.trim().is_empty() {
            (first_action, "first step")
        } else {
            (self.plan.goal.as_str(), "goal")
        };
        let line = text.trim().lines().next().unwrap_or_default();
        let mut title: String = line.chars().take(100).collect();
        if title.len() < line.len() {
            title.push('…');
        }
        self.plan.title = title;
        self.notes.push(format!("There is no title, so one was taken from the {origin}."));
    }
}

/// The steps that "Blocks 1 and 3 (for the schema)" names. With any word that is not understood, there is no answer.
fn dependencies<'a>(text: &str, ids: &'a BTreeMap<String, String>) -> Option<Vec<&'a String>> {
    if let Some(id) = ids.get(&text.to_lowercase()) {
        return Some(vec![id]);
    }
    if says_nothing(text) {
        return Some(Vec::new());
    }
    let outside_brackets = text.split('(').map(|part| part.split_once(')').map_or(part, |(_, after)| after));
    let words = outside_brackets.flat_map(|part| part.split([' ', ',', ';', '+', '&']));
    let mut named = Vec::new();
    for word in words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()) {
        let is_filler = ["", "and", "et", "y", "e", "und"].contains(&word.as_str())
            || unit_named(word.trim_end_matches('s')).is_some();
        match ids.get(&word) {
            Some(id) => named.push(id),
            None if is_filler => {}
            None => return None,
        }
    }
    (!named.is_empty()).then_some(named)
}
