//! What the ledger asks of a call.

use serde_json::{Value, json};

use super::row_names::Naming;
use super::{Attempt, Permit, Reason, Refusal, Share, Source, Spend};
use crate::observed::PageRecord;
use crate::plan::{Key, Plan, Rule, Subject};
use crate::session::{Run, mask, require_item, require_room};
use crate::{Call, Role, RowStatus, ToolKind, json};

/// A call's grants, each with the row that it is for, and the question to ask if a row is in doubt. Only where the
/// host sees no record does the model name the row.
pub(super) fn shares(attempt: &Attempt, run: &Run, spends: Vec<Spend>, is_asked: bool) -> (Vec<Share>, Option<Reason>) {
    let only = |spend, row| (vec![Share { spend, row }], None);
    let Some(ledger) = &run.contract.plan.memory.ledger else { return only(spends.into_iter().next(), None) };
    let permit_of = |spend: &Spend| run.contract.permits.get(spend.permit);
    let planned = |spend: &Spend| permit_of(spend)?.grant.row.clone();
    if spends.iter().any(|spend| planned(spend).is_some()) {
        return (spends.into_iter().map(|spend| Share { row: planned(&spend), spend: Some(spend) }).collect(), None);
    }
    let mut spend = spends.into_iter().next();
    let permit = spend.as_ref().and_then(permit_of);
    let is_exact = permit.is_some_and(|permit| matches!(permit.source, Source::Exact(_)));
    if attempt.records.is_empty() || is_exact {
        return only(spend, attempt.call.row.as_deref().map(|item| run.rows.stored_name(item)));
    }
    let is_listed = |record: &PageRecord| record.names.iter().any(|name| run.rows.is_unplanned(name));
    let lacks_rows = ledger.expected.is_some_and(|expected| run.rows.iter().len() < expected as usize);
    let is_awaited = lacks_rows && ledger.steps.is_empty() && attempt.is_destructive();
    let for_an_item = permit.is_none_or(|permit| acts_on_an_item(attempt, permit))
        && (permit.is_some_and(|permit| is_per_item(&run.contract.plan, permit))
            || is_awaited
            || attempt.records.iter().any(is_listed));
    if !for_an_item {
        return only(spend, None);
    }
    let naming =
        Naming { attempt, run, permit, action: &name_action(&mask::call(attempt.call), attempt, permit), is_asked };
    let (mut shares, mut doubt) = (Vec::new(), None);
    for record in attempt.records {
        let (row, question) = naming.row_of(record);
        shares.push(Share { spend: spend.take(), row: Some(row) });
        doubt = doubt.or(question);
    }
    (shares, doubt)
}

/// The action that a call takes on its rows, if it may. `None` if it has no row.
pub(super) fn action(attempt: &Attempt, run: &Run, shares: &[Share]) -> Result<Option<String>, Refusal> {
    let items: Vec<_> = shares.iter().filter_map(|share| share.row.as_ref()).collect();
    if items.is_empty() {
        return Ok(None);
    }
    let permit = shares.first().and_then(|share| run.contract.permits.get(share.spend.as_ref()?.permit));
    let as_written = mask::call(attempt.call);
    let action = name_action(&in_one_spelling(as_written.clone(), attempt), attempt, permit);
    // Journals of format 1 name a command's action by its line as it was written.
    let names = [action.clone(), name_action(&as_written, attempt, permit)];
    require_room(run, items.iter().filter(|item| run.rows.get(item).is_none()).count())?;
    for item in items {
        require_item(item)?;
        let why = match run.rows.get(item) {
            Some(row) if row.status == RowStatus::Unknown => "had a call whose outcome is not known",
            Some(_) if names.iter().any(|name| run.rows.has_taken(item, name)) => "has had this action already",
            _ => continue,
        };
        return Err(Refusal::new(Reason::RowActed, format!("The row {item:?} {why}. Go on to the next item.")));
    }
    Ok(Some(action))
}

fn in_one_spelling(mut call: Call, attempt: &Attempt) -> Call {
    for (_, line) in call.args.iter_mut().filter(|(name, _)| attempt.is_line(Key::Argument(name))) {
        let commands = line.as_str().map(mask::command_names).unwrap_or_default();
        if !commands.is_empty() {
            *line = commands.join("; ").into();
        }
    }
    call
}

fn name_action(call: &Call, attempt: &Attempt, permit: Option<&Permit>) -> String {
    // What cannot be undone is the same action whatever it is given.
    let targets = call.args.iter().filter(|_| !attempt.is_destructive());
    let targets = targets.filter(|(name, value)| !value.is_null() && !attempt.tool.is_free(name));
    // For one record, "Send" and "Send now" are one action.
    let control: Value = match permit.and_then(|permit| permit.grant.context.get(&Subject::Control)?.rule()) {
        Some(Rule::StartsWith(words)) if !attempt.records.is_empty() => words.as_str().into(),
        _ => call.context.control.clone().into(),
    };
    let action = json!([call.tool, control, targets.collect::<Vec<_>>()]);
    json::digest(&json::canonical(&action)).chars().take(16).collect()
}

pub(super) fn require_named(attempt: &Attempt, run: &Run, share: &Share) -> Result<(), Refusal> {
    let permit = share.spend.as_ref().and_then(|spend| run.contract.permits.get(spend.permit));
    let (Some(ledger), Some(permit), None) = (&run.contract.plan.memory.ledger, permit, &share.row) else {
        return Ok(());
    };
    let in_use = !ledger.steps.is_empty() || run.rows.iter().len() > 0;
    if in_use && acts_on_an_item(attempt, permit) && is_per_item(&run.contract.plan, permit) {
        let message = "This call is made for each item, so it must name its item's row in the ledger. Make it again.";
        return Err(Refusal::new(Reason::RowNeeded, message));
    }
    Ok(())
}

/// Moving about and filling in ordinary fields belong to no item.
fn acts_on_an_item(attempt: &Attempt, permit: &Permit) -> bool {
    match attempt.tool.kind() {
        _ if attempt.is_destructive() => true,
        Some(ToolKind::Press | ToolKind::Transfer) => permit.grant.names_control() && attempt.web_link().is_none(),
        Some(ToolKind::Navigate | ToolKind::Fill | ToolKind::Point) => false,
        None => attempt.page().is_none() && attempt.tool.argument_with(Role::Url).is_none(),
    }
}

/// Whether this grant is for the ledger's work.
pub(crate) fn is_per_item(plan: &Plan, permit: &Permit) -> bool {
    let Some(ledger) = &plan.memory.ledger else { return false };
    let in_its_step =
        || permit.step.and_then(|at| plan.steps.get(at)).is_some_and(|step| ledger.steps.contains(&step.id));
    matches!(permit.source, Source::Written(_))
        && permit.grant.max_calls != Some(1)
        && !permit.grant.is_for_files()
        && (ledger.steps.is_empty() || in_its_step())
}
