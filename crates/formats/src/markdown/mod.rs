//! Other tools' Markdown plans, read leniently.

mod closing_list;
pub(crate) mod front_matter;
mod genre;
pub(crate) mod label;
mod left_out;
mod line;
pub(crate) mod outline;
mod pi_planner;
mod planroom;
mod repeats;
mod sketches;
pub(crate) mod step;
mod structure;
mod survey;
mod themes;
mod topic;
pub(crate) mod vocabulary;

use std::ops::Range;

use countersign_core::plan::Question;

use self::label::unemphasised;
use self::outline::{Kind, Outline, Tick, line_number};
use self::planroom::Planroom;
use self::step::{field, unwrapped};
use self::vocabulary::{Role, says_nothing};
use crate::ImportError;
use crate::draft::{PlanDraft, append, within_step_limit};

/// Whether it has front matter or Planroom's sections, which a model's reasoning does not.
pub(crate) fn has_a_tools_layout(text: &str) -> bool {
    let outline = Outline::of_start(text);
    outline.has_front_matter() || Planroom::of(&outline).is_some()
}

pub(crate) fn read(outline: &Outline) -> Result<PlanDraft, ImportError> {
    let mut reader = Reader {
        outline,
        draft: PlanDraft::default(),
        used: vec![false; outline.lines.len()],
        used_entries: Vec::new(),
    };
    reader.steps()?;
    reader.title();
    reader.lists();
    reader.goal();
    reader.status();
    reader.note_left_out();
    reader.context();
    Ok(reader.draft)
}

/// The entries of a section: its top-level items, or else its paragraphs. Each comes with the lines that it takes.
pub(crate) fn entries(outline: &Outline, heading: usize) -> Vec<(String, Range<usize>)> {
    let own = || outline.within(outline.body(heading)).take_while(|(_, line)| !line.is_heading());
    let has_items = own().any(|(_, line)| line.is_item());
    let mut found: Vec<(String, Range<usize>)> = Vec::new();
    for (at, line) in own().filter(|(_, line)| line.item.is_none()) {
        let is_new = found.last().is_none_or(|(_, lines)| at >= lines.end);
        if is_new && if has_items { line.is_item() } else { line.kind == Kind::Text } {
            let (text, wrapped) = unwrapped(outline, at);
            let end = line.end.max(wrapped);
            found.push((format!("{text}\n{}", outline.text_of(wrapped..end)).trim().to_owned(), at..end));
        }
    }
    found
}

/// Whether an entry under "Open questions" is still open.
pub(crate) fn is_open_question(outline: &Outline, text: &str, at: usize) -> bool {
    let is_ticked = outline.lines.get(at).is_some_and(|line| matches!(line.tick, Some(Tick::Done | Tick::Skipped)));
    !is_ticked && !text.starts_with("~~") && !says_nothing(text)
}

struct Reader<'a> {
    outline: &'a Outline<'a>,
    draft: PlanDraft,
    /// The lines that went into a field. The others become the context.
    used: Vec<bool>,
    /// Likewise for the front matter, by line.
    used_entries: Vec<u32>,
}

