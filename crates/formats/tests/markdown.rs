//! Other tools' plans.
#![cfg(test)]

use countersign_core::plan::{Check, Plan};
use countersign_formats::import;

#[track_caller]
fn plan(text: &str) -> Plan {
    import(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}")).plan
}

/// Each step as `id action`.
#[track_caller]
fn steps(text: &str) -> String {
    plan(text).steps.iter().map(|step| format!("{} {}", step.id, step.action)).collect::<Vec<_>>().join("; ")
}

const EXEC_PLAN: &str = include_str!("samples/exec-plan.md");

#[test]
fn the_step_structure_is_chosen_by_form() {
    let texts = [
        "# X\n## Steps\n1. Dig\n   1. deep\n2. Plant\n## Verification\n1. a\n2. b\n3. c",
        "# X\n## STEPS\n1) Dig\n- deep\n2) Plant",
        "X\n===\n\nSteps\n-----\n\n* Dig\n* Plant",
        "# X\n## Step 1: Dig\n```\n## Step 9: no\n```\n- [ ] a\n- [ ] b\n## Step 2 — Plant",
        "# X\n## Etapa 1 — Dig\n## Etapa 2 — Plant",
        "# X\n## 1단계: Dig\n## 2단계: Plant",
        "# X\n## 第1步：Dig\n## 第2步：Plant",
        "# X\n## 実装手順\n1. Dig\n2. Plant",
        "# X\n## Backend changes\n### 1. Dig\n## Frontend changes\n### 2. Plant",
        "# X\n## 1. Goal\nGrow.\n## 2. Implementation\n### Dig\n### Plant\n## 3. Risks\n- Frost",
        "# X\n## Approach\n- [x] Dig\n- [~] Plant\n## Acceptance criteria\n- [ ] a\n- [ ] b\n- [ ] c",
        "# X\n## Soil\n- [x] 1. Dig\n  - [x] 1.1 deep\n## Validation\n- [ ]* 2. Plant",
        "# X\n## Progress\n- [x] (2027-01-02 10:00Z) Dig\n- [ ] Plant\n## Plan of Work\nFirst one.\n\nThen another.",
        "# X\n## Progress\n- [x] a\n- [x] b\n- [ ] c\n## Plan of Work\n### Milestone 1: Dig\n### Milestone 2: Plant",
        "# X\n## Phase 1: Soil\n- [ ] Dig\n## Phase 2: Plant\nIn rows.",
        "# X\n## Tasks\n| # | Task |\n|---|---|\n| 1 | Dig |\n| 2 | Plant |",
        "# X\n## Goal\nGrow.\n## Approach\nDig\n\nPlant",
        "# X\n## Problem\nBare.\n## Options\n### Option 1: a\n### Option 2: b\n## Solution\n1. Dig\n2. Plant",
        "# Garden plan\n## Dig\nDeep.\n## Plant\nRows.\n## Notes\nNone.",
        "# Garden plan\n- Dig\n- Plant",
        "# Why `<think>` and <thinking> leak\n## Steps\n1. Dig\n2. Plant\n## Notes\n```json\n{\"a\": [\n```",
        "**Step 1: Dig**\nDeep.\n\n**Step 2:** Plant",
        "Step 1: Dig\nStep 2: Plant",
        "Plan:\n- Dig\n- Plant",
        "# X\n## Notes\n```js\nrun({ steps: all(), action: allow,\n```\n## Steps\n1. Dig\n2. Plant",
        "```md\n# X\n## Purpose\nSend {\"title\": <reason>}.\n## Progress\n- [ ] Dig\n- [ ] Plant\n```",
        "# X\n## Implementation\n### 1. Dig\n- [ ] a\n- [ ] b\n### 2. Plant",
        "# X\n## Phase 1: Dig\n**Tests:**\n- [ ] a\n## Phase 2: Plant\n**Tests:**\n- [ ] b",
        "# X\n## Installation\nNone.\n## Usage\nRun it.\n## Implementation\n1. Dig\n2. Plant",
        "# Add beds\n## Context\nBare.\n## Dig\nDeep.\n## Plant\nRows.\n## Verification\nLook.",
        "1. Dig\n2. Plant",
        "- [ ] Dig\n- [X] Plant",
    ];
    for text in texts {
        assert_eq!(steps(text), "1 Dig; 2 Plant", "{text}");
    }
}

