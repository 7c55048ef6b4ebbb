//! Turns a use's `target` and `limits` into a limit for each argument. What cannot be placed goes back to the model.

use countersign_core::plan::{Limit, Rule, Site};
use countersign_core::{Effect, Role, Tool, json};
use serde_json::{Map, Value, json};
use url::Url;

/// The limits that the model wrote, in their native form.
pub(super) fn written(tool: &Tool, limits: Option<&Value>) -> Result<Map<String, Value>, String> {
    let limits = match limits {
        None | Some(Value::Null) => return Ok(Map::new()),
        Some(Value::Object(limits)) => limits,
        Some(other) => return Err(format!("expected limits to be an object of arguments, found {other}")),
    };
    let declared: Vec<_> = tool.arguments().map(|(name, _)| name.as_str()).collect();
    let mut args = Map::new();
    for (argument, value) in limits {
        if !declared.is_empty() && !declared.contains(&argument.as_str()) {
            return Err(format!("{} has no argument {argument:?}; it has {}", tool.name, declared.join(", ")));
        }
        args.insert(argument.clone(), limit(tool, argument, value).map_err(|why| format!("limits.{argument}: {why}"))?);
    }
    Ok(args)
}

/// Limits the paths, addresses or command to the target. A tool with none of those gives it to the one argument that
/// it can mean. Adds the site of an address to `sites`.
pub(super) fn add_target(
    tool: &Tool,
    target: &str,
    args: &mut Map<String, Value>,
    sites: &mut Vec<Site>,
    page: Option<&str>,
) -> Result<(), String> {
    let name = &tool.name;
    let open: Vec<_> = tool.roles.iter().filter(|(argument, _)| !args.contains_key(*argument)).collect();
    let needs_a_role = open.iter().any(|(argument, _)| is_required(tool, argument));
    let is_for_roles = needs_a_role || (unlimited(tool, args).is_empty() && (args.is_empty() || !target.is_empty()));
    if !needs_a_role && args.values().any(|limit| names(limit, target)) {
        return Ok(());
    }
    if open.is_empty() || !is_for_roles {
        let is_placed = target.is_empty() || tool.effect == Effect::Read || tool.kind().is_some();
        return if is_placed { Ok(()) } else { add_plain_target(tool, target, args) };
    }
    for (argument, role) in open {
        let mut limit = match role {
            Role::Url => {
                let site = site_of(target, page)
                    .ok_or_else(|| format!("expected target to be an address for {name}, found {target:?}"))?;
                sites.push(site.clone());
                json!({"site": site.to_string()})
            }
            _ if tool.effect == Effect::Read => continue,
            _ if target.is_empty() => return Err(format!("{name} needs a target: the {argument} that it may use")),
            Role::Path => path(target),
            Role::Shell => json!({"equals": target}),
        };
        if let Some(limit) = limit.as_object_mut().filter(|_| needs_a_role && !is_required(tool, argument)) {
            limit.insert("optional".to_owned(), true.into());
        }
        args.insert(argument.clone(), limit);
    }
    Ok(())
}

/// The arguments that every call gives, and that the gate would refuse for want of a limit.
pub(super) fn unlimited<'a>(tool: &'a Tool, args: &Map<String, Value>) -> Vec<&'a str> {
    required(tool).filter(|name| !tool.is_free(name) && !args.contains_key(*name)).collect()
}

pub(super) fn is_required(tool: &Tool, argument: &str) -> bool {
    required(tool).any(|name| name == argument)
}

