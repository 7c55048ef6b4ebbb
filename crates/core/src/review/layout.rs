//! The card, a question and a report as lines of text. A host adds only colour, wrapping and the tables.
//!
//! Only headings start at the left edge. Every line of a value has a margin, and a value's later lines have a bar in
//! theirs, so that no value can pass for a heading or for another value.

use super::{Card, Change, GrantLine, Report, StepCard, StepState, View, Waiting, WaitingKind};
use crate::plan::Question;
use crate::{ModelRole, Usage};

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub kind: LineKind,
    /// Stands before the text, such as `  - `.
    pub margin: String,
    /// It has no line feed.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Heading,
    Text,
    Warning,
    /// A line of a unified diff.
    Diff,
    /// One of the values of the call in question.
    Value,
    /// The place of the table of changes. The text is its name.
    ChangesTable,
    /// The place of the table of values to confirm. The text is its name.
    ValuesTable,
    /// The place for the diff of what the call in question would do to files. The text is its heading.
    Preview,
}

/// A part of a [`View`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewPart {
    /// The card, with all that is said of its revision.
    Proposal,
    /// The card alone.
    Card,
    Questions,
    /// What the run needs the person for.
    Waiting,
    Report,
    /// Who approved, and what the models used.
    Record,
}

#[derive(Default)]
pub struct Layout {
    lines: Vec<Line>,
    /// Otherwise each row of a table is given in words.
    has_tables: bool,
}

impl Layout {
    pub fn of_view(view: &View, part: ViewPart) -> Vec<Line> {
        let mut layout = Self::with_tables();
        match (part, &view.card) {
            (ViewPart::Proposal, Some(card)) => layout.proposal(view, card),
            (ViewPart::Card, Some(card)) => {
                layout.plan(card, &view.questions, false);
                layout.cautions(card);
            }
            (ViewPart::Proposal | ViewPart::Card | ViewPart::Questions, _) => layout.questions(&[], &view.questions),
            (ViewPart::Waiting, _) => view.waiting.iter().for_each(|waiting| layout.waiting(view, waiting)),
            (ViewPart::Report, _) => view.report.iter().for_each(|report| layout.report(report)),
            (ViewPart::Record, _) => layout.record(view),
        }
        layout.lines
    }

    pub fn of_card(card: &Card) -> Vec<Line> {
        let mut layout = Self::with_tables();
        layout.plan(card, &[], false);
        layout.cautions(card);
        layout.lines
    }

    pub fn of_changes(changes: &[Change]) -> Vec<Line> {
        let mut layout = Self::default();
        layout.changes(changes);
        layout.lines
    }

    /// All that is before the person, for a host that draws nothing itself.
    pub fn plain_text(view: &View) -> String {
        let mut layout = Self::default();
        match (&view.waiting, &view.card) {
            (Some(waiting), card) => {
                if let Some(card) = card.as_ref().filter(|_| waiting.kind == WaitingKind::Amendment) {
                    layout.plan(card, &view.questions, true);
                    layout.remarks(view, card, &[]);
                }
                layout.waiting(view, waiting);
            }
            (None, Some(card)) => layout.proposal(view, card),
            (None, None) => layout.questions(&[], &view.questions),
        }
        let mut all = String::new();
        for Line { kind, margin, text } in &layout.lines {
            if *kind == LineKind::Heading && !all.is_empty() {
                all.push('\n');
            }
            all.extend([margin, text, "\n"]);
        }
        all
    }

    fn with_tables() -> Self {
        Self { lines: Vec::new(), has_tables: true }
    }

    fn proposal(&mut self, view: &View, card: &Card) {
        self.plan(card, &view.questions, !view.changes.is_empty());
        self.remarks(view, card, &view.changes);
        self.cautions(card);
    }

