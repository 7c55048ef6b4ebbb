//! Which grants a recorded call used, for when a command's changes are judged after it.

use super::{CallRecord, State};
use crate::Reason;
use crate::contract::{Charge, Contract, Share, Source};
use crate::plan::Grant;

impl CallRecord {
    /// For a call that applies changes, the command that made them.
    pub(crate) fn command(&self) -> Option<u64> {
        self.called.call.context.changed.as_ref()?.command
    }
}

impl State {
    /// A call's shares, with its grants numbered as in the revision that is now approved.
    pub(crate) fn present_shares(&self, record: &CallRecord) -> Vec<Share> {
        let mut shares = record.called.shares();
        let Some(run) = self.run.as_ref().filter(|run| record.revision != Some(run.revision)) else { return shares };
        let earlier = record.revision.and_then(|at| self.revisions.get(at));
        let predecessors = earlier.map(|earlier| run.contract.predecessors(&Contract::of(earlier.plan.clone())));
        for share in &mut shares {
            share.charge = share.charge.take().and_then(|charge| {
                let grant_index = predecessors.as_ref()?.iter().position(|old| *old == Some(charge.grant_index))?;
                Some(Charge { grant_index, ..charge })
            });
        }
        shares
    }

    /// The grants that a call used. A check is none, since it may change nothing.
    pub(crate) fn grants_used_by(&self, record: &CallRecord) -> Vec<&Grant> {
        let Some(run) = self.run.as_ref().filter(|_| record.called.reason != Reason::Read) else { return Vec::new() };
        let shares = self.present_shares(record);
        let grants = shares.iter().filter_map(|share| run.contract.grants.get(share.charge.as_ref()?.grant_index));
        grants.filter(|indexed| !matches!(indexed.source, Source::Check(_))).map(|indexed| &indexed.grant).collect()
    }
}
