//! Cards, diffs and reports as text.

use std::io::IsTerminal;

use countersign_host::case_name;
use countersign_host::review::{Activity, Card, Change, GrantLine, Report, ReportLine, StepState, View};
use countersign_host::types::{Outcome, Verdict};

const MAX_WIDTH: usize = 100;

/// Every line of a plan's own text is indented, so that none can pass for a heading or a prompt.
#[derive(Default)]
struct Sheet(Vec<String>);

impl Sheet {
    fn item(&mut self, marker: &str, text: &str) {
        let indent =
            if marker.ends_with("| ") { marker.to_owned() } else { " ".repeat(textwrap::core::display_width(marker)) };
        // A file or a pipe has no width, and a wrapped address or command would no longer work.
        let on_screen = std::io::stdout().is_terminal() || crate::terminal::has_person();
        let options =
            textwrap::Options::new(if on_screen { textwrap::termwidth().clamp(40, MAX_WIDTH) } else { usize::MAX });
        for (at, line) in text.lines().enumerate() {
            let options =
                options.clone().initial_indent(if at == 0 { marker } else { &indent }).subsequent_indent(&indent);
            self.0.push(textwrap::fill(line, options));
        }
    }

    fn heading(&mut self, heading: &str) {
        self.0.extend([String::new(), heading.to_owned()]);
    }

    fn section<'a>(&mut self, heading: &str, marker: &str, items: impl IntoIterator<Item = &'a String>) {
        for (at, item) in items.into_iter().filter(|item| !item.is_empty()).enumerate() {
            if at == 0 {
                self.heading(heading);
            }
            self.item(marker, item);
        }
    }

    fn grants(&mut self, marker: &str, grants: &[GrantLine]) {
        for grant in grants {
            self.item(
                marker,
                &grant.used.as_ref().map_or_else(|| grant.text.clone(), |used| format!("{} ({used})", grant.text)),
            );
            grant.content.iter().for_each(|content| self.item(&format!("{}| ", " ".repeat(marker.len())), content));
        }
    }

    fn text(self) -> String {
        self.0.join("\n")
    }
}

/// The card, with the revision's changes, notes and critique.
pub(crate) fn proposal(view: &View) -> String {
    let Some(card) = &view.card else { return String::new() };
    let mut sheet = plan(card);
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

fn plan(card: &Card) -> Sheet {
    let mut sheet = Sheet(vec![String::new()]);
    sheet.item("Plan: ", &card.title);
    sheet.item("      ", &card.goal);
    sheet.item("      ", &card.size);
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
        sheet.item("      after: ", &after.unwrap_or_default());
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
    sheet.section("Context", "  | ", [&card.context]);
    sheet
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

pub(crate) fn waiting(view: &View) -> String {
    let Some(waiting) = &view.waiting else { return String::new() };
    let mut sheet = Sheet::default();
    sheet.section("The run needs you", "  ", [&waiting.subject]);
    waiting.values.iter().for_each(|value| sheet.item("    | ", value));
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
    let mut sheet = Sheet::default();
    sheet.item(marker, format!("{}\n{}", call.text, call.message).trim_end());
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

/// How the session stands, and what its run did.
pub(crate) fn outcome(view: &View) -> String {
    let mut sheet = Sheet::default();
    sheet.heading(&format!("Session {}: {}", view.id, case_name(view.phase)));
    sheet.item("  ", &view.message);
    if let Some(found) = &view.report {
        report(&mut sheet, found);
    }
    let tokens = view
        .tokens
        .iter()
        .map(|used| format!("{} tokens: {} in, {} out", case_name(used.role), used.input, used.output));
    sheet.section("Record", "  ", &view.approval.iter().cloned().chain(tokens).collect::<Vec<_>>());
    sheet.text()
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
    sheet.section("Done", "  [x] ", &lines(&report.done));
    sheet.section("Not done", "  [ ] ", &lines(&report.not_done));
    sheet.section("Changes made", "  - ", &report.changes);
    sheet.section("Calls that failed", "  - ", &report.failures);
    sheet.section("Unknown: these may or may not have happened", "  ? ", &report.unknown);
    if report.refused > 0 {
        sheet.heading(&format!("Calls refused: {}", report.refused));
    }
}
