//! Whether resolving rows of the ledger gets a run further. Only the model says that such a row exists, so one that
//! invents them must not look busy for ever.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash as _, Hasher as _};

use countersign_core::Session;

/// It is not stored, since what it holds could give a secret away.
#[derive(Default)]
pub(crate) struct Headway {
    /// A hash of each result that the host has given.
    results: BTreeSet<u64>,
    latest_result: String,
    /// A result unlike any earlier one has come since a row last counted.
    has_news: bool,
    counted_rows: usize,
}

impl Headway {
    pub(crate) fn note_result(&mut self, output: &str) {
        let mut hasher = DefaultHasher::new();
        output.hash(&mut hasher);
        self.has_news |= self.results.insert(hasher.finish());
        output.clone_into(&mut self.latest_result);
    }

    /// Whether these newly resolved items are real work: within the size that the plan gives its ledger, or with no
    /// size, backed by something that the host showed.
    pub(crate) fn counts(&mut self, items: &[String], session: &Session) -> bool {
        let Some(ledger) = session.plan().and_then(|plan| plan.memory.ledger.as_ref()) else { return false };
        if items.is_empty() {
            return false;
        }
        let size = ledger.items.len().max(ledger.expected.unwrap_or_default() as usize);
        let was_shown = || self.has_news || items.iter().any(|item| self.latest_result.contains(item.trim()));
        let counts = self.counted_rows < size
            || items.iter().any(|item| session.is_planned_row(item))
            || (size == 0 && was_shown());
        if counts {
            (self.counted_rows, self.has_news) = (self.counted_rows + items.len(), false);
        }
        counts
    }
}
