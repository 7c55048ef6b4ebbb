//! Starting and stopping other programs, and reading what they printed.

use std::io::{ErrorKind, Read, Seek, SeekFrom};
use std::process::{Child, Command};

use anyhow::{Context, Result, bail};

pub(crate) fn start(command: &mut Command) -> Result<Child> {
    // In a group of its own it can be stopped whole, and cannot read the person's terminal.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let program = command.get_program().display().to_string();
    match command.spawn() {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!("{program} was not found. {}", searched()),
        other => other.with_context(|| format!("cannot start {program}")),
    }
}

/// Under cron this is the usual cause, and is hard to guess.
pub(super) fn searched() -> String {
    std::env::var("PATH").map_or_else(|_| "PATH is not set".to_owned(), |path| format!("PATH is {path}"))
}

/// Failing to kill means that it has ended already.
pub(super) fn stop(child: &mut Child) {
    #[cfg(unix)]
    let _ = nix::sys::signal::killpg(nix::unistd::Pid::from_raw(child.id().cast_signed()), nix::sys::signal::SIGKILL);
    let _ = child.kill();
    let _ = child.wait();
}

/// The output, or if it is long its first and last `kept` bytes.
pub(super) fn both_ends(output: &mut (impl Read + Seek), kept: u64) -> Result<String> {
    let length = output.seek(SeekFrom::End(0))?;
    let mut part = |start: u64, most: u64| {
        let mut bytes = Vec::new();
        output.seek(SeekFrom::Start(start))?;
        output.by_ref().take(most).read_to_end(&mut bytes)?;
        anyhow::Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    match length.saturating_sub(2 * kept) {
        0 => part(0, length),
        left_out => Ok(format!("{}\n… {left_out} bytes left out …\n{}", part(0, kept)?, part(length - kept, kept)?)),
    }
}
