//! The view as plain text, for a host that does not draw it.

use countersign_core::plan::Question;
use countersign_core::review::{Card, Change, GrantLine, StepCard, StepState, View, WaitingKind};

/// Only our own headings start at the margin, and a value's later lines are marked, so no value can pass for either.
#[derive(Default)]
struct Sheet(String);

impl Sheet {
    fn section<T: AsRef<str>>(&mut self, heading: &str, values: impl IntoIterator<Item = T>) {
        let values = values.into_iter().filter(|value| !value.as_ref().is_empty());
        let lines: String = values.map(|value| format!("  {}\n", value.as_ref().replace('\n', "\n  | "))).collect();
        if !lines.is_empty() {
            self.0 += &format!("{heading}\n{lines}");
        }
    }
}

pub(crate) fn before_the_person(view: &View) -> String {
    let mut sheet = Sheet::default();
    let amends = view.waiting.as_ref().is_some_and(|waiting| waiting.kind == WaitingKind::Amendment);
    if let Some(card) = view.card.as_ref().filter(|_| view.waiting.is_none() || amends) {
        draw_card(&mut sheet, card);
        sheet.section("Guessed in reading it", &view.notes);
        sheet.section("A reviewer model says", &view.critique);
        sheet.section("Changes", view.changes.iter().map(change));
    }
    sheet.section("Questions to answer", view.questions.iter().map(question));
    if let Some(waiting) = &view.waiting {
        let heading = match waiting.kind {
            WaitingKind::Call => "To allow",
            WaitingKind::Step | WaitingKind::Values => "To confirm",
            WaitingKind::Amendment => "The plan does not allow",
        };
        sheet.section(heading, [&waiting.subject].into_iter().chain(&waiting.values));
        sheet.section(if amends { "The agent says" } else { "Why" }, [&waiting.reason]);
    }
    sheet.0
}

fn draw_card(sheet: &mut Sheet, card: &Card) {
    // Taken apart in full, so that a field that the card gains cannot be left out.
    let Card {
        revision,
        title,
        goal,
        // The grants below say all that these two do.
        table: _,
        irreversible_beyond_table: _,
        sites,
        irreversible,
        warnings,
        lints,
        obstacles,
        grants,
        steps,
        memory,
        schedule,
        risks,
        out_of_scope,
        questions,
        context,
        size,
    } = card;
    sheet.section("Plan", [title, size]);
    sheet.section("Goal", [goal]);
    sheet.section("Context", [context]);
    sheet.section("Sites", sites);
    sheet.section("At any step", grants.iter().flat_map(grant));
    for (number, found) in (1..).zip(steps) {
        let done = if found.state == StepState::Done { " (done)" } else { "" };
        sheet.section(&format!("Step {number}{done}"), step(found));
    }
    sheet.section("Memory", memory);
    sheet.section("Schedule", schedule);
    sheet.section("Out of scope", out_of_scope);
    sheet.section("Open questions", questions.iter().map(question));
    sheet.section("Risks", risks);
    sheet.section("Cannot be undone", irreversible);
    sheet.section("Warnings", warnings.iter().chain(lints).map(|note| &note.text));
    sheet.section("It cannot be approved", obstacles);
    sheet.section("Revision", [revision]);
}

fn step(StepCard { id, action, details, after, tools, grants, done_when, check, .. }: &StepCard) -> Vec<String> {
    let labelled =
        |label: &str, value: &str| if value.is_empty() { String::new() } else { format!("{label}: {value}") };
    let after = after.as_ref().map(|ids| if ids.is_empty() { "no other step".to_owned() } else { ids.join(", ") });
    let mut lines = vec![format!("[{id}] {action}"), labelled("Details", details)];
    lines.push(labelled("After", &after.unwrap_or_default()));
    lines.push(labelled("Expects to use", &tools.join(", ")));
    lines.extend(grants.iter().flat_map(grant));
    lines.extend([labelled("Done when", done_when), labelled("Check", check.as_deref().unwrap_or_default())]);
    lines
}

fn grant(GrantLine { text, content, used, .. }: &GrantLine) -> impl Iterator<Item = String> {
    [format!("May: {text}")].into_iter().chain(content.iter().chain(used).map(|line| format!("  {line}")))
}

fn question(Question { text, options, recommended }: &Question) -> String {
    let options = options.iter().map(|option| format!("\n- {option}"));
    let recommended = recommended.iter().map(|option| format!("\nRecommended: {option}"));
    options.chain(recommended).fold(text.clone(), |text, line| text + &line)
}

fn change(Change { subject, before, after, widened, .. }: &Change) -> String {
    let sides = [("Was", before), ("Now", after)].into_iter().filter(|(_, text)| !text.is_empty());
    let heading = format!("{}{subject}", if *widened { "Allows more: " } else { "" });
    sides.fold(heading, |all, (side, text)| format!("{all}\n{side}: {text}"))
}
