//! Unticking rows and typing values, before the person approves a table or confirms its values.

use std::collections::BTreeMap;

use anyhow::Result;
use countersign_host::tables::{RowEdit, TableRow, TableView};
use countersign_scope::hidden::visible;

use super::reviewer::shown_revision;
use super::{Reviewer, person};
use crate::draw::{self, NumberedRow};
use crate::terminal::{ask, choose, say};

/// A row as it was shown, and what the person has done to it.
struct EditedRow<'a> {
    shown: &'a TableRow,
    is_ticked: bool,
    /// By the id of their cell.
    values: BTreeMap<String, String>,
}

impl EditedRow<'_> {
    fn edit(&self) -> Option<RowEdit> {
        let values = self.values.clone().into_iter().collect();
        let is_edited = !self.is_ticked || !self.values.is_empty();
        is_edited.then(|| RowEdit { id: self.shown.id.clone(), keep: self.is_ticked, values })
    }

    fn with_values(&self) -> TableRow {
        let mut row = self.shown.clone();
        for cell in &mut row.cells {
            if let Some(value) = self.values.get(&cell.id) {
                (cell.after, cell.exact) = (visible(value), true);
            }
        }
        row
    }
}

/// The table that the person is asked about, if any.
pub(super) fn editable_rows(shown: &TableView) -> &[TableRow] {
    if shown.view.waiting.is_some() { &shown.values } else { &shown.changes }
}

pub(super) fn has_editable_value(rows: &[TableRow]) -> bool {
    rows.iter().flat_map(|row| &row.cells).any(|cell| cell.editable)
}

impl Reviewer<'_> {
    /// Starts with the word that was chosen, and goes on until the person says yes or undoes the edits. No other
    /// command is offered meanwhile, so that none can drop the edits unnoticed. Returns false if they leave.
    pub(super) fn edit_table(&mut self, first: &str, shown: &TableView) -> Result<bool> {
        let rows = editable_rows(shown);
        let yes = if shown.view.waiting.is_some() { "confirm" } else { "approve" };
        let mut words = vec![yes, "untick", "tick", "set", "undo", "leave"];
        words.retain(|word| *word != "set" || has_editable_value(rows));
        let mut rows: Vec<_> =
            rows.iter().map(|shown| EditedRow { shown, is_ticked: true, values: BTreeMap::new() }).collect();
        let mut choice = Some(first);
        loop {
            match choice {
                None | Some("leave") => {
                    say("Your edits to the table were not kept.");
                    return Ok(false);
                }
                Some("undo") => return Ok(true),
                Some("untick") => set_ticks(&mut rows, false)?,
                Some("tick") => set_ticks(&mut rows, true)?,
                Some("set") => set_values(&mut rows)?,
                Some(_) if self.submit_edits(&rows, shown)? => return Ok(true),
                Some(_) => {}
            }
            say(&describe(&rows));
            choice = choose(&words)?;
        }
    }

    /// Returns false if it was refused and nothing has changed, so that the edits can be mended.
    fn submit_edits(&mut self, rows: &[EditedRow], shown: &TableView) -> Result<bool> {
        let edits: Vec<_> = rows.iter().filter_map(EditedRow::edit).collect();
        let (by, before) = (person(false), self.core.head(self.session)?.entries);
        let settled = match &shown.view.waiting {
            Some(waiting) => {
                self.decide(|core, session| Ok(core.confirm_values(session, waiting.question, &by, &edits)?))?
            }
            None => self.approve(shown_revision(&shown.view)?, &by, &edits)?,
        };
        let Err(refusal) = settled else { return Ok(true) };
        say(&refusal.message);
        Ok(self.core.head(self.session)?.entries != before)
    }
}

/// Only the rows that differ from the card, since it may have hundreds.
fn describe(rows: &[EditedRow]) -> String {
    let edited = (1..).zip(rows).filter(|(_, row)| row.edit().is_some());
    let edited: Vec<_> = edited.map(|(number, row)| (number, row.with_values(), row.is_ticked)).collect();
    let numbered: Vec<_> = edited
        .iter()
        .map(|(number, row, is_ticked)| NumberedRow { number: *number, row, is_ticked: *is_ticked })
        .collect();
    let ticked = rows.iter().filter(|row| row.is_ticked).count();
    let edits = if numbered.is_empty() { "You have edited none" } else { "You have edited these" };
    draw::table_rows(&format!("Rows ticked: {ticked} of {}. {edits}.", rows.len()), &numbered)
}

fn set_ticks(rows: &mut [EditedRow], is_ticked: bool) -> Result<()> {
    for row in ask_for_rows(rows)? {
        row.is_ticked = is_ticked;
    }
    Ok(())
}

/// Asks once for each field of the chosen rows, and gives them all the same value.
fn set_values(rows: &mut [EditedRow]) -> Result<()> {
    let mut chosen = ask_for_rows(rows)?;
    let cells = chosen.iter().flat_map(|row| &row.shown.cells).filter(|cell| cell.editable);
    let fields: BTreeMap<_, _> = cells.map(|cell| (&cell.id, &cell.field)).collect();
    if fields.is_empty() {
        say("No value there can be edited.");
        return Ok(());
    }
    say("Type each new value. Enter alone leaves a field as it is, and \"\" makes it blank.");
    for (id, field) in fields {
        let Some(typed) = ask(&format!("  New value of “{field}”:"))? else { return Ok(()) };
        let value = match typed.as_str() {
            "" => continue,
            "\"\"" => "",
            text => text,
        };
        for row in chosen.iter_mut().filter(|row| row.shown.cells.iter().any(|cell| cell.editable && cell.id == *id)) {
            row.values.insert(id.clone(), value.to_owned());
        }
    }
    Ok(())
}

fn ask_for_rows<'a, 'b>(rows: &'a mut [EditedRow<'b>]) -> Result<Vec<&'a mut EditedRow<'b>>> {
    let total = rows.len();
    let ranges = loop {
        let typed = if total == 1 { Some("1".to_owned()) } else { ask("Which rows (such as 2 5-7, or all)?")? };
        match row_ranges(&typed.unwrap_or_default(), total) {
            Some(ranges) => break ranges,
            None => say(&format!("Type numbers from 1 to {total}, or Enter alone for none.")),
        }
    };
    let is_chosen = |number: usize| ranges.iter().any(|(first, last)| (*first..=*last).contains(&number));
    Ok((1..).zip(rows).filter(|(number, _)| is_chosen(*number)).map(|(_, row)| row).collect())
}

fn row_ranges(typed: &str, total: usize) -> Option<Vec<(usize, usize)>> {
    let range = |part: &str| {
        if part == "all" {
            return Some((1, total));
        }
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let (first, last) = (first.parse().ok()?, last.parse().ok()?);
        (1 <= first && first <= last && last <= total).then_some((first, last))
    };
    typed.split([' ', ',']).filter(|part| !part.is_empty()).map(range).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_chosen_by_numbers_that_the_table_has() {
        assert_eq!(row_ranges("2 5-7", 7), Some(vec![(2, 2), (5, 7)]));
        assert_eq!(row_ranges("all", 7), Some(vec![(1, 7)]));
        for typed in ["0", "8", "5-2", "2-", "two"] {
            assert_eq!(row_ranges(typed, 7), None, "{typed}");
        }
    }
}
