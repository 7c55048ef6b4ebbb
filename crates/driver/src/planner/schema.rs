//! The JSON Schemas of the planner's replies. They are built as text, because a server that decodes by grammar writes
//! the keys in the schema's order.

use countersign_core::Catalogue;
use serde_json::json;

use super::grants::{FILE, requires_targets, sends_a_file, takes_a_target, takes_limits};
use super::looks::MAX_CALLS_IN_A_TURN;
use super::{when, workspace_prompt};

pub(super) const TEXT: &str = r#"{"type":"string"}"#;
const OBJECT: &str = r#"{"type":"object"}"#;

/// The first `required` properties must be there.
pub(super) fn object(properties: &[(&str, &str)], required: usize) -> String {
    let names: Vec<_> = properties.iter().take(required).map(|(name, _)| name).collect();
    let members: Vec<_> = properties.iter().map(|(name, schema)| format!("\"{name}\":{schema}")).collect();
    format!(
        r#"{{"type":"object","properties":{{{}}},"required":{},"additionalProperties":false}}"#,
        members.join(","),
        json!(names)
    )
}

pub(super) fn list(item: &str, least: usize, most: usize) -> String {
    // A grammar spells a bound out in full, so only a small one is worth stating.
    let bound = if most <= 10 { format!(",\"maxItems\":{most}") } else { String::new() };
    format!(r#"{{"type":"array","items":{item},"minItems":{least}{bound}}}"#)
}

pub(super) fn one_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    json!({"type": "string", "enum": words.into_iter().collect::<Vec<_>>()}).to_string()
}

