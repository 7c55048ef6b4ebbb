//! A standing approval, and how its runs have gone.

use std::path::Path;

use countersign_host::case_name;
use countersign_host::review::{PastRun, RunOutcome, Schedule, View};

use super::sheet::Sheet;
use crate::clock;

/// How many past runs a list of schedules shows for each.
const LISTED_RESULTS: usize = 3;

/// One entry of the list of schedules.
pub(crate) fn schedule(view: &View, found: &Schedule, workspace: &Path, obstacle: Option<&str>) -> String {
    let mut sheet = Sheet::default();
    sheet.item(&format!("{}  {:<10} ", view.id, super::state(view)), view.card.as_ref().map_or("", |card| &card.title));
    sheet.item("  in       ", &workspace.display().to_string());
    lines(&mut sheet, found, LISTED_RESULTS, None);
    sheet.item("  BLOCKED  ", obstacle.unwrap_or_default());
    sheet.text()
}

pub(super) fn lines(sheet: &mut Sheet, schedule: &Schedule, results: usize, latest: Option<u32>) {
    sheet.item("  when     ", &schedule.words);
    if let Some(next) = schedule.next {
        sheet.item("  next     ", &clock::local(next));
        sheet.item("  expires  ", &clock::local(schedule.expires));
    }
    let mut numbers = (1..=latest.unwrap_or(0)).rev();
    for (at, run) in schedule.results.iter().take(results).enumerate() {
        let number = if run.outcome == RunOutcome::Missed { None } else { numbers.next() };
        let line = number.map(|number| format!("run {number}, ")).unwrap_or_default() + &past_run(run);
        sheet.item(if at == 0 { "  last     " } else { "           " }, &line);
    }
}

pub(crate) fn past_run(run: &PastRun) -> String {
    let outcome = match run.outcome {
        RunOutcome::Missed if run.count > 1 => format!("missed {} runs", run.count),
        outcome => case_name(outcome),
    };
    let notes = [(run.late, ", late"), (run.manual, ", started by you"), (run.condition_met, ", CONDITION MET")];
    let notes: String = notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect();
    let summary = if run.summary.is_empty() { String::new() } else { format!(": {}", run.summary) };
    format!("{}  {outcome}{notes}{summary}", clock::local(run.at))
}