fn required(tool: &Tool) -> impl Iterator<Item = &str> {
    tool.parameters.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

fn add_plain_target(tool: &Tool, target: &str, args: &mut Map<String, Value>) -> Result<(), String> {
    let all: Vec<_> = tool.arguments().map(|(name, _)| name.as_str()).filter(|name| !tool.is_free(name)).collect();
    let open = if args.is_empty() && all.len() == 1 { all } else { unlimited(tool, args) };
    let [argument] = open.as_slice() else {
        return Err(format!(
            "the target {target:?} limits no one argument of {}; leave it out, and name each argument in \"limits\"",
            tool.name
        ));
    };
    let is_text = matches!(type_of(tool, argument), None | Some("string"));
    let value = json::parse(target).ok().filter(|_| !is_text).unwrap_or_else(|| target.into());
    let limit = limit(tool, argument, &value).map_err(|why| format!("the target is taken for {argument}: {why}"))?;
    args.insert((*argument).to_owned(), limit);
    Ok(())
}

/// A bare value stands for itself, and a list for any of its values.
fn limit(tool: &Tool, argument: &str, written: &Value) -> Result<Value, String> {
    let takes_a_list = schema_of(tool, argument).and_then(|schema| schema.get("type")).is_some_and(|it| it == "array");
    let limit = match written {
        Value::Object(_) => written.clone(),
        Value::String(word) if word == "any" || word == "ask" => written.clone(),
        Value::String(target) if tool.roles.get(argument) == Some(&Role::Path) => path(target),
        Value::Null => json!({"equals": null, "optional": true}),
        Value::Array(_) => json!({"one_of": written}),
        _ if takes_a_list => json!({"one_of": [written]}),
        _ => json!({"equals": written}),
    };
    let values = match Limit::try_from(limit.clone())?.rule() {
        Some(Rule::Equals(value)) if takes_a_list && !value.is_array() && !value.is_null() => {
            return Err(format!("it takes a list, which never equals {value}; write one_of"));
        }
        Some(Rule::Equals(value)) => vec![value.clone()],
        Some(Rule::OneOf(values)) => values.clone(),
        _ => Vec::new(),
    };
    let misfit = |expected| {
        let fits = |value: &&Value| match value {
            Value::String(_) => expected == "string",
            Value::Number(_) => expected == "number" || expected == "integer",
            Value::Bool(_) => expected == "boolean",
            Value::Null | Value::Array(_) | Value::Object(_) => true,
        };
        values.iter().find(|value| !fits(value)).map(|value| format!("expected the type {expected}, found {value}"))
    };
    type_of(tool, argument).and_then(misfit).map_or(Ok(limit), Err)
}

/// Whether the target only repeats a value of this limit.
fn names(limit: &Value, target: &str) -> bool {
    match limit {
        Value::Object(members) => members.values().any(|value| names(value, target)),
        Value::Array(values) => values.iter().any(|value| names(value, target)),
        Value::String(text) => text == target,
        _ => false,
    }
}

/// Null aside, since schemas made from Python's or TypeScript's types offer it beside an optional argument's own type.
fn schema_of<'a>(tool: &'a Tool, argument: &str) -> Option<&'a Value> {
    let schema = tool.parameters.get("properties")?.get(argument)?;
    match schema.get("anyOf").and_then(Value::as_array).map(Vec::as_slice) {
        Some([own, null]) if null.get("type").is_some_and(|name| name == "null") => Some(own),
        _ => Some(schema),
    }
}

/// The one type that is declared for an argument, or for the elements of a list.
fn type_of<'a>(tool: &'a Tool, argument: &str) -> Option<&'a str> {
    let schema = schema_of(tool, argument)?;
    schema.get("items").unwrap_or(schema).get("type")?.as_str().filter(|name| *name != "array")
}

fn path(target: &str) -> Value {
    if target.ends_with('/') {
        json!({"path": format!("{target}**")})
    } else if target.rsplit('/').next().unwrap_or(target).contains(['.', '*', '?', '}']) {
        json!({"path": target})
    } else {
        // A name with no ending may be a file or a folder.
        json!({"path": format!("{{{target},{target}/**}}")})
    }
}

/// The site of an address or a host name. Anything else, such as a path or a page's title, is on the user's page.
fn site_of(target: &str, page: Option<&str>) -> Option<Site> {
    let host =
        target.split('/').next().filter(|host| host.contains('.') && !host.contains(' ') && !host.starts_with('.'));
    let written = Url::parse(target).ok().and_then(|url| Site::of(url.as_str()));
    written.or_else(|| Site::of(&format!("https://{}", host?))).or_else(|| Site::of(page?))
}