    /// A list of changes names steps by their numbers, so beside one the card `numbers_steps`.
    fn plan(&mut self, card: &Card, asked: &[Question], numbers_steps: bool) {
        // Taken apart in full, so that a field that the card gains cannot be left out.
        let Card {
            title,
            goal,
            size,
            context,
            table,
            sites,
            grants,
            steps,
            memory,
            schedule,
            out_of_scope,
            risks,
            questions,
            // These are in `remarks` and `cautions`.
            lints: _,
            irreversible: _,
            irreversible_beyond_table: _,
            warnings: _,
            obstacles: _,
            revision: _,
        } = card;
        self.push(LineKind::Heading, "Plan: ", title);
        self.text("      ", goal);
        self.text("      ", size);
        self.context(context);
        if self.has_tables && table.is_some() {
            self.push(LineKind::ChangesTable, "", "Changes");
        }
        self.list("Sites", LineKind::Text, "  ", sites);
        self.section("At any step it may", &|layout| layout.grants("  - ", grants));
        self.heading("Steps");
        for (number, step) in (1u32..).zip(steps) {
            let number = number.to_string();
            let prefix = if numbers_steps && step.id != number { number + ". " } else { String::new() };
            self.step(&prefix, step);
        }
        for (heading, lines, otherwise) in [
            ("Memory", memory, "Nothing beyond the plan and its progress"),
            ("Schedule", schedule, "Once, on approval"),
        ] {
            self.heading(heading);
            if lines.is_empty() {
                self.text("  ", otherwise);
            }
            lines.iter().for_each(|line| self.text("  ", line));
        }
        self.list("Out of scope", LineKind::Text, "  - ", out_of_scope);
        self.list("Risks, as the plan lists them", LineKind::Text, "  - ", risks);
        self.questions(questions, asked);
    }

    /// The approach and the findings get headings. Any other heading is the plan's own text, and stays in the margin.
    fn context(&mut self, markdown: &str) {
        let (mut heading, mut text) = ("Context", String::new());
        for line in markdown.lines() {
            let bare = line.trim_matches(['#', '*', ':', ' ']);
            if let Some(next) = ["Approach", "Findings"].into_iter().find(|known| *known == bare) {
                self.quotation(heading, text.trim_matches('\n'));
                (heading, text) = (next, String::new());
            } else {
                text.extend([line, "\n"]);
            }
        }
        self.quotation(heading, text.trim_matches('\n'));
    }

    fn step(&mut self, prefix: &str, step: &StepCard) {
        let StepCard { id, action, details, after, tools, grants, done_when, check, state, vouchable: _ } = step;
        self.text(if *state == StepState::Done { "  [x] " } else { "  [ ] " }, &format!("{prefix}{id}: {action}"));
        self.text("      | ", details);
        if let Some(ids) = after {
            self.text("      depends on: ", &if ids.is_empty() { "no other step".to_owned() } else { ids.join(", ") });
        }
        self.text("      expects: ", &tools.join(", "));
        self.grants("      may: ", grants);
        self.text("      done when: ", done_when);
        self.text("      check: ", check.as_deref().unwrap_or_default());
    }

    fn grants(&mut self, margin: &str, grants: &[GrantLine]) {
        let indent = " ".repeat(margin.len());
        for GrantLine { text, content, used, in_table } in grants {
            if *in_table && self.has_tables {
                continue;
            }
            match used {
                Some(used) => self.text(margin, &format!("{text} ({used})")),
                None => self.text(margin, text),
            }
            for value in content {
                match value.split_once('\n').filter(|(_, hunks)| is_diff(hunks)) {
                    Some((path, hunks)) => {
                        self.text(&indent, path);
                        hunks.lines().for_each(|line| self.push(LineKind::Diff, &format!("{indent}│"), line));
                    }
                    None => self.text(&format!("{indent}| "), value),
                }
            }
        }
    }

    /// Those that the plan lists, and any others that the agent has asked.
    fn questions(&mut self, listed: &[Question], asked: &[Question]) {
        self.section("Open questions", &|layout| {
            for question in listed.iter().chain(asked.iter().filter(|question| !listed.contains(question))) {
                layout.text("  ? ", &question.text);
                question.options.iter().for_each(|option| layout.text("      - ", option));
                layout.text("      recommended: ", question.recommended.as_deref().unwrap_or_default());
            }
        });
    }

