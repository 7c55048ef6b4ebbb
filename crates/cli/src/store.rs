//! Sessions on disk: a folder each, with the journal and a small file that anchors its end.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use countersign_host::sessions::JournalHead;
use serde::{Deserialize, Serialize};

use crate::arguments::ModelFlags;
use crate::files;

/// The version of session.json's format.
const FORMAT: u64 = 1;
const JOURNAL: &str = "journal.jsonl";
const ANCHOR: &str = "session.json";
/// The driver's snapshot, while the session waits for its person.
pub(crate) const CONVERSATION: &str = "conversation.json";
pub(crate) const BRIEF: &str = "brief.md";

#[derive(Serialize, Deserialize)]
struct Anchor {
    format: u64,
    workspace: PathBuf,
    flags: ModelFlags,
    entries: u64,
    hash: String,
}

/// What is stored of one session.
pub(crate) struct Record {
    pub(crate) folder: PathBuf,
    pub(crate) workspace: PathBuf,
    pub(crate) flags: ModelFlags,
    pub(crate) entries: Vec<String>,
    pub(crate) head: JournalHead,
    /// The length of the journal without a last line that a crash cut short.
    whole_bytes: u64,
}

/// The right to add to one session's journal. Only one process has it at a time.
pub(crate) struct Writer {
    folder: PathBuf,
    workspace: PathBuf,
    pub(crate) flags: ModelFlags,
    journal: File,
    /// Where to cut the journal before the first write, which comes only after it has verified.
    cut_at: Option<u64>,
}

/// Every session's folder, the most recently changed first.
pub(crate) fn all() -> Result<Vec<PathBuf>> {
    let root = files::data_folder()?.join("sessions");
    if !root.exists() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(&root).with_context(|| format!("cannot list {}", root.display()))?;
    let mut folders: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    folders.sort_by_cached_key(|folder| {
        std::cmp::Reverse(fs::metadata(folder.join(JOURNAL)).and_then(|found| found.modified()).ok())
    });
    Ok(folders)
}

pub(crate) fn find(id: &str) -> Result<PathBuf> {
    let named = |folder: &PathBuf| {
        !id.is_empty() && folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(id))
    };
    let mut found = all()?.into_iter().filter(named);
    match (found.next(), found.next()) {
        (Some(only), None) => Ok(only),
        (None, _) => bail!("there is no session {id:?}; `countersign list` shows those there are"),
        _ => bail!("several sessions start with {id:?}; give more of the id"),
    }
}

impl Record {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let read = || {
            // The anchor is written after the journal, so reading it first never finds it ahead.
            let anchor: serde_json::Value =
                serde_json::from_slice(&fs::read(folder.join(ANCHOR)).context(ANCHOR)?).context(ANCHOR)?;
            let format = anchor.get("format").and_then(serde_json::Value::as_u64).unwrap_or_default();
            ensure!(
                format <= FORMAT,
                "it has format {format}, and this Countersign reads format {FORMAT}; upgrade Countersign"
            );
            let Anchor { workspace, flags, entries, hash, .. } = serde_json::from_value(anchor).context(ANCHOR)?;
            let mut bytes = fs::read(folder.join(JOURNAL)).context(JOURNAL)?;
            bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |last| last + 1));
            let whole_bytes = bytes.len() as u64;
            let lines = String::from_utf8(bytes).context(JOURNAL)?.lines().map(str::to_owned).collect();
            Ok(Self {
                folder: folder.to_owned(),
                workspace,
                flags,
                entries: lines,
                head: JournalHead { entries, hash },
                whole_bytes,
            })
        };
        read().with_context(|| damaged(folder))
    }
}

pub(crate) fn damaged(folder: &Path) -> String {
    format!("the session in {} cannot be used, and is left as it is", folder.display())
}

impl Writer {
    pub(crate) fn create(id: &str, workspace: &Path) -> Result<Self> {
        let folder = files::data_folder()?.join("sessions").join(id);
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let journal = lock(&folder, true)?;
        Ok(Self { folder, workspace: workspace.to_owned(), flags: ModelFlags::default(), journal, cut_at: None })
    }

    pub(crate) fn open(folder: &Path) -> Result<(Self, Record)> {
        let journal = lock(folder, false)?;
        let record = Record::read(folder)?;
        Ok((
            Self {
                folder: folder.to_owned(),
                workspace: record.workspace.clone(),
                flags: record.flags.clone(),
                journal,
                cut_at: Some(record.whole_bytes),
            },
            record,
        ))
    }

    /// Replaces a file beside the journal, whole or not at all.
    pub(crate) fn keep(&self, name: &str, content: &[u8]) -> Result<()> {
        let mut fresh = tempfile::NamedTempFile::new_in(&self.folder)?;
        fresh.write_all(content)?;
        fresh.as_file().sync_data()?;
        fresh.persist(self.folder.join(name))?;
        Ok(())
    }

    pub(crate) fn kept(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.folder.join(name);
        path.exists().then(|| fs::read(&path).with_context(|| format!("cannot read {}", path.display()))).transpose()
    }

    pub(crate) fn forget(&self, name: &str) -> Result<()> {
        let path = self.folder.join(name);
        Ok(if path.exists() { fs::remove_file(path) } else { Ok(()) }?)
    }

    /// Returns once the entries are on the disk.
    pub(crate) fn append(&mut self, entries: &[String], head: JournalHead) -> Result<()> {
        let write = || {
            self.cut_at.take().map(|length| self.journal.set_len(length)).transpose()?;
            self.journal.write_all((entries.join("\n") + "\n").as_bytes())?;
            self.journal.sync_data()?;
            let (workspace, flags) = (self.workspace.clone(), self.flags.clone());
            let anchor = Anchor { format: FORMAT, workspace, flags, entries: head.entries, hash: head.hash };
            self.keep(ANCHOR, &serde_json::to_vec(&anchor)?)
        };
        write().with_context(|| {
            format!("cannot write to {}, so nothing more was done; make room there and resume", self.folder.display())
        })
    }
}

fn lock(folder: &Path, create: bool) -> Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let path = folder.join(JOURNAL);
    let journal = options
        .append(true)
        .create_new(create)
        .open(&path)
        .with_context(|| format!("cannot write to {}", path.display()))?;
    match journal.try_lock() {
        Ok(()) => Ok(journal),
        Err(TryLockError::WouldBlock) => bail!("another countersign has this session open; stop that one first"),
        Err(TryLockError::Error(error)) => Err(error).with_context(|| format!("cannot lock {}", path.display())),
    }
}
