//! Reads what the planner wrote. A draft is the native plan plus shorter ways to say things, which are expanded here.

use countersign_core::observed::Context;
use countersign_core::plan::{Plan, Question, Schedule, Site};
use countersign_core::text::squeeze;
use countersign_core::{Call, Catalogue, Problem, Time, json};
use countersign_formats::extract_json;
use serde_json::{Map, Value, json};

use super::changes::RowNames;
use super::{grants, memory, rehearsed, when};

pub(super) enum PlannerReply {
    Answer(String),
    Ask(Vec<Question>),
    Look(Vec<Call>),
    /// With `only`, the person wants the plan and not the work.
    Plan {
        plan: Box<Plan>,
        only: bool,
    },
}

pub(super) struct Surroundings<'a> {
    pub(super) tools: &'a Catalogue,
    pub(super) request: &'a str,
    pub(super) page: Option<&'a str>,
    /// The names of the files that the user attached.
    pub(super) attachments: &'a [String],
    /// All that the planner has read, in lower case. `None` where another loop did the reading.
    pub(super) seen: Option<String>,
    /// What the host observed on each page that was read, oldest first.
    pub(super) sightings: Vec<&'a Context>,
    /// The commands that changed files while planning, with those changes as their context.
    pub(super) rehearsals: Vec<&'a Call>,
    pub(super) is_confined: bool,
    /// The plan that the draft replaces.
    pub(super) revised: Option<&'a Plan>,
    pub(super) zone: &'a str,
    pub(super) now: Time,
}

impl Surroundings<'_> {
    /// Whether the text is no guess, as far as that can be told.
    pub(super) fn has_seen(&self, text: &str) -> bool {
        self.seen.as_ref().is_none_or(|seen| seen.contains(&comparable(text)))
    }
}

/// Outlines put a backslash before a quotation mark, and models straighten apostrophes.
pub(super) fn comparable(text: &str) -> String {
    squeeze(text).to_lowercase().replace('\\', "").replace('’', "'")
}

type Object = Map<String, Value>;

pub(super) fn read(reply: &str, surroundings: &Surroundings) -> Result<PlannerReply, String> {
    let is_answer = |value: &Value| {
        let kind = value.get("kind").and_then(Value::as_str);
        value.get("steps").is_some() || matches!(kind, Some("answer" | "ask" | "look" | "plan" | "act"))
    };
    let mut draft = object_in(reply, &is_answer)?;
    let kind = draft.remove("kind");
    let mut take = |key: &str| draft.remove(key).unwrap_or_default();
    match kind.as_ref().and_then(Value::as_str) {
        Some("answer") => match take("text") {
            Value::String(text) if !text.trim().is_empty() => Ok(PlannerReply::Answer(text)),
            _ => Err("text: expected the answer, found none".to_owned()),
        },
        Some("ask") => {
            json::decode(take("questions")).map(PlannerReply::Ask).map_err(|problem| format!("questions: {problem}"))
        }
        Some("look") => {
            let calls = match take("calls") {
                Value::Array(calls) if !calls.is_empty() => calls,
                _ => vec![json!({"tool": take("tool"), "args": take("args")})],
            };
            // Only the tool and its arguments: a context is the host's to give.
            let read = |call: &Value| {
                Call::from_json(&json!({"tool": call.get("tool"), "args": call.get("args")}).to_string())
            };
            calls.iter().map(read).collect::<Result<_, _>>().map(PlannerReply::Look)
        }
        kind => {
            let plan = expand(draft, surroundings).map_err(|problems| Problem::list(&problems))?;
            Ok(PlannerReply::Plan { plan: Box::new(plan), only: kind == Some("plan") })
        }
    }
}

/// Adds the reply's grants to the plan. Its steps stay as they are, so that scoping cannot drop or reword one.
pub(super) fn read_scoping(reply: &str, plan: &Plan, surroundings: &Surroundings) -> Result<PlannerReply, String> {
    let scoped = object_in(reply, &|value| value.get("steps").is_some())?;
    let mut plan = plan.clone();
    // Names of another host's tools would keep the plan from being approved.
    plan.steps.iter_mut().for_each(|step| step.tools.retain(|tool| surroundings.tools.get(tool).is_some()));
    let Ok(Value::Object(mut draft)) = serde_json::to_value(&plan) else {
        return Err("The plan cannot be written out.".to_owned());
    };
    for (at, found) in scoped.get("steps").and_then(Value::as_array).into_iter().flatten().enumerate() {
        let id =
            found.get("id").map(|id| id.as_str().map_or_else(|| id.to_string(), str::to_owned)).unwrap_or_default();
        let position = plan.steps.iter().position(|step| step.id == id);
        let step = position.and_then(|position| draft.get_mut("steps")?.get_mut(position)?.as_object_mut());
        let step = step.ok_or_else(|| format!("steps[{at}].id: the plan has no step {id:?}"))?;
        step.insert("uses".to_owned(), found.get("uses").cloned().unwrap_or_default());
    }
    let plan = expand(draft, surroundings).map_err(|problems| Problem::list(&problems))?;
    Ok(PlannerReply::Plan { plan: Box::new(plan), only: false })
}

fn object_in(reply: &str, is_answer: &dyn Fn(&Value) -> bool) -> Result<Object, String> {
    match extract_json(reply, is_answer).map_err(|error| error.to_string())? {
        Value::Object(members) => Ok(members),
        _ => Err("expected one JSON object".to_owned()),
    }
}

