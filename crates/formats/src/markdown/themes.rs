//! Sections that run parallel to the ones with the steps, but write their work in another form.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use countersign_core::plan::Plan;

use super::label::{Unit, label, names_a_group};
use super::outline::{Kind, Line, Outline};
use super::structure::strongest;
use super::survey::{Candidate, Evidence, Survey, describes, is_labelled, numbered_headings};
use super::topic::{has_any, is_in, topic};
use super::vocabulary::{Role, says_nothing, words};

const WORK: &str = "changes steps tasks work fixes todos";
/// "Key changes" and "Detailed changes" are the same work twice.
const DEGREES: &str = "key main major high level detailed concrete proposed planned next overall all summary quick";

/// Whether this is a heading such as "Theme 2: Access".
pub(super) fn is_named_a_group(outline: &Outline, at: usize) -> bool {
    outline.lines.get(at).is_some_and(|line| line.is_heading() && names_a_group(line.text))
}

/// The steps, with the work of each parallel section that holds none of them.
pub(super) fn completed(survey: &Survey, found: &[Candidate], steps: Vec<usize>) -> Vec<usize> {
    if steps.len() > Plan::MAX_STEPS {
        return steps;
    }
    let outline = survey.outline;
    let mut holders = HashMap::new();
    for &step in &steps {
        for (over, _) in outline.headings_over(step).filter(|(over, _)| Some(*over) != outline.title) {
            holders.entry(over).or_insert(step);
        }
    }
    let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (at, line) in outline.all().filter(|(at, line)| line.is_heading() && Some(*at) != outline.title) {
        families.entry(line.section).or_default().push((at, line));
    }
    let mut offers = BTreeSet::new();
    for (index, candidate) in found.iter().enumerate() {
        offers.extend(candidate.lines.iter().map(|&at| (at, index)));
    }
    let themes = Themes { survey, found, offers, holders, steps: steps.iter().copied().collect() };
    let added: Vec<_> = families.values().flat_map(|family| themes.missing_from(family)).collect();
    survey.outermost(steps.into_iter().chain(added))
}

type Heading<'a> = (usize, &'a Line<'a>);

struct Themes<'a> {
    survey: &'a Survey<'a>,
    found: &'a [Candidate],
    /// Each line of each candidate, with the candidate's index.
    offers: BTreeSet<(usize, usize)>,
    /// Each heading over a step, with its first step.
    holders: HashMap<usize, usize>,
    steps: BTreeSet<usize>,
}

