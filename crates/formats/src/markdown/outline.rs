//! A Markdown file as lines that know what they belong to.

use std::ops::Range;

use super::closing_list;
use super::front_matter::{Entry, Yaml};
use super::label::{Unit, label, names_a_group};
use super::line::classify;
pub(crate) use super::line::{Kind, Line, Tick, fence_of};
use super::vocabulary::Role;
use crate::ImportError;

const MAX_LINES: usize = 50_000;

pub(crate) struct Outline<'a> {
    pub(crate) front_matter: Vec<Entry>,
    pub(super) yaml: Option<Yaml<'a>>,
    pub(crate) lines: Vec<Line<'a>>,
    pub(crate) title: Option<usize>,
}

/// The number that an editor shows for the line at this index.
pub(crate) fn line_number(at: usize) -> u32 {
    u32::try_from(at + 1).unwrap_or(u32::MAX)
}

impl<'a> Outline<'a> {
    pub(crate) fn of(text: &'a str) -> Result<Self, ImportError> {
        if text.lines().nth(MAX_LINES).is_some() {
            return Err(ImportError::new("a Markdown file has at most 50,000 lines; split it"));
        }
        let mut outline = Self::of_start(text);
        if let Some(yaml) = &outline.yaml {
            outline.front_matter = yaml.read()?;
        }
        Ok(outline)
    }

    /// Enough of the text to tell its format by. Front matter is found, but not read.
    pub(crate) fn of_start(text: &'a str) -> Self {
        let raw: Vec<&str> = text.lines().take(MAX_LINES).collect();
        let yaml = Yaml::find(&raw);
        let lines = classify(&raw, yaml.as_ref().map_or(0, Yaml::end));
        let mut outline = Self { front_matter: Vec::new(), yaml, lines, title: None };
        outline.nest();
        outline.find_title();
        outline.lift_closing_list();
        outline
    }

    pub(crate) fn within(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &Line<'a>)> {
        range.clone().zip(self.lines.get(range).unwrap_or_default())
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (usize, &Line<'a>)> {
        self.lines.iter().enumerate()
    }

    /// The lines that belong to a heading or an item.
    pub(crate) fn body(&self, at: usize) -> Range<usize> {
        at + 1..self.lines.get(at).map_or(at + 1, |line| line.end)
    }

    /// The headings that a line is under, nearest first.
    pub(crate) fn headings_over(&self, at: usize) -> impl Iterator<Item = (usize, &Line<'a>)> {
        let over = |at: usize| self.lines.get(at)?.section.and_then(|at| Some((at, self.lines.get(at)?)));
        std::iter::successors(over(at), move |&(at, _)| over(at))
    }

    pub(crate) fn has_front_matter(&self) -> bool {
        self.yaml.is_some()
    }

    pub(crate) fn entry(&self, key: &str) -> Option<&Entry> {
        self.front_matter.iter().find(|entry| entry.is(key))
    }

    /// These lines as text, moved to the left margin.
    pub(crate) fn text_of(&self, lines: impl IntoIterator<Item = usize>) -> String {
        let lines: Vec<_> = lines.into_iter().filter_map(|at| self.lines.get(at)).collect();
        let first = lines.iter().position(|line| line.kind != Kind::Blank).unwrap_or(lines.len());
        let last = lines.iter().rposition(|line| line.kind != Kind::Blank).unwrap_or_default();
        let lines = lines.get(first..=last).unwrap_or_default();
        let spaces = |raw: &str| raw.len() - raw.trim_start_matches([' ', '\t']).len();
        let margin = lines.iter().filter(|line| !line.raw.trim().is_empty()).map(|line| spaces(line.raw)).min();
        let moved = lines.iter().map(|line| line.raw.get(margin.unwrap_or_default()..).unwrap_or_default().trim_end());
        moved.collect::<Vec<_>>().join("\n")
    }

    fn nest(&mut self) {
        let mut headings: Vec<(usize, u8)> = Vec::new();
        let mut items: Vec<(usize, usize)> = Vec::new();
        let mut ends = Vec::new();
        let mut previous = Kind::Blank;
        for (at, line) in self.lines.iter_mut().enumerate() {
            let is_inside = match line.kind {
                Kind::Blank => true,
                Kind::Code => previous == Kind::Code,
                Kind::Text => matches!(previous, Kind::Text | Kind::Bullet | Kind::Numbered),
                _ => false,
            };
            let leaves = |indent: usize| {
                line.is_heading() || (!is_inside && line.indent < indent + if line.is_item() { 2 } else { 1 })
            };
            while let Some((item, _)) = items.pop_if(|(_, indent)| leaves(*indent)) {
                ends.push((item, at));
            }
            if let Kind::Heading(level) = line.kind {
                while let Some((heading, _)) = headings.pop_if(|(_, open)| *open >= level) {
                    ends.push((heading, at));
                }
            }
            line.section = headings.last().map(|(at, _)| *at);
            line.item = items.last().map(|(at, _)| *at);
            line.end = at + 1;
            match line.kind {
                Kind::Heading(level) => headings.push((at, level)),
                Kind::Bullet | Kind::Numbered => items.push((at, line.indent)),
                _ => {}
            }
            previous = line.kind;
        }
        let still_open = headings.iter().map(|(at, _)| *at).chain(items.iter().map(|(at, _)| *at));
        ends.extend(still_open.map(|at| (at, self.lines.len())));
        for (at, end) in ends {
            if let Some(line) = self.lines.get_mut(at) {
                line.end = end;
            }
        }
    }

    fn lift_closing_list(&mut self) {
        if let Some((at, kind)) = closing_list::find(self)
            && let Some(heading) = self.lines.get_mut(at)
        {
            (heading.kind, heading.role) = (kind, Role::Steps);
            self.nest();
        }
    }

    /// The first heading is the title if it is at the top level, or above all the others.
    fn find_title(&mut self) {
        let count = self.lines.len();
        let has_others = self.lines.iter().filter(|line| line.is_marked_heading()).nth(1).is_some();
        let Some((at, first)) = self.lines.iter_mut().enumerate().find(|(_, line)| line.is_marked_heading()) else {
            return;
        };
        let is_over_all =
            first.end == count && (first.role == Role::Unknown || (has_others && first.role == Role::Work));
        let is_section = first.end < count
            && (first.role == Role::Goal
                || (matches!(first.unit, Some(Unit::Step | Unit::Phase)) || names_a_group(first.text))
                    && label(first.text).is_some_and(|label| matches!(label.id, "1" | "A")));
        if (first.kind == Kind::Heading(1) && !is_section) || is_over_all {
            first.role = Role::Unknown;
            self.title = Some(at);
        }
    }
}
