//! What the ledger asks of a call.

use serde_json::json;

use super::{Attempt, Permit, Reason, Refusal, Source};
use crate::session::{Run, mask, require_item, require_room};
use crate::{Role, RowStatus, json};

/// The action that a call takes on the row that it names, if it may.
pub(super) fn action(attempt: &Attempt, run: &Run) -> Result<Option<String>, Refusal> {
    let (Some(item), Some(_)) = (&attempt.call.row, &run.contract.plan.memory.ledger) else { return Ok(None) };
    require_item(item)?;
    let call = mask::call(attempt.call);
    // What cannot be undone is the same action whatever it is given.
    let targets = call.args.iter().filter(|_| !attempt.is_destructive());
    let targets = targets.filter(|(name, value)| !value.is_null() && !attempt.tool.is_free(name));
    let action = json!([call.tool, call.context.get("control"), targets.collect::<Vec<_>>()]);
    let action: String = json::digest(&json::canonical(&action)).chars().take(16).collect();
    let why = match run.rows.get(item) {
        None => return require_room(run, 1).map(|()| Some(action)),
        Some(row) if row.status == RowStatus::Unknown => {
            "had a call whose outcome was lost, which the person will settle"
        }
        Some(_) if run.rows.has_taken(item, &action) => "has had this action already",
        Some(_) => return Ok(Some(action)),
    };
    Err(Refusal::new(Reason::RowActed, format!("The row {item:?} {why}. Go on to the next item.")))
}

/// Moving about and filling in ordinary fields belong to no item.
pub(super) fn require_named(attempt: &Attempt, run: &Run, permit: &Permit) -> Result<(), Refusal> {
    let Some(ledger) = &run.contract.plan.memory.ledger else { return Ok(()) };
    let in_use = !ledger.steps.is_empty() || run.rows.iter().len() > 0;
    let tool = attempt.tool;
    let acts_on_an_item = match (tool.operates_controls(), attempt.page()) {
        _ if attempt.is_destructive() => true,
        (true, _) => permit.grant.names_control() && tool.free.len() == 1 && attempt.web_link().is_none(),
        (false, Some(_)) => false,
        (false, None) => tool.argument_with(Role::Url).is_none(),
    };
    if attempt.call.row.is_none() && in_use && acts_on_an_item && is_per_item(run, permit) {
        let message = "This call is made for each item, so it must name its item's row in the ledger. Make it again.";
        return Err(Refusal::new(Reason::RowNeeded, message));
    }
    Ok(())
}

/// Whether this grant is for the ledger's work.
pub(crate) fn is_per_item(run: &Run, permit: &Permit) -> bool {
    let Some(ledger) = &run.contract.plan.memory.ledger else { return false };
    let in_its_step = || permit.step.is_some_and(|step| ledger.steps.iter().any(|id| id == run.contract.step_id(step)));
    matches!(permit.source, Source::Written(_))
        && permit.grant.max_calls != Some(1)
        && (ledger.steps.is_empty() || in_its_step())
}
