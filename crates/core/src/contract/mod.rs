//! A plan, indexed for deciding calls.

mod charges;
mod granted_tools;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use url::Url;

pub(crate) use self::charges::{Charge, GrantUsage, Share};
pub use self::granted_tools::GrantedTools;
use crate::plan::{Check, ExcludedPath, Grant, Order, Plan, Rule, Site, UrlPrefix};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contract {
    pub(crate) plan: Arc<Plan>,
    pub(crate) order: Order,
    /// Every grant: the plan's own, then each step's. Counts are kept by position here.
    pub(crate) grants: Vec<IndexedGrant>,
    by_step: Vec<Range<usize>>,
    /// The steps that each check command is evidence for.
    checked_by: BTreeMap<String, Vec<usize>>,
    pub(crate) sites: BTreeSet<Site>,
    pub(crate) prefixes: BTreeSet<UrlPrefix>,
    pub(crate) excluded: Vec<ExcludedPath>,
    pub(crate) tools: GrantedTools,
}

/// A grant, and where in the plan it comes from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct IndexedGrant {
    pub(crate) grant: Grant,
    pub(crate) step: Option<usize>,
    pub(crate) source: Source,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    /// At this position in an `allow` list.
    Written(usize),
    /// At this position in a `calls` list.
    Exact(usize),
    /// Exactly this command, with any shell tool. The grant itself names no tool.
    Check(String),
}

/// The line whose success is evidence for a check. A pipe alone would hide the failure of its first command.
pub(crate) fn strict_check(command: &str) -> String {
    let command = command.trim();
    if countersign_scope::has_pipe(command) { format!("set -o pipefail; {command}") } else { command.to_owned() }
}

impl Contract {
    pub(crate) fn of(plan: Arc<Plan>) -> Self {
        let written = |grants: &[Grant], step| -> Vec<IndexedGrant> {
            let indexed =
                |(at, grant): (usize, &Grant)| IndexedGrant { grant: grant.clone(), step, source: Source::Written(at) };
            grants.iter().enumerate().map(indexed).collect()
        };
        let mut grants = written(&plan.allow, None);
        let mut by_step = Vec::new();
        let mut checked_by = BTreeMap::<_, Vec<_>>::new();
        for (number, step) in plan.steps.iter().enumerate() {
            let first = grants.len();
            if let Some(Check::Command(command)) = &step.check {
                let source = Source::Check(command.trim().to_owned());
                grants.push(IndexedGrant { grant: Grant::default(), step: Some(number), source });
                checked_by.entry(strict_check(command)).or_default().push(number);
            }
            let exact = step.calls.iter().enumerate();
            grants.extend(exact.map(|(at, call)| IndexedGrant {
                grant: call.grant(),
                step: Some(number),
                source: Source::Exact(at),
            }));
            grants.extend(written(&step.allow, Some(number)));
            by_step.push(first..grants.len());
        }
        let mut sites = BTreeSet::new();
        sites.extend(plan.sites.iter().cloned());
        let mut prefixes = BTreeSet::new();
        for (_, limit) in grants.iter().flat_map(|indexed| indexed.grant.limits()) {
            match limit.rule() {
                Some(Rule::Site(site)) => sites.insert(site.clone()),
                Some(Rule::UrlPrefix(prefix)) => prefixes.insert(prefix.clone()),
                _ => false,
            };
        }
        let (order, excluded) = (Order::of(&plan.steps), ExcludedPath::all_in(&plan));
        let tools = GrantedTools::of(&plan, grants.iter());
        Self { order, plan, grants, by_step, checked_by, sites, prefixes, excluded, tools }
    }

    /// The grants of one step, or with `None` those of the whole run.
    pub(crate) fn grants_of(&self, step: Option<usize>) -> impl Iterator<Item = (usize, &IndexedGrant)> {
        let range = step.map_or(0..self.plan.allow.len(), |step| self.by_step.get(step).cloned().unwrap_or_default());
        range.filter_map(|at| Some((at, self.grants.get(at)?)))
    }

