//! The types of the `tables` interface.

use countersign_core::Usage;
use countersign_core::plan::RowEdit;
use countersign_core::review::{
    Card, Cell, EndedRow, LedgerCount, News, ScheduleView, Table, TableRow, TokenUse, View,
};

use crate::bindings::countersign::planner::tables as wit;
use crate::bindings::countersign::planner::usage::ModelUse;
use crate::convert::{Convert, records};

records! {
    EndedRow => wit::EndedRow { number total row }
    LedgerCount => wit::LedgerCount { resolved total }
    TableRow => wit::TableRow { id record action cells also status sent answer }
    wit::TableRow => TableRow { id record action cells also status sent answer }
}

impl Convert<wit::Cell> for Cell {
    fn convert(self) -> wit::Cell {
        let Self { id, field, from, to, exact, editable } = self;
        wit::Cell { id, field, before: from, after: to, exact, editable }
    }
}

impl Convert<Cell> for wit::Cell {
    fn convert(self) -> Cell {
        let Self { id, field, before, after, exact, editable } = self;
        Cell { id, field, from: before, to: after, exact, editable }
    }
}

impl Convert<RowEdit> for wit::RowEdit {
    fn convert(self) -> RowEdit {
        RowEdit { id: self.id, keep: self.keep, values: self.values.into_iter().collect() }
    }
}

fn rows(table: Option<Table>) -> Vec<wit::TableRow> {
    table.unwrap_or_default().rows.convert()
}

pub(crate) fn card(mut card: Card) -> wit::TableCard {
    wit::TableCard { changes: rows(card.table.take()), card: card.without_table_rows().convert() }
}

pub(crate) fn news(
    News { activity, steps_done, rows_ended, ledger }: News,
    schedule: Option<ScheduleView>,
) -> wit::News {
    wit::News {
        activity: activity.convert(),
        steps_done,
        rows_ended: rows_ended.convert(),
        ledger: ledger.convert(),
        schedule: schedule.convert(),
    }
}

pub(crate) fn view(mut view: View) -> wit::TableView {
    let changes = rows(view.card.as_mut().and_then(|card| card.table.take()));
    let values = rows(view.waiting.as_mut().and_then(|waiting| waiting.table.take()));
    view.card = view.card.map(Card::without_table_rows);
    let models = view.tokens.iter().map(model_use).collect();
    wit::TableView { view: view.convert(), changes, values, models }
}

fn model_use(used: &TokenUse) -> ModelUse {
    let Usage { requests, input, cached, output } = used.usage;
    ModelUse { role: used.role.convert(), requests, input, cached, output }
}
