//! How far a run has come, as the executing model is told. It is worked out from the journal, so the model can neither
//! overwrite it nor push it out. Its length does not grow with the plan's or the ledger's.

use countersign_core::review::{Agenda, GrantLine, StepProgress, StepState};
use countersign_core::{Outcome, RowStatus, Session};

use super::{own, rows};
use crate::data;

/// A longer plan is listed only around its open steps.
pub(super) const LISTED_STEPS: usize = 24;
const LISTED_DONE_STEPS: usize = 3;
const LISTED_STEPS_TO_DO: usize = 10;
const LISTED_CHANGES: usize = 15;
/// How many rows are listed of those to do, and of those done last.
const LISTED_ROWS: usize = 8;

const ENDED: [RowStatus; 4] = [RowStatus::Processed, RowStatus::Skipped, RowStatus::Failed, RowStatus::Unknown];

/// A conversation starts with the whole of it, and is then told only what is new.
pub(crate) struct RunProgress {
    whole: String,
    /// What can change without the model's seeing it in the result of a call.
    parts: Vec<Part>,
}

struct Part {
    /// With a heading, the lines come from pages or files, and are marked as data.
    heading: Option<&'static str>,
    lines: Vec<String>,
}

impl RunProgress {
    pub(crate) fn of(session: &Session, agenda: &Agenda) -> Self {
        let (to_do, ledger) = (Part::data("The next rows to do", rows::to_do(agenda, session)), ledger(agenda));
        let with_counts = Part::plain(plan_lines(agenda, Counts::Shown));
        let mut whole: String = [&with_counts, &to_do].into_iter().chain(&ledger).map(Part::text).collect();
        whole.extend(own_record(session, agenda).iter().map(Part::text));

        let mut parts = vec![Part::plain(plan_lines(agenda, Counts::LeftOut)), to_do];
        parts.extend(ledger);
        Self { whole, parts }
    }

    pub(crate) fn whole(&self) -> &str {
        &self.whole
    }

    /// What to keep for the next [`Self::since`].
    pub(crate) fn lines(&self) -> Vec<String> {
        self.parts.iter().flat_map(|part| part.lines.clone()).collect()
    }

    pub(crate) fn since(&self, told: &[String]) -> String {
        let mut text = String::new();
        for Part { heading, lines } in &self.parts {
            let lines = lines.iter().filter(|line| !told.contains(line)).cloned().collect();
            text += &Part { heading: *heading, lines }.text();
        }
        text
    }
}

impl Part {
    fn plain(lines: Vec<String>) -> Self {
        Self { heading: None, lines }
    }

    fn data(heading: &'static str, lines: Vec<String>) -> Self {
        Self { heading: Some(heading), lines }
    }

    fn text(&self) -> String {
        let lines = self.lines.join("\n");
        match self.heading {
            _ if lines.is_empty() => lines,
            Some(heading) => format!("{heading}: {}\n", data::marked(&lines, usize::MAX)),
            None => lines + "\n",
        }
    }
}

/// Whether a grant says how much of it is used. A count that goes up is no reason to tell of its step again.
#[derive(Clone, Copy, PartialEq)]
enum Counts {
    Shown,
    LeftOut,
}

/// What an amendment can change, and the steps.
fn plan_lines(agenda: &Agenda, counts: Counts) -> Vec<String> {
    let mut lines = Vec::new();
    for (label, value) in [("Sites", agenda.sites().join(", ")), ("Out of scope", agenda.out_of_scope().join("; "))] {
        if !value.is_empty() {
            lines.push(format!("{label}: {value}"));
        }
    }
    lines.extend(agenda.grants(None).into_iter().map(|found| format!("At any step you may: {}", grant(found, counts))));
    let total = agenda.plan().steps.len();
    if total > LISTED_STEPS {
        lines.push(format!("The plan has {total} steps. Those around the open ones follow, and read_plan lists all."));
    }
    lines.extend(listed_steps(agenda).iter().map(|found| step(found, agenda, counts)));
    lines
}

fn listed_steps<'a>(agenda: &Agenda<'a>) -> Vec<StepProgress<'a>> {
    if agenda.plan().steps.len() <= LISTED_STEPS {
        return agenda.steps().collect();
    }
    let those = |state| agenda.steps().filter(move |found| found.state == state);
    let mut listed: Vec<_> = those(StepState::Done).rev().take(LISTED_DONE_STEPS).collect();
    listed.extend(those(StepState::Open).take(LISTED_STEPS_TO_DO));
    listed.extend(those(StepState::Ahead).take(LISTED_STEPS_TO_DO));
    listed.sort_by_key(|found| found.at);
    listed
}

pub(super) fn step_heading(StepProgress { step, state, .. }: &StepProgress) -> String {
    let state = match state {
        StepState::Ahead => "later",
        StepState::Open => "OPEN",
        StepState::Done => "done",
    };
    format!("Step {:?} ({state}): {}", step.id, countersign_core::text::visible(&step.action))
}

fn step(found: &StepProgress, agenda: &Agenda, counts: Counts) -> String {
    let mut text = step_heading(found);
    if found.state != StepState::Open {
        return text;
    }
    let mut add = |label: &str, value: &str| {
        if !value.is_empty() {
            text += &format!("\n  {label}: {}", countersign_core::text::visible(value));
        }
    };
    add("Details", &found.step.details);
    for line in agenda.grants(Some(found.at)) {
        add("You may", &grant(line, counts));
    }
    add("Done when", &found.step.done_when);
    add("Check", &found.step.check.as_ref().map(|check| agenda.check(check)).unwrap_or_default());
    text
}

fn grant(GrantLine { text, content, used, .. }: GrantLine, counts: Counts) -> String {
    let mut parts = vec![text];
    parts.extend(content);
    parts.extend(used.filter(|_| counts == Counts::Shown));
    parts.join("; ")
}

fn ledger(agenda: &Agenda) -> Vec<Part> {
    let Some(ledger) = &agenda.plan().memory.ledger else { return Vec::new() };
    let rows = agenda.rows();
    let mut totals = format!("Ledger: Rows: {}, of which resolved: {}.", rows.iter().len(), rows.resolved());
    if let Some(expected) = ledger.expected {
        totals += &format!(" Expected: {expected}.");
    }
    if !rows.columns.is_empty() {
        totals += &format!(" Fields: {:?}.", rows.columns);
    }
    // Planned rows are listed with their changes.
    let next = rows.first(&[RowStatus::Pending, RowStatus::Acted], LISTED_ROWS);
    let next = next.into_iter().filter(|row| !rows.is_planned(&row.item)).map(own::row_heading).collect();
    vec![Part::plain(vec![totals]), Part::data("The ledger's next rows", next)]
}

/// What the model wrote or did itself, which it needs to be told only once its turns are gone.
fn own_record(session: &Session, agenda: &Agenda) -> [Part; 3] {
    let last_rows = agenda.rows().last(&ENDED, LISTED_ROWS).into_iter().map(own::row_heading).collect();
    let facts = session.scratchpad().iter().map(|fact| format!("{}: {}", fact.name, fact.value)).collect();
    let mut changes = Vec::new();
    for call in agenda.latest_changes().take(LISTED_CHANGES) {
        let doubt = if call.outcome == Some(Outcome::Unknown) { " (outcome unknown)" } else { "" };
        changes.insert(0, format!("{}{doubt}", call.text));
    }
    [
        Part::data("The rows done last", last_rows),
        Part::data("Scratchpad", facts),
        Part::data("Latest calls made", changes),
    ]
}
