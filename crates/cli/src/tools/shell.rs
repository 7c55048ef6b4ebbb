//! Running a command line.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use countersign_host::driving::Ran;
use countersign_host::types::Outcome;
use wait_timeout::ChildExt;

use crate::terminal;

const TIME_LIMIT: Duration = Duration::from_secs(20 * 60);
const OUTPUT_LIMIT: u64 = 256 << 20;
/// How much is kept of each end of the output.
const KEPT_BYTES: u64 = 8_000;
/// These would make a line mean something other than what the gate read.
const SHELL_VARIABLES: [&str; 6] = ["BASH_ENV", "BASHOPTS", "SHELLOPTS", "CDPATH", "GLOBIGNORE", "ENV"];

pub(super) fn run(line: &str, workspace: &Path, hidden_variables: &[String]) -> Result<Ran> {
    // A file, unlike a pipe, cannot fill up or be held open by something that the command leaves running.
    let mut output = tempfile::tempfile()?;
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
    // In a group of its own it can be stopped whole, and cannot read the person's terminal.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.spawn().context("cannot start bash")?;
    let started = Instant::now();
    let (outcome, ending) = loop {
        let stopped = match child.wait_timeout(Duration::from_millis(100))? {
            Some(status) if status.success() => break (Outcome::Succeeded, String::new()),
            Some(status) => break (Outcome::Failed, format!("It ended with {status}.\n")),
            None if terminal::is_interrupted() => "the person interrupted it",
            None if started.elapsed() > TIME_LIMIT => "it ran for 20 minutes",
            None if output.metadata()?.len() > OUTPUT_LIMIT => "it printed 256 MiB",
            None => continue,
        };
        stop(&mut child);
        break (Outcome::Unknown, format!("It was stopped, because {stopped}.\n"));
    };
    Ok(Ran { outcome, output: ending + &both_ends(&mut output)?, file: None })
}

/// Failing to kill means that it has ended already.
fn stop(child: &mut Child) {
    #[cfg(unix)]
    let _ = nix::sys::signal::killpg(nix::unistd::Pid::from_raw(child.id().cast_signed()), nix::sys::signal::SIGKILL);
    let _ = child.kill();
    let _ = child.wait();
}

fn both_ends(output: &mut File) -> Result<String> {
    let length = output.metadata()?.len();
    let mut part = |start: u64, most: u64| {
        let mut bytes = Vec::new();
        output.seek(SeekFrom::Start(start))?;
        output.by_ref().take(most).read_to_end(&mut bytes)?;
        anyhow::Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    match length.saturating_sub(2 * KEPT_BYTES) {
        0 => part(0, length),
        left_out => Ok(format!(
            "{}\n… {left_out} bytes left out …\n{}",
            part(0, KEPT_BYTES)?,
            part(length - KEPT_BYTES, KEPT_BYTES)?
        )),
    }
}
