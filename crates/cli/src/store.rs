//! Sessions on disk: a folder each, with the journal and a small file that anchors its end.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use countersign_host::sessions::JournalHead;
use serde::{Deserialize, Serialize};

use crate::arguments::{Conversation, ModelFlags};
use crate::journal_file::JournalFile;
use crate::{clock, files};

/// The version of session.json's format.
const FORMAT: u64 = 1;
pub(crate) const JOURNAL: &str = "journal.jsonl";
const ANCHOR: &str = "session.json";
/// While this file is there, another process is waiting for the lock.
const REQUEST: &str = "stop";
/// The driver's snapshot, while the session waits.
pub(crate) const CONVERSATION: &str = "conversation.json";
pub(crate) const BRIEF: &str = "brief.md";
/// The catalogue that the session last had, so that looking at it starts no server.
pub(crate) const TOOLS: &str = "tools.json";
/// For each file beside a journal. The journal itself is read in parts, and has no limit.
const MAX_FILE_BYTES: u64 = 256 << 20;
/// More than a time service corrects a clock by.
const CLOCK_SLACK: Duration = Duration::from_secs(5 * 60);
/// Longer than a look at the lock takes.
const LOCK_PATIENCE: Duration = Duration::from_millis(300);
const TAKE_OVER_PATIENCE: Duration = Duration::from_secs(15);

/// Where a session runs, and with which model.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunLocation {
    pub(crate) workspace: PathBuf,
    pub(crate) flags: ModelFlags,
    /// As an approval names it.
    pub(crate) model: Option<String>,
    #[serde(default)]
    pub(crate) conversation: Conversation,
    /// Its commands run in the sandbox.
    #[serde(default)]
    pub(crate) confined: bool,
    /// The other program that carries the plan out, such as `claude`. The terminal only reviews such a session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) host: Option<String>,
    /// That program's own files, which no call may name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) protected: Vec<String>,
    /// The brief's path in the workspace, for the readable copy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) brief: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Anchor {
    format: u64,
    #[serde(flatten)]
    place: RunLocation,
    entries: u64,
    hash: String,
    /// When `run-due` must next open the session. It holds only while the journal is `bytes` long.
    due: Option<i64>,
    bytes: Option<u64>,
}

/// What is stored of one session.
pub(crate) struct Record {
    pub(crate) folder: PathBuf,
    pub(crate) place: RunLocation,
    pub(crate) journal: JournalFile,
    pub(crate) head: JournalHead,
}

/// The right to add to one session's journal. Only one process has it at a time.
pub(crate) struct Writer {
    folder: PathBuf,
    /// Where a new session's folder goes once it is whole, so that a crash leaves no half of one.
    destination: Option<PathBuf>,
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

/// Whether some process has the session open.
pub(crate) fn is_open(folder: &Path) -> bool {
    File::open(folder.join(JOURNAL)).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// False only when it is certain, without reading the journal, that no run is due.
pub(crate) fn may_be_due(folder: &Path, now: i64) -> bool {
    let (Ok(journal), Ok(anchor)) = (fs::metadata(folder.join(JOURNAL)), Anchor::read(folder)) else { return true };
    // Then the clock was set back, and the time that the anchor names cannot be trusted.
    let is_from_the_future = journal.modified().is_ok_and(|time| time > SystemTime::now() + CLOCK_SLACK);
    anchor.bytes.is_some_and(|bytes| bytes != journal.len())
        || anchor.due.is_some_and(|due| due <= now || is_from_the_future)
}

pub(crate) fn damaged(folder: &Path) -> String {
    format!("the session in {} cannot be used, and is left as it is", folder.display())
}

/// A file beside the journal, if it is there.
pub(crate) fn kept(folder: &Path, name: &str) -> Result<Option<Vec<u8>>> {
    let path = folder.join(name);
    path.exists().then(|| read(&path).with_context(|| format!("cannot read {}", path.display()))).transpose()
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    ensure!(length <= MAX_FILE_BYTES, "it is larger than the limit of 256 MiB");
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// What a failed write means, and how to go on. `stored` is the session's folder, once it has one.
pub(crate) fn unwritable(stored: Option<&Path>) -> String {
    let (data, id) = (files::data_folder().unwrap_or_default(), stored.and_then(Path::file_name));
    let way_on = id.map_or_else(|| "try again".to_owned(), |id| format!("use `countersign resume {}`", id.display()));
    format!(
        "nothing more was done, since it could not be recorded. Make room in {} or make it writable, then {way_on}. The cause",
        data.display()
    )
}

impl RunLocation {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        Ok(Anchor::read(folder).context(ANCHOR).with_context(|| damaged(folder))?.place)
    }
}

impl Anchor {
    fn read(folder: &Path) -> Result<Self> {
        let anchor: serde_json::Value = serde_json::from_slice(&read(&folder.join(ANCHOR))?)?;
        let format = anchor.get("format").and_then(serde_json::Value::as_u64).unwrap_or_default();
        ensure!(
            format <= FORMAT,
            "it has format {format}, and this Countersign reads format {FORMAT}; upgrade Countersign"
        );
        Ok(serde_json::from_value(anchor)?)
    }
}

impl Record {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let whole = || {
            // The anchor is written after the journal, so reading it first never finds it ahead.
            let Anchor { place, entries, hash, .. } = Anchor::read(folder).context(ANCHOR)?;
            let journal = JournalFile::open(&folder.join(JOURNAL)).context(JOURNAL)?;
            anyhow::Ok(Self { folder: folder.to_owned(), place, journal, head: JournalHead { entries, hash } })
        };
        whole().with_context(|| damaged(folder))
    }

    /// A journal's time never goes back, so a schedule waits for a clock that is behind it.
    pub(crate) fn clock_problem(&self) -> Option<String> {
        let last: serde_json::Value = serde_json::from_str(&self.journal.last_entry).ok()?;
        let reached = last.pointer("/entry/at")?.as_i64()?;
        (reached > clock::now() + CLOCK_SLACK.as_millis() as i64).then(|| {
            format!(
                "the clock is behind this session's record, which has reached {}, and no scheduled run starts before \
                 then. Set the clock right, or if it is right, `clone` the plan and `cancel` this session",
                clock::local(reached)
            )
        })
    }
}

impl Writer {
    pub(crate) fn create(id: &str) -> Result<Self> {
        let data = files::data_folder()?;
        let (folder, sessions) = (data.join("new").join(id), data.join("sessions"));
        [&sessions, &folder]
            .into_iter()
            .try_for_each(|place| files::make_private_folder(place))
            .context(unwritable(None))?;
        let journal = lock(&folder, true, LOCK_PATIENCE)?.context("a new session is already locked")?;
        Ok(Self { folder, destination: Some(sessions.join(id)), journal, cut_at: None })
    }

