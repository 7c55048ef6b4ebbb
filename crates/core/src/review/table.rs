//! The table of changes. It is the head of the card, the progress of the run, the question of values, and the report.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::memory::csv_line;
use crate::contract::{Contract, IndexedGrant, Source};
use crate::observed::Context;
use crate::plan::{ExactCall, Grant, Limit, RowPlace, Rule, Subject};
use crate::state::{CallRecord, Cause, Run, State};
use crate::text::{visible, visible_line};
use crate::wording::{Phrase, Phrasebook, Words, quote, sent_fields};
use crate::{Outcome, Reason, RowStatus, RowValues, Session, Time};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub rows: Vec<TableRow>,
}

/// One change to one record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableRow {
    /// What an edit must name. It is not for showing.
    pub id: String,
    pub record: String,
    /// The control that sends it, such as “Save”.
    pub action: String,
    /// Empty for a change that enters nothing, such as a delete.
    pub cells: Vec<Cell>,
    /// What the site says will go with the change.
    pub also: Vec<String>,
    /// Once the plan is approved. `acted` is a change that awaits its answer.
    pub status: Option<RowStatus>,
    /// The requests that left, such as `POST https://shop.example/products/3`.
    pub sent: Vec<String>,
    /// What the server answered, or why the row was left alone.
    pub answer: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// What an edit must name. It is not for showing.
    pub id: String,
    pub field: String,
    /// `None` where it is not known.
    pub from: Option<String>,
    /// The value, or the limit on it in words.
    pub to: String,
    /// `to` is the value itself.
    pub exact: bool,
    /// The person may type another value.
    pub editable: bool,
}

impl Table {
    /// `progress` is the session's state and its run, once the plan is approved.
    pub(super) fn of(contract: &Contract, progress: Option<(&State, &Run)>, words: &Words) -> Option<Self> {
        let rows: Vec<_> = (0..contract.grants.len()).flat_map(|at| rows_of(at, contract, progress, words)).collect();
        (!rows.is_empty()).then_some(Self { rows })
    }

    /// The values that the agent proposes. A row's id is its name.
    pub(super) fn of_values(proposed: &[RowValues], run: &Run, words: &Words) -> Self {
        let row = |RowValues { row: name, values }: &RowValues| {
            let grant = run.grant_for_values(name, values).cloned().unwrap_or_default();
            let record = grant.record_names().first().filter(|_| grant.row.is_some()).unwrap_or(name);
            let mut row =
                planned_row(&Grant { max_calls: Some(1), ..grant.clone() }, name.clone(), Some(record), words);
            for cell in &mut row.cells {
                cell.editable = values.contains_key(&cell.id);
                if let Some(value) = values.get(&cell.id) {
                    (cell.to, cell.exact) = (visible(value), true);
                }
            }
            row
        };
        Self { rows: proposed.iter().map(row).collect() }
    }

    /// RFC 4180, with a line for each field, in UTF-8 with the mark that spreadsheets need to see that.
    pub fn to_csv(&self) -> String {
        let header = ["record", "action", "field", "from", "to", "also", "status", "sent", "answer"];
        let mut text = "\u{FEFF}".to_owned() + &csv_line(header.into_iter());
        let no_field = [Cell::default()];
        for row in &self.rows {
            let (also, sent) = (row.also.join("\n"), row.sent.join("\n"));
            let status =
                row.status.map_or("", |status| if status == RowStatus::Processed { "done" } else { status.name() });
            for cell in if row.cells.is_empty() { no_field.as_slice() } else { &row.cells } {
                let from = cell.from.as_deref().unwrap_or_default();
                let line = [&row.record, &row.action, &cell.field, from, &cell.to, &also, status, &sent, &row.answer];
                text += &csv_line(line.into_iter());
            }
        }
        text
    }
}

impl Session {
    /// The table of the revision that is shown, with its progress.
    pub fn table(&self, book: &Phrasebook, now: Time) -> Option<Table> {
        super::Card::in_session(self, self.state().under_review()?, book, now)?.table
    }
}

