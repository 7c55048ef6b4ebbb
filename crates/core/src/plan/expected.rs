//! The number of items that a ledger expects, when a person lowers a count.

use super::{Grant, Plan};

impl Plan {
    /// A person who lowers the count of the grant for each item wants fewer items. The ledger then expects that many,
    /// so that a run which does them all is complete.
    pub(crate) fn follow_lowered_count(&mut self, earlier: &Self) {
        let expected_by = |plan: &Self| plan.memory.ledger.as_ref()?.expected;
        let Some(expected) = expected_by(self).filter(|expected| Some(*expected) == expected_by(earlier)) else {
            return;
        };
        let repeated: Vec<_> = earlier.ledger_grants().filter(|(_, grant)| grant.max_calls > Some(1)).collect();
        let for_each_item =
            repeated.iter().filter(|(_, grant)| repeated.len() == 1 || grant.max_calls == Some(expected));
        let lowered = for_each_item.filter_map(|(step, old)| {
            let is_it =
                |grant: &Grant| grant.tool == old.tool && grant.args == old.args && grant.context == old.context;
            let (_, new) = self.ledger_grants().find(|(id, grant)| id == step && is_it(grant))?;
            new.max_calls.filter(|count| Some(*count) < old.max_calls)
        });
        if let Some(count) = lowered.min()
            && let Some(ledger) = &mut self.memory.ledger
        {
            ledger.expected = Some(expected.min(count));
        }
    }

    /// The grants that may act on the ledger's items, each with the id of its step.
    fn ledger_grants(&self) -> impl Iterator<Item = (Option<&str>, &Grant)> {
        let named = self.memory.ledger.as_ref().map_or(&[][..], |ledger| &ledger.steps);
        let steps = self.steps.iter().filter(|step| named.is_empty() || named.contains(&step.id));
        let of_steps = steps.flat_map(|step| step.allow.iter().map(|grant| (Some(step.id.as_str()), grant)));
        of_steps.chain(self.allow.iter().filter(|_| named.is_empty()).map(|grant| (None, grant)))
    }
}
