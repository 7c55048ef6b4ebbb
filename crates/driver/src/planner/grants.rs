//! Turns `{"tool", "target", "limits", "times"}` into the narrowest grant that does not rest on a guess.

use countersign_core::plan::{Grant, Plan, Site};
use countersign_core::{Catalogue, Effect, Problem, Role, Tool, ToolKind, json};
use serde_json::{Map, Value, json};

use super::draft::Surroundings;
use super::{arguments, commands};

const ROLES: [&str; 10] =
    ["link", "button", "textbox", "searchbox", "combobox", "checkbox", "radio", "tab", "menuitem", "option"];

/// The argument that names an attached file.
pub(super) const FILE: &str = "file";

pub(super) fn sends_a_file(tool: &Tool) -> bool {
    tool.kind() == Some(ToolKind::Transfer) && tool.arguments().any(|(name, _)| name == FILE)
}

/// Whether a use names the tool's control, path, address or command.
pub(super) fn takes_a_target(tool: &Tool) -> bool {
    !tool.roles.is_empty() || tool.operates_controls()
}

/// Whether a tool has arguments that one target cannot limit.
pub(super) fn takes_limits(tools: &Catalogue) -> bool {
    let other = |tool: &Tool| tool.arguments().any(|(name, _)| !tool.is_free(name) && !tool.roles.contains_key(name));
    tools.iter().any(|tool| tool.effect != Effect::Read && (other(tool) || tool.roles.len() > 1))
}

/// Whether the schema has every use name a target, which keeps a small model from forgetting it.
pub(super) fn requires_targets(tools: &Catalogue) -> bool {
    !takes_limits(tools)
        && tools.iter().all(|tool| tool.effect == Effect::Read || takes_a_target(tool) || tool.can_look())
        && tools.iter().any(takes_a_target)
}

/// Adds a step's `uses` to its `allow` and `tools`, and the sites that it goes to to `sites`.
pub(super) fn expand(
    uses: &Value,
    step: &mut Map<String, Value>,
    sites: &mut Vec<Site>,
    surroundings: &Surroundings,
) -> Vec<Problem> {
    let Some(uses) = uses.as_array() else { return vec![Problem::new("", format!("expected a list, found {uses}"))] };
    let mut problems = Vec::new();
    for (at, usage) in uses.iter().enumerate() {
        let (list, entry) = match grant(usage, sites, surroundings) {
            Ok(grant @ Value::Object(_)) => ("allow", grant),
            Ok(name) => ("tools", name),
            Err(message) => {
                problems.push(Problem::new(format!("[{at}]"), message));
                continue;
            }
        };
        if let Value::Array(entries) = step.entry(list).or_insert(json!([]))
            && (list == "allow" || !entries.contains(&entry))
        {
            entries.push(entry);
        }
    }
    problems
}

