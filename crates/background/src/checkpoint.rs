//! Replaying a stored journal: from its checkpoint if that fits, and otherwise from its start.
//!
//! A checkpoint is stored as two lines: the number of the entry at which it was made, and the core's text. It is only
//! a cache, so failing to store one is no error.

use countersign_core::{Problem, Replay, verify_journal};

use crate::database::{Database, Table, checkpoint_key};
use crate::store::Record;
use crate::{Error, Result};

/// How many entries are read at a time.
const PART: u64 = 4096;

pub(crate) async fn replay(database: &Database, record: &Record) -> Result<Replay> {
    // Whatever is wrong, the whole journal either mends it or shows the cause.
    match from_checkpoint(database, record).await {
        Some(replay) => Ok(replay),
        None => finish(database, record, Replay::new(Some(record.head.clone())), 0).await,
    }
}

/// Leads to the session as the run of its schedule with this number left it.
pub(crate) async fn replay_run(database: &Database, record: &Record, number: u32) -> Result<Replay> {
    finish(database, record, Replay::of_run(Some(record.head.clone()), number), 0).await
}

/// Every entry up to the record's head. If they do not verify, no later opening passes over that.
pub(crate) async fn verify_whole(database: &Database, record: &Record) -> Result<Vec<String>> {
    let lines = database.entries(&record.id, 0..=record.head.entries).await?;
    if let Err(problem) = verify_journal(&lines, Some(&record.head)) {
        drop(database.remove(Table::Snapshots, &checkpoint_key(&record.id)).await);
        return Err(untrusted(problem));
    }
    Ok(lines)
}

pub(crate) fn untrusted(problem: Problem) -> Error {
    Error::with("error_untrusted_journal", &[&problem])
}

async fn from_checkpoint(database: &Database, record: &Record) -> Option<Replay> {
    let stored = database.get(Table::Snapshots, &checkpoint_key(&record.id)).await.ok()??;
    let (number, checkpoint) = stored.split_once('\n')?;
    let number = number.parse().ok()?;
    let entry = database.entries(&record.id, number..=number).await.ok()?.pop()?;
    let replay = Replay::from_checkpoint(checkpoint, &entry, Some(record.head.clone()))?;
    finish(database, record, replay, number).await.ok()
}

/// Adds the entries after the first `read`, and stores a new checkpoint if one is worth it.
async fn finish(database: &Database, record: &Record, mut replay: Replay, mut read: u64) -> Result<Replay> {
    loop {
        let lines = database.entries(&record.id, read + 1..=read + PART).await?;
        replay.add(&lines).map_err(untrusted)?;
        if (lines.len() as u64) < PART {
            break;
        }
        read += PART;
    }
    let entries = replay.end().map_err(untrusted)?.entries;
    if replay.needs_checkpoint()
        && let Some(checkpoint) = replay.checkpoint()
    {
        let stored = format!("{entries}\n{checkpoint}");
        drop(database.write(&checkpoint_key(&record.id), &[(Table::Snapshots, &stored)], &[]).await);
    }
    Ok(replay)
}
