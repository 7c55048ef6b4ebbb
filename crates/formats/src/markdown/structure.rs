//! Which lines of a free-form plan are its steps.
//!
//! A file usually has several things that could be: headings, checkboxes, lists, a table. Each is a candidate, and the
//! one whose form says most clearly "these are the steps" wins. Sections that run parallel to it then add theirs.

use super::genre::{is_called_a_plan, is_laid_out_as_a_plan, proposes_a_change, states_an_aim};
use super::outline::Outline;
use super::survey::{Candidate, Evidence, Survey};
use super::vocabulary::Role;
use super::{repeats, sketches, themes};

/// The lines that open the steps, in order.
pub(super) fn step_lines(outline: &Outline) -> Option<Vec<usize>> {
    let survey = Survey::of(outline);
    let mut found = credible(&survey);
    sketches::remove(&survey, &mut found);
    for candidate in &mut found {
        candidate.evidence = weighed(&survey, candidate);
    }
    let steps = survey.outermost(strongest(outline, &found)?);
    // Now that the file is known to be a plan, the weak forms count too.
    let mut all = survey.candidates();
    sketches::remove(&survey, &mut all);
    let steps = themes::completed(&survey, &all, steps);
    Some(repeats::removed(outline, steps))
}

/// A weak form counts only in a file that shows in some other way that it is a plan.
fn credible(survey: &Survey) -> Vec<Candidate> {
    let outline = survey.outline;
    let is_called = is_called_a_plan(outline);
    let is_plan = is_called || is_laid_out_as_a_plan(outline);
    let is_change = is_called || (is_plan && proposes_a_change(outline));
    let has_aim = is_plan && states_an_aim(outline);
    let mut found = survey.candidates();
    found.retain(|candidate| match candidate.evidence {
        _ if candidate.lines.is_empty() => false,
        Evidence::AnyCheckboxes | Evidence::LooseBullets => is_called,
        Evidence::Sections => is_change,
        Evidence::LooseNumbers => is_change || survey.is_only_a_list(&candidate.lines),
        Evidence::Paragraphs => is_change || has_aim,
        Evidence::NumberedHeadings => is_plan,
        evidence => is_plan || evidence >= Evidence::LooseCheckboxes,
    });
    found
}

/// Headings count for less if they report on the steps or only group them.
fn weighed(survey: &Survey, candidate: &Candidate) -> Evidence {
    let all = |holds: &dyn Fn(usize) -> bool| candidate.lines.iter().all(|&at| holds(at));
    let is_report = |at: usize| {
        survey.outline.lines.get(at).is_some_and(|line| line.is_heading())
            && survey.is_under(at, |over| over.role == Role::Progress)
    };
    if all(&is_report) {
        candidate.evidence.min(Evidence::WorkHeadings)
    } else if all(&|at| themes::is_named_a_group(survey.outline, at)) {
        candidate.evidence.min(Evidence::Files)
    } else {
        candidate.evidence
    }
}

/// The lines of the candidates with the best evidence.
pub(super) fn strongest(outline: &Outline, found: &[Candidate]) -> Option<Vec<usize>> {
    // One line alone is seldom the list of steps, if there is any other.
    let rank = |it: &Candidate| if it.lines.len() > 1 { it.evidence } else { it.evidence.min(Evidence::WorkBullets) };
    let best = found.iter().map(rank).max()?;
    let mut found: Vec<_> = found.iter().filter(|candidate| rank(candidate) == best).collect();
    // "Steps" and "Order of work" are the same list twice.
    if matches!(best, Evidence::StepBullets | Evidence::StepNumbers | Evidence::LooseNumbers) {
        let heading = |it: &Candidate| outline.headings_over(*it.lines.first()?).next().map(|(_, line)| line.text);
        let longest = heading(found.iter().rev().max_by_key(|candidate| candidate.lines.len())?);
        found.retain(|candidate| heading(candidate) == longest);
    }
    Some(found.into_iter().flat_map(|candidate| candidate.lines.iter().copied()).collect())
}