/// The rows that the grant at `at` has in the table, if any.
pub(super) fn rows_of(
    at: usize,
    contract: &Contract,
    progress: Option<(&State, &Run)>,
    words: &Words,
) -> Vec<TableRow> {
    let Some(indexed) = contract.grants.get(at).filter(|indexed| is_in_table(indexed, contract)) else {
        return Vec::new();
    };
    let mut rows = Vec::new();
    for (place, record) in places(indexed, words) {
        let mut row = planned_row(&indexed.grant, place.to_string(), record.as_deref(), words);
        if let RowPlace::Call { step, index } = place {
            limit_edits_to_fills(&mut row, contract, step, index, words);
        }
        if let Some((state, run)) = progress {
            add_progress(&mut row, at, record.as_deref(), state, run, words);
        }
        rows.push(row);
    }
    rows
}

/// Whether a grant says which records or which values it is for. One that only backs up exact calls repeats those.
pub(super) fn is_in_table(indexed: &IndexedGrant, contract: &Contract) -> bool {
    let calls = indexed.step.and_then(|step| contract.plan.steps.get(step)).map_or(&[][..], |step| &step.calls);
    let grant = &indexed.grant;
    match indexed.source {
        Source::Exact(index) => calls.get(index).is_some_and(ExactCall::is_change),
        Source::Written(_) => {
            calls.is_empty() && (grant.row.is_some() || grant.enters.is_some() || !grant.record_names().is_empty())
        }
        Source::Check(_) => false,
    }
}

/// Whether the table says all that the grant allows, so that its sentence can be left out.
pub(super) fn says_all_of(indexed: &IndexedGrant, contract: &Contract) -> bool {
    let grant = &indexed.grant;
    let is_shown = |subject: &Subject| match subject {
        Subject::Control | Subject::Role | Subject::Record | Subject::RecordShows => true,
        // It only narrows the plan's sites.
        Subject::Url => {
            grant.context.get(subject).and_then(Limit::rule).is_some_and(|rule| matches!(rule, Rule::UrlPrefix(_)))
        }
        Subject::Fields => sent_fields(grant).is_some(),
        Subject::Link | Subject::Other(_) => false,
    };
    is_in_table(indexed, contract)
        && grant.max_calls == Some(1)
        && grant.args.is_empty()
        && grant.context.keys().all(is_shown)
}

/// Whether an exact call only types a value that the next row of the table shows.
pub(super) fn fills_a_cell(indexed: &IndexedGrant, contract: &Contract, words: &Words) -> bool {
    let (&Source::Exact(index), Some(step)) = (&indexed.source, indexed.step) else { return false };
    let calls = contract.plan.steps.get(step).and_then(|step| step.calls.get(index..)).unwrap_or_default();
    let Some((fill, later)) = calls.split_first().filter(|(fill, _)| !fill.is_change() && fill.args.len() == 1) else {
        return false;
    };
    let entered = later.iter().find(|call| call.is_change()).and_then(|call| call.enters.as_ref());
    entered.into_iter().flatten().any(|(label, value)| {
        fill.filled_text(label, words.tools).and_then(|name| fill.args.get(name)?.as_str()) == Some(value)
    })
}

/// The ids of the calls that have a row to themselves. A row that stands for several calls shows only the last.
pub(super) fn shown_calls(run: &Run) -> BTreeSet<u64> {
    let mut shown = BTreeSet::new();
    for (at, indexed) in run.contract.grants.iter().enumerate() {
        let calls = &run.usage(at).entries;
        if is_in_table(indexed, &run.contract) && calls.len() <= indexed.grant.record_names().len().max(1) {
            shown.extend(calls);
        }
    }
    shown
}

