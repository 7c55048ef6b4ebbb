//! Starting bubblewrap, reading a command's output, and seeing that nothing outlives it.

use std::fs;
use std::io::{self, ErrorKind, IoSliceMut, PipeReader, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::socket::{ControlMessageOwned, MsgFlags, UnixCredentials, recvmsg, setsockopt, sockopt};

use super::bubblewrap::Bubblewrap;
use super::layer::Layer;
use super::limits::{Processes, THREADS_FOR_A_PROCESS, Watch};
use super::system_calls;
use super::view::View;
use crate::{Ending, Limits, Stop};

#[rustfmt::skip]
const CONFINEMENT: &[&str] = &[
    "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--die-with-parent", "--new-session",
    "--proc", "/proc", "--dev", "/dev", "--size", "1073741824", "--tmpfs", "/dev/shm",
];

/// Runs inside. It tells us its process over standard input and waits for the word to go on. The lower priority leaves
/// our threads the time to stop it.
const START: &str = r#"echo >&0 && read -r go || exit
ulimit -c 0; { ulimit -u "$0" || ulimit -p "$0"; } 2>/dev/null
exec nice -n 10 "$@" </dev/null 2>&1"#;

/// How often `should_stop` is asked while the command is silent.
const ASK_EVERY_MILLISECONDS: u8 = 50;
/// Some kernels refuse a layer until the last command's mount of it has gone, which waits for the disk.
const WAIT_WHILE_BUSY: Duration = Duration::from_secs(30);

pub(super) struct Launch<'a> {
    pub(super) bubblewrap: &'a Bubblewrap,
    pub(super) layer: &'a Layer,
    pub(super) view: &'a View,
    pub(super) limits: Limits,
}

/// A sandbox that is set up, and whose command has not begun.
pub(super) struct Waiting {
    child: Child,
    control: UnixStream,
    output: PipeReader,
    processes: Processes,
}

impl Waiting {
    /// Ends the sandbox without running its command.
    pub(super) fn abandon(self) -> Result<()> {
        let Self { mut child, control, .. } = self;
        drop(control);
        child.wait()?;
        Ok(())
    }
}

