//! A plan as a form, and the form back as a plan.

use countersign_core::plan::{Amount, Grant, Ledger, Limit, Memory, Plan, Rule, Site, Step, UrlPrefix};
use countersign_core::review::{Card, GrantLine, Phrasebook};
use countersign_core::{Catalogue, Time, json};
use countersign_messages::{LimitKind, Outline, OutlineGrant, OutlineLimit, OutlineStep, ScheduleForm};

use crate::Result;

/// `zone` is the person's time zone.
pub fn of(plan: &Plan, tools: &Catalogue, book: &Phrasebook, zone: &str, now: Time) -> Outline {
    let card = Card::of(plan, tools, book, now);
    let steps = plan.steps.iter().zip(card.steps).enumerate().map(|(key, (step, shown))| OutlineStep {
        key,
        action: step.action.clone(),
        done_when: step.done_when.clone(),
        grants: grant_forms(shown.grants, step.calls.len(), &step.allow),
    });
    let ledger = plan.memory.ledger.as_ref();
    Outline {
        revision: card.revision,
        title: plan.title.clone(),
        goal: plan.goal.clone(),
        grants: grant_forms(card.grants, 0, &plan.allow),
        steps: steps.collect(),
        sites: plan.sites.iter().map(Site::to_string).collect(),
        scratchpad: plan.memory.scratchpad.clone(),
        ledger_action: ledger.map(|ledger| ledger.action.clone()).unwrap_or_default(),
        ledger_expected: typed(ledger.and_then(|ledger| ledger.expected)),
        schedule: ScheduleForm::of(plan.schedule.as_ref(), zone),
    }
}

/// A card lists a step's exact calls, then its grants. Like an exact call, a row of the table has no count to change.
fn grant_forms(lines: Vec<GrantLine>, exact_calls: usize, grants: &[Grant]) -> Vec<OutlineGrant> {
    let written = grants.iter().map(|grant| (grant.row.is_none().then(|| typed(grant.max_calls)), limit_forms(grant)));
    let parts = std::iter::repeat_n((None, Vec::new()), exact_calls).chain(written);
    let form = |(line, (count, limits)): (GrantLine, _)| OutlineGrant { text: line.text, keep: true, count, limits };
    lines.into_iter().zip(parts).map(form).collect()
}

fn limit_forms(grant: &Grant) -> Vec<OutlineLimit> {
    let mut forms = Vec::new();
    for (key, limit) in grant.limits() {
        let mut add = |kind, value| forms.push(OutlineLimit { kind, name: key.name().to_owned(), value });
        match limit.rule() {
            Some(Rule::Site(site)) => add(LimitKind::Place, site.to_string()),
            Some(Rule::UrlPrefix(prefix)) => add(LimitKind::Place, prefix.to_string()),
            Some(Rule::Range(range)) => {
                add(LimitKind::Most, typed(range.max));
                add(LimitKind::Total, typed(range.total));
            }
            _ => {}
        }
    }
    forms
}

/// `base` is the revision that the outline was made from.
pub(crate) fn apply(outline: &Outline, base: &Plan, zone: &str) -> Result<Plan> {
    require_words(outline)?;
    let is_taken = |id: &String| base.steps.iter().any(|step| step.id == *id);
    let mut fresh_ids = (base.steps.len() + 1..).map(|number| number.to_string()).filter(|id| !is_taken(id));
    // Once steps have moved or gone, the list that the person sees is the order.
    let rearranged = !outline.steps.iter().map(|step| step.key).take(base.steps.len()).eq(0..base.steps.len());
    let step = |form: &OutlineStep| {
        let old = base.steps.get(form.key).cloned();
        let old = old.unwrap_or_else(|| Step { id: fresh_ids.next().unwrap_or_default(), ..Step::default() });
        let kept_calls = old.calls.iter().zip(&form.grants).filter(|(_, form)| form.keep);
        Ok(Step {
            action: form.action.clone(),
            done_when: form.done_when.clone(),
            after: old.after.clone().filter(|_| !rearranged),
            calls: kept_calls.map(|(call, _)| call.clone()).collect(),
            allow: kept_grants(&old.allow, form.grants.get(old.calls.len()..).unwrap_or_default())?,
            ..old
        })
    };
    let steps: Vec<_> = outline.steps.iter().map(step).collect::<Result<_>>()?;
    let mut ledger = filled(&outline.ledger_action)
        .map(|action| Ledger { action, ..base.memory.ledger.clone().unwrap_or_default() });
    if let Some(ledger) = &mut ledger {
        ledger.expected = count("The number of items", &outline.ledger_expected)?;
        ledger.steps.retain(|id| steps.iter().any(|step| step.id == *id));
    }
    let plan = Plan {
        title: outline.title.clone(),
        goal: outline.goal.clone(),
        sites: outline
            .sites
            .iter()
            .filter_map(|typed| filled(typed))
            .map(|typed| site(&typed))
            .collect::<Result<_>>()?,
        allow: kept_grants(&base.allow, &outline.grants)?,
        steps,
        memory: Memory {
            scratchpad: outline.scratchpad.iter().filter_map(|fact| filled(fact)).collect(),
            carry: base.memory.carry.clone(),
            ledger,
        },
        schedule: outline.schedule.apply(base.schedule.as_ref(), zone)?,
        ..base.clone()
    };
    let mut grants = plan.allow.iter().chain(plan.steps.iter().flat_map(|step| &step.allow));
    if plan.memory.ledger.is_none() && grants.any(|grant| grant.row.is_some()) {
        return Err("The table of changes needs its ledger. Under Memory, name the action that it records.".to_owned());
    }
    match plan.problems().first() {
        Some(problem) => Err(format!("This cannot be saved. {}", problem.in_words())),
        None => Ok(plan),
    }
}