pub(super) fn expand(mut draft: Object, surroundings: &Surroundings) -> Result<Plan, Vec<Problem>> {
    let mut problems = Vec::new();
    draft.retain(|_, value| !value.is_null());
    if let Some(summary) = draft.remove("summary") {
        draft.entry("title").or_insert(summary);
    }
    if let Some(form) = draft.remove("when") {
        match when::schedule(form, surroundings.revised, surroundings.zone, surroundings.now) {
            Ok(_) if draft.contains_key("schedule") => {
                problems.push(Problem::new("schedule", "leave it out, since \"when\" says when"));
            }
            Ok(schedule) => draft.extend(schedule.map(|schedule| ("schedule".to_owned(), json::encode(&schedule)))),
            Err(problem) => problems.push(problem),
        }
    }
    memory::expand(&mut draft, surroundings.request);
    explain(&mut draft);
    let files = draft.remove("files").filter(|files| files.as_array().is_none_or(|files| !files.is_empty()));
    if let Some(files) = files
        && let Value::Array(allow) = draft.entry("allow").or_insert(json!([]))
    {
        allow.push(json!({"changes": files}));
    }
    let mut patched = Vec::new();
    let written = native_grant_counts(&draft);
    let mut sites: Vec<Site> = surroundings.page.and_then(Site::of).into_iter().collect();
    let mut rows = rows_of(&draft);
    for (at, step) in draft.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten().enumerate() {
        if step.is_string() {
            *step = json!({"action": step.take()});
        }
        let Some(step) = step.as_object_mut() else { continue };
        step.retain(|_, value| !value.is_null());
        let id = step
            .get("id")
            .map_or_else(|| (at + 1).to_string(), |id| id.as_str().map_or_else(|| id.to_string(), str::to_owned));
        step.insert("id".to_owned(), id.into());
        match step.remove("changes").map(|changes| rows.expand(changes, &mut sites, surroundings)) {
            Some(Ok(grants)) => {
                if let Value::Array(allow) = step.entry("allow").or_insert(json!([])) {
                    allow.extend(grants.iter().filter_map(|grant| serde_json::to_value(grant).ok()));
                }
            }
            Some(Err(found)) => problems.extend(found.into_iter().map(|mut problem| {
                problem.place = format!("steps[{at}].changes{}", problem.place);
                problem
            })),
            None => {}
        }
        if let Some(apply) = step.remove("apply").filter(|line| line != "") {
            let place = format!("steps[{at}].apply");
            match rehearsed::exact_call(&apply, &mut patched, surroundings) {
                Ok(_) if step.get("uses").and_then(Value::as_array).is_some_and(|uses| !uses.is_empty()) => {
                    problems.push(Problem::new(
                        place,
                        "a step that applies changes does nothing else; give its uses another step",
                    ));
                }
                Ok(call) => {
                    step.insert("calls".to_owned(), json::encode(&[call]));
                }
                Err(message) => problems.push(Problem::new(place, message)),
            }
        }
        if let Some(uses) = step.remove("uses") {
            problems.extend(grants::expand(&uses, step, &mut sites, surroundings).into_iter().map(|mut problem| {
                problem.place = format!("steps[{at}].uses{}", problem.place);
                problem
            }));
        }
    }
    if !rows.is_empty() {
        memory::keep_rows(&mut draft);
    }
    let mut plan = match Plan::from_value(draft.into()) {
        Ok(plan) => plan,
        Err(more) => return Err([problems, more].concat()),
    };
    memory::name_steps(&mut plan);
    grants::free_edits_from_order(&mut plan, &written, surroundings.tools);
    for site in sites {
        if !plan.sites.contains(&site) {
            plan.sites.push(site);
        }
    }
    problems.extend(plan.problems_in(surroundings.tools, surroundings.now));
    problems.extend(plan.dead_limits(surroundings.tools));
    if problems.is_empty() { Ok(plan) } else { Err(problems) }
}

/// The approach and the findings become the plan's context, which the card shows and the executor is given.
fn explain(draft: &mut Object) {
    let mut sections = Vec::new();
    for (key, heading) in [("approach", "Approach"), ("findings", "Findings")] {
        let text = match draft.remove(key) {
            Some(Value::Array(items)) => {
                items.iter().filter_map(Value::as_str).map(|item| format!("- {item}\n")).collect()
            }
            Some(Value::String(text)) => text,
            _ => String::new(),
        };
        if !text.trim().is_empty() {
            sections.push(format!("## {heading}\n\n{}", text.trim()));
        }
    }
    if !sections.is_empty() {
        sections.extend(draft.get("context").and_then(Value::as_str).map(str::to_owned));
        draft.insert("context".to_owned(), sections.join("\n\n").into());
    }
}

/// How many grants each step has before its `uses` add to them.
fn native_grant_counts(draft: &Object) -> Vec<usize> {
    let steps = draft.get("steps").and_then(Value::as_array).into_iter().flatten();
    steps.map(|step| step.get("allow").and_then(Value::as_array).map_or(0, Vec::len)).collect()
}

/// A revision may keep rows as the grants that they were, beside its new changes.
fn rows_of(draft: &Object) -> RowNames {
    let schedule = draft.get("schedule").and_then(|schedule| json::decode::<Schedule>(schedule.clone()).ok());
    let mut rows = RowNames::default();
    rows.repeats = schedule.is_some_and(|schedule| schedule.repeats());
    let steps = draft.get("steps").and_then(Value::as_array).into_iter().flatten();
    let grants = steps.filter_map(|step| step.get("allow")?.as_array()).flatten();
    grants.filter_map(|grant| grant.get("row")?.as_str()).for_each(|name| rows.reserve(name));
    rows
}
