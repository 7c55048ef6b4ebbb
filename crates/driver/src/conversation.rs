//! The executing model's conversation. It only grows, so that a provider can cache it, until it is compacted.

use std::ops::Range;

use countersign_core::Call;
use countersign_models::{Message, ToolCall};
use serde::{Deserialize, Serialize};

use crate::executor::headway::Headway;
use crate::executor::progress::RunProgress;
use crate::stored::Masker;

const OPENING: &str = "Carry out the open steps of the approved plan.";
const COMPACTED: &str =
    " Earlier turns were dropped to save room: trust the progress, scratchpad and ledger that you are given.";
/// What the wire format adds to each message and call.
const FRAMING_BYTES: usize = 60;
const ELIDED: &str = "[Removed to save room. Read it again if you need it.]";
const SKIPPED: &str = "Not made, since an earlier call of this turn failed.";
/// Below this, a smaller window is no longer worth trying.
const LEAST_ROOM: usize = 1_500;
/// With this many finished steps or rows in it, the turns of all but the first and the latest few are dropped.
/// Otherwise each item would be sent again with every later one.
const MOST_ITEMS: usize = 24;
const KEPT_ITEMS: usize = 4;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Conversation {
    messages: Vec<Message>,
    /// The room in characters, once the model has said that its context is full.
    room: Option<usize>,
    #[serde(default)]
    compacted: bool,
    /// What the model was told of the run's progress, each with the number of messages before it. After a restart it is
    /// told afresh.
    #[serde(skip)]
    reports: Vec<(usize, String)>,
    /// The progress as of the last report.
    #[serde(skip)]
    told: Vec<String>,
    /// How many steps and rows were finished at the last request.
    #[serde(default)]
    finished_items: usize,
    /// For each request at which that number had grown, the number of messages before it.
    #[serde(default)]
    item_ends: Vec<usize>,
    /// The latest refused call, which an amendment is about.
    pub(crate) refused: Option<(u64, Call)>,
    /// Steps that were reported done with none of their grants used.
    pub(crate) doubted: Vec<String>,
    /// How often the model has gone back to a step. Nothing resets it, so that going back and forth must end.
    pub(crate) reopenings: u32,
    /// Refusals, failures and turns with no call, in a row.
    pub(crate) setbacks: u32,
    /// Calls since anything last changed or a step was done.
    pub(crate) idle_calls: u32,
    #[serde(skip)]
    pub(crate) headway: Headway,
}

impl Conversation {
    pub(crate) fn push(&mut self, message: Message) {
        self.messages.push(message);
    }

    /// Adds to the last message, which the model has yet to see. Some providers take none after a tool's result.
    pub(crate) fn add_note(&mut self, note: String) {
        match self.messages.last_mut() {
            Some(Message::User(text) | Message::ToolResult { text, .. }) => *text += &format!("\n\n{note}"),
            _ => self.push(Message::User(note)),
        }
    }

    /// The first call of the model's last turn that has no result yet.
    pub(crate) fn unanswered(&self) -> Option<&ToolCall> {
        let answered = self.answered();
        match self.messages.iter().rev().nth(answered)? {
            Message::Assistant { calls, .. } => calls.get(answered),
            _ => None,
        }
    }

    /// The later calls of a turn count on the earlier ones. Going on could leave a form that is half filled in.
    pub(crate) fn skip_rest_of_turn(&mut self) {
        while let Some(id) = self.unanswered().map(|call| call.id.clone()) {
            self.push(Message::ToolResult { id, text: SKIPPED.to_owned() });
        }
    }

    /// A copy with its secrets masked. The calls that have not begun are dropped from the first that holds one, as if
    /// the model had not asked for them yet.
    pub(crate) fn for_storage(&self, masker: &Masker, is_call_begun: bool) -> Self {
        let mut messages: Vec<_> = self.messages.iter().map(|message| masker.message(message)).collect();
        let answered = self.answered();
        if let Some(Message::Assistant { calls: real, .. }) = self.messages.iter().rev().nth(answered)
            && let Some(Message::Assistant { calls, .. }) = messages.iter_mut().rev().nth(answered)
        {
            let begun = answered + usize::from(is_call_begun);
            let kept = begun + calls.iter().zip(real).skip(begun).take_while(|(masked, real)| masked == real).count();
            calls.truncate(kept);
            if calls.is_empty() && !real.is_empty() {
                messages.pop();
            }
        }
        let refused = self.refused.as_ref().and_then(|(id, call)| match masker.copy(call)? {
            (call, false) => Some((*id, call)),
            (_, true) => None,
        });
        Self {
            messages,
            refused,
            doubted: self.doubted.clone(),
            item_ends: self.item_ends.clone(),
            reports: Vec::new(),
            told: Vec::new(),
            headway: Headway::default(),
            ..*self
        }
    }