impl Launch<'_> {
    pub(super) fn run(
        &self,
        line: &str,
        on_bytes: &mut dyn FnMut(&[u8]) -> Result<()>,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Ending> {
        self.go(self.start(line)?, on_bytes, should_stop)
    }

    pub(super) fn go(
        &self,
        waiting: Waiting,
        on_bytes: &mut dyn FnMut(&[u8]) -> Result<()>,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Ending> {
        let Waiting { mut child, mut control, output, processes } = waiting;
        let watch = Watch::new(processes, self.limits, self.layer.folder());
        let status = thread::scope(|scope| {
            let waiter = thread::Builder::new().spawn_scoped(scope, || {
                let status = child.wait();
                watch.end();
                status
            });
            let mut follow = || {
                thread::Builder::new().spawn_scoped(scope, || watch.watch_time_and_processes())?;
                thread::Builder::new().spawn_scoped(scope, || watch.watch_disk())?;
                control.write_all(b"\n")?;
                self.read(&output, &watch, on_bytes, should_stop)
            };
            let followed = if waiter.is_ok() { follow() } else { Ok(()) };
            if followed.is_err() || waiter.is_err() {
                watch.end();
            }
            let status = waiter?.join().map_err(|_| anyhow!("a thread failed"))??;
            followed.map(|()| status)
        })?;
        let code = status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1);
        Ok(watch.why_stopped().map_or(Ending::Exited(code), Ending::Stopped))
    }

    fn read(
        &self,
        mut output: &PipeReader,
        watch: &Watch,
        on_bytes: &mut dyn FnMut(&[u8]) -> Result<()>,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<()> {
        let mut buffer = vec![0; 64 << 10];
        let mut printed = 0;
        loop {
            if should_stop() {
                watch.stop(Stop::Interrupted);
            }
            let had_ended = watch.has_ended();
            // The sandbox's first process keeps the pipe open, so it closes only when the command is over.
            match poll(&mut [PollFd::new(output.as_fd(), PollFlags::POLLIN)], ASK_EVERY_MILLISECONDS) {
                Ok(0) if had_ended => return Ok(()),
                Ok(0) | Err(Errno::EINTR) => continue,
                other => other?,
            };
            let length = output.read(&mut buffer)?;
            printed += length as u64;
            if printed > self.limits.output_bytes {
                watch.stop(Stop::Output(self.limits.output_bytes));
                return Ok(());
            }
            match buffer.get(..length) {
                None | Some([]) => return Ok(()),
                Some(bytes) => on_bytes(bytes)?,
            }
        }
    }

    pub(super) fn start(&self, line: &str) -> Result<Waiting> {
        let began = Instant::now();
        loop {
            let (control, theirs) = UnixStream::pair()?;
            setsockopt(&control, sockopt::PassCred, &true)?;
            let (output, printing) = io::pipe()?;
            let child =
                (self.command(line)?.stdin(OwnedFd::from(theirs)).stdout(printing).stderr(Stdio::piped()).spawn())
                    .map_err(|error| match error.kind() {
                        ErrorKind::ArgumentListTooLong => anyhow!("the command is too long; put it in a file"),
                        _ => anyhow!(error).context("cannot start the sandbox"),
                    })?;
            let found = sender(&control).and_then(|process| process.map(Processes::around).transpose());
            if let Ok(Some(processes)) = found {
                return Ok(Waiting { child, control, output, processes });
            }
            drop(control);
            let said = String::from_utf8_lossy(&child.wait_with_output()?.stderr).into_owned();
            found.context("cannot watch the sandbox's processes")?;
            if !said.contains("busy") || began.elapsed() > WAIT_WHILE_BUSY {
                return Err(self.bubblewrap.explain(&said).into());
            }
            thread::sleep(Duration::from_millis(10));
        }
    }

    fn command(&self, line: &str) -> Result<Command> {
        let mut command = match system_calls::filter()? {
            Some(filter) => {
                let file = self.layer.folder().join("seccomp");
                if fs::read(&file).ok().as_ref() != Some(&filter) {
                    fs::write(&file, filter)?;
                }
                // Bubblewrap takes a filter only as an open file, which safe Rust cannot pass on.
                let mut shell = Command::new("/bin/sh");
                shell
                    .args(["-c", r#"exec "$@" 3<"$0""#])
                    .arg(file)
                    .arg(&self.bubblewrap.program)
                    .args(["--seccomp", "3"]);
                shell
            }
            None => Command::new(&self.bubblewrap.program),
        };
        // The kernel enforces this for everyone but root. It is higher than our own limits, which give the reason.
        let most_threads = self.limits.processes.saturating_mul(2 * THREADS_FOR_A_PROCESS);
        command.args(CONFINEMENT).args(self.view.mounts.arguments());
        command.args(["--remount-ro", "/dev", "--remount-ro", "/", "--chdir"]).arg(&self.view.start_in);
        command.args(["--", "/bin/sh", "-c", START, &most_threads.to_string()]);
        command.args(&self.view.wrapper).args(["bash", "-c", "--", line]);
        // Bubblewrap's own variables can be read from inside, so it gets no others. In a group of its own, it does not
        // get the terminal's Ctrl-C, which is for the caller to act on.
        command.env_clear().envs(&self.view.variables).current_dir("/").process_group(0);
        Ok(command)
    }
}

/// Who wrote to the socket, as we number processes. None if it was closed first.
fn sender(control: &UnixStream) -> Result<Option<i32>> {
    let (mut byte, mut space) = ([0], nix::cmsg_space!(UnixCredentials));
    let mut buffers = [IoSliceMut::new(&mut byte)];
    loop {
        let message = match recvmsg::<()>(control.as_raw_fd(), &mut buffers, Some(&mut space), MsgFlags::empty()) {
            Err(Errno::EINTR) => continue,
            other => other?,
        };
        return Ok(message.cmsgs()?.find_map(|part| match part {
            ControlMessageOwned::ScmCredentials(from) if message.bytes > 0 => Some(from.pid()),
            _ => None,
        }));
    }
}