impl Reader<'_> {
    fn take(&mut self, lines: Range<usize>) {
        self.used.get_mut(lines).unwrap_or_default().fill(true);
    }

    fn is_free(&self, at: usize) -> bool {
        self.used.get(at) == Some(&false)
    }

    fn take_entry(&mut self, keys: &[&str]) -> Option<String> {
        let entry = keys.iter().filter_map(|key| self.outline.entry(key)).find(|entry| !entry.text().is_empty())?;
        self.used_entries.push(entry.line);
        Some(entry.text())
    }

    fn sections(&self, role: Role) -> Vec<usize> {
        let is_one = |at: usize, line: &outline::Line| {
            line.role == role && self.is_free(at) && self.outline.headings_over(at).all(|(_, over)| over.role != role)
        };
        self.outline.all().filter(|(at, line)| is_one(*at, line)).map(|(at, _)| at).collect()
    }

    fn steps(&mut self) -> Result<(), ImportError> {
        let outline = self.outline;
        if let Some((entry, todos)) =
            outline.entry("todos").map(|entry| (entry, entry.items())).filter(|(_, todos)| !todos.is_empty())
        {
            within_step_limit(todos.len())?;
            self.used_entries.push(entry.line);
            self.draft.steps = todos.iter().map(step::read_todo).collect();
            self.draft.notes.push("The steps are the todos in the front matter.".to_owned());
            return Ok(());
        }
        if let Some(genre) = genre::other_than_a_plan(outline) {
            return Err(ImportError::not_a_plan(&format!("it reads as {genre}")));
        }
        let planroom = Planroom::of(outline);
        let pi_steps = pi_planner::step_lines(outline);
        let openings = planroom
            .as_ref()
            .map(|planroom| planroom.steps.clone())
            .or(pi_steps.clone())
            .or_else(|| structure::step_lines(outline));
        let openings = openings.ok_or_else(|| ImportError::not_a_plan("no steps were found in it"))?;
        within_step_limit(openings.len())?;
        for (position, &at) in openings.iter().enumerate() {
            let end = self.step_end(at, openings.get(position + 1).copied());
            self.draft.steps.push(step::read(outline, at..end));
            self.take(at..end);
        }
        self.note_form(&openings);
        if pi_steps.is_some() {
            self.draft.steps.iter_mut().for_each(|draft| pi_planner::take_tool(&mut draft.step));
        }
        planroom.into_iter().for_each(|planroom| planroom.add_checks(&mut self.draft));
        Ok(())
    }

    /// What stands between two steps of one list belongs to the first, however it is indented.
    fn step_end(&self, at: usize, next: Option<usize>) -> usize {
        let own = self.outline.body(at).end.max(unwrapped(self.outline, at).1);
        let is_unbroken = |next: &usize| !self.outline.within(own..*next).any(|(_, line)| line.is_heading());
        next.filter(is_unbroken).unwrap_or(own)
    }

    fn note_form(&mut self, openings: &[usize]) {
        let Some((at, first)) = openings.first().and_then(|&at| Some((at, self.outline.lines.get(at)?))) else {
            return;
        };
        let form = match first.kind {
            Kind::Heading(_) => "headings",
            _ if first.tick.is_some() => "checkboxes",
            Kind::Numbered => "numbered items",
            Kind::Bullet => "bullets",
            Kind::Row => "table rows",
            _ => "paragraphs",
        };
        self.draft.notes.push(format!("The steps were read from the {form} that start at line {}.", line_number(at)));
    }

    fn note_left_out(&mut self) {
        let steps: Vec<_> = self.draft.steps.iter().map(|step| step.line).collect();
        self.draft.notes.extend(left_out::note(self.outline, &steps, &self.used));
    }

    fn title(&mut self) {
        let heading = self.outline.title.and_then(|at| Some((at, unemphasised(self.outline.lines.get(at)?.text))));
        let named = self.take_entry(&["title", "name"]);
        if let Some((at, text)) = heading.filter(|(_, text)| named.as_ref().is_none_or(|named| named == text)) {
            self.take(at..at + 1);
            self.draft.plan.title = text;
            self.draft.places.insert("title".to_owned(), line_number(at));
        }
        if let Some(named) = named {
            self.draft.plan.title = named;
        }
    }

    fn goal(&mut self) {
        let outline = self.outline;
        let mut goal = self.take_entry(&["overview", "goal"]).unwrap_or_default();
        let mut sections = self.sections(Role::Goal);
        sections.retain(|&at| {
            goal.is_empty()
                && outline
                    .headings_over(at)
                    .all(|(over, line)| Some(over) == outline.title || line.role == Role::Overview)
        });
        if goal.is_empty() && sections.is_empty() {
            let mut preamble = outline
                .all()
                .filter(|(at, line)| line.kind == Kind::Text && line.section == outline.title && self.is_free(*at));
            match preamble
                .find(|(_, line)| field(line.text).is_some_and(|(name, _)| vocabulary::role(&name) == Role::Goal))
            {
                Some((at, _)) => {
                    let (text, end) = unwrapped(outline, at);
                    field(&text).unwrap_or_default().1.clone_into(&mut goal);
                    self.take(at..end);
                }
                None => {
                    let is_summary = |at: &usize| {
                        outline.lines.get(*at).is_some_and(|line| {
                            line.section == outline.title && !vocabulary::words(line.text).starts_with("context")
                        })
                    };
                    sections.extend(self.sections(Role::Overview).into_iter().find(is_summary));
                }
            }
        }
        for heading in sections {
            let own = outline
                .within(outline.body(heading))
                .take_while(|(at, line)| !line.is_marked_heading() && self.is_free(*at));
            let lines = heading + 1..heading + 1 + own.count();
            append(&mut goal, &outline.text_of(lines.clone()));
            self.take(lines);
        }
        self.draft.plan.goal = goal;
    }

    fn lists(&mut self) {
        for role in [Role::OutOfScope, Role::Risks, Role::Questions] {
            for heading in self.sections(role) {
                for (text, lines) in entries(self.outline, heading) {
                    if text.is_empty() || !self.is_free(lines.start) {
                        continue;
                    }
                    let plan = &mut self.draft.plan;
                    match role {
                        Role::OutOfScope => plan.out_of_scope.push(text),
                        Role::Risks => plan.risks.push(text),
                        _ if is_open_question(self.outline, &text, lines.start) => {
                            self.draft
                                .places
                                .insert(format!("questions[{}]", plan.questions.len()), line_number(lines.start));
                            plan.questions.push(Question { text, ..Question::default() });
                        }
                        _ => continue,
                    }
                    self.take(lines);
                }
            }
        }
    }

    fn status(&mut self) {
        let in_front = self.outline.entry("status").map(|entry| (entry.line, entry.text()));
        let preamble = self
            .outline
            .all()
            .filter(|(at, line)| line.section == self.outline.title && line.kind != Kind::Code && self.is_free(*at));
        let mut in_text = preamble.filter_map(|(at, line)| {
            let (_, value) = field(line.text)
                .filter(|(name, value)| matches!(name.as_str(), "status" | "statut") && !value.is_empty())?;
            Some((line_number(at), value.trim_matches('*').to_owned()))
        });
        self.draft.status = in_front.or_else(|| in_text.next());
    }

    /// The entries that went into no field, as they were written.
    fn unused_front_matter(&self) -> String {
        let Some(yaml) = &self.outline.yaml else { return String::new() };
        let mut entries = self.outline.front_matter.iter().peekable();
        let mut is_unused = false;
        let mut lines = Vec::new();
        for (number, line) in yaml.numbered_lines() {
            if let Some(entry) = entries.next_if(|entry| entry.line <= number) {
                is_unused = !self.used_entries.contains(&entry.line);
            }
            if is_unused {
                lines.push(line.trim_end());
            }
        }
        lines.join("\n")
    }

    fn context(&mut self) {
        let outline = self.outline;
        let mut context = self.unused_front_matter();
        // A known heading with nothing left under it says nothing.
        for (at, line) in
            outline.lines.iter().enumerate().rev().filter(|(_, line)| line.is_heading() && line.role != Role::Unknown)
        {
            let is_spent =
                outline.within(outline.body(at)).all(|(at, line)| line.kind == Kind::Blank || !self.is_free(at));
            if is_spent && line.text.split(' ').count() <= 3 {
                self.take(at..at + 1);
            }
        }
        let mut after_blank = false;
        let left = outline.all().filter(|(at, _)| self.is_free(*at)).filter(|(_, line)| {
            let is_blank = line.kind == Kind::Blank;
            !(std::mem::replace(&mut after_blank, is_blank) && is_blank)
        });
        append(&mut context, &outline.text_of(left.map(|(at, _)| at)));
        self.draft.plan.context = context;
    }
}
