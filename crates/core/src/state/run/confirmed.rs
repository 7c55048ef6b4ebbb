//! The values and records that the person has confirmed during a run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Run;
use super::picked_records::PickStatus;
use crate::contract::Charge;
use crate::mask;
use crate::observed::PageRecord;
use crate::plan::Grant;
use crate::state::{Cause, RowStatus};
use crate::text::key;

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

impl Run {
    /// The live grant that leaves exactly these fields open for this row.
    pub(crate) fn grant_for_values(&self, row: &str, values: &BTreeMap<String, String>) -> Option<&Grant> {
        self.numbered_grant_for_values(row, values).map(|(_, grant)| grant)
    }

    fn numbered_grant_for_values(&self, row: &str, values: &BTreeMap<String, String>) -> Option<(usize, &Grant)> {
        let is_planned = self.rows.is_planned(row);
        self.live_grants().map(|(at, indexed)| (at, &indexed.grant)).find(|(at, grant)| {
            let is_its_own = grant.row.as_ref().map_or(!is_planned, |own| key(own) == key(row));
            let leaves_something_open = !values.is_empty() || grant.leaves_records_open();
            let was_asked = self.picked_records.has(*at, row);
            is_its_own && leaves_something_open && !was_asked && grant.open_labels().into_iter().eq(values.keys())
        })
    }

    /// Whether the person has confirmed each of these records for the grant at `at`, and none is changed yet.
    pub(crate) fn has_confirmed_records(&self, at: usize, records: &[PageRecord]) -> bool {
        let mut unused = self.picked_records.clone();
        let under_way =
            self.pending_calls.values().filter(|call| call.charges().any(|charge| charge.grant_index == at));
        for record in under_way.flat_map(|pending| &pending.call.context.record) {
            unused.use_for(at, record);
        }
        !records.is_empty() && records.iter().all(|record| unused.use_for(at, record))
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
    pub(in crate::state) fn use_up_values<'a>(
        &mut self,
        records: &[PageRecord],
        charges: impl Iterator<Item = &'a Charge>,
    ) {
        let charges: Vec<_> = charges.collect();
        for charge in &charges {
            for record in records {
                self.picked_records.use_for(charge.grant_index, record);
            }
        }
        let mut grants = charges
            .iter()
            .filter_map(|charge| self.contract.grants.get(charge.grant_index))
            .map(|indexed| &indexed.grant);
        if !grants.any(|grant| grant.row.is_none() && !grant.open_labels().is_empty()) {
            return;
        }
        for name in records.iter().flat_map(|record| &record.names).filter(|name| !self.rows.is_planned(name)) {
            if let Some(values) = self.values.get_mut(&key(name)) {
                values.clear();
            }
        }
    }

    pub(in crate::state) fn confirm_values(&mut self, proposed: &[RowValues], kept: Vec<RowValues>) {
        for RowValues { row, values } in proposed {
            let grant = self.numbered_grant_for_values(row, values);
            if let Some((at, _)) = grant.filter(|(_, grant)| grant.leaves_records_open()) {
                let is_kept = kept.iter().any(|found| found.row == *row);
                self.picked_records.add(at, row, if is_kept { PickStatus::Confirmed } else { PickStatus::Unticked });
                // An answer about another grant says nothing of this one.
                self.values.remove(&key(row));
            }
        }
        for RowValues { row, values } in kept {
            self.values.insert(key(&row), values);
        }
        for RowValues { row, .. } in proposed {
            if !self.values.contains_key(&key(row)) && self.contract.plan.memory.ledger.is_some() {
                self.rows.close(row, RowStatus::Skipped, Cause::Person);
            }
        }
    }
}
