//! Running a command line.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use countersign_host::driving::Ran;
use countersign_host::types::Outcome;
use wait_timeout::ChildExt;

use super::process;
use crate::interrupt;

const TIME_LIMIT: Duration = Duration::from_secs(20 * 60);
const OUTPUT_LIMIT: u64 = 256 << 20;
/// The status with which bash says so.
const NOT_FOUND: i32 = 127;
/// How much is kept of each end of the output.
const KEPT_BYTES: u64 = 8_000;
/// These would make a line mean something other than what the gate read.
const SHELL_VARIABLES: [&str; 6] = ["BASH_ENV", "BASHOPTS", "SHELLOPTS", "CDPATH", "GLOBIGNORE", "ENV"];

pub(super) fn run(line: &str, workspace: &Path, hidden_variables: &[String]) -> Result<Ran> {
    // A file, unlike a pipe, cannot fill up or be held open by something that the command leaves running.
    let mut output =
        tempfile::tempfile().context("it was not started, since there is no temporary file for its output")?;
    let mut command = Command::new("bash");
    command
        .args(["-c", "--", line])
        .current_dir(workspace)
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output.try_clone()?);
    for name in hidden_variables.iter().map(String::as_str).chain(SHELL_VARIABLES) {
        command.env_remove(name);
    }
    let mut child = process::start(&mut command)?;
    let started = Instant::now();
    let (outcome, ending) = loop {
        let stopped = match child.wait_timeout(Duration::from_millis(100))? {
            Some(status) if status.success() => break (Outcome::Succeeded, String::new()),
            Some(status) if status.code() == Some(NOT_FOUND) => {
                break (Outcome::Failed, format!("A command was not found. {}.\n", process::searched()));
            }
            Some(status) => break (Outcome::Failed, format!("It ended with {status}.\n")),
            None if interrupt::pending().is_some() => "the person interrupted it",
            None if started.elapsed() > TIME_LIMIT => "it ran for 20 minutes",
            None if output.metadata()?.len() > OUTPUT_LIMIT => "it printed 256 MiB",
            None => continue,
        };
        process::stop(&mut child);
        break (Outcome::Unknown, format!("It was stopped, because {stopped}.\n"));
    };
    Ok(Ran { outcome, output: ending + &process::both_ends(&mut output, KEPT_BYTES)?, file: None })
}
