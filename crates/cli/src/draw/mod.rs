//! Cards, diffs and reports as text.

mod diff;
mod memory;
mod refusal;
mod schedule;
mod sheet;
mod table;

use std::path::{Path, PathBuf};

use countersign_edits::FileDiff;
use countersign_host::case_name;
use countersign_host::review::{Activity, Card, Change, Phase, Report, ReportLine, StepState, View};
use countersign_host::tables::{TableRow, TableView};
use countersign_host::types::{Outcome, Tool, Verdict};
use countersign_host::usage::ModelUse;

pub(crate) use self::diff::{counted, file_diffs};
pub(crate) use self::schedule::{past_run, schedule};
use self::sheet::Sheet;
pub(crate) use self::table::{NumberedRow, row_ended, table, table_rows};
use crate::tools::{Ended, Ending, listed};

/// The card, with the revision's changes, notes and critique.
pub(crate) fn proposal(shown: &TableView) -> String {
    let view = &shown.view;
    let Some(card) = &view.card else { return String::new() };
    let mut sheet = plan(card, &shown.changes);
    sheet.section("Guessed when reading the file", "  - ", &view.notes);
    sheet.section("A reviewer model's advice", "  ", &view.critique);
    if !view.changes.is_empty() {
        sheet.heading("Changes in this revision");
        sheet.0.push(changes(&view.changes));
    }
    // Nearest the prompt, where they are seen however long the plan is.
    sheet.section("Advice", "  - ", card.lints.iter().map(|note| &note.text));
    sheet.section("May not be undoable", "  ! ", &card.irreversible);
    sheet.section("Warnings", "  ! ", card.warnings.iter().map(|note| &note.text));
    sheet.section("It cannot be approved as it is", "  ! ", &card.obstacles);
    sheet.heading(&format!("Revision {}", card.revision));
    sheet.text()
}

fn plan(card: &Card, rows: &[TableRow]) -> Sheet {
    let mut sheet = Sheet(vec![String::new()]);
    sheet.item("Plan: ", &card.title);
    sheet.item("      ", &card.goal);
    sheet.item("      ", &card.size);
    context(&mut sheet, &card.context);
    sheet.block(table("Changes", rows));
    sheet.section("Sites", "  ", &card.sites);
    if !card.grants.is_empty() {
        sheet.heading("At any step it may");
        sheet.grants("  - ", &card.grants);
    }
    sheet.heading("Steps");
    for step in &card.steps {
        sheet.item(
            if step.state == StepState::Done { "  [x] " } else { "  [ ] " },
            &format!("{}: {}", step.id, step.action),
        );
        sheet.item("      | ", &step.details);
        let after =
            step.after.as_ref().map(|ids| if ids.is_empty() { "no other step".to_owned() } else { ids.join(", ") });
        sheet.item("      depends on: ", &after.unwrap_or_default());
        sheet.item("      expects: ", &step.tools.join(", "));
        sheet.grants("      may: ", &step.grants);
        sheet.item("      done when: ", &step.done_when);
        sheet.item("      check: ", step.check.as_deref().unwrap_or_default());
    }
    let (nothing, now) = (["Nothing beyond the plan and its progress".to_owned()], ["Once, on approval".to_owned()]);
    sheet.section("Memory", "  ", if card.memory.is_empty() { &nothing[..] } else { &card.memory });
    sheet.section("Schedule", "  ", if card.schedule.is_empty() { &now[..] } else { &card.schedule });
    sheet.section("Out of scope", "  - ", &card.out_of_scope);
    sheet.section("Risks, as the plan lists them", "  - ", &card.risks);
    sheet.section("Open questions", "  ? ", card.questions.iter().map(|question| &question.text));
    sheet
}

