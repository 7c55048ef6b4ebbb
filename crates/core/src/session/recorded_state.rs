//! A session's state together with the entries that made it. Nothing outside this file can change one without the other.

use super::JournalHead;
use crate::Time;
use crate::state::{Event, State};

#[derive(Clone, Debug, Default)]
pub(super) struct RecordedState {
    state: State,
    head: JournalHead,
    /// The lines that the host has yet to store.
    unsaved: Vec<String>,
}

impl RecordedState {
    pub(super) fn replayed(state: State, head: JournalHead) -> Self {
        Self { state, head, unsaved: Vec::new() }
    }

    pub(super) fn state(&self) -> &State {
        &self.state
    }

    pub(super) fn head(&self) -> &JournalHead {
        &self.head
    }

    /// Returns the entry's number.
    pub(super) fn record(&mut self, event: Event, now: Time) -> u64 {
        if self.state.would_begin_draft(&event) {
            self.record(Event::DraftBegun, now);
        }
        // A clock set back must not reorder the journal.
        let at = now.max(self.state.last_at);
        self.unsaved.push(self.head.append(at, &event));
        self.state.apply(self.head.entries, at, event);
        self.head.entries
    }

    pub(super) fn take_unsaved(&mut self) -> Vec<String> {
        std::mem::take(&mut self.unsaved)
    }
}
