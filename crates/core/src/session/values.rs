//! Values that could not be known when planning. The agent prepares them all, and the person confirms them once.

use std::collections::{BTreeMap, BTreeSet};

use super::Session;
use super::memory::require_no_secret;
use crate::plan::RowEdit;
use crate::state::{Event, RowStatus, RowValues, require_item};
use crate::text::key;
use crate::{Decision, Reason, Refusal, Time, Verdict};

impl Session {
    /// The values that the person confirmed for a row in this run, by label.
    pub fn confirmed_values(&self, row: &str) -> Option<&BTreeMap<String, String>> {
        self.state().run.as_ref()?.values.get(&key(row))
    }

    pub(super) fn propose_values(&mut self, mut rows: Vec<RowValues>, now: Time) -> Result<Decision, Refusal> {
        let run = self.lease()?;
        let malformed = |message: String| Err(Refusal::new(Reason::Malformed, message));
        let mut given = BTreeSet::new();
        for RowValues { row, values } in &rows {
            require_item(row)?;
            if run.rows.stored_name(row) != *row {
                return malformed(
                    "That name is never stored. Leave the row out, and the person confirms its call.".to_owned(),
                );
            }
            // A record may be picked once for each grant, which the search for its grant sees to.
            let has_had_values = !values.is_empty() && (run.values.contains_key(&key(row)) || run.rows.is_settled(row));
            if !given.insert(key(row)) || has_had_values {
                return malformed(format!("The row {row:?} has had its values already. Leave it out."));
            }
            if run.grant_for_values(row, values).is_none() {
                return malformed(format!(
                    "No open row {row:?} leaves just these fields open. Look at the rows again."
                ));
            }
        }
        let open_rows = run.live_grants().filter(|(_, indexed)| !indexed.grant.open_labels().is_empty());
        let is_left_out = |item: &&String| {
            let is_pending = run.rows.get(item).is_some_and(|row| row.status == RowStatus::Pending);
            is_pending && !given.contains(&key(item)) && !run.values.contains_key(&key(item))
        };
        if let Some(item) = open_rows.filter_map(|(_, indexed)| indexed.grant.row.as_ref()).find(is_left_out) {
            return malformed(format!("The person is asked once. Add the values of {item:?} too, or skip that row."));
        }
        if rows.is_empty() {
            return malformed("Give the values of at least one row.".to_owned());
        }
        rows.retain(|row| !row.holds_secret());
        if rows.is_empty() {
            return malformed(
                "Secrets are never stored. Enter these values, and the person confirms each call.".to_owned(),
            );
        }
        let id = Some(self.record(Event::ValuesProposed { rows }, now));
        Ok(Decision { id, ..Decision::new(Verdict::Ask, Reason::ConfirmValues, "The values are before the person.") })
    }
}

/// The proposed rows that the person kept, with their changes. A row's id is its name.
pub(super) fn edited(proposed: &[RowValues], edits: &[RowEdit]) -> Result<Vec<RowValues>, Refusal> {
    let mut rows = proposed.to_vec();
    for RowEdit { id, keep, values } in edits {
        let unknown = || Refusal::new(Reason::NotCurrent, "The table has no such row or field. Look at it again.");
        let row = rows.iter_mut().find(|row| row.row == *id).ok_or_else(unknown)?;
        for (label, value) in values {
            require_no_secret(label, value)?;
            row.values.get_mut(label).ok_or_else(unknown)?.clone_from(value);
        }
        rows.retain(|row| *keep || row.row != *id);
    }
    Ok(rows)
}
