//! What a piece of work does next, and how it ends.

use countersign_core::{Call, Decision};

use crate::{Action, data};

pub(crate) enum Move {
    Act(Action),
    Again,
    Over(Ending),
}

#[derive(Default)]
pub(crate) struct Ending {
    pub(crate) succeeded: bool,
    /// It was a look, or sent nothing, so it used up nothing.
    pub(crate) changed_nothing: bool,
    /// The host could not find or make it, as when its ref is out of date.
    pub(crate) out_of_date: bool,
    /// The host made it, and it failed or its outcome is not known.
    pub(crate) undelivered: bool,
    /// Countersign's own words.
    pub(crate) message: String,
    /// What a tool printed, which is data.
    pub(crate) output: Option<String>,
    /// The id of a call that the gate refused.
    pub(crate) refused: Option<u64>,
    /// That call, where it was for a command's changes.
    pub(crate) refused_changes: Option<Call>,
    /// A command's changes were applied.
    pub(crate) changed_files: bool,
    /// The person said no.
    pub(crate) declined: bool,
}

impl Ending {
    /// `limit` is how many characters of the output a model is given.
    pub(crate) fn for_model(&self, limit: usize) -> String {
        let output = self.output.as_deref().map(|output| data::marked(output, limit));
        format!("{}\n{}", self.message, output.unwrap_or_default()).trim().to_owned()
    }
}

impl Move {
    pub(super) fn over(succeeded: bool, message: impl Into<String>, output: Option<String>) -> Self {
        Self::Over(Ending { succeeded, message: message.into(), output, ..Ending::default() })
    }

    pub(super) fn declined(message: &str) -> Self {
        Self::Over(Ending { message: message.to_owned(), declined: true, ..Ending::default() })
    }

    pub(super) fn decided(decision: &Decision, output: Option<String>) -> Self {
        let prefix = if decision.is_allowed() { "" } else { "Refused: " };
        Self::over(decision.is_allowed(), format!("{prefix}{}", decision.message), output)
    }
}
