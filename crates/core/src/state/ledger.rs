//! The ledger of per-item work. The host records the calls on a row. Where it sees the server's answer, that says how
//! the row ended, and otherwise the agent does.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Fact, PendingCall};
use crate::mask;
use crate::observed::PageRecord;
use crate::text::key;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RowStatus {
    #[default]
    Pending,
    /// A call on it is recorded. Only the host sets this.
    Acted,
    Processed,
    Skipped,
    Failed,
    /// The outcome of its call was lost. Only the person settles this.
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub item: String,
    pub status: RowStatus,
    /// How many calls the host has recorded on it.
    pub calls: u32,
    pub fields: Vec<Fact>,
}

/// What the agent says of one item. A row that is not there yet is added.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RowUpdate {
    pub item: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<RowStatus>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub fields: BTreeMap<String, String>,
    /// Why it was skipped or failed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
}

/// What gave a row its status.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Cause {
    /// The call with this entry.
    Call(u64),
    /// The agent, in these words.
    Agent(String),
    /// The host could not make its exact calls.
    Host(String),
    /// The person did not confirm its values.
    Person,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    entries: Vec<Entry>,
    by_key: HashMap<String, usize>,
    /// The positions of the rows that have each status, so that no call has to go through them all.
    by_status: BTreeMap<RowStatus, BTreeSet<usize>>,
    /// The position of each row whose status changed, in the order of the changes.
    changes: Vec<usize>,
    pub columns: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Entry {
    row: Row,
    actions: Vec<Taken>,
    lost: Option<PendingCall>,
    /// A grant of the plan stands for it.
    planned: bool,
    cause: Option<Cause>,
}

/// An action that was taken on a row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Taken {
    action: String,
    call: u64,
    /// The name of the page, if that was the call's record. The row may have another name.
    page: Option<String>,
}

impl RowStatus {
    pub fn is_resolved(self) -> bool {
        matches!(self, Self::Processed | Self::Skipped | Self::Failed)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Acted => "acted",
            Self::Processed => "processed",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
            Self::Unknown => "unknown",
        }
    }
}

impl Row {
    pub fn field(&self, name: &str) -> &str {
        self.fields.iter().find(|field| field.name == name).map_or("", |field| &field.value)
    }
}

impl Rows {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Row> + DoubleEndedIterator + Clone {
        self.entries.iter().map(|entry| &entry.row)
    }

    pub(crate) fn get(&self, item: &str) -> Option<&Row> {
        self.find(item).map(|entry| &entry.row)
    }

    /// The name under which an item is stored. One that the plan lists is in the journal already.
    pub(crate) fn stored_name(&self, item: &str) -> String {
        if self.find(item).is_some() { item.to_owned() } else { mask::name(item) }
    }

    pub(crate) fn position(&self, item: &str) -> Option<usize> {
        self.by_key.get(&key(item)).copied()
    }

    pub(crate) fn changes(&self) -> &[usize] {
        &self.changes
    }

    /// How many rows are processed, skipped or failed.
    pub fn resolved(&self) -> usize {
        self.by_status.iter().filter(|(status, _)| status.is_resolved()).map(|(_, rows)| rows.len()).sum()
    }

    /// The first rows that have any of these statuses.
    pub fn first(&self, statuses: &[RowStatus], most: usize) -> Vec<&Row> {
        let sets = statuses.iter().filter_map(|status| self.by_status.get(status));
        let positions: BTreeSet<_> = sets.flat_map(|rows| rows.iter().take(most).copied()).collect();
        positions.into_iter().take(most).filter_map(|at| Some(&self.entries.get(at)?.row)).collect()
    }

    /// The last rows that have any of these statuses, in the ledger's order.
    pub fn last(&self, statuses: &[RowStatus], most: usize) -> Vec<&Row> {
        let sets = statuses.iter().filter_map(|status| self.by_status.get(status));
        let positions: BTreeSet<_> = sets.flat_map(|rows| rows.iter().rev().take(most).copied()).collect();
        let earlier = positions.len().saturating_sub(most);
        positions.into_iter().skip(earlier).filter_map(|at| Some(&self.entries.get(at)?.row)).collect()
    }

    pub(crate) fn has_taken(&self, item: &str, action: &str) -> bool {
        self.find(item).is_some_and(|entry| entry.actions.iter().any(|taken| taken.action == action))
    }

    /// Whether the action was taken on this page, for whichever row.
    pub(crate) fn was_taken_on(&self, page: &PageRecord, action: &str) -> bool {
        let mut all = self.entries.iter().flat_map(|entry| &entry.actions);
        all.any(|taken| taken.action == action && taken.page.as_ref().is_some_and(|name| page.is_named(name)))
    }

    /// Whether a grant of the plan stands for the row.
    pub fn is_planned(&self, item: &str) -> bool {
        self.find(item).is_some_and(|entry| entry.planned)
    }

    /// Whether there is such a row, and no grant stands for it.
    pub(crate) fn is_unplanned(&self, item: &str) -> bool {
        self.find(item).is_some_and(|entry| !entry.planned)
    }

    pub(crate) fn cause(&self, item: &str) -> Option<&Cause> {
        self.find(item)?.cause.as_ref()
    }

    /// Whether the host saw how the row ended, so that what the agent says cannot change it.
    pub(crate) fn is_settled(&self, item: &str) -> bool {
        self.find(item).is_some_and(|entry| {
            entry.row.status.is_resolved() && matches!(entry.cause, Some(Cause::Call(_) | Cause::Person))
        })
    }

