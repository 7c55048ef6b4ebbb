//! What a session has applied: its diffs, and undoing it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use crate::change::{Change, Version, listed};
use crate::record::ChangeSet;
use crate::{ChangeKind, Edits, patch};

/// One file's change, for a person to read.
#[derive(Debug, PartialEq, Eq)]
pub struct FileDiff {
    pub path: String,
    pub kind: ChangeKind,
    /// Git ignores it, so it has no hunks.
    pub ignored: bool,
    /// It is one of git's own files, so it has no hunks.
    pub in_git_folder: bool,
    /// What the hunks cannot show, such as a new mode or a link's target.
    pub note: Option<String>,
    pub hunks: String,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Undone {
    /// The files that were put back.
    pub paths: Vec<String>,
    /// The session also changed files in a `.git` folder, and those were left as they are.
    pub left_git_folder: bool,
}

/// Changes to one file with nobody else's between them, and the sets that hold its first and last contents.
struct Span {
    change: Change,
    first: ChangeSet,
    last: ChangeSet,
}

impl Edits {
    /// The diff of one set of changes, once it is applied.
    pub fn diff(&self, id: &str) -> Result<Vec<FileDiff>> {
        let set = ChangeSet::find(&self.folder, id)?;
        Ok(set.changes()?.iter().map(|change| file_diff(change, &set, &set)).collect())
    }

    /// The diff of changes that are still held. It fails if one of their files has changed since.
    pub fn preview(&self, id: &str) -> Result<Vec<FileDiff>> {
        let set = ChangeSet::find(&self.folder, id)?;
        set.keep_earlier_contents(&self.workspace, &set.changes()?)?;
        self.diff(id)
    }

    /// All that the session has changed and not undone. A file that the person edited between two of its changes is
    /// listed twice, so that their edit is not shown as the session's.
    pub fn whole_diff(&self) -> Result<Vec<FileDiff>> {
        Ok(self.spans()?.values().flatten().map(|span| file_diff(&span.change, &span.first, &span.last)).collect())
    }

    /// Puts back all files that the session changed, or none. It refuses, naming the files, if the person has changed
    /// any since. Git's own files are left alone: later commits may build on them, and a push cannot be taken back.
    pub fn undo(&self) -> Result<Undone> {
        let (mut undone, mut changed) = (Undone { paths: Vec::new(), left_git_folder: false }, Vec::new());
        let (spans, mut reversible) = (self.spans()?, Vec::new());
        for (path, spans) in &spans {
            match spans.as_slice() {
                [] => {}
                [span, ..] if span.change.is_in_git_folder() => undone.left_git_folder = true,
                [span, rest @ ..] => match span.change.present(&self.workspace)? {
                    present if present == span.change.before => {}
                    present if present == span.change.after && rest.is_empty() => reversible.push(span),
                    _ => changed.push(path.as_str()),
                },
            }
        }
        ensure!(changed.is_empty(), "{} changed after the run wrote there", listed(&changed));
        if reversible.is_empty() {
            return Ok(undone);
        }
        let set = ChangeSet::create(&self.folder)?;
        for Span { change, first, .. } in &reversible {
            if let Some(digest) = change.before.digest() {
                let copied = set.copy_content(&first.content(digest), digest);
                copied.with_context(|| format!("cannot use the kept copy of {}", change.path))?;
            }
            undone.paths.push(change.path.clone());
        }
        set.write_changes(&reversible.iter().map(|span| span.change.reversed()).collect::<Vec<_>>())?;
        self.apply_set(&set, true)?;
        Ok(undone)
    }

    fn spans(&self) -> Result<BTreeMap<String, Vec<Span>>> {
        let mut sets = Vec::new();
        for set in ChangeSet::all(&self.folder)?.into_iter().filter(ChangeSet::is_applied) {
            sets.push((set.applied()?, set));
        }
        sets.sort_by_key(|(applied, _)| applied.number);
        let mut files = BTreeMap::<String, Vec<Span>>::new();
        for (applied, set) in sets {
            if applied.is_undo {
                files.clear();
                continue;
            }
            for change in set.changes()? {
                let spans = files.entry(change.path.clone()).or_default();
                match spans.last_mut() {
                    Some(span) if span.change.after == change.before => {
                        (span.change.after, span.last) = (change.after, set.clone());
                    }
                    _ => spans.push(Span { change, first: set.clone(), last: set.clone() }),
                }
                spans.pop_if(|span| span.change.before == span.change.after);
            }
        }
        Ok(files)
    }
}

fn file_diff(change: &Change, first: &ChangeSet, last: &ChangeSet) -> FileDiff {
    let in_git_folder = change.is_in_git_folder();
    let hunks = if change.ignored || in_git_folder {
        Some(String::new())
    } else {
        let texts = patch::kept_text(first, &change.before).zip(patch::kept_text(last, &change.after));
        texts.map(|(old, new)| patch::hunks(&old, &new))
    };
    let note = match (&change.before, &change.after) {
        (Version::Folder, _) | (_, Version::Folder) => Some("an empty folder".to_owned()),
        (_, Version::Link(target)) => Some(format!("a link to {}", target.display())),
        (Version::Link(target), _) => Some(format!("was a link to {}", target.display())),
        (Version::File { mode: old, .. }, Version::File { mode: new, .. }) if old != new => {
            Some(format!("mode {old:o} to {new:o}"))
        }
        _ if hunks.is_none() => Some("binary or very large".to_owned()),
        (Version::Absent, Version::File { mode, .. }) if mode & 0o100 != 0 => Some("executable".to_owned()),
        _ => None,
    };
    let (path, hunks) = (change.path.clone(), hunks.unwrap_or_default());
    FileDiff { path, kind: change.kind(), ignored: change.ignored, in_git_folder, note, hunks }
}
