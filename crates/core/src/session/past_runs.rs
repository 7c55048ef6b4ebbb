//! An earlier run of a schedule, rebuilt from the journal so that the session's state need not hold it.

use super::Session;
use super::journal::Entry;
use crate::Problem;
use crate::state::{Event, State};

/// Applies a journal's entries up to the end of one run, and none after it.
#[derive(Clone, Debug)]
pub(super) struct RunSearch {
    number: u32,
    is_found: bool,
}

impl RunSearch {
    pub(super) fn new(number: u32) -> Self {
        Self { number, is_found: false }
    }

    pub(super) fn apply(&mut self, state: &mut State, entry: Entry) {
        if self.is_found {
            return;
        }
        // A new schedule ends the run that is under way, and takes its place at once.
        let replaced = matches!(entry.event, Event::Approved { .. }).then(|| state.clone());
        state.apply(entry.seq, entry.at, entry.event);
        let last = state.standing.as_ref().and_then(|standing| standing.results.last());
        let Some(ended) = last.filter(|run| self.number > 0 && run.number == self.number).cloned() else { return };
        if let Some(replaced) = replaced {
            *state = replaced;
        }
        state.narrow_to_run(ended);
        self.is_found = true;
    }

    pub(super) fn require_found(&self, state: &State) -> Result<(), Problem> {
        let why = match state.runs_ended {
            _ if self.is_found => return Ok(()),
            0 => "no scheduled run has ended yet".to_owned(),
            last => format!("those that have ended are 1 to {last}"),
        };
        Err(Problem::new("", format!("there is no run {}: {why}", self.number)))
    }
}

impl Session {
    /// How many runs of a schedule have ended. They are numbered from 1, and missed ones are not counted.
    pub fn runs_ended(&self) -> u32 {
        self.state().runs_ended
    }
}
