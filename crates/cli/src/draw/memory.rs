//! The scratchpad and the ledger.

use countersign_host::case_name;
use countersign_host::review::{Ledger, Row};
use countersign_host::tables::TableRow;
use countersign_host::types::Fact;
use textwrap::core::display_width;

use super::sheet::Sheet;

const ITEM_COLUMNS: usize = 40;

pub(super) fn scratchpad(sheet: &mut Sheet, facts: &[Fact]) {
    let line =
        |fact: &Fact| format!("{}: {}", fact.name, if fact.value.is_empty() { "(not set)" } else { &fact.value });
    sheet.section("Scratchpad", "  - ", &facts.iter().map(line).collect::<Vec<_>>());
}

pub(super) fn ledger(sheet: &mut Sheet, ledger: &Ledger, id: &str) {
    let expected = ledger.expected.filter(|expected| *expected != ledger.total);
    let expected = expected.map(|count| format!(", and {count} expected")).unwrap_or_default();
    sheet.heading(&format!("Ledger: {} of {} resolved{expected}", ledger.resolved, ledger.total));
    let width = ledger.rows.iter().map(|row| display_width(&row.item)).max().unwrap_or(0).min(ITEM_COLUMNS);
    for row in &ledger.rows {
        let gap = " ".repeat(width.saturating_sub(display_width(&row.item)) + 2);
        sheet.item(&format!("  {:<11}", case_name(row.status)), format!("{}{gap}{}", row.item, fields(row)).trim_end());
    }
    let more = (ledger.total as usize).saturating_sub(ledger.rows.len());
    if more > 0 {
        sheet.item("  ", &format!("… and {more} more: countersign ledger {id}"));
    }
}

pub(super) fn repeats_table(ledger: &Ledger, table: &[TableRow]) -> bool {
    let is_in_table = |row: &Row| table.iter().any(|found| found.record == row.item);
    !table.is_empty()
        && ledger.total as usize == table.len()
        && ledger.columns.is_empty()
        && ledger.rows.iter().all(is_in_table)
}

fn fields(row: &Row) -> String {
    row.fields.iter().map(|field| format!("{}: {}", field.name, field.value)).collect::<Vec<_>>().join("; ")
}
