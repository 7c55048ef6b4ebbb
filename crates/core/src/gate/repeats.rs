//! Whether a call repeats one that may have had its effect.

use serde_json::Value;

use super::Attempt;
use crate::contract::Share;
use crate::plan::{Key, Site};
use crate::state::Run;
use crate::text::key;
use crate::{Call, mask};

/// An earlier call that tried the same thing, with an outcome that nobody knows.
pub(super) fn earlier_try(run: &Run, attempt: &Attempt, shares: &[Share]) -> Option<u64> {
    if run.possibly_applied().is_empty() {
        return None;
    }
    let mut call = mask::call(attempt.call);
    let row = shares.first().and_then(|share| share.row.clone());
    if row.is_some() || !attempt.records.is_empty() {
        call.row = row;
    }
    let same = |earlier: &Call| {
        // An earlier version may have stored what is now masked.
        let earlier = &Call { row: earlier.row.clone(), ..mask::call(earlier) };
        let mut names = call.args.keys().chain(earlier.args.keys()).filter(|name| !attempt.tool.is_free(name));
        let given = |call: &Call, name: &str| call.args.get(name).filter(|value| !value.is_null()).cloned();
        !for_other_items(earlier, &call)
            && same_control(earlier, &call)
            && names.all(|name| match (given(earlier, name), given(&call, name)) {
                (Some(Value::String(one)), Some(Value::String(other))) if attempt.is_line(Key::Argument(name)) => {
                    share_a_command(&one, &other)
                }
                // An earlier version may also have masked what is now stored.
                (one, other) => one == other || (other.is_some() && one == Some(mask::MASK.into())),
            })
    };
    run.possibly_applied().iter().find(|(_, earlier)| same(earlier)).map(|(id, _)| *id)
}

/// The address may differ after a reload, so only the site counts.
fn same_control(one: &Call, other: &Call) -> bool {
    let site = |call: &Call| call.context.url.as_deref().and_then(Site::of);
    one.tool == other.tool && one.context.control == other.context.control && site(one) == site(other)
}

fn share_a_command(one: &str, other: &str) -> bool {
    let others = mask::command_names(other);
    one == other || mask::command_names(one).iter().any(|command| others.contains(command))
}

fn for_other_items(one: &Call, other: &Call) -> bool {
    let (records, others) = (&one.context.record, &other.context.record);
    let is_bulk = records.len() > 1 || others.len() > 1;
    let share_a_record = records.iter().any(|record| others.iter().any(|other| other.is_named(record.name())));
    let rows_differ = one.row.as_ref().zip(other.row.as_ref()).is_some_and(|(one, other)| key(one) != key(other));
    (rows_differ && !is_bulk) || (!records.is_empty() && !others.is_empty() && !share_a_record)
}
