//! Holding Claude Code, Gemini CLI and Codex to a plan, through their hooks.
//!
//! A hook is a new process for each event, and loading the component and a journal would make it slow. So it passes the
//! event over a socket to a gate, which is one process for each conversation. That socket takes no command of the
//! person's.

mod agents;
mod calls;
mod command_changes;
mod commands;
mod conversation;
mod messages;
mod outcomes;
mod paths;
mod plans;
mod searches;
mod server;
mod socket;
mod unconfined;

use std::io::Read as _;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub(crate) use self::agents::{OtherAgent, SERVER_NAME};
pub(crate) use self::command_changes::ChangedPath;
pub(crate) use self::commands::{CommandEnd, CommandStart, Ending, conversation_of_command};
pub(crate) use self::conversation::is_sandbox_usable;
pub(crate) use self::messages::GRANTED_ARGUMENT;
pub(crate) use self::plans::CONVERSATION_ARGUMENT;
pub(crate) use self::server::serve;
use self::socket::MAX_MESSAGE_BYTES;
pub(crate) use self::socket::{ANSWER_LIMIT, Request, ask};

/// All three agents take this status, with a message, as a refusal.
const REFUSED: u8 = 2;

/// `countersign hook`. These agents let a call through when a hook fails in any other way.
pub(crate) fn answer_event(agent: OtherAgent) -> ExitCode {
    match pass_to_gate(agent) {
        Ok(answer) => {
            println!("{answer}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("Countersign could not check this, so it is refused: {error:#}");
            ExitCode::from(REFUSED)
        }
    }
}

fn pass_to_gate(agent: OtherAgent) -> Result<Value> {
    let mut input = Vec::new();
    std::io::stdin().take(MAX_MESSAGE_BYTES).read_to_end(&mut input)?;
    ensure!((input.len() as u64) < MAX_MESSAGE_BYTES, "the event is larger than the limit of 32 MiB");
    let event: messages::Event = serde_json::from_slice(&input).context("the agent's event cannot be read")?;
    let conversation = socket::conversation_name(agent, &event.session_id);
    socket::ask_starting_gate(agent, &conversation, &Request::Event(event.into()))
}
