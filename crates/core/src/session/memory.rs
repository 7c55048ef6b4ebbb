//! What the agent may write to its scratchpad and its ledger. A write that does not fit is refused whole.

use std::collections::BTreeSet;

use super::Session;
use super::agent::recorded;
use crate::plan::{Ledger, Memory};
use crate::state::{Event, Fact, Row, RowStatus, RowUpdate, require_item, require_room};
use crate::text::shorten;
use crate::{Decision, Reason, Refusal, Time, Verdict, mask};

const MAX_FIELD_CHARACTERS: usize = 1_000;
/// How many unresolved rows a refusal names.
const LISTED_ROWS: usize = 5;

impl Session {
    pub fn scratchpad(&self) -> &[Fact] {
        self.state().run.as_ref().map_or(&[], |run| &run.scratchpad)
    }

    /// The ledger's rows, in the order in which they were added.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &Row> + Clone {
        self.state().run.iter().flat_map(|run| run.rows.iter())
    }

    pub fn row(&self, item: &str) -> Option<&Row> {
        let rows = &self.state().run.as_ref()?.rows;
        rows.get(&rows.stored_name(item))
    }

    /// Whether a grant of the approved plan stands for this row.
    pub fn is_planned_row(&self, item: &str) -> bool {
        self.state().run.as_ref().is_some_and(|run| run.rows.is_planned(item))
    }

    pub(super) fn note(&mut self, name: String, value: String, now: Time) -> Result<Decision, Refusal> {
        let (name, value) = (name.trim().to_owned(), value.trim().to_owned());
        if name.is_empty() {
            return Err(Refusal::new(Reason::Malformed, "A note needs a name."));
        }
        let (name, value) = self.as_declared(name, value)?;
        require_no_secret(&name, &value)?;
        let others = self.lease()?.scratchpad.iter().filter(|fact| fact.name != name && !fact.value.is_empty());
        let size = |name: &str, value: &str| name.chars().count() + value.chars().count();
        let room = Memory::SCRATCHPAD_CHARACTERS.saturating_sub(others.map(|fact| size(&fact.name, &fact.value)).sum());
        if !value.is_empty() && size(&name, &value) > room {
            let message = format!(
                "The scratchpad is full: this note has {} characters, and there is room for {room}. Nothing was dropped. \
                 Shorten it, or clear a note by giving it an empty value.",
                size(&name, &value)
            );
            return Err(Refusal::new(Reason::MemoryFull, message));
        }
        self.record(Event::Noted { name, value }, now);
        Ok(recorded("Noted."))
    }

    /// A value that the plan carries to the next run must be of its type.
    fn as_declared(&self, name: String, value: String) -> Result<(String, String), Refusal> {
        let Some((name, kind)) = self.lease()?.contract.plan.memory.carried(&name) else { return Ok((name, value)) };
        let read = if value.is_empty() { Some(String::new()) } else { kind.read(&value) };
        read.map(|value| (name.clone(), value)).ok_or_else(|| {
            let message = format!("The value of {name:?} is {}, found {:?}.", kind.expected(), shorten(&value, 40));
            Refusal::new(Reason::Malformed, message)
        })
    }

    pub(super) fn update_rows(&mut self, mut rows: Vec<RowUpdate>, now: Time) -> Result<Decision, Refusal> {
        let run = self.lease()?;
        let malformed = |message: String| Err(Refusal::new(Reason::Malformed, message));
        if run.contract.plan.memory.ledger.is_none() {
            return malformed("This plan has no ledger. Use the scratchpad.".to_owned());
        }
        let mut columns = run.rows.columns.iter().cloned().collect::<BTreeSet<_>>();
        for RowUpdate { item, status, fields, reason } in &mut rows {
            require_item(item)?;
            *item = run.rows.stored_name(item);
            if matches!(status, Some(RowStatus::Acted | RowStatus::Unknown)) {
                return malformed("A status is pending, processed, skipped or failed.".to_owned());
            }
            if status.is_some() && run.rows.get(item).is_some_and(|row| row.status == RowStatus::Unknown) {
                return malformed(format!("The row {item:?} is the person's to settle. Leave it out, and go on."));
            }
            if run.rows.is_settled(item) {
                *status = None;
            }
            if *status == Some(RowStatus::Processed) && run.rows.is_planned(item) {
                return malformed(format!(
                    "The row {item:?} is done when the server accepts its change. Make it, or if an amendment has made it already, mark the row as skipped."
                ));
            }
            *reason = shorten(&mask::text(reason), MAX_FIELD_CHARACTERS);
            for (name, value) in fields {
                require_item(name)?;
                require_no_secret(name, value)?;
                if value.chars().count() > MAX_FIELD_CHARACTERS {
                    return malformed(format!("A field holds {MAX_FIELD_CHARACTERS} characters. Shorten {name:?}."));
                }
                columns.insert(name.clone());
            }
        }
        if columns.len() > Ledger::MAX_FIELDS {
            let message = format!("A ledger has {} fields at most. Use those that it has.", Ledger::MAX_FIELDS);
            return Err(Refusal::new(Reason::MemoryFull, message));
        }
        require_room(run, rows.iter().filter(|row| run.rows.get(&row.item).is_none()).count())?;
        self.record(Event::RowsUpdated { rows }, now);
        let rows = &self.lease()?.rows;
        let (total, resolved) = (rows.iter().len(), rows.resolved());
        Ok(recorded(format!("Recorded. Rows: {total}, of which unresolved: {}.", total - resolved)))
    }

    /// Refuses while the agent has rows to resolve. Then it puts each lost one to the person.
    pub(super) fn settle_rows(&mut self, now: Time) -> Result<Option<Decision>, Refusal> {
        let run = self.lease()?;
        let open = || run.rows.iter().filter(|row| matches!(row.status, RowStatus::Pending | RowStatus::Acted));
        let listed: Vec<_> =
            open().take(LISTED_ROWS).map(|row| format!("{:?} ({})", row.item, row.status.name())).collect();
        if !listed.is_empty() {
            let message = format!(
                "Unresolved rows in the ledger: {}, such as {}. Mark each as processed, skipped or failed.",
                open().count(),
                listed.join(", ")
            );
            return Err(Refusal::new(Reason::Unfinished, message));
        }
        let lost = run.rows.lost_call();
        Ok(lost.map(|call| Decision {
            id: Some(self.record(Event::LossRaised { call }, now)),
            ..Decision::new(Verdict::Ask, Reason::ConfirmRow, "The person settles a row whose outcome was lost.")
        }))
    }
}

/// The journal would hold it masked, and the agent would get back something other than what it wrote.
pub(super) fn require_no_secret(name: &str, value: &str) -> Result<(), Refusal> {
    if mask::is_secret("", name) || mask::is_secret(name, value) {
        return Err(Refusal::new(Reason::Malformed, "That looks like a password, key or card, which is never stored."));
    }
    Ok(())
}
