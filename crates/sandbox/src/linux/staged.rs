//! What git has staged for each secret file, kept between commands because a large repository's index is slow to read.

use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::disk::{self, Moment};
use super::places::SandboxFolders;
use super::repository::Repositories;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Answer {
    /// The inode, size and last change of git's index, which git replaces whole.
    index: (u64, u64, Moment),
    hash: Option<Vec<u8>>,
}

pub(super) struct Staged<'a> {
    repositories: &'a Repositories,
    file: PathBuf,
    /// By the bytes of each absolute path.
    earlier: BTreeMap<Vec<u8>, Answer>,
    present: BTreeMap<Vec<u8>, Answer>,
}

impl<'a> Staged<'a> {
    pub(super) fn load(places: &SandboxFolders, repositories: &'a Repositories) -> Self {
        let file = places.cache.join("indexes").join(format!("staged-{}", disk::name_for(&places.workspace)));
        let earlier = std::fs::read(&file).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok()).unwrap_or_default();
        Self { repositories, file, earlier, present: BTreeMap::new() }
    }

    /// None if git does not track the file.
    pub(super) fn hash(&mut self, path: &Path) -> Option<Vec<u8>> {
        let found = self.repositories.holding(path)?.own.join("index").metadata().ok()?;
        let (key, index) = (path.as_os_str().as_encoded_bytes(), (found.ino(), found.len(), Moment::changed(&found)));
        let hash = match self.earlier.get(key) {
            Some(answer) if answer.index == index => answer.hash.clone(),
            _ => self.repositories.staged_hash(path).map(<[u8]>::to_vec),
        };
        self.present.insert(key.to_owned(), Answer { index, hash: hash.clone() });
        hash
    }

    pub(super) fn save(self) -> Result<()> {
        if let Some(folder) = self.file.parent().filter(|_| self.present != self.earlier) {
            disk::make_private_folder(folder)?;
            let mut new = tempfile::NamedTempFile::new_in(folder)?;
            new.write_all(&postcard::to_allocvec(&self.present)?)?;
            new.persist(&self.file)?;
        }
        Ok(())
    }
}
