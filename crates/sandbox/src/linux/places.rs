//! The folders that everything else is judged against. All of them have their links resolved.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::disk;
use crate::{Options, Unavailable};

pub(super) struct SandboxFolders {
    pub(super) workspace: PathBuf,
    pub(super) home: PathBuf,
    /// Holds the layers and the indexes.
    pub(super) cache: PathBuf,
    /// Countersign's own places, with the cache.
    pub(super) hidden: Vec<PathBuf>,
}

impl SandboxFolders {
    pub(super) fn find(options: &Options) -> Result<Self> {
        let workspace = &options.workspace;
        let workspace = workspace.canonicalize().with_context(|| format!("cannot find {}", workspace.display()))?;
        let home = options.variable("HOME").map(Path::new).filter(|home| home.is_absolute()).map(disk::resolve);
        // A service may have no home folder, but its commands need somewhere to write.
        let home = home.filter(|home| home.parent().is_some()).unwrap_or_else(|| "/home/user".into());
        let asked = disk::resolve(&std::path::absolute(&options.cache_folder)?);
        // Overlayfs refuses a layer that lies inside another.
        let cache = if asked.starts_with(&workspace) { shared_cache()? } else { asked.clone() };
        let mut places = Self { workspace, home, cache: cache.clone(), hidden: vec![asked, cache] };
        let named: Vec<_> = options.hidden_places.iter().map(|path| disk::resolve(&places.expand(path))).collect();
        places.hidden.extend(named);
        Ok(places)
    }

    pub(super) fn check_workspace(&self) -> Result<(), Unavailable> {
        let held = if self.home.starts_with(&self.workspace) {
            "the home folder"
        } else if self.cache.starts_with(&self.workspace) {
            "the sandbox's own layers"
        } else if self.is_hidden(&self.workspace) {
            "Countersign's own files"
        } else {
            return Ok(());
        };
        let reason = format!("the workspace, {}, holds {held}, which commands must not see", self.workspace.display());
        Err(Unavailable::new(reason, Some("Start in a project's own folder.")))
    }

    /// `~/` is the home folder, and a relative path starts from the workspace.
    pub(super) fn expand(&self, path: &Path) -> PathBuf {
        let whole = path.strip_prefix("~").map_or_else(|_| self.workspace.join(path), |rest| self.home.join(rest));
        disk::normalise(&whole)
    }

    pub(super) fn is_hidden(&self, path: &Path) -> bool {
        self.hidden.iter().any(|place| path.starts_with(place))
    }

    /// Whether showing `folder` would show the whole home folder, or what lies around the workspace.
    pub(super) fn is_too_wide(&self, folder: &Path) -> bool {
        self.home.starts_with(folder) || self.workspace.starts_with(folder)
    }
}

fn shared_cache() -> Result<PathBuf> {
    let user = nix::unistd::geteuid().as_raw();
    let folder = disk::resolve(&std::env::temp_dir()).join(format!("countersign-sandbox-{user}"));
    disk::make_private_folder(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let is_ours =
        disk::look(&folder).is_some_and(|found| found.is_dir() && found.uid() == user && found.mode() & 0o77 == 0);
    ensure!(
        is_ours,
        "{} is not private to you; set XDG_CACHE_HOME to a folder outside the workspace",
        folder.display()
    );
    Ok(folder)
}
