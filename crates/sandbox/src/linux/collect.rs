//! Taking a command's changes out of the upper layer, and leaving its build output there.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::build_output::{self, IgnoreRules};
use super::disk::{self, Moment};
use super::index::{Index, OUTPUT_MARKS};
use super::layer::Side;
use super::secrets::Secrets;
use super::{Sandbox, credentials};
use crate::{NewContent, NewFile, Permission, Stop};

const MOST_LEVELS: usize = 128;

#[derive(Default)]
pub(super) struct Collected {
    pub(super) files: Vec<NewFile>,
    pub(super) changed_meanwhile: Vec<PathBuf>,
    pub(super) stayed: Vec<PathBuf>,
    pub(super) hidden_changes: Vec<PathBuf>,
    pub(super) not_deleted: Vec<PathBuf>,
    /// Every real file that the command wrote or deleted, even if it ended up the same.
    pub(super) written: Vec<PathBuf>,
    /// Why the changes cannot be used.
    pub(super) objection: Option<Stop>,
}

pub(super) struct Collector<'a> {
    pub(super) sandbox: &'a Sandbox,
    pub(super) side: Side,
    pub(super) permission: &'a Permission,
    pub(super) secrets: &'a Secrets,
    pub(super) index: &'a Index,
    pub(super) started: Moment,
}

/// What holds for everything in one folder.
#[derive(Clone, Default)]
struct Within {
    /// The topmost ignored folder that it is in.
    ignored: Option<PathBuf>,
    /// The workspace has this folder, and not by way of a link.
    is_real: bool,
    /// The command deleted the real folder, so whatever it did not make again is gone.
    is_replaced: bool,
}

struct Walk<'a> {
    given: &'a Collector<'a>,
    workspace: &'a Path,
    upper: PathBuf,
    rules: IgnoreRules<'a>,
    held_bytes: u64,
    /// Files that this command wrote and that are ignored by their own name, as `data.csv.gz` may be.
    ignored_files: Vec<PathBuf>,
    /// Those of them that count as changes after all.
    moved_to: BTreeSet<PathBuf>,
    found: Collected,
}

impl Collector<'_> {
    pub(super) fn collect(&self) -> Result<Collected> {
        let workspace = &self.sandbox.places.workspace;
        let rules = IgnoreRules::new(workspace, &self.secrets.repositories, &self.secrets.user_git.excludes);
        let upper = self.sandbox.layer.workspace(self.side);
        disk::open_up(&upper, &upper.metadata()?)?;
        let (ignored_files, moved_to, found) = Default::default();
        let mut walk = Walk { given: self, workspace, upper, rules, held_bytes: 0, ignored_files, moved_to, found };
        let top = Within { is_real: true, ..Within::default() };
        walk.folder(Path::new(""), &top)?;
        // A deleted file may have moved to an ignored name. Applying only the deletion would lose it.
        if walk.found.files.iter().any(|file| matches!(file.content, NewContent::Deleted) && !is_in_git(file)) {
            walk.moved_to = std::mem::take(&mut walk.ignored_files).into_iter().collect();
            walk.found.stayed.retain(|path| !walk.moved_to.contains(path));
            for path in walk.moved_to.clone() {
                let is_real = disk::look_inside(workspace, &path).is_some();
                walk.entry(&path, disk::look(&walk.upper.join(&path)), &Within { is_real, ..top.clone() })?;
            }
        }

        let mut found = walk.found;
        // Alone, the index is only git's cache of which files are unchanged.
        if self.side == Side::Ungranted
            && found.files.iter().filter(|file| is_in_git(file)).all(|file| file.path.ends_with(".git/index"))
        {
            found.files.retain(|file| !is_in_git(file));
        }
        let unreadable = found.files.iter().find(|file| file.path.to_str().is_none());
        found.objection = found.objection.or(unreadable.map(|file| Stop::Name(file.path.clone())));
        let paths = found.files.iter().map(|file| &file.path);
        found.changed_meanwhile = paths.filter(|path| self.has_changed_meanwhile(path)).cloned().collect();
        Ok(found)
    }

    fn has_changed_meanwhile(&self, path: &Path) -> bool {
        match disk::look_inside(&self.sandbox.places.workspace, path) {
            Some(real) => Moment::changed(&real) > self.started,
            None => self.index.had(path),
        }
    }
}

