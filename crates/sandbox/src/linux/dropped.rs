//! Keeps a build from passing for fresh after the edit that it was made from has been dropped.
//!
//! The real file is then older than the build, which is all that cargo and make look at. So commands see a copy of it
//! with a later time, until the real file is newer. An edit that is applied makes it so.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::disk::{self, Moment};
use super::layer::Layer;
use super::places::SandboxFolders;

/// With more files than this, it is cheaper to build again.
const MOST_COPIES: usize = 2_000;

#[derive(Serialize, Deserialize)]
struct Entry {
    /// Builds up to this time may have seen other content.
    until: Moment,
    /// The real file's last change when it was copied.
    copied: Option<Moment>,
}

pub(super) struct Dropped<'a> {
    layer: &'a Layer,
    entries: BTreeMap<PathBuf, Entry>,
}

impl<'a> Dropped<'a> {
    pub(super) fn load(layer: &'a Layer) -> Self {
        let stored = fs::read(layer.folder().join("dropped")).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok());
        Self { layer, entries: stored.unwrap_or_default() }
    }

    /// After a command, for every file that it wrote, even if it put the old content back.
    pub(super) fn note(&mut self, paths: &[PathBuf]) -> Result<()> {
        let until = Moment::now();
        let sources = paths.iter().filter(|path| path.to_str().is_some() && !path.iter().any(|part| part == ".git"));
        self.entries.extend(sources.map(|path| (path.clone(), Entry { until, copied: None })));
        if paths.is_empty() { Ok(()) } else { self.save() }
    }

    /// Before a command.
    pub(super) fn refresh(&mut self, places: &SandboxFolders) -> Result<()> {
        let touched = self.layer.touched();
        if self.entries.is_empty() {
            // A record that was lost must not leave copies that nothing keeps up to date.
            return Ok(disk::entries(&touched).try_for_each(|entry| disk::remove(&entry.path()))?);
        }
        let mut outdated = Vec::new();
        for (path, entry) in &self.entries {
            let real = disk::look_inside(&places.workspace, path).filter(|real| real.is_file());
            if real.as_ref().is_none_or(|real| entry.copied != Some(Moment::changed(real))) {
                remove_copy(&touched, path)?;
                outdated.push((path.clone(), real.filter(|real| Moment::modified(real) <= entry.until)));
            }
        }
        if outdated.is_empty() {
            return Ok(());
        }
        if outdated.iter().filter(|(_, real)| real.is_some()).count() > MOST_COPIES {
            self.layer.clear()?;
            outdated.iter_mut().for_each(|(_, real)| *real = None);
        }
        for (path, real) in outdated {
            let (Some(entry), Some(real)) = (self.entries.remove(&path), real) else { continue };
            let mut until = Moment::now();
            // Python compares whole seconds, and only asks whether they differ.
            if path.extension().is_some_and(|ending| ending == "py") && until.0 <= entry.until.0 {
                until = Moment(entry.until.0 + 1, 0);
            }
            disk::make_parents(&touched, &places.workspace, &path)?;
            match fs::copy(places.workspace.join(&path), touched.join(&path)) {
                // No build can read it either.
                Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::NotFound) => continue,
                other => other?,
            };
            File::open(touched.join(&path))?.set_modified(until.time())?;
            self.entries.insert(path, Entry { until, copied: Some(Moment::changed(&real)) });
        }
        self.save()
    }

    fn save(&self) -> Result<()> {
        let (new, file) = (self.layer.folder().join("dropped.new"), self.layer.folder().join("dropped"));
        fs::write(&new, postcard::to_allocvec(&self.entries)?)?;
        Ok(fs::rename(new, file)?)
    }
}

fn remove_copy(touched: &Path, path: &Path) -> Result<()> {
    disk::remove(&touched.join(path))?;
    // It stops at the first folder that still holds a copy.
    let _ = disk::parents(path).try_for_each(|parent| fs::remove_dir(touched.join(parent)));
    Ok(())
}
