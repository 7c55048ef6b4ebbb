//! Takes the host's answer to an action, and tells the session what was observed.

use countersign_core::observed::Context;
use countersign_core::{Call, Observation, Outcome, Session, Time, mask};

use super::checks::PAGE_LOOK_MILLISECONDS;
use super::{Stage, Task, Work};
use crate::Answer;

impl Work {
    /// The session refuses an observation only when the run has moved on, which the next move finds out.
    pub(crate) fn take(&mut self, answer: Answer, session: &mut Session, now: Time) {
        match (answer, &self.stage, &self.task) {
            (Answer::Command { outcome, output, changed }, &Stage::Running(call), _) => {
                let changed = changed.filter(|changed| !changed.files.is_empty());
                let masked = session.output_for_model(call, output.clone());
                if !changed.is_some_and(|changed| self.hold_changes(call, outcome, &masked, changed, session)) {
                    self.take(Answer::Ran { outcome, output, file: None }, session, now);
                }
            }
            (Answer::Ran { outcome, output, file }, &Stage::Running(call), _) => {
                let output = session.output_for_model(call, output);
                let _ = session.observe(Observation::Outcome { call, outcome, output: output.clone() }, now);
                if let Some((path, digest)) = file {
                    let _ = session.observe(Observation::FileRead { path, digest }, now);
                }
                self.stage = if outcome == Outcome::Unknown {
                    self.lost()
                } else {
                    Stage::Ran { succeeded: outcome == Outcome::Succeeded, output }
                };
            }
            (Answer::Acted { outcome, output, traffic }, &Stage::Running(call), _) => {
                let output = session.output_for_model(call, output);
                let _ = session.observe(Observation::Acted { call, outcome, output: output.clone(), traffic }, now);
                self.stage = Stage::Judged { call, output };
            }
            (
                Answer::Observed { args, context },
                Stage::Fresh,
                Task::Look(call) | Task::Call(call) | Task::Exact { call, .. } | Task::Repeat { call, .. },
            ) => {
                self.observed = Some(Context::clone(&context));
                let call = Call { args, context, ..call.clone() };
                self.stage = Stage::Observed(call);
            }
            (Answer::Page { url, text }, Stage::Fresh | Stage::Looked { .. }, Task::Done { step, .. }) => {
                let _ = session.observe(Observation::Page { step: step.clone(), url, text }, now);
                let times = if let Stage::Looked { times, .. } = self.stage { times + 1 } else { 1 };
                self.stage = Stage::Looked { times, again_at: Time(now.0.saturating_add(PAGE_LOOK_MILLISECONDS)) };
            }
            (Answer::Unobservable(output), Stage::Fresh | Stage::Looked { .. }, _) => {
                (self.stage, self.was_unobservable) =
                    (Stage::Ran { succeeded: false, output: mask::page(&output) }, true);
            }
            _ => {}
        }
    }
}