    /// How many calls of the model's last turn have a result.
    fn answered(&self) -> usize {
        self.messages.iter().rev().take_while(|message| matches!(message, Message::ToolResult { .. })).count()
    }

    /// Whether the model has yet to take a turn.
    pub(crate) fn is_new(&self) -> bool {
        self.messages.is_empty() && !self.compacted
    }

    /// The messages to send. `room` is for the messages, beside the whole of the progress.
    pub(crate) fn messages(&mut self, progress: &RunProgress, finished_items: usize, room: usize) -> Vec<Message> {
        let room = self.room.map_or(room, |learnt| learnt.min(room));
        let has_finished_more = finished_items > std::mem::replace(&mut self.finished_items, finished_items);
        if has_finished_more && !self.reports.is_empty() {
            self.item_ends.push(self.messages.len());
        }
        let news = progress.since(&std::mem::replace(&mut self.told, progress.lines()));
        if !self.reports.is_empty() && !news.is_empty() {
            self.reports.push((self.messages.len(), format!("Progress:\n{news}")));
        }
        if self.item_ends.len() >= MOST_ITEMS {
            self.drop_finished_items();
        }
        let reported: usize = self.reports.iter().map(|(_, text)| text.len()).sum();
        if self.size() + reported.saturating_sub(progress.whole().len()) > room {
            // With room to spare, the next turns can be added to it.
            self.compact(room - room / 3);
            self.elide(self.messages.len().saturating_sub(1), room);
        }
        if self.reports.is_empty() {
            self.reports.push((self.messages.len(), format!("The plan and its progress:\n{}", progress.whole())));
        }
        self.with_reports()
    }

    /// A report follows the text of the message before it, since some providers take no message between a tool's result
    /// and the model's turn.
    fn with_reports(&self) -> Vec<Message> {
        let opening = format!("{OPENING}{}", if self.compacted { COMPACTED } else { "" });
        let mut messages = [vec![Message::User(opening)], self.messages.clone()].concat();
        for (after, report) in &self.reports {
            if let Some(Message::User(text) | Message::ToolResult { text, .. }) = messages.get_mut(*after) {
                *text = format!("{text}\n\n{}", report.trim_end());
            }
        }
        messages
    }

    /// The first item stays, since its turns have what the model read to begin with, and show how an item is done.
    fn drop_finished_items(&mut self) {
        if let (Some(&first), Some(&kept)) = (self.item_ends.first(), self.item_ends.iter().nth_back(KEPT_ITEMS)) {
            self.drop_messages(first..kept);
        }
    }

    /// Old results go first, then old turns, each with its results. The last turn stays, with at least its last result.
    fn compact(&mut self, room: usize) {
        let is_turn = |message: &Message| matches!(message, Message::Assistant { .. });
        self.reports.clear();
        self.elide(self.messages.iter().rposition(is_turn).unwrap_or_default(), room);
        while self.size() > room
            && let Some(second_turn) = self.messages.iter().skip(1).position(is_turn)
        {
            self.drop_messages(0..second_turn + 1);
        }
    }

    fn drop_messages(&mut self, dropped: Range<usize>) {
        if self.messages.get(dropped.clone()).is_none() {
            return self.item_ends.clear();
        }
        self.messages.drain(dropped.clone());
        self.item_ends.retain(|end| *end <= dropped.start || *end > dropped.end);
        self.item_ends.iter_mut().filter(|end| **end > dropped.end).for_each(|end| *end -= dropped.len());
        self.reports.clear();
        self.compacted = true;
    }

    /// Takes the text out of long results among the first messages, oldest first, until the rest fits.
    fn elide(&mut self, among: usize, room: usize) {
        let mut excess = self.size().saturating_sub(room);
        for message in self.messages.iter_mut().take(among) {
            if let Message::ToolResult { text, .. } | Message::User(text) = message
                && excess > 0
                && text.len() > 4 * ELIDED.len()
            {
                excess = excess.saturating_sub(text.len() - ELIDED.len());
                ELIDED.clone_into(text);
            }
        }
    }

    /// Halves the room, and says whether there is any point in trying again.
    pub(crate) fn shrink(&mut self) -> bool {
        // The conversation before the approval is the first thing to go.
        if let [Message::User(_)] = self.messages.as_slice() {
            self.drop_messages(0..1);
            return true;
        }
        let room = self.size().min(self.room.unwrap_or(usize::MAX)) / 2;
        self.room = Some(room.max(LEAST_ROOM));
        room >= LEAST_ROOM
    }

    fn size(&self) -> usize {
        let size = |message: &Message| match message {
            Message::User(text) | Message::ToolResult { text, .. } => text.len(),
            Message::Assistant { text, calls } => {
                text.len()
                    + calls.iter().map(|call| FRAMING_BYTES + call.name.len() + call.arguments.len()).sum::<usize>()
            }
        };
        self.messages.iter().map(|message| FRAMING_BYTES + size(message)).sum()
    }
}
