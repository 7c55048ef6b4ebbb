//! Plans in JSON: the native form, read strictly, and WebBrain's and models' forms, read leniently.

pub(crate) mod completion;
mod lenient;

use countersign_core::plan::Plan;
use serde_json::{Map, Value};

use crate::ImportError;
use crate::import::Source;
use crate::places::Places;

/// Whether this object means to be a plan, well formed or not.
pub(crate) fn is_plan(value: &Value) -> bool {
    value.as_object().is_some_and(|plan| {
        let is_misspelt = plan.get("title").is_some_and(Value::is_string)
            && plan.values().any(|it| it.pointer("/0/action").is_some());
        plan.contains_key("steps")
            || lenient::steps_key(plan).is_some()
            || plan.get("allow").is_some_and(lists_grants)
            || is_misspelt
    })
}

pub(crate) fn read(value: Value, places: Places) -> Result<Source, ImportError> {
    match (Plan::from_value(value.clone()), value) {
        (Ok(plan), _) => Ok(Source::native(plan, places)),
        (Err(_), Value::Object(plan)) if !is_native(&plan) => lenient::read(plan, places)?.finish(),
        (Err(problems), _) => Err(places.error(&problems)),
    }
}

/// A plan that sets any limit, or has just the native shape, is held to the native rules: a lenient reading would drop
/// whatever it did not understand.
fn is_native(plan: &Map<String, Value>) -> bool {
    let steps = plan.values().filter_map(Value::as_array).flatten().filter_map(Value::as_object);
    let is_native_step = |step: &Value| step.get("id").is_some_and(Value::is_string) && step.get("action").is_some();
    let has_shape = plan.contains_key("title")
        && !["summary", "scheduling", "confidence", "mode"].iter().any(|key| plan.contains_key(*key))
        && plan.get("steps").and_then(Value::as_array).is_some_and(|steps| steps.iter().any(is_native_step));
    let steps_key = lenient::steps_key(plan);
    let is_limit = |(key, value): (&String, &Value)| match key.as_str() {
        _ if lenient::is_empty(value) => false,
        "allow" | "calls" | "sites" | "max_calls" => true,
        "check" | "schedule" => value.is_object(),
        "tools" => value.as_array().into_iter().flatten().any(|tool| tool.get("max_calls").is_some()),
        _ => Some(key) != steps_key && lists_grants(value),
    };
    has_shape || [plan].into_iter().chain(steps).flatten().any(is_limit)
}

fn lists_grants(value: &Value) -> bool {
    value.as_array().is_some_and(|items| items.iter().any(|item| item.get("tool").is_some()))
}
