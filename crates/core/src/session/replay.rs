//! Reading a journal a part at a time, from its start or from a checkpoint.
//!
//! A checkpoint is the state at one entry. It is only a cache: the host may lose it, and whatever does not fit is
//! ignored. The entries before it are not read, so an edit to one of them shows only in a replay from the start.

use serde::{Deserialize, Serialize};

use super::JournalHead;
use super::journal::Entry;
use super::past_runs::RunSearch;
use crate::state::State;
use crate::{Problem, json};

/// Changes with the core's source, and so whenever the state's layout or meaning could.
const BUILD: &str = env!("COUNTERSIGN_CORE_BUILD");
/// A new checkpoint is worth its cost once this many entries follow the last.
const ENTRIES_BETWEEN_CHECKPOINTS: u64 = 50;

/// The state that the entries so far lead to. [`Session::open_replayed`](super::Session::open_replayed) finishes it.
#[derive(Clone, Debug)]
pub struct Replay {
    reached: Reached,
    /// The head that the host kept, which the journal must pass through.
    known: Option<JournalHead>,
    /// How many entries a checkpoint stood in for.
    skipped: u64,
    run: Option<RunSearch>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Reached {
    head: JournalHead,
    state: State,
}

impl Replay {
    /// A journal with fewer entries gets no checkpoint.
    pub const LONG_JOURNAL: u64 = 500;

    pub fn new(known: Option<JournalHead>) -> Self {
        Self { reached: Reached::default(), known, skipped: 0, run: None }
    }

    /// Leads to the session as the run of its schedule with this number left it: that run's revision, report, ledger and
    /// calls, with a phase that says how it ended. It is only to be looked at, so its entries must never be stored.
    pub fn of_run(known: Option<JournalHead>, number: u32) -> Self {
        Self { run: Some(RunSearch::new(number)), ..Self::new(known) }
    }

    /// Goes on from a checkpoint. `entry` is the journal's line at which it was made. `None` if it is damaged, is from
    /// another build, or does not fit that line or `known`.
    pub fn from_checkpoint(checkpoint: &str, entry: &str, known: Option<JournalHead>) -> Option<Self> {
        let reached = read_checkpoint(checkpoint)?;
        let head = &reached.head;
        let leads_to_known = known.as_ref().is_none_or(|known| known.entries > head.entries || known == head);
        (leads_to_known && head.is_at(entry)).then_some(Self { skipped: head.entries, reached, known, run: None })
    }

    /// Verifies the next entries, and applies them. After an error, it stands at the last good entry.
    pub fn add(&mut self, lines: &[String]) -> Result<(), Problem> {
        self.add_and_visit(lines, &mut |_| {})
    }

    pub(crate) fn add_and_visit(&mut self, lines: &[String], visit: &mut dyn FnMut(&Entry)) -> Result<(), Problem> {
        let Reached { head, state } = &mut self.reached;
        head.read_on(lines, self.known.as_ref(), |entry| {
            visit(&entry);
            match &mut self.run {
                Some(search) => search.apply(state, entry),
                None => state.apply(entry.seq, entry.at, entry.event),
            }
        })
    }

    /// The journal's head, once every entry is added. Fails if its end is missing.
    pub fn end(&self) -> Result<&JournalHead, Problem> {
        self.reached.head.require_reached(self.known.as_ref()).map(|()| &self.reached.head)
    }

    /// Only the runs of a schedule leave entries behind that the state no longer holds. Any other journal gains
    /// little from a checkpoint, and is verified whole at every opening.
    pub fn needs_checkpoint(&self) -> bool {
        let Reached { head, state } = &self.reached;
        state.runs_started > 1
            && head.entries >= Self::LONG_JOURNAL
            && head.entries - self.skipped >= ENTRIES_BETWEEN_CHECKPOINTS
    }

    /// The state at the last entry that was added, as one line. `None` unless it reads back exactly the same.
    pub fn checkpoint(&self) -> Option<String> {
        let body = json::encode(&self.reached).to_string();
        let checkpoint = format!("{} {body}", seal(&body));
        (self.run.is_none() && read_checkpoint(&checkpoint)? == self.reached).then_some(checkpoint)
    }

    pub(super) fn finish(self) -> Result<(State, JournalHead), Problem> {
        self.end()?;
        self.run.iter().try_for_each(|search| search.require_found(&self.reached.state))?;
        Ok((self.reached.state, self.reached.head))
    }
}

fn read_checkpoint(checkpoint: &str) -> Option<Reached> {
    let (_, body) = checkpoint.split_once(' ').filter(|(digest, body)| *digest == seal(body))?;
    json::decode(serde_json::from_str(body).ok()?).ok()
}

/// Fits only this text in this build.
fn seal(body: &str) -> String {
    json::digest(&format!("{BUILD}{body}"))
}