    /// The first call whose outcome the person has yet to settle.
    pub(crate) fn lost_call(&self) -> Option<u64> {
        self.entries.iter().find_map(|entry| Some(entry.lost.as_ref()?.id))
    }

    pub(super) fn seed(&mut self, items: &[String], columns: &[String]) {
        items.iter().for_each(|item| self.change(item, |_| {}));
        columns.iter().for_each(|column| self.add_column(column));
    }

    pub(super) fn plan(&mut self, items: &[String]) {
        self.entries.iter_mut().for_each(|entry| entry.planned = false);
        items.iter().for_each(|item| self.change(item, |entry| entry.planned = true));
    }

    /// Removes the rows that one revision listed and the next does not, unless work on them has begun.
    pub(super) fn strike_out(&mut self, listed: &[String], still_listed: &[String]) {
        let [listed, kept]: [HashSet<_>; 2] =
            [listed, still_listed].map(|items| items.iter().map(|item| key(item)).collect());
        self.entries.retain(|Entry { row, .. }| {
            let key = key(&row.item);
            row.status != RowStatus::Pending || row.calls > 0 || !listed.contains(&key) || kept.contains(&key)
        });
        self.by_key.clear();
        for (at, entry) in self.entries.iter().enumerate() {
            self.by_key.insert(key(&entry.row.item), at);
        }
        self.by_status.clear();
        self.changes.clear();
        for (at, entry) in self.entries.iter().enumerate() {
            self.by_status.entry(entry.row.status).or_default().insert(at);
        }
    }

    pub(super) fn update(&mut self, RowUpdate { item, status, fields, reason }: RowUpdate) {
        fields.keys().for_each(|column| self.add_column(column));
        self.change(&item, |Entry { row, cause, .. }| {
            if let Some(status) = status {
                (row.status, *cause) = (status, Some(Cause::Agent(reason)));
            }
            fields.into_iter().for_each(|(name, value)| Fact::set(&mut row.fields, name, value));
        });
    }

    pub(super) fn act(&mut self, item: &str, action: &str, call: u64, records: &[PageRecord]) {
        let page = records.iter().find(|record| record.whole_page).map(|record| record.name().to_owned());
        self.change(item, |entry| {
            entry.actions.push(Taken { action: action.to_owned(), call, page });
            (entry.row.status, entry.cause) = (RowStatus::Acted, None);
        });
    }

    /// The call had no effect, so its action may be taken again.
    pub(super) fn undo(&mut self, item: &str, call: u64) {
        self.change(item, |entry| {
            entry.actions.retain(|taken| taken.call != call);
            if entry.row.status != RowStatus::Processed && entry.lost.is_none() {
                entry.row.status = if entry.actions.is_empty() { RowStatus::Pending } else { RowStatus::Acted };
            }
        });
    }

    pub(super) fn mark(&mut self, item: &str, status: RowStatus) {
        self.change(item, |entry| entry.row.status = status);
    }

    pub(super) fn close(&mut self, item: &str, status: RowStatus, cause: Cause) {
        self.change(item, |entry| (entry.row.status, entry.cause) = (status, Some(cause)));
    }

    pub(super) fn reopen(&mut self, item: &str) {
        self.change(item, |entry| (entry.row.status, entry.cause) = (RowStatus::Pending, None));
    }

    /// As if nothing had been done to it.
    pub(super) fn renew(&mut self, item: &str) {
        self.change(item, |entry| (entry.actions, entry.lost) = Default::default());
        self.reopen(item);
    }

    pub(super) fn lose(&mut self, item: &str, pending: PendingCall) {
        self.change(item, |entry| (entry.row.status, entry.lost) = (RowStatus::Unknown, Some(pending)));
    }

    /// A bulk action is lost for all of its rows at once.
    pub(super) fn take_lost(&mut self, call: u64) -> Option<PendingCall> {
        let taken = self.entries.iter_mut().filter_map(|entry| entry.lost.take_if(|pending| pending.id == call));
        taken.last()
    }

    pub(super) fn lost_mut(&mut self) -> impl Iterator<Item = &mut PendingCall> {
        self.entries.iter_mut().filter_map(|entry| entry.lost.as_mut())
    }

    fn find(&self, item: &str) -> Option<&Entry> {
        self.entries.get(self.position(item)?)
    }

    fn change(&mut self, item: &str, change: impl FnOnce(&mut Entry)) {
        let at = *self.by_key.entry(key(item)).or_insert(self.entries.len());
        if at == self.entries.len() {
            self.entries
                .push(Entry { row: Row { item: item.trim().to_owned(), ..Row::default() }, ..Entry::default() });
            self.by_status.entry(RowStatus::Pending).or_default().insert(at);
        }
        if let Some(entry) = self.entries.get_mut(at) {
            let before = entry.row.status;
            change(entry);
            if entry.row.status != before {
                self.by_status.entry(before).or_default().remove(&at);
                self.by_status.entry(entry.row.status).or_default().insert(at);
                self.changes.push(at);
            }
            entry.row.calls = u32::try_from(entry.actions.len()).unwrap_or(u32::MAX);
        }
    }

    fn add_column(&mut self, name: &str) {
        if !self.columns.iter().any(|column| column == name) {
            self.columns.push(name.to_owned());
        }
    }
}
