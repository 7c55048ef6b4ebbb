//! What differs between two revisions, and which differences allow more.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Catalogue;
use crate::contract::{Contract, IndexedGrant, Source};
use crate::plan::{Ledger, Plan, Step};
use crate::text::visible;
use crate::wording::{Phrase, Phrasebook, Words, step_name, step_words};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub kind: ChangeKind,
    /// What changed, such as "Step 2: may".
    pub subject: String,
    pub before: String,
    pub after: String,
    /// The new revision may allow something that the old one did not. When unsure, this is set.
    pub widened: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
}

/// Steps are matched by id, and grants by step and tool.
pub fn diff(old: &Plan, new: &Plan, tools: &Catalogue, book: &Phrasebook) -> Vec<Change> {
    let (old, new) = (Contract::of(Arc::new(old.clone())), Contract::of(Arc::new(new.clone())));
    let predecessors = new.predecessors(&old);
    // Only a sandbox holds a command to its paths, so a plan that has any was written for one.
    let names_paths = old.grants.iter().chain(&new.grants).any(|indexed| indexed.grant.changes.is_some());
    let words = Words::new(book, tools).confining(names_paths);
    let mut differ = Differ { words, old: &old, new: &new, predecessors, changes: Vec::new() };
    differ.plan();
    differ.changes
}

struct Differ<'a> {
    words: Words<'a>,
    old: &'a Contract,
    new: &'a Contract,
    predecessors: Vec<Option<usize>>,
    changes: Vec<Change>,
}