    fn remarks(&mut self, view: &View, card: &Card, changes: &[Change]) {
        self.list("Guessed when reading the file", LineKind::Text, "  - ", &view.notes);
        self.quotation("A reviewer model's advice", view.critique.as_deref().unwrap_or_default());
        self.section("Changes in this revision", &|layout| layout.changes(changes));
        self.section("Advice", &|layout| card.lints.iter().for_each(|note| layout.text("  - ", &note.text)));
    }

    /// These come last, nearest the prompt, where they are seen however long the plan is.
    fn cautions(&mut self, card: &Card) {
        let irreversible = if self.has_tables { &card.irreversible_beyond_table } else { &card.irreversible };
        self.list("May not be undoable", LineKind::Warning, "  ! ", irreversible);
        self.section("Warnings", &|layout| {
            card.warnings.iter().for_each(|note| layout.value(LineKind::Warning, "  ! ", &note.text));
        });
        self.list("It cannot be approved as it is", LineKind::Warning, "  ! ", &card.obstacles);
        self.heading(&format!("Revision {}", card.revision));
    }

    fn changes(&mut self, changes: &[Change]) {
        for Change { subject, before, after, widened, .. } in changes {
            if *widened {
                self.value(LineKind::Warning, "  ", &format!("{subject}  (WIDENED)"));
            } else {
                self.text("  ", subject);
            }
            self.text("    - ", before);
            self.text("    + ", after);
        }
    }

    fn waiting(&mut self, view: &View, Waiting { kind, subject, values, reason, table, question: _ }: &Waiting) {
        self.heading("The run needs you");
        self.text("  ", subject);
        if self.has_tables && table.as_ref().is_some_and(|table| !table.rows.is_empty()) {
            self.push(LineKind::ValuesTable, "", "Values to confirm");
        } else {
            values.iter().for_each(|value| self.value(LineKind::Value, "    | ", value));
        }
        if self.has_tables {
            self.push(LineKind::Preview, "", "If you allow it, this is the diff");
        }
        match view.card.as_ref().filter(|_| *kind == WaitingKind::Amendment) {
            Some(card) => {
                self.quotation("The plan does not allow this. The agent says", reason);
                self.heading("The smallest change that would allow it");
                self.changes(&view.changes);
                self.cautions(card);
            }
            None => self.quotation("Why", reason),
        }
    }

    fn report(&mut self, Report { done, not_done, changes, failures, unknown, refused, partial, .. }: &Report) {
        if *partial {
            self.heading("Only partly done: items of the ledger were skipped, failed or never found");
        }
        for (heading, margin, steps) in [("Done", "  [x] ", done), ("Not done", "  [ ] ", not_done)] {
            self.section(heading, &|layout| {
                for line in steps {
                    layout.text(margin, &line.step);
                    layout.text("      ", &line.evidence);
                    if !line.claim.is_empty() {
                        layout.text("      ", &format!("The agent says: {}", line.claim));
                    }
                }
            });
        }
        self.list("Changes made", LineKind::Text, "  - ", changes);
        self.list("Calls that failed", LineKind::Text, "  - ", failures);
        self.list("Unknown: these may or may not have happened", LineKind::Warning, "  ? ", unknown);
        if *refused > 0 {
            self.heading(&format!("Calls refused: {refused}"));
        }
    }

    fn record(&mut self, view: &View) {
        self.section("Record", &|layout| {
            layout.text("  ", view.approval.as_deref().unwrap_or_default());
            for used in &view.tokens {
                let role = match used.role {
                    ModelRole::Planner => "planner",
                    ModelRole::Executor => "executor",
                    ModelRole::Reviewer => "reviewer",
                };
                let Usage { requests, input, cached, output } = used.usage;
                let noun = if requests == 1 { "request" } else { "requests" };
                let line = format!("{role} tokens: {input} in ({cached} cached), {output} out, in {requests} {noun}");
                layout.text("  ", &line);
            }
        });
    }

