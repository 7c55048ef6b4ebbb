//! A command in the sandbox, whose changes pass through the gate after it has run.

use countersign_core::observed::Changed;
use countersign_core::{Call, Observation, Outcome, Session, Time, mask_output};
use serde::{Deserialize, Serialize};

use super::{Ending, Stage, Task, Work};

/// A command that has ended. Its outcome is recorded once it is known what became of its changes.
#[derive(Serialize, Deserialize)]
pub(super) struct EndedCommand {
    /// Its entry in the journal, how it ended and what it printed, until the model has been told.
    result: Option<(u64, Outcome, String)>,
    /// The call that applies its changes.
    pub(super) changes: Call,
}

impl Work {
    /// Says whether the changes are now to be judged. Those of a look or a check never reach the workspace.
    pub(super) fn hold_changes(
        &mut self,
        call: u64,
        outcome: Outcome,
        output: &str,
        changed: Changed,
        session: &Session,
    ) -> bool {
        if !matches!(self.task, Task::Call(_) | Task::Exact { .. }) {
            self.observed.get_or_insert_default().changed = Some(changed);
            return false;
        }
        let changes = session.call_for_changes(call, changed);
        self.stage = Stage::Observed(changes.clone());
        self.command = Some(EndedCommand { result: Some((call, outcome, output.to_owned())), changes });
        true
    }

    /// The model must not think that a look or a check has changed the workspace.
    pub(super) fn with_dropped_changes(&self, mut ending: Ending) -> Ending {
        let Some(changed) = self.observed.as_ref().and_then(|observed| observed.changed.as_ref()) else {
            return ending;
        };
        let note = format!("Its changes did not reach the workspace, and are dropped: {}.", changed.listed());
        ending.message = format!("{} {note}", ending.message).trim_start().to_owned();
        if let Some(output) = ending.output.as_mut().filter(|_| self.is_look()) {
            for file in &changed.files {
                let diff = file.patch.as_ref().map(|patch| mask_output(&patch.diff));
                output.extend(diff.map(|diff| format!("\n--- {}\n{diff}", file.path)));
            }
        }
        ending
    }
}

impl EndedCommand {
    /// For changes that were refused, and that the person has now allowed.
    pub(super) fn reported_earlier(changes: Call) -> Self {
        Self { result: None, changes }
    }

    /// `applying` is how the call for its changes ended.
    pub(super) fn finish(self, applying: Ending, session: &mut Session, now: Time) -> Ending {
        let Self { result, changes } = self;
        let files = changes.context.changed.as_ref().map(Changed::listed).unwrap_or_default();
        let mut message = match &applying.output {
            _ if applying.succeeded => format!("It changed {files}."),
            Some(why) => format!("Its changes did not reach the workspace. {why}"),
            None => applying.message,
        };
        let mut succeeded = applying.succeeded;
        match &result {
            None if succeeded => {
                message = format!(
                    "The person allowed it, so the command's changes are now applied. {message} Do not run it again."
                );
            }
            None => {}
            Some((call, outcome, output)) => {
                if session.permission_for(*call).is_some_and(|permission| !permission.reaches.is_empty()) && !succeeded
                {
                    message = format!("The command ran, and what it did outside the sandbox stands. {message}");
                }
                let _ = session
                    .observe(Observation::Outcome { call: *call, outcome: *outcome, output: output.clone() }, now);
                if *outcome != Outcome::Succeeded {
                    (succeeded, message) = (false, format!("It failed. {message}"));
                }
            }
        }
        Ending {
            succeeded,
            changed_files: applying.succeeded,
            message,
            output: result.map(|(_, _, output)| output),
            refused: applying.refused,
            refused_changes: applying.refused.map(|_| changes),
            declined: applying.declined,
            ..Ending::default()
        }
    }
}
