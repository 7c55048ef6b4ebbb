//! Replies as models write them.
#![cfg(test)]

use countersign_formats::{ImportError, extract_json, import, without_reasoning};
use serde_json::{Value, json};

const PLAN: &str = r#"{"summary": "Tidy", "steps": [{"id": "1", "action": "Sort"}, {"id": "2", "action": "Sweep"}]}"#;
const DRAFT: &str = r#"{"summary": "Draft", "steps": [{"id": "1", "action": "Burn"}]}"#;
const NATIVE: &str = r#"{"title": "Pay", "steps": [{"id": "1", "action": "Pay",
    "allow": [{"tool": "pay", "args": {"amount": {"max": 9}}}]}]}"#;

fn actions(reply: &str) -> Result<Vec<String>, ImportError> {
    Ok(import(reply.as_bytes())?.plan.steps.into_iter().map(|step| step.action).collect())
}

#[track_caller]
fn assert_refused(reply: &str, cause: &str) {
    let error = actions(reply).expect_err(reply).to_string();
    assert!(error.contains(cause), "{reply}\n{error}");
}

#[test]
fn recorded_replies() {
    for line in include_str!("samples/replies.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        assert_eq!(json!(actions(case["reply"].as_str().unwrap()).ok()), case["actions"], "{}", case["name"]);
    }
}

#[test]
fn wrappings_and_loose_spellings_give_the_same_plan() {
    let encoded = json!(PLAN).to_string();
    let replies = [
        format!("<THINKING>{DRAFT}</THINKING>{PLAN}"),
        format!("[THINK]{DRAFT}[/THINK]{PLAN}"),
        format!("<|channel|>analysis<|message|>{DRAFT}<|end|><|channel|>final<|message|>{PLAN}"),
        format!("{{\"summary\": \"Dra</think>\n{PLAN}"),
        format!("# Thinking\n1. Burn\n2. Bury\n{DRAFT}\n</think>\n{PLAN}"),
        format!("{PLAN}<reasoning>{DRAFT}</reasoning>"),
        format!("Use {{name}} or the '{{' key, [1] or \"{{x}}\".\n{PLAN}\nSo {{done}} :-{{ bye"),
        format!("Settings: {{\"theme\": dark}} and {{\"a\": 1}}\n{PLAN}"),
        format!("The shape is {{\"summary\": \"...\", \"steps\": [...]}}:\n{PLAN}"),
        format!("## Plan\n\n1. Think\n2. Act\n\n```json\n{PLAN}\n```"),
        format!("```json\n{PLAN}"),
        format!("{{\"plan\": {PLAN}}}"),
        format!("{{\"thinking\": {DRAFT}, \"result\": {{\"plan\": [{PLAN}]}}}}"),
        format!("<tool_call>{{\"name\": \"plan\", \"arguments\": {encoded}}}</tool_call>"),
        format!("[{PLAN}]"),
        format!("{PLAN}\nAgain:\n{}", PLAN.replace(", ", ",\n")),
        format!("{PLAN}}}"),
        encoded.clone(),
        json!(encoded).to_string(),
        PLAN.replace("\"Tidy\"", "\"Ti\ndy\" /* a {title} */"),
        "{summary: “Tidy”, steps: [‘Sort’, 'Sweep',], # two\n done: False}".to_owned(),
        r#"{"title": "Tidy", "steps": [{"step": 1, "description": "Sort"}, {"title": "Sweep", "description": "All"}]}"#
            .to_owned(),
        r#"{"Summary": "Tidy", "Steps": [{"Action": "Sort", "tools": "sort"}, {"Action": "Sweep", "tools": null}]}"#
            .to_owned(),
        r#"{"plan": ["Sort", "Sweep"]}"#.to_owned(),
        r#"[{"action": "Sort"}, {"action": "Sweep"}]"#.to_owned(),
        json!({"choices": [{"message": {"content": PLAN, "reasoning_content": DRAFT}}]}).to_string(),
        json!({"choices": [{"message": {"content": "", "reasoning_content": PLAN}}]}).to_string(),
        json!({"content": [{"type": "thinking", "thinking": DRAFT}, {"type": "text", "text": PLAN}]}).to_string(),
        "<think>\n1. Burn\n2. Bury\n</think>\nHere is the plan:\n1. Sort\n2. Sweep".to_owned(),
        "Here you are.\n\n```markdown\n# Tidy\n## Steps\n1. Sort\n2. Sweep\n```\nAnything else?".to_owned(),
    ];
    for reply in replies {
        assert_eq!(actions(&reply), Ok(vec!["Sort".to_owned(), "Sweep".to_owned()]), "{reply}");
    }
}

