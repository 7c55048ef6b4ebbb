//! Replaying a stored journal: from its checkpoint if that fits, and otherwise from its start.
//!
//! The checkpoint is only a cache, so any process that has read the journal may replace it, and failing to is no error.

use std::path::Path;

use anyhow::{Context, Error, Result};
use countersign_host::review::JournalLine;
use countersign_host::{Countersign, Replay};

use crate::files;
use crate::journal_file::Lines;
use crate::store::{self, JOURNAL, Record};

/// Two lines: the offset in the journal of the entry at which it was made, and the core's checkpoint.
const CHECKPOINT: &str = "checkpoint";

pub(crate) fn exists(folder: &Path) -> bool {
    folder.join(CHECKPOINT).exists()
}

/// The caller releases it.
pub(crate) fn replay(core: &mut Countersign, record: &Record) -> Result<Replay> {
    // Whatever is wrong, the whole journal either mends it or shows the cause.
    from_checkpoint(core, record).or_else(|_| from_start(core, record, None))
}

/// Leads to the session as the run of its schedule with this number left it. The caller releases it.
pub(crate) fn replay_run(core: &mut Countersign, record: &Record, number: u32) -> Result<Replay> {
    let replay = core.replay_of_run(Some(&record.head), number)?;
    finish(core, record, replay, record.journal.read_from(0)?, None).with_context(|| store::damaged(&record.folder))
}

/// Verifies every entry, and returns their count. With `describes`, it describes them too.
pub(crate) fn verify_whole(
    core: &mut Countersign,
    record: &Record,
    describes: bool,
) -> Result<(u64, Vec<JournalLine>)> {
    // If the journal proves damaged, no later opening may pass over that.
    let _ = files::remove(&record.folder.join(CHECKPOINT));
    let mut described = Vec::new();
    let replay = from_start(core, record, describes.then_some(&mut described))?;
    let head = core.replay_end(replay)?.map_err(Error::msg)?;
    core.release(replay)?;
    Ok((head.entries, described))
}

fn from_checkpoint(core: &mut Countersign, record: &Record) -> Result<Replay> {
    let stored = String::from_utf8(store::kept(&record.folder, CHECKPOINT)?.context("there is none")?)?;
    let (offset, checkpoint) = stored.split_once('\n').context("it is damaged")?;
    let mut lines = record.journal.read_from(offset.parse()?)?;
    let entry = lines.next_line()?.context("it is past the journal's end")?;
    let replay = core.replay_from_checkpoint(checkpoint, &entry, Some(&record.head))?.context("it does not fit")?;
    finish(core, record, replay, lines, None)
}

fn from_start(core: &mut Countersign, record: &Record, described: Option<&mut Vec<JournalLine>>) -> Result<Replay> {
    let replay = core.start_replay(Some(&record.head))?;
    finish(core, record, replay, record.journal.read_from(0)?, described)
        .with_context(|| store::damaged(&record.folder))
}

/// Adds the rest of the journal, and stores a new checkpoint if one is worth it.
fn finish(
    core: &mut Countersign,
    record: &Record,
    replay: Replay,
    lines: Lines,
    described: Option<&mut Vec<JournalLine>>,
) -> Result<Replay> {
    add_all(core, replay, lines, described).inspect_err(|_| drop(core.release(replay)))?;
    if let Some(checkpoint) = core.new_checkpoint(replay)? {
        let stored = format!("{}\n{checkpoint}", record.journal.last_entry_offset);
        let _ = files::replace_private(&record.folder.join(CHECKPOINT), stored.as_bytes());
    }
    Ok(replay)
}

fn add_all(
    core: &mut Countersign,
    replay: Replay,
    mut lines: Lines,
    mut described: Option<&mut Vec<JournalLine>>,
) -> Result<()> {
    while let Some(part) = lines.next_part().context(JOURNAL)? {
        match &mut described {
            Some(described) => described.extend(core.add_and_describe(replay, &part)?.map_err(Error::msg)?),
            None => core.add_entries(replay, &part)?.map_err(Error::msg)?,
        }
    }
    core.replay_end(replay)?.map(drop).map_err(Error::msg)
}
