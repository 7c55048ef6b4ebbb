//! The exec-plan form, as a draft with no block ticked.

use countersign_core::Time;
use countersign_core::plan::{Plan, Question};

use super::parts::{Part, as_text, numbered, warn_of_plain_steps};
use super::{Exported, text};

pub(super) fn write(plan: &Plan, now: Time) -> Exported {
    use Part::*;
    let mut warnings = Vec::new();
    warn_of_plain_steps(plan, "", &mut warnings);
    let mut blocks = String::new();
    for (number, step) in (1..).zip(&plan.steps) {
        blocks += &format!("- [ ] Block {number}: {}\n", text::line(&step.action));
        if !step.done_when.trim().is_empty() {
            blocks += &format!("  - Done when: {}\n", text::line(&step.done_when));
        }
        if let Some(ids) = &step.after {
            let named = if ids.is_empty() { "none".to_owned() } else { numbered(plan, ids, "Block") };
            blocks += &format!("  - Depends on: {named}\n");
        }
        if !step.details.trim().is_empty() {
            let details = text::block(&step.details);
            blocks.extend(
                ["\n".to_owned()]
                    .into_iter()
                    .chain(details.lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n")),
            );
            blocks.push('\n');
        }
    }
    let notes =
        as_text(plan, &[Sites, Grants, Calls, Checks, Tools, Memory, Schedule, Risks], "An exec-plan", &mut warnings);
    let questions: Vec<_> = plan.questions.iter().map(question).collect();
    let sections = [
        text::section("## Goal", &text::block(&text::line(&plan.title))),
        text::section("## Functional objective", &text::block(&plan.goal)),
        text::section("## Scope", text::section("### Out of scope", &text::bullets(&plan.out_of_scope)).trim_start()),
        text::section("## Building blocks", &blocks),
        text::section("## Open questions", &text::bullets(&questions)),
        text::section("## Notes", &text::joined(&[&text::block(&plan.context), &notes])),
    ];
    let day: String = now.to_string().chars().take_while(|&c| c != 'T').collect();
    let text =
        format!("---\nstatus: draft\ncreated: {day}\nupdated: {day}\n---\n{}\n## Decision log\n", sections.concat());
    Exported { text, warnings }
}

fn question(question: &Question) -> String {
    let options = (!question.options.is_empty()).then(|| format!(" Options: {}.", question.options.join("; ")));
    let recommended = question.recommended.as_ref().map(|option| format!(" Recommended: {option}."));
    [question.text.clone()].into_iter().chain(options).chain(recommended).collect()
}