impl Themes<'_> {
    /// The steps that are missing from the headings under one parent.
    fn missing_from(&self, family: &[Heading]) -> Vec<usize> {
        let Some(&model) = family.iter().find(|(at, _)| self.holders.contains_key(at)) else { return Vec::new() };
        let pieces = self.pieces_of_work(model, family);
        let holding = pieces.iter().filter(|at| self.holders.contains_key(at)).count();
        // A list in a few of the pieces is a detail of those.
        if 2 * holding <= pieces.len() && !pieces.is_empty() && !self.first_step(model.0).is_some_and(is_labelled) {
            return pieces.into_iter().collect();
        }
        let mut missing = Vec::new();
        for &(at, line) in family {
            if line.kind != model.1.kind || self.holders.contains_key(&at) || self.steps.contains(&at) {
                continue;
            }
            if pieces.contains(&at) || are_one_series(model.1, line) {
                missing.extend(self.list_in(at, |_| true).unwrap_or(vec![at]));
            } else if self.survey.is_aside(at) || describes(line) {
                continue;
            } else if lists_work(line) && words(line.text) == words(model.1.text) {
                missing.extend(self.list_in(at, |_| true).unwrap_or_default());
            } else if are_halves(model.1, line) && !self.is_empty(at) {
                missing.extend(self.list_in(at, |_| true).unwrap_or(vec![at]));
            } else if is_topic(model.1) && is_topic(line) {
                missing.extend(self.list_like(model.0, at).unwrap_or_default());
            }
        }
        missing
    }

    /// The subheadings of a section of work, if each is a piece of it.
    fn pieces_of_work(&self, (at, model): Heading, family: &[Heading]) -> BTreeSet<usize> {
        let outline = self.survey.outline;
        let in_work = outline.headings_over(at).next().is_some_and(|(_, over)| lists_work(over) || is_labelled(over));
        let has_caption =
            self.first_section(at).is_some_and(|over| !over.is_marked_heading() && over.role == Role::Steps);
        let pieces = match model.unit {
            _ if !in_work || model.role == Role::Steps || !model.is_marked_heading() => Vec::new(),
            Some(Unit::Number) if !is_named_a_group(outline, at) => numbered_headings(family),
            None if has_caption => {
                family.iter().filter(|(_, line)| line.kind == model.kind && !describes(line)).map(|it| it.0).collect()
            }
            _ => Vec::new(),
        };
        pieces.into_iter().filter(|&at| !self.survey.is_aside(at)).collect()
    }

    /// Whether a section has no text, or only says "None".
    fn is_empty(&self, section: usize) -> bool {
        let outline = self.survey.outline;
        outline.within(outline.body(section)).all(|(_, line)| says_nothing(line.text))
    }

    fn first_step(&self, holder: usize) -> Option<&Line<'_>> {
        self.survey.outline.lines.get(*self.holders.get(&holder)?)
    }

    fn first_section(&self, holder: usize) -> Option<&Line<'_>> {
        self.survey.outline.lines.get(self.first_step(holder)?.section?)
    }

    /// The list in a section that is laid out as the model is, with a heading such as "Changes" over its work.
    fn list_like(&self, model: usize, section: usize) -> Option<Vec<usize>> {
        let outline = self.survey.outline;
        let in_steps = self.survey.is_under(model, |over| over.role == Role::Steps);
        let (_, name) = outline
            .headings_over(*self.holders.get(&model)?)
            .find(|(_, over)| lists_work(over))
            .filter(|(at, _)| in_steps || *at > model)?;
        self.list_in(section, |line| {
            let over = line.section.filter(|&over| over != section).and_then(|over| outline.lines.get(over));
            match over {
                Some(over) => {
                    lists_work(over)
                        && (words(over.text) == words(name.text)
                            || over.role == Role::Steps
                            || has_any(over.text, WORK))
                }
                None => in_steps && (line.kind == Kind::Numbered || line.unit == Some(Unit::Number)),
            }
        })
    }

    /// What would be the steps if this section were the whole file.
    fn list_in(&self, section: usize, holds: impl Fn(&Line) -> bool) -> Option<Vec<usize>> {
        use Evidence::*;
        let outline = self.survey.outline;
        let body = outline.body(section);
        let mut inside = BTreeMap::new();
        for &(at, index) in self.offers.range((body.start, 0)..(body.end, 0)) {
            let evidence = self.found.get(index)?.evidence;
            let is_list = !matches!(evidence, AnyCheckboxes | Sections | Paragraphs | Files);
            if is_list && outline.lines.get(at).is_some_and(&holds) {
                inside.entry(index).or_insert(Candidate { evidence, lines: Vec::new() }).lines.push(at);
            }
        }
        strongest(outline, &inside.into_values().collect::<Vec<_>>())
    }
}

/// Whether a heading names a subject, as "Access" and "Login fixes" do.
fn is_topic(heading: &Line) -> bool {
    heading.role == Role::Unknown || (heading.role == Role::Work && words(heading.text).contains(' '))
}

fn lists_work(heading: &Line) -> bool {
    matches!(heading.role, Role::Steps | Role::Work)
}

/// The word before the number in a heading such as "Theme 2", if it is no known kind of label.
fn series(heading: &Line) -> Option<String> {
    let label = label(heading.text).filter(|label| heading.is_heading() && label.unit == Unit::Number)?;
    let said = words(heading.text);
    let (word, _) = said.split_once(' ')?;
    (words(label.rest) == said).then(|| word.to_owned())
}

fn are_one_series(one: &Line, other: &Line) -> bool {
    let are_phases = one.unit == Some(Unit::Phase) && other.unit == Some(Unit::Phase);
    are_phases || series(one).is_some_and(|word| Some(word) == series(other))
}

/// "Backend changes" and "Frontend changes" are halves of one list.
fn are_halves(one: &Line, other: &Line) -> bool {
    let is_part = |line: &Line| {
        lists_work(line) && has_any(line.text, WORK) && !has_any(line.text, DEGREES) && !topic(line.text).is_empty()
    };
    let shares_its_word = || words(one.text).split(' ').any(|word| is_in(WORK, word) && has_any(other.text, word));
    is_part(one) && is_part(other) && shares_its_word()
}
