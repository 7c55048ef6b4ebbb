//! Turns `{"tool", "target", "times"}` into the narrowest grant that does not rest on a guess.

use countersign_core::plan::{DEFAULT_CALLS, Site};
use countersign_core::{Effect, Problem, Role, Tool, ToolKind};
use serde_json::{Map, Value, json};
use url::Url;

use super::draft::Surroundings;

const ROLES: [&str; 10] =
    ["link", "button", "textbox", "searchbox", "combobox", "checkbox", "radio", "tab", "menuitem", "option"];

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
    let mut args = usage.get("limits").and_then(Value::as_object).cloned().unwrap_or_default();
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
            Role::Path => json!({"path": target}),
            // A whole line with pipes or quotes is granted as it stands.
            Role::Shell if target.contains(|c| "|&;<>$`'\"*(".contains(c)) => json!({"equals": target}),
            Role::Shell => json!({"command": target}),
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
    let times = usage.get("times").and_then(Value::as_u64).filter(|times| *times > 0);
    // A count matters for what cannot be undone. For the rest, a low guess would only stop the run.
    let counted = tool.effect == Effect::Destructive || context.get("control").is_some();
    let max_calls = if counted { times.or(Some(1)) } else { times.filter(|times| *times > u64::from(DEFAULT_CALLS)) };
    Ok(json!({"tool": name, "args": args, "context": context, "max_calls": max_calls}))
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
