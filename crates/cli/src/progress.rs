//! What a run has done since the last look, as it happens.

use std::collections::BTreeSet;

use countersign_host::review::{StepCard, StepState, View};

use crate::draw;
use crate::terminal::say;

pub(crate) struct Progress {
    call: u64,
    steps: BTreeSet<String>,
    resolved_rows: u32,
}

impl Progress {
    pub(crate) fn from_here(view: &View) -> Self {
        Self {
            call: view.activity.last().map_or(0, |call| call.id),
            steps: done(view).map(|step| step.id.clone()).collect(),
            resolved_rows: view.ledger.as_ref().map_or(0, |ledger| ledger.resolved),
        }
    }

    pub(crate) fn show(&mut self, view: &View) {
        let shown = self.call;
        for call in view.activity.iter().filter(|call| call.id > shown) {
            if let Some(line) = draw::activity(call) {
                say(&line);
                self.call = call.id;
            }
        }
        if let Some(ledger) = view.ledger.as_ref().filter(|ledger| ledger.resolved > self.resolved_rows) {
            say(&format!("  ledger   {} of {}", ledger.resolved, ledger.total.max(ledger.expected.unwrap_or(0))));
        }
        done(view).filter(|step| !self.steps.contains(&step.id)).for_each(|step| say(&draw::step_done(&step.action)));
        *self = Self { call: self.call, ..Self::from_here(view) };
    }
}

fn done(view: &View) -> impl Iterator<Item = &StepCard> {
    view.card.iter().flat_map(|card| &card.steps).filter(|step| step.state == StepState::Done)
}
