//! Everything in a free-form plan that could be its list of steps.

use std::collections::{BTreeSet, HashSet};

use super::label::{Unit, label};
use super::outline::{Kind, Line, Outline};
use super::vocabulary::Role;

/// From the weakest evidence to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    AnyCheckboxes,
    Sections,
    Paragraphs,
    LooseBullets,
    Files,
    LooseNumbers,
    WorkBullets,
    WorkHeadings,
    WorkNumbers,
    // From here on, the form alone shows that the file is a plan.
    LooseCheckboxes,
    NumberedHeadings,
    StepBullets,
    ProgressCheckboxes,
    StepHeadings,
    NumberedWorkHeadings,
    StepNumbers,
    NumberedStepHeadings,
    Phases,
    StepCheckboxes,
    LabelledSteps,
    Tickets,
}

#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) evidence: Evidence,
    pub(super) lines: Vec<usize>,
}

pub(super) struct Survey<'a> {
    pub(super) outline: &'a Outline<'a>,
    /// For each line, whether it is in a section that holds no steps.
    aside: Vec<bool>,
}

impl<'a> Survey<'a> {
    pub(super) fn of(outline: &'a Outline<'a>) -> Self {
        let mut aside = Vec::with_capacity(outline.lines.len());
        for (at, line) in outline.all() {
            let in_work = || outline.headings_over(at).any(|(_, over)| over.role == Role::Steps || is_labelled(over));
            let is_own = match line.role {
                Role::Criteria | Role::Risks | Role::Questions | Role::OutOfScope => true,
                Role::Testing | Role::Notes | Role::Manual => !in_work(),
                _ => false,
            };
            aside.push(is_own || line.section.is_some_and(|over| aside.get(over) == Some(&true)));
        }
        Self { outline, aside }
    }

    pub(super) fn candidates(&self) -> Vec<Candidate> {
        let mut found = self.checkboxes();
        found.extend(self.labelled_headings());
        found.extend(self.loose());
        for (at, _) in self.outline.all().filter(|&(at, line)| line.is_heading() && !self.is_aside(at)) {
            found.extend(self.in_section(at));
        }
        found
    }

    pub(super) fn is_aside(&self, at: usize) -> bool {
        self.aside.get(at) == Some(&true)
    }

    pub(super) fn is_under(&self, at: usize, holds: impl Fn(&Line) -> bool) -> bool {
        self.outline.headings_over(at).any(|(over, line)| Some(over) != self.outline.title && holds(line))
    }

    fn select(&self, holds: impl Fn(usize, &Line) -> bool) -> Vec<usize> {
        self.outermost(self.outline.all().filter(|(at, line)| holds(*at, line)).map(|(at, _)| at))
    }

    /// In order, and without the lines that belong to another of them.
    pub(super) fn outermost(&self, lines: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut end = 0;
        let mut is_outside = |at: &usize| {
            let is_outside = *at >= end;
            if is_outside {
                end = self.outline.body(*at).end;
            }
            is_outside
        };
        lines.into_iter().collect::<BTreeSet<_>>().into_iter().filter(|at| is_outside(at)).collect()
    }

    /// Adds each phase that holds none of the steps, so that its work is not lost.
    fn with_bare_phases(&self, steps: Vec<usize>) -> Vec<usize> {
        let phases = self.headings_of(Unit::Phase);
        let holds_none = |phase: &usize| {
            let next = steps.get(steps.partition_point(|step| step < phase));
            next.is_none_or(|next| *next >= self.outline.body(*phase).end)
        };
        let bare: Vec<_> = phases.iter().copied().filter(holds_none).collect();
        if bare.len() == phases.len() { steps } else { self.outermost(steps.into_iter().chain(bare)) }
    }

    /// A checklist beside the phases sums them up, but not all of them if it is the shorter list.
    fn fall_short_of_the_phases(&self, boxes: &[usize]) -> bool {
        let mut phases = self.headings_of(Unit::Phase);
        phases.retain(|&at| !self.is_under(at, describes));
        boxes.len() < phases.len() && !boxes.iter().any(|&at| self.is_under(at, is_labelled))
    }

    /// A checklist in one or two of many numbered sections is a detail of those, and the sections are the steps.
    fn are_in_few_sections(&self, boxes: &[usize]) -> bool {
        let is_numbered = |at, line: &Line| {
            line.is_marked_heading()
                && line.unit == Some(Unit::Number)
                && self.is_under(at, |over| over.role == Role::Steps)
        };
        let sections = self.select(is_numbered);
        let count_in = |section: &usize| {
            boxes.partition_point(|at| *at < self.outline.body(*section).end) - boxes.partition_point(|at| at < section)
        };
        let counts: Vec<_> = sections.iter().map(count_in).filter(|count| *count > 0).collect();
        2 * counts.iter().sum::<usize>() > boxes.len() && 2 * counts.len() <= sections.len()
    }

