//! Running a command line where there is no sandbox.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use countersign_sandbox::KnownSecrets;
use wait_timeout::ChildExt;

use super::{Ended, Ending, Tools, links, process};
use crate::interrupt;

const OUTPUT_LIMIT: u64 = 256 << 20;
/// How much is kept of each end of the output.
const KEPT_BYTES: u64 = 8_000;
/// A longer line is shown in parts.
const LINE_BYTES: usize = 64 << 10;
/// These would make a line mean something other than what the gate read.
const SHELL_VARIABLES: [&str; 6] = ["BASH_ENV", "BASHOPTS", "SHELLOPTS", "CDPATH", "GLOBIGNORE", "ENV"];
/// Without these, `git status` in a cloned folder can run whatever that folder's own settings name.
pub(crate) const GIT_SETTINGS: [(&str, &str); 2] = [("safe.bareRepository", "explicit"), ("core.fsmonitor", "false")];

impl Tools {
    /// `is_read` says that it runs with no grant, because its text shows that it only reads.
    pub(crate) fn run_unconfined(&self, line: &str, is_read: bool, on_output: &mut dyn FnMut(&str)) -> Ended {
        let mut run = || {
            if is_read && let Some(path) = links::named_out_of_bounds(&self.workspace, line) {
                let path = path.strip_prefix(&self.workspace).unwrap_or(&path).display();
                bail!("{path} goes through a link to a secret, or to a place outside the workspace");
            }
            // A file, unlike a pipe, cannot fill up or be held open by something that the command leaves running.
            let output = tempfile::NamedTempFile::new().context("there is no temporary file for its output")?;
            let (reader, output) = (output.reopen()?, output.into_file());
            let secrets = KnownSecrets::find(&self.workspace);
            let mut child = process::start(self.bash(line).stdout(output.try_clone()?).stderr(output.try_clone()?))?;
            let mut follower =
                Follower { reader: BufReader::new(reader), line: Vec::new(), secrets: &secrets, on_output };
            let ending = self.wait(&mut child, &output, &mut follower);
            let ending = ending.unwrap_or_else(|error| Ending::Stopped(format!("it could not be watched: {error:#}")));
            if let Ending::Stopped(_) = ending {
                process::stop(&mut child);
            }
            follower.show_line();
            let printed = process::both_ends(&mut follower.reader, KEPT_BYTES).unwrap_or_default();
            Ok(Ended::new(ending, &secrets.mask(&printed), true))
        };
        run().unwrap_or_else(|error| Ended::not_started(&error))
    }

    fn bash(&self, line: &str) -> Command {
        let mut command = Command::new("bash");
        command.args(["-c", "--", line]).current_dir(&self.workspace).stdin(Stdio::null());
        for name in self.hidden_variables.iter().map(String::as_str).chain(SHELL_VARIABLES) {
            command.env_remove(name);
        }
        // They follow any that the user has set in this way.
        let own: u32 = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
        for (number, (key, value)) in (u64::from(own)..).zip(GIT_SETTINGS) {
            command.env(format!("GIT_CONFIG_KEY_{number}"), key).env(format!("GIT_CONFIG_VALUE_{number}"), value);
            command.env("GIT_CONFIG_COUNT", (number + 1).to_string());
        }
        command
    }

    fn wait(&self, child: &mut std::process::Child, output: &std::fs::File, follower: &mut Follower) -> Result<Ending> {
        let (started, minutes) = (Instant::now(), self.command_minutes);
        loop {
            let status = child.wait_timeout(Duration::from_millis(100))?;
            let length = output.metadata()?.len();
            follower.show_up_to(length.min(OUTPUT_LIMIT))?;
            return Ok(match status {
                Some(status) => Ending::Exited(number_of(status)),
                None if interrupt::pending().is_some() => Ending::Stopped("the person interrupted it".to_owned()),
                None if started.elapsed().as_secs() / 60 >= minutes => {
                    Ending::Stopped(format!("it ran for {minutes} min"))
                }
                None if length > OUTPUT_LIMIT => Ending::Stopped("it printed 256 MiB".to_owned()),
                None => continue,
            });
        }
    }
}

/// Passes the output on in whole lines, so that no secret is cut in two before it is masked.
struct Follower<'a> {
    reader: BufReader<std::fs::File>,
    line: Vec<u8>,
    secrets: &'a KnownSecrets,
    on_output: &'a mut dyn FnMut(&str),
}

impl Follower<'_> {
    fn show_up_to(&mut self, length: u64) -> Result<()> {
        let mut left = length.saturating_sub(std::io::Seek::stream_position(&mut self.reader)?);
        while left > 0 {
            let read = self.reader.by_ref().take(left.min(LINE_BYTES as u64)).read_until(b'\n', &mut self.line)?;
            left = if read == 0 { 0 } else { left - read as u64 };
            if self.line.ends_with(b"\n") || self.line.len() >= LINE_BYTES {
                self.show_line();
            }
        }
        Ok(())
    }

    fn show_line(&mut self) {
        (self.on_output)(&self.secrets.mask(&String::from_utf8_lossy(&self.line)));
        self.line.clear();
    }
}

/// As a shell gives it.
fn number_of(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}
