//! Once the model has made one row of the table, code makes the rows that are like it. Each call goes through the gate as
//! the model's would. Nothing here is stored: after a restart, the model shows the way again.

mod account;
mod paging;
mod trail;
mod way;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use countersign_core::observed::{Context, PageRecord};
use countersign_core::plan::Element;
use countersign_core::review::Agenda;
use countersign_core::text::key;
use countersign_core::{Call, Effect, RowStatus, Session, Tool};

use self::account::Account;
use self::paging::Search;
use self::trail::{Operation, Trail};
use self::way::Way;
use crate::records::{self, Change, Places};
use crate::work::{Ending, Task};

/// With this many rows in a row that are handed back, fail or are lost, what was learnt is dropped.
const MAX_MISSES: u32 = 3;
/// When that has happened this often, the rest of the run is the model's.
const MAX_STOPS: u32 = 2;

/// It is not in the shared prompt, since a host with its own loop repeats nothing.
pub(super) const INSTRUCTIONS: &str = "Repeating: Make one row and end your turn. Countersign then repeats your calls for the \
rows that are like it, and tells you of any that are left. So first mark any row that must be left alone. The last step_done and finish can share a turn.\n";

#[derive(Default)]
pub(crate) struct Repeating {
    trail: Trail,
    /// One for each shape of row.
    ways: Vec<Way>,
    /// The row that code is making. With none, the moves open the page for the model's first turn.
    current: Option<CurrentRow>,
    moves: VecDeque<Move>,
    /// The search that the call under way is for.
    search: Option<Search>,
    /// The rows whose pages lacked a control. Another way may suit them.
    unsuited: BTreeSet<String>,
    /// The rows for which a call was refused, held or declined, or failed. Code never tries them again.
    given_up: BTreeSet<String>,
    /// The records for which the person said no to a call.
    declined: Vec<PageRecord>,
    misses: u32,
    stops: u32,
    has_begun: bool,
    account: Account,
}

struct CurrentRow {
    row: String,
    record: String,
}

enum Move {
    Make(Request),
    Search(Search),
}

struct Request {
    call: Call,
    element: Option<Element>,
}

impl Move {
    fn call(call: Call) -> Self {
        Self::Make(Request { call, element: None })
    }
}

impl Repeating {
    /// With `read`, the first row's page is opened and read, which the model would spend its first turn on.
    pub(super) fn begin(&mut self, read: Option<&Call>, agenda: &Agenda, places: &mut Places, session: &Session) {
        let tools = &session.environment().tools;
        if std::mem::replace(&mut self.has_begun, true) || !tools.iter().any(Tool::can_look) {
            return;
        }
        places.watch(agenda.plan());
        let first = agenda.rows_to_do().find_map(|(grant, _)| Change::of(grant));
        if let Some((read, first)) = read.zip(first) {
            let opening = places.page_for(&first).and_then(|page| records::navigate(page, tools));
            self.moves.extend(opening.into_iter().chain([read.clone()]).map(Move::call));
        }
    }

    /// The next call for code to make, or `None` when it is the model's turn.
    pub(super) fn next(&mut self, agenda: &Agenda, places: &Places, session: &Session) -> Option<Task> {
        loop {
            let Some(next) = self.moves.pop_front() else {
                self.take_next_row(agenda, places, session)?;
                continue;
            };
            match (next, &self.current) {
                (Move::Make(Request { call, element }), _) => return Some(Task::Repeat { call, element }),
                (Move::Search(search), Some(current)) => {
                    if let Some(call) = records::find(&search.words(&current.record), &session.environment().tools) {
                        self.search = Some(search);
                        return Some(Task::Repeat { call, element: None });
                    }
                }
                (Move::Search(_), None) => {}
            }
        }
    }

    /// What the model has yet to be told.
    pub(super) fn take_account(&mut self, limit: usize) -> Option<String> {
        std::mem::take(&mut self.account).text(limit)
    }