/// A grant has a row for each record that it lists. An exact call is one row, whatever it covers.
fn places(indexed: &IndexedGrant, words: &Words) -> Vec<(RowPlace, Option<String>)> {
    let (grant, names) = (&indexed.grant, indexed.grant.record_names());
    match (&indexed.source, indexed.step) {
        (&Source::Exact(index), Some(step)) => {
            vec![(RowPlace::Call { step, index }, (!names.is_empty()).then(|| names.join(", ")))]
        }
        (&Source::Written(index), step) if names.is_empty() => {
            let described = if grant.leaves_records_open() {
                Some(words.say(Phrase::RecordsToConfirm, &[]))
            } else {
                grant.context.get(&Subject::Record).map(|limit| words.limit(limit))
            };
            vec![(RowPlace::Grant { step, index, name: 0 }, described)]
        }
        (&Source::Written(index), step) => {
            let place =
                |(name, record): (usize, &String)| (RowPlace::Grant { step, index, name }, Some(record.clone()));
            names.iter().enumerate().map(place).collect()
        }
        _ => Vec::new(),
    }
}

fn planned_row(grant: &Grant, id: String, record: Option<&str>, words: &Words) -> TableRow {
    let cell = |label: &String, limit: &Limit| {
        let value = match limit {
            Limit::Rule { rule: Rule::Equals(Value::String(text)), optional: false } => Some(text),
            _ => None,
        };
        Cell {
            id: label.clone(),
            field: visible_line(label),
            from: grant.from.get(label).map(|earlier| visible(earlier)),
            to: value.map_or_else(|| words.limit(limit), |text| visible(text)),
            exact: value.is_some(),
            editable: true,
        }
    };
    let mut cells: Vec<_> = grant.entered().map(|(label, limit)| cell(label, limit)).collect();
    for (label, value) in sent_fields(grant).into_iter().flatten() {
        cells.push(Cell { editable: false, ..cell(label, &Rule::Equals(value.clone()).into()) });
    }
    let mut action = match grant.context.get(&Subject::Control).and_then(Limit::rule) {
        Some(Rule::Equals(Value::String(name))) => quote(name),
        _ => words.control(grant, words.tools.get(&grant.tool)).unwrap_or_else(|| words.verb(&grant.tool)),
    };
    if let Some(most) = grant.max_calls.filter(|most| *most > 1 && *most as usize > grant.record_names().len()) {
        action = words.say(Phrase::UpTo, &[&action, &most]);
    }
    let record = match (record, grant.context.get(&Subject::Url).and_then(Limit::rule)) {
        (Some(record), _) => visible_line(record),
        (None, Some(Rule::UrlPrefix(prefix))) if grant.max_calls == Some(1) => prefix.to_string(),
        (None, Some(Rule::UrlPrefix(prefix))) => words.say(Phrase::AnyRecordUnder, &[prefix]),
        // Away from a page there is no record, and only its name tells one row from another.
        (None, _) => match grant.row.as_ref().filter(|_| !grant.names_control()) {
            Some(row) => visible_line(row),
            None => words.say(Phrase::AnyRecord, &[]),
        },
    };
    TableRow {
        id,
        record: words.with_required_text(record, grant),
        action,
        cells,
        also: grant.also.iter().map(|item| visible_line(item)).collect(),
        ..TableRow::default()
    }
}

/// An exact call's value can be edited only where an earlier call types it.
fn limit_edits_to_fills(row: &mut TableRow, contract: &Contract, step: usize, index: usize, words: &Words) {
    let calls = contract.plan.steps.get(step).and_then(|step| step.calls.get(..index)).unwrap_or_default();
    let leading = || calls.iter().rev().take_while(|call| !call.is_change());
    for cell in &mut row.cells {
        cell.editable = leading().any(|call| call.filled_text(&cell.id, words.tools).is_some());
    }
}

