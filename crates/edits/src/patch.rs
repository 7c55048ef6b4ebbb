//! Changes to text files as patches, which a plan can show and carry.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::change::{self, Change, Version};
use crate::record::ChangeSet;
use crate::{Edits, Held, disk};

/// The most that the patches of one set of changes hold together.
pub const MAX_PATCH_BYTES: usize = 256 << 10;
/// A larger file gets neither a patch nor a diff.
const MAX_TEXT_BYTES: usize = 4 << 20;
/// After this the diff is still right, but may be longer than it need be.
const DIFF_TIME: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Patch {
    /// The SHA-256 of the file that it applies to, in hexadecimal. `None` for a new file.
    pub before: Option<String>,
    /// The hunks of a unified diff, with no header lines.
    pub diff: String,
}

#[derive(Debug, Clone)]
pub struct FilePatch {
    pub path: String,
    pub deletes: bool,
    pub patch: Patch,
}

impl Edits {
    /// For each held file, in order, a patch if that is the whole of its change and fits within [`MAX_PATCH_BYTES`].
    pub fn patches(&self, id: &str) -> Result<Vec<Option<Patch>>> {
        let set = ChangeSet::find(&self.folder, id)?;
        let usual_mode = set.add_content(b"", None)?.mode();
        let mut room = MAX_PATCH_BYTES;
        let patch = |change: &Change| {
            let patch = self.patch_of(&set, change, usual_mode)?;
            room = room.checked_sub(patch.diff.len())?;
            Some(patch)
        };
        Ok(set.changes()?.iter().map(patch).collect())
    }

    /// Holds the result of the patches. It refuses, naming the files, if any is not the one that its patch was made for.
    pub fn hold_patches(&self, patches: &[FilePatch]) -> Result<Option<Held>> {
        let set = ChangeSet::create(&self.folder)?;
        let (mut changes, mut changed) = (Vec::new(), Vec::new());
        for FilePatch { path: given, deletes, patch } in patches {
            let path = change::checked_path(Path::new(given))?;
            let before = disk::version(&self.workspace, &path)?;
            let old = self.present_text(&path, &before).filter(|_| before.digest() == patch.before.as_deref());
            let Some(old) = old else {
                changed.push(given.as_str());
                continue;
            };
            let new = patched(&old, &patch.diff).with_context(|| format!("the patch for {path} does not fit it"))?;
            ensure!(!deletes || new.is_empty(), "the patch for {path} does not show all that it deletes");
            let after = if *deletes { Version::Absent } else { set.add_content(new.as_bytes(), before.mode())? };
            changes.push(Change { path, before, after, ignored: false });
        }
        ensure!(changed.is_empty(), "{} changed after the plan was made", change::listed(&changed));
        self.hold_changes(set, changes)
    }

    fn patch_of(&self, set: &ChangeSet, change: &Change, usual_mode: Option<u32>) -> Option<Patch> {
        let old = self.present_text(&change.path, &change.before)?;
        let new = kept_text(set, &change.after)?;
        let keeps_mode = change.is_deletion() || change.after.mode() == change.before.mode().or(usual_mode);
        let diff = hunks(&old, &new);
        let is_exact = keeps_mode && patched(&old, &diff)? == new;
        is_exact.then(|| Patch { before: change.before.digest().map(str::to_owned), diff })
    }

    fn present_text(&self, path: &str, version: &Version) -> Option<String> {
        match version {
            Version::Absent => Some(String::new()),
            Version::File { digest, .. } => {
                read_text(&self.workspace.join(path)).filter(|text| disk::digest_of(text.as_bytes()) == *digest)
            }
            Version::Link(_) | Version::Folder | Version::Special => None,
        }
    }
}

pub(crate) fn kept_text(set: &ChangeSet, version: &Version) -> Option<String> {
    match version {
        Version::Absent => Some(String::new()),
        Version::File { digest, .. } => read_text(&set.content(digest)),
        Version::Link(_) | Version::Folder | Version::Special => None,
    }
}

fn read_text(path: &Path) -> Option<String> {
    let mut text = String::new();
    File::open(path).ok()?.take(MAX_TEXT_BYTES as u64 + 1).read_to_string(&mut text).ok()?;
    (text.len() <= MAX_TEXT_BYTES && !text.contains('\0')).then_some(text)
}

pub(crate) fn hunks(old: &str, new: &str) -> String {
    similar::TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, new).unified_diff().to_string()
}

fn patched(old: &str, diff: &str) -> Option<String> {
    diffy::apply(old, &diffy::Patch::from_str(diff).ok()?).ok()
}
