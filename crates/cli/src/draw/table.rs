//! The table of changes. A text that does not fit its column wraps and is never cut, since the person approves it.

use countersign_host::case_name;
use countersign_host::tables::{Cell, TableRow};
use countersign_host::types::RowStatus;
use textwrap::core::display_width;

use super::sheet::{self, Sheet};

const HEADER: [&str; 6] = ["#", "Record", "Action", "Field", "From", "To"];
const INDENT: &str = "  ";
const DIVIDER: &str = " │ ";
/// A column is never narrower than one wide character.
const MIN_WIDTH: usize = 2;

/// The texts of one field, in the order of [`HEADER`].
type Line = [String; 6];

/// A row, under the number by which the person knows it.
pub(crate) struct NumberedRow<'a> {
    pub(crate) number: usize,
    pub(crate) row: &'a TableRow,
    pub(crate) is_ticked: bool,
}

/// A whole table, or nothing if it has no rows.
pub(crate) fn table(name: &str, rows: &[TableRow]) -> String {
    let count = match rows.len() {
        0 => return String::new(),
        total if rows.iter().any(|row| row.status.is_some()) => {
            format!("{} of {total} done", rows.iter().filter(|row| row.status == Some(RowStatus::Processed)).count())
        }
        1 => "1 row".to_owned(),
        total => format!("{total} rows"),
    };
    let rows: Vec<_> = (1..).zip(rows).map(|(number, row)| NumberedRow { number, row, is_ticked: true }).collect();
    table_rows(&format!("{name}: {count}"), &rows)
}

pub(crate) fn table_rows(heading: &str, rows: &[NumberedRow]) -> String {
    let mut sheet = Sheet::default();
    sheet.heading(heading);
    let Some(first) = rows.first() else { return sheet.text() };
    // Saying it once leaves more room for the values.
    let has_one_action = rows.iter().all(|found| found.row.action == first.row.action && !found.row.cells.is_empty());
    if has_one_action {
        sheet.item("  Action: ", &first.row.action);
    }
    let digits = rows.last().map_or(0, |last| last.number.to_string().len());
    let lines: Vec<_> = rows.iter().map(|row| lines_of(row, digits, !has_one_action)).collect();
    let widths = widths(&lines);
    add_line(&mut sheet, &HEADER.map(str::to_owned), &widths);
    let rule: Vec<_> = widths.iter().filter(|width| **width > 0).map(|width| "─".repeat(*width)).collect();
    sheet.0.push(format!("{INDENT}{}", rule.join("─┼─")));
    let margin = format!("{INDENT}{}{DIVIDER}", " ".repeat(widths[0]));
    for (NumberedRow { row, .. }, lines) in rows.iter().zip(&lines) {
        lines.iter().for_each(|line| add_line(&mut sheet, line, &widths));
        row.also.iter().for_each(|item| sheet.item(&format!("{margin}with it: "), item));
        row.sent.iter().for_each(|request| sheet.item(&format!("{margin}sent: "), request));
        sheet.item(&format!("{margin}result: "), &row.answer);
    }
    sheet.text()
}

/// One line of progress, for a row that has come to its end.
pub(crate) fn row_ended(number: u32, total: u32, row: &TableRow) -> String {
    let mut sheet = Sheet::default();
    let text =
        format!("{number} of {total}, {}: {}\n{}", row.status.map(status).unwrap_or_default(), row.record, row.answer);
    sheet.item("  row      ", text.trim_end());
    sheet.text()
}

fn status(status: RowStatus) -> String {
    match status {
        RowStatus::Processed => "done".to_owned(),
        other => case_name(other),
    }
}