fn add_progress(row: &mut TableRow, grant_index: usize, record: Option<&str>, state: &State, run: &Run, words: &Words) {
    let Some(grant) = run.contract.grants.get(grant_index).map(|indexed| &indexed.grant) else { return };
    let is_for_it = |call: &&CallRecord| {
        let mut records = call.called.call.context.record.iter();
        grant.record_names().len() < 2
            || matches!(run.contract.grants.get(grant_index).map(|indexed| &indexed.source), Some(Source::Exact(_)))
            || records.any(|found| record.is_some_and(|name| found.is_named(name)))
    };
    let made = run.usage(grant_index).entries.iter().rev().filter_map(|entry| state.calls.get(entry)).find(is_for_it);
    let in_ledger = grant.row.as_ref().and_then(|item| run.rows.get(item));
    row.status = Some(in_ledger.map_or_else(|| status_of(made), |found| found.status));
    for cell in &mut row.cells {
        let sent = made.and_then(|made| made.called.call.context.input_of(record, &cell.id));
        let value = sent.map(|input| input.value.as_str()).or_else(|| run.confirmed_value(grant, &[], &cell.id));
        if let Some(value) = value.filter(|_| !cell.exact && grant.max_calls == Some(1)) {
            (cell.to, cell.exact) = (visible(value), true);
        }
        if cell.from.is_none() && made.is_some_and(|made| made.called.more.is_empty()) {
            cell.from = sent.and_then(|input| input.given.as_deref()).map(visible);
        }
    }
    if let Some(made) = made {
        if made.called.reason == Reason::Confirmed && grant.row.is_some() {
            show_as_made(row, record, &made.called.call.context);
        }
        let sent = made.delivery.iter().flat_map(|delivery| &delivery.sent);
        row.sent = sent.map(|request| visible_line(&format!("{} {}", request.method, request.url))).collect();
        row.answer = words.answer(made);
    }
    match grant.row.as_ref().and_then(|item| run.rows.cause(item)) {
        Some(Cause::Agent(reason)) if !reason.is_empty() => {
            row.answer = words.say(Phrase::AnswerAgent, &[&visible(reason)])
        }
        Some(Cause::Host(reason)) => row.answer = visible(reason),
        Some(Cause::Person) => row.answer = words.say(Phrase::AnswerNotConfirmed, &[]),
        Some(Cause::Call(entry)) => {
            if let Some(answer) = state.calls.get(entry).and_then(|call| changed_value(call, grant, words)) {
                row.answer = answer;
            }
        }
        Some(Cause::Agent(_)) | None => {}
    }
}

/// The person may have allowed other values and another control than the plan has.
fn show_as_made(row: &mut TableRow, record: Option<&str>, context: &Context) {
    if let Some(control) = &context.control {
        row.action = quote(control);
    }
    if context.inputs.is_empty() {
        return;
    }
    row.cells.retain_mut(|cell| {
        let Some(input) = context.input_of(record, &cell.id) else { return false };
        (cell.to, cell.exact) = (visible(&input.value), true);
        true
    });
    for input in context.edits() {
        let is_this_rows = context.input_of(record, &input.label) == Some(input);
        if is_this_rows && !row.cells.iter().any(|cell| input.goes_by(&cell.id)) {
            row.cells.push(Cell {
                id: input.label.clone(),
                field: visible_line(&input.label),
                from: input.given.as_deref().map(visible),
                to: visible(&input.value),
                exact: true,
                editable: false,
            });
        }
    }
}

fn status_of(made: Option<&CallRecord>) -> RowStatus {
    let Some(made) = made else { return RowStatus::Pending };
    match made.outcome {
        None => RowStatus::Acted,
        Some((Outcome::Succeeded, _)) => RowStatus::Processed,
        Some((Outcome::Unknown, _)) if made.allowed == Some(true) => RowStatus::Processed,
        Some((Outcome::Unknown, _)) => RowStatus::Unknown,
        Some((Outcome::Failed, _)) => RowStatus::Failed,
        Some((Outcome::NotRun | Outcome::Held | Outcome::NothingSent, _)) => RowStatus::Skipped,
    }
}

fn changed_value(refused: &CallRecord, grant: &Grant, words: &Words) -> Option<String> {
    let context = &refused.called.call.context;
    let (label, now) =
        grant.from.iter().filter(|_| refused.called.reason == Reason::ValueChanged).find_map(|(label, earlier)| {
            let now = context.input_of(grant.record_names().first().map(String::as_str), label)?.original()?;
            (!crate::gate::same_value(now, earlier)).then_some((label, now))
        })?;
    Some(words.say(Phrase::AnswerValueChanged, &[&visible_line(label), &quote(now)]))
}
