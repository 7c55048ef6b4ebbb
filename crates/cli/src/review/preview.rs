//! What the call in a question would do to files.

use anyhow::Result;
use countersign_edits::FileDiff;
use countersign_host::tables::TableView;

use crate::agent::Agent;
use crate::draw;

impl Agent<'_> {
    /// The question, with the diff of what it would allow. Where there can be no diff, the call's values still show.
    pub(super) fn question(&mut self, shown: &TableView) -> Result<String> {
        let mut view = shown.view.clone();
        let mut diffs = Vec::new();
        if let Some(changed) = self.core.changes_in_question(self.session)? {
            diffs = self.edits.preview(&changed.id).unwrap_or_default();
        } else if let Some(call) = self.core.call_in_question(self.session)? {
            diffs = self.setup.tools.preview(&call, &self.edits).unwrap_or_default();
            let says_it_all = |diff: &FileDiff| !diff.hunks.is_empty() && call.row.is_none();
            if let Some(waiting) = view.waiting.as_mut().filter(|_| diffs.first().is_some_and(says_it_all)) {
                waiting.values.clear();
            }
        }
        Ok(draw::waiting(&view, &shown.values, &diffs))
    }
}
