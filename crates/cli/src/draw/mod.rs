//! Cards, diffs and reports as text. The core lays a card out, and this adds the wrapping and the tables.

mod diff;
mod memory;
mod refusal;
mod schedule;
mod sheet;
mod table;

use std::path::{Path, PathBuf};

use anyhow::Result;
use countersign_edits::FileDiff;
use countersign_host::layout::{Line, LineKind, ViewPart};
use countersign_host::review::{Activity, Phase, View};
use countersign_host::tables::{TableRow, TableView};
use countersign_host::types::{Outcome, Tool, Verdict};
use countersign_host::{Countersign, Session, case_name};

pub(crate) use self::diff::{counted, file_diffs};
pub(crate) use self::schedule::{past_run, schedule};
use self::sheet::Sheet;
pub(crate) use self::table::{NumberedRow, row_ended, table, table_rows};
use crate::tools::{Ended, Ending, listed};

/// What fills the places that the core's lines leave to the host.
#[derive(Default)]
struct Inserts<'a> {
    changes: &'a [TableRow],
    values: &'a [TableRow],
    diffs: &'a [FileDiff],
}

fn laid_out(lines: &[Line], inserts: &Inserts) -> String {
    let mut sheet = Sheet::default();
    for Line { kind, margin, text } in lines {
        match kind {
            LineKind::Heading if margin.is_empty() => sheet.heading(text),
            LineKind::Heading => {
                sheet.0.push(String::new());
                sheet.line(margin, text);
            }
            LineKind::Text | LineKind::Warning | LineKind::Value => sheet.line(margin, text),
            LineKind::Diff => sheet.0.push(format!("{margin}{text}")),
            LineKind::ChangesTable => sheet.block(table(text, inserts.changes)),
            LineKind::ValuesTable => sheet.block(table(text, inserts.values)),
            LineKind::Preview if inserts.diffs.is_empty() => {}
            LineKind::Preview => {
                sheet.heading(text);
                sheet.block(file_diffs(inserts.diffs, None));
            }
        }
    }
    sheet.text()
}

/// Lines that leave no place for a table.
pub(crate) fn lines(lines: &[Line]) -> String {
    laid_out(lines, &Inserts::default())
}

/// The card, with the revision's changes, notes and critique.
pub(crate) fn proposal(core: &mut Countersign, session: Session, shown: &TableView) -> Result<String> {
    let lines = core.session_lines(session, ViewPart::Proposal)?;
    Ok(laid_out(&lines, &Inserts { changes: &shown.changes, ..Inserts::default() }))
}

/// `lines` are those of [`ViewPart::Waiting`].
pub(crate) fn waiting(lines: &[Line], values: &[TableRow], diffs: &[FileDiff]) -> String {
    laid_out(lines, &Inserts { values, diffs, ..Inserts::default() })
}

pub(crate) fn command(line: &str) -> String {
    let mut sheet = Sheet::default();
    sheet.item("  $ ", line);
    sheet.text()
}

pub(crate) fn ending(ended: &Ended, is_planning: bool) -> String {
    let mut sheet = Sheet::default();
    match &ended.ending {
        Ending::Exited(status) => sheet.item("  exit ", &status.to_string()),
        Ending::Stopped(why) => sheet.item("  stopped  ", why),
        Ending::NotStarted(why) => sheet.item("  failed   ", why),
    }
    sheet.item("  ! ", ended.note.as_deref().unwrap_or_default());
    if let Some(changed) = ended.changed.as_ref().filter(|_| is_planning) {
        let paths: Vec<_> = changed.files.iter().map(|file| PathBuf::from(&file.path)).collect();
        sheet.item("  tried    ", &format!("changes to {}, in the sandbox only", listed(&paths)));
    }
    sheet.text()
}

/// One line of progress, or `None` while the call is under way or before the person.
pub(crate) fn activity(call: &Activity) -> Option<String> {
    let marker = match (call.verdict, call.outcome) {
        (Verdict::Deny, _) => "  refused  ",
        (Verdict::Ask, _) | (Verdict::Allow, None) => return None,
        (Verdict::Allow, Some(Outcome::Succeeded)) => "  ok       ",
        (Verdict::Allow, Some(Outcome::Unknown)) => "  unknown  ",
        (Verdict::Allow, Some(Outcome::Failed | Outcome::NotRun)) => "  failed   ",
    };
    let why = if call.verdict == Verdict::Deny { refusal::why(call.reason) } else { &call.message };
    let mut sheet = Sheet::default();
    sheet.item(marker, format!("{}\n{why}", call.text).trim_end());
    Some(sheet.text())
}

