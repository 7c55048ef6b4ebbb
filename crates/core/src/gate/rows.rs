//! What the ledger asks of a call.

use countersign_scope::command_names;
use serde_json::{Value, json};

use super::{Attempt, Permit, Reason, Refusal, Share, Source, Spend};
use crate::observed::PageRecord;
use crate::plan::{Key, Ledger, Rule, Subject};
use crate::session::{Run, mask, require_item, require_room};
use crate::{Role, RowStatus, ToolKind, json};

/// A call's grants, each with the row that it is for. Only where the host sees no record does the model name the row.
pub(super) fn shares(attempt: &Attempt, run: &Run, spends: Vec<Spend>) -> Vec<Share> {
    let permit_of = |spend: &Spend| run.contract.permits.get(spend.permit);
    let planned = |spend: &Spend| permit_of(spend)?.grant.row.clone();
    let has_ledger = run.contract.plan.memory.ledger.is_some();
    if has_ledger && spends.iter().any(|spend| planned(spend).is_some()) {
        return spends.into_iter().map(|spend| Share { row: planned(&spend), spend: Some(spend) }).collect();
    }
    let mut spend = spends.into_iter().next();
    let permit = spend.as_ref().and_then(permit_of);
    let is_exact = permit.is_some_and(|permit| matches!(permit.source, Source::Exact(_)));
    let Some(ledger) = &run.contract.plan.memory.ledger else { return vec![Share { spend, row: None }] };
    if attempt.records.is_empty() || is_exact {
        return vec![Share { spend, row: attempt.call.row.clone() }];
    }
    let is_listed = |record: &PageRecord| record.names.iter().any(|name| run.rows.is_unplanned(name));
    let lacks_rows = ledger.expected.is_some_and(|expected| run.rows.iter().len() < expected as usize);
    let is_awaited = lacks_rows && ledger.steps.is_empty() && attempt.is_destructive();
    let for_an_item = permit.is_none_or(|permit| acts_on_an_item(attempt, permit))
        && (permit.is_some_and(|permit| is_per_item(run, permit))
            || is_awaited
            || attempt.records.iter().any(is_listed));
    if !for_an_item {
        return vec![Share { spend, row: None }];
    }
    attempt
        .records
        .iter()
        .map(|record| Share { spend: spend.take(), row: Some(row_of(record, attempt, permit, run)) })
        .collect()
}

/// A form that starts blank, such as a new message, is the same page for every item. What is entered tells them apart.
fn row_of(record: &PageRecord, attempt: &Attempt, permit: Option<&Permit>, run: &Run) -> String {
    let edits: Vec<_> = attempt.call.context.edits().collect();
    let is_new = record.whole_page && edits.iter().all(|input| input.original().is_none_or(str::is_empty));
    let entered: Vec<_> = edits.iter().filter(|_| is_new).map(|input| &input.value).collect();
    let in_control = named_in_control(attempt, permit).filter(|_| record.whole_page && edits.is_empty());
    let listed =
        record.names.iter().chain(entered.iter().copied()).chain(&in_control).find(|name| run.rows.is_unplanned(name));
    let name = match (listed, entered.first()) {
        (Some(name), _) => name.clone(),
        (None, Some(value)) => format!("{}: {value}", record.name()),
        (None, None) => in_control.clone().unwrap_or_else(|| record.name().to_owned()),
    };
    let name: String = mask::text(&name).chars().take(Ledger::MAX_ITEM_CHARACTERS - 4).collect();
    // A planned row is one change, and this is another.
    if run.rows.is_planned(&name) { format!("{name} (+)") } else { name }
}

/// What a control's name has beyond its grant's words, such as "ada" in "Follow ada".
fn named_in_control(attempt: &Attempt, permit: Option<&Permit>) -> Option<String> {
    let Rule::StartsWith(words) = permit?.grant.context.get(&Subject::Control)?.rule()? else { return None };
    let rest: Vec<_> =
        attempt.call.context.control.as_ref()?.split_whitespace().skip(words.split_whitespace().count()).collect();
    (!rest.is_empty() && !attempt.call.context.has_fields()).then(|| rest.join(" "))
}

/// The action that a call takes on its rows, if it may. `None` if it has no row.
pub(super) fn action(attempt: &Attempt, run: &Run, shares: &[Share]) -> Result<Option<String>, Refusal> {
    let items: Vec<_> = shares.iter().filter_map(|share| share.row.as_ref()).collect();
    if items.is_empty() {
        return Ok(None);
    }
    let permit = shares.first().and_then(|share| run.contract.permits.get(share.spend.as_ref()?.permit));
    let action = name_action(attempt, permit);
    require_room(run, items.iter().filter(|item| run.rows.get(item).is_none()).count())?;
    for item in items {
        require_item(item)?;
        let why = match run.rows.get(item) {
            Some(row) if row.status == RowStatus::Unknown => "had a call whose outcome is not known",
            Some(_) if run.rows.has_taken(item, &action) => "has had this action already",
            _ => continue,
        };
        return Err(Refusal::new(Reason::RowActed, format!("The row {item:?} {why}. Go on to the next item.")));
    }
    Ok(Some(action))
}

fn name_action(attempt: &Attempt, permit: Option<&Permit>) -> String {
    let mut call = mask::call(attempt.call);
    for (_, line) in call.args.iter_mut().filter(|(name, _)| attempt.is_line(Key::Argument(name))) {
        let commands = line.as_str().map(command_names).unwrap_or_default();
        if !commands.is_empty() {
            *line = commands.join("; ").into();
        }
    }
    // What cannot be undone is the same action whatever it is given.
    let targets = call.args.iter().filter(|_| !attempt.is_destructive());
    let targets = targets.filter(|(name, value)| !value.is_null() && !attempt.tool.is_free(name));
    // In one row, "Send" and "Send now" are one action. On a whole page, "Follow ada" and "Follow bo" are two.
    let in_a_row = attempt.records.iter().any(|record| !record.whole_page);
    let control: Value = match permit.and_then(|permit| permit.grant.context.get(&Subject::Control)?.rule()) {
        Some(Rule::StartsWith(words)) if in_a_row || call.context.has_fields() && !attempt.records.is_empty() => {
            words.as_str().into()
        }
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
    if in_use && acts_on_an_item(attempt, permit) && is_per_item(run, permit) {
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
pub(crate) fn is_per_item(run: &Run, permit: &Permit) -> bool {
    let Some(ledger) = &run.contract.plan.memory.ledger else { return false };
    let in_its_step = || permit.step.is_some_and(|step| ledger.steps.iter().any(|id| id == run.contract.step_id(step)));
    matches!(permit.source, Source::Written(_))
        && permit.grant.max_calls != Some(1)
        && !permit.grant.is_for_files()
        && (ledger.steps.is_empty() || in_its_step())
}
