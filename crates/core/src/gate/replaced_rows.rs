//! Which planned rows a call makes in another way than planned. If the person allows it, it takes their place.

use super::{Attempt, Gate, Permit, Source};
use crate::RowStatus;
use crate::plan::Grant;
use crate::session::Run;

impl Gate<'_> {
    /// One permit for each of the call's records, in their order. It is empty unless each has exactly one such row.
    pub(crate) fn rows_replaced_by(&self, attempt: &Attempt, run: &Run) -> Vec<usize> {
        let mut replaced = Vec::new();
        for record in attempt.records {
            let for_record = attempt.for_record(record);
            let candidates: Vec<usize> = run
                .live_permits()
                .filter(|(at, permit)| is_row_to_do(*at, permit, run) && !replaced.contains(at))
                .filter(|(_, permit)| self.makes_change_of(&for_record, &permit.grant))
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

fn is_row_to_do(at: usize, permit: &Permit, run: &Run) -> bool {
    let row = permit.grant.row.as_ref().and_then(|item| run.rows.get(item));
    matches!(permit.source, Source::Written(_))
        && run.spent(at).calls == 0
        && row.is_some_and(|row| row.status == RowStatus::Pending)
}
