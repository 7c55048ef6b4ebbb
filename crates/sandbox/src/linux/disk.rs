//! Small things done to files, on folders that a command may have left in any state.

use std::fs::{self, DirBuilder, DirEntry, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::fs::{CWD, FileType, Mode, OFlags};
use serde::{Deserialize, Serialize};

pub(super) const OPAQUE: &str = "user.overlay.opaque";

/// A time as files have it, in seconds and nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Moment(pub(super) i64, pub(super) i64);

impl Moment {
    pub(super) fn now() -> Self {
        let since = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        Self(since.as_secs().cast_signed(), since.subsec_nanos().into())
    }

    /// Unlike the time of modification, no program can set this back.
    pub(super) fn changed(file: &Metadata) -> Self {
        Self(file.ctime(), file.ctime_nsec())
    }

    pub(super) fn modified(file: &Metadata) -> Self {
        Self(file.mtime(), file.mtime_nsec())
    }

    pub(super) fn time(self) -> SystemTime {
        let since = Duration::new(self.0.try_into().unwrap_or_default(), self.1.try_into().unwrap_or_default());
        SystemTime::UNIX_EPOCH + since
    }
}

/// What is at `path` itself, even if that is a link.
pub(super) fn look(path: &Path) -> Option<Metadata> {
    path.symlink_metadata().ok()
}

pub(super) fn is_folder(path: &Path) -> bool {
    look(path).is_some_and(|found| found.is_dir())
}

/// Like [`look`], but finds nothing behind a link on the way from `root`.
pub(super) fn look_inside(root: &Path, path: &Path) -> Option<Metadata> {
    let found = look(&root.join(path))?;
    parents(path).all(|parent| is_folder(&root.join(parent))).then_some(found)
}

/// The folders above a relative path, from the nearest.
pub(super) fn parents(path: &Path) -> impl Iterator<Item = &Path> {
    path.ancestors().skip(1).filter(|parent| !parent.as_os_str().is_empty())
}

/// A folder that cannot be read has none.
pub(super) fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// A regular file of at most `most` bytes. A pipe in its place does not block.
pub(super) fn read(path: &Path, most: u64) -> Option<Vec<u8>> {
    let file = path.metadata().ok().filter(|found| found.is_file() && found.len() <= most)?;
    let opened = rustix::fs::open(path, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty()).ok()?;
    let mut bytes = Vec::with_capacity(file.len().try_into().ok()?);
    File::from(opened).take(most).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

pub(super) fn read_text(path: &Path) -> Option<String> {
    read(path, 1 << 20).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

pub(super) fn make_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub(super) fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode & 0o777))
}

/// Makes the folders above `path` in `layer`, with the modes that they have in `real`, since the top layer's show.
pub(super) fn make_parents(layer: &Path, real: &Path, path: &Path) -> io::Result<()> {
    for parent in parents(path).collect::<Vec<_>>().into_iter().rev() {
        let folder = layer.join(parent);
        if !is_folder(&folder) {
            fs::create_dir(&folder)?;
            set_mode(&folder, look(&real.join(parent)).map_or(0o755, |found| found.mode() | 0o700))?;
        }
    }
    Ok(())
}

/// Removes whatever is there, also folders that have been made read-only, as Go's are.
pub(super) fn remove(path: &Path) -> io::Result<()> {
    let Some(found) = look(path) else { return Ok(()) };
    if !found.is_dir() {
        return fs::remove_file(path);
    }
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            let mut folders = vec![path.to_owned()];
            while let Some(folder) = folders.pop() {
                set_mode(&folder, 0o700)?;
                folders.extend(entries(&folder).map(|entry| entry.path()).filter(|path| is_folder(path)));
            }
            fs::remove_dir_all(path)
        }
        other => other,
    }
}

/// Lets us list and change a folder of a layer.
pub(super) fn open_up(folder: &Path, found: &Metadata) -> io::Result<()> {
    if found.mode() & 0o700 == 0o700 { Ok(()) } else { set_mode(folder, found.mode() | 0o700) }
}

/// How overlayfs records that a name was deleted.
pub(super) fn is_whiteout(file: &Metadata) -> bool {
    file.file_type().is_char_device() && file.rdev() == 0
}

pub(super) fn make_whiteout(path: &Path) -> io::Result<()> {
    Ok(rustix::fs::mknodat(CWD, path, FileType::CharacterDevice, Mode::empty(), 0)?)
}

/// Whether the folder was deleted and made again, so that nothing in the layers below it shows.
pub(super) fn is_opaque(folder: &Path) -> bool {
    let mut value = [0];
    rustix::fs::lgetxattr(folder, OPAQUE, &mut value).is_ok() && value == *b"y"
}

/// Whether `test` holds for anything below `folder`. Links are not followed.
pub(super) fn any_below(folder: &Path, test: &mut impl FnMut(&Metadata) -> bool) -> bool {
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in entries(&folder) {
            let Ok(found) = entry.metadata() else { continue };
            if test(&found) {
                return true;
            }
            if found.is_dir() {
                folders.push(entry.path());
            }
        }
    }
    false
}

/// Without `.` and `..`, by its text alone.
pub(super) fn normalise(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            Component::CurDir => {}
            other => plain.push(other),
        }
    }
    plain
}

/// With links resolved as far as the path exists.
pub(super) fn resolve(path: &Path) -> PathBuf {
    let resolved = |start: &Path| Some(normalise(&start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?)));
    path.ancestors().find_map(resolved).unwrap_or_else(|| path.to_owned())
}

/// A file name that stands for a path.
pub(super) fn name_for(path: &Path) -> String {
    use sha2::Digest;
    hexadecimal(&sha2::Sha256::digest(path.as_os_str().as_encoded_bytes())).chars().take(24).collect()
}

pub(super) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
