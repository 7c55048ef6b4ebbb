//! A plan as a form, and the form back as a plan.

use countersign_core::plan::{Grant, Plan, Step};
use countersign_core::review::{Card, GrantLine};
use countersign_core::{Catalogue, Time};
use countersign_messages::{Outline, OutlineGrant, OutlineStep};

use crate::Result;
use crate::bridge::phrasebook;

pub(crate) fn of(plan: &Plan, tools: &Catalogue, now: Time) -> Outline {
    let card = Card::of(plan, tools, &phrasebook(tools), now);
    let steps = plan.steps.iter().zip(card.steps).enumerate().map(|(key, (step, shown))| OutlineStep {
        key,
        action: step.action.clone(),
        done_when: step.done_when.clone(),
        grants: grant_forms(shown.grants, step.calls.len(), &step.allow),
    });
    Outline {
        revision: card.revision,
        title: plan.title.clone(),
        goal: plan.goal.clone(),
        grants: grant_forms(card.grants, 0, &plan.allow),
        steps: steps.collect(),
        schedule: card.schedule,
        keep_schedule: true,
    }
}

/// A card lists a step's exact calls, then its grants.
fn grant_forms(lines: Vec<GrantLine>, exact_calls: usize, grants: &[Grant]) -> Vec<OutlineGrant> {
    let counts = grants.iter().map(|grant| Some(grant.max_calls.map(|most| most.to_string()).unwrap_or_default()));
    let counts = std::iter::repeat_n(None, exact_calls).chain(counts);
    lines.into_iter().zip(counts).map(|(line, count)| OutlineGrant { text: line.text, keep: true, count }).collect()
}

/// `base` is the revision that the outline was made from.
pub(crate) fn apply(outline: &Outline, base: &Plan) -> Result<Plan> {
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
    Ok(Plan {
        title: outline.title.clone(),
        goal: outline.goal.clone(),
        allow: kept_grants(&base.allow, &outline.grants)?,
        steps: outline.steps.iter().map(step).collect::<Result<_>>()?,
        schedule: base.schedule.clone().filter(|_| outline.keep_schedule),
        ..base.clone()
    })
}

fn kept_grants(grants: &[Grant], forms: &[OutlineGrant]) -> Result<Vec<Grant>> {
    let counted = |(grant, form): (&Grant, &OutlineGrant)| {
        let typed = form.count.as_deref().map(str::trim).filter(|typed| !typed.is_empty());
        let count = |typed: &str| {
            let most = typed.parse().ok().filter(|most| *most > 0);
            most.ok_or_else(|| {
                format!("A count must be a whole number from 1, found {typed:?}. To allow none, untick the grant.")
            })
        };
        Ok(Grant { max_calls: typed.map(count).transpose()?, ..grant.clone() })
    };
    grants.iter().zip(forms).filter(|(_, form)| form.keep).map(counted).collect()
}