    pub(crate) fn steps_checked_by(&self, command: &str) -> &[usize] {
        self.checked_by.get(command).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn is_check(&self, line: &str) -> bool {
        self.checked_by.contains_key(&strict_check(line))
    }

    /// The ledger rows that grants stand for.
    pub(crate) fn planned_rows(&self) -> Vec<String> {
        let grants = self.grants.iter().filter(|_| self.plan.memory.ledger.is_some());
        grants.filter_map(|indexed| indexed.grant.row.clone()).collect()
    }

    pub(crate) fn step_id(&self, step: usize) -> &str {
        self.plan.steps.get(step).map_or("", |step| &step.id)
    }

    /// Whether an address is within the plan's sites.
    pub(crate) fn reaches(&self, url: &Url) -> bool {
        self.sites.iter().any(|site| site.contains(url)) || self.prefixes.iter().any(|prefix| prefix.contains(url))
    }

    /// The sites, then the prefixes that lie outside them.
    pub(crate) fn places(&self) -> Vec<String> {
        let beyond = self.prefixes.iter().filter(|prefix| !self.sites.iter().any(|site| site.contains(prefix.url())));
        self.sites.iter().map(Site::to_string).chain(beyond.map(UrlPrefix::to_string)).collect()
    }

    /// For each grant here, the one in `earlier` that it continues: the most alike of the same step and tool.
    pub(crate) fn predecessors(&self, earlier: &Self) -> Vec<Option<usize>> {
        let mut found = vec![None; self.grants.len()];
        let mut taken = BTreeSet::new();
        for likeness in [Likeness::Whole, Likeness::Limits, Likeness::Tool] {
            for (indexed, slot) in self.grants.iter().zip(&mut found).filter(|(_, slot)| slot.is_none()) {
                let step = indexed.step.and_then(|step| earlier.order.position(self.step_id(step)));
                let is_in_new_step = indexed.step.is_some() && step.is_none();
                if is_in_new_step {
                    continue;
                }
                let mut free = earlier.grants_of(step).filter(|(at, _)| !taken.contains(at));
                *slot = free.find(|(_, old)| indexed.continues(old, likeness)).map(|(at, _)| at);
                taken.extend(*slot);
            }
        }
        found
    }
}

/// A checkpoint holds only the plan, from which the rest follows.
impl Serialize for Contract {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.plan.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Contract {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Arc::deserialize(deserializer).map(Self::of)
    }
}

/// How much two grants must have in common.
#[derive(Clone, Copy)]
enum Likeness {
    Whole,
    Limits,
    Tool,
}

impl IndexedGrant {
    fn continues(&self, earlier: &Self, likeness: Likeness) -> bool {
        let (old, new) = (&earlier.grant, &self.grant);
        match (&earlier.source, &self.source) {
            // What was spent on one row says nothing of another.
            _ if old.row != new.row || (new.row.is_some() && !old.makes_same_change(new)) => false,
            (Source::Written(_), Source::Written(_)) => match likeness {
                Likeness::Whole => old == new,
                Likeness::Limits => (&old.tool, &old.args, &old.context) == (&new.tool, &new.args, &new.context),
                Likeness::Tool => old.tool == new.tool,
            },
            (Source::Exact(_), Source::Exact(_)) => old == new,
            (Source::Check(old), Source::Check(new)) => old == new,
            _ => false,
        }
    }
}

/// Whether this grant is for the ledger's work.
pub(crate) fn is_per_item(plan: &Plan, indexed: &IndexedGrant) -> bool {
    let Some(ledger) = &plan.memory.ledger else { return false };
    let in_its_step =
        || indexed.step.and_then(|at| plan.steps.get(at)).is_some_and(|step| ledger.steps.contains(&step.id));
    matches!(indexed.source, Source::Written(_))
        && indexed.grant.max_calls != Some(1)
        && !indexed.grant.is_for_files()
        && (ledger.steps.is_empty() || in_its_step())
}