fn uses_schema(tools: &Catalogue) -> String {
    let names = one_of(tools.iter().map(|tool| tool.name.as_str()));
    let texts = list(TEXT, 0, 500);
    let mut properties = vec![("tool", names.as_str()), ("times", r#"{"type":"integer"}"#)];
    let required = if requires_targets(tools) { 3 } else { 2 };
    if tools.iter().any(takes_a_target) {
        properties.insert(if required == 3 { 1 } else { 2 }, ("target", TEXT));
    }
    if takes_limits(tools) {
        properties.push(("limits", OBJECT));
    }
    if tools.iter().any(sends_a_file) {
        properties.push((FILE, TEXT));
    }
    if tools.shell().is_some() {
        properties.extend([("changes", texts.as_str()), ("reaches", texts.as_str())]);
    }
    list(&object(&properties, required), 0, 8)
}

pub(super) fn scoping_schema(tools: &Catalogue) -> String {
    let step = object(&[("id", TEXT), ("uses", &uses_schema(tools))], 2);
    object(&[("steps", &list(&step, 1, 500))], 1)
}

pub(super) fn reply_schema(tools: &Catalogue, compact: bool, may_look: bool) -> String {
    let plan = plan_after(&[("kind", &one_of(["act", "plan"])), ("when", &when::prompt::schema())], tools, compact);
    any_of(vec![plan, answer(), questions_after(&[("kind", &one_of(["ask"]))])], may_look)
}

/// For a planner that looks at pages, and writes changes.
pub(super) fn page_reply_schema(tools: &Catalogue, may_look: bool) -> String {
    let (texts, number) = (list(TEXT, 0, 6), r#"{"type":"integer"}"#);
    let record = format!(r#"{{"anyOf":[{TEXT},{}]}}"#, list(TEXT, 1, 500));
    let kinds = [object(&[("shows", TEXT)], 1), object(&[("mentions", TEXT)], 1), one_of(["all", "ask"])];
    let which = format!(r#"{{"anyOf":[{}]}}"#, kinds.join(","));
    let change = [
        ("press", TEXT),
        ("record", &record),
        ("at", TEXT),
        ("sets", OBJECT),
        ("from", OBJECT),
        ("tool", TEXT),
        ("times", number),
        ("which", &which),
    ];
    let (changes, uses) = (list(&object(&change, 1), 0, 500), uses_schema(tools));
    let step = [
        ("action", TEXT),
        ("changes", &changes),
        ("done_when", TEXT),
        ("details", TEXT),
        ("uses", &uses),
        ("id", TEXT),
    ];
    let (kind, steps, items) = (one_of(["act", "plan"]), list(&object(&step, 3), 1, 500), one_of(["all"]));
    let plan = [
        ("kind", kind.as_str()),
        ("when", &when::prompt::schema()),
        ("title", TEXT),
        ("steps", &steps),
        ("items", &items),
        ("sites", &texts),
        ("out_of_scope", &texts),
        ("risks", &texts),
        ("remember", &texts),
        ("carry", OBJECT),
    ];
    any_of(vec![object(&plan, 4), answer(), questions_after(&[("kind", &one_of(["ask"]))])], may_look)
}

/// The arguments of the tool that proposes.
pub(super) fn proposal_schema(tools: &Catalogue, schedules: bool) -> String {
    let when = when::prompt::schema();
    plan_after(schedules.then_some(("when", when.as_str())).as_slice(), tools, false)
}

fn plan_after(first: &[(&str, &str)], tools: &Catalogue, compact: bool) -> String {
    let (texts, uses) = (list(TEXT, 0, 6), uses_schema(tools));
    let mut step = vec![("action", TEXT), ("uses", &uses), ("done_when", TEXT)];
    let (many, in_a_workspace) = (list(TEXT, 0, 500), workspace_prompt::applies_to(tools));
    // A reply is held to its schema as it is written, but a host may reject a whole call for what it lacks.
    let is_reply = first.iter().any(|(name, _)| *name == "kind");
    if !compact {
        step.extend([("check", OBJECT), ("id", TEXT), ("after", &many)]);
    }
    if !compact && is_reply && tools.shell().is_some() {
        step.push(("apply", TEXT));
    }
    let steps = list(&object(&step, 3), 1, if compact { 6 } else { 500 });
    let items = r#"{"anyOf":[{"type":"integer"},{"type":"string","enum":["all"]}]}"#;
    let mut plan = [first, &[("items", items), ("title", TEXT)]].concat();
    let mut optional = Vec::new();
    if in_a_workspace {
        let fields = if is_reply { &mut plan } else { &mut optional };
        if !compact {
            fields.extend([("findings", many.as_str()), ("approach", TEXT)]);
        }
        fields.push(("files", &many));
    }
    plan.push(("steps", &steps));
    let required = plan.len() + if is_reply && !compact { 3 } else { 0 };
    if !compact {
        plan.extend([("goal", TEXT), ("out_of_scope", &texts), ("risks", &texts), ("remember", &texts)]);
    }
    if first.iter().any(|(name, _)| *name == "when") {
        optional.push(("carry", OBJECT));
    }
    object(&[plan, optional].concat(), required)
}

pub(super) fn questions_after(first: &[(&str, &str)]) -> String {
    let question = object(&[("text", TEXT), ("options", &list(TEXT, 0, 6)), ("recommended", TEXT)], 3);
    object(&[first, &[("questions", &list(&question, 1, 5))]].concat(), first.len() + 1)
}

pub(super) fn answer_schema(may_look: bool) -> String {
    any_of(vec![answer()], may_look)
}

fn answer() -> String {
    object(&[("kind", &one_of(["answer"])), ("text", TEXT)], 2)
}

fn any_of(mut kinds: Vec<String>, may_look: bool) -> String {
    if may_look {
        let calls = list(&object(&[("tool", TEXT), ("args", OBJECT)], 2), 1, MAX_CALLS_IN_A_TURN);
        kinds.push(object(&[("kind", &one_of(["look"])), ("calls", &calls)], 2));
    }
    format!(r#"{{"type":"object","anyOf":[{}]}}"#, kinds.join(","))
}
