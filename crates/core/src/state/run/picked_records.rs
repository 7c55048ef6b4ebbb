//! The records that the agent picked for a grant which left them open, and what the person said of each.

use serde::{Deserialize, Serialize};

use crate::observed::PageRecord;
use crate::text::same_name;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PickedRecords(Vec<Pick>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Pick {
    grant_index: usize,
    name: String,
    status: PickStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum PickStatus {
    Confirmed,
    Unticked,
    Used,
}

impl PickedRecords {
    pub(super) fn add(&mut self, grant_index: usize, name: &str, status: PickStatus) {
        self.0.push(Pick { grant_index, name: name.to_owned(), status });
    }

    pub(super) fn has(&self, grant_index: usize, name: &str) -> bool {
        self.0.iter().any(|pick| pick.grant_index == grant_index && same_name(&pick.name, name))
    }

    /// Uses up a confirmation for this record, and says whether there was one. Records may share a name, so a
    /// confirmation is for one record, and for none that the person unticked under another of its names.
    pub(super) fn use_for(&mut self, grant_index: usize, record: &PageRecord) -> bool {
        let is = |pick: &Pick, status| {
            pick.grant_index == grant_index && pick.status == status && record.is_named(&pick.name)
        };
        if self.0.iter().any(|pick| is(pick, PickStatus::Unticked)) {
            return false;
        }
        let Some(pick) = self.0.iter_mut().find(|pick| is(pick, PickStatus::Confirmed)) else { return false };
        pick.status = PickStatus::Used;
        true
    }

    /// Keeps the picks of the grants that have a place in a new revision.
    pub(super) fn renumbered(mut self, new_index: impl Fn(usize) -> Option<usize>) -> Self {
        self.0.retain_mut(|pick| {
            let Some(grant_index) = new_index(pick.grant_index) else { return false };
            pick.grant_index = grant_index;
            true
        });
        self
    }
}