pub(crate) fn notices<'a>(notices: impl IntoIterator<Item = &'a String>) -> String {
    let mut sheet = Sheet::default();
    sheet.section("Notice", "  ! ", notices);
    sheet.text()
}

pub(crate) fn step_done(action: &str) -> String {
    let mut sheet = Sheet::default();
    sheet.item("  [x] ", action);
    sheet.text()
}

/// The phase, in the words that tell a person most.
pub(crate) fn state(view: &View) -> String {
    match view.phase {
        Phase::Completed if view.report.as_ref().is_some_and(|report| report.partial) => "partial".to_owned(),
        Phase::Scheduled if view.schedule.as_ref().is_some_and(|found| found.suspended) => "suspended".to_owned(),
        phase => case_name(phase),
    }
}

/// How the session stands, and what its run did.
pub(crate) fn outcome(core: &mut Countersign, session: Session) -> Result<String> {
    let shown = core.table_view(session)?;
    numbered_outcome(core, session, &shown.view, &shown.changes, None)
}

/// With `latest`, the number of the last run that ended, each listed run has the number that opens its report.
/// `rows` is the table of changes, unless that is drawn elsewhere.
pub(crate) fn numbered_outcome(
    core: &mut Countersign,
    session: Session,
    view: &View,
    rows: &[TableRow],
    latest: Option<u32>,
) -> Result<String> {
    let mut sheet = Sheet::default();
    sheet.heading(&format!("Session {}: {}", view.id, state(view)));
    sheet.item("  ", &view.message);
    if let Some(found) = &view.schedule {
        sheet.heading("Runs");
        schedule::lines(&mut sheet, found, found.results.len(), latest);
        if latest.is_some() && found.results.len() > 1 {
            sheet.item("  reports  ", &format!("countersign show {} --run NUMBER", view.id));
        }
    }
    if view.report.is_some() {
        sheet.block(table("Changes", rows));
        sheet.block(lines(&core.session_lines(session, ViewPart::Report)?));
    }
    memory::scratchpad(&mut sheet, &view.scratchpad);
    let ledger = view.ledger.as_ref().filter(|ledger| ledger.total > 0 || view.report.is_some());
    if let Some(ledger) = ledger.filter(|ledger| view.report.is_none() || !memory::repeats_table(ledger, rows)) {
        memory::ledger(&mut sheet, ledger, &view.id);
    }
    sheet.block(lines(&core.session_lines(session, ViewPart::Record)?));
    Ok(sheet.text())
}

pub(crate) fn title(view: &View) -> String {
    let mut sheet = Sheet(vec![String::new()]);
    sheet.item("Plan: ", view.card.as_ref().map_or(&view.request, |card| &card.title));
    sheet.text()
}

pub(crate) fn request(view: &View, workspace: &Path) -> String {
    let mut sheet = Sheet::default();
    sheet.item("Request: ", &view.request);
    sheet.item("Workspace: ", &workspace.display().to_string());
    sheet.text()
}

pub(crate) fn tools(tools: &[Tool]) -> String {
    let mut sheet = Sheet::default();
    let width = tools.iter().map(|tool| tool.name.len()).max().unwrap_or(0);
    for tool in tools {
        let roles = tool.roles.iter().map(|(name, role)| format!("{name}: {}", case_name(role)));
        let arguments: Vec<_> = roles.chain(tool.free.iter().map(|name| format!("{name}: free"))).collect();
        let line = format!("{:<11}  {}", case_name(tool.effect), arguments.join(", "));
        sheet.item(&format!("{:<width$}  ", tool.name), line.trim_end());
    }
    sheet.text()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(kind: LineKind, margin: &str, text: &str) -> Line {
        Line { kind, margin: margin.to_owned(), text: text.to_owned() }
    }

    #[test]
    fn a_place_with_nothing_to_fill_it_draws_nothing() {
        let drawn = lines(&[
            line(LineKind::Heading, "Plan: ", "Tidy"),
            line(LineKind::ChangesTable, "", "Changes"),
            line(LineKind::Preview, "", "The diff"),
            line(LineKind::Heading, "", "Steps"),
            line(LineKind::Text, "  [ ] ", "1: Tidy"),
        ]);
        assert_eq!(drawn, "\nPlan: Tidy\n\nSteps\n  [ ] 1: Tidy");
    }

    #[test]
    fn a_diff_is_never_wrapped() {
        let text = format!("+  {}", "word ".repeat(60));
        assert_eq!(lines(&[line(LineKind::Diff, "  │", &text)]), format!("  │{text}"));
    }
}
