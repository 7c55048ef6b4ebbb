//! Countersign's own places, and reading the user's files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use countersign_host::types::Tool;
use countersign_host::{Countersign, Plan};
use tempfile::NamedTempFile;

/// The most that the component reads as one file.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 20;

pub(crate) fn data_folder() -> Result<PathBuf> {
    Ok(dirs::data_dir()
        .context("there is no home folder to keep plans in; set HOME or XDG_DATA_HOME")?
        .join("countersign"))
}

pub(crate) fn settings_file() -> Result<PathBuf> {
    Ok(dirs::config_dir()
        .context("there is no home folder for settings; set HOME or XDG_CONFIG_HOME")?
        .join("countersign/settings.toml"))
}

/// In the workspace and in each folder above it, so that starting in a subfolder escapes none.
pub(crate) fn workspace_settings_files(workspace: &Path) -> impl Iterator<Item = PathBuf> {
    workspace.ancestors().map(|folder| folder.join(".countersign.toml"))
}

pub(crate) fn cache_folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("countersign/compiled"))
}

pub(crate) fn sandbox_folder() -> Result<PathBuf> {
    Ok(dirs::cache_dir()
        .context("there is no home folder for its layer; set HOME or XDG_CACHE_HOME")?
        .join("countersign/sandbox"))
}

/// What no call may name, both as written and with links resolved.
pub(crate) fn own_places(workspace: &Path) -> Vec<String> {
    let settings = settings_file().ok().and_then(|file| Some(file.parent()?.to_owned()));
    let places = [data_folder().ok(), settings, cache_folder(), std::env::current_exe().ok()];
    let resolved = places.into_iter().flatten().flat_map(|place| [place.canonicalize().ok(), Some(place)]);
    // A settings file may be a link, as into a repository of dotfiles.
    let files = settings_file().into_iter().chain(workspace_settings_files(workspace));
    let linked = files.filter(|file| file.is_symlink()).map(|file| file.canonicalize().ok());
    resolved.chain(linked).flatten().map(|place| place.display().to_string()).collect()
}

/// The current folder, with links resolved.
pub(crate) fn workspace() -> Result<PathBuf> {
    std::env::current_dir().and_then(fs::canonicalize).context("cannot find the current folder")
}

pub(crate) fn make_private_folder(folder: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).with_context(|| format!("cannot make {}", folder.display()))
}

/// Who may read a file that is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Readers {
    Owner,
    /// Those who could before. For a new file, only its owner.
    SameOrOwner,
    /// Those who could before. For a new file, whoever the umask lets.
    SameOrUsual,
}

/// A file's new content, on disk beside it. The file is either as it was or as written, never half of each.
pub(crate) struct Replacement<'a> {
    path: &'a Path,
    fresh: NamedTempFile,
}

impl<'a> Replacement<'a> {
    pub(crate) fn prepare(path: &'a Path, content: &[u8], readers: Readers) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        if readers == Readers::SameOrUsual {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let mut fresh = builder.tempfile_in(path.parent().unwrap_or(path))?;
        if readers != Readers::Owner
            && let Ok(existing) = fs::metadata(path)
        {
            fresh.as_file().set_permissions(existing.permissions())?;
        }
        fresh.write_all(content)?;
        fresh.as_file().sync_data()?;
        Ok(Self { path, fresh })
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        self.fresh.persist(self.path).map(drop).map_err(|failure| failure.error)
    }
}

/// Writes an owner-only file, whole or not at all.
pub(crate) fn replace_private(path: &Path, content: &[u8]) -> Result<()> {
    let written = Replacement::prepare(path, content, Readers::Owner).and_then(Replacement::commit);
    written.with_context(|| format!("cannot write {}", path.display()))
}

pub(crate) fn make_folder_of(path: &Path) -> Result<()> {
    fs::create_dir_all(path.parent().context("that is not a file's path")?).context("cannot make its folder")
}

/// A file that is not there is as good as removed.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other.with_context(|| format!("cannot remove {}", path.display())),
    }
}

/// `-` is standard input.
pub(crate) fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(std::io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| format!("cannot open {}", path.display()))?))
}

/// The whole file, or enough of it to show that it is too large and whether it is a plan.
pub(crate) fn read_start(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?
        .take(4 * MAX_FILE_BYTES)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}

/// A plan, a brief or a catalogue.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = read_start(path)?;
    ensure!(
        bytes.len() as u64 <= MAX_FILE_BYTES,
        "{} is larger than the limit of 1 MiB; shorten it or split it",
        path.display()
    );
    Ok(bytes)
}

pub(crate) fn read_plan(core: &mut Countersign, path: &Path) -> Result<Plan> {
    core.read_plan(&read(path)?)?.map_err(|message| anyhow!("{}: {message}", path.display()))
}

pub(crate) fn read_tools(core: &mut Countersign, path: &Path) -> Result<Vec<Tool>> {
    core.read_tools(&read(path)?)?.map_err(|message| anyhow!("{}: {message}", path.display()))
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_replaced_file_keeps_its_readers_unless_it_is_private() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let mode_after = |readers| {
            Replacement::prepare(&path, b"new", readers).unwrap().commit().unwrap();
            fs::metadata(&path).unwrap().permissions().mode() & 0o777
        };
        assert_eq!(mode_after(Readers::SameOrOwner), 0o600);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o754)).unwrap();
        assert_eq!([Readers::SameOrOwner, Readers::SameOrUsual, Readers::Owner].map(mode_after), [0o754, 0o754, 0o600]);
    }

    #[test]
    fn a_replacement_that_is_dropped_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        drop(Replacement::prepare(&folder.path().join("file"), b"new", Readers::Owner).unwrap());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}
