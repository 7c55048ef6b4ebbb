//! A piece of work as it is stored.

use super::{Stage, Task, Work};
use crate::stored::Masker;

const NOT_KEPT: &str = "This call was not made. It held a secret, which is never stored, and Countersign was restarted. \
                        Make it again with its real values.";

impl Work {
    /// The work as it goes on after a restart, with its secrets masked. `None` if it will be found again without this.
    pub(crate) fn for_storage(&self, masker: &Masker) -> Option<Self> {
        if matches!(self.task, Task::Look(_) | Task::Repeat { .. }) {
            return None;
        }
        let (task, is_masked) = masker.copy(&self.task)?;
        let stage = match (&self.stage, &task) {
            _ if self.command.is_some() => self.lost(),
            (Stage::Running(_), _) => self.lost(),
            (Stage::Ran { succeeded, output }, _) => {
                Stage::Ran { succeeded: *succeeded, output: masker.result(output) }
            }
            (Stage::Judged { call, output }, _) => Stage::Judged { call: *call, output: masker.result(output) },
            (_, Task::Exact { .. }) if is_masked => return None,
            (_, Task::Call(_) | Task::Amend { .. } | Task::Reach { .. } | Task::Values(_)) if is_masked => {
                Stage::Ran { succeeded: false, output: NOT_KEPT.to_owned() }
            }
            (Stage::Fresh | Stage::Observed(_), _) => Stage::Fresh,
            (Stage::Asked(id), _) => Stage::Asked(*id),
            (&Stage::Looked { times, again_at }, _) => Stage::Looked { times, again_at },
        };
        Some(Self { task, answers: self.answers.clone(), stage, observed: None, command: None, ..*self })
    }
}
