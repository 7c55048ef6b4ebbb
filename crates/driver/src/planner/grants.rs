//! Turns `{"tool", "target", "times"}` into the narrowest grant that does not rest on a guess.

use countersign_core::plan::{Grant, Plan, Site};
use countersign_core::{Catalogue, Effect, Problem, Role, Tool, ToolKind, json};
use serde_json::{Map, Value, json};
use url::Url;

use super::commands;
use super::draft::Surroundings;

const ROLES: [&str; 10] =
    ["link", "button", "textbox", "searchbox", "combobox", "checkbox", "radio", "tab", "menuitem", "option"];

/// The argument that names an attached file.
pub(super) const FILE: &str = "file";

pub(super) fn sends_a_file(tool: &Tool) -> bool {
    tool.kind() == Some(ToolKind::Transfer) && tool.arguments().any(|(name, _)| name == FILE)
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
    let times = usage.get("times").and_then(Value::as_u64).filter(|times| *times > 0);
    if let Some(argument) = tool
        .argument_with(Role::Shell)
        .filter(|_| !target.is_empty() && usage.get("limits").is_none_or(|limits| *limits == json!({})))
    {
        let Some(grant) = commands::grant(usage, argument, target, surroundings.is_confined) else {
            return Ok(name.into());
        };
        let max_calls = Some(times.map_or(1, |times| u32::try_from(times).unwrap_or(u32::MAX)));
        return Ok(json::encode(&Grant { tool: name.to_owned(), max_calls, ..grant }));
    }
    let mut args = usage.get("limits").and_then(Value::as_object).cloned().unwrap_or_default();
    if sends_a_file(tool) && !text(FILE).is_empty() {
        args.insert(FILE.to_owned(), json!({"equals": text(FILE)}));
    }
    for (argument, role) in
        tool.roles.iter().filter(|(argument, _)| usage.pointer(&format!("/limits/{argument}")).is_none())
    {
        let limit = match role {
            Role::Url => {
                let site = site_of(target, surroundings.page)
                    .ok_or_else(|| format!("expected target to be an address for {name}, found {target:?}"))?;
                sites.push(site.clone());
                json!({"site": site.to_string()})
            }
            _ if tool.effect == Effect::Read => continue,
            _ if target.is_empty() => return Err(format!("{name} needs a target: the {argument} that it may use")),
            Role::Path if target.ends_with('/') => json!({"path": format!("{target}**")}),
            // A name with no ending may be a file or a folder.
            Role::Path if !target.rsplit('/').next().unwrap_or(target).contains(['.', '*', '?', '}']) => {
                json!({"path": format!("{{{target},{target}/**}}")})
            }
            Role::Path => json!({"path": target}),
            Role::Shell => json!({"equals": target}),
        };
        args.insert(argument.clone(), limit);
    }
    // Where looks are free, going to a page or pointing at something needs no grant.
    if tool.effect == Effect::Read || matches!(tool.kind, Some(ToolKind::Navigate | ToolKind::Point)) {
        return Ok(name.into());
    }
    let context = control(tool, target, surroundings);
    // Nor does a control that is not named, and a grant would not let it send.
    if tool.can_look() && context.get("control").is_none() {
        return Ok(name.into());
    }
    let counted = tool.effect == Effect::Destructive || context.get("control").is_some();
    let max_calls = if counted { times.or(Some(1)) } else { times };
    // A command that is given no paths would be free to change the whole workspace.
    let changes =
        (tool.is_shell() && surroundings.is_confined).then(|| usage.get("changes").cloned().unwrap_or(json!([])));
    Ok(json!({"tool": name, "args": args, "context": context, "changes": changes, "max_calls": max_calls}))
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

/// The site of an address or a host name. Anything else, such as a path or a page's title, is on the user's page.
fn site_of(target: &str, page: Option<&str>) -> Option<Site> {
    let host =
        target.split('/').next().filter(|host| host.contains('.') && !host.contains(' ') && !host.starts_with('.'));
    let written = Url::parse(target).ok().and_then(|url| Site::of(url.as_str()));
    written.or_else(|| Site::of(&format!("https://{}", host?))).or_else(|| Site::of(page?))
}