fn is_in_git(file: &NewFile) -> bool {
    file.path.iter().any(|part| part == ".git")
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Path, within: &Within) -> Result<()> {
        if folder.iter().count() > MOST_LEVELS {
            self.found.objection = Some(Stop::Depth(MOST_LEVELS));
            return Ok(());
        }
        let mut names = BTreeSet::new();
        let replaced = within.is_replaced.then(|| self.workspace.join(folder)).filter(|_| within.is_real);
        let own = Some(self.upper.join(folder)).filter(|own| disk::is_folder(own));
        for source in own.iter().chain(&replaced) {
            for entry in fs::read_dir(source)? {
                names.insert(entry?.file_name());
            }
        }
        for name in names {
            let path = folder.join(name);
            let new = match own.as_ref().map(|_| self.upper.join(&path).symlink_metadata()).transpose() {
                Err(error) if error.kind() == io::ErrorKind::NotFound => None,
                other => other?,
            };
            self.entry(&path, new, within)?;
        }
        Ok(())
    }

    /// `new` is what the layer has at `path`. It has nothing where only a folder above was deleted.
    fn entry(&mut self, path: &Path, new: Option<Metadata>, within: &Within) -> Result<()> {
        let own = self.upper.join(path);
        let is_on_layer = new.is_some();
        let is_newly_deleted =
            new.as_ref().is_some_and(|new| disk::is_whiteout(new) && Moment::changed(new) >= self.given.started);
        let new = new.filter(|new| !disk::is_whiteout(new));
        let real = if within.is_real { disk::look(&self.workspace.join(path)) } else { None };
        if self.given.secrets.is_hidden(path) {
            self.found.hidden_changes.push(path.to_owned());
            if is_on_layer {
                disk::remove(&own)?;
            }
            return Ok(());
        }
        let is_folder = new.as_ref().or(real.as_ref()).is_some_and(Metadata::is_dir);
        let ignored =
            within.ignored.clone().or_else(|| self.is_output(path, is_folder, real.is_some()).then(|| path.to_owned()));
        if let Some(top) = ignored.as_ref().filter(|top| self.stays(path, top, is_folder, real.is_some())) {
            if new.is_some() && self.found.stayed.last() != Some(top) {
                self.found.stayed.push(top.clone());
            }
            if is_newly_deleted && real.is_some() {
                self.found.not_deleted.push(path.to_owned());
            }
            let is_new_file = |new: &Metadata| new.is_file() && Moment::changed(new) >= self.given.started;
            if top == path && new.as_ref().is_some_and(is_new_file) {
                self.ignored_files.push(path.to_owned());
            }
            return Ok(());
        }
        let is_ignored =
            ignored.is_some() && self.given.secrets.repositories.staged_hash(&self.workspace.join(path)).is_none();

        let (new_folder, real_folder) =
            (new.as_ref().filter(|new| new.is_dir()), real.as_ref().filter(|real| real.is_dir()));
        if new_folder.is_some() || real_folder.is_some() {
            new_folder.map_or(Ok(()), |found| disk::open_up(&own, found))?;
            let is_opaque = new_folder.is_some() && disk::is_opaque(&own);
            let is_replaced = within.is_replaced || new_folder.is_none() || is_opaque;
            let was_empty = new_folder.is_some() && disk::entries(&own).next().is_none();
            self.folder(path, &Within { ignored, is_real: real_folder.is_some(), is_replaced })?;
            if is_opaque {
                rustix::fs::lremovexattr(&own, disk::OPAQUE)?;
            }
            let content = match (new.as_ref(), real.as_ref()) {
                (Some(_), None) if was_empty => Some(NewContent::EmptyFolder),
                (None, Some(_)) if disk::entries(&self.workspace.join(path)).next().is_none() => {
                    Some(NewContent::NoFolder)
                }
                _ => None,
            };
            // Tests leave empty folders behind, so one is a change only in a place that is granted.
            let content = content.filter(|_| self.is_in_granted_place(path));
            let is_change = content.is_some();
            self.found.files.extend(content.map(|content| NewFile {
                path: path.to_owned(),
                content,
                ignored: is_ignored,
            }));
            // Any other stays on the layer, where the next command may need it.
            if new_folder.is_some() && (real.is_some() || !was_empty || is_change) {
                // It fails where build output stays.
                let _ = fs::remove_dir(&own);
            }
        }

        let is_file = |file: &&Metadata| file.is_file() || file.is_symlink();
        let content = match (new.as_ref().filter(is_file), real.as_ref().filter(is_file)) {
            (Some(new), real) => self.take(path, new, real)?,
            (None, Some(_)) => Some(NewContent::Deleted),
            (None, None) => None,
        };
        self.found.written.extend(real.as_ref().filter(is_file).map(|_| path.to_owned()));
        self.found.files.extend(content.map(|content| NewFile { path: path.to_owned(), content, ignored: is_ignored }));
        if is_on_layer && (new_folder.is_none() || real.as_ref().filter(is_file).is_some()) {
            disk::remove(&own)?;
        }
        Ok(())
    }

    fn is_in_granted_place(&self, path: &Path) -> bool {
        let mut places = self.given.permission.keeps.iter().map(|kept| disk::normalise(Path::new(kept)));
        !path.iter().any(|part| part == ".git") && places.any(|place| path.starts_with(place))
    }

    fn is_output(&mut self, path: &Path, is_folder: bool, is_real: bool) -> bool {
        if path.iter().any(|part| part == ".git") {
            return false;
        }
        // A command cannot turn a folder of sources into a cache by marking it.
        let marked = if is_real { self.workspace.join(path) } else { self.upper.join(path) };
        build_output::is_usual(&path.file_name().unwrap_or_default().to_string_lossy())
            || is_folder && OUTPUT_MARKS.iter().any(|mark| disk::look(&marked.join(mark)).is_some())
            || self.rules.verdict(path, is_folder).is_ignore()
    }

    /// Whether nothing at or below an ignored path is a change. `top` is the topmost ignored path above it.
    fn stays(&self, path: &Path, top: &Path, is_folder: bool, is_real: bool) -> bool {
        if self.moved_to.contains(path) {
            return false;
        }
        // A granted folder covers a file of the user's that is ignored by its own name, such as `local_settings.py`.
        let is_users_file = top == path && is_real && !is_folder;
        let is_kept = |kept: &Path| {
            kept.as_os_str().is_empty()
                || is_users_file && path.starts_with(kept)
                || kept.starts_with(top) && (path.starts_with(kept) || kept.starts_with(path))
        };
        let (repositories, real) = (&self.given.secrets.repositories, self.workspace.join(path));
        let is_tracked =
            || if is_folder { repositories.tracks_below(&real) } else { repositories.staged_hash(&real).is_some() };
        !(self.given.permission.keeps.iter().any(|kept| is_kept(&disk::normalise(Path::new(kept))))
            || is_real && is_tracked())
    }

    /// None if it is the same as the real file.
    fn take(&mut self, path: &Path, new: &Metadata, real: Option<&Metadata>) -> Result<Option<NewContent>> {
        let (own, original) = (self.upper.join(path), self.workspace.join(path));
        if new.is_symlink() {
            let target = fs::read_link(&own)?;
            let is_same = real.is_some() && fs::read_link(&original).is_ok_and(|old| old == target);
            return Ok((!is_same).then_some(NewContent::Link(target)));
        }
        // A sparse file takes no room on the layer, and may in the workspace.
        self.held_bytes = self.held_bytes.saturating_add(new.len());
        let most = self.given.sandbox.options.limits.written_bytes;
        if self.held_bytes > most {
            self.found.objection = Some(Stop::Written(most));
            return Ok(None);
        }
        let held = self.given.sandbox.layer.held().join(self.found.files.len().to_string());
        disk::set_mode(&own, new.mode() | 0o400)?;
        if let Some(real) = self.given.secrets.masked_configs.get(&original) {
            fs::write(&held, credentials::restore_settings(&String::from_utf8_lossy(&fs::read(&own)?), real))?;
        } else if new.nlink() > 1 || rustix::fs::llistxattr(&own, &mut [0_u8; 0]) != Ok(0) {
            // Another name for it could stay on the layer, where a later command would change the workspace through it.
            // A copy also leaves extended attributes behind.
            io::copy(&mut File::open(&own)?, &mut File::create(&held)?)?;
        } else {
            fs::rename(&own, &held)?;
        }
        disk::set_mode(&held, new.mode() | 0o400)?;
        let has_same_mode = real.is_some_and(|real| real.is_file() && real.mode() & 0o777 == new.mode() & 0o777);
        if has_same_mode && has_same_content(&held, &original)? {
            fs::remove_file(&held)?;
            return Ok(None);
        }
        Ok(Some(NewContent::File(held)))
    }
}

fn has_same_content(held: &Path, real: &Path) -> io::Result<bool> {
    let (Ok(real), held) = (File::open(real), File::open(held)?) else { return Ok(false) };
    if real.metadata()?.len() != held.metadata()?.len() {
        return Ok(false);
    }
    let (mut real, mut held) = (BufReader::new(real), BufReader::new(held));
    loop {
        let (one, other) = (real.fill_buf()?, held.fill_buf()?);
        let length = one.len().min(other.len());
        if length == 0 || one.get(..length) != other.get(..length) {
            return Ok(one.is_empty() && other.is_empty());
        }
        real.consume(length);
        held.consume(length);
    }
}