#[test]
fn ids_are_kept_and_made_unique() {
    let text =
        "# Tasks\n## Phase 1\n- [X] T001 [P] Dig\n- [ ] T001a Rake\n## Tests\n- [ ] T001 Water\n## Review\n- [ ] Neat";
    assert_eq!(steps(text), "T001 [P] Dig; T001a Rake; T001-2 Water");
    let imported = import(text.as_bytes()).unwrap();
    assert!(imported.plan.context.contains("- [ ] Neat"));
    let notes = imported.notes.join("\n");
    assert!(
        notes.contains("made unique: T001-2")
            && notes.contains("ticks 1 of 3")
            && notes.contains("left out of the steps: lines 7-8."),
        "{notes}"
    );
    assert_eq!(steps("## Phase A: S3 setup\n## Phase B: .env file"), "A S3 setup; B .env file");
}

#[test]
fn an_exec_plan_fills_its_fields() {
    let plan = plan(EXEC_PLAN);
    assert_eq!(plan.title, "Move the greenhouse");
    assert_eq!(plan.out_of_scope, ["The shed"]);
    assert_eq!(plan.questions.len(), 1);
    let [clear, pour, raise] = &plan.steps[..] else { panic!("{:?}", plan.steps) };
    assert_eq!(
        (clear.action.as_str(), clear.done_when.as_str()),
        ("Clear the new site of stones and roots", "a rake runs clean")
    );
    assert_eq!((pour.done_when.as_str(), &pour.after), ("- the slab is level\n- it has cured", &Some(vec![])));
    assert_eq!(raise.after, Some(vec!["1".to_owned(), "2".to_owned()]));
    assert!(!plan.is_scoped());
    let kept = plan.to_json();
    for text in [
        "brief: docs/briefs/greenhouse.md",
        "The glass and the frame",
        "Use the quick mix.",
        "South side chosen",
        "Which colour",
    ] {
        assert!(kept.contains(text), "{text}");
    }
}

#[test]
fn doubtful_dependencies_leave_the_written_order() {
    for depends in ["Block 2", "the weather", "Block 1"] {
        let text = format!("## Building blocks\n- [ ] Block 1: Dig\n  - Depends on: {depends}\n- [ ] Block 2: Plant");
        let first = plan(&text).steps.remove(0);
        assert!(first.after.is_none() && first.details.contains(depends));
    }
}

#[test]
fn cursor_todos_are_the_steps() {
    let text = "---\nname: 'Ada''s garden'\noverview: >-\n  Grow\n  beans\ntodos:\n- id: dig\n  content: \"Dig: \\\"deep\\\"\"\n  \
        status: completed\n- id: sow\n  content: Sow in\n    rows\n  dependencies:\n    - dig\n---\n## Steps\n1. Other";
    assert_eq!(steps(text), "dig Dig: \"deep\"; sow Sow in rows");
    let plan = plan(text);
    assert_eq!((plan.title.as_str(), plan.goal.as_str()), ("Ada's garden", "Grow beans"));
    assert_eq!(plan.steps[1].after, Some(vec!["dig".to_owned()]));
    assert!(plan.context.contains("1. Other"));
}

