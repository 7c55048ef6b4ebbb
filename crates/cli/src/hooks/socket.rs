//! How hooks, commands and the planning tools reach a conversation's gate: one line of JSON each way.

use std::io::{BufRead as _, BufReader, Read as _, Write as _};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt as _;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest as _, Sha256};

use super::messages::Event;
use super::{CommandEnd, OtherAgent};
use crate::files;

pub(crate) const MAX_MESSAGE_BYTES: u64 = 32 << 20;
/// The agents are told to wait longer than this, since they let a call through when a hook takes too long.
pub(crate) const ANSWER_LIMIT: Duration = Duration::from_secs(55 * 60);
const START_LIMIT: Duration = Duration::from_secs(20);
const START_AGAIN_AFTER: Duration = Duration::from_millis(500);
const NAME_BYTES: usize = 8;

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    Event(Box<Event>),
    PlanningTool { tool: String, args: Value },
    StartCommand { name: String, process: u32 },
    EndCommand { name: String, end: CommandEnd },
}

/// It is short, since a socket's whole path may have only about 100 bytes.
pub(super) fn conversation_name(agent: OtherAgent, session_id: &str) -> String {
    let digest = Sha256::digest(format!("{} {session_id}", agent.name()));
    digest.iter().take(NAME_BYTES).map(|byte| format!("{byte:02x}")).collect()
}

/// One of the conversation's files, in a folder that only the user can enter.
pub(super) fn file_of(conversation: &str, extension: &str) -> Result<PathBuf> {
    let is_a_name = conversation.len() == 2 * NAME_BYTES && conversation.chars().all(|c| c.is_ascii_hexdigit());
    ensure!(is_a_name, "{conversation:?} is not the name of a conversation");
    Ok(files::data_folder()?.join("gates").join(conversation).with_extension(extension))
}

pub(crate) fn ask<T: DeserializeOwned>(conversation: &str, request: &Request) -> Result<T> {
    let path = file_of(conversation, "sock")?;
    let stream = UnixStream::connect(&path).with_context(|| format!("cannot reach the gate at {}", path.display()))?;
    exchange(&stream, request)
}

pub(super) fn ask_starting_gate(agent: OtherAgent, conversation: &str, request: &Request) -> Result<Value> {
    let path = file_of(conversation, "sock")?;
    let (began, mut last_start) = (Instant::now(), None::<Instant>);
    loop {
        match UnixStream::connect(&path) {
            Ok(stream) => return exchange(&stream, request),
            Err(error) if began.elapsed() > START_LIMIT || error.kind() == std::io::ErrorKind::InvalidInput => {
                return Err(error).with_context(|| format!("cannot reach its gate at {}", path.display()));
            }
            Err(_) => {}
        }
        // A gate that finds another one still there, or just ending, leaves at once.
        if last_start.is_none_or(|time| time.elapsed() > START_AGAIN_AFTER) {
            path.parent().into_iter().try_for_each(files::make_private_folder)?;
            let mut gate = Command::new(std::env::current_exe()?);
            gate.args(["gate", agent.name(), conversation]).process_group(0);
            gate.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
            last_start = Some(Instant::now());
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn exchange<T: DeserializeOwned>(stream: &UnixStream, request: &Request) -> Result<T> {
    stream.set_read_timeout(Some(ANSWER_LIMIT))?;
    stream.set_write_timeout(Some(START_LIMIT))?;
    send(stream, request)?;
    let answer: Result<T, String> = receive(stream).context("its gate gave no answer")?;
    answer.map_err(Error::msg)
}

pub(super) fn send(mut stream: &UnixStream, message: &impl Serialize) -> Result<()> {
    Ok(stream.write_all(format!("{}\n", serde_json::to_string(message)?).as_bytes())?)
}

pub(super) fn receive<T: DeserializeOwned>(stream: &UnixStream) -> Result<T> {
    let mut line = String::new();
    BufReader::new(stream.take(2 * MAX_MESSAGE_BYTES)).read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
