//! The records of a plan's rows, and where they are on their site. The gate checks the record of every change, so all
//! that is known here is only a hint.

pub(crate) mod address;
mod change;
pub(crate) mod outline;
mod places;

use countersign_core::{Call, Catalogue, Role, ToolKind};

pub(crate) use self::change::{Change, with_name};
pub(crate) use self::places::Places;

/// The call that opens an address, if the host has such a tool.
pub(crate) fn navigate(address: &str, tools: &Catalogue) -> Option<Call> {
    let mut moving = tools.iter().filter(|tool| tool.kind == Some(ToolKind::Navigate));
    moving.find_map(|tool| call(&tool.name, tool.argument_with(Role::Url)?, address, tools))
}

/// The call that lists the outline's lines with these words.
pub(crate) fn find(words: &str, tools: &Catalogue) -> Option<Call> {
    call("find", "text", words, tools)
}

pub(crate) fn click(reference: &str, tools: &Catalogue) -> Option<Call> {
    call("click", "ref", reference, tools)
}

fn call(tool: &str, argument: &str, value: &str, tools: &Catalogue) -> Option<Call> {
    Some(Call::with_argument(&tools.get(tool)?.name, argument, value))
}