    /// `None` if another process has it open.
    pub(crate) fn try_open(folder: &Path) -> Result<Option<(Self, Record)>> {
        lock(folder, false, LOCK_PATIENCE)?.map(|journal| Self::with(folder, journal)).transpose()
    }

    pub(crate) fn open(folder: &Path) -> Result<(Self, Record)> {
        Self::try_open(folder)?.context("another countersign has this session open; leave it there, or use `pause`")
    }

    /// For a session whose writers each hold it for a moment only.
    pub(crate) fn open_in_turn(folder: &Path) -> Result<(Self, Record)> {
        let journal = lock(folder, false, TAKE_OVER_PATIENCE)?;
        Self::with(folder, journal.context("another countersign keeps this session open; leave it there")?)
    }

    /// Opens the session, asking a process that is running it to pause and leave.
    pub(crate) fn take_over(folder: &Path) -> Result<(Self, Record)> {
        if let Some(opened) = Self::try_open(folder)? {
            return Ok(opened);
        }
        let request = folder.join(REQUEST);
        files::replace_private(&request, b"")?;
        let journal = lock(folder, false, TAKE_OVER_PATIENCE);
        files::remove(&request)?;
        Self::with(
            folder,
            journal?.context("another countersign has this session open, as in an editor; leave it there")?,
        )
    }

    fn with(folder: &Path, journal: File) -> Result<(Self, Record)> {
        let record = Record::read(folder)?;
        // Whoever asked was asking an earlier process.
        files::remove(&folder.join(REQUEST))?;
        Ok((
            Self { folder: folder.to_owned(), destination: None, journal, cut_at: Some(record.journal.length) },
            record,
        ))
    }

    /// Where the session is once it has an entry.
    pub(crate) fn folder(&self) -> &Path {
        self.destination.as_ref().unwrap_or(&self.folder)
    }

    /// The file by which another process asks for the session.
    pub(crate) fn request(&self) -> PathBuf {
        self.folder().join(REQUEST)
    }

    /// Replaces a file beside the journal, whole or not at all.
    pub(crate) fn keep(&self, name: &str, content: &[u8]) -> Result<()> {
        files::replace_private(&self.folder.join(name), content).with_context(|| self.unwritable())
    }

    pub(crate) fn forget(&self, name: &str) -> Result<()> {
        files::remove(&self.folder.join(name))
    }

    /// Returns once the entries are on the disk.
    pub(crate) fn append(
        &mut self,
        entries: &[String],
        head: JournalHead,
        place: &RunLocation,
        due: Option<i64>,
    ) -> Result<()> {
        let lines: String = entries.iter().flat_map(|entry| [entry, "\n"]).collect();
        let mut write = || {
            self.cut_at.take().map(|length| self.journal.set_len(length)).transpose()?;
            self.journal.write_all(lines.as_bytes())?;
            self.journal.sync_data()?;
            let (bytes, hash) = (Some(self.journal.metadata()?.len()), head.hash.clone());
            let anchor = Anchor { format: FORMAT, place: place.clone(), entries: head.entries, hash, due, bytes };
            files::replace_private(&self.folder.join(ANCHOR), &serde_json::to_vec(&anchor)?)?;
            self.destination.take().map_or(Ok(()), |destination| self.move_to(destination))
        };
        write().with_context(|| self.unwritable())
    }

    fn unwritable(&self) -> String {
        unwritable(self.destination.is_none().then_some(&self.folder))
    }

    fn move_to(&mut self, destination: PathBuf) -> Result<()> {
        fs::rename(&self.folder, &destination)?;
        self.folder = destination;
        // A file's name reaches the disk with its folder.
        #[cfg(unix)]
        self.folder.ancestors().take(3).try_for_each(|folder| File::open(folder)?.sync_all())?;
        Ok(())
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        // A session that never had an entry is not worth reporting a failure for.
        if self.destination.is_some() {
            let _ = fs::remove_dir_all(&self.folder);
        }
    }
}

/// `None` if another process still holds the lock after `patience`.
fn lock(folder: &Path, create: bool, patience: Duration) -> Result<Option<File>> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let path = folder.join(JOURNAL);
    let journal = options.append(true).create_new(create).open(&path);
    let journal = journal.with_context(|| format!("cannot write to {}", path.display()));
    let journal = journal.with_context(|| if create || path.exists() { unwritable(None) } else { damaged(folder) })?;
    let started = Instant::now();
    loop {
        match journal.try_lock() {
            Ok(()) => return Ok(Some(journal)),
            Err(TryLockError::WouldBlock) if started.elapsed() >= patience => return Ok(None),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
            Err(TryLockError::Error(error)) => return Err(error).context(format!("cannot lock {}", path.display())),
        }
    }
}