impl Differ<'_> {
    fn plan(&mut self) {
        let (old, new) = (self.old, self.new);
        let (before, after) = (&*old.plan, &*new.plan);
        self.text(self.name(Phrase::DiffTitle), &before.title, &after.title, false);
        self.text(self.name(Phrase::DiffGoal), &before.goal, &after.goal, false);
        let frees_a_path =
            old.excluded.iter().any(|excluded| !new.excluded.iter().any(|kept| kept.name == excluded.name));
        self.list(Phrase::DiffOutOfScope, &before.out_of_scope, &after.out_of_scope, frees_a_path);
        self.places();
        self.grants(self.name(Phrase::DiffGrant), Some(None), Some(None));
        for (at, step) in after.steps.iter().enumerate() {
            self.step(step, old.order.position(&step.id), Some(at));
        }
        for (at, step) in before.steps.iter().enumerate().filter(|(_, step)| new.order.position(&step.id).is_none()) {
            self.step(step, Some(at), None);
        }
        let shared = |plan: &Plan, other: &Contract| {
            let ids = plan.steps.iter().map(|step| step.id.as_str()).filter(|id| other.order.position(id).is_some());
            self.numbers(ids)
        };
        let (earlier, later) = (shared(before, new), shared(after, old));
        self.text(self.name(Phrase::DiffOrder), &earlier, &later, false);
        self.memory(before, after);
        let schedule = |plan: &Plan| {
            plan.schedule.iter().flat_map(|found| self.words.schedule(found)).collect::<Vec<_>>().join(". ")
        };
        let (earlier, later) = (schedule(before), schedule(after));
        // Even dropping a schedule allows something new: running now.
        self.text(self.name(Phrase::DiffSchedule), &earlier, &later, true);
        self.list(Phrase::DiffRisk, &before.risks, &after.risks, false);
        let questions = |plan: &Plan| {
            let whole = |question: &crate::plan::Question| {
                let parts = [&question.text].into_iter().chain(&question.options).chain(&question.recommended);
                parts.cloned().collect::<Vec<_>>().join(" / ")
            };
            plan.questions.iter().map(whole).collect::<Vec<_>>()
        };
        self.list(Phrase::DiffQuestion, &questions(before), &questions(after), false);
        self.text(self.name(Phrase::DiffContext), &before.context, &after.context, false);
    }

    /// A ledger refuses an action a second time, so one that binds fewer calls allows more.
    fn memory(&mut self, before: &Plan, after: &Plan) {
        let binds_as_much = |old: &Ledger| {
            after.memory.ledger.as_ref().is_some_and(|new| {
                old.steps.is_empty() == new.steps.is_empty() && old.steps.iter().all(|id| new.steps.contains(id))
            })
        };
        let looser = !before.memory.ledger.as_ref().is_none_or(binds_as_much);
        let [old_ledger, ledger] = [before, after].map(|plan| self.words.ledger(plan));
        let [old_notes, notes] = [before, after].map(|plan| self.words.notes(plan));
        let [old_carried, carried] = [before, after].map(|plan| self.words.carried(plan));
        self.list(Phrase::DiffMemory, &old_ledger, &ledger, looser);
        self.list(Phrase::DiffMemory, &old_notes, &notes, false);
        self.list(Phrase::DiffMemory, &old_carried, &carried, carried.iter().any(|line| !old_carried.contains(line)));
    }

    fn places(&mut self) {
        let (old, new) = (self.old, self.new);
        let (before, after) = (old.places(), new.places());
        let new_sites = new
            .sites
            .iter()
            .filter(|site| !old.sites.iter().any(|earlier| earlier.covers(site)))
            .map(ToString::to_string);
        let new_prefixes = new.prefixes.iter().filter(|prefix| !old.reaches(prefix.url())).map(ToString::to_string);
        let wider: Vec<_> = new_sites.chain(new_prefixes).collect();
        for place in before.iter().filter(|place| !after.contains(place)) {
            self.text(self.name(Phrase::DiffSite), place, "", false);
        }
        for place in after.iter().filter(|place| !before.contains(place)) {
            self.text(self.name(Phrase::DiffSite), "", place, wider.contains(place));
        }
    }

    fn step(&mut self, step: &Step, old_at: Option<usize>, new_at: Option<usize>) {
        let (old, new, absent) = (self.old, self.new, Step::default());
        let before = old_at.and_then(|at| old.plan.steps.get(at)).unwrap_or(&absent);
        let after = new_at.and_then(|at| new.plan.steps.get(at)).unwrap_or(&absent);
        let id = match (new_at, old_at) {
            // Another step now has the number that it had.
            (None, Some(at)) if at < new.plan.steps.len() => step_words(step),
            _ => step_name(new_at.or(old_at).unwrap_or_default(), step),
        };
        let parts = [
            Phrase::DiffDetails,
            Phrase::DiffTools,
            Phrase::DiffDoneWhen,
            Phrase::DiffCheck,
            Phrase::DiffAfter,
            Phrase::DiffMay,
        ];
        let [details, tools, done_when, check, order, may] =
            parts.map(|part| self.words.say(Phrase::DiffStepPart, &[&id, &self.name(part)]));
        self.text(self.words.say(Phrase::DiffStep, &[&id]), &before.action, &after.action, false);
        self.text(details, &before.details, &after.details, false);
        self.text(tools, &before.tools.join(", "), &after.tools.join(", "), false);
        self.text(done_when, &before.done_when, &after.done_when, false);
        let [earlier, later] =
            [before, after].map(|step| step.check.as_ref().map(|check| self.words.check(check)).unwrap_or_default());
        // A check holds later steps back, and a check command is also a grant.
        let grants_a_command = matches!(after.check, Some(crate::plan::Check::Command(_)));
        if before.check != after.check {
            self.push(check, &earlier, &later, before.check.is_some() || grants_a_command);
        }
        if let (Some(old_at), Some(new_at)) = (old_at, new_at) {
            let waits = |contract: &Contract, at| {
                contract.order.after(at).iter().map(|step| contract.step_id(*step).to_owned()).collect::<Vec<_>>()
            };
            let (earlier, later) = (waits(old, old_at), waits(new, new_at));
            let released = |id: &String| {
                !later.contains(id)
                    && new
                        .order
                        .position(id)
                        .is_none_or(|first| new.order.downstream_of(first).get(new_at) != Some(&true))
            };
            if earlier != later {
                let [before, after] = [&earlier, &later].map(|ids| self.numbers(ids.iter().map(String::as_str)));
                self.push(order, &before, &after, earlier.iter().any(released));
            }
        }
        self.grants(may, old_at.map(Some), new_at.map(Some));
        if let Some(at) = new_at {
            self.call_order(&id, at);
        }
    }

    /// Steps by their numbers on the new card. One that is gone has no number there, and goes by its words.
    fn numbers<'i>(&self, ids: impl Iterator<Item = &'i str>) -> String {
        let name = |id: &str| match self.new.order.position(id) {
            Some(at) => Some((at + 1).to_string()),
            None => Some(step_words(self.old.plan.steps.get(self.old.order.position(id)?)?)),
        };
        ids.filter_map(name).collect::<Vec<_>>().join(", ")
    }

    /// Exact calls are made in the order written, so moving one is a change.
    fn call_order(&mut self, id: &str, step: usize) {
        let exact = self.new.grants_of(Some(step)).filter(|(_, indexed)| matches!(indexed.source, Source::Exact(_)));
        let mut kept: Vec<usize> = exact.filter_map(|(at, _)| *self.predecessors.get(at)?).collect();
        let listed = |kept: &[usize]| {
            let grants = kept.iter().filter_map(|at| self.old.grants.get(*at));
            grants.map(|indexed| self.describe(indexed)).collect::<Vec<_>>().join("\n")
        };
        let after = listed(&kept);
        kept.sort_unstable();
        let before = listed(&kept);
        self.text(
            self.words.say(Phrase::DiffStepPart, &[&id, &self.name(Phrase::DiffCallOrder)]),
            &before,
            &after,
            false,
        );
    }

    /// The outer `None` is a step that this revision lacks; the inner one is the whole run.
    fn grants(&mut self, subject: String, old_holder: Option<Option<usize>>, new_holder: Option<Option<usize>>) {
        let (old, new) = (self.old, self.new);
        let listed = |(_, indexed): &(usize, &IndexedGrant)| !matches!(indexed.source, Source::Check(_));
        for (at, indexed) in old_holder.into_iter().flat_map(|holder| old.grants_of(holder)).filter(listed) {
            if !self.predecessors.contains(&Some(at)) {
                self.text(subject.clone(), &self.describe(indexed), "", false);
            }
        }
        for (at, indexed) in new_holder.into_iter().flat_map(|holder| new.grants_of(holder)).filter(listed) {
            let earlier = self.predecessors.get(at).copied().flatten().and_then(|at| old.grants.get(at));
            if earlier.is_some_and(|earlier| earlier.grant == indexed.grant) {
                continue;
            }
            let is_free = |name: &str| self.words.tools.get(&indexed.grant.tool).is_some_and(|tool| tool.is_free(name));
            let widened = !earlier.is_some_and(|earlier| earlier.grant.covers(&indexed.grant, is_free));
            let before = earlier.map(|earlier| self.describe(earlier)).unwrap_or_default();
            self.push(subject.clone(), &before, &self.describe(indexed), widened);
        }
    }

    fn describe(&self, indexed: &IndexedGrant) -> String {
        [vec![self.words.grant(indexed)], self.words.content(&indexed.grant)].concat().join("\n")
    }

    fn list(&mut self, subject: Phrase, before: &[String], after: &[String], widened: bool) {
        before
            .iter()
            .filter(|item| !after.contains(item))
            .for_each(|item| self.text(self.name(subject), item, "", widened));
        after
            .iter()
            .filter(|item| !before.contains(item))
            .for_each(|item| self.text(self.name(subject), "", item, widened));
    }

    fn text(&mut self, subject: String, before: &str, after: &str, widened: bool) {
        if before != after {
            self.push(subject, before, after, widened);
        }
    }

    fn push(&mut self, subject: String, before: &str, after: &str, widened: bool) {
        let kind = match (before, after) {
            ("", _) => ChangeKind::Added,
            (_, "") => ChangeKind::Removed,
            _ => ChangeKind::Changed,
        };
        self.changes.push(Change { kind, subject, before: visible(before), after: visible(after), widened });
    }

    fn name(&self, phrase: Phrase) -> String {
        self.words.say(phrase, &[])
    }
}
