//! WebBrain's plans, and the looser ones that models write. Neither can grant anything.

use countersign_core::plan::{Ledger, Memory, Question};
use serde_json::{Map, Value};

use crate::ImportError;
use crate::draft::{DraftStep, PlanDraft, append, within_step_limit};
use crate::markdown::outline::Tick;
use crate::places::Places;

type Object = Map<String, Value>;

const ACTION_KEYS: [&str; 8] = ["action", "title", "description", "task", "content", "text", "instruction", "step"];

/// The key that lists the steps.
pub(super) fn steps_key(plan: &Object) -> Option<&String> {
    let is_step = |step: &Value| {
        step.is_string() || (step.get("steps").is_none() && ACTION_KEYS.iter().any(|key| step.get(key).is_some()))
    };
    let lists_steps = |value: &Value| value.as_array().and_then(|steps| steps.first()).is_some_and(is_step);
    let named = plan.keys().find(|key| key.eq_ignore_ascii_case("steps"));
    named.or_else(|| {
        plan.iter()
            .find(|(key, value)| matches!(key.as_str(), "plan" | "tasks" | "todos") && lists_steps(value))
            .map(|(key, _)| key)
    })
}

pub(super) fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => false,
    }
}

pub(super) fn read(mut object: Object, places: Places) -> Result<PlanDraft, ImportError> {
    let key = steps_key(&object).cloned().unwrap_or_default();
    let steps = match object.remove(&key) {
        Some(Value::Array(steps)) if !steps.is_empty() => steps,
        _ => return Err(ImportError::located(places.line(&key), "steps: expected a list of 1 to 500 steps; add them")),
    };
    within_step_limit(steps.len())?;
    let mut draft = PlanDraft::default();
    // Other tools' JSON has steps too, such as a build's.
    let is_named = object.contains_key("title") || object.contains_key("summary");
    for (at, step) in steps.into_iter().enumerate() {
        let line = places.line(&format!("{key}[{at}]"));
        let unnamed =
            || ImportError::located(line, format!("{key}[{at}]: expected an \"action\" that says what the step does"));
        draft.steps.push(DraftStep {
            line: line.unwrap_or(1),
            ..read_step(step).ok_or_else(|| unnamed().unless(is_named || at > 0))?
        });
    }
    let plan = &mut draft.plan;
    plan.title = take_text(&mut object, &["title", "summary", "name"]);
    plan.goal = take_text(&mut object, &["goal", "summary", "description", "objective"]);
    plan.context = take_text(&mut object, &["context"]);
    plan.risks = take_list(&mut object, &["risks"]);
    plan.out_of_scope = take_list(&mut object, &["out_of_scope"]);
    plan.questions = take_items(&mut object, &["questions", "open_questions"]).into_iter().map(read_question).collect();
    if let Some(Value::Object(memory)) = object.get_mut("memory") {
        plan.memory = take_memory(memory, &plan.title);
    }
    if let Some(scheduling) =
        ["scheduling", "schedule"].iter().find_map(|key| object.remove(*key).filter(|it| !is_empty(it) && *it != false))
    {
        plan.questions.push(scheduling_question(scheduling));
        draft.notes.push("The scheduling hint holds no time, so it became an open question.".to_owned());
    }
    draft.status = object.get("status").map(|status| (places.line("status").unwrap_or(1), shown(status)));
    let rest = remainder(&object);
    if !rest.is_empty() {
        draft.notes.push("Keys that a plan has no field for are kept in its context.".to_owned());
    }
    append(&mut draft.plan.context, &rest);
    draft.places = places;
    Ok(draft)
}

