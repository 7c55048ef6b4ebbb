//! A call that the person allows is made again, and is then listed and counted once. The journal has every try.

use super::{CallRecord, State};
use crate::{Call, Verdict};

/// How far back the earlier tries of a call are looked for.
const RECENT_CALLS: usize = 10;

impl State {
    pub(super) fn drop_earlier_tries(&mut self, made: &CallRecord) {
        let recent = || self.calls.iter().rev().take(RECENT_CALLS);
        let is_a_try = |record: &CallRecord| {
            (record.was_stopped() || record.called.verdict == Verdict::Ask)
                && record.allowed != Some(false)
                && is_same_call(&record.called.call, &made.called.call)
        };
        if made.called.verdict == Verdict::Allow
            && recent().any(|(_, record)| record.allowed == Some(true) && is_a_try(record))
        {
            let tries: Vec<u64> = recent().filter(|(_, record)| is_a_try(record)).map(|(id, _)| *id).collect();
            for id in tries {
                self.calls.remove(&id);
            }
        }
    }
}

fn is_same_call(one: &Call, other: &Call) -> bool {
    let (seen, seen_again) = (&one.context, &other.context);
    (&one.tool, &one.args) == (&other.tool, &other.args)
        && (&seen.control, &seen.record) == (&seen_again.control, &seen_again.record)
        && seen.changed.is_some() == seen_again.changed.is_some()
}
