//! What the ledger asks of a call.

use serde_json::{Value, json};

use super::Attempt;
use super::row_names::Naming;
use crate::contract::{Charge, IndexedGrant, Share, Source, is_per_item};
use crate::observed::PageRecord;
use crate::plan::{Key, Rule, Subject};
use crate::state::{RowStatus, Run, require_item, require_room};
use crate::{Call, Reason, Refusal, Role, ToolKind, json, mask};

/// A call's grants, each with the row that it is for, and the question to ask if a row is in doubt. Only where the
/// host sees no record does the model name the row.
pub(super) fn shares(
    attempt: &Attempt,
    run: &Run,
    charges: Vec<Charge>,
    is_asked: bool,
) -> (Vec<Share>, Option<Reason>) {
    let only = |charge, row| (vec![Share { charge, row }], None);
    let Some(ledger) = &run.contract.plan.memory.ledger else { return only(charges.into_iter().next(), None) };
    let grant_of = |charge: &Charge| run.contract.grants.get(charge.grant_index);
    let planned = |charge: &Charge| grant_of(charge)?.grant.row.clone();
    if charges.iter().any(|charge| planned(charge).is_some()) {
        return (
            charges.into_iter().map(|charge| Share { row: planned(&charge), charge: Some(charge) }).collect(),
            None,
        );
    }
    let mut charge = charges.into_iter().next();
    let indexed = charge.as_ref().and_then(grant_of);
    let is_exact = indexed.is_some_and(|indexed| matches!(indexed.source, Source::Exact(_)));
    if attempt.records.is_empty() || is_exact {
        return only(charge, attempt.call.row.as_deref().map(|item| run.rows.stored_name(item)));
    }
    let is_listed = |record: &PageRecord| record.names.iter().any(|name| run.rows.is_unplanned(name));
    let lacks_rows = ledger.expected.is_some_and(|expected| run.rows.iter().len() < expected as usize);
    let is_awaited = lacks_rows && ledger.steps.is_empty() && attempt.is_destructive();
    let for_an_item = indexed.is_none_or(|indexed| acts_on_an_item(attempt, indexed))
        && (indexed.is_some_and(|indexed| is_per_item(&run.contract.plan, indexed))
            || is_awaited
            || attempt.records.iter().any(is_listed));
    if !for_an_item {
        return only(charge, None);
    }
    let naming =
        Naming { attempt, run, indexed, action: &name_action(&mask::call(attempt.call), attempt, indexed), is_asked };
    let (mut shares, mut doubt) = (Vec::new(), None);
    for record in attempt.records {
        let (row, question) = naming.row_of(record);
        shares.push(Share { charge: charge.take(), row: Some(row) });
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
    let indexed = shares.first().and_then(|share| run.contract.grants.get(share.charge.as_ref()?.grant_index));
    let as_written = mask::call(attempt.call);
    let action = name_action(&in_one_spelling(as_written.clone(), attempt), attempt, indexed);
    // Journals of format 1 name a command's action by its line as it was written.
    let names = [action.clone(), name_action(&as_written, attempt, indexed)];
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

fn name_action(call: &Call, attempt: &Attempt, indexed: Option<&IndexedGrant>) -> String {
    // What cannot be undone is the same action whatever it is given.
    let targets = call.args.iter().filter(|_| !attempt.is_destructive());
    let targets = targets.filter(|(name, value)| !value.is_null() && !attempt.tool.is_free(name));
    // For one record, "Send" and "Send now" are one action.
    let control: Value = match indexed.and_then(|indexed| indexed.grant.context.get(&Subject::Control)?.rule()) {
        Some(Rule::StartsWith(words)) if !attempt.records.is_empty() => words.as_str().into(),
        _ => call.context.control.clone().into(),
    };
    let action = json!([call.tool, control, targets.collect::<Vec<_>>()]);
    json::digest(&json::canonical(&action)).chars().take(16).collect()
}

pub(super) fn require_named(attempt: &Attempt, run: &Run, share: &Share) -> Result<(), Refusal> {
    let indexed = share.charge.as_ref().and_then(|charge| run.contract.grants.get(charge.grant_index));
    let (Some(ledger), Some(indexed), None) = (&run.contract.plan.memory.ledger, indexed, &share.row) else {
        return Ok(());
    };
    let in_use = !ledger.steps.is_empty() || run.rows.iter().len() > 0;
    if in_use && acts_on_an_item(attempt, indexed) && is_per_item(&run.contract.plan, indexed) {
        let message = "This call is made for each item, so it must name its item's row in the ledger. Make it again.";
        return Err(Refusal::new(Reason::RowNeeded, message));
    }
    Ok(())
}

/// Moving about and filling in ordinary fields belong to no item.
fn acts_on_an_item(attempt: &Attempt, indexed: &IndexedGrant) -> bool {
    match attempt.tool.kind() {
        _ if attempt.is_destructive() => true,
        Some(ToolKind::Press | ToolKind::Transfer) => indexed.grant.names_control() && attempt.web_link().is_none(),
        Some(ToolKind::Navigate | ToolKind::Fill | ToolKind::Point) => false,
        None => attempt.page().is_none() && attempt.tool.argument_with(Role::Url).is_none(),
    }
}