fn require_words(outline: &Outline) -> Result<()> {
    if outline.title.trim().is_empty() {
        return Err("Give the plan a title.".to_owned());
    }
    if outline.steps.is_empty() {
        return Err("A plan needs a step. Add one, or discard this edit.".to_owned());
    }
    match outline.steps.iter().position(|step| step.action.trim().is_empty()) {
        Some(at) => Err(format!("Say what step {} does, or remove it.", at + 1)),
        None => Ok(()),
    }
}

fn kept_grants(grants: &[Grant], forms: &[OutlineGrant]) -> Result<Vec<Grant>> {
    let edited = |(grant, form): (&Grant, &OutlineGrant)| {
        let max_calls = match &form.count {
            Some(typed) => count("A count", typed).map_err(|why| why + " To allow none, untick the grant.")?,
            None => grant.max_calls,
        };
        let (mut grant, mut values) = (Grant { max_calls, ..grant.clone() }, form.limits.iter());
        let mut next = || values.next().map(|limit| limit.value.trim()).ok_or("A limit is missing from the form.");
        for (_, limit) in grant.limits_mut() {
            match limit {
                Limit::Rule { rule: rule @ (Rule::Site(_) | Rule::UrlPrefix(_)), .. } => *rule = place(next()?, rule)?,
                Limit::Rule { rule: Rule::Range(range), .. } => {
                    (range.max, range.total) = (amount(next()?)?, amount(next()?)?)
                }
                _ => {}
            }
        }
        Ok(grant)
    };
    grants.iter().zip(forms).filter(|(_, form)| form.keep).map(edited).collect()
}

/// A site as the person typed it. An address that they pasted whole stands for its site.
pub fn site(typed: &str) -> Result<Site> {
    let typed = typed.trim();
    Site::try_from(typed.to_owned()).or_else(|why| Site::of(typed).ok_or_else(|| format!("That is not a site: {why}.")))
}

/// An address with a path narrows the limit to what is under it.
fn place(typed: &str, before: &Rule) -> Result<Rule> {
    if matches!(before, Rule::UrlPrefix(prefix) if prefix.to_string() == typed) {
        return Ok(before.clone());
    }
    let whole = if typed.contains("://") { typed.to_owned() } else { format!("https://{typed}") };
    Site::try_from(typed.to_owned()).map(Rule::Site).or_else(|why| {
        UrlPrefix::try_from(whole).map(Rule::UrlPrefix).map_err(|_| format!("That is not a site or an address: {why}."))
    })
}

fn amount(typed: &str) -> Result<Option<Amount>> {
    let read = |typed: String| json::parse(&typed).ok().and_then(|number| Amount::from_json(&number));
    let why = || format!("An amount must be a number such as 49.90, found {typed:?}.");
    filled(typed).map(|typed| read(typed).ok_or_else(why)).transpose()
}

/// `None` when it is left blank.
fn count(what: &str, typed: &str) -> Result<Option<u32>> {
    let why = || format!("{what} must be a whole number from 1, found {:?}.", typed.trim());
    filled(typed).map(|typed| typed.parse().ok().filter(|most| *most > 0).ok_or_else(why)).transpose()
}

fn filled(typed: &str) -> Option<String> {
    Some(typed.trim().to_owned()).filter(|text| !text.is_empty())
}

fn typed(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
