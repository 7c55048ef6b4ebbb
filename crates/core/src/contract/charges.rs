//! What calls use up of a grant.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::plan::{Amount, DEFAULT_CALLS, DESTRUCTIVE_CALLS, Grant};

/// What one allowed call uses up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Charge {
    /// The grant's place in [`Contract::grants`](super::Contract::grants).
    #[serde(rename = "permit")]
    pub(crate) grant_index: usize,
    pub(crate) destructive: bool,
    /// The numbers that count towards a total, by [`crate::plan::Key::tally`].
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) amounts: BTreeMap<String, Amount>,
}

/// A call's part in one grant and one row. A bulk action has one for each of its records.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Share {
    #[serde(rename = "spend", default, skip_serializing_if = "Option::is_none")]
    pub(crate) charge: Option<Charge>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) row: Option<String>,
}

/// What a grant's calls have used up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GrantUsage {
    pub(crate) calls: u32,
    pub(crate) destructive: u32,
    pub(crate) totals: BTreeMap<String, Amount>,
    /// The journal entries of those calls.
    pub(crate) entries: Vec<u64>,
}

impl GrantUsage {
    pub(crate) fn add(&mut self, charge: &Charge) {
        self.calls = self.calls.saturating_add(1);
        self.destructive = self.destructive.saturating_add(charge.destructive.into());
        for (name, amount) in &charge.amounts {
            self.totals.insert(name.clone(), self.total(name).plus(*amount));
        }
    }

    pub(crate) fn refund(&mut self, charge: &Charge) {
        self.calls = self.calls.saturating_sub(1);
        self.destructive = self.destructive.saturating_sub(charge.destructive.into());
        for (name, amount) in &charge.amounts {
            self.totals.insert(name.clone(), self.total(name).minus(*amount));
        }
    }

    pub(crate) fn total(&self, name: &str) -> Amount {
        self.totals.get(name).copied().unwrap_or_default()
    }

    pub(crate) fn has_room(&self, grant: &Grant, destructive: bool) -> bool {
        match grant.max_calls {
            Some(most) => self.calls < most,
            None if grant.is_for_files() => true,
            None => self.calls < DEFAULT_CALLS && (!destructive || self.destructive < DESTRUCTIVE_CALLS),
        }
    }
}
