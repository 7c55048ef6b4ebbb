//! What the call in a question would do to files.

use anyhow::Result;
use countersign_edits::{Edits, FileDiff};
use countersign_host::layout::{LineKind, ViewPart};
use countersign_host::tables::TableView;
use countersign_host::types::Call;
use countersign_host::{Countersign, Session};

use crate::draw;

/// The question, with the diff of what it would allow. Where there can be no diff, the call's values still show.
pub(super) fn question(
    core: &mut Countersign,
    session: Session,
    shown: &TableView,
    edits: &Edits,
    diffs_of: impl FnOnce(&Call) -> Vec<FileDiff>,
) -> Result<String> {
    let mut lines = core.session_lines(session, ViewPart::Waiting)?;
    let mut diffs = Vec::new();
    if let Some(changed) = core.changes_in_question(session)? {
        diffs = edits.preview(&changed.id).unwrap_or_default();
    } else if let Some(call) = core.call_in_question(session)? {
        diffs = diffs_of(&call);
        let says_it_all = |diff: &FileDiff| !diff.hunks.is_empty() && call.row.is_none();
        if diffs.first().is_some_and(says_it_all) {
            lines.retain(|line| line.kind != LineKind::Value);
        }
    }
    Ok(draw::waiting(&lines, &shown.values, &diffs))
}