    fn headings_of(&self, unit: Unit) -> Vec<usize> {
        let is_one = |at, line: &Line| {
            let is_unit = |own| own == unit || (unit == Unit::Step && own == Unit::Ticket);
            line.is_heading() && Some(at) != self.outline.title && !self.is_aside(at) && line.unit.is_some_and(is_unit)
        };
        let marked = self.select(|at, line| line.is_marked_heading() && is_one(at, line));
        // Bold labels inside a real heading's step, or in an overview, are not the outline of the file.
        let is_inner = |at| self.is_under(at, |over| over.unit == Some(Unit::Number) && over.role == Role::Unknown);
        if marked.len() > 1 { marked } else { self.select(|at, line| is_one(at, line) && !is_inner(at)) }
    }

    fn labelled_headings(&self) -> [Candidate; 2] {
        [
            Candidate { evidence: Evidence::LabelledSteps, lines: self.with_bare_phases(self.headings_of(Unit::Step)) },
            Candidate { evidence: Evidence::Phases, lines: self.headings_of(Unit::Phase) },
        ]
    }

    fn checkboxes(&self) -> Vec<Candidate> {
        let is_box = |line: &Line| line.is_item() && line.tick.is_some() && !line.text.is_empty();
        let in_progress = |at| self.is_under(at, |over| over.role == Role::Progress);
        let in_steps = |at| self.is_under(at, |over| over.role == Role::Steps || is_labelled(over));
        // Numbering that carries on from earlier sections marks steps, even under a heading such as "Validation".
        let (mut restarted, mut numbered) = (HashSet::new(), HashSet::new());
        for (at, line) in self.outline.all().filter(|(_, line)| is_box(line)) {
            match label(line.text) {
                Some(label) if label.id == "1" => drop(restarted.insert(line.section)),
                Some(label) if label.unit == Unit::Ticket => drop(numbered.insert(at)),
                Some(label)
                    if label.unit == Unit::Number
                        && label.id.starts_with(|c: char| c.is_ascii_digit())
                        && !restarted.contains(&line.section) =>
                {
                    numbered.insert(at);
                }
                _ => {}
            }
        }
        let work =
            self.select(|at, line| is_box(line) && (numbered.contains(&at) || !(self.is_aside(at) || in_progress(at))));
        let line = |at: &usize| self.outline.lines.get(*at);
        let is_block = |it: &Line| {
            it.unit == Some(Unit::Step)
                && it
                    .section
                    .as_ref()
                    .and_then(line)
                    .is_some_and(|over| over.role == Role::Steps && over.kind == Kind::Heading(2))
        };
        let ticketed = work.iter().filter_map(line).filter(|line| line.unit == Some(Unit::Ticket) || is_block(line));
        let ticketed = ticketed.map(|line| line.section).collect::<HashSet<_>>();
        let tickets = work.iter().copied().filter(|at| line(at).is_some_and(|line| ticketed.contains(&line.section)));
        let is_numbered = 2 * work.iter().filter(|at| numbered.contains(at)).count() >= work.len();
        let listed: Vec<_> = work.iter().copied().filter(|&at| is_numbered || in_steps(at)).collect();
        let tests = listed
            .iter()
            .filter(|&&at| !numbered.contains(&at) && self.is_under(at, |over| over.role == Role::Testing))
            .count();
        let is_most = 2 * (listed.len() - tests) >= work.len()
            && !self.are_in_few_sections(&listed)
            && !self.fall_short_of_the_phases(&listed);
        vec![
            Candidate { evidence: Evidence::Tickets, lines: tickets.collect() },
            Candidate {
                evidence: Evidence::StepCheckboxes,
                lines: self.with_bare_phases(if is_most { listed } else { Vec::new() }),
            },
            Candidate {
                evidence: Evidence::ProgressCheckboxes,
                lines: self.select(|at, line| is_box(line) && in_progress(at)),
            },
            Candidate { evidence: Evidence::LooseCheckboxes, lines: work },
            Candidate { evidence: Evidence::AnyCheckboxes, lines: self.select(|_, line| is_box(line)) },
        ]
    }

    /// The lines straight under a heading, or under a caption in it.
    fn direct(&self, heading: usize, holds: impl Fn(&Line) -> bool) -> Vec<usize> {
        let own = self.outline.within(self.outline.body(heading)).take_while(|(_, line)| !line.is_marked_heading());
        own.filter(|(at, line)| line.item.is_none() && !self.is_aside(*at) && holds(line)).map(|(at, _)| at).collect()
    }

