//! A brief: the source of a plan's goal and scope.

use std::collections::BTreeSet;

use countersign_core::plan::Question;
use countersign_core::text::shorten;
use serde::Serialize;

use crate::markdown::outline::{Kind, Line, Outline, line_number};
use crate::markdown::step::field;
use crate::markdown::vocabulary::{Role, role, words};
use crate::markdown::{entries, is_open_question};
use crate::{ImportError, decode_text};

/// A brief with more gaps than this is a template that nobody has filled in.
const MAX_GAPS: usize = 100;

const NEEDED: [(&[Role], &str); 3] = [
    (&[Role::Goal, Role::Overview], "The brief states no goal. What should this achieve?"),
    (&[Role::Scope, Role::OutOfScope], "The brief states no scope. What is included, and what is left out?"),
    (&[Role::Criteria], "The brief states no success criteria. How will you know that it is done?"),
];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Brief {
    pub text: String,
    /// What the brief leaves open.
    pub gaps: Vec<Question>,
}

/// Reads a brief. Its gaps are a missing or empty goal, scope or success criteria, each open question, and each "TBD".
pub fn read_brief(bytes: &[u8]) -> Result<Brief, ImportError> {
    let text = decode_text(bytes)?;
    if text.trim().is_empty() {
        return Err(ImportError::new("the brief is empty; write its goal, scope and success criteria"));
    }
    let outline = Outline::of(&text)?;
    let missing = NEEDED.iter().filter(|(roles, _)| !states(&outline, roles));
    let mut gaps: Vec<String> = missing.map(|(_, question)| (*question).to_owned()).collect();
    let mut asked = BTreeSet::new();
    for (heading, _) in outline.all().filter(|(_, line)| line.role == Role::Questions) {
        for (question, lines) in entries(&outline, heading) {
            if is_open_question(&outline, &question, lines.start) {
                gaps.push(question);
            }
            asked.extend(lines);
        }
    }
    let undecided =
        outline.all().filter(|(at, line)| line.kind != Kind::Code && !asked.contains(at) && is_undecided(line.text));
    for (at, line) in undecided.take(MAX_GAPS + 1) {
        let under =
            outline.headings_over(at).next().map(|(_, heading)| format!(", under \"{}\",", shorten(heading.text, 60)));
        let (number, under, said) = (line_number(at), under.unwrap_or_default(), shorten(line.text, 200));
        gaps.push(format!("Line {number} of the brief{under} is undecided: \"{said}\". What should it say?"));
    }
    if gaps.len() > MAX_GAPS {
        return Err(ImportError::new(format!("the brief leaves more than {MAX_GAPS} points open; settle them first")));
    }
    let gaps = gaps.into_iter().map(|text| Question { text, ..Question::default() }).collect();
    Ok(Brief { text, gaps })
}

/// Whether a section, a `Goal: …` line or the front matter says something in one of these roles.
fn states(outline: &Outline, roles: &[Role]) -> bool {
    let is_named = |name: &str, value: &str| !value.is_empty() && roles.contains(&role(name));
    let says = |line: &Line| {
        !line.is_heading() && line.kind != Kind::Blank && !line.text.starts_with("<!--") && !words(line.text).is_empty()
    };
    let is_under = |at| outline.headings_over(at).any(|(_, heading)| roles.contains(&heading.role));
    outline.front_matter.iter().any(|entry| is_named(&entry.key, &entry.text()))
        || outline
            .all()
            .filter(|(_, line)| says(line))
            .any(|(at, line)| is_under(at) || field(line.text).is_some_and(|(name, value)| is_named(&name, value)))
}

fn is_undecided(text: &str) -> bool {
    let outside_code: String = text.split('`').step_by(2).collect();
    let said = format!(" {} ", words(&outside_code));
    let phrases = [
        " tbd ",
        " tbc ",
        " to be decided ",
        " to be determined ",
        " to be defined ",
        " needs clarification ",
        " à définir ",
    ];
    let is_todo = outside_code.contains("TODO:")
        || said == " todo "
        || outside_code.trim_end_matches([']', ')', '.']).ends_with("TODO");
    is_todo || outside_code.contains("???") || phrases.iter().any(|phrase| said.contains(phrase))
}