/// A grant, or for a read or a look only the tool's name.
fn grant(usage: &Value, sites: &mut Vec<Site>, surroundings: &Surroundings) -> Result<Value, String> {
    let text = |key: &str| usage.get(key).and_then(Value::as_str).unwrap_or_default().trim();
    let (name, target) = (usage.as_str().unwrap_or(text("tool")), text("target"));
    let tool = surroundings.tools.get(name).ok_or_else(|| {
        let names: Vec<_> = surroundings.tools.iter().map(|tool| tool.name.as_str()).collect();
        format!("this host has no tool {name:?}; it has {}", names.join(", "))
    })?;
    check_keys(usage, tool)?;
    let mut args = arguments::written(tool, usage.get("limits"))?;
    let has_limits = !args.is_empty();
    if let Some(argument) = tool.argument_with(Role::Shell).filter(|_| !target.is_empty() && !has_limits) {
        let Some(grant) = commands::grant(usage, argument, target, surroundings.is_confined) else {
            return Ok(name.into());
        };
        let max_calls = times(usage)?.or(Some(1));
        return Ok(json::encode(&Grant { tool: name.to_owned(), max_calls, ..grant }));
    }
    let context = control(tool, target, surroundings);
    // Where looks are free, going to a page or pointing at something needs no grant. Nor does a control that is not
    // named, and a grant would not let it send.
    let is_free = tool.effect == Effect::Read
        || matches!(tool.kind, Some(ToolKind::Navigate | ToolKind::Point))
        || (tool.can_look() && context.get("control").is_none());
    let has_idle_target = !target.is_empty() && !takes_a_target(tool) && !requires_targets(surroundings.tools);
    if is_free && (has_limits || has_idle_target) {
        let idle = if has_limits { "limits" } else { "target" };
        return Err(format!("{name} needs no grant, so its calls cannot be limited; leave out \"{idle}\""));
    }
    if sends_a_file(tool) && !text(FILE).is_empty() {
        args.insert(FILE.to_owned(), json!({"equals": text(FILE)}));
    }
    arguments::add_target(tool, target, &mut args, sites, surroundings.page)?;
    if is_free {
        return Ok(name.into());
    }
    let unlimited = arguments::unlimited(tool, &args);
    if !unlimited.is_empty() {
        return Err(format!(
            "{name} needs \"limits\" for {}: a value, a list of values, a range, or \"ask\" if you cannot know yet",
            unlimited.join(", ")
        ));
    }
    let counted = tool.effect == Effect::Destructive || context.get("control").is_some();
    let max_calls = times(usage)?.or(counted.then_some(1));
    // A command that is given no paths would be free to change the whole workspace.
    let changes = (tool.is_shell() && surroundings.is_confined).then(|| commands::changes(usage));
    let reaches = commands::reaches(usage);
    Ok(json!({
        "tool": name, "args": args, "context": context, "changes": changes, "reaches": reaches, "max_calls": max_calls
    }))
}

/// A key that is passed over would leave the grant other than the model meant it.
fn check_keys(usage: &Value, tool: &Tool) -> Result<(), String> {
    let is_blank = |value: &Value| value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty);
    for (key, value) in usage.as_object().into_iter().flatten().filter(|(_, value)| !is_blank(value)) {
        let is_text = value.is_string();
        match key.as_str() {
            "tool" | "times" | "limits" => {}
            "target" if is_text => {}
            "target" => return Err(format!("expected target to be text, found {value}; give other values in limits")),
            "changes" | "reaches" if tool.is_shell() => {}
            FILE if is_text && sends_a_file(tool) => {}
            _ => return Err(format!("a use of {} has no {key:?}; its arguments go in \"limits\"", tool.name)),
        }
    }
    Ok(())
}

fn times(usage: &Value) -> Result<Option<u32>, String> {
    let Some(written) = usage.get("times").filter(|times| !times.is_null()) else { return Ok(None) };
    let digits = written.as_str().map_or_else(|| written.to_string(), str::to_owned);
    let times = digits.trim_end_matches(".0").parse().ok().filter(|times| *times > 0);
    times.map(Some).ok_or_else(|| format!("expected times to be a whole number from 1, found {written}"))
}

/// Order binds what cannot be undone. Edits hold for the whole run, so that a later step can mend an earlier one's work.
/// `written` is how many of each step's grants were written out, and so stay where they are.
pub(super) fn free_edits_from_order(plan: &mut Plan, written: &[usize], tools: &Catalogue) {
    // A ledger's rows belong to its steps.
    if plan.memory.ledger.is_some() {
        return;
    }
    for (step, written) in plan.steps.iter_mut().zip(written) {
        let expanded = step.allow.split_off((*written).min(step.allow.len()));
        let is_edit = |grant: &Grant| tools.get(&grant.tool).is_some_and(Tool::only_writes_files);
        let (edits, others): (Vec<_>, Vec<_>) = expanded.into_iter().partition(is_edit);
        plan.allow.extend(edits);
        step.allow.extend(others);
    }
}

/// A field whose name the planner has not seen is granted by site alone, which allows nothing destructive.
fn control(tool: &Tool, target: &str, surroundings: &Surroundings) -> Value {
    let lower = target.to_lowercase();
    let fills_a_field = tool.kind() == Some(ToolKind::Fill);
    if !tool.operates_controls() || target.is_empty() {
        json!({})
    } else if ROLES.contains(&lower.as_str()) {
        json!({"role": {"equals": lower}})
    } else if fills_a_field && !surroundings.seen.as_ref().is_some_and(|seen| seen.contains(&format!("\"{lower}"))) {
        json!({})
    } else {
        json!({"control": {"starts_with": target}})
    }
}
