//! Watching a running command from outside, and stopping it at a limit.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::disk::{self, Moment};
use crate::{Limits, Stop};

pub(super) const THREADS_FOR_A_PROCESS: u64 = 8;
const LOOK_EVERY: Duration = Duration::from_millis(20);
/// Others use the disk too, so a command that wrote less than this is not blamed for a full one.
const LITTLE_BYTES: u64 = 1 << 20;
const FEWEST_FREE_INODES: u64 = 10_000;

/// The processes in one sandbox.
pub(super) struct Processes {
    /// The sandbox's own /proc, which lists no others.
    listing: File,
    /// When it ends, the kernel ends the rest.
    first: Pid,
}

impl Processes {
    /// `waiting` is the command's process, before it has started any other.
    pub(super) fn around(waiting: i32) -> Result<Self> {
        let folder = PathBuf::from(format!("/proc/{waiting}"));
        let status = fs::read_to_string(folder.join("status"))?;
        let parent = status.lines().find_map(|line| line.strip_prefix("PPid:")?.trim().parse().ok());
        let first = Pid::from_raw(parent.filter(|parent| *parent > 1).context("it has no parent")?);
        // If memory runs out, the kernel should end the command and not the person's other programs.
        let _ = fs::write(folder.join("oom_score_adj"), "1000");
        Ok(Self { listing: File::open(folder.join("root/proc"))?, first })
    }

    fn folder(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.listing.as_raw_fd()).into()
    }

    /// Their folders in /proc, without the first process, which is bubblewrap's.
    fn others(&self) -> impl Iterator<Item = PathBuf> {
        let is_other = |name: &str| name != "1" && name.bytes().all(|byte| byte.is_ascii_digit());
        disk::entries(&self.folder())
            .filter(move |entry| entry.file_name().to_str().is_some_and(is_other))
            .map(|entry| entry.path())
    }

    fn kill(&self) {
        // Once it is gone, its number may be another process's.
        if self.folder().join("1").exists() {
            let _ = kill(self.first, Signal::SIGKILL);
        }
    }
}

pub(super) struct Watch<'a> {
    processes: Processes,
    limits: Limits,
    layer: &'a Path,
    began: Moment,
    free_at_first: Option<Free>,
    stopped: OnceLock<Stop>,
    ended: Mutex<bool>,
    on_end: Condvar,
}

#[derive(Clone, Copy)]
struct Free {
    bytes: u64,
    /// None where the file system has no fixed number.
    inodes: Option<u64>,
}

impl<'a> Watch<'a> {
    pub(super) fn new(processes: Processes, limits: Limits, layer: &'a Path) -> Self {
        let (stopped, ended, on_end) = Default::default();
        Self { processes, limits, layer, began: Moment::now(), free_at_first: free(layer), stopped, ended, on_end }
    }

    pub(super) fn stop(&self, why: Stop) {
        if self.stopped.set(why).is_ok() {
            self.processes.kill();
        }
    }

    /// Returns once nothing can write to the layer. It does not wait for the first process, which as it ends unmounts
    /// the overlays and so waits for the whole disk to be written out.
    pub(super) fn end(&self) {
        self.processes.kill();
        while self.processes.others().any(|process| has_files_open(&process)) {
            std::thread::sleep(Duration::from_millis(1));
        }
        *self.ended.lock().unwrap_or_else(PoisonError::into_inner) = true;
        self.on_end.notify_all();
    }

    pub(super) fn has_ended(&self) -> bool {
        *self.ended.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// After the end. A quick command may have passed a limit on the disk since the last look.
    pub(super) fn why_stopped(self) -> Option<Stop> {
        let at_end = if self.looks_full() { self.disk_limit() } else { None };
        self.stopped.into_inner().or(at_end)
    }

    pub(super) fn watch_time_and_processes(&self) {
        let (began, most) = (Instant::now(), self.limits.processes);
        let most_threads = most.saturating_mul(THREADS_FOR_A_PROCESS);
        while self.pause() {
            let found: Vec<_> =
                self.processes.others().take(usize::try_from(most).unwrap_or(usize::MAX).saturating_add(1)).collect();
            // A folder has two links, and one more for each folder in it.
            let threads =
                |process: &PathBuf| disk::look(&process.join("task")).map_or(0, |task| task.nlink().saturating_sub(2));
            if found.len() as u64 > most {
                self.stop(Stop::Processes(most));
            } else if found.iter().map(threads).sum::<u64>() > most_threads {
                self.stop(Stop::Threads(most_threads));
            } else if began.elapsed() > self.limits.time {
                self.stop(Stop::Time(self.limits.time));
            }
        }
    }

    /// Free space is cheap to ask for, but others change it too. Only adding up the layer says what the command wrote.
    pub(super) fn watch_disk(&self) {
        let (mut counted, mut cost) = (Instant::now(), Duration::ZERO);
        while self.pause() {
            let wait = if self.looks_full() { cost } else { (cost * 100).max(Duration::from_secs(2)) };
            if counted.elapsed() > wait {
                let began = Instant::now();
                self.disk_limit().into_iter().for_each(|limit| self.stop(limit));
                (counted, cost) = (Instant::now(), began.elapsed());
            }
        }
    }

    fn looks_full(&self) -> bool {
        self.is_under_floor() || self.lost_bytes() > self.limits.written_bytes
    }

    fn lost_bytes(&self) -> u64 {
        self.free_at_first.zip(free(self.layer)).map_or(0, |(first, now)| first.bytes.saturating_sub(now.bytes))
    }

    fn is_under_floor(&self) -> bool {
        free(self.layer).is_some_and(|now| {
            now.bytes < self.limits.free_bytes || now.inodes.is_some_and(|left| left < FEWEST_FREE_INODES)
        })
    }

    fn disk_limit(&self) -> Option<Stop> {
        let mut written = 0_u64;
        let is_over = disk::any_below(self.layer, &mut |file| {
            if Moment::changed(file) >= self.began {
                // An empty file takes room too.
                written += (file.blocks() * 512).max(512);
            }
            written > self.limits.written_bytes
        });
        // What goes to a deleted file, or to a folder that the command may reach, shows only as lost space.
        let is_filling = written > LITTLE_BYTES || self.lost_bytes() > (self.limits.free_bytes / 2).max(LITTLE_BYTES);
        if is_over {
            Some(Stop::Written(self.limits.written_bytes))
        } else {
            (is_filling && self.is_under_floor()).then_some(Stop::DiskFull(self.limits.free_bytes))
        }
    }

    /// False once the command has ended.
    fn pause(&self) -> bool {
        let ended = self.ended.lock().unwrap_or_else(PoisonError::into_inner);
        !*self.on_end.wait_timeout_while(ended, LOOK_EVERY, |ended| !*ended).unwrap_or_else(PoisonError::into_inner).0
    }
}

/// False once every thread of it is so far into ending that it has given up its root folder, and its files before that.
fn has_files_open(process: &Path) -> bool {
    let has_root = |thread: fs::DirEntry| {
        !fs::read_link(thread.path().join("root")).is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
    };
    disk::entries(&process.join("task")).any(has_root)
}

fn free(folder: &Path) -> Option<Free> {
    let found = rustix::fs::statvfs(folder).ok()?;
    Some(Free {
        bytes: found.f_bavail.saturating_mul(found.f_frsize),
        inodes: (found.f_files > 0).then_some(found.f_favail),
    })
}
