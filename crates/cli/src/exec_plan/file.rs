//! The copy in the workspace, as it was found. Nothing here replaces what it has not seen.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use countersign_host::Countersign;
use countersign_host::review::View;
use sha2::{Digest, Sha256};

use crate::files::{self, Readers, Replacement};
use crate::tools;

pub(super) const FOLDER: &str = "docs/exec-plans";
pub(crate) const RECORD_PARTS: &str = "the front matter, the ticks, the quoted scope, comments or the decision log";
const NAME_WORDS: usize = 6;
/// By this notice, a copy says that it was written before copies were read back.
const WRITE_ONLY: &str =
    "<!-- Countersign rewrites this copy from its journal. Editing it changes and approves nothing. -->";

pub(crate) struct CopyFile {
    /// From the top of the workspace.
    pub(crate) name: String,
    path: PathBuf,
    /// `None` if there is no file.
    pub(crate) bytes: Option<Vec<u8>>,
}

pub(crate) enum Found {
    /// It is missing, or is as it was written at some time, as after a checkout of an earlier commit.
    Unchanged,
    WriteOnly,
    /// It was edited into what is now the session's plan.
    Taken {
        record_changed: bool,
    },
    Edited {
        revision: String,
        is_behind: bool,
        record_changed: bool,
    },
    /// It cannot be read back, for this reason.
    Broken(String),
}

impl CopyFile {
    pub(crate) fn of(view: &View, workspace: &Path) -> Result<Self> {
        let name = format!("{FOLDER}/{}.md", stem(view));
        ensure!(tools::resolve(workspace, &name)? == name, "{name} goes through a link");
        let path = workspace.join(&name);
        Ok(Self { bytes: content(&path)?, name, path })
    }

    /// `current` is the session's revision.
    pub(crate) fn compare(&self, core: &mut Countersign, current: &str) -> Result<Found> {
        let Some(bytes) = &self.bytes else { return Ok(Found::Unchanged) };
        let is_write_only = || String::from_utf8_lossy(bytes).lines().take(12).any(|line| line.trim() == WRITE_ONLY);
        Ok(match core.read_copy(bytes)? {
            Err(_) if is_write_only() => Found::WriteOnly,
            Err(message) => Found::Broken(message),
            Ok(copy) if copy.revision == copy.written_for && copy.record_changed => Found::Broken(format!(
                "Its only change is to {RECORD_PARTS}, which are written from the journal. To change what the agent may do, \
                 edit the Site, Allow, Call and Check lines. Your own words can go under \"## Notes\"."
            )),
            Ok(copy) if copy.revision == copy.written_for => Found::Unchanged,
            Ok(copy) if copy.revision == current => Found::Taken { record_changed: copy.record_changed },
            Ok(copy) => Found::Edited {
                is_behind: copy.written_for != current,
                revision: copy.revision,
                record_changed: copy.record_changed,
            },
        })
    }

    /// Keeps what was found in the session's folder, and gives its path there.
    pub(crate) fn set_aside(&self, folder: &Path) -> Result<PathBuf> {
        let bytes = self.bytes.as_deref().unwrap_or_default();
        let digest: String = Sha256::digest(bytes).iter().take(6).map(|byte| format!("{byte:02x}")).collect();
        let kept = folder.join(format!("copy-{digest}.md"));
        files::replace_private(&kept, bytes).map(|()| kept)
    }

    /// Does nothing if the file has been saved since it was read.
    pub(super) fn replace(&self, text: &str) -> Result<()> {
        if self.bytes.as_deref() == Some(text.as_bytes()) {
            return Ok(());
        }
        files::make_folder_of(&self.path)?;
        let is_read_only = fs::metadata(&self.path).is_ok_and(|existing| existing.permissions().readonly());
        ensure!(!is_read_only, "{} is read-only", self.name);
        let replacement = Replacement::prepare(&self.path, text.as_bytes(), Readers::SameOrUsual)
            .context("cannot write in its folder")?;
        // Last of all, since all that went before leaves time for an editor to save.
        if content(&self.path)? == self.bytes {
            replacement.commit().context("cannot write the file")?;
        }
        Ok(())
    }
}

fn content(path: &Path) -> Result<Option<Vec<u8>>> {
    let Ok(found) = fs::symlink_metadata(path) else { return Ok(None) };
    ensure!(found.is_file(), "{} is not a file", path.display());
    let bytes = files::read_start(path)?;
    ensure!(bytes.len() as u64 >= found.len(), "{} is far too large to be a plan", path.display());
    Ok(Some(bytes))
}

/// From the request, which unlike the title never changes.
fn stem(view: &View) -> String {
    let request = view.request.to_lowercase();
    let words = request.split(|c: char| !c.is_alphanumeric()).filter(|word| (1..=24).contains(&word.len()));
    let id: String = view.id.chars().take(8).collect();
    words.take(NAME_WORDS).chain([id.as_str()]).collect::<Vec<_>>().join("-")
}
