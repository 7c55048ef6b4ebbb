//! A command in the sandbox, whose changes pass through the gate after it has run.

use countersign_core::observed::Changed;
use countersign_core::{Call, Observation, Outcome, Session, Time, mask_output};
use serde::{Deserialize, Serialize};

use super::{Ending, Stage, Task, Work};

/// A command that has ended. Its outcome is recorded once it is known what became of its changes.
#[derive(Serialize, Deserialize)]
pub(super) struct EndedCommand {
    call: u64,
    outcome: Outcome,
    output: String,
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
        self.command = Some(EndedCommand { call, outcome, output: output.to_owned(), changes });
        true
    }

    /// The model must not think that a look or a check has changed the workspace.
    pub(super) fn with_dropped_changes(&self, mut ending: Ending) -> Ending {
        let Some(changed) = self.observed.as_ref().and_then(|observed| observed.changed.as_ref()) else {
            return ending;
        };
        let note = format!("Its changes stayed in the sandbox, and are dropped: {}.", changed.listed());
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
    /// `applying` is how the call for its changes ended.
    pub(super) fn finish(self, applying: Ending, session: &mut Session, now: Time) -> Ending {
        let Self { call, outcome, output, changes } = self;
        let _ = session.observe(Observation::Outcome { call, outcome, output: output.clone() }, now);
        let files = changes.context.changed.as_ref().map(Changed::listed).unwrap_or_default();
        let of_changes = match &applying.output {
            _ if applying.succeeded => format!("It changed {files}."),
            Some(why) => format!("Its changes did not reach the workspace. {why}"),
            None => applying.message,
        };
        let succeeded = outcome == Outcome::Succeeded;
        Ending {
            succeeded: succeeded && applying.succeeded,
            changed_files: applying.succeeded,
            message: if succeeded { of_changes } else { format!("It failed. {of_changes}") },
            output: Some(output),
            refused: applying.refused,
            refused_changes: applying.refused.map(|_| changes),
            declined: applying.declined,
            ..Ending::default()
        }
    }
}