#[test]
fn a_value_on_one_line_of_front_matter_means_what_was_typed() {
    let titles = [
        ("Plan: part 2", "Plan: part 2"),
        ("Fix #12 today", "Fix #12 today"),
        ("[WIP] Move house", "[WIP] Move house"),
        ("'Tis done", "'Tis done"),
        ("&c !now", "&c !now"),
        ("0033", "0033"),
        (r#""Tidy C:\docs \"now\"""#, r#"Tidy C:\docs "now""#),
        (r#""Caf\u00e9" # a comment"#, "Café"),
    ];
    for (typed, meant) in titles {
        assert_eq!(plan(&format!("---\ntitle: {typed}\n---\n## Steps\n1. Dig")).title, meant);
        let todo = format!("---\ntodos: # two\n- id: a\n  content: {typed}\n- id: b\n  content: Sow\n---\n");
        assert_eq!(steps(&todo), format!("a {meant}; b Sow"));
    }
}

#[test]
fn todos_may_be_written_in_any_style_of_yaml() {
    let styles = [
        "todos: [{id: a, content: \"Dig, then rake\"}, {id: b, content: Sow, dependencies: [a]}]",
        "todos: [\n  {id: a, content: 'Dig, then rake'},\n  {id: b, content: Sow,\n   dependencies: [a]}\n  ]",
        "todos:\n\t- id: a\n\t\tcontent: Dig, then rake\n\t- id: b\n\t\tcontent: Sow\n\t\tdependencies: [a]",
        "todos:\n  -\n    id: a\n    content: |\n      Dig, then rake\n\n  # next\n  - id: b\n    content: Sow\n    dependencies:\n    - a",
    ];
    for style in styles {
        let text = format!("---\n{style}\n---\n");
        assert_eq!(steps(&text), "a Dig, then rake; b Sow", "{style}");
        assert_eq!(plan(&text).steps[1].after, Some(vec!["a".to_owned()]), "{style}");
    }
    assert_eq!(steps("---\ntodos: [\"Dig, rake\", 'Sow, water']\n---\n"), "1 Dig, rake; 2 Sow, water");
}

#[test]
fn front_matter_may_have_wrapped_values_long_keys_and_no_break_spaces() {
    let text = "---\noverview: Two jobs: dig, and\n  fix #12\nLast changed: @ada: today\ntodos:\n  - id: a\n    content: Dig\n---\n";
    for text in [text.to_owned(), text.replace(' ', "\u{a0}")] {
        assert_eq!(plan(&text).goal, "Two jobs: dig, and fix #12");
        assert_eq!(steps(&text), "a Dig");
    }
    let key_too_deep = import(b"---\ntitle: Garden\n  status: draft\n---\n## Steps\n1. Dig").unwrap_err();
    assert_eq!(key_too_deep.line, Some(3));
}

#[test]
fn a_block_of_text_in_front_matter_gets_no_quotes() {
    let plan = plan("---\noverview: |\n  Note: a: b\n  - c #1\nowner: Ada: #1\ntags:\n  - x\n---\n## Steps\n1. Dig");
    assert_eq!(plan.goal, "Note: a: b\n- c #1");
    assert_eq!(plan.context, "owner: Ada: #1\ntags:\n  - x");
}

#[test]
fn front_matter_that_is_not_yaml_is_refused_with_its_line() {
    let error = import(b"\n---\ntodos:\n  - id: a\n content: Dig\n---\n## Steps\n1. Other").unwrap_err();
    assert_eq!(error.line, Some(5));
    assert!(error.to_string().contains("the front matter is not valid YAML"), "{error}");
    let deep = format!("---\ntodos:\n  {}\n---\n", "[".repeat(100_000));
    assert_eq!(import(deep.as_bytes()).unwrap_err().line, Some(3));
}

#[test]
fn tool_names_grant_nothing() {
    let pi = plan(
        "---\nid: PLAN-0000abcd\ntitle: \"Bill\"\nstatus: approved\n---\n## Steps\n1. Mail it (twice) (mail: send now → a (b))",
    );
    assert_eq!(
        (pi.steps[0].action.as_str(), pi.steps[0].details.as_str()),
        ("Mail it (twice)", "Operation: send now → a (b)")
    );
    assert!(pi.steps[0].tools == ["mail"] && !pi.is_scoped());
    for memory in
        [r#""scratchpad": ["ids"], "progress_ledger""#, r#""scratchpad_notes": ["ids"], "use_progress_ledger""#]
    {
        let webbrain = plan(&format!(
            r#"{{"summary": "Follow", "steps": [{{"id": "1", "action": "Open", "tools": ["click"]}}], "confidence": 0.9,
                "memory": {{{memory}: true, "progress_action": "follow"}}, "scheduling": {{"tool": "schedule_task", "hint": "daily"}}}}"#
        ));
        assert!(webbrain.steps[0].tools == ["click"] && !webbrain.is_scoped() && webbrain.schedule.is_none());
        assert!(webbrain.memory.scratchpad == ["ids"] && webbrain.memory.ledger.unwrap().action == "follow");
        assert_eq!(webbrain.questions[0].text, "When should this run? The plan says: daily");
        assert_eq!(webbrain.context, "confidence: 0.9");
    }
}

#[test]
fn planroom_checks_go_on_the_last_steps() {
    let checks = |verification: &str| {
        let text = format!(
            "# X\n## Goal\nG\n## Approach\n1. a\n2. b\n## Implementation\n- Dig\n- Plant\n## Verification\n{verification}"
        );
        plan(&text).steps.into_iter().map(|step| step.check).collect::<Vec<_>>()
    };
    let (command, confirm) =
        (|text: &str| Some(Check::Command(text.into())), |text: &str| Some(Check::Confirm(text.into())));
    assert_eq!(checks("- `make test` passes"), [None, command("make test")]);
    assert_eq!(
        checks("- It has `roots`\n- `make` passes\n- `lint` passes"),
        [command("make"), confirm("It has `roots`\n`lint` passes")]
    );
}

#[test]
fn how_a_file_was_saved_makes_no_difference() {
    let text = format!("{EXEC_PLAN}\n庭 🌱\n");
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let forms = [
        marked.clone().into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        format!("\n\n{text}").into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&text, u16::to_le_bytes),
        utf16(&text, u16::to_be_bytes),
    ];
    for bytes in forms {
        assert_eq!(import(&bytes).unwrap().plan, plan(&text));
    }
}

