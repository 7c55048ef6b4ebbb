//! Edits belong to one revision. The person is told before it is replaced, and shown what was left behind after.

use countersign_core::Phase;
use countersign_core::review::TableRow;
use countersign_messages::Screen;
use leptos::prelude::*;

use super::edits::RowDraft;
use crate::bridge::{t, t_with};
use crate::session::Open;
use crate::widgets::{brief_lines, button, live, paragraph, parts, section};

/// For beside whatever would make a new revision.
pub(crate) fn revision_warning(open: Open) -> AnyView {
    let revision = open.part(|screen| screen.view.card.as_ref().map(|card| card.revision.clone()));
    let has_edits = Memo::new(move |_| revision.get().is_some_and(|shown| open.edits.read().contains_key(&shown)));
    live(move || paragraph("callout warning wide", t("edits_stay_behind")).filter(|_| has_edits.get()))
}

/// The edits to earlier revisions that the proposal does not have.
pub(crate) fn leftovers(open: Open) -> AnyView {
    let proposal = open.part(|Screen { view, .. }| {
        let card = view.card.as_ref().filter(|_| view.phase == Phase::Proposed)?;
        Some((card.revision.clone(), card.table.clone().unwrap_or_default()))
    });
    let missing = Memo::new(move |_| {
        let (proposal, store) = (proposal.read(), open.edits.read());
        let Some((revision, table)) = proposal.as_ref() else { return Vec::new() };
        let earlier = store.iter().filter(|(owner, _)| *owner != revision);
        earlier.flat_map(|(_, drafts)| drafts.values()).flat_map(|draft| missing_from(&table.rows, draft)).collect()
    });
    let dismiss = move || {
        let revision = proposal.get_untracked().map(|(revision, _)| revision);
        open.edits.write().retain(|owner, _| Some(owner) == revision.as_ref());
    };
    live(move || {
        let content = parts![brief_lines(missing.get())?, button("dismiss", "link", dismiss)];
        Some(section("edits_left_behind", "callout warning leftovers", content))
    })
}

fn missing_from(rows: &[TableRow], draft: &RowDraft) -> Vec<String> {
    let same: Vec<_> = rows.iter().filter(|row| row.record == draft.record && row.action == draft.action).collect();
    if draft.unticked {
        return same.first().map(|_| t_with("was_unticked", &[&draft.record])).into_iter().collect();
    }
    let cells = || same.iter().flat_map(|row| &row.cells);
    let missing = draft.values.iter().filter(|(id, text)| !cells().any(|cell| cell.id == **id && cell.to == **text));
    let line = |(id, text): (&String, &String)| {
        t_with("was_typed", &[&draft.record, &countersign_core::text::visible_line(id), text])
    };
    missing.map(line).collect()
}
