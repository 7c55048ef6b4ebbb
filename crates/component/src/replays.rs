//! The `replay` resource.

use std::cell::RefCell;

use countersign_core::Replay;

use crate::bindings::countersign::planner::review::JournalLine;
use crate::bindings::exports::countersign::planner::sessions as wit;
use crate::convert::Convert;

pub(crate) struct HeldReplay(pub(crate) RefCell<Replay>);

fn held(replay: Replay) -> wit::Replay {
    wit::Replay::new(HeldReplay(RefCell::new(replay)))
}

impl wit::GuestReplay for HeldReplay {
    fn start(known: Option<wit::JournalHead>) -> wit::Replay {
        held(Replay::new(known.convert()))
    }

    fn of_run(known: Option<wit::JournalHead>, number: u32) -> wit::Replay {
        held(Replay::of_run(known.convert(), number))
    }

    fn from_checkpoint(checkpoint: String, entry: String, known: Option<wit::JournalHead>) -> Option<wit::Replay> {
        Replay::from_checkpoint(&checkpoint, &entry, known.convert()).map(held)
    }

    fn add(&self, entries: Vec<String>) -> Result<(), String> {
        self.0.borrow_mut().add(&entries).map_err(|problem| problem.to_string())
    }

    fn add_and_describe(&self, entries: Vec<String>) -> Result<Vec<JournalLine>, String> {
        self.0.borrow_mut().add_and_describe(&entries).map(Convert::convert).map_err(|problem| problem.to_string())
    }

    fn end(&self) -> Result<wit::JournalHead, String> {
        self.0.borrow().end().map(|head| head.clone().convert()).map_err(|problem| problem.to_string())
    }

    fn new_checkpoint(&self) -> Option<String> {
        let replay = self.0.borrow();
        replay.needs_checkpoint().then(|| replay.checkpoint())?
    }
}
