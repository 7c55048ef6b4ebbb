//! How a command ended, for the model and for the person.

use countersign_host::commands::Changed;
use countersign_host::types::Outcome;

use super::process;

/// The status with which bash says so.
const NOT_FOUND: i32 = 127;
const CLOSED_PIPE: i32 = 141;

pub(crate) enum Ending {
    Exited(i32),
    /// Why, in words that can follow "because".
    Stopped(String),
    NotStarted(String),
}

pub(crate) struct Ended {
    pub(crate) ending: Ending,
    pub(crate) outcome: Outcome,
    /// For the model: how it ended, and what it printed.
    pub(crate) output: String,
    /// What else both should know.
    pub(crate) note: Option<String>,
    pub(crate) changed: Option<Changed>,
}

impl Ended {
    /// `reaches_outside` says whether it can have had an effect that dropping its changes does not take back.
    pub(super) fn new(ending: Ending, printed: &str, reaches_outside: bool) -> Self {
        let (outcome, words) = match &ending {
            Ending::Exited(0) => (Outcome::Succeeded, String::new()),
            Ending::Exited(NOT_FOUND) => {
                (Outcome::Failed, format!("A command was not found. {}.\n", process::searched()))
            }
            Ending::Exited(CLOSED_PIPE) => {
                let why = "a command such as head closed its pipe, so the one before it could not finish";
                (Outcome::Failed, format!("It ended with exit status {CLOSED_PIPE}: {why}.\n"))
            }
            Ending::Exited(status) => (Outcome::Failed, format!("It ended with exit status: {status}.\n")),
            Ending::Stopped(why) if reaches_outside => (Outcome::Unknown, format!("It was stopped, because {why}.\n")),
            Ending::Stopped(why) => (Outcome::Failed, format!("It was stopped, because {why}. It changed nothing.\n")),
            Ending::NotStarted(why) => (Outcome::NotRun, format!("It was not started: {why}.\n")),
        };
        Self { ending, outcome, output: words + printed, note: None, changed: None }
    }

    pub(super) fn not_started(error: &anyhow::Error) -> Self {
        Self::new(Ending::NotStarted(format!("{error:#}")), "", false)
    }

    /// The command has then not done its work, whatever its exit status.
    pub(super) fn drop_changes(&mut self, why: &str, reaches_outside: bool) {
        self.add_note(&format!("{why}, so none of its changes were applied."));
        if !reaches_outside {
            self.outcome = Outcome::NotRun;
        }
    }

    pub(super) fn add_note(&mut self, note: &str) {
        self.output = format!("{note}\n{}", self.output);
        self.note = Some(self.note.take().map_or_else(|| note.to_owned(), |earlier| format!("{earlier}\n{note}")));
    }
}
