//! The sandbox's file system as a list of mounts, and that list as bubblewrap's arguments.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use super::disk;

#[derive(Clone)]
pub(super) enum Mount {
    ReadOnly(PathBuf),
    Writable(PathBuf),
    /// `lowers` goes from the bottom up.
    Overlay {
        lowers: Vec<PathBuf>,
        upper: PathBuf,
        work: PathBuf,
    },
    Link(PathBuf),
    EmptyFolder,
}

/// By where they are mounted, which puts each folder before what is in it.
#[derive(Default)]
pub(super) struct Mounts(BTreeMap<PathBuf, Mount>);

impl Mounts {
    pub(super) fn add(&mut self, at: impl Into<PathBuf>, mount: Mount) {
        self.0.insert(at.into(), mount);
    }

    /// Whether the real file at `path` can be read there.
    pub(super) fn shows(&self, path: &Path) -> bool {
        self.nearest(path).is_some_and(|(at, mount)| match mount {
            Mount::ReadOnly(source) | Mount::Writable(source) => source == at,
            Mount::Overlay { lowers, .. } => lowers.first().is_some_and(|lowest| lowest == at),
            Mount::Link(_) | Mount::EmptyFolder => false,
        })
    }

    /// Shows the real file or folder read-only. If `named` leads to it by a link, that name works too.
    pub(super) fn show(&mut self, named: &Path, real: &Path) {
        if !self.shows(real) {
            self.add(real, Mount::ReadOnly(real.to_owned()));
        }
        self.link(named, real);
    }

    pub(super) fn link(&mut self, named: &Path, real: &Path) {
        let is_taken = self.0.keys().any(|at| at.starts_with(named));
        let is_behind_link = matches!(self.nearest(named), Some((_, Mount::Link(_))));
        if named != real && !is_taken && !is_behind_link && !self.shows(named) {
            self.add(named, Mount::Link(real.to_owned()));
        }
    }

    /// Puts something empty over `path`, if it would be seen.
    pub(super) fn cover(&mut self, path: &Path) {
        if !self.shows(path) {
            return;
        }
        match disk::look(path) {
            Some(found) if found.is_dir() => {
                self.0.retain(|at, _| !at.starts_with(path));
                self.add(path, Mount::EmptyFolder);
            }
            Some(found) if found.is_file() && found.len() > 0 => self.add(path, Mount::ReadOnly("/dev/null".into())),
            _ => {}
        }
    }

    /// Bubblewrap makes each mount point, so it must not find a link or a file that an earlier command put in its way.
    /// `written` is a folder that commands write to, and that is seen at `at`.
    pub(super) fn clear_way(&self, at: &Path, written: &Path) -> io::Result<()> {
        for (point, mount) in &self.0 {
            let is_directly_inside =
                point.parent().and_then(|parent| self.nearest(parent)).is_some_and(|(above, _)| above == at);
            let Some(inside) = point.strip_prefix(at).ok().filter(|_| is_directly_inside) else { continue };
            let mut path = written.to_owned();
            let mut parts = inside.components().peekable();
            while let Some(part) = parts.next() {
                path.push(part);
                let Some(found) = disk::look(&path) else { break };
                let fits = match mount {
                    _ if parts.peek().is_some() => found.is_dir(),
                    Mount::Link(_) => false,
                    Mount::ReadOnly(source) | Mount::Writable(source) if !source.is_dir() => found.is_file(),
                    _ => found.is_dir(),
                };
                if !fits {
                    disk::remove(&path)?;
                } else if found.is_dir() {
                    disk::open_up(&path, &found)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn arguments(&self) -> Vec<OsString> {
        let mut arguments = Vec::new();
        let mut add = |option: &str, paths: &[&PathBuf]| {
            arguments.push(option.into());
            arguments.extend(paths.iter().map(|path| OsStr::new(path).to_owned()));
        };
        for (at, mount) in &self.0 {
            match mount {
                Mount::ReadOnly(source) => add("--ro-bind", &[source, at]),
                Mount::Writable(source) => add("--bind", &[source, at]),
                Mount::Link(target) => add("--symlink", &[target, at]),
                Mount::EmptyFolder => add("--tmpfs", &[at]),
                Mount::Overlay { lowers, upper, work } => {
                    lowers.iter().for_each(|lower| add("--overlay-src", &[lower]));
                    add("--overlay", &[upper, work, at]);
                }
            }
        }
        // Only now, since mount points may have been made in them. They are kept in memory, which nothing limits.
        for (at, _) in self.0.iter().filter(|(_, mount)| matches!(mount, Mount::EmptyFolder)) {
            add("--remount-ro", &[at]);
        }
        arguments
    }

    fn nearest<'a>(&self, path: &'a Path) -> Option<(&'a Path, &Mount)> {
        path.ancestors().find_map(|at| self.0.get(at).map(|mount| (at, mount)))
    }
}
