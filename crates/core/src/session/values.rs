//! Values that could not be known when planning. The agent prepares them all, and the person confirms them once.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::event::Event;
use super::memory::require_no_secret;
use super::{Cause, RowStatus, Run, Session, mask, require_item};
use crate::gate::Spend;
use crate::observed::PageRecord;
use crate::plan::{Grant, Limit, RowEdit};
use crate::text::key;
use crate::{Decision, Reason, Refusal, Time, Verdict};

/// The values for one row's open fields, by label.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RowValues {
    /// A row of the plan. Where the plan lists no rows, the name of a record.
    pub row: String,
    /// Empty where only the choice of the record is open.
    pub values: BTreeMap<String, String>,
}

impl RowValues {
    /// Such a row cannot be stored for a table, so the person confirms its call instead.
    pub fn holds_secret(&self) -> bool {
        self.values.iter().any(|(label, value)| mask::is_secret(label, value))
    }
}

impl Session {
    /// The values that the person confirmed for a row in this run, by label.
    pub fn confirmed_values(&self, row: &str) -> Option<&BTreeMap<String, String>> {
        self.state.run.as_ref()?.values.get(&key(row))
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
            if !given.insert(key(row)) || run.values.contains_key(&key(row)) || run.rows.is_settled(row) {
                return malformed(format!("The row {row:?} has had its values already. Leave it out."));
            }
            if run.grant_for_values(row, values).is_none() {
                return malformed(format!(
                    "No open row {row:?} leaves just these fields open. Look at the rows again."
                ));
            }
        }
        let open_rows = run.live_permits().filter(|(_, permit)| !open_labels(&permit.grant).is_empty());
        let is_left_out = |item: &&String| {
            let is_pending = run.rows.get(item).is_some_and(|row| row.status == RowStatus::Pending);
            is_pending && !given.contains(&key(item)) && !run.values.contains_key(&key(item))
        };
        if let Some(item) = open_rows.filter_map(|(_, permit)| permit.grant.row.as_ref()).find(is_left_out) {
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

impl Run {
    /// The live grant that leaves exactly these fields open for this row.
    pub(crate) fn grant_for_values(&self, row: &str, values: &BTreeMap<String, String>) -> Option<&Grant> {
        self.numbered_grant_for_values(row, values).map(|(_, grant)| grant)
    }

    fn numbered_grant_for_values(&self, row: &str, values: &BTreeMap<String, String>) -> Option<(usize, &Grant)> {
        let is_planned = self.rows.is_planned(row);
        self.live_permits().map(|(at, permit)| (at, &permit.grant)).find(|(_, grant)| {
            let is_its_own = grant.row.as_ref().map_or(!is_planned, |own| key(own) == key(row));
            let leaves_something_open = !values.is_empty() || grant.leaves_records_open();
            is_its_own && leaves_something_open && open_labels(grant).into_iter().eq(values.keys())
        })
    }

    /// Whether the person has confirmed each of these records for the grant at `at`, and none is changed yet.
    pub(crate) fn has_confirmed_records(&self, at: usize, records: &[PageRecord]) -> bool {
        let mut unused = self.confirmed_records.clone();
        // Records may share a name, and one confirmation is for one record.
        !records.is_empty() && records.iter().all(|record| take_confirmation(&mut unused, at, record))
    }

    pub(crate) fn confirmed_value(&self, grant: &Grant, records: &[PageRecord], label: &str) -> Option<&str> {
        let values = match (&grant.row, records) {
            (Some(row), _) => self.values.get(&key(row)),
            (None, [record]) => record.names.iter().find_map(|name| self.values.get(&key(name))),
            (None, _) => None,
        };
        values?.get(label).map(String::as_str)
    }

    /// A grant for many records must not send one record's confirmed values again. A planned row has its own count.
    pub(super) fn use_up_values<'a>(&mut self, records: &[PageRecord], spends: impl Iterator<Item = &'a Spend>) {
        let spends: Vec<_> = spends.collect();
        for spend in &spends {
            for record in records {
                take_confirmation(&mut self.confirmed_records, spend.permit, record);
            }
        }
        let mut grants =
            spends.iter().filter_map(|spend| self.contract.permits.get(spend.permit)).map(|permit| &permit.grant);
        if !grants.any(|grant| grant.row.is_none() && !open_labels(grant).is_empty()) {
            return;
        }
        for name in records.iter().flat_map(|record| &record.names).filter(|name| !self.rows.is_planned(name)) {
            if let Some(values) = self.values.get_mut(&key(name)) {
                values.clear();
            }
        }
    }

    pub(super) fn confirm_values(&mut self, proposed: &[RowValues], kept: Vec<RowValues>) {
        for RowValues { row, values } in kept {
            if let Some((at, _)) = self.numbered_grant_for_values(&row, &values) {
                self.confirmed_records.insert((at, key(&row)));
            }
            self.values.insert(key(&row), values);
        }
        for RowValues { row, .. } in proposed {
            if !self.values.contains_key(&key(row)) && self.contract.plan.memory.ledger.is_some() {
                self.rows.close(row, RowStatus::Skipped, Cause::Person);
            }
        }
    }
}

fn open_labels(grant: &Grant) -> Vec<&String> {
    grant.entered().filter(|(_, limit)| **limit == Limit::Ask).map(|(label, _)| label).collect()
}

fn take_confirmation(confirmed: &mut BTreeSet<(usize, String)>, at: usize, record: &PageRecord) -> bool {
    record.names.iter().any(|name| confirmed.remove(&(at, key(name))))
}
