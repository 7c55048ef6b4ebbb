//! The ledger, as a table and as a file.

use serde::{Deserialize, Serialize};

use crate::text::{visible, visible_line};
use crate::{Fact, Row, Session};

/// How many rows a view lists.
const LISTED_ROWS: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LedgerView {
    pub action: String,
    pub expected: Option<u32>,
    pub total: u32,
    /// Rows that are processed, skipped or failed.
    pub resolved: u32,
    /// The names of the rows' own fields.
    pub columns: Vec<String>,
    /// The first 50. [`Session::shown_rows`] gives the others.
    pub rows: Vec<Row>,
    /// The card's table says all of this.
    pub in_table: bool,
}

impl Session {
    pub fn shown_rows(&self, from: usize, count: usize) -> Vec<Row> {
        let shown = |row: &Row| Row { item: visible_line(&row.item), fields: shown_facts(&row.fields), ..*row };
        self.rows().skip(from).take(count).map(shown).collect()
    }

    /// RFC 4180, in UTF-8 with the mark that spreadsheets need to see that. `None` if there is no ledger.
    pub fn ledger_csv(&self) -> Option<String> {
        let run = self.state().run.as_ref().filter(|run| run.contract.plan.memory.ledger.is_some())?;
        let columns = || run.rows.columns.iter().map(String::as_str);
        let mut text = "\u{FEFF}".to_owned() + &csv_line(["item", "status", "calls"].into_iter().chain(columns()));
        for row in run.rows.iter() {
            let calls = row.calls.to_string();
            text += &csv_line(
                [&row.item, row.status.name(), &calls].into_iter().chain(columns().map(|name| row.field(name))),
            );
        }
        Some(text)
    }

    pub(super) fn ledger_view(&self) -> Option<LedgerView> {
        let run = self.state().run.as_ref()?;
        let ledger = run.contract.plan.memory.ledger.as_ref()?;
        let number = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        Some(LedgerView {
            action: visible_line(&ledger.action),
            expected: ledger.expected,
            total: number(run.rows.iter().len()),
            resolved: number(run.rows.resolved()),
            columns: run.rows.columns.iter().map(|name| visible_line(name)).collect(),
            rows: self.shown_rows(0, LISTED_ROWS),
            in_table: run.rows.iter().len() > 0
                && run.rows.columns.is_empty()
                && run.rows.iter().all(|row| run.rows.is_planned(&row.item)),
        })
    }
}

pub(super) fn shown_facts(facts: &[Fact]) -> Vec<Fact> {
    facts.iter().map(|fact| Fact { name: visible_line(&fact.name), value: visible(&fact.value) }).collect()
}

/// A spreadsheet would run a cell that starts like a formula, so an apostrophe goes in front of it.
pub(super) fn csv_line<'a>(cells: impl Iterator<Item = &'a str>) -> String {
    let cell = |text: &str| {
        let text = visible(text);
        let runs =
            text.starts_with('\t') || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("\"{}{}\"", if runs { "'" } else { "" }, text.replace('"', "\"\""))
    };
    cells.map(cell).collect::<Vec<_>>().join(",") + "\r\n"
}