    /// The heading is left out if `body` adds nothing.
    fn section(&mut self, heading: &str, body: &dyn Fn(&mut Self)) {
        self.heading(heading);
        let count = self.lines.len();
        body(self);
        if self.lines.len() == count {
            self.lines.pop();
        }
    }

    fn list(&mut self, heading: &str, kind: LineKind, margin: &str, values: &[String]) {
        self.section(heading, &|layout| values.iter().for_each(|value| layout.value(kind, margin, value)));
    }

    fn quotation(&mut self, heading: &str, text: &str) {
        self.section(heading, &|layout| layout.text("  | ", text));
    }

    fn heading(&mut self, text: &str) {
        self.push(LineKind::Heading, "", text);
    }

    fn text(&mut self, margin: &str, value: &str) {
        self.value(LineKind::Text, margin, value);
    }

    /// An empty value adds nothing.
    fn value(&mut self, kind: LineKind, margin: &str, value: &str) {
        let mut lines = value.lines();
        lines.next().into_iter().for_each(|first| self.push(kind, margin, first));
        let bar = if margin.ends_with("| ") { margin.to_owned() } else { " ".repeat(margin.len()) + "| " };
        lines.for_each(|line| self.push(kind, &bar, line));
    }

    fn push(&mut self, kind: LineKind, margin: &str, text: &str) {
        self.lines.push(Line { kind, margin: margin.to_owned(), text: text.to_owned() });
    }
}

fn is_diff(text: &str) -> bool {
    text.starts_with("@@") && text.lines().all(|line| line.is_empty() || line.starts_with(['@', '+', '-', ' ', '\\']))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::Plan;
    use crate::review::Phrasebook;
    use crate::{Catalogue, Time};

    fn view_of(plan: &str) -> View {
        let tools = Catalogue::from_json(r#"[{"name": "pay", "effect": "destructive"}]"#).unwrap();
        let card = Card::of(&Plan::from_json(plan).unwrap(), &tools, &Phrasebook::default(), Time(0));
        View { card: Some(card), ..View::default() }
    }

    #[test]
    fn no_value_passes_for_a_heading_or_a_grant() {
        let forged = r#""a\nWarnings\nmay: anything""#;
        let mut view = view_of(&format!(
            r#"{{"title": {forged}, "goal": {forged}, "context": {forged}, "risks": [{forged}],
                "steps": [{{"id": "1", "action": {forged}, "details": {forged}, "done_when": {forged}}}]}}"#
        ));
        view.critique = Some("a\nWarnings".to_owned());
        let text = Layout::plain_text(&view);
        assert_eq!(text.matches("| Warnings\n").count(), 6, "{text}");
        assert!(text.lines().all(|line| !line.trim_start().starts_with(['W', 'm'])), "{text}");
    }

    #[test]
    fn a_row_is_in_the_table_or_in_words() {
        let view = view_of(
            r#"{"title": "Pay", "steps": [{"id": "1", "action": "Pay", "allow": [
                {"tool": "pay", "max_calls": 1, "context": {"record": {"named": "Rent"}, "control": {"equals": "Send"}}}]}]}"#,
        );
        let lines = Layout::of_view(&view, ViewPart::Proposal);
        assert!(lines.iter().any(|line| line.kind == LineKind::ChangesTable), "{lines:?}");
        let text = Layout::plain_text(&view);
        assert!(text.contains("may: ") && text.contains("Rent") && !text.contains("Changes"), "{text}");
    }

    #[test]
    fn a_question_is_shown_once_with_its_options() {
        let question = Question { text: "Who?".into(), options: vec!["Ada".into()], recommended: Some("Ada".into()) };
        let mut view = view_of(r#"{"title": "Pay", "steps": [{"id": "1", "action": "Pay"}]}"#);
        view.card.as_mut().unwrap().questions = vec![question.clone()];
        view.questions = vec![question];
        let expected = "Open questions\n  ? Who?\n      - Ada\n      recommended: Ada\n";
        assert!(Layout::plain_text(&view).contains(&format!("{expected}\n")));
        assert_eq!(Layout::plain_text(&View { card: None, ..view }), expected);
    }
}
