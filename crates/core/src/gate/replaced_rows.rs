//! Which planned rows a call makes in another way than planned. If the person allows it, it takes their place.

use super::{Attempt, Gate};
use crate::contract::{IndexedGrant, Source};
use crate::plan::Grant;
use crate::state::{RowStatus, Run};

impl Gate<'_> {
    /// One grant for each of the call's records, in their order. It is empty unless each has exactly one such row.
    pub(crate) fn rows_replaced_by(&self, attempt: &Attempt, run: &Run) -> Vec<usize> {
        let mut replaced = Vec::new();
        for record in attempt.records {
            let for_record = attempt.for_record(record);
            let candidates: Vec<usize> = run
                .live_grants()
                .filter(|(at, indexed)| is_row_to_do(*at, indexed, run) && !replaced.contains(at))
                .filter(|(_, indexed)| self.makes_change_of(&for_record, &indexed.grant))
                .map(|(at, _)| at)
                .collect();
            let [only] = candidates.as_slice() else { return Vec::new() };
            replaced.push(*only);
        }
        replaced
    }

    /// It changes the row's fields. With the row's own control, those that the form does not have are let off.
    fn makes_change_of(&self, attempt: &Attempt, row: &Grant) -> bool {
        let (aim, inputs) = (self.aim(attempt, row), attempt.inputs());
        let is_there = |label: &str| inputs.iter().any(|input| input.goes_by(label));
        let is_edited = |label: &str| inputs.iter().any(|input| input.edited && input.goes_by(label));
        let labels: Vec<&String> = row.entered().map(|(label, _)| label).collect();
        if !aim.record {
            false
        } else if aim.control {
            labels.iter().all(|label| is_edited(label) || !is_there(label))
        } else {
            !labels.is_empty() && labels.iter().all(|label| is_edited(label))
        }
    }
}

fn is_row_to_do(at: usize, indexed: &IndexedGrant, run: &Run) -> bool {
    let row = indexed.grant.row.as_ref().and_then(|item| run.rows.get(item));
    matches!(indexed.source, Source::Written(_))
        && run.usage(at).calls == 0
        && row.is_some_and(|row| row.status == RowStatus::Pending)
}