fn read_step(value: Value) -> Option<DraftStep> {
    let mut draft = DraftStep::default();
    let step = &mut draft.step;
    match value {
        Value::String(action) => step.action = action,
        Value::Object(mut object) => {
            step.action = take_text(&mut object, &ACTION_KEYS);
            if step.action.is_empty()
                && object.len() <= 3
                && !object.contains_key("run")
                && !object.contains_key("args")
            {
                step.action = take_text(&mut object, &["name"]);
            }
            let id = take(&mut object, &["id", "step", "number"], |id| id.is_string() || id.is_number());
            step.id = id.as_ref().map(shown).unwrap_or_default();
            step.details = take_text(&mut object, &["details", "description"]);
            step.done_when = take_text(&mut object, &["done_when"]);
            step.tools = take_list(&mut object, &["tools", "tool"]);
            for key in ["after", "depends_on", "dependencies"] {
                draft.depends_on.extend(object.get(key).and_then(Value::as_array).into_iter().flatten().map(shown));
            }
            let is_done = |status: &str| matches!(status, "done" | "completed");
            draft.tick = object
                .get("status")
                .and_then(Value::as_str)
                .map(|it| if is_done(it) { Tick::Done } else { Tick::Open });
            append(&mut step.details, &remainder(&object));
        }
        _ => {}
    }
    (!draft.step.action.trim().is_empty()).then_some(draft)
}

fn read_question(value: Value) -> Question {
    let whole = shown(&value);
    let Value::Object(mut object) = value else { return Question { text: whole, ..Question::default() } };
    let mut text = take_text(&mut object, &["text", "question"]);
    let options = take_list(&mut object, &["options"]);
    let recommended = Some(take_text(&mut object, &["recommended"])).filter(|text| !text.is_empty());
    append(&mut text, &remainder(&object));
    Question { text: if text.is_empty() { whole } else { text }, options, recommended }
}

/// Reads both of WebBrain's spellings.
fn take_memory(memory: &mut Object, title: &str) -> Memory {
    let scratchpad = take_list(memory, &["scratchpad", "scratchpad_notes"]);
    memory.remove("use_scratchpad");
    let carry = memory.get("carry").and_then(|carry| countersign_core::json::decode(carry.clone()).ok());
    let carry = carry.inspect(|_| drop(memory.remove("carry"))).unwrap_or_default();
    let switch = take(memory, &["progress_ledger", "use_progress_ledger"], Value::is_boolean);
    let ledger = (switch == Some(Value::Bool(true))).then(|| {
        let action = take_text(memory, &["progress_action"]);
        Ledger { action: if action.is_empty() { title.to_owned() } else { action }, ..Ledger::default() }
    });
    let native = || {
        let ledger = countersign_core::json::decode(memory.get("ledger")?.clone()).ok()?;
        memory.remove("ledger");
        Some(ledger)
    };
    Memory { scratchpad, carry, ledger: ledger.or_else(native) }
}

fn scheduling_question(scheduling: Value) -> Question {
    let resumes = scheduling.get("tool").is_some_and(|tool| tool == "schedule_resume");
    let asks = if resumes { "What should this run wait for, and for how long?" } else { "When should this run?" };
    let hint = scheduling.get("hint").filter(|hint| !is_empty(hint)).unwrap_or(&scheduling);
    Question { text: format!("{asks} The plan says: {}", shown(hint)), ..Question::default() }
}

/// Removes the first of these keys whose value fits.
fn take(object: &mut Object, keys: &[&str], fits: fn(&Value) -> bool) -> Option<Value> {
    let find = |wanted: &&str| {
        object.iter().find(|(key, value)| key.eq_ignore_ascii_case(wanted) && fits(value) && !is_empty(value))
    };
    let key = keys.iter().find_map(find)?.0.clone();
    object.remove(&key)
}

fn take_text(object: &mut Object, keys: &[&str]) -> String {
    take(object, keys, Value::is_string).as_ref().map(shown).unwrap_or_default()
}

fn take_items(object: &mut Object, keys: &[&str]) -> Vec<Value> {
    match take(object, keys, |value| value.is_array() || value.is_string()) {
        Some(Value::Array(items)) => items.into_iter().filter(|item| !is_empty(item)).collect(),
        single => single.into_iter().collect(),
    }
}

fn take_list(object: &mut Object, keys: &[&str]) -> Vec<String> {
    take_items(object, keys).iter().map(shown).collect()
}

fn shown(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn remainder(object: &Object) -> String {
    let kept = object.iter().filter(|(_, value)| !is_empty(value));
    kept.map(|(key, value)| format!("{key}: {}", shown(value))).collect::<Vec<_>>().join("\n")
}