#[test]
fn text_in_strings_is_kept_exactly() {
    let reply =
        r#"{'steps': ['Don't stop', "Click "Save" now", "Strip </think> and <think>", "C:\dir, // True,]", "“a”"]}"#;
    let expected = ["Don't stop", "Click \"Save\" now", "Strip </think> and <think>", r"C:\dir, // True,]", "“a”"];
    assert_eq!(actions(reply).unwrap(), expected);
}

#[test]
fn no_prefix_of_a_reply_is_a_plan() {
    let nested = r#"{"summary": "Tidy", "steps": [{"action": "Sort", "steps": ["Part"]}, {"action": "Sweep"}]}"#;
    for reply in [format!("<think>{DRAFT}</think>{nested}"), json!(nested).to_string(), format!("[{nested}]")] {
        assert!(actions(&reply).is_ok());
        for end in 0..reply.len() {
            assert!(actions(reply.split_at(end).0).is_err(), "{}", reply.split_at(end).0);
        }
    }
}

#[test]
fn doubtful_replies_are_refused() {
    assert_refused(&format!("<think>{DRAFT}"), "cut off");
    assert_refused(&format!("{PLAN} or {}", DRAFT.split_at(30).0), "cut off");
    assert_refused("My plan:\n1. Sort\n2. Sweep\n{\"summary\": \"Ti", "cut off");
    assert_refused("```markdown\n# Tidy\n## Steps\n1. Sort\n2. Sw", "cut off");
    assert_refused(
        &json!({"choices": [{"finish_reason": "length", "message": {"content": PLAN}}]}).to_string(),
        "cut off",
    );
    assert_refused(&format!("[{PLAN}, {DRAFT}]"), "two different");
    assert_refused(&PLAN.replace("\"Sort\"}", "\"Sort\"}]}"), "extra bracket");
    assert_refused(&format!("{NATIVE}, \"sites\": [\"a.example\"]}}"), "extra bracket");
    assert_refused(&"{".repeat(200_000), "cut off");
    assert_refused(&format!("{PLAN} or {}", DRAFT.replace(", \"steps", " \"steps")), "expected a comma");
    assert_refused(
        "{\"steps\": [\"a\"],\n\"steps\": [\"b\"]}",
        "line 2: not valid JSON: the key \"steps\" appears twice",
    );
    assert_refused("{\"steps\": [\"a\", // ... and so on\n]}", "in place of some content");
    assert_refused(r#"{"summary": "Tidy", "steps": []}"#, "1 to 500 steps");
    assert_refused(r#"{"summary": "Tidy", "steps": ["Sort", {"id": 2}]}"#, "steps[1]");
    assert_refused(&format!("<think>{DRAFT}</think>I will not."), "not a plan");
    assert_refused(&json!({"message": {"content": "No.", "reasoning_content": DRAFT}}).to_string(), "not a plan");
    assert_refused(&format!("{{\"steps\": {}", "[".repeat(100_000)), "deeper than 64");
}

#[test]
fn a_native_plan_keeps_its_grants_or_is_refused() {
    let plan = import(NATIVE.as_bytes()).unwrap().plan;
    assert!(plan.is_scoped());
    for reply in [format!("Sure:\n```json\n{NATIVE}\n```"), format!("# Plan\n1. A\n2. B\n\n{{'plan': {NATIVE},}}")] {
        assert_eq!(import(reply.as_bytes()).unwrap().plan, plan);
    }
    assert_refused(&NATIVE.replace("allow", "alow"), "line 2: steps[0].alow: unknown field");
    assert_refused(&NATIVE.replace("max", "most"), "line 2: steps[0].allow[0].args.amount");
    assert_refused(&NATIVE.replace("title", "summary"), "unknown field `summary`");
    assert_refused(&NATIVE.replace("steps", "stpes"), "unknown field `stpes`");
    assert_refused(&NATIVE.replace("\"1\"", "1"), "line 1: steps[0].id");
}

#[test]
fn the_caller_says_what_an_answer_is() {
    let is_answer = |value: &Value| value.get("tool").is_some();
    assert_eq!(extract_json("{\"a\": 1} {tool: 'pay', n: 5.0}", &is_answer), Ok(json!({"tool": "pay", "n": 5})));
    assert!(extract_json("{\"a\": 1}", &is_answer).is_err());
    assert_eq!(without_reasoning("<think>a</think>\nUse `<think>` tags.").unwrap(), "Use `<think>` tags.");
    assert_eq!(without_reasoning("Fine.\n<think>a").unwrap_err().line, Some(2));
}
