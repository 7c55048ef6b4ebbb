//! Which tools a plan has a use for, so that a model can be offered just those.

use std::collections::BTreeSet;

use super::{IndexedGrant, is_per_item};
use crate::Tool;
use crate::plan::Plan;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GrantedTools {
    named: BTreeSet<String>,
    per_item: BTreeSet<String>,
    changes_files: bool,
    /// A grant leaves values for the person to confirm.
    pub leaves_values: bool,
    /// A grant leaves its records for the person to confirm.
    pub leaves_records: bool,
    /// A grant stands for one row of the table of changes.
    pub has_rows: bool,
}

impl GrantedTools {
    pub(crate) fn of<'a>(plan: &Plan, grants: impl Iterator<Item = &'a IndexedGrant>) -> Self {
        let mut tools = Self::default();
        for indexed in grants {
            let grant = &indexed.grant;
            tools.named.insert(grant.tool.clone());
            if is_per_item(plan, indexed) {
                tools.per_item.insert(grant.tool.clone());
            }
            tools.leaves_records |= grant.leaves_records_open();
            tools.has_rows |= grant.row.is_some();
            tools.changes_files |= grant.is_for_files();
            tools.leaves_values |= !grant.open_labels().is_empty();
        }
        tools
    }

    pub fn contains(&self, tool: &Tool) -> bool {
        self.named.contains(&tool.name) || (self.changes_files && tool.only_writes_files())
    }

    /// Whether the tool is granted for the ledger's work, so that its calls may name a row.
    pub fn is_per_item(&self, tool: &Tool) -> bool {
        self.per_item.contains(&tool.name)
    }
}
