//! The rows of History.

use std::collections::BTreeMap;

use countersign_messages::HistoryRow;

use crate::Result;
use crate::worker::Worker;

/// Clones and routines have the title of their original, so each kind is numbered in the order that it was made.
pub(crate) async fn rows(worker: &Worker) -> Result<Vec<HistoryRow>> {
    let records = worker.store.records().await?;
    let made: BTreeMap<_, _> =
        records.iter().filter_map(|record| Some((&record.id, (&record.title, record.outlook.derived?)))).collect();
    let numbered = |id: &String| {
        let (title, (kind, at)) = made.get(id)?;
        let earlier = made.iter().filter(|(other, (other_title, (other_kind, other_at)))| {
            (other_title, other_kind) == (title, kind) && (other_at, **other) < (at, id)
        });
        Some((*kind, earlier.count() + 1))
    };
    let summaries = worker.history().await?;
    Ok(summaries.into_iter().map(|summary| HistoryRow { derived: numbered(&summary.id), summary }).collect())
}
