//! pi-planner's fixed layout, whose steps each name a tool.

use countersign_core::plan::Step;

use super::outline::{Kind, Outline};
use crate::draft::append;

/// The lines that open the steps, if this is a pi-planner file.
pub(super) fn step_lines(outline: &Outline) -> Option<Vec<usize>> {
    outline.entry("id").filter(|id| id.text().starts_with("PLAN-")).or(outline.entry("tools_required"))?;
    let (heading, _) = outline.all().find(|(_, line)| line.is_heading() && line.text.eq_ignore_ascii_case("steps"))?;
    let steps = outline
        .within(outline.body(heading))
        .filter(|(_, line)| line.kind == Kind::Numbered && line.item.is_none() && line.section == Some(heading));
    Some(steps.map(|(at, _)| at).collect::<Vec<_>>()).filter(|steps| !steps.is_empty())
}

/// Takes the tool out of pi-planner's `description (tool: operation → target)`.
pub(super) fn take_tool(step: &mut Step) {
    let Some(inside) = step.action.strip_suffix(')') else { return };
    let mut depth = 0_usize;
    let opening = inside.rfind(|c| {
        let is_opening = c == '(' && depth == 0;
        depth = (depth + usize::from(c == ')')).saturating_sub(usize::from(c == '('));
        is_opening
    });
    let Some((action, call)) = opening.and_then(|at| Some((inside.get(..at)?.trim_end(), inside.get(at + 1..)?)))
    else {
        return;
    };
    if let Some((tool, operation)) =
        call.split_once(':').filter(|(tool, _)| !tool.is_empty() && !tool.contains(' ') && !action.is_empty())
    {
        if tool != "none" {
            step.tools.push(tool.to_owned());
            append(&mut step.details, &format!("Operation: {}", operation.trim()));
        }
        step.action = action.to_owned();
    }
}