    fn in_section(&self, heading: usize) -> Vec<Candidate> {
        use Evidence::*;
        let Some(role) = self.outline.lines.get(heading).map(|line| line.role) else { return Vec::new() };
        let children = self.outline.within(self.outline.body(heading));
        let children: Vec<_> =
            children.filter(|(_, line)| line.is_heading() && line.section == Some(heading)).collect();
        let numbered = numbered_headings(&children);
        let [numbered_headings, numbers, headings, bullets] = match role {
            Role::Steps => [NumberedStepHeadings, StepNumbers, StepHeadings, StepBullets],
            Role::Work => [NumberedWorkHeadings, WorkNumbers, WorkHeadings, WorkBullets],
            Role::Files => [NumberedHeadings, Files, Files, Files],
            Role::Unknown => return vec![Candidate { evidence: NumberedHeadings, lines: numbered }],
            _ => return Vec::new(),
        };
        let plain =
            children.iter().filter(|(at, line)| line.is_marked_heading() && !self.is_aside(*at) && !describes(line));
        let listed = self.direct(heading, |line| line.kind == Kind::Bullet);
        let mut found = vec![
            Candidate { evidence: numbered_headings, lines: numbered },
            Candidate { evidence: numbers, lines: self.direct(heading, |line| line.kind == Kind::Numbered) },
            Candidate { evidence: headings, lines: plain.map(|(at, _)| *at).collect() },
            Candidate { evidence: bullets, lines: if listed.is_empty() { self.table_rows(heading) } else { listed } },
        ];
        if role != Role::Files {
            let mut paragraphs = self.direct(heading, |line| line.kind == Kind::Text);
            paragraphs.retain(|at| self.outline.lines.get(at - 1).is_some_and(|before| before.kind != Kind::Text));
            found.push(Candidate { evidence: Paragraphs, lines: paragraphs });
        }
        found
    }

    fn table_rows(&self, heading: usize) -> Vec<usize> {
        let is_divider = |at: usize| {
            self.outline
                .lines
                .get(at)
                .is_some_and(|line| line.kind == Kind::Row && line.text.chars().all(|c| "|-: ".contains(c)))
        };
        let mut rows = self.direct(heading, |line| line.kind == Kind::Row);
        rows.retain(|&at| !is_divider(at) && !is_divider(at + 1));
        rows
    }

    /// What is left to try in a file where no heading says where the steps are.
    fn loose(&self) -> Vec<Candidate> {
        let is_free = |at, line: &Line| line.item.is_none() && !self.is_aside(at) && !self.is_under(at, describes);
        let top: Vec<_> = self.outline.all().filter(|(_, line)| line.is_heading() && line.section.is_none()).collect();
        let is_section =
            |at, line: &Line| line.is_marked_heading() && Some(at) != self.outline.title && !describes(line);
        vec![
            Candidate { evidence: Evidence::NumberedHeadings, lines: numbered_headings(&top) },
            Candidate {
                evidence: Evidence::LooseNumbers,
                lines: self.select(|at, line| line.kind == Kind::Numbered && is_free(at, line)),
            },
            Candidate {
                evidence: Evidence::LooseBullets,
                lines: self.select(|at, line| {
                    line.kind == Kind::Bullet
                        && is_free(at, line)
                        && !self.is_under(at, |over| over.is_marked_heading())
                }),
            },
            Candidate {
                evidence: Evidence::Sections,
                lines: self.select(|at, line| is_section(at, line) && is_free(at, line)),
            },
        ]
    }

    /// Whether there is little here but this list.
    pub(super) fn is_only_a_list(&self, items: &[usize]) -> bool {
        let others = self
            .outline
            .lines
            .iter()
            .filter(|line| line.item.is_none() && !matches!(line.kind, Kind::Blank | Kind::Numbered));
        items.len() > 1 && others.count() <= 3
    }
}

pub(super) fn is_labelled(heading: &Line) -> bool {
    matches!(heading.unit, Some(Unit::Step | Unit::Phase | Unit::Ticket))
}

pub(super) fn describes(heading: &Line) -> bool {
    matches!(heading.role, Role::Goal | Role::Overview | Role::Scope | Role::Progress)
}

/// Numbered headings are steps, unless they number the document's own sections: "1. Goal", "2. Risks".
pub(super) fn numbered_headings(siblings: &[(usize, &Line)]) -> Vec<usize> {
    let numbered: Vec<_> = siblings.iter().filter(|(_, line)| line.unit == Some(Unit::Number)).collect();
    let is_about_the_plan =
        |line: &Line| describes(line) || matches!(line.role, Role::Risks | Role::OutOfScope | Role::Questions);
    let about = numbered.iter().filter(|(_, line)| is_about_the_plan(line)).count();
    let opens_with_one =
        numbered.first().is_some_and(|(_, line)| is_about_the_plan(line) && line.text.split(' ').count() <= 3);
    if about > 1 || opens_with_one { Vec::new() } else { numbered.iter().map(|(at, _)| *at).collect() }
}