#[test]
fn other_files_are_not_plans() {
    let files: [&[u8]; 12] = [
        b"",
        b"It rained all week. Nobody went out.\n\nThen it stopped.",
        b"I can't help with that. You could:\n1. Ask a lawyer\n2. Call the bank",
        b"# trowel\nA tool.\n## Installation\n1. Fetch it\n2. Build it\n## Roadmap\n- [ ] a\n- [ ] b\n## License\nMIT",
        b"# Changelog\n## 1.2.0\n- Faster\n## 1.1.0\n- Smaller",
        b"# Garden\n## Problem\nBare.\n## Scope\n- Beds\n## Success criteria\n- [ ] Green\n- [ ] Neat",
        b"import os\n# Step 1: load\ndata = load()\n# Step 2: save\nsave(data)\n",
        b"name: ci\njobs:\n  build:\n    steps:\n      - run: make\n      - run: make test\n",
        b"{\"name\": \"trowel\", \"version\": \"1.0.0\"}",
        b"name,age\nAda,36\n",
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01",
        b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0",
    ];
    for bytes in files {
        let error = import(bytes).expect_err(&String::from_utf8_lossy(bytes)).to_string();
        assert!(error.contains("not a plan"), "{error}");
    }
}

#[test]
fn the_limits_are_refusals() {
    let list = |count| format!("## Steps\n{}", "- Dig\n".repeat(count));
    assert_eq!(plan(&list(500)).steps.len(), 500);
    assert!(import(list(501).as_bytes()).unwrap_err().to_string().contains("at most 500 steps, found 501"));
    assert!(import(&vec![b'a'; (1 << 20) + 1]).unwrap_err().to_string().contains("1 MiB"));
    assert_eq!(import(b"## Steps\n1. Caf\xe9").unwrap_err().line, Some(2));
}