/// The approach and the findings get headings. Any other heading is the plan's own text, and stays in the margin.
fn context(sheet: &mut Sheet, markdown: &str) {
    let mut parts = vec![("Context", String::new())];
    for line in markdown.lines() {
        let bare = line.trim_matches(['#', '*', ':', ' ']);
        let known = ["Approach", "Findings"].into_iter().find(|heading| *heading == bare);
        match (known, parts.last_mut()) {
            (Some(heading), _) => parts.push((heading, String::new())),
            (None, Some((_, text))) => text.extend([line, "\n"]),
            (None, None) => {}
        }
    }
    parts.iter().for_each(|(heading, text)| sheet.section(heading, "  | ", [&text.trim_matches('\n').to_owned()]));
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

pub(crate) fn changes(changes: &[Change]) -> String {
    let mut sheet = Sheet::default();
    for change in changes {
        sheet.item("  ", &format!("{}{}", change.subject, if change.widened { "  (WIDENED)" } else { "" }));
        sheet.item("    - ", &change.before);
        sheet.item("    + ", &change.after);
    }
    sheet.text()
}

pub(crate) fn waiting(view: &View, values: &[TableRow], diffs: &[FileDiff]) -> String {
    let Some(waiting) = &view.waiting else { return String::new() };
    let mut sheet = Sheet::default();
    sheet.section("The run needs you", "  ", [&waiting.subject]);
    if values.is_empty() {
        waiting.values.iter().for_each(|value| sheet.item("    | ", value));
    }
    sheet.block(table("Values to confirm", values));
    if !diffs.is_empty() {
        sheet.heading("If you allow it, this is the diff");
        sheet.block(file_diffs(diffs, usize::MAX));
    }
    let amends = waiting.kind == countersign_host::review::WaitingKind::Amendment;
    sheet.section(
        if amends { "The plan does not allow this. The agent says" } else { "Why" },
        "  | ",
        [&waiting.reason],
    );
    if let Some(card) = view.card.as_ref().filter(|_| amends) {
        sheet.heading("The smallest change that would allow it");
        sheet.0.push(changes(&view.changes));
        sheet.section("Warnings", "  ! ", card.warnings.iter().map(|note| &note.text));
        sheet.heading(&format!("Revision {}", card.revision));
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
pub(crate) fn outcome(shown: &TableView) -> String {
    numbered_outcome(shown, &shown.changes, None)
}

/// With `latest`, the number of the last run that ended, each listed run has the number that opens its report.
/// `rows` is the table of changes, unless that is drawn elsewhere.
pub(crate) fn numbered_outcome(shown: &TableView, rows: &[TableRow], latest: Option<u32>) -> String {
    let view = &shown.view;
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
    if let Some(found) = &view.report {
        sheet.block(table("Changes", rows));
        report(&mut sheet, found);
    }
    memory::scratchpad(&mut sheet, &view.scratchpad);
    let ledger = view.ledger.as_ref().filter(|ledger| ledger.total > 0 || view.report.is_some());
    if let Some(ledger) = ledger.filter(|ledger| view.report.is_none() || !memory::repeats_table(ledger, rows)) {
        memory::ledger(&mut sheet, ledger, &view.id);
    }
    let tokens = shown.models.iter().map(model_use);
    sheet.section("Record", "  ", &view.approval.iter().cloned().chain(tokens).collect::<Vec<_>>());
    sheet.text()
}

fn model_use(&ModelUse { role, requests, input, cached, output }: &ModelUse) -> String {
    let (role, noun) = (case_name(role), if requests == 1 { "request" } else { "requests" });
    format!("{role} tokens: {input} in ({cached} cached), {output} out, in {requests} {noun}")
}

fn report(sheet: &mut Sheet, report: &Report) {
    let lines = |steps: &[ReportLine]| -> Vec<String> {
        let claim = |line: &ReportLine| {
            if line.claim.is_empty() { String::new() } else { format!("The agent says: {}", line.claim) }
        };
        let parts = |line: &ReportLine| {
            [line.step.clone(), line.evidence.clone(), claim(line)].into_iter().filter(|part| !part.is_empty())
        };
        steps.iter().map(|line| parts(line).collect::<Vec<_>>().join("\n")).collect()
    };
    if report.partial {
        sheet.heading("Only partly done: items of the ledger were skipped, failed or never found");
    }
    sheet.section("Done", "  [x] ", &lines(&report.done));
    sheet.section("Not done", "  [ ] ", &lines(&report.not_done));
    sheet.section("Changes made", "  - ", &report.changes);
    sheet.section("Calls that failed", "  - ", &report.failures);
    sheet.section("Unknown: these may or may not have happened", "  ? ", &report.unknown);
    if report.refused > 0 {
        sheet.heading(&format!("Calls refused: {}", report.refused));
    }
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
    // With a plan, they are on its card.
    let questions = view.questions.iter().filter(|_| view.card.is_none());
    sheet.section("Open questions", "  ? ", questions.map(|question| &question.text));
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
