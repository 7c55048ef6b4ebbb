//! Turns a draft's `items`, `remember` and `carry` into the plan's memory.

use countersign_core::plan::Plan;
use serde_json::{Map, Value, json};

/// From this many uses of one named control, the work is per item.
const REPEATED_USES: u64 = 3;
const TIME_WORDS: &str = "min minute hour day week month year weekday weekend morning afternoon evening night \
monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun";

/// For the planner's prompt.
pub(super) const CARRY: &str = r#"A repeated run remembers only the values that "carry" declares, by type: {"last price":"number","newest":"date","stock":{"one_of":["in","out"]},"version":{"text":20}}."#;

pub(super) fn expand(draft: &mut Map<String, Value>, request: &str) {
    let mut memory = Map::new();
    // A native plan has no `items`, and says for itself whether it wants a ledger.
    if let Some(items) = draft.remove("items") {
        let word = items.as_str().unwrap_or("one").trim().to_lowercase();
        let count = items.as_u64().or_else(|| word.parse().ok());
        // Small models say 1 too readily, so their steps and the request are heard as well.
        let expected = count.filter(|count| *count > 1).or_else(|| most_uses(draft));
        let unnumbered = count.is_none() && !matches!(word.as_str(), "one" | "none" | "");
        // In work on files, "all tests" is no list of items.
        let speaks_of_items = !draft.contains_key("files") && speaks_of_each_item(request);
        if expected.is_some() || unnumbered || speaks_of_items {
            let expected = expected.filter(|_| !unnumbered);
            memory.insert("ledger".to_owned(), json!({"action": draft.get("title"), "expected": expected}));
        }
    }
    memory.extend(draft.remove("remember").map(|notes| ("scratchpad".to_owned(), notes)));
    let carry = draft.remove("carry").filter(|carry| carry.as_object().is_none_or(|values| !values.is_empty()));
    let carry = carry.filter(|_| draft.contains_key("schedule"));
    if let Value::Object(memory) = draft.entry("memory").or_insert(memory.into()) {
        memory.extend(carry.map(|carry| ("carry".to_owned(), carry)));
    }
}

/// Planned rows need a ledger. They are its items, so there is no number to expect.
pub(super) fn keep_rows(draft: &mut Map<String, Value>) {
    let action = draft.get("title").cloned().unwrap_or_default();
    let Some(Value::Object(memory)) = draft.get_mut("memory") else { return };
    if let Value::Object(ledger) = memory.entry("ledger").or_insert(json!({"action": action})) {
        ledger.remove("expected");
    }
}

/// Where one step plainly holds the repeated work, its calls must name their rows from the first.
pub(super) fn name_steps(plan: &mut Plan) {
    let repeating =
        plan.steps.iter().filter(|step| step.allow.iter().any(|grant| grant.max_calls.is_some_and(|most| most > 1)));
    if let Some(ledger) = plan.memory.ledger.as_mut().filter(|ledger| ledger.steps.is_empty()) {
        ledger.steps.extend(repeating.map(|step| step.id.clone()));
    }
}

fn most_uses(draft: &Map<String, Value>) -> Option<u64> {
    let steps = draft.get("steps").and_then(Value::as_array).into_iter().flatten();
    let uses = steps.filter_map(|step| step.get("uses")?.as_array()).flatten();
    let clicks = uses.filter(|usage| usage.get("tool").is_some_and(|tool| tool == "click"));
    clicks.filter_map(|usage| usage.get("times")?.as_u64()).filter(|times| *times >= REPEATED_USES).max()
}

/// "Each clinic" does, and "each morning" does not.
fn speaks_of_each_item(request: &str) -> bool {
    let lower = request.to_lowercase();
    let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    (1..words.len()).any(|next| {
        let mut rest = words.iter().skip(next - 1);
        let counts = matches!(rest.next(), Some(&("each" | "every" | "all")));
        counts && !rest.take(2).any(|word| names_a_time(word))
    })
}

fn names_a_time(word: &str) -> bool {
    TIME_WORDS.split(' ').any(|name| name == word.strip_suffix('s').unwrap_or(word))
}