fn lines_of(NumberedRow { number, row, is_ticked }: &NumberedRow, digits: usize, with_action: bool) -> Vec<Line> {
    let mark = match row.status {
        _ if !is_ticked => "[ ]".to_owned(),
        Some(found) => status(found),
        None => "[x]".to_owned(),
    };
    let action = if with_action { row.action.clone() } else { String::new() };
    let mut start = [format!("{number:>digits$} {mark}"), row.record.clone(), action];
    let mut fields: Vec<_> = row.cells.iter().map(field).collect();
    if fields.is_empty() {
        fields.push(Default::default());
    }
    let line = |[field, from, to]: [String; 3]| {
        let [mark, record, action] = std::mem::take(&mut start);
        [mark, record, action, field, from, to].map(|text| text.replace('\t', "    "))
    };
    fields.into_iter().map(line).collect()
}

/// What is not the value itself is in brackets.
fn field(cell: &Cell) -> [String; 3] {
    let value = |text: &str| if text.trim().is_empty() { "(blank)".to_owned() } else { text.to_owned() };
    let to = if cell.exact { value(&cell.after) } else { format!("({})", cell.after) };
    [cell.field.clone(), cell.before.as_deref().map(value).unwrap_or_default(), to]
}

/// A column that no row uses gets no width. The widest of the others give way until the table fits.
fn widths(lines: &[Vec<Line>]) -> [usize; 6] {
    let room = sheet::screen_width();
    let mut widths = [0; 6];
    for line in lines.iter().flatten() {
        for ((width, text), title) in widths.iter_mut().zip(line).zip(HEADER) {
            if let Some(longest) = text.lines().map(display_width).max() {
                *width = longest.min(room).max(title.len()).max(*width);
            }
        }
    }
    let dividers = widths.iter().filter(|width| **width > 0).count().saturating_sub(1);
    let borders = INDENT.len() + dividers * display_width(DIVIDER);
    while borders + widths.iter().sum::<usize>() > room {
        match widths.iter_mut().skip(1).max() {
            Some(widest) if *widest > MIN_WIDTH => *widest -= 1,
            _ => break,
        }
    }
    widths
}

fn add_line(sheet: &mut Sheet, line: &Line, widths: &[usize; 6]) {
    let used = line.iter().zip(widths).filter(|(_, width)| **width > 0);
    let columns: Vec<_> = used.map(|(text, width)| (textwrap::wrap(text, *width), *width)).collect();
    let height = columns.iter().map(|(parts, _)| parts.len()).max().unwrap_or(0);
    for at in 0..height {
        let padded = columns.iter().map(|(parts, width)| {
            let part = parts.get(at).map_or("", |part| part.as_ref());
            format!("{part}{}", " ".repeat(width.saturating_sub(display_width(part))))
        });
        sheet.0.push(format!("{INDENT}{}", padded.collect::<Vec<_>>().join(DIVIDER).trim_end()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(record: &str, after: &str, status: Option<RowStatus>) -> TableRow {
        let (id, field, before) = (String::new(), "Price".into(), Some(String::new()));
        let cells = vec![Cell { id, field, before, after: after.into(), exact: true, editable: true }];
        let (id, record, action) = (String::new(), record.into(), "Save".into());
        TableRow { id, record, action, cells, also: Vec::new(), status, sent: Vec::new(), answer: String::new() }
    }

    #[test]
    fn columns_line_up_beside_wide_characters() {
        let expected = "
Changes: 2 rows
  Action: Save
  #     │ Record │ Field │ From    │ To
  ──────┼────────┼───────┼─────────┼───
  1 [x] │ Mug    │ Price │ (blank) │ 9
  2 [x] │ 茶碗   │ Price │ (blank) │ 12";
        assert_eq!(table("Changes", &[row("Mug", "9", None), row("茶碗", "12", None)]), expected);
    }

    #[test]
    fn a_long_value_wraps_and_is_not_cut() {
        let drawn = table("Changes", &[row("Mug", &"7".repeat(500), Some(RowStatus::Processed))]);
        assert!(drawn.starts_with("\nChanges: 1 of 1 done"));
        assert_eq!(drawn.matches('7').count(), 500);
        assert!(drawn.lines().all(|line| display_width(line) <= sheet::screen_width()), "{drawn}");
    }
}
