//! Calls that hold secrets. Only memory has them whole, and nothing is stored against which a guess could be checked,
//! so after a restart such a call must be made anew before a person can answer for it.

use std::collections::BTreeMap;

use super::Session;
use crate::state::{Event, PendingQuestion};
use crate::{Call, Reason, Refusal, Time, mask};

/// How many of the latest such calls are kept, beside the one that is before the person.
const KEPT_CALLS: usize = 16;

/// The latest calls that the journal does not hold whole, by entry. A person confirms the real values.
#[derive(Clone, Debug, Default)]
pub(super) struct UnmaskedCalls(BTreeMap<u64, Call>);

impl Session {
    /// Whether the open question would have to be asked again after a restart. A host that can stay alive should.
    pub fn has_unstored_question(&self) -> bool {
        self.asked_call().is_some_and(|(_, call)| self.is_stored_masked(call))
    }

    pub(super) fn keep_unmasked(&mut self, id: u64, call: &Call) {
        self.unmasked.0.insert(id, call.clone());
        if self.unmasked.0.len() > KEPT_CALLS {
            let allowed = self.state().run.as_ref().and_then(|run| Some(run.pass.as_ref()?.call));
            let needed = self.asked_call().map(|(_, call)| call).or(allowed);
            let oldest = self.unmasked.0.keys().copied().find(|id| Some(*id) != needed);
            self.unmasked.0.retain(|id, _| Some(*id) != oldest);
        }
    }

    /// The call as it was made, while memory has it, and otherwise as the journal does.
    pub(crate) fn fullest_call(&self, id: u64) -> Option<&Call> {
        self.unmasked.0.get(&id).or_else(|| Some(&self.state().calls.get(&id)?.called.call))
    }

    pub(super) fn digest_of_confirmed_call(&self) -> Option<String> {
        let id = self.state().run.as_ref()?.pass.as_ref()?.call;
        match self.unmasked.0.get(&id) {
            Some(real) => Some(real.digest(&self.state().opening.id)),
            None => self.state().calls.get(&id)?.called.digest.clone(),
        }
    }

    /// Whether only a masked copy of a call that did not pass is left.
    pub(crate) fn is_unseen(&self, call: u64) -> bool {
        !self.unmasked.0.contains_key(&call) && self.is_stored_masked(call)
    }

    pub(super) fn has_unseen_question(&self) -> bool {
        self.asked_call().is_some_and(|(_, call)| self.is_unseen(call))
    }

    /// Says whether there was such a question.
    pub(super) fn withdraw_unseen_question(&mut self, now: Time) -> bool {
        let unseen = self.asked_call().filter(|(_, call)| self.is_unseen(*call));
        unseen.map(|(question, _)| self.record(Event::Withdrawn { question }, now)).is_some()
    }

    /// For a session that was opened to be looked at, whose question still stands.
    pub(super) fn require_seen_question(&mut self, now: Time) -> Result<(), Refusal> {
        if self.withdraw_unseen_question(now) {
            let message = "That call held a secret, which is never stored, so you cannot see all of it. Go on with the \
                           run, and you will be asked again with its real values.";
            return Err(Refusal::new(Reason::NotCurrent, message));
        }
        Ok(())
    }

    /// The open question, and the call that it asks leave for.
    fn asked_call(&self) -> Option<(u64, u64)> {
        match self.state().pending_question.as_ref()? {
            (question, PendingQuestion::Call(call) | PendingQuestion::Amendment { call, .. }) => {
                Some((*question, *call))
            }
            _ => None,
        }
    }

    fn is_stored_masked(&self, call: u64) -> bool {
        let Some(called) = self.state().calls.get(&call).map(|record| &record.called) else { return false };
        // Earlier versions stored a digest of every call that did not pass.
        let differs =
            |digest: &String| mask::is_in(&called.call) && *digest != called.call.digest(&self.state().opening.id);
        called.digest.as_ref().is_none_or(differs)
    }
}

/// Whether the call has anything that `masked`, its copy for the journal, hides or leaves out as secret.
pub(super) fn holds_secret(call: &Call, masked: &Call) -> bool {
    let mut patches =
        call.context.changed.iter().flat_map(|changed| &changed.files).filter_map(|file| file.patch.as_ref());
    // The copy may also differ in how it writes a number, which a digest does not show.
    (masked != call && masked.digest("") != call.digest("")) || patches.any(|patch| mask::is_secret("", &patch.diff))
}
