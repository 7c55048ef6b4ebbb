//! The scratchpad's notes, and the bounds of the ledger.

use serde::{Deserialize, Serialize};

use super::Run;
use crate::plan::Ledger;
use crate::text::shorten;
use crate::{Reason, Refusal};

/// A note in the scratchpad, or a field of a row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub name: String,
    /// Empty until it is noted.
    pub value: String,
}

impl Fact {
    pub(super) fn set(facts: &mut Vec<Self>, name: String, value: String) {
        match facts.iter_mut().find(|fact| fact.name == name) {
            Some(fact) => fact.value = value,
            None => facts.push(Self { name, value }),
        }
    }
}

pub(crate) fn require_item(item: &str) -> Result<(), Refusal> {
    if item.trim().is_empty() || item.chars().count() > Ledger::MAX_ITEM_CHARACTERS {
        let most = Ledger::MAX_ITEM_CHARACTERS;
        let message = format!("A name in the ledger has 1 to {most} characters, found {:?}.", shorten(item, 40));
        return Err(Refusal::new(Reason::Malformed, message));
    }
    Ok(())
}

pub(crate) fn require_room(run: &Run, new_rows: usize) -> Result<(), Refusal> {
    if run.rows.iter().len() + new_rows > Ledger::MAX_ROWS {
        let message = format!("The ledger is full at {} rows. Nothing was dropped. Finish those.", Ledger::MAX_ROWS);
        return Err(Refusal::new(Reason::MemoryFull, message));
    }
    Ok(())
}