    /// Takes in a call of the model's or of code's, since the model may finish a row that code began.
    pub(super) fn watch(&mut self, task: &Task, context: &Context, ending: &Ending, session: &Session) {
        let (call, names_control) = match task {
            Task::Call(call) => (call, call.args.get("ref").is_some_and(|given| !given.is_null() && given != "")),
            Task::Repeat { call, element } => (call, element.is_some() || call.args.contains_key("ref")),
            _ => return,
        };
        let Some(tool) = session.environment().tools.get(&call.tool).filter(|tool| tool.effect != Effect::Read) else {
            return;
        };
        if ending.declined {
            self.declined.extend(context.record.iter().cloned());
        }
        if ending.succeeded {
            self.trail.add(Operation::of(call, names_control, tool, context));
        }
        let may_have_sent = (ending.succeeded || ending.undelivered) && !ending.changed_nothing;
        if may_have_sent {
            let operations = self.trail.take();
            if self.current.is_none() {
                self.learn(operations, session);
            }
        }
    }

    fn learn(&mut self, operations: Vec<Operation>, session: &Session) {
        let made = session.rows_made_by_last_call();
        if self.stops < MAX_STOPS
            && let Some(way) = Way::learn(operations, &made, session)
        {
            let is_replaced = |old: &Way| made.iter().filter_map(|grant| Change::of(grant)).any(|row| old.suits(&row));
            self.ways.retain(|old| !is_replaced(old));
            self.ways.push(way);
            self.unsuited.clear();
        }
    }

    /// Takes in a call that code made.
    pub(super) fn end_call(&mut self, call: &Call, ending: Ending, session: &Session) {
        let search = self.search.take();
        let Some(CurrentRow { row, record }) = &self.current else {
            return self.account.page = ending.output.filter(|_| ending.succeeded);
        };
        let output = ending.output.as_deref().unwrap_or_default();
        let status = session.row(row).map(|row| row.status).unwrap_or_default();
        let only_looked = ending.succeeded && (ending.changed_nothing || reads(call, session));
        if status == RowStatus::Pending && only_looked && !self.moves.is_empty() {
            let more = search.map(|search| search.then(output, record, &session.environment().tools));
            return more.into_iter().flatten().rev().for_each(|next| self.moves.push_front(next));
        }
        let row = row.clone();
        self.current = None;
        self.moves.clear();
        if status == RowStatus::Processed {
            self.account.done += 1;
            return self.misses = 0;
        }
        let why = if only_looked { "The same calls sent nothing." } else { &ending.message };
        self.account.add_not_done(&row, status.name(), &format!("{} {why} {output}", call.tool));
        let left = if ending.out_of_date { &mut self.unsuited } else { &mut self.given_up };
        left.insert(row);
        // A value that has changed since planning says nothing against the way.
        self.misses += u32::from(status != RowStatus::Skipped);
        if self.misses >= MAX_MISSES {
            (self.ways, self.misses, self.stops) = (Vec::new(), 0, self.stops + 1);
            self.account.has_stopped = true;
        }
    }

    fn take_next_row(&mut self, agenda: &Agenda, places: &Places, session: &Session) -> Option<()> {
        self.current = None;
        self.moves.clear();
        if self.ways.is_empty() {
            return None;
        }
        // A record's changes keep their order, so an issue whose comment failed is not closed.
        let mut not_made: BTreeMap<String, Vec<Change>> = BTreeMap::new();
        for (grant, is_to_do) in agenda.rows_not_made() {
            let Some(change) = Change::of(grant) else { continue };
            let earlier = not_made.entry(key(change.record)).or_default();
            let is_free = is_to_do
                && !self.unsuited.contains(change.row)
                && !self.given_up.contains(change.row)
                && !self.declined.iter().any(|record| record.is_named(change.record));
            if is_free
                && earlier.iter().all(|earlier| earlier.is_like(&change))
                && let Some(moves) = self.ways.iter().find_map(|way| way.moves_for(change, places, session))
            {
                self.current = Some(CurrentRow { row: change.row.to_owned(), record: change.record.to_owned() });
                self.moves = moves.into();
                return Some(());
            }
            earlier.push(change);
        }
        None
    }
}

fn reads(call: &Call, session: &Session) -> bool {
    session.environment().tools.get(&call.tool).is_some_and(|tool| tool.effect == Effect::Read)
}
